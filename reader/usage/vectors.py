"""Word vectors: the PPMI of each word with its neighbours, reduced by SVD.

A rare or unseen word takes after those that are spelled like it.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from ontology.arrays import Floats, Ints, Values, counted, locate, mix, unique
from reader.text.hyphens import split_hyphens
from reader.text.network import AFFIX_BITS, SHAPES, affixes_of, shapes_of
from reader.text.sentences import Sentences
from reader.text.tags import TAGS
from reader.text.tokens import Words
from reader.usage.averages import STEPS, Bytes, packed, unit
from reader.usage.casing import Casing, in_headline, word_keys

DIMENSIONS = 100  # twice as many type names no better
MOST_WORDS, CONTEXT_WORDS, BASIS_WORDS = 200_000, 6000, 30_000
"""So many of the commonest words have a vector, count as neighbours, and settle the axes."""
AMPLE_USES = 300  # beyond this, a word's uses are sampled
RARE_USES = 8  # with so many, a word's own neighbours count as much as its spelling
_CONTEXT_POWER = 0.75  # of the contexts' counts (Levy, Goldberg and Dagan, 2015)
_PARTS_AT_ONCE = 32  # whose counts are added up
_OFFSETS = (-2, -1, 1, 2)
_CONTEXTS = CONTEXT_WORDS + len(TAGS) + 1  # a word, or else its tag, or the edge of the sentence
_LONGEST_AFFIX, _AFFIX_SMOOTHING, _AFFIX_ROUNDS = 5, 5, 3


@dataclass(frozen=True)
class WordVectors:
    casing: Casing
    keys: Ints
    vectors: Bytes
    affixes: Bytes

    def of(self, words: pl.Series) -> Floats:
        vectors = np.empty((len(words), DIMENSIONS), np.float32)
        rows, found = locate(self.keys, word_keys(words))
        vectors[found] = self.vectors[rows] / STEPS
        unseen = np.delete(np.arange(len(words)), found)
        vectors[unseen] = unit(self._guessed(words.gather(unseen)))
        return vectors

    def _guessed(self, words: pl.Series) -> Floats:
        """From their affixes, and from the same word in lower case."""
        vectors = np.zeros((len(words), DIMENSIONS), np.float32)
        for feature in _spelling_features(words):
            vectors += self.affixes[feature]
        lower = words.str.to_lowercase()
        rows, found = locate(self.keys, word_keys(lower.set(lower == words, None)))
        vectors[found] += self.vectors[rows] / 2
        return vectors / STEPS

    @classmethod
    def made_from(cls, read: Callable[[Callable[[Sentences], Any]], Iterable[Any]]) -> "WordVectors":
        """`read` applies a function to each part of the corpus."""
        counts = _commonest(read(_word_counts))
        words, uses = counts["word"], counts["uses"].to_numpy()
        keys = word_keys(words)
        order = np.argsort(keys)
        casing = Casing(Values(keys[order], counts["inside"].to_numpy()[order].astype(np.float32)))
        neighbours = csr_array((len(words), (len(_OFFSETS) + 1) * _CONTEXTS), dtype=np.float32)
        for part in read(partial(_neighbours, casing=casing, order=order, uses=uses)):
            neighbours += part
        own = _reduced(_ppmi(neighbours))
        unsmoothed = cls(casing, keys[order], packed(own[order]), packed(_affix_vectors(words, own, uses)))
        share = _own_share(uses)[:, None]
        smoothed = unit(share * own + (1 - share) * unsmoothed._guessed(words))
        return cls(casing, unsmoothed.keys, packed(smoothed[order]), unsmoothed.affixes)


def _own_share(uses: Ints) -> Floats:
    """How much each word's own neighbours count, against its spelling."""
    return (uses / (uses + RARE_USES)).astype(np.float32)


def _word_counts(part: Sentences) -> pl.DataFrame:
    """`word`, its `uses`, and those `inside` a sentence."""
    tokens, _ = part.tokens()
    size = len(tokens.vocabulary)
    uses, opening = (np.bincount(own, minlength=size) for own in (tokens.word, tokens.word[tokens.opens]))
    listed = Words(tokens.vocabulary, np.arange(size), np.ones(size, bool))
    pieces, _, source = split_hyphens(listed, np.zeros(size, np.uint8))
    counts = {"uses": uses[source], "inside": (uses - opening)[source]}
    return pl.DataFrame({"word": pieces.vocabulary.gather(pieces.word), **counts})


