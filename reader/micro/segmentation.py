"""Chooses among overlapping spans, as a semi-Markov CRF (Sarawagi and Cohen, 2004) does.

A set of spans that do not overlap is as likely as the exponential of their summed scores.
"""

from itertools import pairwise

import numpy as np

from ontology.arrays import Floats, Ints, latest, spread
from reader.micro.text import Spans


class Lattice:
    def __init__(self, spans: Spans) -> None:
        self._spans, size = spans, int(spans.end.max(initial=0))
        self._forward, self._backward = _Pass(spans), _Pass(Spans(size - spans.end, size - spans.start))

    def marginals(self, scores: Floats) -> tuple[Floats, float]:
        """Each span's probability, and the logarithm of the sum that they are shares of."""
        (left, total), (right, _) = self._forward.run(scores), self._backward.run(scores)
        return np.exp(left + scores + right - total), float(total[self._forward.once].sum())


class _Pass:
    """Runs through all the stretches of overlapping spans at once, a token at a time."""

    def __init__(self, spans: Spans) -> None:
        size = int(spans.end.max(initial=0)) + 1
        reach = np.zeros(size, np.int64)
        np.maximum.at(reach, spans.start, spans.end)
        is_cut = np.append(0, np.maximum.accumulate(reach)[:-1]) <= np.arange(size)
        origin = latest(is_cut)
        self._start = np.where(is_cut[spans.start], 0, spans.start)
        self._end, self._last = spans.end, np.flatnonzero(is_cut)[np.cumsum(is_cut)[spans.start]]
        self.once = np.unique(self._last, return_index=True)[1]
        depth = np.append(0, np.arange(1, size) - origin[:-1]).astype(np.int16)
        steps = np.arange(1, depth.max() + 2)
        positions, rows = np.argsort(depth, kind="stable"), np.argsort(depth[spans.end], kind="stable")
        self._rank = np.empty(size, np.int64)
        bounds = depth[positions].searchsorted(steps)
        self._steps = [
            (positions[slice(*at)], rows[slice(*own)])
            for at, own in zip(
                pairwise(bounds), pairwise(depth[spans.end[rows]].searchsorted(steps)), strict=True
            )
        ]
        for own, _ in self._steps:
            self._rank[own] = np.arange(len(own))

    def run(self, scores: Floats) -> tuple[Floats, Floats]:
        """For each span, the log-sum of its stretch up to its start, and of its whole stretch."""
        sums = np.zeros(len(self._rank))
        for depth, (positions, rows) in enumerate(self._steps):
            earlier = sums[positions - 1] * (depth > 0)
            rank = self._rank[self._end[rows]]
            gains = np.exp(sums[self._start[rows]] + scores[rows] - earlier[rank])
            sums[positions] = earlier + np.log1p(np.bincount(rank, gains, len(positions)))
        return sums[self._start], sums[self._last]


def best_apart(spans: Spans, confidence: Floats) -> Ints:
    """The rows of the likeliest span, of the likeliest that does not overlap it, and so on. In order."""
    rows, chosen = np.argsort(-confidence, kind="stable"), []
    is_taken = np.zeros(int(spans.end.max(initial=0)), bool)
    while len(rows):
        sizes = (spans.end - spans.start)[rows]
        tokens, rank, bounds = (
            spread(spans.start[rows], sizes),
            np.arange(len(rows)),
            np.cumsum(sizes) - sizes,
        )
        best = np.full(len(is_taken), len(rows))
        np.minimum.at(best, tokens, rank.repeat(sizes))
        wins = np.minimum.reduceat(best[tokens], bounds) == rank
        chosen.append(rows[wins])
        is_taken[tokens[wins.repeat(sizes)]] = True
        rows = rows[~np.logical_or.reduceat(is_taken[tokens], bounds)]
    return np.sort(np.concatenate([rows, *chosen]))
