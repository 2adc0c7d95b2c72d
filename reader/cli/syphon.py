"""`macroreader syphon` and `evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from ontology.errors import InputError
from reader.cli.gather import Contact, Delay, ServiceName
from reader.cli.ontology_options import OntologyFile, Root
from reader.cli.output import AsJson, print_json, print_table, progress_bar, say, tell

commands = typer.Typer()

_SHOWN = 20


@commands.command()
def syphon(
    ontology: OntologyFile,
    index: Annotated[str, typer.Option(help="A folder written by `macroreader index`.")],
    root: Root = None,
    out: Annotated[Path | None, typer.Option(help="A .tsv, .csv or .json file for all of them.")] = None,
    verify_index: Annotated[str | None, typer.Option(help="A larger index to take the counts from.")] = None,
    verify_search: Annotated[
        str | None, typer.Option(metavar="URL", help="A search service to take the counts from.")
    ] = None,
    delay: Delay = 1.0,
    service: ServiceName = None,
    contact: Contact = None,
    threshold: Annotated[float, typer.Option(help="The least score to keep.")] = 0.0,
    skip: Annotated[
        list[str] | None, typer.Option(metavar="CLASS", help="Do not search for this class. Repeatable.")
    ] = None,
    preset: Annotated[str, typer.Option(help="default or paper. The options below change it.")] = "default",
    patterns: Annotated[str | None, typer.Option(help="reliable, paper (its five) or all.")] = None,
    pick_metric: Annotated[
        str | None, typer.Option(help="Support, or one of the paper's twelve, such as Urns-CNorm.")
    ] = None,
    rank_metric: Annotated[str | None, typer.Option(help="Likewise, for the ranking.")] = None,
    picker: Annotated[str | None, typer.Option(help="PickMax or TreeAscent.")] = None,
    struct_adjust: Annotated[
        bool | None, typer.Option(help="Take the subclasses' scores off a class's before picking.")
    ] = None,
    sub_labels: Annotated[
        bool | None, typer.Option(help="Count 'rodents such as' for mammals, once rodents are mammals.")
    ] = None,
    narrow: Annotated[
        bool | None, typer.Option(help="Move an instance to the subclass of the names it is listed with.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Find instances of an ontology's classes from their labels alone, without seeds."""
    from ontology.load import load_ontology
    from reader.index.store import Index
    from reader.output.files import check_out
    from reader.search.services import Search
    from reader.syphon.method import Method
    from reader.syphon.populate import populate

    method = Method.preset(
        preset,
        patterns=patterns,
        pick_metric=pick_metric,
        rank_metric=rank_metric,
        picker=picker,
        struct_adjust=struct_adjust,
        sub_labels=sub_labels,
        narrow=narrow,
    )
    loaded = load_ontology(ontology, root=root)
    if out:
        check_out(out, [*loaded.files, index, verify_index])
    with progress_bar() as progress:
        population = populate(
            loaded,
            Index.open(index),
            method,
            verify_index=Index.open(verify_index) if verify_index else None,
            verify_search=Search(verify_search, service, delay, contact) if verify_search else None,
            threshold=threshold,
            skip=skip or (),
            progress=progress,
        )
    for warning in population.warnings:
        tell(f"Warning: {warning}")
    instances = population.instances
    if out:
        population.write(out)
    if as_json:
        print_json(instances.to_dicts())
    else:
        print_table(instances.head(_SHOWN).drop("quotation", "url").to_dicts())
    if instances.height:
        found = f"Instances {instances.height:,}, classes {instances['class'].n_unique():,}."
        tell(f"{found} Wrote {out}." if out else f"{found} Save them with --out FILE.tsv.")


@commands.command()
def evaluate(
    result: Annotated[
        Path, typer.Argument(metavar="RESULT", help="A run folder, or a file from `syphon` or `export`.")
    ],
    gold: Annotated[Path, typer.Option(help="CSV or TSV: instance, class, and object for a relation.")],
    ontology: Annotated[Path | None, typer.Option(help="The hierarchy of a file's classes.")] = None,
    root: Root = None,
    judged_only: Annotated[
        bool, typer.Option("--judged-only", help="Leave out the answers that the gold file does not list.")
    ] = False,
    plot: Annotated[
        Path | None, typer.Option(help="Draw the accuracy-recall curve in this .svg file.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Score a run or a syphon result against your own gold file."""
    from ontology.load import load_ontology
    from reader.evaluation import files
    from reader.output.files import write_out

    if root and not ontology:
        raise InputError("--root names a class of an ontology. Give that with --ontology FILE.")
    if plot and plot.suffix.lower() != ".svg":
        raise InputError(f"The curve is drawn as SVG. Give --plot a name such as {plot.stem or 'curve'}.svg.")
    loaded = load_ontology(ontology, root=root) if ontology else None
    scored = files.evaluate(result, gold, loaded, judged_only=judged_only)
    if not ontology and not result.is_dir():
        tell("Warning: without --ontology no class lies under another, so a broader class counts as wrong.")
    if plot:
        write_out(plot, scored.plot().encode(), [gold, ontology, result])
    if as_json:
        print_json({**scored.summary, "curve": scored.curve.to_dicts()})
    else:
        for measure, value in scored.summary.items():
            say(f"{measure.replace('_', ' '):34}{value:{'9.3f' if isinstance(value, float) else '9,'}}")
