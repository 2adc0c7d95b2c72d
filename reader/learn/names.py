"""Which of the index's names may be instances, and how well the corpus attests each."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from ontology.arrays import Flags, Ints, locate
from ontology.hashing import hash_texts
from ontology.names import Names
from ontology.notes import Notes
from ontology.spilling import spilled
from reader.learn import settings
from reader.text.words import NAME_SUFFIXES

_TWO_THINGS = r"[,/]"  # "Lyon, France"
_SUFFIX = f", (?:{'|'.join(map(re.escape, sorted(NAME_SUFFIXES)))})$"
_NUMBERED = r"^\d+ | \d+$"  # "2 pianos", but also "Apollo 11"


@dataclass(frozen=True)
class JudgedNames(Names):
    descriptive: Flags
    """Several words in lower case that no link or title vouches for: "feral goat"."""
    mentions: Ints

    def rows(self, keys: pl.Series) -> Ints:
        """The number of each name, usable or not, or -1."""
        hashes, order = self._by_hash
        rows = np.full(len(keys), -1)
        is_given = keys.is_not_null().to_numpy()
        wanted = hash_texts(keys.drop_nulls())
        in_order = np.argsort(wanted)  # a search in order stays within the cache
        found, which = locate(hashes, wanted[in_order])
        rows[np.flatnonzero(is_given)[in_order[which]]] = order[found]
        return rows

    @cached_property
    def _by_hash(self) -> tuple[Ints, Ints]:
        """As in the index, a name's 64-bit hash stands for it."""
        order = np.argsort(hashes := hash_texts(self.keys)).astype(np.int32)
        return spilled(hashes[order]), spilled(order)


def read_names(index: Notes, given: pl.Series) -> JudgedNames:
    """The `given` keys are the user's own, and usable whatever their counts."""
    slots = index.table("slots").filter(pl.col("kind") != "run")
    in_markup = (
        index.table("fields")
        .join(slots.select("slot", link=pl.col("left").str.ends_with("<a>")), on="slot")
        .group_by("name")
        .agg(listed=pl.len(), linked=pl.col("link").any())
    )
    names = index.table("names").join(in_markup, on="name", how="left", maintain_order="left")
    defining = index.table("hearst").filter(pl.col("pattern") != "the X of Y")
    names = names.join(
        defining.select("name", defined=True).unique(), on="name", how="left", maintain_order="left"
    )
    names = names.with_columns(pl.col("listed").fill_null(0), pl.col("linked", "defined").fill_null(False))
    first_word = pl.when(~pl.col("proper")).then(pl.col("key").str.splitn(" ", 2).struct[0])
    is_phrase = pl.col("key").str.contains(" ", literal=True)
    cohesion = pl.col("mentions") / ((pl.col("mentions") * is_phrase).sum().over(first_word) + 1)
    is_vouched = pl.col("linked") | (pl.col("titles") > 0)
    is_term = pl.col("proper") | ~is_phrase | is_vouched | (cohesion > settings.LEAST_COHESION)
    is_name = pl.col("whole") & is_term & ~pl.col("key").str.replace(_SUFFIX, "").str.contains(_TWO_THINGS)
    is_name &= ~pl.col("key").str.contains(_NUMBERED) | (
        pl.col("proper") & (pl.col("defined") | (pl.col("titles") > 0))
    )
    # Seen once, these are mostly a name and its owner: "France's Areva", "Chiefs of the NFL".
    is_defined = pl.col("defined") & ~pl.col("key").str.contains(r"'s \p{Lu}| of the ")
    repeated = pl.col("proper") & (pl.col("mentions") > 1)
    attested = pl.col("documents") + pl.col("listed") + settings.TITLE_DOCUMENTS * pl.col("titles")
    table = names.select(
        "key",
        "proper",
        "mentions",
        descriptive=is_phrase & ~is_vouched & (pl.col("spelling") == pl.col("spelling").str.to_lowercase()),
        attested=attested.cast(pl.Float32),
        usable=(is_name & ((attested > 1) | repeated | is_defined)) | pl.col("key").is_in(given.implode()),
    ).collect()
    columns = ("proper", "usable", "attested", "descriptive", "mentions")
    return JudgedNames(
        spilled(table["key"].rechunk()), *(spilled(table[name].to_numpy()) for name in columns)
    )
