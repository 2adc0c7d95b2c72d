"""Loading an ontology from any of the formats."""

import os
from dataclasses import replace
from pathlib import Path

from ontology.draft import Draft
from ontology.errors import InputError
from ontology.files import RDF_SUFFIXES, read_text, suffix_of
from ontology.model import Ontology
from ontology.nell_format import read_nell
from ontology.seed_files import add_seed_table
from ontology.yaml_format import add_yaml_seeds, read_yaml

_YAML_SUFFIXES = (".yaml", ".yml", ".json")


def load_ontology(
    path: str | Path, *, root: str | None = None, seeds: str | Path | None = None, exclusive: bool = False
) -> Ontology:
    """Read and check an ontology in YAML, OWL, RDFS, SKOS, OBO or NELL's spreadsheets.

    `root` keeps one category and what lies under it. `seeds` names a CSV or YAML file of more seeds.
    `exclusive` makes categories exclude each other even where the file does not declare it.
    """
    draft = _read(Path(path))
    if exclusive:
        draft.settings["exclusive"] = True
    if seeds is not None:
        (add_yaml_seeds if suffix_of(Path(seeds)) in _YAML_SUFFIXES else add_seed_table)(draft, Path(seeds))
    files = tuple(os.path.abspath(file) for file in (path, seeds, *draft.other_files) if file)
    options = {"root": root, "seeds": seeds and os.path.abspath(seeds), "exclusive": exclusive}
    return replace(draft.finish(root), files=files, options=options)


def _read(path: Path) -> Draft:
    suffix = suffix_of(path)
    if suffix == ".xls":
        return read_nell(path)
    if suffix in (".csv", ".tsv", ".xlsx"):
        raise InputError(
            f"{path} is a table, not an ontology. Give an ontology, and a CSV of seeds with --seeds."
        )
    if suffix not in RDF_SUFFIXES or (suffix == ".json" and '"@' not in read_text(path)):
        return read_yaml(path)
    from ontology.rdf_format import read_rdf  # rdflib is slow to import

    return read_rdf(path)
