import numpy as np
import polars as pl
import pytest

from reader.weighing.lesson import Lesson, Scale
from reader.weighing.tally import Sightings, Tally, Values

SCALE = Scale(weight=1, even=0.4, smoothing=1)


def tally_of(rows, standing=lambda items: np.ones(len(items))):
    table = pl.DataFrame(rows, ["item", "pattern", "weight"], orient="row")
    return Tally(Sightings.of_patterns(table.with_columns(place=pl.row_index())), standing, SCALE.smoothing)


def members_of(items, value=1.0):
    return Values.highest(np.array(items), np.full(len(items), value))


def cities():
    """0 to 3 are members. 4 is seen like them, 5 like the many others."""
    rows = [(item, pattern, 1.0) for item in range(5) for pattern in ("mayor of _", "near _")]
    rows += [(item, pattern, 1.0) for item in range(5, 60) for pattern in ("ate _", "near _")]
    return tally_of(rows)


def test_a_name_seen_like_the_members_gains_and_another_loses():
    lesson = Lesson(cities(), SCALE, members_of(range(4)), {})
    like, unlike, unseen = lesson.evidence(np.array([4, 5, 99]))
    assert like > 0.2 and unlike < -0.2 and unseen == 0
    assert 4 in lesson.shortlist(10).items and 5 not in lesson.shortlist(10).items


def test_a_belief_is_no_evidence_for_itself():
    tally = tally_of([(0, "a _", 1.0), (1, "a _", 1.0), (2, "b _", 9.0), (3, "b _", 1.0)])
    lesson = Lesson(tally, SCALE, members_of([0, 1, 2]), {})
    assert lesson.evidence(np.array([2]))[0] < 0
    assert lesson.reasons(np.array([2])).is_empty()


def test_verdicts_on_patterns_overrule_their_counts():
    asked = np.array([4, 5])
    rejected = Lesson(cities(), SCALE, members_of(range(4)), {"mayor of _": False})
    assert "mayor of _" not in rejected.tally.describe(rejected.reasons(asked)["feature"].to_numpy())
    assert Lesson(cities(), SCALE, members_of(range(4)), {"ate _": True}).evidence(asked)[1] > 0


def test_a_source_that_cannot_tell_members_apart_says_next_to_nothing():
    tally = tally_of([(item, "the _", 1.0) for item in range(5000)])
    assert abs(Lesson(tally, SCALE, members_of(range(5)), {}).evidence(np.array([77]))[0]) < 0.05


@pytest.mark.parametrize("seed", range(10))
def test_precision_is_that_of_counting_without_the_item(seed):
    chance = np.random.default_rng(seed)
    seen = chance.random((30, 8)) < 0.3
    standing, taught = chance.uniform(0.1, 1, 30), chance.random(30) * (chance.random(30) < 0.4)
    rows = [(int(item), f"pattern {feature}", 1.0) for item, feature in zip(*np.nonzero(seen), strict=True)]
    lesson = Lesson(tally_of(rows, standing.take), SCALE, Values(np.arange(30), taught), {})
    for item in range(30):
        others = seen * (standing * (np.arange(30) != item))[:, None]
        size, known = others.sum(0)[seen[item]], (taught @ others)[seen[item]]
        if size.any():
            expected = (known / (size + 1)).sum() / (size / (size + 1)).sum() / (lesson.typical + SCALE.noise)
            likeness, _ = lesson.likeness(np.array([item]))
            assert likeness[0] == pytest.approx(min(expected, SCALE.most), abs=1e-3)
