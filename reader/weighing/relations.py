"""How a relation learns: among pairs of the right types, against pairs that its beliefs contradict."""

import numpy as np
import polars as pl

from ontology.model import Ontology, Relation
from reader.weighing.names import Names, halves, pair
from reader.weighing.tally import Floats
from reader.weighing.teaching import Teaching
from seal.arrays import Ints

UNJUDGED_STANDING = 0.01
OTHER_VALUE_STANDING = 0.5  # where a subject may have several values, another one is only perhaps false
HALF_ATTESTED = 5


def typed_sightings(rows: pl.DataFrame, teaching: Teaching, relation: Relation) -> pl.DataFrame:
    """The sightings of pairs that fit the relation either way round. In the result `_1` is the subject."""
    subjects, values = teaching.arguments(relation.domain), teaching.arguments(relation.range)
    first, second = rows["first"].to_numpy(), rows["second"].to_numpy()
    forward = rows.filter(subjects[first] & values[second] & (first != second))
    backward = rows.filter(subjects[second] & values[first] & (first != second))
    swapped = pl.col("pattern").str.replace_many(["_1", "_2"], ["_2", "_1"])
    return pl.concat(
        [
            forward.with_columns(item=pair(pl.col("first"), pl.col("second"))),
            backward.with_columns(swapped, item=pair(pl.col("second"), pl.col("first"))),
        ]
    )


def standing(pairs: Ints, names: Names, teaching: Teaching, relation: Relation, one_subject: bool) -> Floats:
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


def has_one_subject(ontology: Ontology, relation: Relation) -> bool:
    """Whether a value's other subjects should count against a pattern, as other cities do for a capital."""
    values = [value for _, value in relation.seeds]
    return relation.inverse_functional or (bool(relation.parents) and len(set(values)) == len(values) > 4)
