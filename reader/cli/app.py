"""The `macroreader` command."""

import atexit
import gc
import io
import os
import re
import sys
from typing import Annotated

import typer

from ontology.errors import InputError
from reader.cli import (
    annotate,
    check,
    correct,
    demo,
    discover,
    expand,
    export,
    gather,
    index,
    inspect,
    rules,
    run,
    serve,
    syphon,
)
from reader.cli.output import say, tell

_OBJECTS_BETWEEN_COLLECTIONS = 100_000  # at the usual 700, loading the libraries mostly collects nothing
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")  # as Python keeps one in an argument

app = typer.Typer(
    help="Learn a knowledge base from a pile of pages, an ontology and a few seeds.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for module in (
    demo,
    index,
    discover,
    gather,
    check,
    run,
    inspect,
    correct,
    serve,
    export,
    annotate,
    rules,
    syphon,
    expand,
):
    app.add_typer(module.commands)


def _say_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version  # slow to load

        say(f"macroreader {version('macroreader')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_say_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # the process is ending, so its objects need no last collection
    if isinstance(sys.stdout, io.TextIOWrapper):
        if isinstance(sys.stdout.buffer, io.RawIOBase):  # unbuffered, it would let a short write pass
            sys.stdout = open(sys.stdout.fileno(), "w", 1, sys.stdout.encoding, closefd=False)  # noqa: SIM115
        sys.stdout.reconfigure(errors="backslashreplace")  # names are not always in the terminal's alphabet
    try:
        try:
            app()
        finally:
            _flush()
    except BrokenPipeError:
        sys.exit(1)
    except (InputError, OSError) as error:
        tell(f"Error: {error}")
        sys.exit(2)
    except UnicodeEncodeError:
        # Such arguments are not refused at the start, since a file may well be named so.
        if not (garbled := [own for own in sys.argv[1:] if _UNDECODED_BYTE.search(own)]):
            raise
        tell(f"Error: {garbled[0]!a} is not UTF-8. Set your terminal or script to UTF-8, or rename the file.")
        sys.exit(2)


def _flush() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python tries again as it exits
        raise
