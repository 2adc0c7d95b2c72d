"""What each weighed source sees of a name."""

import numpy as np
import polars as pl

from reader.index.store import Index
from reader.syphon.labels import last_word
from reader.syphon.patterns import RELIABILITY
from reader.weighing.names import Names
from reader.weighing.tally import Sightings
from seal.wrappers import Wrappers

ONCE = pl.lit(1.0).alias("weight")
NOWHERE = pl.lit(None, pl.UInt64).alias("place")
ENDING_LETTERS = 4


def contexts(index: Index, names: Names) -> Sightings:
    table = index.table("contexts").select(item="name", feature="context", weight="count", place="place")
    texts = index.table("context_texts").select("text").collect().to_series()
    return Sightings(names.only_usable(table.collect(), "item"), texts.gather)


def lists(wrappers: Wrappers, names: Names) -> Sightings:
    table = pl.DataFrame({"item": wrappers.name, "feature": wrappers.slot, "place": wrappers.place})
    table = names.only_usable(table, "item").filter(pl.struct("item", "feature").is_first_distinct())
    return Sightings(table.with_columns(ONCE), wrappers.describe)


def headers(wrappers: Wrappers, names: Names) -> Sightings:
    """Wrappers that hold across pages: a column's header, a row's label or a list's heading."""
    markup = pl.format("{}_{}", "left", "right")
    pattern = (
        pl.when(pl.col("header") != "")
        .then(pl.format('{} for "{}" on any page', markup, "header"))
        .when(pl.col("heading") != "")
        .then(pl.format('{} under "{}" on any page', markup, "heading"))
    )
    slots = wrappers.slots.with_row_index("row").filter(pl.col("kind") != "run")
    slots = slots.select("row", "document", pattern=pattern).drop_nulls()
    slots = slots.filter(pl.col("document").n_unique().over("pattern") > 1)
    fields = pl.DataFrame(
        {"item": wrappers.name, "row": wrappers.slot.astype(np.uint32), "place": wrappers.place}
    )
    rows = names.only_usable(fields, "item").join(slots, on="row", maintain_order="left")
    return Sightings.of_patterns(rows.with_columns(ONCE))


def hearst_hits(index: Index, names: Names) -> pl.DataFrame:
    """item, label, place, and a weight by how reliable the hit's pattern is."""
    reliability = pl.col("pattern").cast(pl.String).replace_strict(RELIABILITY, return_dtype=pl.Float64)
    odds = (reliability / (1 - reliability)).sqrt() / 1.5
    hits = index.table("hearst").select("label", "place", item=pl.col("name").cast(pl.Int64), weight=odds)
    return names.only_usable(hits.collect(), "item")


def labels(hits: pl.DataFrame) -> Sightings:
    return Sightings.of_patterns(hits.with_columns(pattern="_ is a " + last_word("label")))


def spellings(names: Names) -> Sightings:
    usable = np.flatnonzero(names.usable)
    table = pl.DataFrame({"item": usable, "key": names.keys.gather(usable), "proper": names.proper[usable]})
    words = pl.col("key").str.split(" ")
    phrases, single = (table.filter((words.list.len() > 1) == wanted) for wanted in (True, False))
    case = pl.when("proper").then(pl.lit("A…")).otherwise(pl.lit("…"))
    rows = pl.concat(
        [
            phrases.select("item", pattern="… " + words.list.last()),
            phrases.select("item", pattern=words.list.first() + " …"),
            single.select("item", pattern=case + pl.col("key").str.tail(ENDING_LETTERS)),
        ]
    )
    return Sightings.of_patterns(rows.filter(pl.col("pattern").is_duplicated()).with_columns(ONCE, NOWHERE))