def _commonest(counts: Iterable[pl.DataFrame]) -> pl.DataFrame:
    unread = iter(counts)
    table = next(unread).group_by("word").sum()
    while more := [*islice(unread, _PARTS_AT_ONCE)]:
        table = pl.concat([table, *more]).group_by("word").sum()
    table = table.filter(pl.col("uses") > 1)
    table = table.sort("uses", "word", descending=True).head(MOST_WORDS)
    return table.with_columns(key=word_keys(table["word"])).filter(pl.col("key").is_first_distinct())


def _neighbours(part: Sentences, casing: Casing, order: Ints, uses: Ints) -> csr_array:
    """How often each word has each neighbour at each offset, and each tag itself."""
    tokens, tags, _ = split_hyphens(*part.tokens())
    tokens = casing.restored(tokens, in_headline(tokens))
    rank = np.full(len(tokens.vocabulary), len(uses), np.int32)
    rows, found = locate(casing.counts.items, word_keys(tokens.vocabulary))
    rank[found] = order[rows]
    word, sentence = rank[tokens.word], np.cumsum(tokens.opens, dtype=np.int32) - 1
    chance = np.append(np.minimum(np.sqrt(AMPLE_USES / uses), 1), 0)
    draw = mix(part.places[sentence], counted(np.ones(len(word), bool), sentence)) / np.iinfo(np.uint64).max
    at = np.flatnonzero(draw < chance[word])
    context = np.where(word < min(CONTEXT_WORDS, len(uses)), word, tags + np.int32(CONTEXT_WORDS))
    columns = [tags[at] + np.int32(len(_OFFSETS) * _CONTEXTS)]
    for side, offset in enumerate(_OFFSETS):
        is_inside = sentence.take(at + offset, mode="wrap") == sentence[at]
        columns.append(
            side * _CONTEXTS + np.where(is_inside, context.take(at + offset, mode="wrap"), _CONTEXTS - 1)
        )
    cells = np.tile(word[at], len(columns)), np.concatenate(columns)
    return csr_array((np.ones(len(cells[0]), np.float32), cells), (len(uses), len(columns) * _CONTEXTS))


def _ppmi(counts: csr_array) -> csr_array:
    """Positive pointwise mutual information, in place."""
    of_words = counts.sum(axis=1, dtype=float)
    of_contexts = counts.sum(axis=0, dtype=float) ** _CONTEXT_POWER
    expected = of_words.repeat(np.diff(counts.indptr)) * of_contexts[counts.indices] / of_contexts.sum()
    counts.data = np.maximum(np.log(counts.data / expected), 0).astype(np.float32)
    counts.eliminate_zeros()
    return counts


def _reduced(matrix: csr_array) -> Floats:
    vectors = np.zeros((matrix.shape[0], DIMENSIONS), np.float32)
    if matrix.nnz:
        matrix = normalize(matrix[:, unique(matrix.indices)])
        basis = matrix[:BASIS_WORDS]
        _, _, axes = randomized_svd(basis, min(DIMENSIONS, *basis.shape), n_iter=2, random_state=0)
        vectors[:, : len(axes)] = unit(matrix @ axes.T)
        vectors -= vectors.mean(axis=0)
    return unit(vectors)


def _spelling_features(words: pl.Series) -> list[Ints]:
    """A capital changes what an affix means, so it changes the feature."""
    suffixes, prefixes = affixes_of(words.str.to_lowercase(), _LONGEST_AFFIX)
    shape = shapes_of(words)
    return [shape + (1 << AFFIX_BITS), *(affix ^ (shape & 1) for affix in (*suffixes[1:], *prefixes[2:]))]


def _affix_vectors(words: pl.Series, vectors: Floats, uses: Ints) -> Floats:
    """A ridge regression from the words' spelling to their vectors, by backfitting."""
    size = (1 << AFFIX_BITS) + (1 << len(SHAPES))
    table, rest = np.zeros((size, DIMENSIONS), np.float32), vectors.copy()
    weight = _own_share(uses)
    for feature in _spelling_features(words) * _AFFIX_ROUNDS:
        used, which = np.unique(feature, return_inverse=True)
        members = csr_array((weight, (which, np.arange(len(words)))), (len(used), len(words)))
        total = members.sum(axis=1) + _AFFIX_SMOOTHING
        step = (members @ rest - _AFFIX_SMOOTHING * table[used]) / total[:, None]
        table[used] += step
        rest -= step[which]
    return table
