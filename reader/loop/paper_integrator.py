"""The paper's rule for promotion."""

import polars as pl

from ontology.facts import FACT, Findings
from reader.kb.record import SCORES
from reader.loop.judgement import Judgement, explanations


class PaperIntegrator:
    """Section 2 of the macro-reading paper: only what every technique extracts is trusted."""

    revises = False

    def judge(self, findings: dict[str, Findings], beliefs: pl.DataFrame) -> Judgement:
        scores = pl.concat(
            found.proposals.with_columns(source=pl.lit(name)) for name, found in findings.items()
        )
        scores = scores.sort(*FACT, maintain_order=True).unique(
            [*FACT, "source"], keep="first", maintain_order=True
        )
        candidates = (
            scores.join(beliefs, on=FACT, how="anti", maintain_order="left")
            .group_by(FACT, maintain_order=True)
            .agg(confidence=1 - (1 - pl.col("score").clip(0, 0.99)).product(), sources="source")
            .with_columns(
                reason=pl.when(pl.col("sources").list.len() < len(findings)).then(pl.lit("one source"))
            )
        )
        evidence, patterns = explanations(findings, candidates.filter(pl.col("reason").is_null()))
        return Judgement(candidates, scores.select(*SCORES), evidence, patterns)
