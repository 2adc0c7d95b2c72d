"""Set expansion: more names like a few given ones, from the lists and tables that hold them together."""

import numpy as np
import polars as pl

from seal.arrays import number
from seal.walk import walk
from seal.wrappers import FEWEST_KNOWN, Wrappers

_DOCUMENT = (pl.col("place") // 2**32).cast(pl.UInt32)


def expand_names(
    seeds: list[int], fields: pl.LazyFrame, slots: pl.LazyFrame, documents: pl.LazyFrame
) -> pl.DataFrame:
    """name, score, lists (how many wrappers extract it) and one `document`, best first, without the seeds.

    Only the documents that hold two of the seeds are read.
    """
    pages = (
        fields.filter(pl.col("name").is_in(pl.Series(seeds, dtype=pl.UInt32).implode()))
        .group_by(document=_DOCUMENT)
        .agg(pl.col("name").n_unique())
        .filter(pl.col("name") >= FEWEST_KNOWN)
        .collect()["document"]
    )
    near = slots.filter(pl.col("document").is_in(pages.implode())).collect()
    held = fields.filter(pl.col("slot").is_in(near["slot"].implode())).collect()
    held = held.with_columns(slot=near["slot"].search_sorted(held["slot"]))
    names = max([*seeds, held["name"].to_numpy().max(initial=0)]) + 1
    wrappers = Wrappers(held, near, documents.collect(), names)
    found = wrappers.extract(wrappers.induce(np.array(seeds, np.int64)))

    wrapper, wrapper_rows = number(found.wrapper)
    instance, rows = number(found.instance)
    known = np.isin(found.instance[rows], seeds)
    document, _ = number(wrappers.document(found.wrapper[wrapper_rows]))
    scores, handed = walk(wrapper, instance, document, known)
    table = pl.DataFrame(
        {"name": found.instance, "score": scores[instance], "place": found.place, "weight": handed[wrapper]}
    )
    return (
        table.filter(~known[instance])
        .group_by("name")
        .agg(
            pl.col("score").first(),
            lists=pl.col("place").n_unique(),
            document=_DOCUMENT.get(pl.col("weight").arg_max()),
        )
        .sort("score", "name", descending=[True, False])
    )
