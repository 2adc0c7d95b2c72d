"""One kind of feature as a sparse matrix of items by features. An item is a name or a pair of names."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np
import polars as pl
from scipy.sparse import csc_array, csr_array

from ontology.arrays import Floats, Ints, changes, halves, spread
from ontology.features import Features
from ontology.spilling import spilled
from reader.learn import settings

TINY = np.finfo(np.float32).eps  # keeps a quotient finite


class FeatureMatrix:
    """`reliance` says, from 0 to 1, how much an item counts towards a feature's precision: little if so
    little is known of it that it may be an undiscovered member. `population` is the sum of that over all
    possible items, which for pairs has no bound.
    """

    def __init__(
        self, features: Features, reliance: Callable[[Ints], Floats], population: float = np.inf
    ) -> None:
        self.features, table = replace(features, rows=features.rows.clear()), features.rows
        order = (
            table["item"]
            .to_frame()
            .select(pl.arg_sort_by("item", maintain_order=True))
            .to_series()
            .to_numpy()
        )
        item = table["item"].to_numpy()[order]
        starts = np.flatnonzero(changes(item))
        self.items = item[starts].astype(np.int64)
        self.is_of_pairs = bool(halves(self.items)[0][0] >= 0)
        self.bounds = np.append(starts, len(item)).astype(np.int32)
        self.feature = spilled(table["feature"].to_numpy().astype(np.int32)[order])
        self.place = spilled(table["place"].cast(pl.UInt64).gather(order))
        weight = table["weight"].to_numpy().astype(np.float32)[order]
        self.reliance, self.population = reliance(self.items).astype(np.float32), population
        self.presence = spilled(np.minimum(weight, 1) * self.reliance.repeat(np.diff(self.bounds)))
        self.size = np.bincount(self.feature, self.presence).astype(np.float32)
        self.total = float(self.size.sum())
        others = np.maximum(self.size[self.feature] - self.presence, 0)
        # Repeats count less and less, and a feature that few others share counts little.
        per_member = (np.minimum(weight, 1) + np.log(np.maximum(weight, 1))) / (
            others + np.float32(settings.SMOOTHING)
        )
        self.by_item = spilled(
            csr_array((per_member, self.feature, self.bounds), (len(self.items), len(self.size)))
        )
        self.amount = np.maximum(np.add.reduceat(per_member * others, starts), TINY)
        """For each item, how many occurrences its precision rests on."""
        self.own_share = np.add.reduceat(per_member * self.presence, starts)

    @cached_property
    def by_feature(self) -> csc_array:
        return spilled(self.by_item.tocsc())

    @cached_property
    def identities(self) -> pl.Series:
        return self.features.identities(np.arange(len(self.size)))

    def entries(self, rows: Ints) -> tuple[Ints, Ints]:
        """The entries of these rows: the position of each one's row among `rows`, and its own number."""
        counts = self.bounds[rows + 1] - self.bounds[rows]
        return np.arange(len(rows)).repeat(counts), spread(self.bounds[rows], counts)
