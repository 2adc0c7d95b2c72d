"""Set expansion: more names like a few given ones, from the lists and tables that hold them."""

import numpy as np
import polars as pl

from ontology.arrays import number
from ontology.notes import DOCUMENT_OF_PLACE
from seal.walk import walk
from seal.wrappers import FEWEST_KNOWN

ENOUGH_WRAPPERS = 200  # with this many that hold two seeds, those that hold one are not read


def expand_names(seeds: pl.Series, fields: pl.LazyFrame) -> pl.DataFrame:
    """name, score, lists, shared and document, best first and without the `seeds`, from an index's fields.

    `lists` counts the slots that hold the name with a seed, `shared` is the most seeds that one of them
    holds, and `document` has the slot that counts most.
    """
    is_seed = pl.col("name").is_in(seeds.implode())
    slots = fields.filter(is_seed).group_by("slot").agg(shared=pl.col("name").n_unique()).collect()
    strong = slots.filter(pl.col("shared") >= FEWEST_KNOWN)
    slots = strong if strong.height >= ENOUGH_WRAPPERS else slots
    found = (
        fields.filter(pl.col("slot").is_in(slots["slot"].implode()))
        .unique(["slot", "name"], keep="first", maintain_order=True)
        .join(slots.lazy(), on="slot", maintain_order="left")
        .with_columns(document=DOCUMENT_OF_PLACE, known=is_seed)
        .collect()
    )
    wrapper, wrapper_rows = number(found["slot"].to_numpy())
    instance, instance_rows = number(found["name"].to_numpy())
    document, _ = number(found["document"].to_numpy()[wrapper_rows])
    _, handed = walk(wrapper, instance, document, found["known"].to_numpy()[instance_rows])

    # The plain walk lets "A and B" outweigh a table that holds every seed.
    weight = (handed * np.sqrt(np.bincount(wrapper)))[wrapper] * found["shared"].to_numpy() ** 2
    reached = np.bincount(instance, weight)
    return (
        found.with_columns(weight=weight, score=reached[instance] / reached.max(initial=0))
        .filter(~pl.col("known"))
        .group_by("name")
        .agg(
            pl.col("score").first(),
            pl.len().alias("lists"),
            pl.col("shared").max(),
            pl.col("document").get(pl.col("weight").arg_max()),
        )
        .sort("score", "name", descending=[True, False])
    )
