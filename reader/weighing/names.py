"""The index's names as items: which may be instances, and how well the corpus attests each."""

from typing import TypeVar

import numpy as np
import polars as pl

from ontology.facts import FACT
from ontology.model import Category
from reader.index.store import Index
from seal.arrays import Flags, Ints

PAIR = 2**32  # a pair's item is (subject + 1) * PAIR + object
LEAST_COHESION = 0.003  # the share of its first word's phrases that makes a common phrase a term
_ODD = r"[,/]|^\d+ | \d+$"  # "Lyon, France", "2 pianos"

Column = TypeVar("Column", pl.Series, pl.Expr)


class Names:
    def __init__(self, index: Index, given: pl.Series) -> None:
        """The `given` keys are the user's own, and usable whatever their counts."""
        slots = index.table("slots").filter(pl.col("kind") != "run")
        in_markup = (
            index.table("fields")
            .join(slots.select("slot", link=pl.col("left").str.ends_with("<a>")), on="slot")
            .group_by("name")
            .agg(listed=pl.len(), linked=pl.col("link").any())
        )
        names = index.table("names").join(in_markup, on="name", how="left", maintain_order="left")
        names = names.with_columns(pl.col("listed").fill_null(0), pl.col("linked").fill_null(False))
        first_word = pl.when(~pl.col("proper")).then(pl.col("key").str.splitn(" ", 2).struct[0])
        is_phrase = pl.col("key").str.contains(" ", literal=True)
        cohesion = pl.col("mentions") / ((pl.col("mentions") * is_phrase).sum().over(first_word) + 1)
        # "polar bear" is a term and "adult bear" is not.
        is_term = (
            pl.col("proper")
            | ~is_phrase
            | pl.col("linked")
            | (pl.col("titles") > 0)
            | (cohesion > LEAST_COHESION)
        )
        is_name = pl.col("whole") & is_term & ~pl.col("key").str.contains(_ODD)
        repeated = pl.col("proper") & (pl.col("mentions") > 1)
        attested = pl.col("documents") + pl.col("listed") + 2 * pl.col("titles")
        table = names.select(
            "key",
            "proper",
            attested=attested.cast(pl.Float32),
            usable=(is_name & ((attested > 1) | repeated)) | pl.col("key").is_in(given.implode()),
        ).collect()
        self.keys = table["key"].rechunk()
        self.proper: Flags = table["proper"].to_numpy()
        self.attested = table["attested"].to_numpy()
        """How many documents and markup records hold each name; a title counts twice."""
        self.usable: Flags = table["usable"].to_numpy()
        self._numbers = table.select("key").with_row_index("name").filter(self.usable)

    def fit(self, category: Category, names: Ints) -> Flags:
        """Whether each name is the kind of noun that the category holds."""
        return np.where(self.proper[names], category.admits(proper=True), category.admits(proper=False))

    def only_usable(self, table: pl.DataFrame, *columns: str) -> pl.DataFrame:
        usable = np.logical_and.reduce([self.usable[table[column].to_numpy()] for column in columns])
        return table.filter(usable).rechunk()

    def numbers(self, keys: pl.Series) -> pl.Series:
        """The number of each usable name, and null for others."""
        wanted = self._numbers.filter(pl.col("key").is_in(keys.implode()))
        found = keys.to_frame("key").join(wanted, on="key", how="left", maintain_order="left")
        return found["name"].cast(pl.Int64)

    def with_items(self, facts: pl.DataFrame) -> pl.DataFrame:
        """Those facts whose names are usable, each with its `item`."""
        numbers = self.numbers(pl.concat([facts["subject"], facts["object"]]))
        subject, value = numbers[: facts.height], numbers[facts.height :]
        item = pl.when(pl.col("object") == "").then(subject).otherwise(pair(subject, value))
        return facts.with_columns(item=item).drop_nulls("item")

    def with_facts(self, items: pl.DataFrame) -> pl.DataFrame:
        """Add the subject and object of each `item`."""
        subject, value = halves(items["item"].to_numpy())
        is_pair = pl.Series(subject >= 0)
        return items.with_columns(
            subject=self.keys.gather(np.where(subject >= 0, subject, value)),
            object=pl.when(is_pair).then(self.keys.gather(value)).otherwise(pl.lit("")),
        ).select(*FACT, pl.exclude(FACT))


def pair(subject: Column, value: Column) -> Column:
    return (subject.cast(pl.Int64) + 1) * PAIR + value.cast(pl.Int64)


def halves(items: Ints) -> tuple[Ints, Ints]:
    return items // PAIR - 1, items % PAIR
