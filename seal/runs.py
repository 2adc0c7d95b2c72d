"""Comma runs in running text: "Lyon, Nice and Lille" is a list without markup."""

import numpy as np
import polars as pl

from ontology.arrays import changes

FEWEST_WITHOUT_CONJUNCTION = 4  # "Austin, Texas, United States" is an address


def note_runs(listed: pl.DataFrame) -> pl.DataFrame:
    """(run, name, sentence) for the stretches of the text's lists that are all proper or all common.

    `listed` has list, name, sentence, proper and conjoined.
    """
    opens = changes(listed["list"].to_numpy(), listed["proper"].to_numpy())
    run = np.cumsum(opens) - 1
    closed = np.bincount(run, listed["conjoined"].to_numpy() & ~opens) > 0
    kept = closed | (np.bincount(run) >= FEWEST_WITHOUT_CONJUNCTION)
    runs = pl.Series("run", (np.cumsum(kept) - 1)[run[kept[run]]], pl.UInt32)
    return listed.filter(kept[run]).select(runs, "name", "sentence")
