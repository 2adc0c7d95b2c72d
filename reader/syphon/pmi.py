"""Naive Bayes over thresholded PMI scores, trained on seeds that it picks itself (section 5.1.3).

Scores come as matrices with one row a candidate and one column a discriminator (a pattern).
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from ontology.arrays import Floats

SEEDS = 20  # positive ones, and as many negative
_SAMPLE = 100  # candidates, from which the positive seeds are picked
_ROUNDS = 2
_DOUBTFUL = (0.5, 0.7)  # resampling prefers these probabilities for half of its seeds
_BANDS = 3


class Bayes(NamedTuple):
    thresholds: Floats
    """Two for each discriminator, which cut its scores into three bands."""

    log_ratios: Floats
    """log P(band | instance) / P(band | no instance), by band and discriminator."""

    def probabilities(self, scores: Floats) -> Floats:
        """Equation 14, with even prior odds."""
        return expit(np.take_along_axis(self.log_ratios, _bands(scores, self.thresholds), axis=0).sum(axis=1))


def bootstrap(candidates: Floats, negatives: Floats, resample: bool = False) -> Bayes:
    """Two rounds of picking seeds and training; with `resample`, PMI-Unify-Resample's four."""
    random = np.random.default_rng(0)
    sample = random.permutation(candidates)[:_SAMPLE]
    merit = sample.mean(axis=1)
    for round_ in range(2 * _ROUNDS if resample else _ROUNDS):
        ranked = np.argsort(-merit, kind="stable")
        if round_ >= _ROUNDS:
            best, rest = np.split(ranked, [SEEDS // 2])
            doubtful = (merit[rest] >= _DOUBTFUL[0]) & (merit[rest] <= _DOUBTFUL[1])
            ranked = np.concatenate((best, rest[doubtful], rest[~doubtful]))
        model = _train(sample[ranked[:SEEDS]], negatives, average_thresholds=resample)
        merit = model.probabilities(sample)
    return model


def _train(positives: Floats, negatives: Floats, average_thresholds: bool) -> Bayes:
    """Half of the seeds set the thresholds, and the other half the probabilities."""
    thresholds = np.array(
        [_thresholds(*seeds) for seeds in zip(positives[::2].T, negatives[::2].T, strict=True)]
    ).T
    if average_thresholds:
        thresholds = np.broadcast_to(thresholds.mean(axis=1, keepdims=True), thresholds.shape)

    def log_shares(seeds: Floats) -> Floats:
        counts = (_bands(seeds, thresholds) == np.arange(_BANDS)[:, None, None]).sum(axis=1)
        return np.log((counts + 1) / (len(seeds) + _BANDS))

    return Bayes(thresholds, log_shares(positives[1::2]) - log_shares(negatives[1::2]))


def _thresholds(positives: Floats, negatives: Floats) -> tuple[float, float]:
    """The cut that best separates the seeds, and the median of the positive seeds above it."""
    values = np.unique(np.concatenate(([0.0], positives, negatives)))
    cuts = np.append((values[:-1] + values[1:]) / 2, values[-1])
    right = (positives > cuts[:, None]).sum(axis=1) + (negatives <= cuts[:, None]).sum(axis=1)
    low = float(cuts[right.argmax()])
    above = positives[positives > low]
    return low, float(np.median(above)) if len(above) else low


def _bands(scores: Floats, thresholds: Floats) -> np.ndarray:
    return (scores > thresholds[:, None, :]).sum(axis=0)
