"""How like a category's examples each name's vector is, by a ridge regression against names at large.

A name never counts towards its own score: the regression gives that in closed form (Allen's PRESS residual).
"""

from collections.abc import Mapping

import numpy as np

from ontology.arrays import Flags, Floats, Ints, Values, locate, unique
from ontology.blocks import blocks
from ontology.features import Vectors
from ontology.names import Names
from ontology.spilling import spill_fields, spilled
from reader.learn import settings
from reader.learn.matrix import TINY
from reader.learn.names import JudgedNames


class VectorSpace:
    """One kind of vector, with a row for each usable name."""

    def __init__(self, names: Names, vectors: Vectors) -> None:
        self.wording, self._rows = vectors.wording, vectors.rows
        self._row = np.cumsum(names.usable, dtype=np.int32) - 1
        spill_fields(self)

    def at(self, items: Ints) -> Floats:
        """With a last column for the intercept, which is 0 where there is no vector."""
        rows = self._rows[self._row[items]]
        return np.column_stack([rows, rows.any(axis=1) * np.iinfo(rows.dtype).max]).astype(float)


def in_drawn_order(names: JudgedNames) -> Ints:
    """Each usable name's rank in an order that depends on its key alone, and favours the well attested."""
    usable, rank = np.flatnonzero(names.usable), np.full(len(names), len(names), np.int32)
    draw = names.hashes[usable] / np.clip(names.attested[usable], 1, settings.WELL_ATTESTED)
    rank[usable[np.argsort(draw, kind="stable")]] = np.arange(len(usable))
    return spilled(rank)


class Resemblance:
    def __init__(
        self, space: VectorSpace, examples: Mapping[str, Values], rank: Ints, penalty: float
    ) -> None:
        self.space, self._examples = space, examples
        chosen = (
            own.items[np.argsort(rank[own.items])[: settings.VECTOR_EXAMPLES]] for own in examples.values()
        )
        self._items = unique(np.flatnonzero(rank < min(settings.VECTOR_OTHERS, len(rank))), *chosen)
        vectors = space.at(self._items)
        self._weights, self._typical, self._prevalence = {}, {}, {}
        gram = vectors.T @ vectors
        ridge = penalty * np.trace(gram[:-1, :-1]) / max(len(vectors), 1) + 1
        turned = vectors @ np.linalg.inv(gram + ridge * np.eye(len(gram)))
        self._leverage = np.einsum("ij,ij->i", turned, vectors)
        for name, own in examples.items():
            rows, found = locate(self._items, own.items)
            targets = np.maximum(own.values[found], 0) * vectors[rows].any(axis=1)
            self._prevalence[name] = targets.sum() / (np.count_nonzero(vectors[:, -1]) + 1)
            self._weights[name] = np.einsum("i,ij->j", targets, turned[rows])
            self._typical[name] = (targets * self._scores(name, own.items[found])[0]).sum() / (
                targets.sum() + TINY
            )

    def likeness(self, category: str, items: Ints) -> Floats:
        """The log of each name's score against an even one, as for features: above 0 speaks for the name."""
        scores, is_seen = self._scores(category, items)
        if (typical := self._typical[category]) <= 0:
            return np.zeros(len(items))
        relative = np.clip(scores / typical, settings.LEAST_LIKENESS, settings.MOST_LIKENESS)
        even = np.clip(self._prevalence[category] / typical, settings.EVEN_SHARE, 1)
        return is_seen * np.log(relative / even)

    def _scores(self, category: str, items: Ints) -> tuple[Floats, Flags]:
        scores, is_seen = np.zeros(len(items)), np.zeros(len(items), bool)
        for block in blocks(len(items), settings.SCORED_AT_ONCE):
            vectors = self.space.at(items[block])
            scores[block] = np.einsum("ij,j->i", vectors, self._weights[category])
            is_seen[block] = vectors[:, -1]
        rows, found = locate(self._items, items)
        leverage, own = self._leverage[rows], np.maximum(self._examples[category].at(items[found]), 0)
        scores[found] = (scores[found] - leverage * own) / (1 - leverage)
        return scores, is_seen
