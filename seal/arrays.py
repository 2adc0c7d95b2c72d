"""Small operations on whole columns of offsets and ids."""

from typing import Self

import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import NDArray

Ints = NDArray[np.integer]
Flags = NDArray[np.bool_]

_LOW_BYTES = np.array([256**count - 1 for count in range(9)], np.uint64)


class Columns:
    """A base for dataclasses whose fields are arrays of one length."""

    def __getitem__(self, rows: np.ndarray) -> Self:
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        return type(self)(*(column[rows] for column in vars(self).values()))

    @classmethod
    def joined(cls, *tables: Self) -> Self:
        return cls(*map(np.concatenate, zip(*(vars(table).values() for table in tables), strict=True)))


def words_of(data: NDArray[np.uint8]) -> NDArray[np.uint64]:
    """For each offset, the eight bytes from there on as one number, the first byte lowest."""
    return np.ndarray(len(data) - 7, "<u8", data, strides=(1,))


def slices(data: NDArray[np.uint8], starts: Ints, ends: Ints) -> pl.Series:
    """The UTF-8 strings at these byte ranges, which end at least 12 bytes before the data does.

    Nothing is copied: an Arrow string view is a length and then 12 bytes, either the text padded with
    zeros or its first four bytes, a buffer's number and an offset.
    """
    words, length = words_of(data), ends - starts
    views = np.empty((len(starts), 2), np.uint64)
    prefix = words[starts] & _LOW_BYTES[np.minimum(length, 4)]
    views[:, 0] = length.astype(np.uint64) | prefix << np.uint64(32)
    inline = words[starts + 4] & _LOW_BYTES.take(length - 4, mode="clip")
    views[:, 1] = np.where(length <= 12, inline, starts.astype(np.uint64) << np.uint64(32))
    buffers = [None, pa.py_buffer(views), pa.py_buffer(data)]
    return pl.Series("text", pa.Array.from_buffers(pa.string_view(), len(starts), buffers))


def spread(starts: Ints, counts: Ints) -> Ints:
    """The ranges start, ..., start + count - 1, one after another."""
    shifts = np.cumsum(counts, dtype=np.int64)
    shifts -= counts
    rows = np.repeat(np.subtract(starts, shifts, out=shifts), counts)
    rows += np.arange(len(rows), dtype=np.int32)
    return rows


def changes(first: np.ndarray, *others: np.ndarray) -> Flags:
    """Where each stretch of rows that are equal in all the columns begins."""
    begins = np.ones(len(first), bool)
    begins[1:] = first[1:] != first[:-1]
    for column in others:
        begins[1:] |= column[1:] != column[:-1]
    return begins


def latest(flags: Flags) -> Ints:
    """For each row, the last flagged row up to it; 0 if there is none."""
    return np.maximum.accumulate(np.arange(len(flags)) * flags)


def counted(flags: Flags | Ints, groups: Ints) -> Ints:
    """For each row, the sum of the earlier rows of its group. A group's rows lie together."""
    before = np.cumsum(flags, dtype=np.int64) - flags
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
