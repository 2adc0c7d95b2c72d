"""Fit the built-in tagger to a teacher's tags. bench/train_tagger.py chooses the text."""

from collections.abc import Callable

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from ontology.arrays import Ints
from reader.text.network import REACH, WindowTagger, feature_count, features_of, pad_sentences, plain, windows
from reader.text.tags import TAGS, Tags
from reader.text.tokens import Tokens

WIDTH = 24  # Of a word's vector.
HIDDEN = 64
BATCH = 1024
LEAST_COUNT = 3  # For a word to get a vector of its own.
# The share of one tag at which a frequent word, or a frequent sign, is no longer scored.
CERTAINTY, SIGN_CERTAINTY, FREQUENT = 0.975, 0.9, 15
CERTAIN_SAMPLE = 0.1  # The share of such tokens that an epoch still learns from.
# A word seen so often is shown as unknown half the time, and any word a little more often than that gives.
HALF_HIDDEN, LEAST_HIDDEN = 1.5, 0.01
DROPOUT = 0.1
VECTOR_RATE = 0.1  # AdaGrad's.
LAYER_RATE, WEIGHT_DECAY, EPSILON = 0.004, 0.05, 1e-4  # Adam's.
MEAN_STEP, SQUARE_STEP = 0.1, 0.01  # 1 less each of Adam's betas.

Floats = NDArray[np.float32]


def train(tokens: Tokens, tags: Tags, epochs: int, progress: Callable[[int, float], None]) -> WindowTagger:
    """Minimise cross-entropy. `progress` gets each epoch's number and its share of right tags."""
    random = np.random.default_rng(0)
    counts = np.bincount(
        tokens.word.astype(np.int64) * len(TAGS) + tags, minlength=len(tokens.vocabulary) * len(TAGS)
    ).reshape(-1, len(TAGS))
    totals = counts.sum(axis=1)
    needed = np.where(tokens.vocabulary.str.contains(r"\w"), CERTAINTY, SIGN_CERTAINTY)
    certain = (totals >= FREQUENT) & (counts.max(axis=1) >= needed * totals)
    lower = pl.DataFrame({"word": plain(tokens.vocabulary).str.to_lowercase(), "count": totals})
    known = lower.group_by("word").sum().filter(pl.col("count") >= LEAST_COUNT)["word"].sort()

    # Each word has a twin that is unknown but for its affixes; rare words are often shown so.
    features = np.vstack([features_of(tokens.vocabulary, known), features_of(tokens.vocabulary, known[:0])])
    hide = np.append(HALF_HIDDEN / (HALF_HIDDEN + totals) + LEAST_HIDDEN, 0)
    edge = len(tokens.vocabulary)
    padded, place = pad_sentences(tokens.word, tokens.opens, edge)
    network = _Network(feature_count(len(known)), random)
    for epoch in range(epochs):
        is_shown = ~certain[tokens.word] | (random.random(len(tags)) < CERTAIN_SAMPLE)
        rows = random.permutation(np.flatnonzero(is_shown))
        right = 0
        for start in range(0, len(rows), BATCH):
            batch = rows[start : start + BATCH]
            words = windows(padded, place[batch]).ravel()
            shown = features[(words + edge * (random.random(len(words)) < hide[words]))]
            rate = 1 - (epoch + start / len(rows)) / epochs
            right += network.learn(shown, words != edge, tags[batch], rate)
        progress(epoch + 1, right / len(rows))
    certain_tags = counts.argmax(axis=1)[certain].astype(np.uint8)
    return WindowTagger(known, tokens.vocabulary.filter(certain), certain_tags, *network.whole_numbers())


class _Network:
    """The layers in floating point: Adam for the dense ones, AdaGrad for the feature vectors."""

    def __init__(self, features: int, random: np.random.Generator) -> None:
        inputs = (2 * REACH + 1) * WIDTH
        self.random = random
        self.vectors = np.zeros((features, WIDTH), np.float32)
        self.squares = np.full(features, 0.01, np.float32)
        self.layers = [
            random.normal(0, inputs**-0.5, (inputs, HIDDEN)).astype(np.float32),
            np.full(HIDDEN, 0.1, np.float32),
            random.normal(0, HIDDEN**-0.5, (HIDDEN, len(TAGS))).astype(np.float32),
            np.zeros(len(TAGS), np.float32),
        ]
        self.moments = [(np.zeros_like(layer), np.ones_like(layer)) for layer in self.layers]

    def learn(self, features: Ints, present: NDArray[np.bool_], tags: Tags, rate: float) -> int:
        """One step on a batch of windows. Returns how many it had right."""
        used, columns = np.unique(features, return_inverse=True)
        weights = np.repeat(present.astype(np.float32), features.shape[1])
        bounds = np.arange(0, features.size + 1, features.shape[1])
        selection = sparse.csr_array((weights, columns.ravel(), bounds), (len(features), len(used)))
        first, first_bias, second, second_bias = self.layers
        inputs = (selection @ self.vectors[used]).reshape(len(tags), -1)
        kept = (self.random.random(inputs.shape, np.float32) > DROPOUT) / np.float32(1 - DROPOUT)
        inputs *= kept
        hidden = np.maximum(inputs @ first + first_bias, 0)
        scores = hidden @ second + second_bias

        error = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -30))
        error /= error.sum(axis=1, keepdims=True)
        error[np.arange(len(tags)), tags] -= 1
        hidden_error = (error @ second.T) * (hidden > 0)
        vector_error = selection.T @ ((hidden_error @ first.T) * kept).reshape(-1, WIDTH)
        self.squares[used] += (vector_error**2).mean(axis=1)
        self.vectors[used] -= VECTOR_RATE * rate**0.5 * vector_error / np.sqrt(self.squares[used, None])
        gradients = [inputs.T @ hidden_error, hidden_error.sum(axis=0), hidden.T @ error, error.sum(axis=0)]
        for layer, gradient, (mean, square) in zip(self.layers, gradients, self.moments, strict=True):
            mean += MEAN_STEP * (gradient - mean)
            square += SQUARE_STEP * (gradient**2 - square)
            layer -= LAYER_RATE * rate * (mean / (np.sqrt(square) + EPSILON) + WEIGHT_DECAY * layer)
        return int((scores.argmax(axis=1) == tags).sum())

    def whole_numbers(self) -> tuple[NDArray[np.int8], Floats, Floats, Floats, Floats]:
        """The weights scaled and rounded, as WindowTagger applies them."""
        first, first_bias, second, second_bias = self.layers
        vector_scale, first_scale, second_scale = (127 / abs(w).max() for w in (self.vectors, first, second))
        hidden_scale = vector_scale * first_scale
        return (
            np.rint(self.vectors * vector_scale).astype(np.int8),
            np.rint(first * first_scale) / 256,
            np.rint(first_bias * hidden_scale) / 256,
            np.rint(second * second_scale),
            np.rint(second_bias * hidden_scale / 256 * second_scale),
        )
