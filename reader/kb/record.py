"""What the loop hands to the knowledge base after each iteration."""

from dataclasses import dataclass, field
from typing import NamedTuple

import polars as pl

from ontology.facts import BELIEFS, FACT_LIST, FACTS, PATTERNS

NAMES = pl.Schema({"key": pl.String(), "spelling": pl.String()})
SCORES = pl.Schema({**FACTS, "source": pl.String(), "score": pl.Float64()})
SUMS = pl.Schema({**FACTS, "bar": pl.Float64(), "amounts": pl.String()})
SOURCE_PATTERNS = pl.Schema({**PATTERNS, "feature": pl.String(), "source": pl.String()})
QUOTED_EVIDENCE = pl.Schema(
    {
        **FACTS,
        "source": pl.String(),
        "pattern": pl.String(),
        "feature": pl.String(),
        "weight": pl.Float64(),
        "quotation": pl.String(),  # null, like url and title, where no passage shows it (a rule, a spelling)
        "url": pl.String(),
        "title": pl.String(),
        "premises": FACT_LIST,
    }
)
REFUSALS = pl.Schema({**FACTS, "confidence": pl.Float64(), "reason": pl.String(), "detail": pl.String()})
CITATION = pl.Struct({"source": pl.String, "pattern": pl.String, "place": pl.UInt64, "states": pl.Boolean})
CANDIDATES = pl.Schema({**REFUSALS, **SUMS, "citations": pl.List(CITATION)})
LAPSES = pl.Schema({**FACTS, "count": pl.Int64()})
ORIGINS = pl.Schema({**FACTS, "origin": pl.Struct(FACTS)})
ALIASES = pl.Schema(
    {"alias": pl.String, "key": pl.String, "pattern": pl.String, "quotation": pl.String, "url": pl.String}
)


class Term(NamedTuple):
    name: str
    """A source's own terms are named "source: term"."""
    weight: float
    meaning: str


@dataclass(frozen=True)
class Workings:
    """How confidences came about: from the sources' scores, or as sums of weighted terms."""

    scores: pl.DataFrame = field(default_factory=SCORES.to_frame)

    sums: pl.DataFrame = field(default_factory=SUMS.to_frame)
    """`bar` is the confidence needed. `amounts` is a JSON list of the log-odds that each of `terms` adds."""

    terms: list[Term] = field(default_factory=list)


@dataclass(frozen=True)
class IterationRecord:
    number: int
    """0 holds the seeds."""

    beliefs: pl.DataFrame = field(default_factory=BELIEFS.to_frame)
    """All current beliefs. One that was current before and is missing here has been retracted."""

    names: pl.DataFrame = field(default_factory=NAMES.to_frame)
    """The usual spelling of every key in this record."""

    workings: Workings = field(default_factory=Workings)
    """Of the beliefs and the refused candidates."""

    evidence: pl.DataFrame = field(default_factory=QUOTED_EVIDENCE.to_frame)
    """Replaces the earlier evidence of the facts that it names, from this iteration on."""

    patterns: pl.DataFrame = field(default_factory=SOURCE_PATTERNS.to_frame)
    """All current patterns, wrappers and rules."""

    refusals: pl.DataFrame = field(default_factory=REFUSALS.to_frame)
    """Why each retracted belief, and each of the best other candidates, is not believed.

    `reason` is a short name to count by ("one source", "excluded", "inferred only"); `detail` is a sentence.
    """

    aliases: pl.DataFrame = field(default_factory=ALIASES.to_frame)
    """All current aliases: the facts of `alias` are kept under `key`."""

    stopped: dict[str, str] = field(default_factory=dict)
    """Each predicate that promoted nothing, and why."""

    stated: pl.DataFrame = field(default_factory=BELIEFS.to_frame)
    """All stated facts, even those that a verdict makes beliefs. `iteration` is when each was first kept."""

    lapses: pl.DataFrame = field(default_factory=LAPSES.to_frame)
    """How often the loop has retracted each fact, since its inputs last changed."""

    near_misses: pl.DataFrame = field(default_factory=REFUSALS.to_frame)
    """REFUSALS of the other candidates that are likelier than not. Nothing is learned from them."""

    candidates: pl.DataFrame | None = None
    """All the refused CANDIDATES. Only the iteration that a run ends with has them, since that takes time."""
