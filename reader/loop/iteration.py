"""One iteration: the sources answer the stored beliefs, and the result is a record to store.

It depends on nothing but the store, the ontology and the index, so a run can stop and go on at any point.
"""

from dataclasses import replace
from functools import cached_property

import polars as pl

from ontology.facts import BELIEFS, FACT, FACTS, PATTERNS, PROPOSALS, Findings, Knowledge
from ontology.model import Ontology
from reader.index.store import Index
from reader.kb.record import IterationRecord
from reader.kb.store import Store
from reader.loop.aliases import FOUND, Aliases
from reader.loop.givens import Givens
from reader.loop.integrator import NEAR_CONFIDENCE
from reader.loop.presets import Setup
from reader.loop.promotion import promote
from reader.loop.reasons import refusals_of, why_stopped
from reader.loop.recorder import Recorder, entailment_evidence
from reader.weighing.learner import is_learned

CANDIDATES_FOR_RULES = 0.7
REFUSALS_QUOTED = 5  # for each predicate
_NEAR_REASONS = ("weak evidence", "waiting")


class Loop:
    def __init__(self, ontology: Ontology, index: Index, store: Store, seeds: Givens) -> None:
        self._ontology, self._index, self._store, self._seeds = ontology, index, store, seeds
        self._recorder = Recorder(index, seeds.typed)
        self._learned = [
            name for name, predicate in ontology.predicates.items() if is_learned(ontology, predicate)
        ]

    def start(self) -> IterationRecord:
        nothing = BELIEFS.to_frame()
        seeded = promote(self._ontology, self._seeds, nothing, nothing, 0, revises=False)
        evidence, _ = self._recorder.quoted(entailment_evidence(seeded.entailed), FOUND.to_frame())
        names = self._recorder.names(seeded.beliefs["subject"], seeded.beliefs["object"])
        return IterationRecord(0, seeded.beliefs, names, evidence=evidence)

    def iterate(self, number: int, setup: Setup, refresh: bool) -> IterationRecord:
        """With `refresh` all evidence is quoted anew: the index, the ontology or a pattern has changed."""
        givens = self._seeds.amended(self._ontology, self._store.fact_verdicts())
        stored = self._store.current_beliefs()
        before = self._with_current_givens(self._known_predicates(stored), givens, number)
        findings = self._findings(setup, before, givens)
        judgement = setup.integrator.judge(findings, before)
        candidates = judgement.candidates.filter(pl.col("predicate").is_in(self._learned))
        fit = candidates.filter(pl.col("reason").is_null()).select(*FACT, "confidence", "sources")
        aliases = FOUND.to_frame()
        if setup.integrator.revises:
            aliases = self._aliases_among(fit, givens)
            fit = fit.filter(~pl.any_horizontal(pl.col(FACT[1:]).is_in(aliases["alias"].implode())))
        else:
            fit = pl.concat([fit, _learned(before).select(fit.columns)])
        promotion = promote(self._ontology, givens, fit, before, number, setup.integrator.revises)
        beliefs = promotion.beliefs
        refusals = refusals_of(candidates, promotion, stored, aliases)
        cited = pl.concat([judgement.evidence, entailment_evidence(promotion.entailed)])
        news = _in_need_of_evidence(beliefs, stored.clear() if refresh else stored, refusals)
        cited = cited.join(news, on=FACT, how="semi", maintain_order="left")
        evidence, aliases = self._recorder.quoted(cited, aliases)
        listed = pl.concat([beliefs.select(FACT), refusals.select(FACT)])
        return IterationRecord(
            number,
            beliefs,
            self._recorder.names(listed["subject"], listed["object"], aliases["alias"]),
            judgement.scores.join(listed, on=FACT, how="semi"),
            evidence,
            judgement.patterns,
            refusals,
            aliases,
            why_stopped(self._learned, beliefs, refusals, number),
        )

    def _with_current_givens(self, stored: pl.DataFrame, givens: Givens, number: int) -> pl.DataFrame:
        """The stored beliefs with the seeds as they now are, for the user may have edited the ontology."""
        given = promote(self._ontology, givens, stored.clear(), stored, number, revises=False).beliefs
        return pl.concat([given, _learned(stored).join(given, on=FACT, how="anti")]).sort(FACT)

    def _known_predicates(self, facts: pl.DataFrame) -> pl.DataFrame:
        is_category, is_relation = (
            pl.col("predicate").is_in(list(names))
            for names in (self._ontology.categories, self._ontology.relations)
        )
        return facts.filter(pl.when(pl.col("object") == "").then(is_category).otherwise(is_relation))

    def _findings(self, setup: Setup, beliefs: pl.DataFrame, givens: Givens) -> dict[str, Findings]:
        store = self._store
        aliases = dict(store.current_aliases().select("alias", "key").iter_rows())
        near = store.current_refusals().filter(
            pl.col("reason").is_in(_NEAR_REASONS), pl.col("confidence") >= NEAR_CONFIDENCE
        )
        knowledge = Knowledge(
            beliefs,
            negatives=pl.DataFrame(sorted(givens.false), FACTS, orient="row"),
            verdicts=store.pattern_verdicts(),
            premises=store.premises(),
            near_misses=self._known_predicates(near).select(FACT),
            aliases=aliases,
        )
        patterns = store.current_patterns() if not setup.integrator.revises else None
        findings: dict[str, Findings] = {}
        for source in setup.sources:
            own = (
                PATTERNS.to_frame()
                if patterns is None
                else patterns.filter(source=source.name).select(*PATTERNS)
            )
            found = source.propose(replace(knowledge, patterns=own))
            proposals = self._known_predicates(
                found.proposals.select(*PROPOSALS).cast(PROPOSALS).drop_nulls().drop_nans()
            )
            findings[source.name] = replace(found, proposals=proposals)
            best = proposals.filter(pl.col("score") >= CANDIDATES_FOR_RULES)
            knowledge = replace(knowledge, candidates=pl.concat([knowledge.candidates, best]))
        return findings

    def _aliases_among(self, fit: pl.DataFrame, givens: Givens) -> pl.DataFrame:
        given = pl.DataFrame(list(givens.true), FACTS, orient="row")
        members = pl.concat([fit.select(FACT), given]).filter(pl.col("object") == "")
        rejected = {alias for alias, right in self._store.alias_verdicts().items() if not right}
        return self._aliases.among(members, set(given["subject"]), rejected)

    @cached_property
    def _aliases(self) -> Aliases:
        return Aliases(self._ontology, self._index)


def _learned(beliefs: pl.DataFrame) -> pl.DataFrame:
    return beliefs.filter(~pl.col("sources").list.first().is_in(["seed", "user"]))


def _in_need_of_evidence(beliefs: pl.DataFrame, quoted: pl.DataFrame, refusals: pl.DataFrame) -> pl.DataFrame:
    """New beliefs, those whose sources changed or whose premises may have, and the best of the refused."""
    sources = pl.col("sources").list.join(",")
    unchanged = quoted.filter(~pl.col("sources").list.contains("rules")).select(*FACT, sources)
    changed = _learned(beliefs).select(*FACT, sources).join(unchanged, on=unchanged.columns, how="anti")
    nearest = refusals.filter(pl.int_range(pl.len()).over("predicate") < REFUSALS_QUOTED)
    return pl.concat([changed.select(FACT), nearest.select(FACT)])
