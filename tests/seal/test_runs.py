import polars as pl
import pytest

from reader.text.analysis import analyse
from reader.text.lists import Lists
from reader.text.tagger import load_tagger
from seal.runs import note_runs


def runs(*paragraphs):
    text = analyse(pl.Series(paragraphs, dtype=pl.String), load_tagger("builtin"))
    found = note_runs(Lists(text).listed())
    named = found.with_columns(key=text.names["key"].gather(found["name"]))
    return named.group_by("run", maintain_order=True).agg("key")["key"].to_list()


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("She saw Oslo, Lima and Baku.", [["Oslo", "Lima", "Baku"]]),
        ("She saw Oslo, Lima, or the Hague.", [["Oslo", "Lima", "Hague"]]),
        ("She saw Oslo, Lima, Baku, Rome.", [["Oslo", "Lima", "Baku", "Rome"]]),
        ("They keep goats and pigs.", [["goat", "pig"]]),
        ("She left Oslo and Lima, Smith said.", [["Oslo", "Lima"]]),
        ("She saw Harvard and the University of Texas.", [["Harvard", "University of Texas"]]),
        ("She lives in Austin, Texas.", []),
        ("She left Oslo, and Smith stayed.", []),
        ("", []),
    ],
)
def test_runs(sentence, expected):
    assert runs(sentence) == expected


def test_a_run_ends_with_its_sentence():
    assert runs("She saw Oslo and", "Lima is far.") == []
