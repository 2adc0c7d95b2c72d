"""How precise one kind of feature is for one predicate, and so what it says of each item.

A feature's precision is the share of its items that are known members. An item never counts towards its own
features, so a belief is judged like any newcomer.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.special import logit

from ontology.arrays import Floats, Ints, Values, locate, marked
from reader.learn.matrix import FeatureMatrix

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
    """This many occurrences give half the evidence that very many would."""
    least: float = 0.05
    """Less than this multiple of the members' precision counts no further against an item."""
    most: float = 1.5
    """More than this multiple of the members' precision earns nothing further."""
    noise: float = 0.01
    """A precision that chance would give. Features that do no better for members say nothing."""
    smoothing: float = 2
    convincing: float | None = None
    """Where precisions are true ones: the least that can ever be more than faint evidence."""


class FeaturePrecision:
    def __init__(
        self, matrix: FeatureMatrix, scale: Scale, members: Values, verdicts: dict[str, bool]
    ) -> None:
        self.matrix, self._scale, self.members = matrix, scale, members
        rows, found = locate(matrix.items, members.items)
        which, entries = matrix.entries(rows)
        taught = members.values[found]
        counts = np.bincount(
            matrix.feature[entries], matrix.presence[entries] * taught[which], len(matrix.size)
        )
        if verdicts:
            verdict = matrix.identities.replace_strict(
                verdicts, default=None, return_dtype=pl.Int8
            ).to_numpy()
            counts[verdict == 1] = matrix.size[verdict == 1] + matrix.smoothing
            counts[verdict == 0] = 0
        self._features = np.flatnonzero(counts > 0)
        self._counts = counts[self._features].astype(np.float32)
        trust = self._strength(rows) * np.maximum(taught, 0)
        self.typical = float((trust * self._precision(rows)).sum() / (trust.sum() + 0.01))
        self._even = scale.even * min(self.typical, 1)

    def evidence(self, items: Ints) -> Floats:
        rows, found = locate(self.matrix.items, items)
        evidence = np.zeros(len(items), np.float32)
        evidence[found] = self._evidence(rows, self._precision(rows))
        return evidence

    def likeness(self, items: Ints) -> tuple[Floats, Floats]:
        """Each item's precision against the members' own, and from 0 to 1 how much that rests on."""
        rows, found = locate(self.matrix.items, items)
        likeness, strength = np.zeros((2, len(items)))
        likeness[found] = np.minimum(
            self._precision(rows) / (self.typical + self._scale.noise), self._scale.most
        )
        strength[found] = self._strength(rows) ** 3
        return likeness, strength

    def shortlist(self, most: int) -> Values:
        """The items that the good features favour most, each with the evidence of those features alone."""
        good = self.precisions(self._features) > self._even
        precision = self.matrix.by_feature[:, self._features[good]] @ self._counts[good]
        precision /= self.matrix.amount
        rows = np.flatnonzero(precision > self._even)
        evidence = self._evidence(rows, precision[rows])
        if len(rows) > most:
            best = evidence > np.partition(evidence, -most - 1)[-most - 1]
            rows, evidence = rows[best], evidence[best]
        return Values(self.matrix.items[rows], evidence)

    def precisions(self, features: Ints) -> Floats:
        return self._dense_counts()[features] / (self.matrix.size[features] + self.matrix.smoothing)

    def citations(self, items: Ints) -> pl.DataFrame:
        """The occurrences that favour each item: its position among `items`, feature, weight, entry."""
        matrix = self.matrix
        rows, found = locate(matrix.items, items)
        which, entries = matrix.entries(rows)
        feature, presence = matrix.feature[entries], matrix.presence[entries]
        members = self._dense_counts()[feature] - presence * self.members.at(items[found])[which]
        precision = members / (matrix.size[feature] - presence + matrix.smoothing)
        best = np.zeros(len(rows), np.float32)
        np.maximum.at(best, which, precision)
        good = precision > np.maximum(CITED_SHARE * best[which], 1e-4)
        columns = {"position": found[which[good]], "number": feature[good], "entry": entries[good]}
        return pl.DataFrame({**columns, "weight": precision[good].astype(np.float64)})

    def occurrences(self, items: Ints, features: Ints) -> pl.DataFrame:
        """Which of these items have which of these features, in the order of the items."""
        rows, found = locate(self.matrix.items, items)
        which, entries = self.matrix.entries(rows)
        feature = self.matrix.feature[entries]
        wanted = marked(len(self.matrix.size), features)[feature]
        return pl.DataFrame({"item": items[found[which[wanted]]], "number": feature[wanted]})

    def _dense_counts(self) -> Floats:
        counts = np.zeros(len(self.matrix.size), np.float32)
        counts[self._features] = self._counts
        return counts

    def _precision(self, rows: Ints) -> Floats:
        matrix = self.matrix
        own = matrix.own_share[rows] * self.members.at(matrix.items[rows])
        return np.maximum(matrix.by_item[rows] @ self._dense_counts() - own, 0) / matrix.amount[rows]

    def _strength(self, rows: Ints) -> Floats:
        return self.matrix.amount[rows] / (self.matrix.amount[rows] + self._scale.half_amount)

    def _evidence(self, rows: Ints, precision: Floats) -> Floats:
        scale = self._scale
        seen = precision.clip(scale.least * self.typical, scale.most * self.typical)
        evidence = np.log((seen + scale.noise) / (self._even + scale.noise))
        if scale.convincing:
            even = max(self._even, scale.convincing)
            sure = even + (precision.clip(even, HIGHEST_PRECISION) - even) * self.matrix.reliability[rows]
            evidence = np.minimum(evidence, FAINT_EVIDENCE) + logit(sure) - logit(even)
        return scale.weight * self._strength(rows) * evidence
