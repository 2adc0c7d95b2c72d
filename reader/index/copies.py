"""Exact and near copies of documents, found by one-permutation MinHash and banding."""

import numpy as np
import polars as pl

from reader.text.arrays import HASH_MULTIPLIER

_BIN_BITS = 6  # the highest bits of a hash choose its bin
BINS = 2**_BIN_BITS
SHINGLE_WORDS = 5
NEAR_COPY_RESEMBLANCE = 0.8
# Pages made from one template ("X is a village in Y") are alike, yet each says something of its own. So a
# copy must also share this many bins, which takes some 60 words, or under another title some 250.
LEAST_SHARED_BINS = 32
LEAST_SHARED_BINS_IF_RETITLED = 61
_EMPTY = np.iinfo(np.uint16).max


def text_signatures(word_hashes: np.ndarray, documents: np.ndarray, count: int) -> np.ndarray:
    """One signature a document, over its runs of five words. Tokens are in the order of their documents."""
    size = max(len(word_hashes) - SHINGLE_WORDS + 1, 0)
    shingles = np.zeros(size, np.uint64)
    for offset in range(SHINGLE_WORDS):
        shingles += word_hashes[offset : offset + size]
        shingles *= HASH_MULTIPLIER
    within_one = documents[:size] == documents[SHINGLE_WORDS - 1 :]
    return signatures(shingles[within_one], documents[:size][within_one], count)


def signatures(hashes: np.ndarray, documents: np.ndarray, count: int) -> np.ndarray:
    """The low 16 bits of the least hash in each of a document's bins."""
    least = np.full(count * BINS, np.iinfo(np.uint64).max, np.uint64)
    bins = (hashes >> np.uint64(64 - _BIN_BITS)).view(np.int64)
    np.minimum.at(least, documents.astype(np.int64) * BINS + bins, hashes)
    return least.astype(np.uint16).reshape(count, BINS)


def find_copies(documents: pl.DataFrame) -> pl.DataFrame:
    """Row for row, `original` (the row that this one copies, or null) and `exact`.

    Takes `digest`, `topic`, `text_signature` and `markup_signature`, with preferred documents first. A near
    copy resembles its original in both, so an article that comes as text and as HTML keeps its markup,
    and pages that share only their menus are all kept.
    """
    rows = np.arange(documents.height)
    text, markup = documents["text_signature"].to_numpy(), documents["markup_signature"].to_numpy()
    original = _first_alike(documents["digest"].to_numpy())
    exact = original != rows
    topics = documents["topic"]
    has_text = ~is_empty(text)
    main = np.ascontiguousarray(np.where(has_text[:, None], text, markup))
    # A band is four bins, read as one number.
    for band in main.view(np.uint64).T:
        leader = _first_alike(band)
        suspects = np.flatnonzero((leader != rows) & (original == rows) & (band != np.iinfo(np.uint64).max))
        leaders = leader[suspects]
        retitled = (topics.gather(suspects) != topics.gather(leaders)).fill_null(False).to_numpy()
        least = np.where(retitled, LEAST_SHARED_BINS_IF_RETITLED, LEAST_SHARED_BINS)
        alike = _shared_bins(main[suspects], main[leaders]) >= least
        alike &= _resemble(text[suspects], text[leaders]) & _resemble(markup[suspects], markup[leaders])
        original[suspects[alike]] = leaders[alike]
    copies = pl.DataFrame({"original": original, "exact": exact})
    return copies.with_columns(pl.when(pl.Series(original != rows)).then("original"))


def is_empty(signatures: np.ndarray) -> np.ndarray:
    return (signatures == _EMPTY).all(axis=1)


def _first_alike(values: np.ndarray) -> np.ndarray:
    _, first, inverse = np.unique(values, return_index=True, return_inverse=True)
    return first[inverse]


def _shared_bins(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return ((first == second) & (first != _EMPTY)).sum(axis=1)


def _resemble(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    filled = ((first != _EMPTY) | (second != _EMPTY)).sum(axis=1)
    return _shared_bins(first, second) >= NEAR_COPY_RESEMBLANCE * filled
