"""From the sources' findings to each candidate's terms, its confidence, and the sources that agree on it."""

from collections import defaultdict
from functools import partial

import numpy as np
import polars as pl
from scipy.special import expit, logit

from ontology.agreement import Agreement, Citation
from ontology.arrays import Floats, mix, number
from ontology.fact import Fact
from ontology.facts import FACT, FACTS, Findings, Knowledge, Source, Terms
from reader.kb.record import Term, Workings
from reader.learn import settings
from reader.learn.learner import Learner
from reader.learn.model import Model
from reader.learn.terms import ARGUMENT, DRIFT, MEANINGS, absent_sources, general_terms
from reader.loop.policy import Judgement, explanations
from rules.source import Rules

_DECIMALS, _TERM_DECIMALS = 6, 4
_IS_RELATION = pl.col("object") != ""
_CONFIDENCE = pl.col("confidence")


class Integrator:
    def __init__(self, learner: Learner, sources: list[Source], model: Model) -> None:
        self._learner, self.sources, self._model = learner, sources, model
        # A lone source promotes by itself.
        self.agreement = Agreement() if len(sources) > 1 else Agreement(1, independent=False)

    def judge(self, findings: dict[str, Findings], knowledge: Knowledge) -> Judgement:
        proposed = (found.proposals.select(FACT) for found in findings.values())
        facts = pl.concat([*proposed, knowledge.beliefs.select(FACT)]).unique().sort(FACT)
        said = {name: _terms(found, facts) for name, found in findings.items()}
        nothing = np.zeros(facts.height, np.float32)
        evidence = {name: sum(own.evidence.values(), nothing) for name, own in said.items()}
        terms = pl.DataFrame(
            general_terms(self._learner, knowledge, facts, evidence)
            | absent_sources(self._model, evidence)
            | {
                f"{name}: {term}": values
                for name, own in said.items()
                for part in own
                for term, values in part.items()
            }
        )
        believed = knowledge.beliefs.select(*FACT, margin=settings.KEEPING_MARGIN)
        candidates = facts.join(believed, on=FACT, how="left", maintain_order="left").with_columns(
            bar=(_bar() - pl.col("margin").fill_null(0)).round(_DECIMALS), sources=_agreeing(evidence)
        )
        # Relations are settled first, since they lend confidence to the types of their arguments.
        relations, *cited_for_relations = self._settle(findings, candidates, terms, _IS_RELATION)
        terms = terms.with_columns(self._needed_by(relations, facts).alias(ARGUMENT))
        categories, *cited_for_categories = self._settle(findings, candidates, terms, ~_IS_RELATION)
        cited, patterns = map(pl.concat, zip(cited_for_categories, cited_for_relations, strict=True))
        settled = pl.concat([categories, relations]).sort("row")
        return Judgement(
            settled.select(*FACT, "confidence", "bar", "sources", "reason"),
            cited,
            patterns.unique(["predicate", "feature", "source"], keep="first", maintain_order=True),
            partial(self._workings, settled, terms),
        )

    def _workings(self, candidates: pl.DataFrame, terms: pl.DataFrame, facts: pl.DataFrame) -> Workings:
        rows = candidates.join(facts, on=FACT, how="semi", maintain_order="left")
        weights = {name: self._model.weight(name) for name in terms.columns}
        amounts = pl.concat_list(
            (pl.col(name) * weight).round(_TERM_DECIMALS).cast(pl.String) for name, weight in weights.items()
        )
        sums = rows.select(*FACT, "bar").with_columns(
            terms[rows["row"]].select(amounts="[" + amounts.list.join(",") + "]")
        )
        described = [Term(name, weight, MEANINGS.get(name, "")) for name, weight in weights.items()]
        return Workings(sums=sums, terms=described)

    def _settle(
        self, findings: dict[str, Findings], candidates: pl.DataFrame, terms: pl.DataFrame, which: pl.Expr
    ) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
        """Some candidates with their `row`, `confidence` and `reason`; their evidence; its patterns."""
        log_odds = self._model.log_odds(candidates.select(FACT), terms)
        drift = sum(terms[name].to_numpy() * self._model.weight(name) for name in DRIFT if name in terms)
        candidates = (
            candidates.with_row_index("row")
            .with_columns(
                confidence=expit(log_odds).round(_DECIMALS),
                undrifted=expit(log_odds - drift),
            )
            .filter(which)
        )
        is_agreed = pl.col("sources").list.len() >= self.agreement.sources
        likely = candidates.filter(is_agreed, _CONFIDENCE >= _bar() - settings.KEEPING_MARGIN)
        cited, patterns = explanations(self.sources, findings, likely)
        candidates = candidates.join(
            self._obstacles(likely, cited), on=FACT, how="left", maintain_order="left"
        )
        reason = (
            pl.when((pl.col("sources") == [Rules.name]) & ~is_agreed)
            .then(pl.lit("inferred only"))
            .when((pl.col("sources").list.len() == 1) & ~is_agreed)
            .then(pl.lit("one source"))
            .when(_CONFIDENCE < pl.col("bar"), pl.col("undrifted") >= pl.col("bar"), is_agreed)
            .then(pl.lit("drift"))
            .when(_CONFIDENCE < pl.col("bar"))
            .then(pl.lit("weak evidence"))
            .when(~is_agreed)
            .then(pl.lit("one source"))
            .otherwise("obstacle")
        )
        return candidates.with_columns(reason=reason), cited, patterns

    def _obstacles(self, facts: pl.DataFrame, cited: pl.DataFrame) -> pl.DataFrame:
        citations = defaultdict(list)
        for *fact, source, place, states in cited.select(*FACT, "source", "place", "states").iter_rows():
            citations[tuple(fact)].append(Citation(source, place, states))
        rows = [(*fact, self.agreement.obstacle(citations[fact])) for fact in facts.select(FACT).iter_rows()]
        return pl.DataFrame(rows, {**FACTS, "obstacle": pl.String}, orient="row")

    def _needed_by(self, relations: pl.DataFrame, facts: pl.DataFrame) -> pl.Series:
        """Relations teach categories: what very likely has a mayor is more likely a city."""
        entailments = self._learner.ontology.entailments
        fit = relations.filter(pl.col("reason").is_null()).select(FACT).iter_rows()
        needed = {type_ for fact in fit for type_ in entailments.argument_types(Fact(*fact))}
        marks = pl.DataFrame(list(needed), FACTS, orient="row").with_columns(needed=pl.lit(1, pl.Float32))
        return facts.join(marks, on=FACT, how="left", maintain_order="left")["needed"].fill_null(0)


