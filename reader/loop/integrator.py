"""From the sources' findings to each candidate's terms, its confidence, and the sources that agree on it."""

from functools import partial

import numpy as np
import polars as pl
from scipy.special import expit, logit

from ontology.agreement import Agreement, Citation
from ontology.arrays import Floats, mix, number
from ontology.facts import (
    FACT,
    Findings,
    Knowledge,
    Source,
    Terms,
    among,
    overlaps,
    quotes_passages,
    states_categories,
)
from ontology.notes import DOCUMENT_OF_PLACE
from ontology.spilling import spilled
from reader.kb.record import Term, Workings
from reader.learn import settings
from reader.learn.learner import Learner
from reader.learn.model import Model
from reader.learn.pair_terms import SUBJECT_TYPE, by_subject_type
from reader.learn.terms import DRIFT, MEANINGS, absent_sources, general_terms
from reader.loop.policy import Judgement, evidence_for, explanations
from rules.source import Rules

_DECIMALS, _TERM_DECIMALS = 6, 4
_IS_RELATION = pl.col("object") != ""
_CONFIDENCE = pl.col("confidence")
_BAR, _MARGIN, _STATED_BAR = (
    pl.when(_IS_RELATION).then(of_relation).otherwise(of_category)
    for of_category, of_relation in (
        (settings.CATEGORY_BAR, settings.RELATION_BAR),
        (settings.CATEGORY_MARGIN, settings.RELATION_MARGIN),
        (settings.STATED_CATEGORY_BAR, settings.STATED_RELATION_BAR),
    )
)


