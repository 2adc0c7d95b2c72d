"""Which of the index's names may be instances, and how well the corpus attests each."""

import re
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from ontology.arrays import Flags, Ints, marked
from ontology.blocks import counts_of
from ontology.names import Names
from ontology.notes import Notes
from ontology.spilling import spilled, spooled
from reader.learn import settings
from reader.text.words import NAME_SUFFIXES

_TWO_THINGS = r"[,/]"  # "Lyon, France"
_SUFFIX = f", (?:{'|'.join(map(re.escape, sorted(NAME_SUFFIXES)))})$"
_NUMBERED = r"^\d+ | \d+$"  # "2 pianos", but also "Apollo 11"
_IS_PHRASE = pl.col("key").str.contains(" ", literal=True)
_FIRST_WORD = pl.when(~pl.col("proper")).then(pl.col("key").str.splitn(" ", 2).struct[0]).alias("first_word")


@dataclass(frozen=True)
class JudgedNames(Names):
    descriptive: Flags
    """Several words in lower case that no link or title vouches for: "feral goat"."""
    mentions: Ints


def read_names(index: Notes, given: pl.Series) -> JudgedNames:
    """The `given` keys are the user's own, and usable whatever their counts."""
    slots = index.table("slots").filter(pl.col("kind") != "run")
    in_markup = index.table("fields").join(
        slots.select("slot", link=pl.col("left").str.ends_with("<a>")), on="slot"
    )
    defining = index.table("hearst").filter(pl.col("pattern") != "the X of Y").select("name").collect()
    name, is_link = (column.to_numpy() for column in in_markup.select("name", "link").collect())
    size = index.table("names").select(pl.len()).collect().item()
    known = {
        "listed": counts_of(name, size).astype(np.uint32),
        "linked": marked(size, name[is_link]),
        "defined": marked(size, defining["name"].to_numpy()),
    }
    begun = pl.concat(index.parts("names", _mentions_by_first_word)).group_by("first_word").sum()
    table = spooled(index.parts("names", partial(_judged, pl.DataFrame(known), begun, given)))
    columns = ("proper", "usable", "attested", "descriptive", "mentions")
    return JudgedNames(spilled(table["key"]), *(spilled(table[name].to_numpy()) for name in columns))


def _mentions_by_first_word(names: pl.LazyFrame) -> pl.DataFrame:
    """Of the phrases in lower case."""
    phrases = names.filter(_IS_PHRASE, ~pl.col("proper"))
    return phrases.group_by(_FIRST_WORD).agg(begun=pl.col("mentions").sum()).collect()


def _judged(known: pl.DataFrame, begun: pl.DataFrame, given: pl.Series, part: pl.LazyFrame) -> pl.DataFrame:
    names = (
        part.with_columns(_FIRST_WORD)
        .join(begun.lazy(), on="first_word", how="left", maintain_order="left")
        .collect()
    )
    names = names.hstack(known[names["name"]])
    cohesion = pl.col("mentions") / (pl.col("begun").fill_null(0) + 1)
    is_vouched = pl.col("linked") | (pl.col("titles") > 0)
    is_term = pl.col("proper") | ~_IS_PHRASE | is_vouched | (cohesion > settings.LEAST_COHESION)
    is_name = pl.col("whole") & is_term & ~pl.col("key").str.replace(_SUFFIX, "").str.contains(_TWO_THINGS)
    is_name &= ~pl.col("key").str.contains(_NUMBERED) | (
        pl.col("proper") & (pl.col("defined") | (pl.col("titles") > 0))
    )
    # Seen once, these are mostly a name and its owner: "France's Areva", "Chiefs of the NFL".
    is_defined = pl.col("defined") & ~pl.col("key").str.contains(r"'s \p{Lu}| of the ")
    repeated = pl.col("proper") & (pl.col("mentions") > 1)
    attested = pl.col("documents") + pl.col("listed") + settings.TITLE_DOCUMENTS * pl.col("titles")
    return names.select(
        "key",
        "proper",
        "mentions",
        descriptive=_IS_PHRASE & ~is_vouched & (pl.col("spelling") == pl.col("spelling").str.to_lowercase()),
        attested=attested.cast(pl.Float32),
        usable=(is_name & ((attested > 1) | repeated | is_defined)) | pl.col("key").is_in(given.implode()),
    )
