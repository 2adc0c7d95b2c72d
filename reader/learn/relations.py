"""How a relation learns: among pairs of the right types, against pairs that its beliefs contradict."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl

from ontology.arrays import Floats, Ints, Values, halves
from ontology.features import Features
from ontology.model import Category, Ontology, Relation
from ontology.names import Names
from reader.learn import settings
from reader.learn.training import TrainingSet

Statements = Callable[[], list[Features]]
"""A relation's features that passages state. Costly, and not always needed."""


@dataclass(frozen=True)
class Functionality:
    """How strongly a known pair speaks against another with the same subject, or with the same object."""

    same_subject: float
    same_object: float

    @property
    def is_by_object(self) -> bool:
        return self.same_object > self.same_subject


def functionality(ontology: Ontology, relation: Relation, seeds: Ints, stated: Statements) -> Functionality:
    """As declared, or else as the seeds' statements show it."""
    if relation.inverse_functional or _has_one_subject(ontology, relation, seeds, stated):
        return Functionality(1 if relation.functional else settings.UNJUDGED_RELIANCE, 1)
    if relation.functional:
        return Functionality(1, settings.UNJUDGED_RELIANCE)
    is_like_seeds = pl.col("item").is_in(seeds.tolist()).any().over("feature")
    like_seeds = [features.rows.filter(is_like_seeds)["item"].to_numpy() for features in stated()]
    others = halves(np.setdiff1d(np.concatenate([seeds, *like_seeds]), seeds))
    with_subject, with_object = (np.isin(*sides).sum() for sides in zip(others, halves(seeds), strict=True))
    if (
        with_object < settings.FEWER_PARTNERS * with_subject
    ):  # a composer has many operas, and an opera few composers
        return Functionality(settings.UNJUDGED_RELIANCE, settings.OTHER_PARTNER_RELIANCE)
    return Functionality(settings.OTHER_PARTNER_RELIANCE, settings.UNJUDGED_RELIANCE)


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


def _has_one_subject(ontology: Ontology, relation: Relation, seeds: Ints, stated: Statements) -> bool:
    """Whether each object has one subject, as a country has one capital, though the ontology does not say so.

    It has if features with a word of the relation's name join the seeds' objects mainly to their subjects.
    Where the corpus has too few of those, it has if it narrows a parent and no two seeds share an object.
    """
    values = halves(seeds)[1]
    types = _words(ontology.categories[relation.domain]) | _words(ontology.categories[relation.range])
    words = sorted(_words(relation) - types)
    if not words or len(set(values)) < max(len(seeds), settings.FEWEST_SEEDS):
        return False
    telling = np.concatenate([seeds[:0], *(_with_words(features, values, words) for features in stated())])
    _, of_value = np.unique(halves(telling)[1], return_inverse=True)
    shares = np.bincount(of_value, np.isin(telling, seeds)) / np.bincount(of_value)
    if len(shares) < settings.FEWEST_SEEDS / 2:
        return _narrows_a_parent(ontology, relation)
    return bool(shares.mean() >= settings.LEAST_OWN_SHARE)


def _with_words(features: Features, values: Ints, words: list[str]) -> Ints:
    """The item of each row that has one of these objects, and a feature that holds one of the words."""
    rows = features.rows.filter(np.isin(halves(features.rows["item"].to_numpy())[1], values))
    holds = pl.any_horizontal(pl.all().str.contains_any(words, ascii_case_insensitive=True))
    return rows.filter(features.parts(rows["feature"].to_numpy()).select(holds).to_series())[
        "item"
    ].to_numpy()


def _narrows_a_parent(ontology: Ontology, relation: Relation) -> bool:
    """Whether it has a parent with the same argument types, from which only its own patterns can tell it."""
    parents = (ontology.relations[name] for name in relation.parents)
    return any((parent.domain, parent.range) == (relation.domain, relation.range) for parent in parents)


def _words(predicate: Category | Relation) -> set[str]:
    return {
        word
        for label in predicate.labels
        for word in label.lower().split()
        if len(word) >= settings.SHORTEST_CONTENT_WORD
    }


def lag(relation: Relation, sides: Functionality, pairs: Ints, evidence: Floats) -> Floats:
    """How far each pair's evidence is behind that of its name's best partner.

    A frequent name gathers some evidence for many partners. Where the ontology allows only one, the
    constraint decides between them instead.
    """
    subject, value = halves(pairs)
    table = pl.DataFrame({"subject": subject, "object": value, "evidence": evidence})
    competes = {
        "subject": sides.same_subject > settings.UNJUDGED_RELIANCE and not relation.functional,
        "object": sides.same_object > settings.UNJUDGED_RELIANCE and not relation.inverse_functional,
    }
    own = pl.col("evidence")
    best = pl.max_horizontal(own, *(own.max().over(side) for side in competes if competes[side]))
    return table.select(best - own).to_series().to_numpy()
