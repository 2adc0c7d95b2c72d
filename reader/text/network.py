"""The built-in tagger: a small neural network over a window of words.

A word's vector is the sum of the vectors of its features, so it is computed once for each distinct word.
All weights are whole numbers of 256ths, which float32 adds without rounding: the tags do not depend on the
order in which a machine's matrix library sums.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ontology.arrays import Flags, Ints
from reader.text.arrays import HASH_MULTIPLIER, utf8_of
from reader.text.tags import Tags
from reader.text.tokens import Tokens

MODEL_FILE = Path(__file__).with_name("tagger.npz")
REACH = 2  # Words seen on each side.
AFFIX_BITS = 15
SHAPES = (
    r"^\p{Lu}",
    r"^.+\p{Lu}",
    r"\p{Ll}",
    r"[0-9]",
    r".-.",
    r".[.@/]",
)
AMBIGUOUS = 255  # In place of a tag, for the tokens that the network must score.
_BLOCK = 1024  # Tokens scored at a time, so that the layers stay in the processor's cache.


def plain(vocabulary: pl.Series) -> pl.Series:
    return vocabulary.str.replace_many(["’", "‘", "“", "”"], ["'", "'", '"', '"'])


def rows_in(words: pl.Series, known: pl.Series) -> Ints:
    """Each word's row among the known ones, counted from 1; 0 for any other."""
    numbers = np.arange(1, len(known) + 1)
    return words.replace_strict(known, numbers, default=0, return_dtype=pl.Int64).to_numpy()


def feature_count(known_words: int) -> int:
    return (1 << AFFIX_BITS) + (1 << len(SHAPES)) + 2 * (known_words + 1)


def affixes_of(words: pl.Series, longest: int) -> tuple[list[Ints], list[Ints]]:
    """For each length in bytes up to 7, a hash of every word's suffix; and likewise of its prefix."""
    data, bounds = utf8_of(words)
    starts, ends = bounds[:-1], bounds[1:]
    suffix: Ints = np.ones(len(words), np.uint64)
    prefix, affixes = 2 * suffix, []
    for length in range(1, longest + 1):
        fits = ends - starts >= length
        suffix = suffix << 8 | data.take(ends - length, mode="clip") * fits
        prefix = prefix << 8 | data.take(starts + length - 1, mode="clip") * fits
        affixes += [suffix, prefix]
    hashed: list[Ints] = [
        (affix * HASH_MULTIPLIER >> (64 - AFFIX_BITS)).astype(np.int64) for affix in affixes
    ]
    return hashed[::2], hashed[1::2]


def shapes_of(words: pl.Series) -> Ints:
    """A bit for each of the SHAPES."""
    return np.packbits([words.str.contains(shape).to_numpy() for shape in SHAPES], 0, "little")[0].astype(int)


def features_of(vocabulary: pl.Series, known: pl.Series) -> Ints:
    """A row of feature numbers for each word: the word, the word with its case, its shape and its affixes."""
    lower = plain(vocabulary).str.to_lowercase()
    shape = shapes_of(vocabulary)
    suffixes, prefixes = affixes_of(lower, 4)
    hashed = [*suffixes[:3], prefixes[2], suffixes[3]]
    first_shape = 1 << AFFIX_BITS
    word = first_shape + (1 << len(SHAPES)) + 2 * rows_in(lower, known)
    return np.column_stack([word, word + (shape & 1), first_shape + shape, *hashed])


def pad_sentences(word: Ints, opens: Flags, edge: int) -> tuple[Ints, Ints]:
    """The words with REACH edges around each sentence, and each token's place among them."""
    place = np.cumsum(opens * np.int32(REACH) + 1, dtype=np.int32) - 1
    padded = np.full(len(word) + REACH * (np.count_nonzero(opens) + 1), edge, np.int32)
    padded[place] = word
    return padded, place


def windows(padded: Ints, places: Ints) -> Ints:
    """A row of words for each place."""
    return padded.take(places + np.arange(-REACH, REACH + 1)[:, None]).T


@dataclass(frozen=True)
class WindowTagger:
    known: pl.Series  # Lower-case words with vectors of their own.
    certain: pl.Series  # Words, as written, that always have one tag...
    certain_tags: Tags  # ...and those tags.
    vectors: NDArray[np.int8]
    hidden: NDArray[np.float32]
    hidden_bias: NDArray[np.float32]
    output: NDArray[np.float32]
    output_bias: NDArray[np.float32]

    @classmethod
    def load(cls, path: Path = MODEL_FILE) -> "WindowTagger":
        with np.load(path) as stored:
            fields = dict(stored)
        for name in ("known", "certain"):
            fields[name] = pl.Series(fields[name].tobytes().decode().split("\n"))
        return cls(**fields)

    def save(self, path: Path) -> None:
        fields = dict(vars(self))
        for name in ("known", "certain"):
            fields[name] = np.frombuffer("\n".join(fields[name]).encode(), np.uint8)
        np.savez_compressed(path, **fields)

    def tag(self, tokens: Tokens) -> Tags:
        certain_tags = np.append(np.uint8(AMBIGUOUS), self.certain_tags)
        tags = certain_tags.take(rows_in(tokens.vocabulary, self.certain)).take(tokens.word)
        vectors = self._word_vectors(tokens.vocabulary)
        padded, place = pad_sentences(tokens.word, tokens.opens, edge=len(tokens.vocabulary))
        doubtful = np.flatnonzero(tags == AMBIGUOUS)
        for start in range(0, len(doubtful), _BLOCK):
            rows = doubtful[start : start + _BLOCK]
            inputs = vectors.take(windows(padded, place[rows]), axis=0).reshape(len(rows), -1)
            hidden = inputs.astype(np.float32) @ self.hidden
            hidden += self.hidden_bias
            np.maximum(hidden, 0, out=hidden)
            scores = np.rint(hidden, out=hidden) @ self.output
            scores += self.output_bias
            tags[rows] = scores.argmax(axis=1)
        return tags

    def _word_vectors(self, vocabulary: pl.Series) -> NDArray[np.int16]:
        """A vector for each word, and then zeros for the edge of a sentence."""
        vectors = np.zeros((len(vocabulary) + 1, self.vectors.shape[1]), np.int16)
        for feature in features_of(vocabulary, self.known).T:
            vectors[:-1] += self.vectors.take(feature, axis=0)
        return vectors
