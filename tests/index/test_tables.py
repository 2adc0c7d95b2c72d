import json
import random
from collections import defaultdict

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cbl.notes import note_contexts, note_pairs
from ontology.arrays import stable_order
from ontology.errors import InputError
from reader.index import batches, folder
from reader.index.build import build_index
from reader.index.store import Index
from reader.index.titles import split_titles
from reader.text.analysis import analyse
from reader.text.tagger import load_tagger
from tests.index.corpora import PLACES, contents, records

LIST = "<ul><li>Lisbon</li><li>Porto</li><li>Braga</li></ul>"


def names(index):
    return {row["key"]: row for row in index.table("names").collect().iter_rows(named=True)}


def context_counts(index):
    rows = index.table("contexts").join(index.table("context_texts"), on="context")
    rows = rows.join(index.table("names"), on="name").select("key", "text", "count").collect()
    return {(key, text): count for key, text, count in rows.iter_rows()}


def prose(seed, words=400):
    chance = random.Random(seed)
    vocabulary = "the of and to in was river town bridge market crossed built old new near people king road"
    return " ".join(chance.choices(vocabulary.split(), k=words)) + "."


def test_contexts_count_documents_and_need_two_names(index_of):
    index = index_of(
        "The mayor of Porto spoke. Then the mayor of Porto left.",
        "We met the mayor of Porto and the mayor of Lyon.",
        "They crossed the outskirts of Porto.",
    )
    counts = context_counts(index)
    assert (counts["Porto", "mayor of _"], counts["Lyon", "mayor of _"]) == (2, 1)
    assert ("Porto", "outskirts of _") not in counts
    assert (names(index)["Porto"]["mentions"], names(index)["Porto"]["documents"]) == (4, 3)
    porto = index.table("occurrences").filter(pl.col.name == names(index)["Porto"]["name"]).collect()
    assert sorted(porto["count"]) == [1, 1, 2]
    assert "The mayor of Porto spoke." in index.quote(porto["place"])["text"]


@pytest.mark.usefixtures("small_shards")
def test_merged_counts_equal_a_plain_count(index_of):
    chance = random.Random(0)
    templates = ["In {}, the mayor of {} visited {}.", "By {} a road from {} reached {}."]
    years = iter(range(1000, 2000))
    texts = [
        " ".join(
            chance.choice(templates).format(next(years), *chance.sample(PLACES[:6], 2)) for _ in range(5)
        )
        for _ in range(120)
    ]
    text = analyse(pl.Series(texts), load_tagger("builtin"))
    subjects = text.sentences.select(subject=pl.lit(None, pl.UInt32), position=pl.col.paragraph * 0)
    index, keys = index_of(*texts), text.names["key"]

    def counted(notes):
        documents, arguments_in = defaultdict(set), defaultdict(set)
        for *arguments, pattern, sentence in notes:
            documents[*arguments, pattern].add(text.sentences["paragraph"][sentence])
            arguments_in[pattern].add(tuple(arguments))
        return {own: len(found) for own, found in documents.items() if len(arguments_in[own[-1]]) > 1}

    rows, patterns = note_contexts(text.vocabulary, text.tokens, text.mentions)
    rows = text.mentions[rows["mention"]].select("name", "sentence", rows["context"])
    plain = counted((keys[name], patterns[context], sentence) for name, sentence, context in rows.rows())
    assert len(plain) > 20 and context_counts(index) == plain

    rows, patterns = note_pairs(text.vocabulary, text.tokens, text.mentions, subjects)
    plain = counted(
        (keys[a], keys[b], patterns[context], sentence) for a, b, sentence, context in rows.rows()
    )
    names = index.table("names").collect()["key"]
    pairs = index.table("pairs").join(index.table("pair_texts"), on="context").collect()
    found = {
        (names[a], names[b], pattern): count
        for a, b, pattern, count in pairs["first", "second", "text", "count"].rows()
    }
    assert len(plain) > 20 and found == plain