def _bar() -> pl.Expr:
    return pl.when(_IS_RELATION).then(settings.RELATION_BAR).otherwise(settings.CATEGORY_BAR)


def _agreeing(evidence: dict[str, Floats]) -> pl.Series:
    """For each row, the names of the sources that speak for it."""
    votes = np.column_stack([*evidence.values()]) > settings.AGREEING_EVIDENCE
    ballot, examples = number(mix(*votes.T))
    lists = [[name for name, vote in zip(evidence, row, strict=True) if vote] for row in votes[examples]]
    return pl.Series(lists, dtype=pl.List(pl.String)).gather(ballot)


def _terms(found: Findings, facts: pl.DataFrame) -> Terms:
    if found.terms:
        return found.terms(facts)

    def scores_in(table: pl.DataFrame, default: float) -> Floats:
        best = table.group_by(FACT).agg(pl.col("score").max())
        scores = facts.join(best, on=FACT, how="left", maintain_order="left")["score"]
        return scores.clip(1 - settings.HIGHEST_SCORE, settings.HIGHEST_SCORE).fill_null(default).to_numpy()

    score = logit(scores_in(found.proposals, 1 / 2)) + np.log1p(-scores_in(found.objections, 0))
    return Terms({"score": score.astype(np.float32)}, {})
