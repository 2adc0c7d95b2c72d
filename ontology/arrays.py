"""Operations on whole columns of numbers, the form in which sources, the index and the loop hold names."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import NDArray

Ints = NDArray[np.integer]
Flags = NDArray[np.bool_]
Floats = NDArray[np.floating]


class Columns:
    """A base for dataclasses whose fields are arrays of one length."""

    def __getitem__(self, rows: np.ndarray) -> Self:
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        return type(self)(*(column[rows] for column in vars(self).values()))

    @classmethod
    def joined(cls, *tables: Self) -> Self:
        return cls(*map(np.concatenate, zip(*(vars(table).values() for table in tables), strict=True)))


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


def unique(*columns: np.ndarray | pl.Series) -> Ints:
    """Their values, sorted. `np.unique` would hash them, which takes many times as long."""
    values = np.concatenate(columns)
    values.sort()
    return values[changes(values)]


def latest(flags: Flags) -> Ints:
    """For each row, the last flagged row up to it; 0 if there is none."""
    rows = np.arange(len(flags))
    rows *= flags
    return np.maximum.accumulate(rows, out=rows)


def soonest(flags: Flags) -> Ints:
    """For each row, the first flagged row from it on; the last row if there is none."""
    return len(flags) - 1 - latest(flags[::-1])[::-1]


def counted(flags: Flags | Ints, groups: Ints) -> Ints:
    """For each row, the sum of the earlier rows of its group. A group's rows lie together."""
    before = np.cumsum(flags, dtype=np.int64) - flags
    return before - before[latest(changes(groups))]


def marked(size: int, rows: Ints) -> Flags:
    """`size` flags, which are set at these rows."""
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
    numbers = pa.array(keys).dictionary_encode().indices.to_numpy().astype(np.int64)
    return numbers, np.flatnonzero(changes(np.maximum.accumulate(numbers)))


def stable_order(*keys: np.ndarray | pl.Series) -> np.ndarray:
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


def locate(sorted_items: Ints, items: Ints) -> tuple[Ints, Ints]:
    """The rows of those items that are present, and their positions among `items`."""
    rows = sorted_items.searchsorted(items)
    inside = np.flatnonzero(rows < len(sorted_items))
    found = inside[sorted_items[rows[inside]] == items[inside]]
    return rows[found], found


def rows_of(sorted_items: Ints, items: Ints) -> Ints:
    """The row of each item, or -1."""
    rows, in_order = np.full(len(items), -1), np.argsort(items)  # a search in order stays within the cache
    found, which = locate(sorted_items, items[in_order])
    rows[in_order[which]] = found
    return rows


def pair(first: Ints | pl.Series, second: Ints | pl.Series) -> Ints:
    """Two 32-bit numbers as one, which is greater than any single such number."""
    return (np.asarray(first, np.int64) + 1) << 32 | np.asarray(second, np.int64)


def halves(pairs: Ints) -> tuple[Ints, Ints]:
    """The two numbers of each pair. A single number comes back second, after -1."""
    return (pairs >> 32) - 1, pairs & 0xFFFFFFFF


@dataclass(frozen=True)
class Values:
    """A number for each of some items, which are sorted. Other items have 0."""

    items: Ints
    values: Floats

    @classmethod
    def highest(cls, items: Ints, values: Floats) -> "Values":
        order = np.lexsort((-values, items))
        first = order[changes(items[order])]
        return cls(items[first], values[first].astype(np.float32))

    def at(self, items: Ints) -> Floats:
        rows, found = locate(self.items, items)
        values = np.zeros(len(items), np.float32)
        values[found] = self.values[rows]
        return values


NO_ITEMS = np.zeros(0, np.int64)
NO_VALUES = Values(NO_ITEMS, np.zeros(0, np.float32))


def gathered(items: Mapping[str, Ints], keys: Iterable[str]) -> Ints:
    """The items of those keys that have any, in the order of the sorted keys."""
    return np.concatenate([NO_ITEMS, *(items[key] for key in sorted(keys) if key in items)])


def compacted(table: pl.DataFrame) -> pl.DataFrame:
    """A copy that owns only its own texts. Rows taken from a table keep all of that table's alive."""
    return pl.DataFrame(table.to_arrow(compat_level=pl.CompatLevel.oldest())).rechunk()
