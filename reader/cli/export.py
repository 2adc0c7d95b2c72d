"""`export`, `query` and `report`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ontology.errors import InputError
from reader.cli.inspect import Include, Iteration, NearMisses, OnePredicate, RunFolder
from reader.cli.output import AsJson, print_json, print_table, say, tell

commands = typer.Typer()

MinConfidence = Annotated[float, typer.Option(help="Only beliefs at least this sure, from 0 to 1.")]
Base = Annotated[
    str | None, typer.Option(help="RDF: how IRIs start. Default: http://example.org/macroreader/")
]


@commands.command()
def export(
    run: RunFolder,
    format: Annotated[
        str | None,
        typer.Option(
            help="tsv, csv, jsonl, parquet, ttl, nt, jsonld, graphml, neo4j or spacy. "
            "Default: the suffix of --out."
        ),
    ] = None,
    out: Annotated[Path | None, typer.Option(help="The file to write. Default: standard output.")] = None,
    iteration: Iteration = None,
    min_confidence: MinConfidence = 0,
    predicate: OnePredicate = None,
    confidence: Annotated[
        bool, typer.Option("--confidence", help="RDF: add each belief's confidence.")
    ] = False,
    provenance: Annotated[
        bool, typer.Option("--provenance", help="RDF and jsonl: add the quotations and their sources.")
    ] = False,
    base: Base = None,
    include: Include = None,
    evidence: Annotated[
        bool,
        typer.Option("--evidence", help="Add each fact's best quotation, with its pattern, title and URL."),
    ] = False,
    near_misses: NearMisses = False,
) -> None:
    """Write the beliefs as a table, as RDF or as a spaCy EntityRuler file."""
    from reader.kb import export as exporting
    from reader.kb.browse import Beliefs, standings_for
    from reader.kb.view import View

    if not out and sys.stdout.isatty() and (format or "").lower() == "parquet":
        raise InputError("Parquet is not text. Name a file with --out.")
    view = View.open(run)
    beliefs = Beliefs(
        view,
        iteration,
        predicate=predicate,
        min_confidence=min_confidence,
        standings=standings_for(include, near_misses),
    )
    base = base or exporting.DEFAULT_BASE
    content = exporting.export(
        beliefs, out, format, confidence=confidence, provenance=provenance, quoted=evidence, base=base
    )
    kind = "near misses" if near_misses else "facts" if include else "beliefs"
    if out:
        tell(f"Wrote {beliefs.count():,} {kind} to {out}.")
    elif sys.stdout.isatty():
        say(content.decode("utf-8-sig").rstrip())
    else:
        sys.stdout.buffer.write(content)
    if not beliefs.count():
        one = "near miss" if near_misses else "belief"
        tell(f"No {one} passes --predicate and --min-confidence. `macroreader show RUN` has the counts.")
    elif near_misses and evidence and view.index is None:
        tell("Their quotations are in the index, which is gone or has changed.")
    if iteration is not None and view.value("SELECT 1 FROM standing_verdicts WHERE after >= ?", [iteration]):
        tell(f"This is iteration {iteration} as it ended: your later corrections are not applied.")


@commands.command()
def query(
    run: RunFolder,
    sparql: Annotated[str, typer.Argument(help="A SPARQL query, or a .rq or .sparql file that holds one.")],
    iteration: Iteration = None,
    min_confidence: MinConfidence = 0,
    base: Base = None,
    include: Include = None,
    time_limit: Annotated[
        float | None, typer.Option(help="Seconds for the query itself. Default: 30.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Answer a SPARQL query, such as: SELECT ?name WHERE { ?x a :city ; rdfs:label ?name }"""
    from ontology.files import read_text
    from reader.kb.browse import Beliefs, standings_for
    from reader.kb.export import DEFAULT_BASE, QUERY_SECONDS
    from reader.kb.sparql import answer
    from reader.kb.view import View
    from reader.output.rdf import serialise

    if sparql.lower().endswith((".rq", ".sparql")):
        sparql = read_text(Path(sparql))
    beliefs = Beliefs(
        View.open(run), iteration, min_confidence=min_confidence, standings=standings_for(include)
    )
    found = answer(beliefs, sparql, base or DEFAULT_BASE, QUERY_SECONDS if time_limit is None else time_limit)
    if isinstance(found, bool):
        print_json(found)
    elif isinstance(found, dict):
        rows = [dict(zip(found, values, strict=True)) for values in zip(*found.values(), strict=True)]
        print_table(rows, as_json)
        if not rows:
            tell(
                "Nothing matches. Predicates are written like :city, and names are the values of rdfs:label."
            )
    else:
        say(serialise(found, "jsonld" if as_json else "ttl").decode().rstrip())


@commands.command()
def report(
    run: RunFolder,
    out: Annotated[Path | None, typer.Option(help="The file to write. Default: RUN/report.html.")] = None,
) -> None:
    """Write a summary of the run as one HTML file."""
    from reader.kb.view import View
    from reader.web.report import write_report

    out = out or run / "report.html"
    write_report(View.open(run), out)
    tell(f"Wrote {out}.")
