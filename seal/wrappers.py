"""Every wrapper that a page could give, and the induction of those that known instances support.

A slot is the longest markup that brackets its fields. Instances in several slots of a page share less:
the markup that those slots have in common, which brackets the page's other like slots too.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from ontology.arrays import Columns, Flags, Ints, changes, mix, number, spread
from ontology.blocks import table_blocks
from ontology.spilling import spill_fields, spilled
from seal.wording import form, wrapper_parts

FEWEST_KNOWN = 2  # instances that a wrapper must bracket
SLOTS_PER_KNOWN_SLOT = 2  # a widened wrapper spans at most this many slots for each that has a known instance


@dataclass(frozen=True)
class Extractions(Columns):
    """What some wrappers extract: each distinct (`wrapper`, `instance`) with a `place` that shows it.

    Rows are sorted by wrapper. An instance is an item: a name or a pair.
    """

    wrapper: Ints
    instance: Ints
    place: Ints

    def count(self, flags: Flags) -> Ints:
        """For each row, how many rows of its wrapper are flagged."""
        starts = np.flatnonzero(changes(self.wrapper))
        return np.repeat(np.add.reduceat(flags, starts, dtype=np.int32), np.diff(starts, append=len(flags)))


class Groups:
    """Finds the rows that have any of some small integer keys."""

    def __init__(self, keys: Ints, size: int) -> None:
        rows = csr_array(
            (np.ones(len(keys), bool), (keys.astype(np.int32), np.arange(len(keys), dtype=np.int32))),
            shape=(size, len(keys)),
        )
        self._bounds, self._rows = spilled([rows.indptr, rows.indices])

    def __getitem__(self, keys: Ints) -> tuple[Ints, Ints]:
        """Each such row, after the position of its key in `keys`."""
        starts = self._bounds[keys]
        counts = self._bounds[keys + 1] - starts
        return np.repeat(np.arange(len(keys)), counts), self._rows[spread(starts, counts)]


class Wrappers:
    """Wrappers are numbered: first the slots, then the families of like slots.

    `fields` has slot (a row of `slots`), name and place; `slots` has slot, document, kind, left, right,
    header and heading; `documents` has a url in each document's row.
    """

    def __init__(
        self, fields: pl.DataFrame, slots: pl.DataFrame, documents: pl.DataFrame, name_count: int
    ) -> None:
        self.slots, self._urls = spilled(slots), spilled(documents["url"].fill_null(""))
        self.slot, self.name, self.place = (
            spilled(fields[column].to_numpy().astype(np.int64)) for column in ("slot", "name", "place")
        )
        family, first = number(
            np.concatenate([own.select(_family()).hash_rows() for own in table_blocks(slots)])
        )
        self.family = family + slots.height
        self.example = np.concatenate([np.arange(slots.height), first])  # a slot of each wrapper
        self._document = slots["document"].to_numpy()[self.example]
        of_slots = np.append(np.arange(slots.height), self.family)  # each slot's narrow and widened wrapper
        self.breadth = np.bincount(of_slots)  # how many slots each wrapper spans
        self._slots_of = Groups(of_slots, len(self.example))
        self._by_slot, self._by_name = Groups(self.slot, slots.height), Groups(self.name, name_count)
        spill_fields(self)

    def fields_of(self, wrappers: Ints) -> tuple[Ints, Ints]:
        """Each field of these wrappers, after its wrapper's position in `wrappers`."""
        which, slots = self._slots_of[wrappers]
        within, fields = self._by_slot[slots % max(self.slots.height, 1)]
        return which[within], fields

    def induce(self, known: Ints) -> Ints:
        """The wrappers that bracket enough of these names."""
        _, fields = self._by_name[known]
        slot = self.slot[fields]
        return supported(slot, self.family[slot], self.name[fields], lambda family: self.breadth[family])

    def extract(self, wrappers: Ints) -> Extractions:
        which, fields = self.fields_of(wrappers)
        return distinct(Extractions(wrappers[which], self.name[fields], self.place[fields]))

    def document(self, wrappers: Ints) -> Ints:
        return self._document[wrappers]

    def parts(self, wrappers: Ints, blank: str = "_") -> pl.DataFrame:
        narrow = pl.Series(wrappers < self.slots.height)
        left, right = (pl.when(narrow).then(side).otherwise(_unlinked(side)) for side in ("left", "right"))
        run = pl.when(left == ", ").then(pl.lit("…")).otherwise(pl.lit(""))
        slots = self.slots[self.example[wrappers]].with_columns(
            url=self._urls.gather(self.document(wrappers))
        )
        return slots.select(
            wrapper_parts(
                form=form(run + left, blank, right + run),
                header=pl.when(pl.lit(narrow) | (pl.col("kind") == "column")).then("header"),
                heading=pl.when(narrow).then("heading"),
                scope=pl.when(~narrow).then(pl.lit("page")),
                page="url",
            )
        )

    def on_pages(self, urls: pl.Series) -> Ints:
        return np.flatnonzero(self._urls.is_in(urls.implode()).to_numpy()[self._document])


def supported(narrow: Ints, wide: Ints, instance: Ints, breadth: Callable[[Ints], Ints]) -> Ints:
    """The wrappers induced by occurrences of known instances, each under a narrow and a widened wrapper."""
    slots, known = _count_distinct(narrow, instance)
    families, known_in_family = _count_distinct(wide, instance)
    _, known_slots = _count_distinct(wide, narrow)
    widened = (known_in_family >= FEWEST_KNOWN) & (known_slots > 1)
    widened &= known_slots * SLOTS_PER_KNOWN_SLOT >= breadth(families)
    return np.concatenate([slots[known >= FEWEST_KNOWN], families[widened]])


def distinct(found: Extractions) -> Extractions:
    return found[_first_of_each(found.wrapper, found.instance)]


def _count_distinct(keys: Ints, values: Ints) -> tuple[Ints, Ints]:
    return np.unique(keys[_first_of_each(keys, values)], return_counts=True)


def _first_of_each(*columns: Ints) -> Ints:
    return pl.Series(mix(*columns)).arg_unique().to_numpy()


def _unlinked(side: str) -> pl.Expr:
    """Markup without what differs between like slots: a link around the whole field, and what follows it."""
    link_goes_on = pl.col("right").str.ends_with("…</a>")
    if side == "left":
        return pl.when(link_goes_on).then("left").otherwise(pl.col("left").str.strip_suffix("<a>"))
    return pl.when(link_goes_on).then(pl.lit("…</a>")).otherwise(pl.lit(""))


def _family() -> list[pl.Expr]:
    """Like slots agree in these. Rows and runs are alike only within a block, columns by header."""
    kind = pl.col("kind")
    return [
        pl.col("document"),
        kind,
        _unlinked("left").alias("left"),
        _unlinked("right").alias("right"),
        pl.when(kind == "column").then("header").alias("header"),
        pl.when((kind == "row") | (kind == "run") | ((kind == "column") & (pl.col("header") == "")))
        .then("block")
        .alias("block"),
        pl.when((kind == "column") & (pl.col("header") == "")).then("slot").alias("slot"),
    ]
