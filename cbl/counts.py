"""The index's contexts as one table of (context, instance) counts, for categories and relations alike."""

from typing import NamedTuple

import numpy as np
import polars as pl

from ontology.arrays import marked
from ontology.facts import FACT
from ontology.identity import turned

INSTANCE = ["first", "second"]


class _Part(NamedTuple):
    """One of the index's tables, the number of its first context, and the columns of its INSTANCE."""

    rows: pl.DataFrame
    offset: int
    first: str
    second: str

    def read(self, wanted: np.ndarray) -> pl.DataFrame:
        context = pl.col("context") + self.offset
        rows = self.rows.filter(wanted)
        if self.first != self.second:  # two forms of one name are no pair
            rows = rows.filter(pl.col("first") != pl.col("second"))
        return rows.select(context, "count", "place", first=self.first, second=self.second)


class ContextCounts:
    """A name is the pair of itself and itself, and a reversed pair has a context of its own.

    The tables are the index's: `names`, `contexts`, `context_texts`, `pairs` and `pair_texts`.
    """

    def __init__(self, tables: dict[str, pl.DataFrame]) -> None:
        self.names = tables["names"].select("name", "key", "proper", "whole").rechunk()
        texts, pair_texts = tables["context_texts"]["text"], tables["pair_texts"]["text"]
        contexts, pairs = tables["contexts"], tables["pairs"]
        self._parts = [
            _Part(contexts, 0, "name", "name"),
            _Part(pairs, len(texts), "first", "second"),
            _Part(pairs, len(texts) + len(pair_texts), "second", "first"),
        ]
        reversed_texts = pl.select(turned(pl.lit(pair_texts))).to_series()
        self.patterns = pl.concat([texts, pair_texts, reversed_texts], rechunk=True)
        """The text of each context."""
        pair_totals = tables["pair_texts"]["pairs"]
        self.totals = pl.concat([tables["context_texts"]["names"], pair_totals, pair_totals], rechunk=True)
        """How many instances each context has."""

    def of_instances(self, instances: pl.DataFrame) -> pl.DataFrame:
        """Each row that has an INSTANCE, once for each of its occurrences: context, count and place."""
        firsts, seconds = (marked(self.names.height, instances[side].to_numpy()) for side in INSTANCE)
        near = (
            part.read(firsts[part.rows[part.first]] & seconds[part.rows[part.second]]) for part in self._parts
        )
        return instances.join(pl.concat(near), on=INSTANCE, maintain_order="left")

    def of_contexts(self, contexts: pl.DataFrame) -> pl.DataFrame:
        """Each row that has a `context`, once for each of its occurrences: INSTANCE, count and place."""
        wanted = marked(len(self.patterns), contexts["context"].to_numpy())
        found = (part.read(wanted[part.offset :][part.rows["context"]]) for part in self._parts)
        return contexts.join(pl.concat(found), on="context")

    def contexts_of(self, patterns: pl.DataFrame) -> pl.DataFrame:
        """Those rows whose `pattern` the index has, each with its `context`."""
        contexts = self.patterns.is_in(patterns["pattern"].implode()).arg_true()
        numbered = pl.DataFrame({"context": contexts, "pattern": self.patterns.gather(contexts)})
        return patterns.join(numbered, on="pattern")

    def instances_of(self, facts: pl.DataFrame) -> pl.DataFrame:
        """Those FACTS whose names the index has, each with its INSTANCE."""
        used = self.names.filter(
            pl.col("key").is_in(pl.concat([facts["subject"], facts["object"]]).implode())
        )
        second_key = pl.when(pl.col("object") == "").then("subject").otherwise("object")
        first, second = (
            key.replace_strict(used["key"], used["name"], default=None, return_dtype=pl.UInt32)
            for key in (pl.col("subject"), second_key)
        )
        return facts.select(*FACT, first=first, second=second).drop_nulls()

    def facts_of(self, instances: pl.DataFrame) -> pl.DataFrame:
        subjects, values = (self.names["key"].gather(instances[side]) for side in INSTANCE)
        is_pair = pl.col("first") != pl.col("second")
        return instances.with_columns(
            subject=subjects, object=pl.when(is_pair).then(values).otherwise(pl.lit(""))
        )