def test_pairs_are_worked_out_once_and_also_where_nothing_can_be_written(
    corpus, expected, tmp_path, monkeypatch
):
    build_index([corpus], tmp_path)
    assert not list(tmp_path.rglob("pair*"))
    writing = folder.Folder.writing

    def read_only(self, name):
        if self.path.startswith(str(tmp_path)):
            raise PermissionError(name)
        return writing(self, name)

    with monkeypatch.context() as patch:
        patch.setattr(folder.Folder, "writing", read_only)
        assert contents(Index.open(tmp_path)) == expected
    assert contents(Index.open(tmp_path)) == expected
    monkeypatch.setattr(folder.Folder, "writing", None)
    assert contents(Index.open(tmp_path)) == expected


@pytest.mark.usefixtures("small_shards")
def test_numbers_are_rows_and_every_place_can_be_quoted(corpus, expected, tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "GROUP_ROWS", dict.fromkeys(batches.GROUP_ROWS, 3))
    index = build_index([corpus], tmp_path)
    assert contents(index) == expected
    numbered = {"names": "name", "context_texts": "context", "pair_texts": "context", "slots": "slot"}
    for table, column in (numbered | {"documents": "document"}).items():
        numbers = index.table(table).collect()[column]
        assert numbers.dtype == pl.UInt32 and numbers.to_list() == list(range(len(numbers)))
    passages = index.table("passages").collect().sample(40, seed=0, shuffle=True)
    assert index.quote(passages["place"]).select("place", "text").equals(passages.select("place", "text"))
    assert index.documents_of(passages["place"]).tolist() == passages["document"].to_list()
    pages = index.table("pages").collect().sample(10, seed=0).sort("place")
    assert pl.concat(index.pages(pages["place"])).sort("place").equals(pages)
    for table in "contexts", "fields", "occurrences":
        rows = index.table(table).join(index.table("names"), on="name").collect()
        quoted = rows.join(index.quote(rows["place"]), on="place")
        assert quoted.height == rows.height > 0
        assert all(key.lower() in text.lower() for key, text in quoted.select("key", "text").iter_rows())
    sizes = index.table("fields").group_by("slot").agg(pl.col.name.n_unique()).sort("slot").collect()
    assert sizes["name"].to_list() == index.table("slots").collect()["size"].to_list()
    assert index.quote([]).is_empty() and index.quote([2**63]).is_empty()


def test_a_doubtful_capital_takes_the_reading_that_is_commoner_in_mid_sentence(index_of):
    index = index_of(
        "Basketball is popular. Many children play basketball. Turkey is large. Zanzibar is warm.",
        "She flew to Turkey in May. He lived in Turkey for years. They ate a turkey.",
        {"html": "<ul><li>Basketball</li><li>Turkey</li><li>Zanzibar</li></ul>"},
    )
    found = {key: (row["mentions"], row["fields"]) for key, row in names(index).items()}
    assert [found[key] for key in ("basketball", "Turkey", "turkey", "Zanzibar")] == [
        (2, 1),
        (3, 1),
        (1, 0),
        (1, 1),
    ]
    assert "Basketball" not in found
    typed = ["Basketball", "turkeys", "Turkey", "zanzibar", "ZANZIBAR", "the Unknown"]
    assert index.find(typed) == ["basketball", "turkey", "Turkey", "Zanzibar", "Zanzibar", "Unknown"]


def test_the_usual_spelling(index_of):
    index = index_of("We grow lentils. They sell lentils. I found a lentil. He has a dog.")
    assert [names(index)[key]["spelling"] for key in ("lentil", "dog")] == ["lentils", "dog"]


def test_joined_names_and_fragments(index_of):
    index = index_of(
        *(
            f"In {year} we sailed to Trinidad and Tobago, and then to Spain and France."
            for year in range(1990, 1994)
        ),
        *(f"In {year} she left Spain for France." for year in range(1900, 1920)),
    )
    whole = {key: row["whole"] for key, row in names(index).items()}
    assert whole["Trinidad and Tobago"] and whole["Spain"]
    assert not whole["Tobago"] and not whole["Spain and France"]


def test_copies_of_documents_count_once(index_of, tmp_path):
    original = prose(0)
    edited = original.replace("bridge", "tower", 2)[:-30] + "."
    index = index_of(original, original, edited, prose(1))
    assert index.summary["documents"] == 2
    skips = map(json.loads, (tmp_path / "index" / "skipped.jsonl").read_text().splitlines())
    assert [tuple(skip.values()) for skip in skips] == [
        ("page-1", "exact copy", "of page-0"),
        ("page-2", "near copy", "of page-0"),
    ]


