"""Annotates documents, in batches whose size bounds the memory."""

from collections.abc import Iterable, Iterator
from math import ceil

import polars as pl

from ontology.errors import InputError
from reader.corpus.document import MAX_DOCUMENT_BYTES, Document
from reader.micro.reader import MicroReader
from reader.text.language import is_english
from seal.html.page import read_pages

BATCH_CHARACTERS = 1_500_000
_CLASSES_PER_BATCH = 32  # a batch's memory grows with the categories beyond these
_DOCUMENT_OVERHEAD = 100  # in characters, so that a batch of tiny documents is bounded too
_SCHEMA = pl.Schema({"url": pl.Binary, "title": pl.Binary, "body": pl.Binary, "is_html": pl.Boolean})


def batches_of(documents: Iterable[Document], reader: MicroReader) -> Iterator[pl.DataFrame]:
    most = BATCH_CHARACTERS // ceil(len(reader.classes) / _CLASSES_PER_BATCH)
    rows, size = [], 0
    for url, title, body, is_html, _ in documents:
        # JSON can hold lone surrogates, which UTF-8 cannot.
        rows.append((*(text.encode(errors="replace") for text in (url, title, body)), is_html))
        size += len(body) + _DOCUMENT_OVERHEAD
        if size >= most:
            yield pl.DataFrame(rows, _SCHEMA, orient="row")
            rows, size = [], 0
    if rows:
        yield pl.DataFrame(rows, _SCHEMA, orient="row")


def annotated(reader: MicroReader, batch: pl.DataFrame) -> pl.DataFrame:
    """`url`, `text`, `entities` and `relations`, and `unread`: null, or why the last two are empty."""
    batch = batch.cast({pl.Binary: pl.String}).with_columns(text="body", unread=pl.lit(None, pl.String))
    if batch["is_html"].any():
        batch = _with_texts_of_pages(batch)
    batch = batch.with_columns(
        pl.col("unread").fill_null(pl.when(~is_english(batch["text"])).then(pl.lit("not English")))
    )
    readable = batch.select(pl.when(pl.col("unread").is_null()).then("text").fill_null("")).to_series()
    return batch.select("url", "text", "unread").hstack(reader.annotate(readable, batch["title"]))


def annotate_texts(reader: MicroReader, texts: Iterable[str]) -> Iterator[dict]:
    for batch in batches_of(map(_plain, texts), reader):
        yield from annotated(reader, batch).drop("url", "unread").to_dicts()


def _plain(text: str) -> Document:
    if not isinstance(text, str):
        raise InputError(f"A text to annotate must be a string, not {type(text).__name__}.")
    if len(text) > MAX_DOCUMENT_BYTES:
        raise InputError(f"A text may have up to {MAX_DOCUMENT_BYTES:,} characters. Split it into parts.")
    return Document("", "", text, is_html=False)


def _with_texts_of_pages(batch: pl.DataFrame) -> pl.DataFrame:
    """A page's text is its paragraphs, then its list items and table rows."""
    pages = read_pages(batch.select(pl.when("is_html").then("body")).to_series())
    paragraphs, records = (
        own.select(pl.col("page").cast(pl.UInt32), "text") for own in (pages.paragraphs, pages.records)
    )
    lines = pl.concat(
        [paragraphs, records.join(paragraphs, on=["page", "text"], how="anti", maintain_order="left")]
    )
    texts = lines.group_by("page").agg(shown=pl.col("text").str.join("\n\n"))
    batch = batch.with_row_index("page").join(texts, on="page", how="left", maintain_order="left")
    return batch.with_columns(
        text=pl.when("is_html").then(pl.col("shown").fill_null("")).otherwise("body"),
        title=pl.col("title").replace("", None).fill_null(pages.titles),
        unread=pages.refused,
    )
