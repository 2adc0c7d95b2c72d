"""Small operations on whole columns of offsets and ids."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

Ints = NDArray[np.integer]
Flags = NDArray[np.bool_]


def slices(data: pl.Series, starts: Ints, ends: Ints) -> pl.Series:
    """The UTF-8 strings at these byte ranges of one binary value."""
    whole = pl.lit(data).first()
    ranges = pl.DataFrame({"start": starts, "length": ends - starts})
    return ranges.select(whole.bin.slice("start", "length").cast(pl.String).alias("text")).to_series()


def spread(starts: Ints, counts: Ints) -> Ints:
    """The ranges start, ..., start + count - 1, one after another."""
    return np.repeat(starts - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())


def changes(values: np.ndarray) -> Flags:
    """Where each stretch of equal values begins."""
    begins = np.ones(len(values), bool)
    begins[1:] = values[1:] != values[:-1]
    return begins


def latest(flags: Flags) -> Ints:
    """For each row, the last flagged row up to it; 0 if there is none."""
    return np.maximum.accumulate(np.arange(len(flags)) * flags)


def counted(flags: Flags, groups: Ints) -> Ints:
    """For each row, how many earlier rows of its group are flagged. A group's rows lie together."""
    before = np.cumsum(flags) - flags
    return before - before[latest(changes(groups))]


def marked(size: int, rows: Ints) -> Flags:
    flags = np.zeros(size, bool)
    flags[rows] = True
    return flags


def mix(*columns: np.ndarray) -> NDArray[np.uint64]:
    """A hash of each row of some integer columns."""
    mixed = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        mixed = (mixed + column.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(29)
    return mixed


def number(keys: np.ndarray) -> tuple[Ints, Ints]:
    """Numbers the distinct keys in order of appearance: each row's number, and each number's first row."""
    table = pl.DataFrame({"key": keys}).with_row_index()
    rows = table.select(pl.col("index").first().over("key")).to_series().to_numpy()
    first = rows == np.arange(len(keys))
    return (np.cumsum(first) - 1)[rows], np.flatnonzero(first)
