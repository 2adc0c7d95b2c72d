"""A shard's links. They follow from its other tables, so they can be read from a shard that 0.1.0 wrote."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import polars as pl

from ontology.arrays import marked
from reader.index.folder import Folder
from reader.index.markup import note_cells
from reader.index.titles import split_titles
from reader.syntax.links import note_links
from reader.text.forms import forms_of
from reader.text.tags import TAGS
from reader.text.tokens import Words


def shard_links(table: Callable[[str], pl.DataFrame]) -> dict[str, pl.DataFrame]:
    sentences = table("passages").drop_nulls("tokens")
    sizes = sentences["tokens"].to_numpy()
    word, tag = np.divmod(table("tokens")["code"].to_numpy().astype(np.int64), len(TAGS))
    tokens = Words(table("vocabulary")["word"], word, marked(len(word), np.cumsum(sizes) - sizes))
    titles = forms_of(split_titles(table("documents")["title"])["subject"])
    return note_links(tokens, tag.astype(np.uint8), sentences["document"].to_numpy().astype(np.int64), titles)


class ShardLinks:
    """The tables of one shard that relations are read from. Those that it lacks are worked out in memory."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    def table(self, name: str) -> pl.LazyFrame:
        if self._folder.has(f"{name}.parquet"):
            return self._folder.scan_table(name)
        return (self._cells if name == "cells" else self._links[name]).lazy()

    @cached_property
    def _links(self) -> dict[str, pl.DataFrame]:
        return shard_links(self._folder.read_table)

    @cached_property
    def _cells(self) -> pl.DataFrame:
        """0.1.0 kept only the fields that have a letter, as names."""
        fields, forms, keys, slots = map(self._folder.read_table, ("fields", "forms", "keys", "slots"))
        spellings = forms["spelling"].fill_null(keys["key"].gather(forms["key"]))
        fields = fields.filter(slots["kind"].gather(fields["slot"]) != "run")
        return note_cells(fields.with_columns(text=spellings.gather(fields["name"])), slots)
