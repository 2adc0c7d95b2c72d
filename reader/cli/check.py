"""`macroreader init`, `check` and `convert`."""

import re
import shlex
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ontology.mistakes import some
from reader.cli.ontology_options import Exclusive, OntologyFile, Root, Seeds
from reader.cli.output import AsJson, print_json, print_table, say, tell
from reader.output.files import write_new

if TYPE_CHECKING:
    from ontology.model import Ontology
    from reader.check.report import Report

commands = typer.Typer()
_MOST_SEEDS, _MOST_ALIKE = 40, 10


@commands.command()
def init(
    name: Annotated[
        str | None, typer.Argument(metavar="[STARTER]", help="Leave out to list the starters.")
    ] = None,
    out: Annotated[Path, typer.Option(help="A file that does not exist yet.")] = Path("ontology.yaml"),
    as_json: AsJson = False,
) -> None:
    """Start an ontology from one of the starters."""
    from ontology.starters import starter, starters

    if name is None:
        rows = [
            {"starter": name, "covers": text.splitlines()[0].lstrip("# ")}
            for name, text in starters().items()
        ]
        print_table(rows, as_json)
        tell("Choose one with: macroreader init STARTER")
        return
    write_new(out, starter(name))
    tell(f"Wrote {out}. Edit it, then: macroreader check {shlex.quote(str(out))} --index INDEX")


@commands.command()
def check(
    ontology: OntologyFile,
    index: Annotated[str | None, typer.Option(help="Also look the seeds up in this index.")] = None,
    root: Root = None,
    seeds: Seeds = None,
    exclusive: Exclusive = False,
    as_json: AsJson = False,
) -> None:
    """Describe an ontology, find its mistakes, and try its seeds on an index."""
    from ontology.load import load_ontology
    from reader.check.report import check_ontology
    from reader.index.store import Index

    loaded = load_ontology(ontology, root=root, seeds=seeds, exclusive=exclusive)
    report = check_ontology(loaded, None if index is None else Index.open(index))
    if as_json:
        tables = {"predicates": report.predicates.to_dicts(), "seeds": report.seeds.to_dicts()}
        print_json(
            {
                **tables,
                "suggestions": report.suggestions,
                "labels": report.labels,
                "outlook": report.outlook,
                "warnings": report.warnings,
            }
        )
    else:
        _print_report(loaded, report)


@commands.command()
def convert(
    ontology: OntologyFile,
    out: Annotated[
        Path | None, typer.Option(help="A file that does not exist yet.", show_default="standard output")
    ] = None,
    root: Root = None,
    seeds: Seeds = None,
    exclusive: Exclusive = False,
) -> None:
    """Write an ontology as macroreader's YAML. Of NELL's two spreadsheets, name either one."""
    from ontology.load import load_ontology
    from ontology.yaml_format import to_yaml

    loaded = load_ontology(ontology, root=root, seeds=seeds, exclusive=exclusive)
    for warning in loaded.warnings:
        tell(f"Warning: {warning}")
    if out is None:
        typer.echo(to_yaml(loaded).encode(), nl=False)  # UTF-8 whatever the locale; YAML escapes controls
    else:
        write_new(out, to_yaml(loaded))
        tell(f"Wrote {out}: {_summary(loaded)}")


def _summary(ontology: "Ontology") -> str:
    seeds = sum(len(predicate.seeds) for predicate in ontology.predicates.values())
    counts = (
        f"categories {len(ontology.categories):,}, relations {len(ontology.relations):,}, seeds {seeds:,}"
    )
    exclusion = "unless they overlap" if ontology.exclusive else "only where declared (see --exclusive)"
    return f"{counts}. Categories exclude each other {exclusion}."


def _print_report(ontology: "Ontology", report: "Report") -> None:
    print_table(report.predicates.to_dicts())
    if not report.seeds.is_empty():
        say("\nHow often each seed occurs, in text + in lists and tables:")
        for (predicate,), own in report.seeds.group_by("predicate", maintain_order=True):
            counts = (
                f"{subject}{f' / {object}' if object else ''} {mentions}+{fields}"
                for _, subject, object, mentions, fields in own.rows()
            )
            say(f"  {predicate}: {some(counts, _MOST_SEEDS)}")
    for heading, suggested in (
        ("Possible further seeds, to take only where right", report.suggestions),
        ("Possible further labels, to take only where they mean the relation", report.labels),
    ):
        if suggested:
            say(f"\n{heading}:")
        for predicate, texts in suggested.items():
            say(f"  {predicate}: {', '.join(texts)}")
    if report.outlook:
        say(f"\n{report.outlook}")
    if report.warnings:
        say("\nWarnings:")
        # Warnings of one kind differ only in what they quote or suggest.
        alike = defaultdict(list)
        for warning in report.warnings:
            alike[re.sub(r"'.*'|Did you mean.*|\d+", "", warning)].append(warning)
        for warnings in alike.values():
            for warning in warnings[:_MOST_ALIKE]:
                say(f"  {warning}")
            if len(warnings) > _MOST_ALIKE:
                say(f"  … and {len(warnings) - _MOST_ALIKE:,} more like these, which --json lists.")
    say(f"\nThe ontology is valid: {_summary(ontology)}")
