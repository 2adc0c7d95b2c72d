import shutil
from contextlib import closing
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import macroreader
from ontology.yaml_format import to_yaml
from reader.kb.store import Store
from tests.micro.helpers import entities, relations


def read(kb, text):
    (annotation,) = kb.annotate([text])
    return annotation


def test_names_are_typed_and_their_relation_is_read(kb):
    annotation = read(kb, "Lisbon is the capital of Portugal.")
    assert entities(annotation) == [("Lisbon", "city", "Lisbon"), ("Portugal", "country", "Portugal")]
    assert ("capital_of", "Lisbon", "Portugal") in relations(annotation)


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("They visited cities such as Quorrin and Paris.", "city"),
        ("They sailed rivers such as the Quorrin and the Rhine.", "river"),
        ("Quorrin was a composer.", "composer"),
    ],
)
def test_a_name_that_the_run_never_saw_is_typed_by_its_context(kb, text, category):
    assert ("Quorrin", category, "Quorrin") in entities(read(kb, text))


@pytest.mark.parametrize(
    "text",
    [
        "Lisbon is not the capital of Spain.",
        "If Lisbon is the capital of Spain, we are lost.",
        "Lisbon and Portugal were in the news.",
    ],
)
def test_what_a_sentence_does_not_state_is_no_relation(kb, text):
    assert relations(read(kb, text)) == set()


def test_a_stand_in_points_at_the_mention_that_names_the_thing(kb):
    annotation = read(
        kb, "Anton Verlow\n\nAnton Verlow was a composer. He was born on 3 May 1851. They admired Verlow."
    )
    assert relations(annotation) == {("born_on", "Anton Verlow", "1851-05-03")}
    assert ("3 May 1851", "date", "1851-05-03") in entities(annotation)
    assert ("Verlow", "composer", "Anton Verlow") in entities(annotation)
    assert "He" not in [words for words, _, _ in entities(annotation)]


def test_an_abbreviation_means_what_its_own_document_says(kb):
    defined, other = kb.annotate(
        ["The Great Quorrin Water (GQW) is a river. They sailed the GQW.", "They sailed the GQW."]
    )
    assert entities(defined)[-1] == ("GQW", "river", "Great Quorrin Water")
    assert "Great Quorrin Water" not in [name for _, _, name in entities(other)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("WE TOURED CITIES SUCH AS VIENNA AND LISBON.", "VIENNA"),
        ("They met a Vienna-based painter.", "Vienna"),
        ("They liked the Vienna-style cakes.", "Vienna"),
        ('They call it "Vienna" now.', "Vienna"),
        ("They moved to Viénna in the spring.", "Viénna"),
        ("They moved to Vie\u0301nna in the spring.", "Vie\u0301nna"),
        ("😀 ☕\r\nThey moved\xa0to\u2003Vienna.", "Vienna"),
        ("They had been looking for a house for a long time, and\nthen they moved to\nVienna.", "Vienna"),
    ],
)
def test_a_known_name_is_found_however_it_is_set(kb, text, words):
    annotation = read(kb, text)
    assert annotation["text"] == text
    assert (words, "city", "Vienna") in entities(annotation)


PIECES = [
    "Paris",
    "is the capital of",
    "France",
    "Verdi",
    "was born on",
    "3 May 1851",
    "1813-1901",
    "Rome-based",
    "Rome-born-based",
    "the",
    "He",
]
PIECES += [*"()\"'.,-\n\r\t\0é\u0301😀İ", "\n\n", "[3]", "THE RHINE"]
TEXTS = st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from([" ", " ", ""])), max_size=25).map(
    lambda pairs: "".join(map("".join, pairs))
)


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.lists(TEXTS, min_size=1, max_size=12))
def test_annotations_are_well_formed_and_do_not_depend_on_other_texts(kb, texts):
    annotations = kb.annotate(texts)
    assert [own["text"] for own in annotations] == texts
    assert entities(read(kb, texts[-1])) == entities(annotations[-1])
    for annotation in annotations:
        edges = [edge for own in annotation["entities"] for edge in (own["start"], own["end"])]
        assert edges == sorted(edges) and all(0 <= edge <= len(annotation["text"]) for edge in edges)
        assert all(words and words == words.strip() for words, _, _ in entities(annotation))
        assert all(0 < own["confidence"] <= 1 for own in annotation["entities"] + annotation["relations"])
        for relation in annotation["relations"]:
            subject, value = (
                annotation["entities"][relation[side]]["category"] for side in ("subject", "object")
            )
            if relation["predicate"] == "capital_of":
                assert (subject, value) == ("city", "country")
            assert (value == "date") == (relation["predicate"] == "born_on")


