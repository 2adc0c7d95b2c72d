"""Work that is done a block at a time, or on disk, gives what it would all at once in memory."""

import numpy as np
import polars as pl
import pytest

from ontology import blocks, spilling
from ontology.arrays import pair


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_ROWS", 32)
    monkeypatch.setattr(spilling, "FEWEST_BYTES", 64)


@pytest.mark.parametrize("seed", range(30))
def test_pieces_are_those_of_a_stable_sort_and_split_no_key(seed):
    chance = np.random.default_rng(seed)
    singles = chance.integers(chance.choice([1, 5, 2000]), size=chance.choice([0, 1, 33, 1000]))
    keys = pair(singles, singles % 3) if seed % 2 else singles.astype(np.uint32)
    pieces = list(blocks.in_order_of(keys))
    assert np.concatenate(pieces).tolist() == np.argsort(keys, kind="stable").tolist()
    assert sum(len(set(keys[piece])) for piece in pieces) == len(set(keys))
    assert blocks.counts_of(singles, 2000).tolist() == np.bincount(singles, minlength=2000).tolist()


@pytest.mark.parametrize("sizes", [[0], [0, 0], [1], [0, 200, 0, 3], [500, 500]])
def test_spooled_tables_are_joined_whatever_their_sizes(sizes, tmp_path):
    numbers = [pl.DataFrame({"row": np.arange(size)}) for size in sizes]
    tables = [table.with_columns(text=pl.format("the name of row {}", "row")) for table in numbers]
    with spilling.spilling_to(tmp_path):
        assert spilling.spooled(tables).equals(pl.concat(tables))
        assert spilling.spooled_numbers(numbers).equals(pl.concat(numbers))
        assert spilling.spilled(pl.concat(tables)).equals(pl.concat(tables))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("seed", range(10))
def test_blocks_of_predicates_hold_every_row_and_split_no_predicate(seed):
    chance = np.random.default_rng(seed)
    tables = [
        pl.DataFrame({"predicate": chance.integers(9, size=size)}).cast(pl.String).with_row_index()
        for size in chance.choice([0, 3, 100], 3)
    ]
    found = list(blocks.predicate_blocks(tables, 20))
    for table, parts in zip(tables, zip(*found, strict=True), strict=True):
        assert pl.concat(parts).sort("index").equals(table)
    names = [name for block in found for name in sorted(set(pl.concat(block)["predicate"]))]
    assert names == sorted(set(pl.concat(tables)["predicate"]))
