"""Tagged sentences as an index keeps them."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ontology.arrays import Flags, Ints, marked, spread
from reader.text.arrays import encode
from reader.text.tags import TAGS, Tags
from reader.text.tokens import Words


@dataclass(frozen=True)
class Sentences:
    vocabulary: pl.Series
    codes: Ints
    """Each token's word, times the number of tags, plus its tag."""
    sizes: Ints
    places: Ints

    @classmethod
    def full_stop(cls) -> "Sentences":
        """To join to sentences that may have no token, which whole-column steps need."""
        return cls(pl.Series(["."]), np.array([TAGS.index(".")]), np.ones(1, int), np.zeros(1, np.uint64))

    def where(self, kept: Flags) -> "Sentences":
        return self._taken(np.flatnonzero(kept))

    def tokens(self) -> tuple[Words, Tags]:
        word, tag = np.divmod(self.codes, len(TAGS))
        opens = marked(len(word), np.cumsum(self.sizes) - self.sizes)
        return Words(self.vocabulary, word.astype(np.intp), opens), tag.astype(np.uint8)

    @classmethod
    def joined(cls, parts: list["Sentences"]) -> "Sentences":
        """In the order of their places, and with only the words that they use."""
        vocabularies, words, tags, first = [], [], [], 0
        for part in parts:
            word, tag = np.divmod(part.codes, len(TAGS))
            is_used = marked(len(part.vocabulary), word)
            vocabularies.append(part.vocabulary.filter(is_used))
            words.append((np.cumsum(is_used) - 1 + first)[word])
            tags.append(tag)
            first += len(vocabularies[-1])
        number, vocabulary = encode(pl.concat(vocabularies).rechunk().to_arrow())
        codes = number[np.concatenate(words)] * len(TAGS) + np.concatenate(tags)
        sizes, places = (
            np.concatenate([getattr(part, name) for part in parts]) for name in ("sizes", "places")
        )
        return cls(vocabulary, codes, sizes, places)._taken(np.argsort(places))

    def _taken(self, rows: Ints) -> "Sentences":
        tokens = spread((np.cumsum(self.sizes) - self.sizes)[rows], self.sizes[rows])
        return Sentences(self.vocabulary, self.codes[tokens], self.sizes[rows], self.places[rows])