def test_a_correction_counts_at_once_and_undoing_it_too(own_run):
    kb = own_run(3)
    city, country = kb.beliefs("capital_of").filter(iteration=2).row(0)[1:3]
    text = f"{city} is the capital of {country}."
    before = read(kb, text)
    assert ("capital_of", city, country) in relations(before)
    kb.reject("capital_of", city, country)
    assert ("capital_of", city, country) not in relations(read(kb, text))
    kb.undo()
    kb.reject("capital_of", pattern="_1 is capital of _2")
    assert ("capital_of", city, country) not in relations(read(kb, text))
    kb.undo()
    assert read(kb, text) == before
    kb.reject("city", "Timbuktu")
    assert ("Timbuktu", "city", "Timbuktu") not in entities(
        read(kb, "They visited cities such as Timbuktu and Paris.")
    )


def test_it_needs_no_index(demo, tmp_path):
    shutil.copytree(demo.index.path, tmp_path / "index")
    kb = macroreader.run(demo.ontology, tmp_path / "index", tmp_path / "run", iterations=1, preset="paper")
    shutil.rmtree(tmp_path / "index")
    assert entities(read(kb, "They moved to Paris.")) == [("Paris", "city", "Paris")]


def test_one_that_is_missing_is_trained_from_the_index_or_else_the_remedy_is_given(demo, tmp_path):
    shutil.copytree(demo.index.path, tmp_path / "index")
    first, second = (
        macroreader.run(demo.ontology, tmp_path / "index", tmp_path / name, iterations=0) for name in "ab"
    )
    assert entities(read(first, "They moved to Paris.")) == [("Paris", "city", "Paris")]
    shutil.rmtree(tmp_path / "index")
    with pytest.raises(macroreader.InputError, match="Run one more iteration"):
        second.annotate("They moved to Paris.")


def test_what_is_no_text_is_refused(kb):
    assert kb.annotate([]) == []
    with pytest.raises(macroreader.InputError, match="must be a string, not NoneType"):
        kb.annotate(["Paris", None])


def test_a_run_that_was_cut_short_before_training_gets_the_same_reader(demo, finished, tmp_path):
    def stop(done):
        if done.number == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        demo.run(tmp_path, 2, progress=stop)
    assert Store.open(tmp_path).micro_reader() is None
    kb, text = demo.run(tmp_path, 2), "Quorrin is the capital of Portugal."
    assert Store.open(tmp_path).micro_reader()
    assert read(kb, text) == read(finished(2, "default"), text)


def test_a_statement_does_not_give_a_name_the_category_that_was_rejected(own_run):
    kb = own_run(3)
    kb.reject("city", "Quorrin")
    annotation = read(kb, "Quorrin is the capital of Portugal.")
    assert not relations(annotation) and {own for _, own, _ in entities(annotation)}.isdisjoint({"", "city"})


def test_a_pair_among_the_ontologys_negatives_is_not_read(own_run):
    kb, text = own_run(3), "Lisbon is the capital of Spain."
    assert ("capital_of", "Lisbon", "Spain") in relations(read(kb, text))
    with closing(Store.open(kb.folder)) as store:
        ontology = store.ontology()
        denying = replace(ontology.relations["capital_of"], negatives=(("Lisbon", "Spain"),))
        store.set_meta(
            "ontology", to_yaml(replace(ontology, relations=ontology.relations | {"capital_of": denying}))
        )
    assert ("capital_of", "Lisbon", "Spain") not in relations(
        read(macroreader.KnowledgeBase(kb.folder), text)
    )


def test_a_word_with_two_participles_does_not_shift_what_follows(kb):
    text = "Lisbon is the capital of Portugal."
    assert kb.annotate(["A Rome-born-based and 1813-1901-dated man left.", text])[1] == read(kb, text)
