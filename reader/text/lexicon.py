"""Finds certain words in a vocabulary. That is asked hundreds of times of each, so it is hashed once."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ontology.arrays import Flags, Ints, marked, spread

_FEW_WORDS = 3  # comparing each token with so many is quicker than looking it up


class Lexicon:
    def __init__(self, vocabulary: pl.Series) -> None:
        hashes = vocabulary.hash().to_numpy()
        self._rows = hashes.argsort()
        self._hashes = hashes[self._rows]

    def among(self, rows: Ints, words: Iterable[str]) -> Flags:
        """Which of these rows of the vocabulary are one of the words. Row -1 is no word."""
        wanted = _hashes_of(tuple(words))
        first, after_last = (self._hashes.searchsorted(wanted, side) for side in ("left", "right"))
        found = self._rows[spread(first, after_last - first)]
        if len(found) > _FEW_WORDS:
            return marked(len(self._rows) + 1, found).take(rows, mode="wrap")
        flags = np.zeros(len(rows), bool)
        for row in found.tolist():
            flags |= rows == row
        return flags


@lru_cache(maxsize=2**10)
def _hashes_of(words: tuple[str, ...]) -> NDArray[np.uint64]:
    return pl.Series(words, dtype=pl.String).hash().to_numpy()
