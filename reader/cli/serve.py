"""`serve`."""

from contextlib import suppress
from typing import Annotated

import typer

from reader.cli.inspect import RunFolder
from reader.cli.output import tell

commands = typer.Typer()


@commands.command()
def serve(
    run: RunFolder,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8765,
    open_browser: Annotated[bool, typer.Option("--open", help="Open it in your browser.")] = False,
) -> None:
    """Browse, question and correct a run in a web app on this computer."""
    from reader.web.app import create_server

    server = create_server(run, port)
    url = f"http://127.0.0.1:{server.effective_port}/"
    print(url, flush=True)
    tell(f"Serving {run}. Press Ctrl+C to stop.")
    if open_browser:
        typer.launch(url)
    with suppress(KeyboardInterrupt):
        server.run()
