"""`mine`, `infer` and `predict`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reader.cli.inspect import Include
from reader.cli.output import AsJson, print_json, print_table, say, tell

if TYPE_CHECKING:
    from reader.mining.mine import Result

commands = typer.Typer()

SHOWN = 20
Facts = Annotated[
    Path, typer.Argument(metavar="RUN|TRIPLES", help="A run's folder, or a TSV, CSV or RDF file of triples.")
]
TriplesOntology = Annotated[Path | None, typer.Option(help="An ontology of the triples. A run has its own.")]
Top = Annotated[
    int | None, typer.Option(min=1, help=f"Only the best so many. Default: {SHOWN} on screen, else all.")
]
TimeLimit = Annotated[
    float | None, typer.Option(help="Stop mining after so many seconds, with the best so far.")
]
MaxBody = Annotated[
    int | None, typer.Option(help="The most body atoms, 1 to 5. Default: 2. Only paths have more.")
]


@commands.command()
def mine(
    source: Facts,
    out: Annotated[
        Path | None, typer.Option(help="The file to write: .tsv, .csv, .json or .pl (Prolog).")
    ] = None,
    preset: Annotated[
        str, typer.Option(help="default: rules to read. amie: the rules that AMIE mines.")
    ] = "default",
    head: Annotated[
        list[str] | None, typer.Option(help="Only rules for this predicate. May be repeated.")
    ] = None,
    max_body: MaxBody = None,
    constants: Annotated[
        bool | None, typer.Option(help="Allow names in rules. Default: yes; amie: no.")
    ] = None,
    min_support: Annotated[int | None, typer.Option(help="Default: 3; amie: 1.")] = None,
    min_confidence: Annotated[
        float | None, typer.Option(help="Default: 0.3, smoothed; amie: 0.1, PCA.")
    ] = None,
    min_head_coverage: Annotated[float | None, typer.Option(help="Default: 0.002; amie: 0.01.")] = None,
    ontology: TriplesOntology = None,
    top: Top = None,
    examples: Annotated[
        int, typer.Option(min=0, help="Give so many examples, counter-examples and predictions a rule.")
    ] = 0,
    time_limit: TimeLimit = None,
    include: Include = None,
    as_json: AsJson = False,
) -> None:
    """Learn probabilistic Horn clauses, such as playsSport(?x,baseball) :- playsFor(?x,yankees)."""
    from reader.mining.mine import mine_rules
    from rules.examples import KINDS

    on_screen = not out and not as_json
    result = mine_rules(
        source,
        out,
        preset=preset,
        heads=head or (),
        max_body=max_body,
        constants=constants,
        min_support=min_support,
        min_confidence=min_confidence,
        min_head_coverage=min_head_coverage,
        ontology=ontology,
        top=top or (SHOWN if on_screen else None),
        examples=examples,
        time_limit=time_limit,
        progress=tell,
        include=include,
    )
    rows = result.table.iter_rows(named=True)
    if on_screen and examples:
        for row in rows:
            say("{smoothed_confidence:.2f} {rule}  ({support:,} of {body_size:,} known)".format(**row))
            for kind in KINDS:
                say(f"     {kind.replace('_', '-')}: {'; '.join(row[kind]) or 'none'}")
    elif on_screen:
        columns = "smoothed_confidence", "pca_confidence", "confidence", "support", "rule"
        print_table([{name.removesuffix("_confidence"): row[name] for name in columns} for row in rows])
    _finish(result, "rules", out, top, as_json)


@commands.command()
def infer(
    source: Facts,
    rules: Annotated[
        Path | None,
        typer.Option(help="Rules from `mine`, or your own in a text file. Default: mine them now."),
    ] = None,
    out: Annotated[Path | None, typer.Option(help="The file to write: .tsv, .csv or .json.")] = None,
    min_confidence: Annotated[float | None, typer.Option(help="Default: 0.7, or 0 with --rules.")] = None,
    rounds: Annotated[
        int, typer.Option(help="Apply the rules so many times, also to what they inferred.")
    ] = 1,
    ontology: TriplesOntology = None,
    top: Top = None,
    time_limit: TimeLimit = None,
    include: Include = None,
    as_json: AsJson = False,
) -> None:
    """Apply rules, and list the new facts with the rule and premises behind each."""
    from reader.mining.infer import infer_facts

    on_screen = not out and not as_json
    result = infer_facts(
        source,
        rules,
        out,
        min_confidence=min_confidence,
        rounds=rounds,
        ontology=ontology,
        top=top or (SHOWN if on_screen else None),
        time_limit=time_limit,
        progress=tell,
        include=include,
    )
    for row in result.table.iter_rows(named=True) if on_screen else ():
        names = ", ".join(filter(None, (row["subject"], row["object"])))
        say(f"{row['confidence']:.2f} {row['predicate']}({names})")
        say(f"     by   {row['rule']}\n     from {'; '.join(row['premises'])}")
    _finish(result, "new facts", out, top, as_json)


@commands.command()
def predict(
    source: Facts,
    relation: str,
    subject: Annotated[str | None, typer.Option(help="Rank the objects of this subject.")] = None,
    object_: Annotated[str | None, typer.Option("--object", help="Rank the subjects of this object.")] = None,
    out: Annotated[Path | None, typer.Option(help="The file to write: .tsv, .csv or .json.")] = None,
    max_body: MaxBody = None,
    ontology: TriplesOntology = None,
    top: Top = None,
    time_limit: TimeLimit = None,
    include: Include = None,
    as_json: AsJson = False,
) -> None:
    """Rank the likely missing values of a relation, by all the rules that speak for each."""
    from reader.mining.infer import rank_answers

    on_screen = not out and not as_json
    result = rank_answers(
        source,
        relation,
        subject,
        object_,
        out,
        max_body=2 if max_body is None else max_body,
        ontology=ontology,
        top=top or (SHOWN if on_screen else None),
        time_limit=time_limit,
        progress=tell,
        include=include,
    )
    if on_screen:
        print_table(result.table.select("object" if subject else "subject", "score", "rule").to_dicts())
    _finish(result, "answers", out, top, as_json)


def _finish(result: "Result", what: str, out: Path | None, top: int | None, as_json: bool) -> None:
    if as_json:
        print_json(result.table.to_dicts())
    if out:
        tell(f"Wrote {len(result.table):,} {what} to {out}.")
    elif not top and not as_json and len(result.table) == SHOWN:
        tell(f"These are the best {SHOWN} {what}. --top shows more, and --out writes all.")
    for remark in result.remarks:
        tell(remark)
