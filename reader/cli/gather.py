"""`macroreader gather`, and the options of any command that asks a search service."""

import shlex
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from reader.cli.ontology_options import OntologyFile, Root, Seeds
from reader.cli.output import AsJson, print_json, progress_bar, say, tell

commands = typer.Typer()
ServiceName = Annotated[
    str | None, typer.Option(help="mediawiki or searxng.", show_default="mediawiki for an api.php")
]
Delay = Annotated[float, typer.Option(help="Seconds between two requests to one host.")]
Contact = Annotated[str | None, typer.Option(help="Your e-mail or web address, for the User-Agent.")]


@commands.command()
def gather(
    ontology: OntologyFile,
    search: Annotated[str, typer.Option(metavar="URL", help="A wiki's api.php, or a SearXNG.")],
    out: Annotated[Path, typer.Option(help="The folder for the pages, which may hold some already.")],
    run: Annotated[Path | None, typer.Option(help="Ask about what this run doubts or lacks.")] = None,
    pages: Annotated[int, typer.Option(help="How many to fetch.")] = 500,
    delay: Delay = 1.0,
    service: ServiceName = None,
    contact: Contact = None,
    root: Root = None,
    seeds: Seeds = None,
    as_json: AsJson = False,
) -> None:
    """Build a corpus for an ontology from a search service. Run it again to carry on."""
    from reader.gathering.gather import gather as fetch
    from reader.loop.options import Options
    from reader.search.services import Search

    loaded = (Options.of(run) if run else Options()).load(ontology, root=root, seeds=seeds)
    with progress_bar() as progress:
        done = fetch(
            loaded, Search(search, service, delay, contact), out, run=run, pages=pages, progress=progress
        )
    if as_json:
        print_json(asdict(done) | {"skipped": dict(done.skipped.most_common())})
    else:
        say(f"{out}: {done.held:,} pages ({done.fetched:,} fetched now, after {done.queries:,} queries).")
        if done.skipped:
            say("Skipped:")
        for reason, count in done.skipped.most_common():
            say(f"{count:>10,}  {reason}, such as {done.examples[reason]}")
    if not done.queries and done.pages:
        tell(f"It had {done.pages:,} pages for these queries already. For more, raise --pages or give --run.")
    elif not done.results:
        tell("No query had a result. Check that the service covers the topic, and the ontology's labels.")
    elif done.pages < pages:
        tell(
            f"The service offered only {done.pages:,} pages that could be had. More seeds give more queries."
        )
    if done.fetched and not run:
        tell(
            f"Next: {shlex.join(['macroreader', 'run', str(ontology), '--corpus', str(out), '--out', 'RUN'])}"
        )
