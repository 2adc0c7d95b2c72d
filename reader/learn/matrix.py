"""One kind of feature as a sparse matrix of items by features. An item is a name or a pair of names."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

import numpy as np
import polars as pl
from scipy.sparse import csc_array, csr_array

from ontology.arrays import Floats, Ints, changes, halves, spread
from ontology.blocks import in_order_of
from ontology.features import Features
from ontology.spilling import spilled, spooled_arrays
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
        self.features, self.population = replace(features, rows=features.rows.clear()), population
        item, feature, weight = (features.rows[name].to_numpy() for name in ("item", "feature", "weight"))
        self._places = features.rows["place"].cast(pl.UInt64).rechunk()
        size, pieces = np.zeros(feature.max() + 1), [0]

        def by_items(rows: Ints) -> list[np.ndarray]:
            starts = np.flatnonzero(changes(item[rows]))
            items, weights = item[rows[starts]].astype(np.int64), weight[rows].astype(np.float32)
            counts, relied = np.diff(starts, append=len(rows)), reliance(items).astype(np.float32)
            presence = np.minimum(weights, 1) * relied.repeat(counts)
            features = feature[rows].astype(np.int32)
            size[:] += np.bincount(features, presence, len(size))
            pieces.append(pieces[-1] + len(items))
            # Repeats count less and less.
            repeats = np.minimum(weights, 1) + np.log(np.maximum(weights, 1))
            return [items, counts, relied, rows.astype(np.uint32), features, presence, repeats]

        self.items, counts, self.reliance, self._rows, self.feature, self.presence, repeats = spooled_arrays(
            map(by_items, in_order_of(item))
        )
        self.is_of_pairs = bool(halves(self.items[:1])[0][0] >= 0)
        self.bounds = np.append(0, np.cumsum(counts)).astype(np.int32)
        self.size = size.astype(np.float32)
        self.total = float(self.size.sum())
        bounds = (self.bounds[start : stop + 1] for start, stop in pairwise(pieces))
        per_member, self.amount, self.own_share = spooled_arrays(self._shares(own, repeats) for own in bounds)
        """`amount` has, for each item, how many occurrences its precision rests on."""
        self.by_item = csr_array((per_member, self.feature, self.bounds), (len(self.items), len(self.size)))

    def _shares(self, bounds: Ints, repeats: Floats) -> list[Floats]:
        entries, starts = slice(bounds[0], bounds[-1]), bounds[:-1] - bounds[0]
        presence = self.presence[entries]
        others = np.maximum(self.size[self.feature[entries]] - presence, 0)
        # A feature that few others share counts little.
        per_member = repeats[entries] / (others + np.float32(settings.SMOOTHING))
        amount = np.maximum(np.add.reduceat(per_member * others, starts), TINY)
        return [per_member, amount, np.add.reduceat(per_member * presence, starts)]

    def places(self, entries: Ints) -> pl.Series:
        return self._places.gather(self._rows[entries])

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
