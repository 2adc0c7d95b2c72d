"""How a relation learns: among pairs of the right types, against pairs that its beliefs contradict."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl

from ontology.model import Category, Ontology, Relation
from reader.weighing.names import PAIR, Names, halves, pair
from reader.weighing.pair_sightings import SWAPPED
from reader.weighing.tally import Floats
from reader.weighing.teaching import Teaching
from seal.arrays import Ints

UNJUDGED_STANDING = 0.01
OTHER_VALUE_STANDING = 0.5  # where a subject may have several values, another one is only perhaps false
HALF_ATTESTED = 5
FEWEST_SEEDS = 5
LEAST_OWN_SHARE = 0.45
FEWER_RIVALS = 0.7


def typed_sightings(rows: pl.DataFrame, teaching: Teaching, relation: Relation) -> pl.DataFrame:
    """The sightings of pairs that fit the relation either way round. In the result `_1` is the subject."""
    forward, backward = (
        _fitting(_fitting(rows, teaching, subject, relation.domain), teaching, value, relation.range)
        for subject, value in (("first", "second"), ("second", "first"))
    )
    return pl.concat(
        [
            forward.with_columns(item=pair(pl.col("first"), pl.col("second"))),
            backward.with_columns(SWAPPED, item=pair(pl.col("second"), pl.col("first"))),
        ]
    ).filter(pl.col("first") != pl.col("second"))


def _fitting(rows: pl.DataFrame, teaching: Teaching, column: str, category: str) -> pl.DataFrame:
    return rows.filter(teaching.may_be(category, rows[column]))


@dataclass(frozen=True)
class Shape:
    """How strongly a known pair speaks against another with the same subject, or with the same value."""

    same_subject: float
    same_value: float

    @property
    def is_keyed_by_value(self) -> bool:
        return self.same_value > self.same_subject


def shape_of(
    ontology: Ontology, relation: Relation, seeds: Ints, stated: Callable[[], pl.DataFrame]
) -> Shape:
    """As declared, or else as the seeds' sightings in text and markup (`stated`) show it."""
    if relation.inverse_functional or _has_one_subject(ontology, relation, seeds, stated):
        return Shape(1 if relation.functional else UNJUDGED_STANDING, 1)
    if relation.functional:
        return Shape(1, UNJUDGED_STANDING)
    rows = stated()
    like_seeds = rows.filter(pl.col("item").is_in(seeds.tolist()).any().over("pattern"))["item"].unique()
    others = halves(np.setdiff1d(like_seeds, seeds))
    with_subject, with_value = (np.isin(*sides).sum() for sides in zip(others, halves(seeds), strict=True))
    if with_value < FEWER_RIVALS * with_subject:  # a composer has many operas, and an opera few composers
        return Shape(UNJUDGED_STANDING, OTHER_VALUE_STANDING)
    return Shape(OTHER_VALUE_STANDING, UNJUDGED_STANDING)


def standing(names: Names, teaching: Teaching, relation: str, shape: Shape, pairs: Ints) -> Floats:
    """AMIE's partial completeness: a pair tests a pattern only if its more functional side is known."""
    subject, value = halves(pairs)
    known_subjects, known_values = halves(teaching.believed(relation))
    weights = np.maximum(
        shape.same_subject * np.isin(subject, known_subjects), shape.same_value * np.isin(value, known_values)
    )
    weights = np.where(teaching.members(relation).at(pairs) != 0, 1, np.maximum(weights, UNJUDGED_STANDING))
    # A name seen once has one pair, which could never prove a pattern wrong.
    attested = names.attested[value if shape.is_keyed_by_value else subject]
    return weights * attested / (attested + HALF_ATTESTED)


def _has_one_subject(
    ontology: Ontology, relation: Relation, seeds: Ints, stated: Callable[[], pl.DataFrame]
) -> bool:
    """Whether each value has one subject, as a country has one capital, though the ontology does not say so.

    It has if patterns with a word of the relation's own name join the seeds' values mainly to their subjects.
    Where the corpus has too few of those, it has if it narrows a parent and no two seeds share a value.
    """
    values = halves(seeds)[1]
    types = _words(ontology.categories[relation.domain]) | _words(ontology.categories[relation.range])
    words = sorted(_words(relation) - types)
    if not words or len(set(values)) < max(len(seeds), FEWEST_SEEDS):
        return False
    value = pl.col("item") % PAIR
    around = stated().filter(value.is_in(values.tolist()))
    telling = around.filter(pl.col("pattern").str.contains_any(words, ascii_case_insensitive=True))
    shares = telling.group_by(value).agg(share=pl.col("item").is_in(seeds.tolist()).mean())["share"].sort()
    if len(shares) < FEWEST_SEEDS / 2:
        return bool(twins(ontology, relation))
    return bool(shares.to_numpy().mean() >= LEAST_OWN_SHARE)


def twins(ontology: Ontology, relation: Relation) -> list[str]:
    """The parents with the same argument types, from which only its own patterns can tell a relation."""
    parents = (ontology.relations[name] for name in relation.parents)
    return [
        parent.name
        for parent in parents
        if (parent.domain, parent.range) == (relation.domain, relation.range)
    ]


def _words(predicate: Category | Relation) -> set[str]:
    return {word for label in predicate.labels for word in label.lower().split() if len(word) > 3}
