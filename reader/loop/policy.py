"""What differs between the default loop and the paper's."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import polars as pl

from ontology.agreement import Agreement
from ontology.constraints import Conflict
from ontology.facts import (
    EVIDENCE,
    FACT,
    FACTS,
    Fact,
    Findings,
    Knowledge,
    Source,
    among,
    quotes_passages,
    with_identity,
)
from reader.kb.record import SOURCE_PATTERNS, Workings
from reader.kb.store import Store
from reader.learn.learner import Learner
from reader.loop.givens import Givens

CITED = pl.Schema(
    {
        **EVIDENCE,
        "feature": pl.String(),
        "source": pl.String(),
        "states": pl.Boolean(),
        "quotation": pl.String(),
    }
)
"""With `states`: whether the passage says the fact, or is only the page that suggested it."""


@dataclass(frozen=True)
class Judgement:
    candidates: pl.DataFrame
    """FACTS, confidence, its bar, sources (those that agree), reason (null if it may be promoted),
    `is_stated` if a passage says it surely enough to keep it even so, and the shares `purity` and
    `labelled`, which measure drift."""
    evidence: pl.DataFrame
    """CITED, for those that may be promoted and some that came near."""
    patterns: pl.DataFrame
    """SOURCE_PATTERNS."""
    workings: Callable[[pl.DataFrame], Workings]
    """How the confidences of some of the candidates (FACTS) came about."""
    explain: Callable[[pl.DataFrame], pl.DataFrame]
    """CITED, for any of the candidates (FACTS)."""


class Support(NamedTuple):
    confidence: float
    sources: list[str]


class Policy(Protocol):
    sources: list[Source]
    """In the order in which they answer."""
    agreement: Agreement
    learner: Learner | None
    types_arguments: bool
    """Whether a relation brings its arguments' types with it, or needs them to be believed first."""

    def earlier_patterns(self, store: Store) -> pl.DataFrame:
        """The SOURCE_PATTERNS that the sources carry over from the iteration before."""

    def judge(self, findings: dict[str, Findings], knowledge: Knowledge) -> Judgement: ...

    def aliases(self, candidates: pl.DataFrame, givens: Givens, store: Store) -> pl.DataFrame:
        """FOUND: the aliases of the candidates that are fit for promotion, which have no `reason`."""

    def queue(self, fit: pl.DataFrame, learned: pl.DataFrame) -> pl.DataFrame:
        """The facts to admit, in order, given the fit candidates and the earlier beliefs."""

    def quota(self, beliefs: int) -> int:
        """How many new beliefs a predicate of this size may gain."""

    def overrules(self, fact: Fact, support: Support, conflicts: list[Conflict]) -> bool:
        """Whether a candidate is admitted in spite of its conflicts."""


def likeliest_first(candidates: pl.DataFrame) -> pl.DataFrame:
    """But categories before relations, which need their arguments' types."""
    return candidates.sort(pl.col("object") != "", -pl.col("confidence"), *FACTS)


def evidence_for(
    sources: list[Source], findings: dict[str, Findings], candidates: pl.DataFrame, facts: pl.DataFrame
) -> pl.DataFrame:
    """CITED for some of the candidates, by any source that speaks for them or that proposed them."""
    proposed = pl.concat(
        among(found.proposals, facts).select(*FACT, sources=pl.lit(name)) for name, found in findings.items()
    )
    agreeing = among(candidates.select(*FACT, "sources"), facts).explode("sources")
    asked = pl.concat([proposed, agreeing.drop_nulls()]).group_by(FACT).agg("sources").sort(FACT)
    return explanations(sources, findings, asked)[0]


def explanations(
    sources: list[Source], findings: dict[str, Findings], candidates: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The evidence of the sources that agree on each candidate, and all the sources' patterns."""
    evidence, patterns = [], []
    for source in sources:
        found = findings[source.name]
        rows = found.explain(candidates.filter(pl.col("sources").list.contains(source.name)).select(*FACTS))
        rows, own = (
            with_identity(table).with_columns(source=pl.lit(source.name)) for table in (rows, found.patterns)
        )
        states = pl.col("place").is_not_null() & quotes_passages(source)
        quotation = pl.col("quotation") if "quotation" in rows else pl.lit(None, pl.String)
        evidence.append(rows.with_columns(states=states, quotation=quotation).select(*CITED).cast(CITED))
        patterns += [
            table.select(*SOURCE_PATTERNS).cast(SOURCE_PATTERNS).drop_nulls("support")
            for table in (own, rows)
            if "support" in table
        ]
    distinct = pl.concat(patterns).unique(
        ["predicate", "feature", "source"], keep="first", maintain_order=True
    )
    return pl.concat(evidence), distinct
