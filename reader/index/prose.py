"""From a batch of documents to the paragraphs and markup that are worth noting."""

from dataclasses import dataclass

import polars as pl

from reader.corpus.plain import plain_paragraphs
from reader.text.language import is_english
from reader.text.names import UNSEEN
from seal.html.page import Pages, read_pages

_LANGUAGE_SAMPLE_BYTES = 2000


@dataclass(frozen=True)
class Prose:
    documents: pl.DataFrame  # url, title, digest, skipped (the reason, or null)
    paragraphs: pl.DataFrame  # document, text
    pages: Pages  # one page a document, empty for plain text


def read_prose(batch: pl.DataFrame) -> Prose:
    """`batch` has the columns of a Document, and its `digest`."""
    batch = batch.with_row_index("document")
    pages = read_pages(batch.select(pl.when("is_html").then("body")).to_series())
    plain, headings = plain_paragraphs(batch.select(pl.when(~pl.col.is_html).then("body")).to_series())
    titles = [title.replace("", None) for title in (batch["title"], pages.titles, headings)]
    documents = batch.select("document", "url", "digest", title=pl.coalesce(*titles, pl.lit("")))
    paragraphs = pl.concat(
        [plain, pages.paragraphs.select(document=pl.col.page.cast(pl.UInt32), text="text")]
    )
    paragraphs = paragraphs.sort("document", maintain_order=True).with_columns(
        pl.col.text.str.replace_many(UNSEEN)
    )
    repeats_title = pl.col.text == documents["title"].gather(paragraphs["document"])
    paragraphs = paragraphs.filter(~(pl.col.document.is_first_distinct() & repeats_title))
    is_foreign = pl.col.document.is_in(_foreign_documents(paragraphs).implode())
    with_content = pl.concat([paragraphs["document"], pages.records["page"].cast(pl.UInt32)])
    is_empty = (pl.col.title == "") & ~pl.col.document.is_in(with_content.implode())
    skipped = pl.coalesce(
        pages.refused,
        pl.when(is_foreign).then(pl.lit("not English")),
        pl.when(is_empty).then(pl.lit("empty")),
    )
    return Prose(
        documents.with_columns(skipped=skipped).drop("document"), paragraphs.filter(~is_foreign), pages
    )


def _foreign_documents(paragraphs: pl.DataFrame) -> pl.Series:
    size = pl.col.text.str.len_bytes()
    openings = paragraphs.filter((size.cum_sum() - size).over("document") < _LANGUAGE_SAMPLE_BYTES)
    samples = openings.group_by("document").agg(pl.col.text.str.join(" "))
    return samples.filter(~is_english(samples["text"]))["document"]
