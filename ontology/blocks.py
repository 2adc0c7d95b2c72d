"""Steps on columns that grow with the corpus, a block at a time, so that their temporary arrays do not."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from ontology.arrays import Ints, halves, stable_order

BLOCK_ROWS = 2**20
_SORTED_BLOCKS = 4  # about so many are sorted at a time
_SAMPLES = 64  # keys sampled for each sorted piece, to find where it ends


def blocks(size: int, rows: int | None = None) -> Iterator[slice]:
    """Slices that cover `size` rows, at least one. Give fewer `rows` where they are wide."""
    rows = rows or BLOCK_ROWS
    return (slice(start, min(start + rows, size)) for start in range(0, max(size, 1), rows))


def table_blocks(table: pl.DataFrame, rows: int | None = None) -> Iterator[pl.DataFrame]:
    return (table[own] for own in blocks(table.height, rows))


def predicate_blocks(tables: Sequence[pl.DataFrame], rows: int) -> Iterator[list[pl.DataFrame]]:
    """The tables' rows for a few predicates at a time, in the order of their names. At least one block."""
    sizes = pl.concat(table.group_by("predicate").len() for table in tables).group_by("predicate").sum()
    numbered = sizes.sort("predicate").with_columns(block=pl.col("len").cum_sum() // rows)
    for block in numbered.partition_by("block") or [numbered]:
        yield [table.filter(pl.col("predicate").is_in(block["predicate"].implode())) for table in tables]


def counts_of(keys: Ints, size: int) -> Ints:
    """How often each number below `size` occurs."""
    counts = np.zeros(size, np.int64)
    for rows in blocks(len(keys)):
        np.add.at(counts, keys[rows], 1)
    return counts


def in_order_of(keys: Ints) -> Iterator[Ints]:
    """The rows of a stable sort, in at least one piece. The rows of one key are in one piece."""
    sample = np.sort(keys[:: max(_SORTED_BLOCKS * BLOCK_ROWS // _SAMPLES, 1)])
    cuts = np.setdiff1d(sample[_SAMPLES::_SAMPLES], sample[:1]).tolist()
    for low, high in zip([0, *cuts], [*cuts, np.iinfo(keys.dtype).max], strict=True):
        rows = np.concatenate(
            [np.flatnonzero((keys[own] >= low) & (keys[own] < high)) + own.start for own in blocks(len(keys))]
        )
        first, second = halves(keys[rows].astype(np.int64))
        yield rows[stable_order(first + 1, second)]
