"""`run`, `rewind` and `erase`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reader.cli.index import TextField, report
from reader.cli.inspect import RunFolder
from reader.cli.ontology_options import Root
from reader.cli.output import AsJson, print_json, print_table, progress_bar, say, tell

if TYPE_CHECKING:
    from reader.loop.run import IterationSummary

commands = typer.Typer()
_PREDICATES_SHOWN, _NAMES_SHOWN = 6, 3
_COLUMNS = ("predicate", "beliefs", "stated", "seeds", "confidence")


@commands.command()
def run(
    out: Annotated[Path, typer.Option(help="The run's folder: new, empty, or a run to continue.")],
    ontology: Annotated[
        Path | None, typer.Argument(metavar="ONTOLOGY", help="YAML, OWL, RDFS, SKOS, OBO or NELL's sheets.")
    ] = None,
    index: Annotated[str | None, typer.Option(help="An index built by `macroreader index`.")] = None,
    corpus: Annotated[
        list[str] | None, typer.Option(help="Files or folders to index first, inside the run. Repeatable.")
    ] = None,
    text_field: TextField = None,
    iterations: Annotated[int, typer.Option(min=0, help="The total, counting those already run.")] = 10,
    preset: Annotated[str | None, typer.Option(help="default, or paper for the published loop.")] = None,
    sources: Annotated[
        str | None,
        typer.Option(help="all, or some of cbl, seal, syphon, spelling, usage, topic, rules; with commas."),
    ] = None,
    auto_seed: Annotated[
        bool | None, typer.Option(help="Start categories that have no seeds from their labels.")
    ] = None,
    root: Root = None,
    seeds: Annotated[
        str | None, typer.Option(metavar="FILE", help="More seeds: CSV (predicate, subject, object) or YAML.")
    ] = None,
    exclusive: Annotated[
        bool | None, typer.Option(help="Let classes exclude each other even where that is not declared.")
    ] = None,
    force: Annotated[
        bool,
        typer.Option("--force", help="Go on though many beliefs or documents, or any verdict, would go."),
    ] = False,
    scheduler: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="A Dask scheduler, for the passes over the whole index."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Learn a knowledge base from an ontology's seeds, or continue learning one.

    A run remembers its ontology, its index or corpus and its options. Give --root or --seeds '' to drop one.
    """
    from reader.check.report import quick_warnings
    from reader.kb.browse import predicates
    from reader.kb.view import View
    from reader.loop.inputs import index_for
    from reader.loop.options import Options, chosen_options
    from reader.loop.run import run_loop

    given = {"root": root, "seeds": seeds, "exclusive": exclusive}
    before, names = Options.of(out), None if sources is None else sources.split(",")
    loaded = before.load(ontology, **given)
    chosen_options(out, loaded, preset, names)  # a mistake shows before the corpus is read
    given |= {"sources": sources, "auto_seed": auto_seed}
    if kept := [
        _typed(name, own) for name in given if given[name] is None and (own := getattr(before, name))
    ]:
        tell(f"As before: {' '.join(kept)}")
    with progress_bar() as progress:
        opened, is_updated = index_for(
            out, index, corpus, progress, text_field=text_field, force=force, scheduler=scheduler
        )
    if is_updated:
        tell(report(opened))
    for warning in quick_warnings(loaded, opened):
        tell(f"Warning: {warning}")
    done = []

    def tell_of(summary: "IterationSummary") -> None:
        done.append(summary.number)
        _tell_summary(summary)

    run_loop(
        loaded,
        opened,
        out,
        iterations,
        preset=preset,
        sources=names,
        auto_seed=auto_seed,
        force=force,
        scheduler=scheduler,
        progress=tell_of,
    )
    if not done:
        tell(
            f"No iteration ran: the run has {View.open(out).last_iteration} already, and its inputs have not "
            "changed. To go on, and to learn from new verdicts, raise --iterations."
        )
    rows = predicates(View.open(out), None)
    for row in rows:
        if row["stopped"] and row["beliefs"] == row["seeds"] and not row["stated"]:
            tell(f"Nothing was learned for {row['predicate']}. {row['stopped']}")
    print_table([{column: row[column] for column in _COLUMNS} for row in rows], as_json)
    tell(f"See more with: macroreader show {out}")


@commands.command()
def rewind(
    run: RunFolder, to: Annotated[int, typer.Option(help="The iteration to return to. 0 holds the seeds.")]
) -> None:
    """Remove the iterations after one. Your verdicts stay, and the run can go on from there."""
    from reader.kb.browse import Beliefs
    from reader.kb.store import Store

    store = Store.open(run)
    removed = store.rewind(to)
    say(
        f"{run} is at iteration {to}, with {Beliefs(store).count():,} beliefs and all your verdicts. "
        f"Later iterations removed: {removed}."
    )


@commands.command()
def erase(run: RunFolder, as_json: AsJson = False) -> None:
    """Erase from all of a run's iterations the quotations and names that its corpus no longer has."""
    from reader.kb.erasing import erase_removed
    from reader.kb.store import Store

    counts = erase_removed(Store.open(run))
    if as_json:
        print_json(counts)
    elif any(counts.values()):
        say(f"Erased {', '.join(f'{count:,} {what}' for what, count in counts.items())}.")
    else:
        say("Nothing to erase: the index has all that the run quotes. Remove documents, and repeat `run`.")


def _typed(option: str, value: object) -> str:
    flag = f"--{option.replace('_', '-')}"
    return flag if value is True else f"{flag} {','.join(value) if isinstance(value, list) else value}"


def _tell_summary(summary: "IterationSummary") -> None:
    if summary.number == 0:
        tell(f"Seeds: {summary.beliefs:,} beliefs")
        return
    if summary.changes:
        tell(f"Iteration {summary.number} takes in the changed {' and '.join(summary.changes)}.")
    promoted = sum(map(len, summary.promoted.values()))
    beliefs = f"{summary.beliefs:,} beliefs (+{promoted:,}, -{summary.retracted:,})"
    tell(f"Iteration {summary.number}: {beliefs}, {summary.stated:,} stated")
    grown = sorted(summary.promoted.items(), key=lambda item: -len(item[1]))
    for predicate, names in grown[:_PREDICATES_SHOWN]:
        tell(f"  {predicate} +{len(names):,}: {', '.join(names[:_NAMES_SHOWN])}")
