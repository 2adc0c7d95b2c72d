"""Cutting work into blocks, so that a hub or a dense relation cannot exhaust memory."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from ontology.arrays import changes, spread

BLOCK = 250_000
"""The most walks, or entries of a matrix product, that one step holds at once. More would leave the cache."""


def blocks(sizes: np.ndarray) -> Iterator[slice]:
    """Consecutive items whose sizes add up to at most BLOCK. A larger item is a block of its own."""
    ends = np.cumsum(sizes)
    start = 0
    while start < len(ends):
        stop = max(start + 1, int(ends.searchsorted(ends[start] - sizes[start] + BLOCK, side="right")))
        yield slice(start, stop)
        start = stop


def spread_numbered(starts: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each position that `spread` lists, the number of its range; and those positions."""
    return np.repeat(np.arange(len(sizes)), sizes), spread(starts, sizes)


def spread_in_blocks(starts: np.ndarray, sizes: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    for block in blocks(sizes):
        ranges, positions = spread_numbered(starts[block], sizes[block])
        yield ranges + block.start, positions


def product_in_blocks(left: csr_array, right: csr_array) -> Iterator[tuple[slice, csr_array]]:
    """`left @ right`, some rows at a time. `left` holds only ones."""
    for block in blocks(np.minimum(left @ row_sizes(right), right.shape[1])):
        yield block, left[block] @ right


def row_sizes(matrix: csr_array) -> np.ndarray:
    return np.diff(matrix.indptr).astype(np.int64)


def incidence(
    rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int], weights: np.ndarray | None = None
) -> csr_array:
    """How often each (row, column) occurs, or the sum of its weights."""
    coordinates = rows.astype(np.int32), columns.astype(np.int32)
    return csr_array((np.ones(len(rows), np.int32) if weights is None else weights, coordinates), shape=shape)


def runs(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct values of sorted keys, and the bounds of their runs."""
    starts = np.flatnonzero(changes(keys))
    return keys[starts], np.append(starts, len(keys))
