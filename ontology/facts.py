"""What sources, the integrator and the knowledge base say to each other.

Facts travel in Polars tables. `subject` and `object` hold the keys of names ("guinea pig" for
"Guinea pigs"), and `object` is empty for a category.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import polars as pl

from ontology.arrays import Floats
from ontology.fact import Fact as Fact

FACT = list(Fact._fields)
FACTS = pl.Schema(dict.fromkeys(FACT, pl.String))
FACT_LIST = pl.List(pl.Struct(FACTS))

BELIEFS = pl.Schema(
    {
        **FACTS,
        "confidence": pl.Float64(),
        "iteration": pl.Int64(),  # when it was promoted; 0 for a seed
        "sources": pl.List(pl.String),  # those that agree on it
    }
)

IS_GIVEN = pl.col("sources").list.first().is_in(["seed", "user"])
"""Of BELIEFS: whether the ontology or a verdict gave it, so that it was not learned."""

PROPOSALS = pl.Schema({**FACTS, "score": pl.Float64()})  # the source's own probability, 0 to 1

PATTERNS = pl.Schema(
    {
        "predicate": pl.String(),
        "pattern": pl.String(),  # a text pattern, wrapper, class label, spelling or rule, as people read it
        "score": pl.Float64(),
        "support": pl.Int64(),  # how many beliefs taught it; 0 if the ontology gave it
        "supporters": FACT_LIST,  # the earliest few of those beliefs
    }
)

EVIDENCE = pl.Schema(
    {
        **FACTS,
        "pattern": pl.String(),
        "weight": pl.Float64(),  # orders one source's evidence for one fact, strongest highest
        "place": pl.UInt64(),  # the index's passage that shows it; null if no passage does
        "premises": FACT_LIST,  # beliefs that must all hold for this evidence to count
    }
)


def among(table: pl.DataFrame, facts: pl.DataFrame) -> pl.DataFrame:
    """The rows about these FACTS. The join is slow, so it sees only their predicates' rows."""
    own = table.filter(pl.col("predicate").is_in(facts["predicate"].unique().implode()))
    return own.join(facts, on=FACT, how="semi", maintain_order="left")


def with_identity(table: pl.DataFrame) -> pl.DataFrame:
    """PATTERNS or EVIDENCE with a `feature`: the identity that verdicts on the pattern are kept under.

    A source that gives none has its patterns' texts for identities.
    """
    return table if "feature" in table else table.with_columns(feature="pattern")


class Terms(NamedTuple):
    """Named numbers for some facts, row for row, which the fitted model weighs. 0 says nothing."""

    evidence: Mapping[str, Floats]
    """What the source can cite. It speaks for the facts for which these add up to enough."""
    assessments: Mapping[str, Floats]
    """What only adds to the confidence."""


@dataclass(frozen=True)
class Findings:
    """One source's answer to the current beliefs."""

    proposals: pl.DataFrame
    """PROPOSALS. A believed fact is proposed again for as long as the source still stands by it."""

    explain: Callable[[pl.DataFrame], pl.DataFrame]
    """From FACTS to their EVIDENCE, a few rows each. Asked only of the facts that come near promotion.

    Rows that also have the other columns of PATTERNS add their patterns to `patterns`. A column
    `quotation` replaces the text of the passage at `place`.
    """

    patterns: pl.DataFrame = field(default_factory=PATTERNS.to_frame)

    objections: pl.DataFrame = field(default_factory=PROPOSALS.to_frame)
    """PROPOSALS whose score is the probability that the fact is false."""

    terms: Callable[[pl.DataFrame], Terms] | None = None
    """From any FACTS to what the source says of each. Without this, its one term is the proposals' score."""

    spellings: Mapping[str, str] = field(default_factory=dict)
    """How to show the keys of its proposals, where it knows better than the index."""


@dataclass(frozen=True)
class Knowledge:
    """What a source may learn from."""

    beliefs: pl.DataFrame
    """BELIEFS, closed under the hierarchy, inverses and symmetry."""

    negatives: pl.DataFrame = field(default_factory=FACTS.to_frame)
    """FACTS known to be false: the ontology's negatives and what the user rejected."""

    patterns: pl.DataFrame = field(default_factory=PATTERNS.to_frame)
    """This source's PATTERNS of the iteration before. Empty except under the paper's preset."""

    verdicts: dict[tuple[str, str], bool] = field(default_factory=dict)
    """The (predicate, feature) pairs that the user accepted (True) or rejected (False)."""

    premises: dict[Fact, set[Fact]] = field(default_factory=dict)
    """For each belief that rests on others, those beliefs."""

    candidates: pl.DataFrame = field(default_factory=PROPOSALS.to_frame)
    """The best PROPOSALS of the sources that have already answered in this iteration."""

    near_misses: pl.DataFrame = field(default_factory=PROPOSALS.to_frame)
    """PROPOSALS that the iteration before found likely, but not likely enough."""

    aliases: dict[str, str] = field(default_factory=dict)
    """For each name that is another name of something believed, the key that its facts are kept under."""

    def verdicts_of(self, predicate: str) -> dict[str, bool]:
        return {feature: right for (own, feature), right in self.verdicts.items() if own == predicate}


class Source(Protocol):
    """Proposes facts. The same knowledge must always give the same findings.

    Evidence with a `place` is taken to state its fact, unless the source sets `quotes_passages = False`.
    It may also set `states_categories` and `overlaps`, which FeatureSource defines.
    """

    name: str

    def propose(self, knowledge: Knowledge) -> Findings: ...


def quotes_passages(source: Source) -> bool:
    return getattr(source, "quotes_passages", True)


def states_categories(source: Source) -> bool:
    return getattr(source, "states_categories", True)


def overlaps(source: Source) -> tuple[str, ...]:
    return getattr(source, "overlaps", ())
