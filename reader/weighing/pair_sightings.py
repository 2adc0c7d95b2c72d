"""What each weighed source sees of two names together.

Every table has first, second, pattern, weight and place. In a pattern `_1` is the first name and `_2` the
second; `[_1]` is the subject of the page.
"""

from functools import cached_property

import numpy as np
import polars as pl

from reader.index.store import Index
from reader.weighing.name_sightings import NOWHERE, ONCE
from reader.weighing.names import Names
from reader.weighing.teaching import Teaching

COLUMNS = ("first", "second", "pattern", "weight", "place")
MOST_FIELDS_IN_RECORD = 30
STEM_LETTERS = 4
SWAPPED = pl.col("pattern").str.replace_many(["_1", "_2"], ["_2", "_1"])


class PairTables:
    """Holds what does not change. Each method keeps the names that may now be arguments."""

    def __init__(self, index: Index, names: Names) -> None:
        self._index, self._names = index, names

    def seen_by(self, source: str, teaching: Teaching) -> list[pl.DataFrame]:
        if source == "seal":
            records = self._records(teaching)
            return [_in_one_table(records), self._in_markup(records, teaching)]
        tables = {"cbl": self._in_text, "syphon": self._in_labels, "spelling": self._in_spelling}
        return [tables[source](teaching)]

    def _in_text(self, teaching: Teaching) -> pl.DataFrame:
        pairs, texts = self._text
        rows = typed(pairs, teaching, "first", "second")
        return rows.with_columns(pattern=texts.gather(rows["context"]), weight="count").select(COLUMNS)

    def _in_markup(self, records: pl.DataFrame, teaching: Teaching) -> pl.DataFrame:
        """Under wrappers that hold across pages: two headers, a page's labelled row, a title, a link."""
        records = records.with_columns(
            pattern=pl.format("{} … {} on any page", _field("_1", ""), _field("_2", "_second"))
        )
        under = (
            pl.when(pl.col("header") == "").then(pl.format(' under "{}"', "heading")).otherwise(pl.lit(""))
        )
        on_page = typed(self._fields.drop_nulls("subject"), teaching, "subject", "name").with_columns(
            first="subject", second="name", pattern=pl.format("[_1] {}{}", _field("_2", ""), under)
        )
        parts = (records, on_page, typed(self._qualified, teaching, "first", "second"))
        return pl.concat(part.with_columns(ONCE).select(COLUMNS) for part in parts)

    def _in_labels(self, teaching: Teaching) -> pl.DataFrame:
        return typed(self._label_words, teaching, "first", "second").with_columns(ONCE).select(COLUMNS)

    def _in_spelling(self, teaching: Teaching) -> pl.DataFrame:
        """One name within another ("Boston Celtics"), or a word that begins alike ("Albanian lek")."""
        names = np.flatnonzero(
            teaching.any_argument & (teaching.canonical == np.arange(len(teaching.canonical)))
        )
        table = pl.DataFrame({"name": names.astype(np.uint32), "key": self._names.keys.gather(names)})
        table = table.with_columns(pl.col("key").str.to_lowercase())
        words = table.with_columns(stem=pl.col("key").str.split(" ")).explode("stem")
        words = words.with_columns(pl.col("stem").str.head(STEM_LETTERS)).unique(maintain_order=True)
        table = table.with_columns(stem=pl.col("key").str.head(STEM_LETTERS))
        whole, part = pl.col("key"), pl.col("key_second")
        pattern = (
            pl.when(whole.str.starts_with(part + " "))
            .then(pl.lit("_1 begins with _2"))
            .when(whole.str.ends_with(" " + part))
            .then(pl.lit("_1 ends with _2"))
            .when(whole.str.starts_with(part.str.head(-2)) & (part.str.len_chars() > STEM_LETTERS))
            .then(pl.lit("_1 is formed from _2"))
        )
        rows = words.join(table, on="stem", suffix="_second", maintain_order="left_right").filter(
            whole != part
        )
        return (
            rows.select(first="name", second="name_second", pattern=pattern)
            .drop_nulls()
            .with_columns(ONCE, NOWHERE)
        )

    @cached_property
    def _fields(self) -> pl.DataFrame:
        """The fields of markup, each with the columns of its slot and the url and subject of its page."""
        documents = self._index.table("documents").select("document", "url", "subject")
        slots = self._index.table("slots").filter(pl.col("kind") != "run").drop("block", "kind", "size")
        fields = self._index.table("fields").join(slots, on="slot", maintain_order="left")
        return self._names.only_usable(
            fields.join(documents, on="document", maintain_order="left").collect(), "name"
        )

    def _records(self, teaching: Teaching) -> pl.DataFrame:
        fields = typed(self._fields, teaching, "name").filter(
            pl.len().over("place").is_between(2, MOST_FIELDS_IN_RECORD)
        )
        seconds = fields.select("place", "slot", "name", "left", "right", "header")
        joined = fields.join(seconds, on="place", suffix="_second", maintain_order="left_right")
        return joined.filter(pl.col("slot") < pl.col("slot_second")).with_columns(
            first="name", second="name_second"
        )

    @cached_property
    def _text(self) -> tuple[pl.DataFrame, pl.Series]:
        pairs = self._names.only_usable(self._index.table("pairs").collect(), "first", "second")
        return pairs, self._index.table("pair_texts").select("text").collect().to_series()

    @cached_property
    def _qualified(self) -> pl.DataFrame:
        """Titles such as "Paris, Texas", and links to them."""
        titles = (
            self._index.table("documents")
            .select(first="subject", second="qualifier", place="place")
            .collect()
        )
        links = self._index.table("aliases").filter(pl.col("pattern") == "link").collect()
        qualifier = self._names.keys.gather(links["alias"]).str.extract(r", ([^,]+)$")
        links = links.select(
            first="name", second=self._names.numbers(qualifier).cast(pl.UInt32), place="place"
        )
        return pl.concat(
            [
                titles.with_columns(pattern=pl.lit("<title>_1, _2</title>")),
                links.with_columns(pattern=pl.lit('<a title="…, _2">_1</a>')),
            ]
        ).drop_nulls()

    @cached_property
    def _label_words(self) -> pl.DataFrame:
        """A name inside another's label: "football" in "Arsenal is a professional football club"."""
        hits = self._names.only_usable(
            self._index.table("hearst").select("name", "label", "place").collect(), "name"
        )
        words = pl.col("label").str.split(" ")
        hits = hits.filter(words.list.len() > 1).with_columns(
            head=words.list.last(), word=words.list.head(words.list.len() - 1)
        )
        rows = hits.explode("word")
        second = self._names.numbers(rows["word"]).fill_null(
            self._names.numbers(rows["word"].str.to_titlecase())
        )
        return rows.select(
            first="name",
            second=second.cast(pl.UInt32),
            pattern=pl.format("_1 is a _2 {}", "head"),
            place="place",
        ).drop_nulls()


def typed(table: pl.DataFrame, teaching: Teaching, *columns: str) -> pl.DataFrame:
    """The rows whose names may be arguments, with each alias replaced by its name."""
    for name in columns:
        table = table.filter(teaching.any_argument.take(table[name].to_numpy()))
    return table.with_columns(
        pl.Series(name, teaching.canonical.take(table[name].to_numpy())) for name in columns
    )


def _in_one_table(records: pl.DataFrame) -> pl.DataFrame:
    """Two fields of a record, under the wrapper of that very table or list."""
    pattern = pl.format(
        '{} … {} under "{}" in {}', _field("_1", ""), _field("_2", "_second"), "heading", "url"
    )
    return records.with_columns(ONCE, pattern=pattern).select(COLUMNS)


def _field(blank: str, suffix: str) -> pl.Expr:
    header = pl.col("header" + suffix)
    label = pl.when(header != "").then(pl.format(' for "{}"', header)).otherwise(pl.lit(""))
    return pl.col("left" + suffix) + blank + pl.col("right" + suffix) + label
