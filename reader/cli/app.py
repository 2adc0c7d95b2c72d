"""The `macroreader` command."""

import io
import sys

import typer

from ontology.errors import InputError
from reader.cli import (
    annotate,
    check,
    correct,
    demo,
    expand,
    export,
    index,
    inspect,
    rules,
    run,
    serve,
    syphon,
)
from reader.cli.output import tell

app = typer.Typer(
    help="Learn a knowledge base from a pile of pages, an ontology and a few seeds.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for module in (demo, index, check, run, inspect, correct, serve, export, annotate, rules, syphon, expand):
    app.add_typer(module.commands)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # names are not always in the terminal's alphabet
    try:
        app()
    except (InputError, OSError) as error:
        tell(f"Error: {error}")
        sys.exit(2)
