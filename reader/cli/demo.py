"""`macroreader demo`."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ontology.mistakes import some
from reader.cli.output import print_table, say

if TYPE_CHECKING:
    import polars as pl

    from reader.loop.run import IterationSummary

commands = typer.Typer()

_EXAMPLES = 3
_INTRODUCTION = """\
The demo reads a small web that it generates from real facts, with noise, ambiguous names, misleading
lists and pairs that are only named together. That shows how the loop works; real pages are much harder."""


@commands.command()
def demo(
    out: Annotated[Path, typer.Option(help="The run's folder: new, empty, or an earlier demo.")] = Path(
        "runs/demo"
    ),
    iterations: Annotated[int, typer.Option(min=1, help="The total, counting those already run.")] = 4,
) -> None:
    """Run the whole loop, offline, on a small generated web."""
    from reader.demo.tour import marked_beliefs, run_demo
    from reader.demo.web import DemoFiles

    say(_INTRODUCTION)
    run_demo(out, iterations, _tell_of)
    beliefs = marked_beliefs(out)
    say("\nWhat has been learned, checked against the facts that the pages were made from:\n")
    rows = [
        {"predicate": name, "learned": own.height, "right": own["true"].sum(), "wrong": _wrong(own)}
        for (name,), own in beliefs.group_by("predicate", maintain_order=True)
    ]
    print_table(rows)

    folder, files = str(out), DemoFiles.within(out)
    facts = beliefs.select("predicate", "subject", "object")
    right = facts.filter(beliefs["true"], predicate="capital_of").head(1).rows()
    wrong = facts.filter(~beliefs["true"]).head(1).rows()
    say(f"\nThe pages are in {files.corpus} and the seeds in {files.ontology}. Try next:\n")
    for arguments in (
        ("show", folder, "--entity", "Vienna"),
        *(("why", folder, *fact) for fact in (*right, ("capital_of", "Sydney", "Australia"))),
        *(("reject", folder, *fact) for fact in wrong),
        ("serve", folder),
        ("init",),
    ):
        say(f"  macroreader {shlex.join(filter(None, arguments))}")


def _wrong(beliefs: "pl.DataFrame") -> str:
    names = beliefs.filter(~beliefs["true"]).select("subject", "object").rows()
    return some((" → ".join(filter(None, pair)) for pair in names), _EXAMPLES)


def _tell_of(summary: "IterationSummary") -> None:
    promoted = sum(map(len, summary.promoted.values()))
    changes = f"{promoted} promoted, {summary.retracted} retracted" if summary.number else "the seeds"
    say(f"\nIteration {summary.number}: {changes}")
    for predicate, names in summary.promoted.items():
        say(f"  {predicate:<20}{some(names, _EXAMPLES)}")
