"""A shard's lists, tables and comma runs, as slots and fields that hold names."""

from dataclasses import dataclass

import polars as pl

from reader.index.forms import Forms
from reader.index.titles import split_titles
from reader.text.forms import LONGEST_NAME
from reader.text.values import values_in
from seal.html.page import Pages

_ASIDE = r"\([^)]*\)|\[[^\]]*\]"


@dataclass(frozen=True)
class MarkupNotes:
    records: pl.DataFrame  # document, text
    slots: pl.DataFrame  # document, block, kind, left, right, header, heading
    fields: pl.DataFrame  # slot, name, passage
    aliases: pl.DataFrame  # name, alias, pattern, passage
    cells: pl.DataFrame  # slot, key, is_value, passage


def note_markup(pages: Pages, runs: pl.DataFrame, sentences: pl.DataFrame, forms: Forms) -> MarkupNotes:
    """`pages` are numbered as the shard's documents. Records become the passages after `sentences`."""
    passage = pl.col.record + sentences.height
    pieces = pages.fields.with_columns(name=forms.add(pages.fields["text"]), passage=passage)
    fields = pieces.drop_nulls("name")
    links = fields.drop_nulls("target")
    aliases = links.select(
        "passage",
        name=forms.add(split_titles(links["target"])["subject"]),
        alias="name",
        pattern=pl.lit("link"),
    ).drop_nulls("name")
    slots = pages.slots.rename({"page": "document"}).with_columns(pl.col.kind.cast(pl.String))
    run_sentences = runs.filter(pl.col.run.is_first_distinct())["sentence"]
    run_slots = sentences[run_sentences].select(
        "document", block="hash", kind=pl.lit("run"), left=pl.lit(", "), right=pl.lit(", ")
    )
    run_fields = runs.select(slot=pl.col.run.rle_id() + slots.height, name="name", passage="sentence")
    return MarkupNotes(
        records=pages.records.select(document="page", text="text"),
        slots=pl.concat([slots, run_slots], how="diagonal").with_columns(pl.col(pl.String).fill_null("")),
        fields=pl.concat([fields.select("slot", "name", "passage"), run_fields]),
        aliases=aliases,
        cells=note_cells(pieces, pages.figures.with_columns(passage=passage), slots),
    )


def note_cells(fields: pl.DataFrame, figures: pl.DataFrame, slots: pl.DataFrame) -> pl.DataFrame:
    """The value of each figure (slot, text, passage), and the text of labelled fields that have no `name`.

    A figure's value is its first outside brackets. The rest qualify it: "5,373 (July 2020 est.)".
    """
    texts = figures["text"].unique(maintain_order=True)
    found = values_in(texts.str.replace_all(_ASIDE, " ")).filter(pl.col.row.is_first_distinct())
    values = figures.join(
        found.select("key", text=texts.gather(found["row"])), on="text", maintain_order="left_right"
    )
    is_labelled = (slots["header"].fill_null("") != "").gather(fields["slot"])
    others = fields.filter(is_labelled, pl.col.name.is_null(), pl.col.text.str.len_chars() <= LONGEST_NAME)
    cells = pl.concat(
        [
            values.select("slot", "key", "passage", is_value=True),
            others.select("slot", key="text", passage="passage", is_value=False),
        ]
    )
    return cells.filter(pl.struct("slot", "key", "passage").is_first_distinct())
