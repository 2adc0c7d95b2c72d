import subprocess
import sys
import unicodedata

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reader.text.forms import forms_of
from reader.text.names import common_key, name_key, plural_of
from reader.text.plurals import singular

PAIRS = (
    "goose:geese mouse:mice wolf:wolves tomato:tomatoes cookie:cookies city:cities horse:horses "
    "virus:viruses "
    "shoe:shoes valve:valves peach:peaches headache:headaches emu:emus kiwi:kiwis gas:gases iris:irises "
    "fisherman:fishermen human:humans disease:diseases box:boxes pie:pies flamingo:flamingos turkey:turkeys "
    "antibiotic:antibiotics knife:knives house:houses lens:lenses fungus:fungi class:classes"
)


@pytest.mark.parametrize("pair", PAIRS.split())
def test_a_plural_and_its_singular_are_one_name(pair):
    one, many = pair.split(":")
    assert name_key(many) == name_key(one) == one
    assert plural_of(one) == many


@pytest.mark.parametrize("word", ["diabetes", "physics", "species", "measles", "tennis", "virus", "ramen"])
def test_words_that_only_look_plural_stay(word):
    assert name_key(word) == word


@pytest.mark.parametrize(
    ("typed", "key"),
    [
        ("the Bears", "Bears"),
        ("bears", "bear"),
        (" guinea\u00a0 pigs ", "guinea pig"),
        ("birds of prey", "bird of prey"),
        ("Canada geese", "canada goose"),
        ("vitamin C", "vitamin c"),
        ("de Gaulle", "de Gaulle"),
        ("iPhone", "iPhone"),
        ("San Francisco 49ers", "San Francisco 49ers"),
        ("Côte d’Ivoire[12]", "Côte d'Ivoire"),
        (unicodedata.normalize("NFD", "São Paulo"), "São Paulo"),
        ("“The Raven”", "Raven"),
        ("Leeds United †", "Leeds United"),
        ("A*", "A*"),
        ("The", "The"),
        ("", ""),
    ],
)
def test_keys(typed, key):
    assert name_key(typed) == key


def test_plural_of_inflects_the_head():
    assert [plural_of(label) for label in ("port city", "body of water", "species", "person")] == [
        "port cities",
        "bodies of water",
        "species",
        "people",
    ]


def test_forms_come_row_for_row_with_both_readings():
    texts = ["Bell Peppers", "12", None, "geese", "NASA", "3 km", "https://example.org", "x" * 500, "geese"]
    assert forms_of(pl.Series(texts)).select("key", "case_known", "common_key").rows() == [
        ("Bell Peppers", False, "bell pepper"),
        *[(None, None, None)] * 2,
        ("goose", True, None),
        ("NASA", True, None),
        *[(None, None, None)] * 3,
        ("goose", True, None),
    ]


PARTS = [
    "the",
    "The",
    "of",
    "de",
    "Bears",
    "mice",
    "C.",
    "é",
    "49ers",
    "cats",
    "X",
    "'s",
    "-",
    "[1]",
    '"',
    "*",
]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.lists(st.sampled_from(PARTS + [" "] * 8), max_size=7).map("".join), max_size=60))
def test_whole_column_keys_agree_with_typed_ones(texts):
    forms = forms_of(pl.Series(texts, dtype=pl.String))
    for text, (key, spelling, case_known, other) in zip(texts, forms.rows(), strict=True):
        assert key in (None, name_key(text))
        assert other == (common_key(spelling) if case_known is False else None)


@settings(derandomize=True, max_examples=300)
@given(st.text("aeiosuchmnv-", max_size=8))
def test_a_singular_is_its_own_singular(word):
    assert singular(singular(word)) == singular(word)


def test_name_key_imports_nothing_heavy():
    code = "import sys, reader.text.names; sys.exit('polars' in sys.modules or 'numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
