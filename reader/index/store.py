"""Reads a finished index."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from ontology.errors import InputError
from ontology.notes import DOCUMENT_OF_PLACE, DOCUMENT_SHIFT
from reader.corpus.files import Location
from reader.index.checksums import CheckedFolder, is_sound
from reader.index.folder import Folder
from reader.index.layout import Layout
from reader.index.readers import hold
from reader.text.names import name_key
from reader.text.sentences import Sentences
from reader.text.tags import TAG_TYPE, TAGS

if TYPE_CHECKING:
    from reader.index.links import ShardLinks
    from reader.usage.vectors import WordVectors

_MERGED_TABLES = (
    *("names", "contexts", "context_texts", "occurrences"),
    *("hearst", "aliases", "fields", "slots", "documents"),
)
STORED_TABLES = (*_MERGED_TABLES, "homes", "places")
_PAIR_TABLES = ("pairs", "pair_texts")
_LINK_TABLES = ("links", "link_forms", "link_paths", "cells")
TABLES = (*_MERGED_TABLES, *_PAIR_TABLES, *_LINK_TABLES, "passages", "tokens", "pages")
# Each part of these tables numbers a column from 0. The manifest has the first row of each part of the other.
_NUMBERED_AS = {
    "names": ("name", "names"),
    **dict.fromkeys(("slots", "fields"), ("slot", "slots")),
    **dict.fromkeys(("contexts", "context_texts"), ("context", "context_texts")),
    **dict.fromkeys(_PAIR_TABLES, ("context", "pair_texts")),
}

Places = Iterable[int] | np.ndarray | pl.Series


class Index:
    """Counts and passages of a corpus. docs/index-format.md describes the tables."""

    def __init__(self, layout: Layout, manifest: dict[str, Any]) -> None:
        self.path = str(layout.root)
        self.fingerprint: str = manifest["fingerprint"]
        self.summary: dict[str, Any] = manifest["summary"]
        self.corpora: list[str] = manifest.get("corpora", [])
        """The files, folders, globs and URLs that it was built from. Release 0.1.0 did not note them."""
        checked = Layout(CheckedFolder(layout.root.fs, layout.root.path))
        self._tables = {
            name: checked.tables / manifest["tables"] / name for name in (*STORED_TABLES, *_PAIR_TABLES)
        }
        self._home = layout.tables / manifest["tables"]
        self._shards = [checked.shards / key for key in manifest["shards"]]
        hold(layout, manifest["tables"], self)
        self._first_rows: dict[str, list[int]] = dict(manifest["first_rows"])

    @classmethod
    def open(cls, path: Location) -> "Index":
        layout = Layout(Folder.at(path))
        manifest = layout.read_manifest()
        if manifest is None:
            raise InputError(
                f"There is no index at {path}. Build one with: macroreader index CORPUS --out {path}"
            )
        if "tables" not in manifest:
            raise InputError(
                f"The index at {path} is unfinished or damaged. "
                "Run the same `macroreader index` command again."
            )
        index = cls(layout, manifest)
        # An update may have ended before this reader had hold of the tables.
        return index if layout.read_manifest() == manifest else cls.open(path)

    def table(self, name: str) -> pl.LazyFrame:
        if name in _PAIR_TABLES and "pair_texts" not in self._first_rows:  # format 1 always has them
            self._find_pairs()
        if name == "names":
            return self._merged(name).with_columns(spelling=pl.coalesce("spelling", "key"))
        if name in (*_MERGED_TABLES, *_PAIR_TABLES):
            return self._merged(name)
        if name not in TABLES:
            raise InputError(f"An index has no table '{name}'. It has: {', '.join(TABLES)}.")
        of_shard = {
            "passages": self._passages,
            "tokens": self._tokens,
            "links": self._links,
            "link_forms": self._link_forms,
            "link_paths": lambda shard: self._linked[shard].table("link_paths"),
            "cells": self._cells,
            "pages": self._pages,
        }[name]
        return pl.concat(of_shard(shard) for shard in range(len(self._shards)))

    def sentences(self) -> Iterator[Sentences]:
        """Those of one shard after another."""
        for shard, folder in enumerate(self._shards):
            rows = self._sentence_rows(shard).collect()
            words, codes = folder.read_table("vocabulary")["word"], folder.read_table("tokens")["code"]
            sizes, places = rows["tokens"].cast(pl.Int64).to_numpy(), rows["place"].fill_null(0).to_numpy()
            yield Sentences(words, codes.to_numpy(), sizes, places).where(
                rows["place"].is_not_null().to_numpy()
            )

    @cached_property
    def word_vectors(self) -> "WordVectors":
        from reader.usage.vectors import WordVectors  # slow to load, and most commands need none

        return WordVectors.made_from(self.sentences)

    @staticmethod
    def documents_of(places: np.ndarray | pl.Series) -> np.ndarray:
        return (np.asarray(places, np.uint64) >> DOCUMENT_SHIFT).astype(np.uint32)

    def quote(self, places: Places) -> pl.DataFrame:
        """The `place`, `text`, `url` and `title` of each distinct place, in the order given."""
        wanted = self._with_homes(places)
        texts = [self._texts(shard, rows["place"]) for (shard,), rows in wanted.group_by("shard")]
        found = pl.concat([pl.DataFrame(schema={"place": pl.UInt64, "text": pl.String}), *texts])
        return wanted.join(found, on="place", maintain_order="left").select("place", "text", "url", "title")

    def pages(self, places: pl.Series) -> Iterator[pl.DataFrame]:
        """These rows of the table `pages`, shard by shard."""
        for (shard,), own in self._with_homes(places).sort("shard").group_by("shard", maintain_order=True):
            rows = (
                self._titles(shard)
                .collect()
                .with_row_index("row")
                .filter(pl.col.place.is_in(own["place"].implode()))
            )
            yield pl.DataFrame(self._shards[shard].read_rows("pages", rows["row"].to_numpy())).with_columns(
                rows["place"]
            )

    def find(self, spellings: Sequence[str]) -> list[str]:
        """The key of each typed name: in its own case if the corpus has it so, or else in another."""
        choices = [_readings(spelling) for spelling in spellings]
        wanted = pl.Series([key for keys in choices for key in keys], dtype=pl.String).implode()
        present = set(self.table("names").select("key").filter(pl.col.key.is_in(wanted)).collect()["key"])
        return [next((key for key in keys if key in present), keys[0]) for keys in choices]

    def _with_homes(self, places: Places) -> pl.DataFrame:
        """Each distinct place, with its document's columns and `shard`."""
        given = places if isinstance(places, np.ndarray | pl.Series) else list(places)
        wanted = pl.Series("place", given, pl.UInt64).drop_nulls().unique(maintain_order=True).to_frame()
        wanted = wanted.with_columns(document=self.documents_of(wanted["place"]))
        homes = pl.concat([self._merged("documents"), self._merged("homes")], how="horizontal")
        return wanted.lazy().join(homes.drop("place"), on="document", maintain_order="left").collect()

    def _find_pairs(self) -> None:
        from reader.index.pairs import write_pairs  # slow to load, and few runs need pairs

        home, parts = self._home, len(self._first_rows["names"])
        try:
            if not all(is_sound(home / name) for name in _PAIR_TABLES):
                write_pairs(self, self.sentences(), parts, home)
        except OSError:  # the index is not ours to write to
            self._temporary = TemporaryDirectory()
            write_pairs(self, self.sentences(), parts, home := Folder.at(self._temporary.name))
        self._tables |= {name: home / name for name in _PAIR_TABLES}
        sizes = (_height((home / "pair_texts").scan_table(str(part))) for part in range(parts - 1))
        self._first_rows["pair_texts"] = [*accumulate(sizes, initial=0)]

    def _merged(self, name: str) -> pl.LazyFrame:
        parts = [self._tables[name].scan_table(str(part)) for part in range(len(self._first_rows["names"]))]
        if name in _NUMBERED_AS:
            column, other = _NUMBERED_AS[name]
            firsts = zip(parts, self._first_rows[other], strict=True)
            parts = [part.with_columns(pl.col(column) + first) for part, first in firsts]
        return pl.concat(parts)

    def _places(self, shard: int) -> pl.LazyFrame:
        return self._tables["places"].scan_table(str(shard))

    def _passages(self, shard: int) -> pl.LazyFrame:
        passages = pl.concat(
            [self._places(shard), self._shards[shard].scan_table("quotes")], how="horizontal"
        )
        return passages.drop_nulls("place").select("place", document=DOCUMENT_OF_PLACE, text="text")

    def _sentence_rows(self, shard: int) -> pl.LazyFrame:
        passages = self._shards[shard].scan_table("passages").select("tokens")
        return pl.concat([self._places(shard), passages], how="horizontal").drop_nulls("tokens")

    def _tokens(self, shard: int) -> pl.LazyFrame:
        folder = self._shards[shard]
        places = self._sentence_rows(shard).select(pl.col.place.repeat_by("tokens").explode())
        words = folder.scan_table("vocabulary").with_row_index("number")
        tag = pl.lit(pl.Series(TAGS, dtype=TAG_TYPE)).gather(pl.col.code % len(TAGS))
        return (
            pl.concat([places, folder.scan_table("tokens")], how="horizontal")
            .drop_nulls("place")
            .join(words, left_on=pl.col.code // len(TAGS), right_on="number", maintain_order="left")
            .select("place", "word", tag=tag)
        )

    @cached_property
    def _linked(self) -> list["ShardLinks"]:
        from reader.index.links import ShardLinks  # slow to load, and most commands need no links

        return [*map(ShardLinks, self._shards)]

    @cached_property
    def _first_link_rows(self) -> dict[str, list[int]]:
        def firsts(name: str) -> list[int]:
            sizes = (_height(shard.table(name)) for shard in self._linked)
            return [*accumulate(sizes, initial=0)]

        return {name: firsts(name) for name in ("link_forms", "link_paths")}

    def _placed(self, shard: int, table: str) -> pl.LazyFrame:
        places = self._places(shard).collect()["place"]
        rows = self._linked[shard].table(table).with_columns(place=pl.lit(places).gather(pl.col.passage))
        return rows.drop("passage").drop_nulls("place")

    def _links(self, shard: int) -> pl.LazyFrame:
        forms, paths = (firsts[shard] for firsts in self._first_link_rows.values())
        return self._placed(shard, "links").with_columns(
            pl.col("first", "second") + forms, pl.col.path + paths
        )

    def _link_forms(self, shard: int) -> pl.LazyFrame:
        first = self._first_link_rows["link_forms"][shard]
        return self._linked[shard].table("link_forms").with_columns(pl.col.head + first)

    def _cells(self, shard: int) -> pl.LazyFrame:
        slots = self._shards[shard].scan_table("slots").select("kind", "left", "right", "header", "heading")
        cells = self._placed(shard, "cells").cast({"slot": pl.UInt32})
        return cells.join(slots.with_row_index("slot"), on="slot", maintain_order="left").drop("slot")

    def _pages(self, shard: int) -> pl.LazyFrame:
        folder = self._shards[shard]
        if not folder.has("pages.parquet"):  # release 0.1.0 kept none
            return pl.LazyFrame(
                schema={"fields": pl.String, "is_html": pl.Boolean, "markup": pl.String, "place": pl.UInt64}
            )
        rows = pl.concat([folder.scan_table("pages"), self._titles(shard)], how="horizontal").drop_nulls(
            "place"
        )
        return rows.filter(pl.col.is_html | pl.col.fields.is_not_null())

    def _titles(self, shard: int) -> pl.LazyFrame:
        """The place of each of the shard's documents."""
        return self._places(shard).tail(_height(self._shards[shard].scan_table("pages")))

    def _texts(self, shard: int, places: pl.Series) -> pl.DataFrame:
        rows = self._places(shard).collect().with_row_index("row")
        rows = rows.filter(pl.col.place.is_in(places.implode()))
        texts = self._shards[shard].read_rows("quotes", rows["row"].to_numpy())["text"]
        return rows.select("place", text=pl.Series(texts))


def _height(table: pl.LazyFrame) -> int:
    return table.select(pl.len()).collect().item()


def _readings(spelling: str) -> list[str]:
    variants = (
        spelling,
        spelling.lower(),
        spelling[:1].upper() + spelling[1:],
        spelling.title(),
        spelling.upper(),
    )
    return [name_key(variant) for variant in variants]
