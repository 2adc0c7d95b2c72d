"""Facts as *items*: a category's item is the number of a name in the index, and a relation's is a pair."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import polars as pl

from ontology.arrays import Flags, Floats, Ints, halves, pair, rows_of
from ontology.blocks import blocks
from ontology.facts import FACT
from ontology.hashing import hash_texts
from ontology.model import Category
from ontology.notes import Notes
from ontology.spilling import spooled_arrays


@dataclass(frozen=True)
class Names:
    """Columns with a row for each of the index's names."""

    keys: pl.Series
    proper: Flags
    usable: Flags
    """Whether it has an item."""
    attested: Floats
    """How many documents and markup records hold it."""

    def __len__(self) -> int:
        return len(self.keys)

    def fit(self, category: Category, names: Ints) -> Flags:
        """Whether each name is the kind of noun that the category holds."""
        return np.where(self.proper[names], category.admits(proper=True), category.admits(proper=False))

    def only_usable(self, table: pl.DataFrame, *columns: str) -> pl.DataFrame:
        return _only(self.usable, table, *columns)

    def usable_rows(self, index: Notes, table: str, *columns: pl.Expr | str) -> Iterator[pl.DataFrame]:
        """Of each part of a table, some columns of the rows whose `name` is usable."""
        return index.parts(table, partial(_selected, self.usable, columns))

    def numbers(self, keys: pl.Series) -> pl.Series:
        """The number of each usable name, and null for others."""
        rows = self.rows(keys)
        is_usable = rows >= 0
        is_usable[is_usable] = self.usable[rows[is_usable]]
        return pl.Series("name", rows).set(pl.Series(~is_usable), None)

    def with_items(self, facts: pl.DataFrame) -> pl.DataFrame:
        """Those facts whose names are usable, each with its `item`."""
        numbers = self.numbers(pl.concat([facts["subject"], facts["object"]])).fill_null(-1).to_numpy()
        subject, value = np.split(numbers, [facts.height])
        is_pair = (facts["object"] != "").to_numpy()
        items = facts.with_columns(item=np.where(is_pair, pair(subject, value), subject))
        return items.filter((subject >= 0) & ~(is_pair & (value < 0)))

    def with_facts(self, items: pl.DataFrame) -> pl.DataFrame:
        """Add the subject and object of each `item`."""
        subject, value = halves(items["item"].to_numpy())
        is_pair = pl.Series(subject >= 0)
        return items.with_columns(
            subject=self.keys.gather(np.where(subject >= 0, subject, value)),
            object=pl.when(is_pair).then(self.keys.gather(value)).otherwise(pl.lit("")),
        ).select(*FACT, pl.exclude(FACT))

    def items_by_predicate(self, facts: pl.DataFrame) -> dict[str, Ints]:
        parts = self.with_items(facts.select(FACT)).partition_by("predicate", as_dict=True)
        return {predicate: part["item"].to_numpy() for (predicate,), part in parts.items()}

    def rows(self, keys: pl.Series) -> Ints:
        """The number of each name, usable or not, or -1."""
        rows = np.full(len(keys), -1)
        rows[keys.is_not_null().to_numpy()] = rows_of(self.hashes, hash_texts(keys.drop_nulls()))
        return rows

    @cached_property
    def hashes(self) -> Ints:
        """As in the index, a name's 64-bit hash stands for it. Names are numbered in their order."""
        return spooled_arrays([hash_texts(self.keys[rows])] for rows in blocks(len(self)))[0]


def _only(usable: Flags, table: pl.DataFrame, *columns: str) -> pl.DataFrame:
    return table.filter(np.logical_and.reduce([usable[table[name].to_numpy()] for name in columns])).rechunk()


def _selected(usable: Flags, columns: tuple[pl.Expr | str, ...], part: pl.LazyFrame) -> pl.DataFrame:
    return _only(usable, part.select(*columns, own="name").collect(), "own").drop("own")