def test_invisible_differences_make_no_new_document(index_of):
    index = index_of("Évora is a city.", "E\u0301vora is a\xa0city.")
    assert index.summary["skipped"] == {"exact copy": 1}


def test_pages_from_one_template_are_no_copies(index_of):
    pages = [{"title": place, "text": f"{place} is a town where {prose(0, 30)}"} for place in PLACES]
    menu = "<ul>" + "".join(f"<li>Section {letter}</li>" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ") + "</ul>"
    pages += [{"title": "Site", "html": f"{menu}<p>{prose(seed, 40)}</p>"} for seed in range(5)]
    assert index_of(*pages).summary["skipped"] == {}


def test_repeated_sentences_and_blocks_count_once(index_of):
    sentence = "The old mayor of Faro spoke to the people of the town."
    index = index_of(*({"html": f"<p>{sentence} {prose(seed).capitalize()}</p>{LIST}"} for seed in range(3)))
    assert index.summary["documents"] == 3
    assert (names(index)["Faro"]["mentions"], names(index)["Braga"]["fields"]) == (1, 1)
    texts = index.table("passages").collect()["text"].to_list()
    assert (texts.count(sentence), texts.count("Braga")) == (1, 1)


def test_an_article_as_text_and_as_html_keeps_its_markup(index_of):
    text = f"The mayor of Faro spoke. {prose(0).capitalize()}"
    found = names(index_of(f"{text} It ends here.", {"html": f"<p>{text}</p>{LIST}"}))
    assert (found["Faro"]["mentions"], found["Braga"]["fields"]) == (1, 1)


def test_titles_are_subjects_and_not_sentences(index_of):
    index = index_of(
        {"title": "Paris, Texas", "text": "Paris, Texas\n\nIt has a tower."}, "Avon (river)\n\nIt is long."
    )
    keys = index.table("names").collect()["key"]
    documents = index.table("documents").sort("url").collect()
    assert [(keys[row["subject"]], keys[row["qualifier"]]) for row in documents.iter_rows(named=True)] == [
        ("Paris", "Texas"),
        ("Avon", "river"),
    ]
    assert index.quote(documents["place"])["text"].to_list() == ["Paris, Texas", "Avon (river)"]
    assert (names(index)["Paris"]["titles"], names(index)["Paris"]["mentions"]) == (1, 0)
    assert sorted(index.table("tokens").collect()["word"]) == sorted(
        ["It", "has", "a", "tower", ".", "It", "is", "long", "."]
    )


@pytest.mark.parametrize(
    ("title", "subject", "qualifier"),
    [
        ("Nile - An Encyclopedia", "Nile", None),
        ("Guinea-Bissau | Atlas", "Guinea-Bissau", None),
        ("Europe :: France — Atlas", "France", None),
        ("Salem, Essex County, Massachusetts", "Salem", "Essex County"),
        ("", None, None),
    ],
)
def test_split_titles(title, subject, qualifier):
    assert split_titles(pl.Series([title])).row(0) == (subject, qualifier)


def test_other_languages_are_reported(index_of):
    french = (
        "La ville est située sur les rives du fleuve, et elle est connue pour les ponts qui la traversent."
    )
    index = index_of(french, {"html": f"<p>{french} Elle est belle.</p>{LIST}"}, *records(2))
    assert index.summary["skipped"] == {"not English": 2}
    assert "Braga" not in names(index)


@pytest.mark.parametrize(
    "document", [{"title": "Nile", "text": ""}, {"html": LIST}, "Yes.", "\ud83d broken \0 text", "1 2 3"]
)
def test_a_corpus_of_almost_nothing_has_every_table(index_of, expected, document):
    index = index_of(document)
    assert index.summary["documents"] == 1
    assert all(index.table(table).collect().width for table in expected if table != "fingerprint")
    with pytest.raises(InputError, match="It has: names"):
        index.table("nouns")


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.tuples(*[st.sampled_from([0, 1, 7, 2**31, 2**32 - 1])] * 3), max_size=40))
def test_stable_order(rows):
    keys = np.array(rows, np.uint32).reshape(-1, 3).T
    assert stable_order(*keys).tolist() == sorted(range(len(rows)), key=rows.__getitem__)
