"""The default loop: every belief is judged afresh in each iteration, by all the evidence for it."""

from functools import cached_property

import polars as pl

from ontology.agreement import Agreement
from ontology.constraints import Conflict
from ontology.facts import FACT, FACTS, Findings, Source
from ontology.model import Ontology
from reader.index.store import Index
from reader.kb.record import SOURCE_PATTERNS
from reader.kb.store import Store
from reader.loop.aliases import Aliases
from reader.loop.givens import Givens
from reader.loop.integrator import Integrator
from reader.loop.policy import Judgement, Support, likeliest_first

GROWTH = 2  # a predicate gains at most this many beliefs for each that it has, and FIRST_STEP more
FIRST_STEP = 10
SECOND_SENSE_CONFIDENCE = 0.95
SECOND_SENSE_SOURCES = 3


class DefaultPolicy:
    def __init__(
        self, ontology: Ontology, index: Index, sources: list[Source], integrator: Integrator
    ) -> None:
        self._ontology, self._index, self.sources, self._integrator = ontology, index, sources, integrator
        # A lone source promotes by itself.
        self.agreement = Agreement() if len(sources) > 1 else Agreement(1, independent=False)

    def earlier_patterns(self, store: Store) -> pl.DataFrame:
        return SOURCE_PATTERNS.to_frame()

    def judge(self, findings: dict[str, Findings], beliefs: pl.DataFrame) -> Judgement:
        return self._integrator.judge(self.sources, self.agreement, findings, beliefs)

    def aliases(self, fit: pl.DataFrame, givens: Givens, store: Store) -> pl.DataFrame:
        given = pl.DataFrame(list(givens.true), FACTS, orient="row")
        members = pl.concat([fit.select(FACT), given]).filter(object="")
        rejected = {alias for alias, right in store.alias_verdicts().items() if not right}
        return self._aliases.among(members, set(given["subject"]), rejected)

    def queue(self, fit: pl.DataFrame, learned: pl.DataFrame) -> pl.DataFrame:
        return likeliest_first(fit)

    def quota(self, beliefs: int) -> int:
        return GROWTH * beliefs + FIRST_STEP

    def overrules(self, support: Support, conflicts: list[Conflict]) -> bool:
        """Georgia the state is no mistake for Georgia the country if it has strong evidence of its own."""
        is_strong = (
            support.confidence >= SECOND_SENSE_CONFIDENCE and len(support.sources) >= SECOND_SENSE_SOURCES
        )
        return is_strong and all(conflict.ambiguous == "subject" for conflict in conflicts)

    @cached_property
    def _aliases(self) -> Aliases:
        return Aliases(self._ontology, self._index)
