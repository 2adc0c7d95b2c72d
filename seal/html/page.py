"""What is noted about HTML pages at index time: their running text, and what wrappers need."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from seal.html.fields import find_fields
from seal.html.layout import Layout
from seal.html.markup import Markup, PastLimit, Tag
from seal.html.outline import Lines
from seal.html.slots import tabulate


@dataclass(frozen=True)
class Pages:
    """`page`, `record` and `slot` are row numbers within this batch."""

    titles: pl.Series
    """One a page: its <title>, else its first <h1>, else empty."""

    refused: pl.Series
    """One a page: null if it was read, else the limit that it passed."""

    paragraphs: pl.DataFrame
    """page, text: running text in reading order, without menus and footers."""

    records: pl.DataFrame
    """page, text: a list item, table row or line, as a reader sees it."""

    fields: pl.DataFrame
    """record, slot, text, target: a possible name within a record, and its link's title if that differs."""

    figures: pl.DataFrame
    """record, slot, text: the whole of a short cell or labelled value that has a digit."""

    slots: pl.DataFrame
    """page, block (a hash of the list's or table's text), kind, left, right, header, heading."""


def read_pages(html: pl.Series) -> Pages:
    # The blank page at the end ensures that there is a line of text.
    pages = [*html.fill_null("").cast(pl.Binary).to_list(), b"<title>-</title>"]
    refused = pl.repeat(None, len(html), dtype=pl.String, eager=True).alias("refused")
    while True:
        try:
            return _read(pages, refused)
        except PastLimit as past:
            refused.scatter(past.pages, past.reason)
            for page in past.pages:
                pages[page] = b""


def _read(pages: list[bytes], refused: pl.Series) -> Pages:
    markup = Markup(pages)
    lines = Lines(markup)
    layout = Layout(markup, lines)
    running = np.flatnonzero(lines.prose & ~lines.in_menu)
    paragraphs = {"page": lines.page[running], "text": markup.read(lines.start[running], lines.end[running])}
    titles = _titles(markup, lines, len(pages))
    return Pages(
        titles[:-1], refused, pl.DataFrame(paragraphs), *tabulate(layout, find_fields(layout), titles)
    )


def _titles(markup: Markup, lines: Lines, pages: int) -> pl.Series:
    headings = np.flatnonzero(lines.kind == Tag.HEADING)
    start, end = np.zeros((2, pages), np.int64)
    for found in (
        headings[markup.is_h1(lines.blocks.tag[lines.block[headings]])],
        np.flatnonzero(lines.kind == Tag.TITLE),
    ):
        page, first = np.unique(lines.page[found], return_index=True)
        start[page], end[page] = lines.start[found[first]], lines.end[found[first]]
    return markup.read(start, end).alias("title")
