"""`show`, `why` and `diff`."""

from pathlib import Path
from typing import Annotated

import typer

from ontology.errors import InputError
from reader.cli.output import AsJson, print_json

commands = typer.Typer()

RunFolder = Annotated[Path, typer.Argument(metavar="RUN", help="The folder that `run --out` wrote.")]
Iteration = Annotated[
    int | None, typer.Option(help="As this iteration ended, without later corrections. 0 holds the seeds.")
]
Include = Annotated[str | None, typer.Option(help="stated: also the facts that only one passage says.")]
OnePredicate = Annotated[str | None, typer.Option(help="Only this category or relation.")]
NearMisses = Annotated[
    bool, typer.Option("--near-misses", help="Instead, the refused candidates that are likelier than not.")
]
Limit = Annotated[int | None, typer.Option(min=0, help="Rows a list; 0 for all. JSON has all by default.")]


@commands.command()
def show(
    run: RunFolder,
    iteration: Iteration = None,
    predicate: OnePredicate = None,
    entity: Annotated[str | None, typer.Option(help="The card of this name.")] = None,
    patterns: Annotated[bool, typer.Option("--patterns", help="The patterns, wrappers and rules.")] = False,
    review: Annotated[bool, typer.Option("--review", help="The beliefs most worth a verdict.")] = False,
    corrections: Annotated[bool, typer.Option("--corrections", help="Your verdicts.")] = False,
    near_misses: NearMisses = False,
    include: Include = None,
    limit: Limit = None,
    as_json: AsJson = False,
) -> None:
    """See what was learned: a summary, an iteration, a predicate or an entity."""
    from reader.cli.listings import Listing
    from reader.kb.browse import standings_for
    from reader.kb.view import View

    if sum((entity is not None, patterns, review, corrections, near_misses)) > 1:
        raise InputError("Give only one of --entity, --patterns, --review, --corrections and --near-misses.")
    if iteration is not None and (review or corrections):
        raise InputError("--review and --corrections are about the present. Leave out --iteration.")
    view = View.open(run)
    view.snapshot(iteration)
    standings = standings_for(include)
    listing = Listing(view, iteration, predicate and view.find_predicate(predicate), limit, as_json)
    if entity is not None:
        listing.entity(entity)
    elif patterns:
        listing.patterns()
    elif review:
        listing.review()
    elif corrections:
        listing.corrections()
    elif near_misses:
        listing.near_misses()
    elif predicate:
        listing.beliefs(standings)
    else:
        listing.summary()


@commands.command()
def why(
    run: RunFolder,
    predicate: str,
    subject: str,
    object: Annotated[str, typer.Argument(help="The second name of a relation.")] = "",
    iteration: Iteration = None,
    as_json: AsJson = False,
) -> None:
    """See the evidence for a belief, or why a fact is not believed."""
    from reader.cli.listings import print_explanation
    from reader.kb.view import View
    from reader.kb.why import ask

    explanation = ask(View.open(run), predicate, subject, object, iteration)
    (print_json if as_json else print_explanation)(explanation)


@commands.command()
def diff(
    run: RunFolder,
    other: Annotated[Path | None, typer.Argument(help="A second run, to compare the first with.")] = None,
    start: Annotated[
        int | None, typer.Option("--from", help="Default: the iteration before; of two runs, the present.")
    ] = None,
    end: Annotated[int | None, typer.Option("--to", help="Default: the present.")] = None,
    predicate: OnePredicate = None,
    limit: Limit = None,
    as_json: AsJson = False,
) -> None:
    """Compare two iterations or two runs."""
    from reader.cli.listings import Listing
    from reader.kb.browse import differences
    from reader.kb.view import View

    view = View.open(run)
    rows = differences(view, View.open(other) if other else None, start, end, predicate)
    Listing(view, end, predicate, limit, as_json).differences(rows)
