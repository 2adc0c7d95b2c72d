"""Mining a run or a file of triples."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl

from ontology.errors import InputError
from ontology.facts import FACT
from reader.mining.files import PROLOG_SUFFIXES, TABLE_SUFFIXES, check_destination
from reader.mining.triples import Triples, read_triples
from reader.output.files import write_out
from reader.output.tables import table_bytes
from rules.clauses import Atom, MinedRule
from rules.examples import KINDS, illustrate
from rules.graph import Graph
from rules.mining import mine
from rules.prolog import to_prolog
from rules.search import PRESETS, Progress, Settings

_MEASURES = {
    "support": pl.Int64,
    "body_size": pl.Int64,
    "confidence": pl.Float64,
    "pca_confidence": pl.Float64,
    "head_coverage": pl.Float64,
    "pca_body_size": pl.Int64,
}


@dataclass(frozen=True)
class Result:
    table: pl.DataFrame
    """The best first."""
    remarks: list[str]
    """What else to know: that time ran out, or why the table is empty."""


def mine_rules(
    source: str | Path,
    out: str | Path | None = None,
    *,
    preset: str = "default",
    heads: Sequence[str] = (),
    max_body: int | None = None,
    constants: bool | None = None,
    min_support: int | None = None,
    min_confidence: float | None = None,
    min_head_coverage: float | None = None,
    ontology: str | Path | None = None,
    top: int | None = None,
    examples: int = 0,
    time_limit: float | None = None,
    progress: Progress | None = None,
    include: str | None = None,
) -> Result:
    """The rules of a run's folder or a file of triples. A setting of None is the preset's."""
    if preset.lower() not in PRESETS:
        raise InputError(f"There is no preset '{preset}'. Choose {' or '.join(PRESETS)}.")
    changes: dict[str, Any] = {
        "heads": (heads,) if isinstance(heads, str) else tuple(heads),
        "max_body": max_body,
        "constants": constants,
        "min_support": min_support,
        "min_confidence": min_confidence,
        "min_head_coverage": min_head_coverage,
    }
    settings = replace(
        PRESETS[preset.lower()], **{name: value for name, value in changes.items() if value is not None}
    )
    triples = read_triples(source, ontology, progress, include)
    if out:
        check_destination(Path(out), TABLE_SUFFIXES + PROLOG_SUFFIXES, [source, ontology, *triples.files])
    graph = Graph(triples.uninferred)
    rules, remarks = learn(triples, graph, settings, time_limit, progress)
    rules = rules[:top]

    rows = [(str(rule.clause), *(getattr(rule, name) for name in _MEASURES), rule.score) for rule in rules]
    table = pl.DataFrame(
        rows, {"rule": pl.String, **_MEASURES, "smoothed_confidence": pl.Float64}, orient="row"
    )
    if examples:
        shown = [_illustrations(triples, graph, rule, examples) for rule in rules]
        table = table.hstack(pl.DataFrame(shown, dict.fromkeys(KINDS, pl.List(pl.String))))
    table = table.with_columns(pl.col(pl.Float64).round(6))
    if out:
        is_prolog = Path(out).suffix.lower() in PROLOG_SUFFIXES
        write_out(Path(out), to_prolog(rules).encode() if is_prolog else table_bytes(table, Path(out)))
    return Result(table, remarks)


def learn(
    triples: Triples, graph: Graph, settings: Settings, time_limit: float | None, progress: Progress | None
) -> tuple[list[MinedRule], list[str]]:
    """The rules of `graph` that the user has not rejected, and remarks."""
    mined = mine(graph, settings, ontology=triples.ontology, time_limit=time_limit, progress=progress)
    rules, remarks = mined.rules, time_remarks(mined.unfinished)
    if triples.rejected_rules:
        rules = [rule for rule in rules if str(rule.clause) not in triples.rejected_rules]
    if inferred := len(triples.facts) - len(triples.uninferred):
        remarks.append(f"Beliefs that rest on a rule are not counted in the rules' measures: {inferred:,}.")
    if not rules and not mined.unfinished:
        remarks.append(_why_none(graph, settings))
        if not 0 < len(graph.relations) <= graph.entity_count / 2 and not triples.ontology:
            remarks.append("Check the columns too: without a header, they are subject, predicate, object.")
    return rules, remarks


def time_remarks(unfinished: str | None) -> list[str]:
    return (
        [f"The time limit was reached while mining {unfinished}: these are the best so far."]
        if unfinished
        else []
    )


def _why_none(graph: Graph, settings: Settings) -> str:
    if (
        graph.relations
        and (largest := graph.step_sizes[: graph.category_step].max()) < settings.min_head_size
    ):
        return (
            f"No rule was found: this preset needs a relation of {settings.min_head_size} facts, "
            f"and the largest has {largest}. The default preset does not."
        )
    return (
        f"No informative rule has a support of {settings.min_support}, "
        f"a head coverage of {settings.min_head_coverage:g} and a confidence of {settings.min_confidence:g}. "
        "Lower these limits, or allow more body atoms."
    )


def written(triples: Triples, predicate: str, *names: str) -> str:
    return str(Atom(predicate, tuple(triples.spell(name) for name in names if name)))


def _illustrations(triples: Triples, graph: Graph, rule: MinedRule, most: int) -> dict[str, list[str]]:
    kinds = illustrate(graph, rule)
    kinds["predictions"] = kinds["predictions"].join(
        triples.facts, on=FACT, how="anti", maintain_order="left"
    )
    return {
        kind: [written(triples, *fact) for fact in facts.head(most).iter_rows()]
        for kind, facts in kinds.items()
    }
