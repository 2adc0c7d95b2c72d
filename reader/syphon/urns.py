"""The Urns model: how likely a label drawn k times in n extractions is to be correct (section 5.1.2)."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.special import expit, logsumexp, pdtr

from ontology.arrays import Floats

# The model's usual constants. Only the correct labels' number and exponent are learned.
ERROR_LABELS = 1e6
ERROR_EXPONENT = 1.0
EXTRACTOR_PRECISION = 0.9

_EXACT_RANKS = 100
_RANK_BANDS = 120
_NEVER = 1e-9  # the least expected count, so that its logarithm is finite
_EM_ROUNDS = 50
_EM_TOLERANCE = 1e-3
_BOUNDS = ((0.0, np.log(1e7)), (0.0, 3.0))  # of log |C| and z


class Labels(NamedTuple):
    """The balls of one colour: `sizes` labels have the share exp(`log_shares`) of the urn each."""

    log_shares: Floats
    sizes: Floats

    def log_weight(self, k: Floats, n: float) -> Floats:
        """The logarithm of the sum over these labels in equation 9, for each k."""
        k = k[:, None]
        terms = k * self.log_shares + (n - k) * np.log1p(-np.exp(self.log_shares))
        return logsumexp(terms, b=self.sizes, axis=-1)

    def histogram(self, edges: Floats, n: float) -> Floats:
        """How many of them n draws are expected to show a number of times from each edge to the next."""
        below = pdtr(edges[:, None] - 1, n * np.exp(self.log_shares)) @ self.sizes
        return np.diff(below).clip(_NEVER)


def zipf_labels(number: float, exponent: ArrayLike, share: float) -> Labels:
    """`number` labels that fill `share` of the urn; beyond the first ranks, neighbours are taken in bands."""
    exact = min(_EXACT_RANKS, int(number))
    edges = np.concatenate((np.arange(exact), np.geomspace(exact, number, _RANK_BANDS))) + 0.5
    sizes = np.diff(edges).clip(0)
    log_balls = -np.asarray(exponent)[..., None] * np.log((edges[:-1] + edges[1:]) / 2)
    return Labels(np.log(share) + log_balls - logsumexp(log_balls, b=sizes, axis=-1, keepdims=True), sizes)


def probability(k: ArrayLike, n: float, correct: Labels, errors: Labels) -> Floats:
    """Equation 9."""
    k = np.asarray(k, float)
    return expit(correct.log_weight(k, n) - errors.log_weight(k, n))


_ERRORS = zipf_labels(ERROR_LABELS, ERROR_EXPONENT, 1 - EXTRACTOR_PRECISION)


@dataclass(frozen=True)
class Urn:
    correct_labels: float
    exponent: float
    draws: float

    @classmethod
    def fit(cls, counts: ArrayLike) -> "Urn":
        """Estimate |C| and z by expectation maximisation from how often each label was extracted."""
        k = np.asarray(counts, float)
        n = float(k.sum())
        # Fitted to exact counts, the few commonest labels would make a local optimum of nearly every z.
        edges = 2.0 ** np.arange(np.log2(n) + 3)
        seen, errors = np.histogram(k, edges)[0], _ERRORS.histogram(edges, n)

        def correct(parameters: Floats) -> Floats:
            return zipf_labels(np.exp(parameters[0]), parameters[1], EXTRACTOR_PRECISION).histogram(edges, n)

        def loss(parameters: Floats, expected: Floats) -> float:
            """The number of labels in each bar of the histogram is taken to be Poisson."""
            bars = correct(parameters)
            return float(bars.sum() - expected @ np.log(bars))

        parameters = np.array([np.log(len(k) + 1), 1.0])
        for _ in range(_EM_ROUNDS):
            expected = seen * correct(parameters) / (correct(parameters) + errors)
            before, parameters = parameters, minimize(loss, parameters, args=(expected,), bounds=_BOUNDS).x
            if np.abs(parameters - before).max() < _EM_TOLERANCE:
                break
        return cls(float(np.exp(parameters[0])), float(parameters[1]), n)

    def probabilities(self, counts: ArrayLike, exponents: ArrayLike) -> Floats:
        """Equation 9 for each count, each with its own z."""
        cases, case_of = np.unique(
            np.stack(np.broadcast_arrays(counts, exponents)), axis=1, return_inverse=True
        )
        correct = zipf_labels(self.correct_labels, cases[1], EXTRACTOR_PRECISION)
        return probability(cases[0], self.draws, correct, _ERRORS)[case_of.ravel()]
