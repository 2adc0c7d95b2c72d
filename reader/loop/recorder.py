"""Spells names and quotes passages, so that a run can show its evidence without its index."""

import polars as pl

from ontology.facts import FACT, Fact
from reader.index.store import Index
from reader.kb.record import ALIASES, QUOTED_EVIDENCE
from reader.loop.policy import CITED


class Recorder:
    def __init__(self, index: Index, typed: dict[str, str]) -> None:
        self._index, self._typed = index, typed
        self._names = index.table("names").select("key", "spelling").collect()

    def names(self, *keys: pl.Series) -> pl.DataFrame:
        """NAMES: as the corpus usually spells each, or else as the user typed it."""
        wanted = pl.concat(keys).unique().sort().to_frame("key").filter(pl.col("key") != "")
        spelled = wanted.join(
            self._names.filter(pl.col("key").is_in(wanted["key"].implode())),
            on="key",
            how="left",
            maintain_order="left",
        )
        return spelled.with_columns(pl.col("spelling").fill_null(pl.col("key").replace(self._typed)))

    def quoted(self, evidence: pl.DataFrame, aliases: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
        """QUOTED_EVIDENCE and ALIASES, from rows that have a place."""
        passages = self._index.quote(pl.concat([evidence["place"], aliases["place"]])).rename(
            {"text": "quotation"}
        )
        evidence, aliases = (
            rows.join(passages, on="place", how="left", maintain_order="left") for rows in (evidence, aliases)
        )
        evidence = evidence.with_columns(pl.when("states").then("quotation"))
        return evidence.select(*QUOTED_EVIDENCE), aliases.select(*ALIASES)


def entailment_evidence(entailed: dict[Fact, Fact]) -> pl.DataFrame:
    """CITED"""
    facts, origins = (
        pl.DataFrame(list(side), dict.fromkeys(FACT, pl.String), orient="row")
        for side in (entailed, entailed.values())
    )
    rows = facts.with_columns(
        origins.select(premises=pl.concat_list(pl.struct(FACT))).to_series(),
        pattern=pl.format("entailed by {}", origins["predicate"]),
        weight=1.0,
        place=None,
        source=pl.lit("ontology"),
        states=False,
        feature=origins["predicate"],
    )
    return rows.select(*CITED).cast(CITED)
