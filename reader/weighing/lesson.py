"""What one kind of sighting says about one predicate, given its known members."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from reader.weighing.tally import Floats, Tally, Values, locate
from seal.arrays import Ints, marked

LEAST_SHARE = 0.05  # of the members' precision: bounds what one kind of sighting can hold against an item
HIGHEST_PRECISION = 0.97


@dataclass(frozen=True)
class Scale:
    """Turns the precision of an item's features into evidence, in log-odds."""

    weight: float
    even: float
    """The share of the members' own precision that is evidence neither way."""
    half_amount: float = 1
    """This many sightings give half the evidence that very many would."""
    most: float = 1.5
    """More than this multiple of the members' precision earns nothing further."""
    noise: float = 0.01
    """A precision that chance would give. Features that do no better for members say nothing."""
    smoothing: float = 2
    odds: bool = False
    """Whether precisions are true ones, so that 0.95 is much better than 0.8."""


class Lesson:
    def __init__(self, tally: Tally, scale: Scale, members: Values, verdicts: dict[str, bool]) -> None:
        self.tally, self._scale, self._members = tally, scale, members
        rows, found = locate(tally.items, members.items)
        which, entries = tally.entries(rows)
        taught = members.values[found]
        counts = np.bincount(tally.feature[entries], tally.presence[entries] * taught[which], len(tally.size))
        if verdicts:
            verdict = tally.patterns.replace_strict(verdicts, default=None, return_dtype=pl.Int8).to_numpy()
            counts[verdict == 1] = tally.size[verdict == 1] + tally.smoothing
            counts[verdict == 0] = 0
        self._features = np.flatnonzero(counts > 0)
        self._counts = counts[self._features].astype(np.float32)
        trust = self._strength(rows) * np.maximum(taught, 0)
        self.typical = float((trust * self._precision(rows)).sum() / (trust.sum() + 0.01))

    def evidence(self, items: Ints) -> Floats:
        rows, found = locate(self.tally.items, items)
        evidence = np.zeros(len(items), np.float32)
        evidence[found] = self._evidence(rows, self._precision(rows))
        return evidence

    def shortlist(self, most: int) -> Ints:
        """The items that the good features favour most."""
        good = self.precisions(self._features) > self._scale.even * self.typical
        support = self.tally.by_feature[:, self._features[good]] @ self._counts[good]
        rows = np.flatnonzero(support)
        evidence = self._evidence(rows, support[rows] / np.maximum(self.tally.amount[rows], 1e-3))
        return self.tally.items[rows[np.argsort(-evidence, kind="stable")[:most]]]

    def precisions(self, features: Ints) -> Floats:
        return self._dense_counts()[features] / (self.tally.size[features] + self.tally.smoothing)

    def reasons(self, items: Ints) -> pl.DataFrame:
        """The sightings that favour each item: its position among `items`, feature, weight, entry."""
        tally = self.tally
        rows, found = locate(tally.items, items)
        which, entries = tally.entries(rows)
        feature, presence = tally.feature[entries], tally.presence[entries]
        members = self._dense_counts()[feature] - presence * self._members.at(items[found])[which]
        precision = members / (tally.size[feature] - presence + tally.smoothing)
        good = precision > max(self._scale.even * self.typical / 2, 1e-4)
        columns = {"position": found[which[good]], "feature": feature[good], "entry": entries[good]}
        return pl.DataFrame({**columns, "weight": precision[good].astype(np.float64)})

    def sightings_of(self, items: Ints, features: Ints) -> pl.DataFrame:
        """Which of these items have which of these features, in the order of the items."""
        rows, found = locate(self.tally.items, items)
        which, entries = self.tally.entries(rows)
        feature = self.tally.feature[entries]
        wanted = marked(len(self.tally.size), features)[feature]
        return pl.DataFrame({"item": items[found[which[wanted]]], "feature": feature[wanted]})

    def _dense_counts(self) -> Floats:
        counts = np.zeros(len(self.tally.size), np.float32)
        counts[self._features] = self._counts
        return counts

    def _precision(self, rows: Ints) -> Floats:
        tally = self.tally
        own = tally.own_share[rows] * self._members.at(tally.items[rows])
        return np.maximum(tally.matrix[rows] @ self._dense_counts() - own, 0) / np.maximum(
            tally.amount[rows], 1e-3
        )

    def _strength(self, rows: Ints) -> Floats:
        return self.tally.amount[rows] / (self.tally.amount[rows] + self._scale.half_amount)

    def _evidence(self, rows: Ints, precision: Floats) -> Floats:
        scale = self._scale
        seen = np.minimum(precision + LEAST_SHARE * self.typical, scale.most * self.typical) + scale.noise
        even = scale.even * self.typical + scale.noise
        ratio = seen / even
        if scale.odds:
            ratio *= (1 - even) / (1 - np.minimum(seen, HIGHEST_PRECISION))
        return scale.weight * self._strength(rows) * np.log(ratio)
