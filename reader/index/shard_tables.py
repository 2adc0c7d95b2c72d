"""Reads the tables that stay in one shard, with the places that the merge gave their passages."""

from functools import cached_property
from typing import TYPE_CHECKING

import polars as pl

from ontology.notes import DOCUMENT_OF_PLACE
from reader.index.folder import Folder
from reader.text.sentences import Sentences
from reader.text.tags import TAG_TYPE, TAGS

if TYPE_CHECKING:
    from reader.index.links import ShardLinks


class ShardTables:
    def __init__(self, folder: Folder, places: Folder, number: int) -> None:
        self._folder, self._places_folder, self._number = folder, places, number

    def sentences(self) -> Sentences:
        rows, folder = self._sentence_rows().collect(), self._folder
        words, codes = folder.read_table("vocabulary")["word"], folder.read_table("tokens")["code"]
        sizes, places = rows["tokens"].cast(pl.Int64).to_numpy(), rows["place"].fill_null(0).to_numpy()
        return Sentences(words, codes.to_numpy(), sizes, places).where(rows["place"].is_not_null().to_numpy())

    def passages(self) -> pl.LazyFrame:
        passages = pl.concat([self._places(), self._folder.scan_table("quotes")], how="horizontal")
        return passages.drop_nulls("place").select("place", document=DOCUMENT_OF_PLACE, text="text")

    def tokens(self) -> pl.LazyFrame:
        places = self._sentence_rows().select(pl.col.place.repeat_by("tokens").explode())
        words = self._folder.scan_table("vocabulary").with_row_index("number")
        tag = pl.lit(pl.Series(TAGS, dtype=TAG_TYPE)).gather(pl.col.code % len(TAGS))
        return (
            pl.concat([places, self._folder.scan_table("tokens")], how="horizontal")
            .drop_nulls("place")
            .join(words, left_on=pl.col.code // len(TAGS), right_on="number", maintain_order="left")
            .select("place", "word", tag=tag)
        )

    @cached_property
    def linked(self) -> "ShardLinks":
        from reader.index.links import ShardLinks  # slow to load, and most commands need no links

        return ShardLinks(self._folder)

    def links(self) -> pl.LazyFrame:
        """Its forms and paths are numbered from 0."""
        return self._placed("links")

    def cells(self) -> pl.LazyFrame:
        slots = self._folder.scan_table("slots").select("kind", "left", "right", "header", "heading")
        cells = self._placed("cells").cast({"slot": pl.UInt32})
        return cells.join(slots.with_row_index("slot"), on="slot", maintain_order="left").drop("slot")

    def pages(self) -> pl.LazyFrame:
        if not self._folder.has("pages.parquet"):  # release 0.1.0 kept none
            schema = {"fields": pl.String, "is_html": pl.Boolean, "markup": pl.String, "place": pl.UInt64}
            return pl.LazyFrame(schema=schema)
        rows = pl.concat([self._folder.scan_table("pages"), self._titles()], how="horizontal")
        return rows.drop_nulls("place").filter(pl.col.is_html | pl.col.fields.is_not_null())

    def pages_at(self, places: pl.Series) -> pl.DataFrame:
        return self._rows_at("pages", self._titles(), places)

    def texts_at(self, places: pl.Series) -> pl.DataFrame:
        return self._rows_at("quotes", self._places(), places).select("place", "text")

    def _rows_at(self, table: str, places: pl.LazyFrame, wanted: pl.Series) -> pl.DataFrame:
        rows = places.collect().with_row_index("row").filter(pl.col.place.is_in(wanted.implode()))
        return pl.DataFrame(self._folder.read_rows(table, rows["row"].to_numpy())).with_columns(rows["place"])

    def _places(self) -> pl.LazyFrame:
        return self._places_folder.scan_table(str(self._number))

    def _titles(self) -> pl.LazyFrame:
        return self._places().tail(height(self._folder.scan_table("pages")))

    def _sentence_rows(self) -> pl.LazyFrame:
        passages = self._folder.scan_table("passages").select("tokens")
        return pl.concat([self._places(), passages], how="horizontal").drop_nulls("tokens")

    def _placed(self, table: str) -> pl.LazyFrame:
        places = self._places().collect()["place"]
        rows = self.linked.table(table).with_columns(place=pl.lit(places).gather(pl.col.passage))
        return rows.drop("passage").drop_nulls("place")


def height(table: pl.LazyFrame) -> int:
    return table.select(pl.len()).collect().item()
