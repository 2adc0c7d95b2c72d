"""A multinomial logistic regression. Unlike scikit-learn's, it learns from shares of several classes."""

import numpy as np
from scipy.optimize import minimize

from ontology.arrays import Floats
from reader.micro import settings


def softmax(scores: Floats) -> Floats:
    shares = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares /= shares.sum(axis=1, keepdims=True)
    return shares


class Regression:
    """Can be fitted again to other targets, and then starts where it stopped."""

    def __init__(self, features: Floats, classes: int, penalty: float) -> None:
        # L-BFGS needs few steps on axes along which the loss is about equally curved.
        curvature, axes = np.linalg.eigh((features.T @ features).astype(float))
        scale = (settings.CURVATURE * np.maximum(curvature, 0) + penalty) ** -0.5
        self._axes, self._penalty = (axes * scale).astype(np.float32), (penalty * scale**2)[:, None]
        self._features, self._turned = features, np.zeros((features.shape[1], classes))

    def fit(self, targets: Floats) -> Floats:
        """The weights of the features. A row of `targets` adds up to how much that row counts."""
        counts = targets.sum(axis=1, keepdims=True)

        def loss(flat: Floats) -> tuple[float, Floats]:
            turned = flat.reshape(self._turned.shape)
            shares = softmax(self._features @ (self._axes @ turned.astype(np.float32)))
            misfit = -(targets * np.log(shares + np.finfo(np.float32).tiny)).sum(dtype=float)
            slope = self._axes.T @ (self._features.T @ (counts * shares - targets)) + self._penalty * turned
            return misfit + (self._penalty * turned**2).sum() / 2, slope.ravel()

        options = {"maxiter": settings.MOST_STEPS, "ftol": settings.LEAST_GAIN}
        found = minimize(loss, self._turned.ravel(), jac=True, method="L-BFGS-B", options=options)
        self._turned = found.x.reshape(self._turned.shape)
        return self._axes @ self._turned.astype(np.float32)
