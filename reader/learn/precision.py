"""How precise one kind of feature is for one predicate, and so what it says of each item.

A feature's precision is the share of its items that are known members. An item never counts towards its own
features, so a belief is judged like any newcomer.
"""

import numpy as np
import polars as pl

from ontology.arrays import Floats, Ints, Values, locate, marked
from reader.learn import settings
from reader.learn.matrix import TINY, FeatureMatrix
from reader.learn.model import TermColumns


class FeaturePrecision:
    def __init__(self, matrix: FeatureMatrix, examples: Values, verdicts: dict[str, bool]) -> None:
        self.matrix, self.examples = matrix, examples
        rows, found = locate(matrix.items, examples.items)
        which, entries = matrix.entries(rows)
        weights = examples.values[found]
        counts = np.bincount(
            matrix.feature[entries], matrix.presence[entries] * weights[which], len(matrix.size)
        )
        if verdicts:
            verdict = matrix.identities.replace_strict(
                verdicts, default=None, return_dtype=pl.Int8
            ).to_numpy()
            counts[verdict == 1] = matrix.size[verdict == 1] + settings.SMOOTHING
            counts[verdict == 0] = 0
        self._features = np.flatnonzero(counts > 0)
        self._counts = counts[self._features].astype(np.float32)
        trust = self._strength(rows) * np.maximum(weights, 0)
        self.typical = float((trust * self._precision(rows)).sum() / (trust.sum() + TINY))
        """The precision of a member's features."""
        prevalence = float((matrix.reliance[rows] * np.maximum(weights, 0)).sum() / matrix.population)
        self._even = max(settings.EVEN_SHARE * min(self.typical, 1), min(prevalence, self.typical))
        self.noise = settings.NOISE_SHARE * float(self._counts.sum() / (matrix.total + TINY)) + TINY

    def terms(self, items: Ints) -> dict[str, Floats]:
        rows, found = locate(self.matrix.items, items)
        terms = TermColumns(len(items))
        terms.fill(found, self._terms(rows, self._precision(rows)))
        return terms

    def relative_precision(self, items: Ints) -> tuple[Floats, Floats]:
        """Each item's precision against the members' own, and from 0 to 1 how much that rests on."""
        rows, found = locate(self.matrix.items, items)
        relative, strength = np.zeros((2, len(items)))
        relative[found] = np.minimum(
            self._precision(rows) / (self.typical + self.noise), settings.MOST_LIKENESS
        )
        strength[found] = self._strength(rows)
        return relative, strength

    def shortlist(self, most: int) -> Values:
        """The items that the good features favour most, each with the evidence of those features alone."""
        good = self._counts > self._even * self.matrix.size[self._features]
        precision = self.matrix.by_feature[:, self._features[good]] @ self._counts[good]
        precision /= self.matrix.amount
        rows = np.flatnonzero(precision > self._even)
        evidence = np.sum([*self._terms(rows, precision[rows]).values()], axis=0)
        if len(rows) > most:
            best = evidence > np.partition(evidence, -most - 1)[-most - 1]
            rows, evidence = rows[best], evidence[best]
        return Values(self.matrix.items[rows], evidence)

    def precisions(self, features: Ints) -> Floats:
        return self._dense_counts()[features] / (self.matrix.size[features] + settings.SMOOTHING)

    def citations(self, items: Ints) -> tuple[Ints, Ints, Floats]:
        """The occurrences that favour each item: its position among `items`, their entries and weights."""
        matrix = self.matrix
        rows, found = locate(matrix.items, items)
        which, entries = matrix.entries(rows)
        feature, presence = matrix.feature[entries], matrix.presence[entries]
        members = self._dense_counts()[feature] - presence * self.examples.at(items[found])[which]
        precision = members / (matrix.size[feature] - presence + settings.SMOOTHING)
        best = np.zeros(len(rows), np.float32)
        np.maximum.at(best, which, precision)
        good = precision > np.maximum(settings.CITED_SHARE * best[which], np.sqrt(TINY))
        return found[which[good]], entries[good], precision[good]

    def occurrences(self, items: Ints, features: Ints) -> tuple[Ints, Ints]:
        """Each item with each of the sorted `features` that it has, as a position among those."""
        rows, found = locate(self.matrix.items, items)
        which, entries = self.matrix.entries(rows)
        feature = self.matrix.feature[entries]
        wanted = marked(len(self.matrix.size), features)[feature]
        return items[found[which[wanted]]], features.searchsorted(feature[wanted])

    def _dense_counts(self) -> Floats:
        counts = np.zeros(len(self.matrix.size), np.float32)
        counts[self._features] = self._counts
        return counts

    def _precision(self, rows: Ints) -> Floats:
        matrix = self.matrix
        own = matrix.own_share[rows] * self.examples.at(matrix.items[rows])
        return np.maximum(matrix.by_item[rows] @ self._dense_counts() - own, 0) / matrix.amount[rows]

    def _strength(self, rows: Ints) -> Floats:
        return self.matrix.amount[rows] / (self.matrix.amount[rows] + settings.HALF_AMOUNT)

    def _terms(self, rows: Ints, precision: Floats) -> dict[str, Floats]:
        """How like the members' an item's features are; and for a pair, how precise they are in themselves.

        A name's precision means little in itself, since most members are still unknown.
        """
        seen = precision.clip(settings.LEAST_LIKENESS * self.typical, settings.MOST_LIKENESS * self.typical)
        terms = {"likeness": self._strength(rows) * np.log((seen + self.noise) / (self._even + self.noise))}
        if self.matrix.is_of_pairs:
            wrong = 1 - np.minimum(precision, settings.HIGHEST_PRECISION)
            terms["precision"] = np.log1p(self.matrix.amount[rows]) * -np.log(wrong)
        return terms
