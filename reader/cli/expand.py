"""`macroreader expand`."""

from pathlib import Path
from typing import Annotated

import typer

from reader.cli.output import AsJson, print_table, tell

commands = typer.Typer()


@commands.command()
def expand(
    names: Annotated[list[str], typer.Argument(metavar="NAME...", help="Two or three names of one kind.")],
    index: Annotated[Path, typer.Option(help="A folder written by `macroreader index`.")],
    top: Annotated[int, typer.Option(min=1, help="How many names to print.")] = 20,
    as_json: AsJson = False,
) -> None:
    """Find more names like these in the corpus's lists and tables."""
    from reader import expansion
    from reader.index.store import Index

    print_table(expansion.expand(Index.open(index), names, top, tell).to_dicts(), as_json)
