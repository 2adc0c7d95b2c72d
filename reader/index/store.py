"""Reads a finished index."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import accumulate
from operator import call
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from ontology.errors import InputError
from ontology.notes import DOCUMENT_SHIFT, Result
from reader.corpus.files import Location
from reader.index.checksums import CheckedFolder, is_sound
from reader.index.folder import Folder
from reader.index.layout import Layout
from reader.index.readers import hold
from reader.index.shard_tables import ShardTables, height
from reader.text.names import name_key
from reader.text.sentences import Sentences

if TYPE_CHECKING:
    from reader.index.workers import Workers
    from reader.usage.vectors import WordVectors

_MERGED_TABLES = (
    *("names", "contexts", "context_texts", "occurrences"),
    *("hearst", "aliases", "fields", "slots", "documents"),
)
STORED_TABLES = (*_MERGED_TABLES, "homes", "places")
_PAIR_TABLES = ("pairs", "pair_texts")
_LINK_TABLES = ("links", "link_forms", "link_paths")
TABLES = (*_MERGED_TABLES, *_PAIR_TABLES, *_LINK_TABLES, "cells", "passages", "tokens", "pages")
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
        self._shards = [
            ShardTables(checked.shards / key, self._tables["places"], number)
            for number, key in enumerate(manifest["shards"])
        ]
        self._stream: Callable[..., Iterator[Any]] = _here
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
        return pl.concat(self._parts(name))

    def parts(self, name: str, task: Callable[[pl.LazyFrame], Result]) -> Iterator[Result]:
        """The task's result for each part of a table, in order. It may run on another machine."""
        return self._stream(call, task, self._parts(name))

    def sentences(self, task: Callable[[Sentences], Result]) -> Iterator[Result]:
        """The task's result for the sentences of each shard, in order. It may run on another machine."""
        return self._stream(_of_sentences, task, self._shards)

    @contextmanager
    def working_on(self, workers: "Workers") -> Iterator[None]:
        """Within this context, the tasks of `parts` and `sentences` run on these workers."""
        before, self._stream = self._stream, workers.stream
        try:
            yield
        finally:
            self._stream = before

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
        texts = [self._shards[shard].texts_at(rows["place"]) for (shard,), rows in wanted.group_by("shard")]
        found = pl.concat([pl.DataFrame(schema={"place": pl.UInt64, "text": pl.String}), *texts])
        quoted = wanted.join(found, on="place", maintain_order="left").lazy()
        quoted = quoted.join(self.table("documents").drop("place"), on="document", maintain_order="left")
        return quoted.select("place", "text", "url", "title").collect()

    def pages(self, places: pl.Series) -> Iterator[pl.DataFrame]:
        """These rows of the table `pages`, shard by shard."""
        for (shard,), own in self._with_homes(places).sort("shard").group_by("shard", maintain_order=True):
            yield self._shards[shard].pages_at(own["place"])

    def find(self, spellings: Sequence[str]) -> list[str]:
        """The key of each typed name: in its own case if the corpus has it so, or else in another."""
        choices = [_readings(spelling) for spelling in spellings]
        wanted = pl.Series([key for keys in choices for key in keys], dtype=pl.String).implode()
        present = set(self.table("names").select("key").filter(pl.col.key.is_in(wanted)).collect()["key"])
        return [next((key for key in keys if key in present), keys[0]) for keys in choices]

    def _with_homes(self, places: Places) -> pl.DataFrame:
        """Each distinct `place` of the index, with its `document` and `shard`."""
        given = places if isinstance(places, np.ndarray | pl.Series) else list(places)
        wanted = pl.Series("place", given, pl.UInt64).drop_nulls().unique(maintain_order=True).to_frame()
        wanted = wanted.with_columns(document=self.documents_of(wanted["place"]))
        wanted = wanted.filter(pl.col("document") < len(self._homes))
        return wanted.with_columns(shard=self._homes.gather(wanted["document"]))

    @cached_property
    def _homes(self) -> pl.Series:
        """The shard of each document."""
        return pl.concat(self._merged("homes")).collect()["shard"]

    def _find_pairs(self) -> None:
        from reader.index.pairs import write_pairs  # slow to load, and few runs need pairs

        home, parts = self._home, len(self._first_rows["names"])
        try:
            if not all(is_sound(home / name) for name in _PAIR_TABLES):
                write_pairs(self, self.sentences, parts, home)
        except OSError:  # the index is not ours to write to
            self._temporary = TemporaryDirectory()
            write_pairs(self, self.sentences, parts, home := Folder.at(self._temporary.name))
        self._tables |= {name: home / name for name in _PAIR_TABLES}
        sizes = (height((home / "pair_texts").scan_table(str(part))) for part in range(parts - 1))
        self._first_rows["pair_texts"] = [*accumulate(sizes, initial=0)]

    def _parts(self, name: str) -> Iterator[pl.LazyFrame]:
        if name not in TABLES:
            raise InputError(f"An index has no table '{name}'. It has: {', '.join(TABLES)}.")
        if name in _PAIR_TABLES and "pair_texts" not in self._first_rows:  # format 1 always has them
            self._find_pairs()
        if name == "names":
            return (part.with_columns(spelling=pl.coalesce("spelling", "key")) for part in self._merged(name))
        if name in self._tables:
            return self._merged(name)
        if name in _LINK_TABLES:
            return self._links(name)
        return (getattr(shard, name)() for shard in self._shards)

    def _merged(self, name: str) -> Iterator[pl.LazyFrame]:
        for part in range(len(self._first_rows["names"])):
            table = self._tables[name].scan_table(str(part))
            if name in _NUMBERED_AS:
                column, other = _NUMBERED_AS[name]
                table = table.with_columns(pl.col(column) + self._first_rows[other][part])
            yield table

    def _links(self, name: str) -> Iterator[pl.LazyFrame]:
        forms = paths = 0
        for shard in self._shards:
            if name == "links":
                yield shard.links().with_columns(pl.col("first", "second") + forms, pl.col.path + paths)
            else:
                yield shard.linked.table(name).with_columns(pl.col("^head$") + forms)
            forms += height(shard.linked.table("link_forms"))
            paths += height(shard.linked.table("link_paths"))


def _here(task: Callable[[Any, Any], Result], shared: Any, items: Iterable[Any]) -> Iterator[Result]:
    return (task(shared, item) for item in items)


def _of_sentences(task: Callable[[Sentences], Result], shard: ShardTables) -> Result:
    return task(shard.sentences())


def _readings(spelling: str) -> list[str]:
    variants = (
        spelling,
        spelling.lower(),
        spelling[:1].upper() + spelling[1:],
        spelling.title(),
        spelling.upper(),
    )
    return [name_key(variant) for variant in variants]
