"""The loop of the macro-reading paper's section 2."""

from functools import partial

import polars as pl

from ontology.agreement import Agreement
from ontology.constraints import Conflict
from ontology.facts import FACT, Fact, Findings, Knowledge, Source
from reader.kb.record import SCORES, Workings
from reader.kb.store import Store
from reader.learn.learner import Learner
from reader.loop.aliases import FOUND
from reader.loop.givens import Givens
from reader.loop.policy import Judgement, Support, evidence_for, explanations, likeliest_first

PROMOTIONS_PER_ITERATION = 100  # for each predicate
HIGHEST_SCORE = 0.99  # so that no one source makes a fact certain


class PaperPolicy:
    """Only what every source extracts is trusted, and nothing is ever taken back."""

    types_arguments = False
    learner: Learner | None = None

    def __init__(self, sources: list[Source]) -> None:
        self.sources, self.agreement = sources, Agreement(len(sources), independent=False)

    def earlier_patterns(self, store: Store) -> pl.DataFrame:
        return store.current_patterns()

    def judge(self, findings: dict[str, Findings], knowledge: Knowledge) -> Judgement:
        scores = pl.concat(
            found.proposals.with_columns(source=pl.lit(name)) for name, found in findings.items()
        )
        scores = scores.sort(*FACT, maintain_order=True).unique(
            [*FACT, "source"], keep="first", maintain_order=True
        )
        candidates = (
            scores.join(knowledge.beliefs, on=FACT, how="anti", maintain_order="left")
            .group_by(FACT, maintain_order=True)
            .agg(confidence=1 - (1 - pl.col("score").clip(0, HIGHEST_SCORE)).product(), sources="source")
            .with_columns(
                bar=0.0,
                purity=1.0,
                labelled=1.0,
                is_stated=False,
                reason=pl.when(pl.col("sources").list.len() < self.agreement.sources).then(
                    pl.lit("one source")
                ),
            )
        )
        evidence, patterns = explanations(
            self.sources, findings, candidates.filter(pl.col("reason").is_null())
        )

        def workings(facts: pl.DataFrame) -> Workings:
            return Workings(scores=scores.select(*SCORES).join(facts, on=FACT, how="semi"))

        return Judgement(
            candidates,
            evidence,
            patterns,
            workings,
            partial(evidence_for, self.sources, findings, candidates),
        )

    def aliases(self, candidates: pl.DataFrame, givens: Givens, store: Store) -> pl.DataFrame:
        return FOUND.to_frame()

    def queue(self, fit: pl.DataFrame, learned: pl.DataFrame) -> pl.DataFrame:
        return pl.concat([likeliest_first(learned.select(fit.columns)), likeliest_first(fit)])

    def quota(self, beliefs: int) -> int:
        return PROMOTIONS_PER_ITERATION

    def overrules(self, fact: Fact, support: Support, conflicts: list[Conflict]) -> bool:
        return False
