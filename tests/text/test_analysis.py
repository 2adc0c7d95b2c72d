import unicodedata

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reader.text.analysis import analyse
from reader.text.names import name_key
from reader.text.tagger import load_tagger


def read(*paragraphs):
    return analyse(pl.Series(paragraphs, dtype=pl.String), load_tagger("builtin"))


def mentions(*paragraphs):
    text = read(*paragraphs)
    return text.mentions.hstack(text.names[text.mentions["name"]])


@pytest.mark.parametrize(
    "name",
    [
        *("the University of Texas at Austin", "St. Louis", "Washington, D.C.", "Trinidad and Tobago", "C++"),
        *("Rio de Janeiro", "John F. Kennedy", "the U.S.", "the San Francisco 49ers", "São Paulo"),
        *("Alzheimer’s disease", "Côte d'Ivoire", "Arsenal F.C.", "vitamin C", "hepatitis B", "French"),
        *("New South Wales", "figure skating", "swimming", "diabetes", "physics", "measles", "geese"),
        *("Apollo 11", "Procter & Gamble", "the People's Republic of China", "sodium hydroxide", "eBay"),
        unicodedata.normalize("NFD", "Besançon"),
    ],
)
def test_names_come_out_whole_under_their_typed_key(name):
    for sentence in (f"We wrote about {name}, and then left.", f"We wrote about {name.rstrip('.')}."):
        found = mentions(sentence).filter(pl.col("role").is_in(["phrase", "joined"]))
        assert name_key(name) in found["key"]


def test_roles():
    found = mentions("Many former Real Madrid coaches like the other electric guitars of the Bank of Japan.")
    assert found.select("spelling", "role", "proper", "plural").rows() == [
        ("Real Madrid", "modifier", True, False),
        ("Real Madrid coaches", "phrase", False, True),
        ("coaches", "head", False, True),
        ("electric guitars", "phrase", False, True),
        ("guitars", "head", False, True),
        ("Bank", "phrase", True, False),
        ("Bank of Japan", "joined", True, False),
        ("Japan", "phrase", True, False),
    ]


@pytest.mark.parametrize(
    ("sentence", "phrases"),
    [
        ("I gave them 12 and she took something in the 1990s.", []),
        ("They met President Ada Quill there.", ["President", "Ada Quill"]),
        ("It is a herbivorous mammal in Africa.", ["herbivorous mammal", "Africa"]),
        ("They hunt for prey such as voles.", ["prey", "voles"]),
        ("They met Dr. Ada Quill there.", ["Ada Quill"]),
        ("They keep geese and grow cacti in pots.", ["geese", "cacti", "pots"]),
        ("They sell snacks such as popcorn.", ["snacks", "popcorn"]),
        ("She was swimming.", []),
        ("We saw Oslo,[3] Bergen[4] and a London-based firm.", ["Oslo", "Bergen", "London-based firm"]),
    ],
)
def test_phrases(sentence, phrases):
    assert mentions(sentence).filter(role="phrase")["spelling"].to_list() == phrases


def test_case_counts_except_where_position_explains_it():
    found = mentions("We ate turkey in Turkey.", "Wolves are shy.", "New York is big.", "Bell Peppers")
    assert found.select("key", "case_known", "common_key").rows() == [
        ("turkey", True, None),
        ("Turkey", True, None),
        ("Wolves", False, "wolf"),
        ("New York", True, None),
        ("Bell Peppers", False, "bell pepper"),
    ]


def test_no_text_gives_empty_tables_of_the_same_types():
    empty, full = read(), read("Dogs bark.")
    for table in ("tokens", "sentences", "mentions", "names"):
        assert getattr(empty, table).is_empty()
        assert getattr(empty, table).schema == getattr(full, table).schema


def test_overlong_names_are_dropped():
    found = mentions(f"We saw {'Ab ' * 40}and {'X' * 5000} and {('Y' + 'y' * 30 + ' ') * 3}in Oslo.")
    assert found["key"].to_list() == ["Oslo"]


WORDS = "The the of and de Bank New York dogs red swimming is Dr. C. , . 's ( ) \" [ ] 12 é 北"
PARTS = [*WORDS.split(), "\n", "\x00", "\xa0"]
PARAGRAPHS = st.lists(st.lists(st.sampled_from(PARTS + [" "] * 4)).map(" ".join) | st.text(), max_size=8)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(PARAGRAPHS)
def test_tables_are_consistent_for_any_text(paragraphs):
    text = read(*paragraphs)
    for paragraph, sentence in text.sentences.rows():
        assert sentence in paragraphs[paragraph]
    words = text.vocabulary.gather(text.tokens["word"])
    for word, sentence in zip(words, text.tokens["sentence"], strict=True):
        assert word in text.sentences["text"][sentence]
    spans = text.mentions.select("start", "end").rows()
    assert spans == sorted(set(spans))
    assert text.tokens["sentence"].gather(text.mentions["end"] - 1).equals(text.mentions["sentence"])
    phrases = text.mentions.filter(role="phrase")
    assert (phrases["start"][1:] >= phrases["end"][:-1]).all()
    assert text.names["key"].to_list() == [name_key(spelling) for spelling in text.names["spelling"]]


@settings(derandomize=True, max_examples=25, deadline=None)
@given(PARAGRAPHS)
def test_a_paragraph_reads_the_same_in_any_batch(paragraphs):
    def summary(*batch):
        return mentions(*batch).drop("start", "end", "sentence", "name").rows()

    assert summary(*paragraphs) == [row for paragraph in paragraphs for row in summary(paragraph)]
