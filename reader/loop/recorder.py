"""Spells names and quotes passages, so that a run can show its evidence without its index."""

from collections.abc import Mapping

import polars as pl

from ontology.facts import FACT, FACTS, Fact
from ontology.spilling import spilled
from reader.index.store import Index
from reader.kb.record import ALIASES, QUOTED_EVIDENCE
from reader.loop.policy import CITED


class Recorder:
    def __init__(self, index: Index, typed: dict[str, str]) -> None:
        self._index, self._typed = index, typed
        respelled = index.table("names").select("key", "spelling").filter(pl.col("key") != pl.col("spelling"))
        self._names = spilled(respelled.collect())

    def names(self, *keys: pl.Series, spellings: Mapping[str, str] | None = None) -> pl.DataFrame:
        """NAMES: a seed as typed, and others by `spellings` or else as the corpus usually spells them."""
        wanted = pl.concat(keys).unique().sort().to_frame("key").filter(pl.col("key") != "")
        spelled = wanted.join(
            self._names.filter(pl.col("key").is_in(wanted["key"].implode())),
            on="key",
            how="left",
            maintain_order="left",
        )
        given = pl.col("key").replace_strict(
            {**(spellings or {}), **self._typed}, default=None, return_dtype=pl.String
        )
        return spelled.with_columns(spelling=pl.coalesce(given, "spelling", "key"))

    def quoted(self, evidence: pl.DataFrame, aliases: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
        """QUOTED_EVIDENCE and ALIASES, from rows that have a place."""
        passages = self._index.quote(pl.concat([evidence["place"], aliases["place"]]))
        evidence, aliases = (
            rows.join(passages, on="place", how="left", maintain_order="left") for rows in (evidence, aliases)
        )
        evidence = evidence.with_columns(quotation=pl.when("states").then(pl.coalesce("quotation", "text")))
        aliases = aliases.rename({"text": "quotation"})
        return evidence.select(*QUOTED_EVIDENCE), aliases.select(*ALIASES)


def origins_table(entailed: dict[Fact, Fact]) -> pl.DataFrame:
    """ORIGINS: each entailed fact, with the `origin` that it follows from."""
    facts, origins = (pl.DataFrame(list(side), FACTS, orient="row") for side in (entailed, entailed.values()))
    return facts.with_columns(origin=origins.to_struct())


def entailment_evidence(origins: pl.DataFrame, cited: pl.DataFrame) -> pl.DataFrame:
    """CITED. A relation's statement is also quoted for what follows from it, such as its arguments' types."""
    best = cited.filter("states", pl.col("object") != "").select("place", "quotation", origin=pl.struct(FACT))
    best = best.unique("origin", keep="first")
    relation = pl.col("origin").struct.field("predicate")
    rows = origins.join(best, on="origin", how="left", maintain_order="left").with_columns(
        premises=pl.concat_list("origin"),
        pattern=pl.format("entailed by {}", relation),
        weight=1.0,
        source=pl.lit("ontology"),
        states=pl.col("place").is_not_null(),
        feature=relation,
    )
    return rows.select(*CITED).cast(CITED)
