"""What one kind of sighting says about one predicate, given its known members."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.special import logit

from reader.weighing.tally import Floats, Tally, Values, locate
from seal.arrays import Ints, marked

HIGHEST_PRECISION = 0.97
FAINT_EVIDENCE = 0.3
CITED_SHARE = 0.5  # of an item's best feature's precision, below which a feature is not worth citing


@dataclass(frozen=True)
class Scale:
    """Turns the precision of an item's features into evidence, in log-odds."""

    weight: float
    even: float
    """The share of the members' own precision that is evidence neither way."""
    half_amount: float = 1
    """This many sightings give half the evidence that very many would."""
    least: float = 0.05
    """Less than this multiple of the members' precision counts no further against an item."""
    most: float = 1.5
    """More than this multiple of the members' precision earns nothing further."""
    noise: float = 0.01
    """A precision that chance would give. Features that do no better for members say nothing."""
    smoothing: float = 2
    convincing: float | None = None
    """Where precisions are true ones: the least that can ever be more than faint evidence."""


class Lesson:
    def __init__(self, tally: Tally, scale: Scale, members: Values, verdicts: dict[str, bool]) -> None:
        self.tally, self._scale, self.members = tally, scale, members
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
        self._even = scale.even * min(self.typical, 1)

    def evidence(self, items: Ints) -> Floats:
        rows, found = locate(self.tally.items, items)
        evidence = np.zeros(len(items), np.float32)
        evidence[found] = self._evidence(rows, self._precision(rows))
        return evidence

    def likeness(self, items: Ints) -> tuple[Floats, Floats]:
        """Each item's precision against the members' own, and from 0 to 1 how much that rests on."""
        rows, found = locate(self.tally.items, items)
        likeness, strength = np.zeros((2, len(items)))
        likeness[found] = np.minimum(
            self._precision(rows) / (self.typical + self._scale.noise), self._scale.most
        )
        strength[found] = self._strength(rows) ** 3
        return likeness, strength

    def shortlist(self, most: int) -> Values:
        """The items that the good features favour most, each with the evidence of those features alone."""
        good = self.precisions(self._features) > self._even
        precision = self.tally.by_feature[:, self._features[good]] @ self._counts[good]
        precision /= self.tally.amount
        rows = np.flatnonzero(precision > self._even)
        evidence = self._evidence(rows, precision[rows])
        if len(rows) > most:
            best = evidence > np.partition(evidence, -most - 1)[-most - 1]
            rows, evidence = rows[best], evidence[best]
        return Values(self.tally.items[rows], evidence)

    def precisions(self, features: Ints) -> Floats:
        return self._dense_counts()[features] / (self.tally.size[features] + self.tally.smoothing)

    def reasons(self, items: Ints) -> pl.DataFrame:
        """The sightings that favour each item: its position among `items`, feature, weight, entry."""
        tally = self.tally
        rows, found = locate(tally.items, items)
        which, entries = tally.entries(rows)
        feature, presence = tally.feature[entries], tally.presence[entries]
        members = self._dense_counts()[feature] - presence * self.members.at(items[found])[which]
        precision = members / (tally.size[feature] - presence + tally.smoothing)
        best = np.zeros(len(rows), np.float32)
        np.maximum.at(best, which, precision)
        good = precision > np.maximum(CITED_SHARE * best[which], 1e-4)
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
        own = tally.own_share[rows] * self.members.at(tally.items[rows])
        return np.maximum(tally.matrix[rows] @ self._dense_counts() - own, 0) / tally.amount[rows]

    def _strength(self, rows: Ints) -> Floats:
        return self.tally.amount[rows] / (self.tally.amount[rows] + self._scale.half_amount)

    def _evidence(self, rows: Ints, precision: Floats) -> Floats:
        scale = self._scale
        seen = precision.clip(scale.least * self.typical, scale.most * self.typical)
        evidence = np.log((seen + scale.noise) / (self._even + scale.noise))
        if scale.convincing:
            even = max(self._even, scale.convincing)
            sure = even + (precision.clip(even, HIGHEST_PRECISION) - even) * self.tally.reliability[rows]
            evidence = np.minimum(evidence, FAINT_EVIDENCE) + logit(sure) - logit(even)
        return scale.weight * self._strength(rows) * evidence
