"""How a relation learns: among pairs of the right types, against pairs that its beliefs contradict."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl

from ontology.arrays import Floats, Ints, halves
from ontology.features import Features
from ontology.model import Category, Ontology, Relation
from ontology.names import Names
from reader.learn.training import TrainingSet

UNJUDGED_STANDING = 0.01
OTHER_VALUE_STANDING = 0.5  # where a subject may have several values, another one is only perhaps false
HALF_ATTESTED = 5
FEWEST_SEEDS = 5
LEAST_OWN_SHARE = 0.45
FEWER_RIVALS = 0.7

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
        return Functionality(1 if relation.functional else UNJUDGED_STANDING, 1)
    if relation.functional:
        return Functionality(1, UNJUDGED_STANDING)
    is_like_seeds = pl.col("item").is_in(seeds.tolist()).any().over("feature")
    like_seeds = [features.rows.filter(is_like_seeds)["item"].to_numpy() for features in stated()]
    others = halves(np.setdiff1d(np.concatenate([seeds, *like_seeds]), seeds))
    with_subject, with_object = (np.isin(*sides).sum() for sides in zip(others, halves(seeds), strict=True))
    if with_object < FEWER_RIVALS * with_subject:  # a composer has many operas, and an opera few composers
        return Functionality(UNJUDGED_STANDING, OTHER_VALUE_STANDING)
    return Functionality(OTHER_VALUE_STANDING, UNJUDGED_STANDING)


def pair_reliance(
    names: Names, training: TrainingSet, relation: str, sides: Functionality, pairs: Ints
) -> Floats:
    """AMIE's partial completeness: a pair tests a pattern only if its more functional side is known."""
    subject, value = halves(pairs)
    known_subjects, known_values = halves(training.believed(relation))
    weights = np.maximum(
        sides.same_subject * np.isin(subject, known_subjects),
        sides.same_object * np.isin(value, known_values),
    )
    weights = np.where(training.examples(relation).at(pairs) != 0, 1, np.maximum(weights, UNJUDGED_STANDING))
    # A name seen once has one pair, which could never prove a pattern wrong.
    attested = names.attested[value if sides.is_by_object else subject]
    return weights * attested / (attested + HALF_ATTESTED)


def _has_one_subject(ontology: Ontology, relation: Relation, seeds: Ints, stated: Statements) -> bool:
    """Whether each object has one subject, as a country has one capital, though the ontology does not say so.

    It has if features with a word of the relation's name join the seeds' objects mainly to their subjects.
    Where the corpus has too few of those, it has if it narrows a parent and no two seeds share an object.
    """
    values = halves(seeds)[1]
    types = _words(ontology.categories[relation.domain]) | _words(ontology.categories[relation.range])
    words = sorted(_words(relation) - types)
    if not words or len(set(values)) < max(len(seeds), FEWEST_SEEDS):
        return False
    telling = np.concatenate([seeds[:0], *(_with_words(features, values, words) for features in stated())])
    _, of_value = np.unique(halves(telling)[1], return_inverse=True)
    shares = np.bincount(of_value, np.isin(telling, seeds)) / np.bincount(of_value)
    if len(shares) < FEWEST_SEEDS / 2:
        return _narrows_a_parent(ontology, relation)
    return bool(shares.mean() >= LEAST_OWN_SHARE)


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
    return {word for label in predicate.labels for word in label.lower().split() if len(word) > 3}
