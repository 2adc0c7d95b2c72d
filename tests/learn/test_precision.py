import numpy as np
import polars as pl
import pytest

from ontology.arrays import Values
from ontology.features import Features
from reader.learn import settings
from reader.learn.matrix import FeatureMatrix
from reader.learn.precision import FeaturePrecision


def matrix_of(rows, reliance=lambda items: np.ones(len(items)), population=np.inf):
    table = pl.DataFrame(rows, ["item", "form", "weight"], orient="row")
    return FeatureMatrix(Features.of_parts(table.with_columns(place=pl.row_index())), reliance, population)


def members_of(items, value=1.0):
    return Values.highest(np.array(items), np.full(len(items), value))


def cities():
    """0 to 3 are members. 4 is seen like them, 5 like the many others."""
    rows = [(item, pattern, 1.0) for item in range(5) for pattern in ("mayor of _", "near _")]
    rows += [(item, pattern, 1.0) for item in range(5, 60) for pattern in ("ate _", "near _")]
    return matrix_of(rows)


def test_a_name_seen_like_the_members_gains_and_another_loses():
    precision = FeaturePrecision(cities(), members_of(range(4)), {})
    like, unlike, unseen = precision.terms(np.array([4, 5, 99]))["likeness"]
    assert like > 0.2 and unlike < -0.2 and unseen == 0
    assert 4 in precision.shortlist(10).items and 5 not in precision.shortlist(10).items


def test_a_belief_is_no_evidence_for_itself():
    matrix = matrix_of([(0, "a _", 1.0), (1, "a _", 1.0), (2, "b _", 9.0), (3, "b _", 1.0)])
    precision = FeaturePrecision(matrix, members_of([0, 1, 2]), {})
    assert precision.terms(np.array([2]))["likeness"][0] < 0
    assert not len(precision.citations(np.array([2]))[0])


def test_verdicts_on_patterns_overrule_their_counts():
    asked = np.array([4, 5])
    rejected = FeaturePrecision(cities(), members_of(range(4)), {"mayor of _": False})
    assert "mayor of _" not in rejected.matrix.features.identities(
        rejected.matrix.feature[rejected.citations(asked)[1]]
    )
    assert FeaturePrecision(cities(), members_of(range(4)), {"ate _": True}).terms(asked)["likeness"][1] > 0


def test_a_source_that_cannot_tell_members_apart_says_next_to_nothing():
    matrix = matrix_of([(item, "the _", 1.0) for item in range(5000)], population=5000)
    assert (
        abs(FeaturePrecision(matrix, members_of(range(5)), {}).terms(np.array([77]))["likeness"][0])
        < settings.AGREEING_EVIDENCE
    )


@pytest.mark.parametrize("seed", range(10))
def test_precision_is_that_of_counting_without_the_item(seed):
    chance = np.random.default_rng(seed)
    seen = chance.random((30, 8)) < 0.3
    reliance, taught = chance.uniform(0.1, 1, 30), chance.random(30) * (chance.random(30) < 0.4)
    rows = [(int(item), f"pattern {feature}", 1.0) for item, feature in zip(*np.nonzero(seen), strict=True)]
    precision = FeaturePrecision(matrix_of(rows, reliance.take), Values(np.arange(30), taught), {})
    for item in range(30):
        others = seen * (reliance * (np.arange(30) != item))[:, None]
        size, known = others.sum(0)[seen[item]], (taught @ others)[seen[item]]
        if size.any():
            smoothed = size + settings.SMOOTHING
            expected = (
                (known / smoothed).sum() / (size / smoothed).sum() / (precision.typical + precision.noise)
            )
            relative, _ = precision.relative_precision(np.array([item]))
            assert relative[0] == pytest.approx(min(expected, settings.MOST_LIKENESS), abs=1e-3)


def test_a_kind_of_feature_that_only_members_have_is_evidence():
    matrix = matrix_of([(item, "<li>_", 1.0) for item in range(20)], population=5000)
    assert FeaturePrecision(matrix, members_of(range(10)), {}).terms(np.array([15]))["likeness"][0] > 0.2
