"""Sorting and counting on whole columns of small integers, several times quicker than hashing them."""

import numpy as np
import polars as pl

from ontology.arrays import changes

Column = np.ndarray | pl.Series


def stable_order(*keys: Column) -> np.ndarray:
    """Like a stable argsort by 32-bit `keys`, by NumPy's vectorised sort of keys packed with rows."""
    rows = np.arange(len(keys[0]), dtype=np.uint64)
    row_bits = len(rows).bit_length()
    order, waiting = None, [np.asarray(key) for key in keys]
    while waiting:
        packed, used = rows.copy(), row_bits
        while waiting and used + (bits := int(waiting[-1].max(initial=0)).bit_length()) <= 64:
            key = waiting.pop()
            packed |= np.left_shift(
                key if order is None else key.take(order), used, dtype=np.uint64, casting="unsafe"
            )
            used += bits
        packed.sort()
        packed &= np.uint64(2**row_bits - 1)
        order = packed.view(np.int64) if order is None else order.take(packed.view(np.int64))
    assert order is not None
    return order


def count_in_runs(marks: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """How many rows of each run are marked, given that its first one is."""
    running = np.cumsum(marks, dtype=np.uint32)
    return np.diff(running.take(starts), append=running[-1:] + 1)


def rank_hashes(hashes: Column) -> tuple[np.ndarray, np.ndarray]:
    """Each row's rank among the distinct hashes, and for each rank one row that has it."""
    values = np.asarray(hashes)
    order = np.argsort(values)
    starts = changes(values.take(order))
    ranks = np.empty(len(values), np.uint32)
    ranks[order] = np.cumsum(starts, dtype=np.uint32) - np.uint32(1)
    return ranks, order.compress(starts)


def tally(rows: Column, size: int, weights: Column | None = None) -> np.ndarray:
    """How often each number below `size` occurs in `rows`, or the sum of its weights."""
    return np.bincount(np.asarray(rows), None if weights is None else np.asarray(weights), size).astype(
        np.uint32
    )


def looked_up(rows: pl.DataFrame, **lookups: pl.Series) -> pl.DataFrame:
    """Replace each named column of row numbers by the values that those rows have in its lookup."""
    return rows.with_columns(values.gather(rows[column]).alias(column) for column, values in lookups.items())
