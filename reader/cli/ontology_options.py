"""The argument and options of every command that takes an ontology. They go to `load_ontology`."""

from pathlib import Path
from typing import Annotated

import typer

OntologyFile = Annotated[
    Path,
    typer.Argument(metavar="ONTOLOGY", help="An ontology: YAML, OWL, RDFS, SKOS, OBO or NELL's sheets."),
]
Root = Annotated[
    str | None, typer.Option("--root", metavar="CLASS", help="Use only this class and those under it.")
]
Seeds = Annotated[
    Path | None,
    typer.Option("--seeds", metavar="FILE", help="More seeds: CSV (predicate, subject, object) or YAML."),
]
Exclusive = Annotated[
    bool,
    typer.Option("--exclusive", help="Let classes exclude each other even where that is not declared."),
]
