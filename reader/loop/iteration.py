"""One iteration: the sources answer the stored beliefs, and the result is a record to store.

It depends on nothing but the store, the ontology and the index, so a run can stop and go on at any point.
"""

from dataclasses import replace

import polars as pl

from ontology.facts import BELIEFS, FACT, FACTS, PATTERNS, PROPOSALS, Findings, Knowledge
from ontology.model import Ontology
from reader.index.store import Index
from reader.kb.record import IterationRecord
from reader.kb.store import Store
from reader.learn import settings
from reader.loop.aliases import FOUND
from reader.loop.givens import Givens
from reader.loop.policy import Policy
from reader.loop.promotion import Promotion
from reader.loop.reasons import refusals_of, why_stopped
from reader.loop.recorder import Recorder, entailment_evidence

_NEAR_REASONS = ("weak evidence", "waiting")


class Loop:
    def __init__(self, ontology: Ontology, index: Index, store: Store, seeds: Givens) -> None:
        self._ontology, self._index, self._store, self._seeds = ontology, index, store, seeds
        self._recorder = Recorder(index, seeds.typed)

    def start(self) -> IterationRecord:
        seeded = Promotion(self._ontology, self._seeds, BELIEFS.to_frame(), 0)
        beliefs = seeded.beliefs()
        evidence, _ = self._recorder.quoted(entailment_evidence(seeded.entailed()), FOUND.to_frame())
        names = self._recorder.names(beliefs["subject"], beliefs["object"])
        return IterationRecord(0, beliefs, names, evidence=evidence)

    def iterate(self, number: int, policy: Policy, refresh: bool) -> IterationRecord:
        """With `refresh` all evidence is quoted anew: the index, the ontology or a pattern has changed."""
        givens = self._seeds.amended(self._ontology, self._store.fact_verdicts())
        stored = self._store.current_beliefs()
        before = self._with_current_givens(self._known_predicates(stored), givens, number)
        knowledge = self._knowledge(before, givens)
        judgement = policy.judge(self._findings(policy, knowledge), knowledge)
        candidates = judgement.candidates.filter(pl.col("predicate").is_in(list(self._ontology.learned)))
        fit = candidates.filter(pl.col("reason").is_null()).select(*FACT, "confidence", "sources")
        aliases = policy.aliases(fit, givens, self._store)
        fit = fit.filter(~pl.any_horizontal(pl.col(FACT[1:]).is_in(aliases["alias"].implode())))
        promotion = Promotion(self._ontology, givens, before, number)
        blocked = promotion.consider(policy.queue(fit, _learned(before)), policy)
        beliefs = promotion.beliefs()
        refusals = refusals_of(candidates, blocked, beliefs, stored, aliases)
        cited = pl.concat([judgement.evidence, entailment_evidence(promotion.entailed())])
        news = _in_need_of_evidence(beliefs, stored.clear() if refresh else stored, refusals)
        cited = cited.join(news, on=FACT, how="semi", maintain_order="left")
        evidence, aliases = self._recorder.quoted(cited, aliases)
        listed = pl.concat([beliefs.select(FACT), refusals.select(FACT)])
        return IterationRecord(
            number,
            beliefs,
            self._recorder.names(listed["subject"], listed["object"], aliases["alias"]),
            judgement.workings(listed),
            evidence,
            judgement.patterns,
            refusals,
            aliases,
            why_stopped(list(self._ontology.learned), beliefs, refusals, number),
        )

    def _with_current_givens(self, stored: pl.DataFrame, givens: Givens, number: int) -> pl.DataFrame:
        """The stored beliefs with the seeds as they now are, for the user may have edited the ontology."""
        given = Promotion(self._ontology, givens, stored, number).beliefs()
        return pl.concat([given, _learned(stored).join(given, on=FACT, how="anti")]).sort(FACT)

    def _known_predicates(self, facts: pl.DataFrame) -> pl.DataFrame:
        is_category, is_relation = (
            pl.col("predicate").is_in(list(names))
            for names in (self._ontology.categories, self._ontology.relations)
        )
        return facts.filter(pl.when(pl.col("object") == "").then(is_category).otherwise(is_relation))

    def _knowledge(self, beliefs: pl.DataFrame, givens: Givens) -> Knowledge:
        store = self._store
        aliases = dict(store.current_aliases().select("alias", "key").iter_rows())
        near = store.current_refusals().filter(
            pl.col("reason").is_in(_NEAR_REASONS), pl.col("confidence") >= settings.NEAR_CONFIDENCE
        )
        return Knowledge(
            beliefs,
            negatives=pl.DataFrame(sorted(givens.false), FACTS, orient="row"),
            verdicts=store.pattern_verdicts(),
            premises=store.premises(),
            near_misses=self._known_predicates(near).select(*FACT, score="confidence"),
            aliases=aliases,
        )

    def _findings(self, policy: Policy, knowledge: Knowledge) -> dict[str, Findings]:
        patterns = policy.earlier_patterns(self._store)
        findings: dict[str, Findings] = {}
        for source in policy.sources:
            own = patterns.filter(source=source.name).select(*PATTERNS)
            found = source.propose(replace(knowledge, patterns=own))
            proposals = self._known_predicates(
                found.proposals.select(*PROPOSALS).cast(PROPOSALS).drop_nulls().drop_nans()
            )
            findings[source.name] = replace(found, proposals=proposals)
            best = proposals.filter(pl.col("score") >= settings.OBJECTED_SCORE)
            knowledge = replace(knowledge, candidates=pl.concat([knowledge.candidates, best]))
        return findings


def _learned(beliefs: pl.DataFrame) -> pl.DataFrame:
    return beliefs.filter(~pl.col("sources").list.first().is_in(["seed", "user"]))


def _in_need_of_evidence(beliefs: pl.DataFrame, quoted: pl.DataFrame, refusals: pl.DataFrame) -> pl.DataFrame:
    """New beliefs, those whose sources changed or whose premises may have, and the best of the refused."""
    sources = pl.col("sources").list.join(",")
    unchanged = quoted.filter(~pl.col("sources").list.contains("rules")).select(*FACT, sources)
    changed = _learned(beliefs).select(*FACT, sources).join(unchanged, on=unchanged.columns, how="anti")
    nearest = refusals.filter(pl.int_range(pl.len()).over("predicate") < settings.REFUSALS_QUOTED)
    return pl.concat([changed.select(FACT), nearest.select(FACT)])
