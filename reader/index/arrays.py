"""Sorting and counting on whole columns of small integers, several times quicker than hashing them."""

import numpy as np
import polars as pl

from ontology.arrays import changes

Column = np.ndarray | pl.Series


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
