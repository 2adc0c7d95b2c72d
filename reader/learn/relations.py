"""How the sources that second statements learn: against the pairs that a relation's beliefs contradict."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ontology.arrays import Floats, Ints, Values, halves
from ontology.model import Relation
from ontology.names import Names
from reader.learn import settings
from reader.learn.training import TrainingSet


@dataclass(frozen=True)
class Functionality:
    """How strongly a known pair speaks against another with the same subject, or with the same object."""

    same_subject: float
    same_object: float

    @classmethod
    def of(cls, relation: Relation, stated: pl.DataFrame) -> "Functionality":
        """As declared, or else the share of the stated pairs that are alone in having their name."""
        pairs = stated.select("subject", "object").unique()
        subject, value = (
            pairs[side].is_unique().to_numpy().sum() / max(pairs.height, 1) for side in pairs.columns
        )
        return cls(
            1 if relation.functional else max(subject, settings.UNJUDGED_RELIANCE),
            1 if relation.inverse_functional else max(value, settings.UNJUDGED_RELIANCE),
        )

    @property
    def is_by_object(self) -> bool:
        return bool(self.same_object > self.same_subject)


class PairExamples:
    """A relation's training examples, under AMIE's partial completeness.

    A pair tests a feature only if a belief gives its functional side a partner. Where none does, a near miss
    stands in for one.
    """

    def __init__(self, names: Names, training: TrainingSet, relation: str, sides: Functionality) -> None:
        self._names, self._believed, self.sides = names, halves(training.believed(relation)), sides
        known, near = training.examples(relation), training.near_misses(relation)
        is_open = (self._tested(near.items) <= settings.UNJUDGED_RELIANCE) & (known.at(near.items) == 0)
        self.weights = Values.highest(
            np.append(known.items, near.items[is_open]), np.append(known.values, near.values[is_open])
        )

    def reliance(self, pairs: Ints) -> Floats:
        tested = np.where(self.weights.at(pairs) != 0, 1, self._tested(pairs))
        # A name seen once has one pair, which could never prove a feature wrong.
        attested = self._names.attested[halves(pairs)[self.sides.is_by_object]]
        return tested * attested / (attested + settings.HALF_ATTESTED)

    def _tested(self, pairs: Ints) -> Floats:
        has_subject, has_object = map(np.isin, halves(pairs), self._believed)
        strongest = np.maximum(self.sides.same_subject * has_subject, self.sides.same_object * has_object)
        return np.maximum(strongest, settings.UNJUDGED_RELIANCE)
