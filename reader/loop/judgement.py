"""What an integrator makes of the sources' findings."""

from dataclasses import dataclass
from typing import Protocol

import polars as pl

from ontology.facts import EVIDENCE, FACTS, Findings
from reader.kb.record import SOURCE_PATTERNS

CIRCUMSTANTIAL = ("spelling", "topic", "rules")  # sources that cite no passage that states the fact
CITED = pl.Schema({**EVIDENCE, "source": pl.String()})


@dataclass(frozen=True)
class Judgement:
    candidates: pl.DataFrame
    """FACTS, confidence, sources (those that agree) and reason (null if it may be promoted)."""
    scores: pl.DataFrame
    """SCORES of the candidates."""
    evidence: pl.DataFrame
    """CITED, for those that may be promoted and some that came near."""
    patterns: pl.DataFrame
    """SOURCE_PATTERNS."""


class Integrator(Protocol):
    revises: bool
    """Whether it judges old beliefs again, merges aliases and tells senses apart."""

    def judge(self, findings: dict[str, Findings], beliefs: pl.DataFrame) -> Judgement: ...


def explanations(
    findings: dict[str, Findings], candidates: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The evidence of the sources that agree on each candidate, and all the sources' patterns."""
    evidence, patterns = [], []
    for name, found in findings.items():
        rows = found.explain(candidates.filter(pl.col("sources").list.contains(name)).select(*FACTS))
        rows, own = (table.with_columns(source=pl.lit(name)) for table in (rows, found.patterns))
        evidence.append(rows.select(*CITED).cast(CITED))
        patterns += [
            table.select(*SOURCE_PATTERNS).cast(SOURCE_PATTERNS)
            for table in (own, rows)
            if "support" in table
        ]
    distinct = pl.concat(patterns).unique(
        ["predicate", "pattern", "source"], keep="first", maintain_order=True
    )
    return pl.concat(evidence), distinct
