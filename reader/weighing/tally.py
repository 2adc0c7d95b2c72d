"""The one calculation behind the weighed sources: how precise are the features that an item was seen with?

An item is a name or a pair of names. A feature's precision is the share of its items that are known
members. An item never counts towards its own features, so a belief is judged like any newcomer.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from seal.arrays import Ints, changes, spread

Floats = NDArray[np.floating]


@dataclass(frozen=True)
class Sightings:
    table: pl.DataFrame
    """One row for each item and feature: item, feature, weight (1 for one plain sighting), place."""

    describe: Callable[[Ints], pl.Series]
    """The features as people read them."""

    @classmethod
    def of_patterns(cls, rows: pl.DataFrame) -> "Sightings":
        """From item, pattern (text), weight and place, with repeats. The heaviest repeat gives the place."""
        texts = rows["pattern"].unique(maintain_order=True)
        table = (
            rows.join(texts.to_frame().with_row_index("feature"), on="pattern", maintain_order="left")
            .sort("weight", descending=True, maintain_order=True)
            .group_by("item", "feature", maintain_order=True)
            .agg(pl.col("weight").cast(pl.Float64).sum(), pl.col("place").first())
        )
        return cls(table, texts.gather)


@dataclass(frozen=True)
class Values:
    """A number for each of some items, which are sorted. Other items have 0."""

    items: Ints
    values: Floats

    @classmethod
    def highest(cls, items: Ints, values: Floats) -> "Values":
        order = np.lexsort((-values, items))
        first = order[changes(items[order])]
        return cls(items[first], values[first].astype(np.float32))

    def at(self, items: Ints) -> Floats:
        rows, found = locate(self.items, items)
        values = np.zeros(len(items), np.float32)
        values[found] = self.values[rows]
        return values


def locate(sorted_items: Ints, items: Ints) -> tuple[Ints, Ints]:
    """The rows of those items that are present, and their positions among `items`."""
    rows = sorted_items.searchsorted(items)
    inside = np.flatnonzero(rows < len(sorted_items))
    found = inside[sorted_items[rows[inside]] == items[inside]]
    return rows[found], found


class Tally:
    """Sightings as a sparse matrix of items by features.

    `standing` says, from 0 to 1, how much an item counts towards a precision: little if so little is
    known of it that it may well be an undiscovered member. `smoothing` non-members join every feature.
    """

    def __init__(self, sightings: Sightings, standing: Callable[[Ints], Floats], smoothing: float) -> None:
        table = sightings.table.sort("item", maintain_order=True)
        self.describe, self.smoothing = sightings.describe, smoothing
        item = table["item"].to_numpy()
        starts = np.flatnonzero(changes(item))
        self.items = item[starts].astype(np.int64)
        self.bounds = np.append(starts, len(item)).astype(np.int32)
        self.feature = table["feature"].to_numpy().astype(np.int32)
        self.place = table["place"].cast(pl.UInt64)
        weight = table["weight"].to_numpy().astype(np.float32)
        self.presence = np.minimum(weight, 1) * standing(self.items).astype(np.float32).repeat(
            np.diff(self.bounds)
        )
        self.size = np.bincount(self.feature, self.presence).astype(np.float32)
        others = np.maximum(self.size[self.feature] - self.presence, 0)
        # Repeats count less and less, and a feature that few others share counts little.
        per_member = (np.minimum(weight, 1) + np.log(np.maximum(weight, 1))) / (
            others + np.float32(smoothing)
        )
        self.matrix = csr_array((per_member, self.feature, self.bounds), (len(self.items), len(self.size)))
        self.amount = np.maximum(np.add.reduceat(per_member * others, starts), np.float32(1e-3))
        self.reliability = (
            np.add.reduceat(per_member * others**2 / (others + np.float32(smoothing)), starts) / self.amount
        )
        """For each item, from 0 to 1: how many other items its features' precisions rest on."""
        self.own_share = np.add.reduceat(per_member * self.presence, starts)

    @cached_property
    def by_feature(self) -> csc_array:
        return self.matrix.tocsc()

    @cached_property
    def patterns(self) -> pl.Series:
        return self.describe(np.arange(len(self.size)))

    def entries(self, rows: Ints) -> tuple[Ints, Ints]:
        """The sightings of these rows: the position of each one's row among `rows`, and its own number."""
        counts = self.bounds[rows + 1] - self.bounds[rows]
        return np.arange(len(rows)).repeat(counts), spread(self.bounds[rows], counts)
