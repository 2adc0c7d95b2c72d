"""From the sources' findings to a confidence for each candidate, and the sources that agree on it."""

from collections import defaultdict
from collections.abc import Callable

import polars as pl

from ontology.agreement import Agreement, Citation, independent_supports
from ontology.facts import FACT, FACTS, Findings, Source
from ontology.model import Ontology
from reader.loop.policy import Judgement, explanations

PROMOTION_CONFIDENCE = 0.8
KEEPING_CONFIDENCE = 0.76  # lower, so that a belief on the line does not come and go
NEAR_CONFIDENCE = 0.65
OVERLAP_DISCOUNT = 0.65  # sources err alike, so their log-odds do not simply add
AGREEING_LOG_ODDS = 0.2
ARGUMENT_LOG_ODDS = 1.0  # what a likely relation adds to the types of its arguments
MISSING_SOURCE_LOG_ODDS = 0.55  # a run with fewer sources cannot gather as much evidence
_UNUSED_NAME = ","  # no source has a comma in its name
_READERS = ("cbl", "seal", "syphon")


class Integrator:
    """Adds up each source's log-odds, and asks that two agree from different passages."""

    def __init__(self, ontology: Ontology, prior: Callable[[pl.DataFrame], pl.DataFrame]) -> None:
        self._ontology, self._prior = ontology, prior

    def judge(
        self,
        sources: list[Source],
        agreement: Agreement,
        findings: dict[str, Findings],
        beliefs: pl.DataFrame,
    ) -> Judgement:
        proposed = (found.proposals.select(FACT) for found in findings.values())
        facts = pl.concat([*proposed, beliefs.select(FACT)]).unique().sort(FACT)
        said = pl.DataFrame({name: _log_odds(found, facts) for name, found in findings.items()})
        candidates = self._weighed(facts, said, beliefs)
        fewest = agreement.sources
        likely = _CONFIDENCE >= NEAR_CONFIDENCE
        explained = candidates.filter(likely, pl.col("sources").list.len() >= fewest)
        explained = self._with_argument_support(explained).filter(_CONFIDENCE >= KEEPING_CONFIDENCE)
        evidence, patterns = explanations(sources, findings, explained)
        candidates = _with_independence(candidates, evidence, agreement)
        agreed = pl.col("obstacle").is_null()
        candidates = self._with_argument_support(candidates, agreed & (pl.col("object") != ""))
        scores = pl.concat(
            facts.with_columns(source=pl.lit(name), score=said[name]).filter(pl.col("score") != 0)
            for name in findings
        )
        return Judgement(
            candidates.select(
                *FACT, confidence=_CONFIDENCE.round(6), sources="sources", reason=_obstacle(fewest)
            ),
            scores.with_columns(_sigmoid(pl.col("score")).round(6).alias("score")),
            evidence,
            patterns,
        )

    def _weighed(self, facts: pl.DataFrame, said: pl.DataFrame, beliefs: pl.DataFrame) -> pl.DataFrame:
        """`said` has each source's log-odds for the facts, row for row."""
        standing = beliefs.select(*FACT, believed=True, seed=pl.col("iteration") == 0)
        marked = facts.join(standing, on=FACT, how="left", maintain_order="left")
        candidates = marked.with_columns(
            pl.col("believed", "seed").fill_null(False),
            unlabelled=said.with_columns(syphon=0.0).sum_horizontal(),
            evidence=said.sum_horizontal(),
            sources=_agreeing(said),
        )
        missing = MISSING_SOURCE_LOG_ODDS * sum(name not in said for name in _READERS)
        log_odds = pl.col("prior") + pl.col("drift") + pl.col("evidence") + missing
        return candidates.with_columns(*self._prior(candidates)).with_columns(log_odds=log_odds)

    def _with_argument_support(
        self, candidates: pl.DataFrame, counted: pl.Expr | bool = True
    ) -> pl.DataFrame:
        """Relations teach categories: what very likely has a mayor is more likely a city."""
        relations = candidates.filter(counted, pl.col("object") != "", _CONFIDENCE >= PROMOTION_CONFIDENCE)
        types = self._ontology.relations
        needed = pl.concat(
            relations.select(
                pl.col("predicate").replace({name: getattr(types[name], side) for name in types}),
                subject=argument,
                object=pl.lit(""),
            )
            for side, argument in (("domain", "subject"), ("range", "object"))
        )
        support = needed.unique().with_columns(support=ARGUMENT_LOG_ODDS)
        supported = candidates.join(support, on=FACT, how="left", maintain_order="left")
        return supported.with_columns(pl.col("log_odds") + pl.col("support").fill_null(0)).drop("support")


