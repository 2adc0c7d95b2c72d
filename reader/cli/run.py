"""`macroreader run`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reader.cli.index import progress_bar, report
from reader.cli.ontology_options import Exclusive, OntologyFile, Root, Seeds
from reader.cli.output import AsJson, print_table, tell

if TYPE_CHECKING:
    from reader.loop.run import IterationSummary

commands = typer.Typer()
PREDICATES_SHOWN = 6
_COLUMNS = ("predicate", "beliefs", "stated", "seeds", "confidence")


@commands.command()
def run(
    ontology: OntologyFile,
    out: Annotated[Path, typer.Option(help="The run's folder: new, empty, or a run to continue.")],
    index: Annotated[str | None, typer.Option(help="An index built by `macroreader index`.")] = None,
    corpus: Annotated[
        list[str] | None, typer.Option(help="Files or folders to index first, inside the run. Repeatable.")
    ] = None,
    iterations: Annotated[int, typer.Option(min=0, help="The total, counting those already run.")] = 10,
    preset: Annotated[str, typer.Option(help="default, or paper for the published loop.")] = "default",
    sources: Annotated[
        str | None,
        typer.Option(help="Some of cbl, seal, syphon, spelling, usage, topic, rules; with commas."),
    ] = None,
    auto_seed: Annotated[
        bool, typer.Option("--auto-seed", help="Start categories that have no seeds from their labels.")
    ] = False,
    root: Root = None,
    seeds: Seeds = None,
    exclusive: Exclusive = False,
    as_json: AsJson = False,
) -> None:
    """Learn a knowledge base from an ontology's seeds, or continue learning one."""
    from ontology.load import load_ontology
    from reader.check.report import quick_warnings
    from reader.kb.browse import predicates
    from reader.kb.view import View
    from reader.loop.inputs import index_for
    from reader.loop.presets import choose_sources
    from reader.loop.run import run_loop

    loaded = load_ontology(ontology, root=root, seeds=seeds, exclusive=exclusive)
    chosen = choose_sources(preset, None if sources is None else sources.split(","), ())
    with progress_bar() as progress:
        opened = index_for(out, index, corpus, progress)
    if corpus:
        tell(report(opened))
    for warning in quick_warnings(loaded, opened):
        tell(f"Warning: {warning}")
    run_loop(
        loaded,
        opened,
        out,
        iterations,
        preset=preset,
        sources=chosen,
        auto_seed=auto_seed,
        progress=_tell_summary,
    )
    rows = predicates(View.open(out), None)
    for row in rows:
        if row["stopped"] and row["beliefs"] == row["seeds"] and not row["stated"]:
            tell(f"Nothing was learned for {row['predicate']}. {row['stopped']}")
    print_table([{column: row[column] for column in _COLUMNS} for row in rows], as_json)
    tell(f"See more with: macroreader show {out}")


def _tell_summary(summary: "IterationSummary") -> None:
    if summary.number == 0:
        tell(f"Seeds: {summary.beliefs:,} beliefs")
        return
    promoted = sum(map(len, summary.promoted.values()))
    beliefs = f"{summary.beliefs:,} beliefs (+{promoted:,}, -{summary.retracted:,})"
    tell(f"Iteration {summary.number}: {beliefs}, {summary.stated:,} stated")
    grown = sorted(summary.promoted.items(), key=lambda item: -len(item[1]))
    for predicate, names in grown[:PREDICATES_SHOWN]:
        tell(f"  {predicate} +{len(names):,}: {', '.join(names[:3])}")
