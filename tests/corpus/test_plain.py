import textwrap

import polars as pl
import pytest

from reader.corpus.plain import plain_paragraphs

PARAGRAPHS = [
    "The river rises in the hills above Lake Victoria and flows north for many weeks, through Uganda and "
    "South Sudan, until it meets the Blue Nile at Khartoum. From there it crosses the desert.",
    "Farmers along its banks have grown wheat and barley for thousands of years, and they still do so today.",
]


def paragraphs(*texts):
    found, _ = plain_paragraphs(pl.Series(texts, dtype=pl.String))
    return found["text"].to_list()


@pytest.mark.parametrize("width", [50, 60, 72, 80, 100])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_hard_wrapped_text_is_joined(width, ending):
    text = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in PARAGRAPHS)
    assert paragraphs(text.replace("\n", ending)) == PARAGRAPHS


def test_lines_that_are_paragraphs_stay_apart():
    lines = ["History", *PARAGRAPHS, "Cities on the river, from south to north", "Juba", "Khartoum"]
    assert paragraphs("\n".join(lines)) == lines


def test_lines_never_join_across_documents():
    wrapped = textwrap.fill(PARAGRAPHS[1], 60)
    assert paragraphs(wrapped, None, "and so on") == [PARAGRAPHS[1], "and so on"]


def test_headings():
    texts = ["Nile\n\nA river.", "\nNile\n====\nA river.", "It is long.\n\nA river.", "Nile\nPo\n", "", None]
    assert plain_paragraphs(pl.Series(texts))[1].to_list() == ["Nile", "Nile", None, None, None, None]
