"""How a relation learns: among pairs of the right types, against pairs that its beliefs contradict."""

from collections.abc import Callable

import numpy as np
import polars as pl

from ontology.model import Category, Ontology, Relation
from reader.weighing.names import PAIR, Names, halves, pair
from reader.weighing.tally import Floats
from reader.weighing.teaching import Teaching
from seal.arrays import Ints

UNJUDGED_STANDING = 0.01
OTHER_VALUE_STANDING = 0.5  # where a subject may have several values, another one is only perhaps false
HALF_ATTESTED = 5
FEWEST_SEEDS = 5
LEAST_OWN_SHARE = 0.45


def typed_sightings(rows: pl.DataFrame, teaching: Teaching, relation: Relation) -> pl.DataFrame:
    """The sightings of pairs that fit the relation either way round. In the result `_1` is the subject."""
    forward, backward = (
        _fitting(_fitting(rows, teaching, subject, relation.domain), teaching, value, relation.range)
        for subject, value in (("first", "second"), ("second", "first"))
    )
    swapped = pl.col("pattern").str.replace_many(["_1", "_2"], ["_2", "_1"])
    return pl.concat(
        [
            forward.with_columns(item=pair(pl.col("first"), pl.col("second"))),
            backward.with_columns(swapped, item=pair(pl.col("second"), pl.col("first"))),
        ]
    ).filter(pl.col("first") != pl.col("second"))


def _fitting(rows: pl.DataFrame, teaching: Teaching, column: str, category: str) -> pl.DataFrame:
    return rows.filter(teaching.may_be(category, rows[column]))


def standing(names: Names, teaching: Teaching, relation: Relation, one_subject: bool, pairs: Ints) -> Floats:
    """AMIE's partial completeness: a pair tests a pattern only if its subject's value is known."""
    members = teaching.members(relation.name)
    subject, value = halves(pairs)
    known_subjects, known_values = halves(teaching.believed(relation.name))
    other_value = 1 if relation.functional else OTHER_VALUE_STANDING
    weights = np.where(np.isin(subject, known_subjects), other_value, UNJUDGED_STANDING)
    if one_subject:
        weights[np.isin(value, known_values)] = 1
    weights[members.at(pairs) != 0] = 1
    # A name seen once has one pair, which could never prove a pattern wrong.
    return weights * names.attested[subject] / (names.attested[subject] + HALF_ATTESTED)


def has_one_subject(
    ontology: Ontology, relation: Relation, seeds: Ints, stated: Callable[[], pl.DataFrame]
) -> bool:
    """Whether each value has one subject, as a country has one capital, though the ontology may not say so.

    It has if patterns with a word of the relation's own name join most seeds' values mainly to those
    seeds' subjects. `stated` gives the relation's sightings in text and markup.
    """
    if relation.inverse_functional:
        return True
    values = halves(seeds)[1]
    types = _words(ontology.categories[relation.domain]) | _words(ontology.categories[relation.range])
    words = sorted(_words(relation) - types)
    if not words or len(set(values)) < max(len(seeds), FEWEST_SEEDS):
        return False
    value = pl.col("item") % PAIR
    telling = (
        stated()
        .filter(value.is_in(values.tolist()))
        .filter(pl.col("pattern").str.contains_any(words, ascii_case_insensitive=True))
    )
    own = pl.col("item").is_in(seeds.tolist())
    shares = telling.group_by(value).agg(share=own.mean())["share"].sort()
    return shares.sum() >= LEAST_OWN_SHARE * len(seeds)


def _words(predicate: Category | Relation) -> set[str]:
    return {word for label in predicate.labels for word in label.lower().split() if len(word) > 3}
