"""What each weighed source sees of a name."""

import numpy as np
import polars as pl

from ontology.model import Ontology
from reader.index.store import Index
from reader.syphon.labels import label_keys, last_word
from reader.syphon.patterns import RELIABILITY
from reader.weighing.names import Names
from reader.weighing.tally import Sightings
from seal.wrappers import Wrappers

ONCE = pl.lit(1.0).alias("weight")
NOWHERE = pl.lit(None, pl.UInt64).alias("place")
ENDING_LETTERS = 4
DOCUMENTS_PER_HIT = 10
LEAST_BORNE_OUT = 0.25
SILENCE = "_ is often mentioned"  # only ever counts against a name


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
    hits = index.table("hearst").select(
        "label",
        "place",
        item=pl.col("name").cast(pl.Int64),
        weight=odds,
        is_of=pl.col("pattern") == "the X of Y",
    )
    return names.only_usable(hits.collect(), "item")


def labels_in_names(ontology: Ontology, names: Names, hits: pl.DataFrame) -> pl.DataFrame:
    """Like `hearst_hits`, for proper names that hold their own label: "Wabash River", "University of Leeds".

    A label counts only if the text bears it out. It calls most "… Town" a club.
    """
    proper = np.flatnonzero(names.usable & names.proper)
    table = pl.DataFrame({"item": proper, "key": names.keys.gather(proper)})
    terms = label_keys(ontology.categories)["term"].implode()
    called = hits.with_columns(said=last_word("label"))
    parts = []
    for head in (r"^(\w+) of ", r" (\w+)$"):
        named = table.select("item", label=pl.col("key").str.extract(head).str.to_lowercase())
        named = named.filter(pl.col("label").is_in(terms))
        shares = (
            named.join(called.drop("label"), on="item")
            .group_by("label", "item")
            .agg(share=(pl.col("said") == pl.col("label")).mean())
        )
        borne_out = shares.filter((pl.col("share") > 0).mean().over("label") >= LEAST_BORNE_OUT)
        parts.append(named.join(borne_out, on="label", how="semi", maintain_order="left"))
    return pl.concat(parts).select("label", NOWHERE, "item", ONCE, is_of=False)


def labels(hits: pl.DataFrame, names: Names, self_named: pl.Series) -> Sightings:
    """What the text says a name is. That a much-used name is never said to be anything counts too."""
    head = last_word("label")
    is_a = pl.when(head.str.contains("^[aeio]")).then("_ is an " + head).otherwise("_ is a " + head)
    # "The city of Lyon" names a kind and "the history of Lyon" does not, so these are weighed apart.
    pattern = pl.when("is_of").then("the " + head + " of _").otherwise(is_a)
    frequent = np.flatnonzero(names.usable & (names.attested >= DOCUMENTS_PER_HIT / 2))
    silence = pl.DataFrame({"item": frequent, "weight": names.attested[frequent] / DOCUMENTS_PER_HIT})
    silence = silence.filter(~pl.col("item").is_in(self_named.implode()))
    rows = [
        hits.select("item", "weight", "place", pattern=pattern),
        silence.with_columns(NOWHERE, pattern=pl.lit(SILENCE)),
    ]
    return Sightings.of_patterns(pl.concat(rows, how="vertical_relaxed"))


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
            single.filter(pl.col("key").str.len_chars() > ENDING_LETTERS + 1).select(
                "item", pattern=case + pl.col("key").str.tail(ENDING_LETTERS)
            ),
        ]
    )
    return Sightings.of_patterns(rows.filter(pl.col("pattern").is_duplicated()).with_columns(ONCE, NOWHERE))
