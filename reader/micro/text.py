"""Tagged documents as the micro-reader sees them, and spans of their tokens."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from ontology.arrays import Columns, Flags, Floats, Ints, changes, mix
from ontology.hashing import hash_texts
from reader.text.chunks import Classes, classify
from reader.text.forms import plainest
from reader.text.hyphens import ADJECTIVAL, split_hyphens
from reader.text.plurals import PLURAL_ENDING, singular
from reader.text.tags import Tags
from reader.text.tokens import Words, tokenise
from reader.usage.vectors import WordVectors

_BASE = 0x9E3779B97F4A7C15
_INVERSE = pow(_BASE, -1, 2**64)


@dataclass(frozen=True)
class Spans(Columns):
    start: Ints
    end: Ints

    def __len__(self) -> int:
        return len(self.start)


class SpanHashes:
    """A polynomial hash of any run of some numbers, in constant time."""

    def __init__(self, numbers: Ints) -> None:
        powers, self._inverses = (
            np.full(len(numbers) + 1, own, np.uint64).cumprod() for own in (_BASE, _INVERSE)
        )
        self._sums = np.append(np.uint64(0), (numbers * powers[:-1]).cumsum())

    def of(self, start: Ints, end: Ints) -> Ints:
        return (self._sums[end] - self._sums[start]) * self._inverses[start]


class Fingerprints:
    """What the spellings of a name share, as a number: its words without accents, dots and capitals.

    A common name loses its plural too, and differs from the proper name of the same words.
    """

    def __init__(self, tokens: Words) -> None:
        plain = plainest(tokens.vocabulary)
        self.words = hash_texts(plain)
        self._singulars = self.words.copy()
        plurals = np.flatnonzero(plain.str.contains(PLURAL_ENDING))
        self._singulars[plurals] = hash_texts(
            pl.Series([*map(singular, plain.gather(plurals))], dtype=pl.String)
        )
        self._word, self._hashes = tokens.word, SpanHashes(self.words[tokens.word])
        self._is_lower = tokens.matching(r"^\p{Ll}\P{Lu}*$")
        self._is_article = tokens.among({"The"})

    def of_words(self, tokens: Ints) -> Ints:
        """Of single tokens, read as common nouns."""
        return self.of(Spans(tokens, tokens + 1), np.ones(len(tokens), bool))

    def are_common(self, spans: Spans) -> Flags:
        return self._is_lower[spans.start] | self._is_lower[spans.end - 1]

    def of(self, spans: Spans, is_common: Flags | None = None) -> Ints:
        is_common = self.are_common(spans) if is_common is None else is_common
        last = spans.end - 1
        front = self._hashes.of(np.minimum(spans.start + self._is_article[spans.start], last), last)
        head = np.where(is_common, self._singulars[self._word[last]], self.words[self._word[last]])
        return mix(front, head, is_common).view(np.int64)


def fingerprints_of(names: pl.Series) -> Ints:
    """Of names that stand alone. One with no word has 0."""
    tokens, sentences = tokenise(names)
    row, tags = (
        sentences["paragraph"].to_numpy()[np.cumsum(tokens.opens) - 1],
        np.zeros(len(tokens.word), np.uint8),
    )
    words, tags, first = split_hyphens(tokens, tags)
    words, _, second = split_hyphens(words, tags, ADJECTIVAL)
    row = row[first[second]]
    start, found = np.flatnonzero(changes(row)), np.zeros(len(names), np.int64)
    found[row[start]] = Fingerprints(words).of(Spans(start, np.append(start, len(row))[1:]))
    return found


class Text:
    """Its columns have a row for each token."""

    def __init__(
        self, tokens: Words, tags: Tags, documents: Ints, headline: Flags, vectors: WordVectors
    ) -> None:
        """`tokens` are as `split_hyphens` gives them. `documents` has a row for each sentence."""
        split, self.tags, self.source = split_hyphens(tokens, tags, ADJECTIVAL)
        self.headline = headline[self.source]
        self.tokens = vectors.casing.restored(split, self.headline)
        self.sentence = np.cumsum(split.opens, dtype=np.int32) - 1
        self.document = documents[self.sentence]
        self.word_vectors = vectors

    @cached_property
    def vectors(self) -> Floats:
        """Of each word of the vocabulary."""
        return self.word_vectors.of(self.tokens.vocabulary)

    @cached_property
    def classes(self) -> Classes:
        return classify(self.tokens, self.tags)

    @cached_property
    def fingerprints(self) -> Fingerprints:
        return Fingerprints(self.tokens)
