"""The default loop: every belief is judged afresh in each iteration, by all the evidence for it."""

from functools import cached_property

import polars as pl

from ontology.constraints import Conflict
from ontology.facts import FACT, FACTS, Fact, Findings, Knowledge
from ontology.model import Ontology
from reader.index.store import Index
from reader.kb.record import SOURCE_PATTERNS
from reader.kb.store import Store
from reader.learn import settings
from reader.learn.learner import Learner
from reader.loop.aliases import Aliases
from reader.loop.givens import Givens
from reader.loop.integrator import Integrator
from reader.loop.policy import Judgement, Support, likeliest_first


class DefaultPolicy:
    types_arguments = True

    def __init__(self, ontology: Ontology, index: Index, integrator: Integrator) -> None:
        self._ontology, self._index, self._integrator = ontology, index, integrator
        self.sources, self.agreement = integrator.sources, integrator.agreement
        self.learner: Learner | None = integrator.learner

    def earlier_patterns(self, store: Store) -> pl.DataFrame:
        return SOURCE_PATTERNS.to_frame()

    def judge(self, findings: dict[str, Findings], knowledge: Knowledge) -> Judgement:
        return self._integrator.judge(findings, knowledge)

    def aliases(self, candidates: pl.DataFrame, givens: Givens, store: Store) -> pl.DataFrame:
        given = pl.DataFrame(list(givens.true), FACTS, orient="row")
        members = pl.concat([candidates.filter(pl.col("reason").is_null()).select(FACT), given])
        likely = candidates.filter(pl.col("confidence") >= settings.NEAR_CONFIDENCE, object="")
        rejected = {alias for alias, right in store.alias_verdicts().items() if not right}
        return self._aliases.among(members.filter(object=""), likely, set(given["subject"]), rejected)

    def queue(self, fit: pl.DataFrame, learned: pl.DataFrame) -> pl.DataFrame:
        return likeliest_first(fit)

    def quota(self, beliefs: int) -> int:
        return settings.GROWTH * beliefs + settings.FIRST_STEP

    def overrules(self, fact: Fact, support: Support, conflicts: list[Conflict]) -> bool:
        """Georgia the state is no mistake for Georgia the country if it has strong evidence of its own."""
        is_strong = (
            support.confidence >= settings.SECOND_SENSE_CONFIDENCE
            and len(support.sources) >= settings.SECOND_SENSE_SOURCES
        )
        senses = self._integrator.learner.senses.facts
        is_named = fact[:2] in senses and any(conflict.other[:2] in senses for conflict in conflicts)
        return (is_strong or is_named) and all(conflict.ambiguous == "subject" for conflict in conflicts)

    @cached_property
    def _aliases(self) -> Aliases:
        return Aliases(self._ontology, self._index, self._integrator.learner.names.keys)