def _sigmoid(log_odds: pl.Expr) -> pl.Expr:
    return 1 / (1 + (-log_odds).exp())


def _confidence(log_odds: pl.Expr) -> pl.Expr:
    return _sigmoid(OVERLAP_DISCOUNT * log_odds)


_CONFIDENCE = _confidence(pl.col("log_odds"))


def _obstacle(fewest: int) -> pl.Expr:
    """Why a candidate may not be promoted, or null."""
    bar = pl.when("believed").then(KEEPING_CONFIDENCE).otherwise(PROMOTION_CONFIDENCE)
    return (
        pl.when(pl.col("sources") == ["rules"])
        .then(pl.lit("inferred only"))
        .when((pl.col("sources").list.len() == 1) & (fewest > 1))
        .then(pl.lit("one source"))
        .when((_CONFIDENCE < bar) & (_confidence(pl.col("log_odds") - pl.col("drift")) >= bar))
        .then(pl.lit("drift"))
        .when(_CONFIDENCE < bar)
        .then(pl.lit("weak evidence"))
        .otherwise("obstacle")
    )


def _agreeing(said: pl.DataFrame) -> pl.Series:
    """For each row, the names of the sources that speak for it."""
    votes = said.select(pl.all() > AGREEING_LOG_ODDS)
    names = (pl.when(name).then(pl.lit(name)) for name in said.columns)
    lists = votes.unique().select(pl.all(), pl.concat_list(names).list.drop_nulls().alias(_UNUSED_NAME))
    return votes.join(lists, on=said.columns, how="left", maintain_order="left")[_UNUSED_NAME]


def _log_odds(found: Findings, facts: pl.DataFrame) -> pl.Series:
    def scores_in(table: pl.DataFrame) -> pl.Series:
        best = table.group_by(FACT).agg(pl.col("score").max())
        return facts.join(best, on=FACT, how="left", maintain_order="left")["score"]

    score = (
        (found.judge(facts) if found.judge else scores_in(found.proposals)).fill_null(0.5).clip(0.002, 0.998)
    )
    objection = scores_in(found.objections).fill_null(0).clip(0, 0.99)
    return (score / (1 - score)).log() + (1 - objection).log()


def _with_independence(
    candidates: pl.DataFrame, evidence: pl.DataFrame, agreement: Agreement
) -> pl.DataFrame:
    citations = defaultdict(list)
    for *fact, source, place, states in evidence.select(*FACT, "source", "place", "states").iter_rows():
        citations[tuple(fact)].append(Citation(source, place, states))
    rows = [
        (*fact, agreement.obstacle(own), 1 - independent_supports(own) / len({c.source for c in own}))
        for fact, own in citations.items()
    ]
    counts = pl.DataFrame(rows, {**FACTS, "obstacle": pl.String, "shared": pl.Float64}, orient="row")
    return candidates.join(counts, on=FACT, how="left", maintain_order="left").with_columns(
        pl.col("log_odds") - pl.col("shared").fill_null(0) * pl.col("evidence").clip(lower_bound=0),
        obstacle=pl.when(pl.col("shared").is_null()).then(pl.lit("one source")).otherwise("obstacle"),
    )
