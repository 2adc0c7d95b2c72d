"""A source's statements as the loop sees them: proposals, terms, evidence and patterns."""

import numpy as np
import polars as pl

from ontology.facts import EVIDENCE, FACT, PATTERNS, PROPOSALS, Findings, Terms, among
from ontology.notes import DOCUMENT_OF_PLACE
from ontology.spilling import spilled
from reader.learn import settings

_CITED = pl.Schema({**EVIDENCE, "feature": pl.String()})


def stated_findings(statements: pl.DataFrame) -> Findings:
    """From STATEMENTS. Saying a thing again in the same words, or on the same page, adds nothing."""
    is_new = pl.struct(*FACT, "feature").is_first_distinct()
    best = pl.struct(FACT).is_first_distinct()
    table = statements.with_columns(document=DOCUMENT_OF_PLACE)
    is_apart = pl.col("feature", "document") != pl.col("feature", "document").first().over(FACT)
    distinct = table.filter(best | pl.all_horizontal(is_apart)).filter(is_new)
    distinct = distinct.filter(pl.struct(*FACT, "document").is_first_distinct())
    distinct = spilled(distinct.select(*FACT, "pattern", "feature", "place", "probability", "is_full"))
    by_fact = distinct.group_by(FACT, maintain_order=True).agg(
        score=pl.col("probability").first(), count=pl.len()
    )

    def terms(facts: pl.DataFrame) -> Terms:
        own = facts.select(FACT).join(by_fact, on=FACT, how="left", maintain_order="left")
        score, count = own["score"].fill_null(0).to_numpy(), own["count"].fill_null(1).to_numpy()
        return Terms({"statement": -np.log1p(-score), "restatements": np.log(count)}, {})

    def explain(facts: pl.DataFrame) -> pl.DataFrame:
        rows = among(distinct, facts)
        rows = rows.filter(pl.int_range(pl.len()).over(FACT) < settings.MOST_CITATIONS)
        # A passage with only the year, or part of a name, ranks below any source's passage with all of it.
        weight = (pl.col("probability") / (2 - pl.col("is_full"))).cum_min().over(FACT)
        return rows.with_columns(weight=weight, premises=[]).select(*_CITED).cast(_CITED)

    return Findings(by_fact.select(*PROPOSALS), explain, _patterns(statements), terms=terms)


def _patterns(statements: pl.DataFrame) -> pl.DataFrame:
    """A path is taught by the pairs that other statements bear out. One with a label needs none."""
    teachers = pl.struct(FACT).filter(pl.col("is_known") & ~pl.col("is_anchor")).unique(maintain_order=True)
    patterns = statements.group_by("predicate", "feature", maintain_order=True).agg(
        pl.col("pattern").first(),
        score=pl.col("probability").max(),
        support=teachers.len(),
        supporters=teachers.head(settings.MOST_SUPPORTERS),
    )
    return patterns.select(*PATTERNS, "feature").cast(PATTERNS)
