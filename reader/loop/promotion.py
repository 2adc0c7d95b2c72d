"""Which candidates become beliefs: the likeliest first, as far as the ontology and a steady pace allow."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from ontology.facts import BELIEFS, FACT, Fact
from ontology.model import Ontology
from reader.kb.record import REFUSALS
from reader.loop.givens import Givens
from reader.loop.ledger import Conflict, Ledger, argument_types

GROWTH = 2  # a predicate gains at most this many beliefs for each that it has, and FIRST_STEP more
FIRST_STEP = 10
PAPER_STEP = 100
HIGHEST_CONFIDENCE = 0.9999  # 1 is for what the user gave
SECOND_SENSE_CONFIDENCE = 0.95
SECOND_SENSE_SOURCES = 3


class Support(NamedTuple):
    confidence: float
    sources: list[str]


@dataclass(frozen=True)
class Promotion:
    beliefs: pl.DataFrame
    """BELIEFS"""
    entailed: dict[Fact, Fact]
    """Each belief that holds only because another entails it, with that one."""
    refusals: pl.DataFrame
    """REFUSALS of the candidates that only a constraint or the pace kept out."""


def promote(
    ontology: Ontology,
    givens: Givens,
    candidates: pl.DataFrame,
    before: pl.DataFrame,
    number: int,
    revises: bool,
) -> Promotion:
    """`candidates` has FACTS, confidence and sources; `before` is the BELIEFS of the iteration before."""
    ledger = Ledger(ontology, givens.false)
    supports: dict[Fact, Support] = {}
    highest: dict[Fact, float] = {}

    def admit(fact: Fact, support: Support) -> None:
        if highest.get(fact) != 1:  # what a seed entails stays a seed
            supports[fact] = support
            ledger.add(fact)
            for entailed in ledger.entailments.of(fact):
                highest.setdefault(entailed, support.confidence)

    for fact, source in sorted(
        givens.true.items(), key=lambda given: (given[1], len(ontology.ancestors(given[0][0])))
    ):
        admit(fact, Support(1.0, [source]))
    promoted = {Fact(*fact): iteration for *fact, iteration in before.select(*FACT, "iteration").iter_rows()}
    sizes, gained, refusals = Counter(before["predicate"]), Counter[str](), []
    # Categories come first, since relations need their arguments' types.
    ranked = candidates.sort(pl.col("object") != "", -pl.col("confidence"), *FACT)
    if not revises:
        ranked = pl.concat(
            ranked.join(before, on=FACT, how=how, maintain_order="left") for how in ("semi", "anti")
        )
    for *names, confidence, sources in ranked.select(*FACT, "confidence", "sources").iter_rows():
        fact = Fact(*names)
        # A relation is no surer than the types of its arguments.
        types = (highest.get(needed, 1) for needed in argument_types(ontology, fact))
        support = Support(min(confidence, HIGHEST_CONFIDENCE, *types), sources)
        conflicts = list(ledger.conflicts(fact))
        if revises and _is_second_sense(support, conflicts):
            conflicts = []
        is_new = fact not in promoted
        room = GROWTH * sizes[fact.predicate] + FIRST_STEP if revises else PAPER_STEP
        if is_new and gained[fact.predicate] >= room:
            conflicts.append(Conflict("waiting", "Likelier candidates filled this iteration's quota."))
        if conflicts:
            refusals.append((*fact, confidence, conflicts[0].reason, conflicts[0].detail))
        else:
            admit(fact, support)
            gained[fact.predicate] += is_new

    def row(fact: Fact, sources: list[str]) -> tuple[object, ...]:
        return (*fact, highest[fact], 0 if sources == ["seed"] else promoted.get(fact) or number, sources)

    rows = [row(fact, supports[origin].sources) for fact, origin in ledger.origins.items()]
    return Promotion(
        pl.DataFrame(rows, BELIEFS, orient="row").sort(FACT),
        {fact: origin for fact, origin in ledger.origins.items() if fact != origin},
        pl.DataFrame(refusals, REFUSALS, orient="row"),
    )


def _is_second_sense(support: Support, conflicts: list[Conflict]) -> bool:
    """Georgia the state is no mistake for Georgia the country if it has strong evidence of its own."""
    is_strong = support.confidence >= SECOND_SENSE_CONFIDENCE and len(support.sources) >= SECOND_SENSE_SOURCES
    return is_strong and all(conflict.rival for conflict in conflicts)
