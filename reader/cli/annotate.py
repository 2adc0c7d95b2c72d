"""`macroreader annotate`."""

from pathlib import Path
from typing import Annotated

import typer

from reader.cli.index import Corpora, Scheduler, TextField, Workers
from reader.cli.output import progress_bar, tell

commands = typer.Typer()


@commands.command()
def annotate(
    run: Annotated[Path, typer.Argument(help="The run whose micro-reader reads.")],
    corpus: Corpora,
    out: Annotated[Path, typer.Option(help="The JSON Lines file to write, with a line for each document.")],
    workers: Workers = None,
    scheduler: Scheduler = None,
    text_field: TextField = None,
) -> None:
    """Mark the names and the relations in each document, names that the run never saw too."""
    from reader.annotation.corpus import annotate_corpus

    with progress_bar() as progress:
        summary = annotate_corpus(
            run, corpus, out, workers=workers, scheduler=scheduler, text_field=text_field, progress=progress
        )
    found = f"{summary.entities:,} entities and {summary.relations:,} relations"
    tell(f"{out}: {summary.documents:,} documents, with {found}.")
    for heading, counts in (("Written with no annotation:", summary.unread), ("Skipped:", summary.skipped)):
        if counts:
            tell("\n".join([heading, *(f"{count:>10,}  {reason}" for reason, count in counts.most_common())]))
    if not summary.entities:
        tell(f"No name in them looks like the run's members, which `macroreader show {run}` lists.")
