"""`macroreader discover`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from ontology.mistakes import some
from reader.cli.output import AsJson, print_json, print_table, tell
from reader.discovery.settings import CATEGORIES, RELATIONS

commands = typer.Typer()
_SEEDS_SHOWN = 3


@commands.command()
def discover(
    index: Annotated[
        str | None, typer.Option(help="A folder written by `macroreader index`.", show_default="the run's")
    ] = None,
    run: Annotated[Path | None, typer.Option(help="Extend this run's ontology.")] = None,
    out: Annotated[Path | None, typer.Option(help="A YAML file that does not exist yet.")] = None,
    categories: Annotated[int, typer.Option(help="Propose at most so many.")] = CATEGORIES,
    relations: Annotated[int, typer.Option(help="Likewise.")] = RELATIONS,
    as_json: AsJson = False,
) -> None:
    """Draft an ontology of what a corpus is about, or propose what a run's ontology lacks."""
    from reader.discovery.draft import discover as find

    draft = find(index, run=run, categories=categories, relations=relations)
    if out:
        draft.write(out)
    rows = draft.proposals.to_dicts()
    if as_json:
        print_json(rows)
    else:
        print_table(
            [
                {name: row[name] for name in ("predicate", "kind", "count")}
                | {"seeds": some(row["seeds"], _SEEDS_SHOWN)}
                | ({"reason": row["reason"]} if run else {})
                for row in rows
            ]
        )
    if not rows:
        tell("The corpus shows no subclass, rival or relation with enough seeds that the ontology lacks.")
    elif not out:
        tell("Save these as an ontology with --out FILE.yaml.")
    else:
        target = ["--out", str(run), "--iterations", "N"] if run else ["--index", str(index), "--out", "RUN"]
        tell(
            f"Wrote {out}. Edit it if you like, then: {shlex.join(['macroreader', 'run', str(out), *target])}"
        )