class Integrator:
    def __init__(self, learner: Learner, sources: list[Source], model: Model) -> None:
        self.learner, self.sources, self._model = learner, sources, model
        # A lone source promotes by itself.
        self.agreement = (
            Agreement(restatements=True)
            if len(sources) > 1
            else Agreement(1, independent=False, restatements=True)
        )

    def judge(self, findings: dict[str, Findings], knowledge: Knowledge) -> Judgement:
        proposed = (found.proposals.select(FACT) for found in findings.values())
        facts = pl.concat([*proposed, knowledge.beliefs.select(FACT)]).unique().sort(FACT)
        said = {name: Terms(*map(spilled, _terms(found, facts))) for name, found in findings.items()}
        nothing = np.zeros(facts.height, np.float32)
        evidence = {name: sum(own.evidence.values(), nothing) for name, own in said.items()}
        # A very common name has mostly general features, and a source's own measures then speak for it.
        support = {
            name: evidence[name] + np.maximum(sum(own.assessments.values(), nothing), 0)
            for name, own in said.items()
        }
        terms = pl.DataFrame(
            spilled(general_terms(self.learner, knowledge, facts, evidence))
            | absent_sources(self._model, evidence)
            | {
                f"{name}: {term}": values
                for name, own in said.items()
                for part in own
                for term, values in part.items()
            }
        )
        # No category's confidence depends on a relation's, so a first sum gives them all.
        lacking = by_subject_type(self.learner.ontology, facts, self._model.log_odds(facts, terms))
        terms = terms.with_columns(pl.col(SUBJECT_TYPE) * lacking)
        believed = knowledge.beliefs.select(*FACT, margin=_MARGIN)
        candidates = facts.join(believed, on=FACT, how="left", maintain_order="left").with_columns(
            bar=(_BAR - pl.col("margin").fill_null(0)).round(_DECIMALS),
            sources=_agreeing(self.sources, support),
        )
        settled, cited, patterns = map(spilled, self._settle(findings, candidates, terms))
        return Judgement(
            settled.select(
                *FACT, "confidence", "bar", "sources", "reason", "is_stated", "purity", "labelled"
            ),
            cited,
            patterns,
            partial(self._workings, settled, terms),
            partial(evidence_for, self.sources, findings, settled),
        )

    def _workings(self, candidates: pl.DataFrame, terms: pl.DataFrame, facts: pl.DataFrame) -> Workings:
        rows = among(candidates.select(*FACT, "row", "bar"), facts)
        weights = {name: self._model.weight(name) for name in terms.columns}
        amounts = pl.concat_list(
            (pl.col(name) * weight).round(_TERM_DECIMALS).cast(pl.String) for name, weight in weights.items()
        )
        # As text the terms take many times the room, so they are written a part at a time.
        written = (
            own.select(amounts="[" + amounts.list.join(",") + "]") for own in terms[rows["row"]].iter_slices()
        )
        sums = rows.select(*FACT, "bar").with_columns(
            pl.concat([pl.DataFrame(schema={"amounts": pl.String}), *written])
        )
        described = [Term(name, weight, MEANINGS.get(name, "")) for name, weight in weights.items()]
        return Workings(sums=sums, terms=described)

    def _settle(
        self, findings: dict[str, Findings], candidates: pl.DataFrame, terms: pl.DataFrame
    ) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
        """The candidates with their `row`, `confidence`, `reason` and `is_stated`; evidence; its patterns."""
        log_odds = self._model.log_odds(candidates.select(FACT), terms)
        drift = sum(terms[name].to_numpy() * self._model.weight(name) for name in DRIFT if name in terms)
        candidates = candidates.with_row_index("row").with_columns(
            confidence=expit(log_odds).round(_DECIMALS),
            undrifted=expit(log_odds - drift),
            **{
                share: terms[name].exp() if name in terms else pl.lit(1.0)
                for share, name in zip(("purity", "labelled"), DRIFT, strict=True)
            },
        )
        sources = pl.col("sources")
        is_agreed = sources.list.len() >= self.agreement.sources
        # One source is enough for a relation, if it has differently worded statements.
        may_agree = is_agreed | (_IS_RELATION & (sources.list.len() == 1) & (sources != [Rules.name]))
        defining = [
            source.name for source in self.sources if states_categories(source) and quotes_passages(source)
        ]
        may_be_stated = _CONFIDENCE >= _STATED_BAR
        may_be_stated &= _IS_RELATION | (sources.list.set_intersection(defining).list.len() > 0)
        likely = candidates.filter((may_agree & (_CONFIDENCE >= _BAR - _MARGIN)) | may_be_stated)
        cited, patterns = explanations(self.sources, findings, likely)
        stating = cited.filter("states", _IS_RELATION | pl.col("source").is_in(defining))
        said = stating.select(*FACT, is_said=True).unique()
        checked = likely.select(*FACT, "row")
        for table in (self._obstacles(likely, cited), said):
            checked = checked.join(table, on=FACT, how="left")
        candidates = candidates.hstack(
            candidates.select("row")
            .join(checked.drop(FACT), on="row", how="left", maintain_order="left")
            .drop("row")
        )
        reason = (
            pl.when((sources == [Rules.name]) & ~is_agreed)
            .then(pl.lit("inferred only"))
            .when((sources.list.len() == 1) & ~may_agree)
            .then(pl.lit("one source"))
            .when(_CONFIDENCE < pl.col("bar"), pl.col("undrifted") >= pl.col("bar"), is_agreed)
            .then(pl.lit("drift"))
            .when(_CONFIDENCE < pl.col("bar"))
            .then(pl.lit("weak evidence"))
            .when(~may_agree)
            .then(pl.lit("one source"))
            .otherwise("obstacle")
        )
        is_stated = may_be_stated & pl.col("is_said").fill_null(False)
        settled = candidates.with_columns(reason=reason, is_stated=is_stated)
        return settled.drop("undrifted", "margin", "obstacle", "is_said"), cited, patterns

    def _obstacles(self, facts: pl.DataFrame, cited: pl.DataFrame) -> pl.DataFrame:
        """Each fact's `obstacle`: why its evidence fails the rule for promotion, or null."""
        is_enough = pl.len().over(FACT) >= self.agreement.sources
        columns = (
            "source",
            "place",
            "states",
            DOCUMENT_OF_PLACE.alias("document"),
            pl.when(_IS_RELATION).then("feature"),
        )
        judged = cited.filter(is_enough).select(*FACT, *columns).group_by(FACT).agg(pl.all())
        obstacles = [
            self.agreement.obstacle([*map(Citation, *own)]) or "" for own in judged.drop(FACT).iter_rows()
        ]
        judged = judged.select(*FACT, obstacle=pl.Series(obstacles, dtype=pl.String))
        obstacle = pl.col("obstacle").fill_null(self.agreement.obstacle(())).replace("", None)
        return facts.select(FACT).join(judged, on=FACT, how="left").with_columns(obstacle)


def _agreeing(sources: list[Source], evidence: dict[str, Floats]) -> pl.Series:
    """For each row, the names of the sources that speak for it. None seconds only those that it overlaps."""
    votes = np.column_stack([*evidence.values()]) > settings.AGREEING_EVIDENCE
    for column, source in enumerate(sources):
        if shared := overlaps(source):
            independent = [name not in (source.name, *shared) for name in evidence]
            votes[:, column] &= votes[:, independent].any(axis=1)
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
