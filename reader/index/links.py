"""A shard's links. They follow from its other tables, so they can be read from a shard that 0.1.0 wrote."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import polars as pl

from reader.index.folder import Folder
from reader.index.markup import note_cells
from reader.index.titles import split_titles
from reader.syntax.links import note_links
from reader.text.forms import forms_of
from reader.text.sentences import Sentences
from reader.text.tags import TAGS


def shard_links(table: Callable[[str], pl.DataFrame]) -> dict[str, pl.DataFrame]:
    # A last sentence of one full stop ensures that there is a token.
    sentences, vocabulary = table("passages").drop_nulls("tokens"), table("vocabulary")["word"]
    sizes, documents = (
        np.append(sentences["tokens"], 1),
        np.append(sentences["document"], table("documents").height),
    )
    stop = len(vocabulary) * len(TAGS) + TAGS.index(".")
    codes = np.append(table("tokens")["code"], stop)
    tokens, tags = Sentences(pl.concat([vocabulary, pl.Series(["."])]), codes, sizes, documents).tokens()
    titles = forms_of(split_titles(pl.concat([table("documents")["title"], pl.Series([""])]))["subject"])
    return note_links(tokens, tags, documents, titles)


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
        fields = fields.with_columns(text=spellings.gather(fields["name"]))
        return note_cells(fields, fields.filter(pl.col.text.str.contains("[0-9]")), slots)
