"""One iteration: the sources answer the stored beliefs, and the result is a record to store.

It depends on nothing but the store, the ontology and the index, so a run can stop and go on at any point.
"""

from dataclasses import replace
from functools import partial

import polars as pl

from ontology.blocks import table_blocks
from ontology.facts import BELIEFS, FACT, FACTS, IS_GIVEN, PATTERNS, PROPOSALS, Findings, Knowledge
from ontology.model import Ontology
from ontology.spilling import spilled, spooled
from reader.index.store import Index
from reader.kb.record import CANDIDATES, CITATION, LAPSES, IterationRecord
from reader.kb.store import Store
from reader.learn import settings
from reader.loop.aliases import FOUND, with_given
from reader.loop.givens import Givens
from reader.loop.policy import CITED, Judgement, Policy
from reader.loop.promotion import Promotion
from reader.loop.reasons import refusals_of, why_stopped, with_details
from reader.loop.recorder import Recorder, entailment_evidence, origins_table
from reader.loop.threads import on_one_thread

_NEAR_REASONS = ("weak evidence", "waiting")


class Loop:
    def __init__(self, ontology: Ontology, index: Index, store: Store, seeds: Givens) -> None:
        self._ontology, self._index, self._store, self._seeds = ontology, index, store, seeds
        self._recorder = Recorder(index, seeds.typed)

    def writing_to(self, store: Store) -> "Loop":
        return Loop(self._ontology, self._index, store, self._seeds)

    def start(self) -> IterationRecord:
        seeded = Promotion(self._ontology, self._seeds, BELIEFS.to_frame(), 0)
        beliefs = seeded.beliefs()
        evidence, aliases = self._recorder.quoted(
            entailment_evidence(origins_table(seeded.entailed()), CITED.to_frame()), self._given_aliases()
        )
        names = self._recorder.names(beliefs["subject"], beliefs["object"], aliases["alias"], aliases["key"])
        return IterationRecord(0, beliefs, names, evidence=evidence, aliases=aliases)

    @on_one_thread()
    def iterate(
        self,
        number: int,
        policy: Policy,
        *,
        quote_all: bool = False,
        forgive: bool = False,
        is_last: bool = False,
    ) -> IterationRecord:
        """For changed inputs, `quote_all` cites all evidence anew and `forgive` forgets the lapses.

        The record of one that `is_last` has every refused candidate.
        """
        store = self._store
        givens = self._seeds.amended(self._ontology, store)
        stored, stated_before = store.current_beliefs(), store.current_stated()
        before = self._with_current_givens(self._known_predicates(stored), givens, number)
        origins_before = store.origins()
        knowledge = self._knowledge(before, givens, origins_before)
        findings = self._findings(policy, knowledge)

        given_aliases = self._given_aliases()
        judgement = _under_their_names(policy.judge(findings, knowledge), given_aliases)
        spellings = {key: own for found in findings.values() for key, own in found.spellings.items()}
        candidates = judgement.candidates.filter(pl.col("predicate").is_in(list(self._ontology.learned)))
        lapses = LAPSES.to_frame() if forgive else store.lapses()
        candidates = spilled(_marked_unsettled(candidates, lapses))

        aliases = with_given(policy.aliases(candidates, givens, store), given_aliases)
        is_own_name = ~pl.any_horizontal(pl.col(FACT[1:]).is_in(aliases["alias"].implode()))
        givens = self._seeds.amended(self._ontology, store, aliases.select("alias", "key").rows())
        promotion = Promotion(self._ontology, givens, before, number)
        blocked = promotion.consider(self._queue(candidates, is_own_name, policy), policy)
        said = candidates.filter("is_stated", is_own_name).sort(-pl.col("confidence"), *FACT)
        blocked = pl.concat([promotion.keep_stated(said, policy), blocked])
        beliefs, stated = promotion.beliefs(), promotion.stated(stated_before)
        origins = origins_table(promotion.entailed())
        del promotion  # it holds every fact as an object

        refused = refusals_of(candidates, blocked, beliefs, stored, aliases)
        detailed = partial(with_details, self._ontology, candidates)
        refusals = detailed(refused.filter("is_best").sort(-pl.col("confidence"), *FACT))
        is_near = ~pl.col("is_best") & (pl.col("confidence") >= settings.NEAR_CONFIDENCE)
        near_misses = detailed(refused.filter(is_near & is_last).sort(-pl.col("confidence"), *FACT))

        quoted = _held(stored, stated_before)
        news = _in_need_of_evidence(_held(beliefs, stated), quoted.clear() if quote_all else quoted, refusals)
        cited = pl.concat([judgement.evidence, entailment_evidence(origins, judgement.evidence)])
        news = pl.concat([news, _with_other_origins(origins, origins_before)])
        cited = cited.join(news, on=FACT, how="semi", maintain_order="left")
        evidence, aliases = self._recorder.quoted(cited, aliases)
        listed = pl.concat(table.select(FACT) for table in (beliefs, stated, refusals)).unique().sort(FACT)
        keys = (*listed.select(FACT[1:]), *near_misses.select(FACT[1:]), aliases["alias"], aliases["key"])
        explained = (
            _with_workings(detailed(own), judgement)
            for own in table_blocks(refused, settings.EXPLAINED_AT_ONCE)
        )
        return IterationRecord(
            number,
            beliefs,
            names=self._recorder.names(*keys, spellings=spellings),
            workings=judgement.workings(listed),
            evidence=evidence,
            patterns=judgement.patterns,
            refusals=refusals,
            aliases=aliases,
            stopped=why_stopped(list(self._ontology.learned), beliefs, refusals, number),
            stated=stated,
            lapses=_with_lapses(lapses, _learned(knowledge.beliefs).join(beliefs, on=FACT, how="anti")),
            near_misses=near_misses,
            candidates=spooled(explained) if is_last else None,
        )

    def knowledge(self) -> Knowledge:
        """What the next iteration would start from."""
        givens = self._seeds.amended(self._ontology, self._store)
        return self._knowledge(
            self._known_predicates(self._store.current_beliefs()), givens, self._store.origins()
        )

    def _queue(self, candidates: pl.DataFrame, is_own_name: pl.Expr, policy: Policy) -> pl.DataFrame:
        """The facts to admit, in order, from the candidates against which there is no `reason`."""
        fit = candidates.filter(pl.col("reason").is_null()).select(*FACT, "confidence", "sources")
        learned = self._known_predicates(self._store.learned_beliefs())
        # An accepted fact has vouched for itself ever since, so it counts as learned only if it was before.
        accepted = [fact for fact, right in self._store.fact_verdicts().items() if right]
        vouched = pl.DataFrame(accepted, FACTS, orient="row").join(learned, on=FACT, how="anti")
        fit = fit.filter(is_own_name).join(vouched, on=FACT, how="anti", maintain_order="left")
        return policy.queue(fit, learned)

    def _given_aliases(self) -> pl.DataFrame:
        """FOUND: the ontology's aliases that no verdict has rejected."""
        verdicts = self._store.alias_verdicts()
        rows = [
            (*pair, "listed in the ontology", None)
            for pair in self._seeds.aliases.items()
            if verdicts.get(pair[0], True)
        ]
        return pl.DataFrame(rows, FOUND, orient="row")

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

    def _knowledge(self, beliefs: pl.DataFrame, givens: Givens, origins: pl.DataFrame) -> Knowledge:
        store = self._store
        aliases = dict(store.current_aliases().select("alias", "key").iter_rows())
        near = store.current_refusals().filter(
            pl.col("reason").is_in(_NEAR_REASONS), pl.col("confidence") >= settings.NEAR_CONFIDENCE
        )
        # A type that a relation lent is only a near miss, or it would go on to vouch for that relation.
        lent = origins.filter(pl.col("object") == "", pl.col("origin").struct.field("object") != "")
        lent = _learned(beliefs).join(lent, on=FACT, how="semi", maintain_order="left")
        near = pl.concat(
            [self._known_predicates(near).select(*FACT, "confidence"), lent.select(*FACT, "confidence")]
        )
        return Knowledge(
            beliefs.join(lent, on=FACT, how="anti", maintain_order="left"),
            negatives=pl.DataFrame(sorted(givens.false), FACTS, orient="row"),
            verdicts=store.pattern_verdicts(),
            premises=store.premises(),
            near_misses=near.rename({"confidence": "score"}),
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
            findings[source.name] = replace(found, proposals=spilled(proposals))
            best = proposals.filter(pl.col("score") >= settings.OBJECTED_SCORE)
            knowledge = replace(knowledge, candidates=pl.concat([knowledge.candidates, best]))
        return findings


def _learned(beliefs: pl.DataFrame) -> pl.DataFrame:
    return beliefs.filter(~IS_GIVEN)


def _under_their_names(judgement: Judgement, aliases: pl.DataFrame) -> Judgement:
    """What is found of an alias that the user gave counts for its name, which may never occur itself."""
    if aliases.is_empty():
        return judgement
    renamed = pl.col(FACT[1:]).replace(aliases["alias"], aliases["key"])
    candidates = judgement.candidates.with_columns(renamed).sort(
        pl.col("reason").is_not_null(), ~pl.col("is_stated"), -pl.col("confidence"), maintain_order=True
    )
    return replace(
        judgement,
        candidates=candidates.unique(FACT, keep="first", maintain_order=True).sort(FACT),
        evidence=judgement.evidence.with_columns(renamed),
    )


def _with_workings(refusals: pl.DataFrame, judgement: Judgement) -> pl.DataFrame:
    """CANDIDATES: the refusals with their terms, and with each source's best citations."""
    facts = refusals.select(FACT)
    cited = judgement.explain(facts).sort("source", -pl.col("weight"), maintain_order=True)
    best = cited.filter(pl.int_range(pl.len()).over(*FACT, "source") < settings.CANDIDATE_CITATIONS)
    citations = best.group_by(FACT).agg(citations=pl.struct(*CITATION.to_schema()))
    for table in (judgement.workings(facts).sums, citations):
        refusals = refusals.join(table, on=FACT, how="left", maintain_order="left")
    return refusals.select(*CANDIDATES)


def _marked_unsettled(candidates: pl.DataFrame, lapses: pl.DataFrame) -> pl.DataFrame:
    """A fact that was retracted too often gets a `reason`, so that it does not come and go for ever."""
    unsettled = lapses.filter(pl.col("count") >= settings.MOST_LAPSES).select(FACT).to_struct()
    is_unsettled = pl.col("reason").is_null() & pl.struct(FACT).is_in(unsettled.implode())
    return candidates.with_columns(reason=pl.when(is_unsettled).then(pl.lit("unsettled")).otherwise("reason"))


def _with_lapses(lapses: pl.DataFrame, retracted: pl.DataFrame) -> pl.DataFrame:
    every = pl.concat([lapses, retracted.select(*FACT, count=pl.lit(1, pl.Int64))])
    return every.group_by(FACT).sum().sort(FACT)


def _held(beliefs: pl.DataFrame, stated: pl.DataFrame) -> pl.DataFrame:
    return pl.concat([beliefs.with_columns(is_belief=True), stated.with_columns(is_belief=False)])


def _with_other_origins(now: pl.DataFrame, before: pl.DataFrame) -> pl.DataFrame:
    """The FACTS that follow from another fact than they did, or have begun or ceased to follow from one."""
    return pl.concat([now, before]).unique(keep="none").select(FACT)


def _in_need_of_evidence(held: pl.DataFrame, quoted: pl.DataFrame, refusals: pl.DataFrame) -> pl.DataFrame:
    """New facts, those whose standing or sources changed or whose premises may have, and the best refused."""
    marks = [pl.col(*FACT, "is_belief"), pl.col("sources").list.join(",")]
    unchanged = quoted.filter(~pl.col("sources").list.contains("rules")).select(marks)
    changed = _learned(held).select(marks).join(unchanged, on=unchanged.columns, how="anti")
    nearest = refusals.filter(pl.int_range(pl.len()).over("predicate") < settings.REFUSALS_QUOTED)
    return pl.concat([changed.select(FACT), nearest.select(FACT)])
