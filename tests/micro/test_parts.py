from itertools import combinations

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reader.micro.abbreviations import definitions
from reader.micro.candidates import Candidates
from reader.micro.documents import Documents
from reader.micro.segmentation import Lattice, best_apart
from reader.micro.softmax import Regression, softmax
from reader.micro.text import Spans, fingerprints_of

SCORED = st.dictionaries(
    st.tuples(st.integers(0, 9), st.integers(1, 4)), st.floats(-6, 6), min_size=1, max_size=8
)


def spans_of(scored):
    start, size = np.array([*scored]).T
    return Spans(start, start + size), np.array([*scored.values()])


def are_apart(spans, rows):
    return all(
        spans.end[a] <= spans.start[b] or spans.end[b] <= spans.start[a] for a, b in combinations(rows, 2)
    )


@settings(max_examples=150, deadline=None, derandomize=True)
@given(SCORED)
def test_marginals_are_those_of_listing_every_set_of_spans(scored):
    spans, scores = spans_of(scored)
    rows = range(len(scores))
    sets = [
        list(own)
        for size in range(len(rows) + 1)
        for own in combinations(rows, size)
        if are_apart(spans, own)
    ]
    weights = np.exp([scores[own].sum() for own in sets])
    marginals, normaliser = Lattice(spans).marginals(scores)
    assert normaliser == pytest.approx(np.log(weights.sum()))
    assert marginals == pytest.approx(
        [weights[[row in own for own in sets]].sum() / weights.sum() for row in rows]
    )


@settings(max_examples=150, deadline=None, derandomize=True)
@given(SCORED)
def test_the_best_spans_are_those_of_choosing_one_by_one(scored):
    (spans, scores), chosen = spans_of(scored), []
    for row in np.argsort(-scores, kind="stable"):
        chosen += [row] * are_apart(spans, [*chosen, row])
    assert best_apart(spans, scores).tolist() == sorted(chosen)


def test_the_regression_recovers_planted_shares():
    chance = np.random.default_rng(0)
    features, planted = chance.normal(size=(3000, 4)).astype(np.float32), chance.normal(size=(4, 3))
    shares = softmax(features @ planted).astype(np.float32)
    assert softmax(features @ Regression(features, 3, 0.01).fit(shares)) == pytest.approx(shares, abs=0.05)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Kraków", "Krakow", True),
        ("U.S.", "US", True),
        ("guinea pigs", "guinea pig", True),
        ("vitamin C", "vitamin c", True),
        ("The Lancet", "Lancet", True),
        ("Bears", "bears", False),
        ("Bears", "Bear", False),
        ("New York", "York New", False),
    ],
)
def test_spellings_of_one_name_share_a_fingerprint(one, other, same):
    first, empty, second = fingerprints_of(pl.Series([one, "", other]))
    assert (first == second) == same and empty == 0


def candidates_in(text, demo):
    documents = Documents(pl.Series([text]), pl.Series([""]), demo.index.word_vectors)
    spans = Candidates(documents).spans
    words = [
        text[start:end]
        for start, end in zip(documents.start[spans.start], documents.end[spans.end - 1], strict=True)
    ]
    return documents, spans, words


@pytest.mark.parametrize(
    "name",
    [
        *("War of 1812", "type 2 diabetes", "theory of evolution", "5-HT", "poly(ADP-ribose) polymerase"),
        *("Academy of Arts and Sciences", "Washington, D.C.", "Parkinson's disease", "617 Patroclus"),
    ],
)
def test_names_that_the_chunker_loses_are_candidates(demo, name):
    assert name in candidates_in(f"They wrote about the {name} last year.", demo)[2]


def test_so_are_quoted_titles_and_names_that_run_together(demo):
    words = candidates_in('They gave Rome Anton Verlow and played "Waiting for the Sun," as ever.', demo)[2]
    assert {"Rome", "Anton Verlow", "Waiting for the Sun"} <= set(words)


def test_a_long_form_is_the_shortest_that_holds_the_letters(demo):
    documents, spans, words = candidates_in("They saw severe acute renal failure (ARF) in rats (ICU).", demo)
    assert [
        (words[short], words[long]) for short, long in zip(*definitions(documents.text, spans), strict=True)
    ] == [("ARF", "acute renal failure")]
