"""Loading an ontology from any of the formats."""

from pathlib import Path

from ontology.files import suffix_of
from ontology.model import Ontology
from ontology.seed_files import add_seed_table
from ontology.subtree import subtree
from ontology.yaml_format import add_yaml_seeds, read_yaml

_YAML = (".yaml", ".yml", ".json")


def load_ontology(
    path: str | Path, *, root: str | None = None, seeds: str | Path | None = None, exclusive: bool = False
) -> Ontology:
    """Read and check an ontology in YAML, OWL, RDFS, SKOS or NELL's spreadsheets.

    `root` keeps one category and what lies under it. `seeds` names a CSV or YAML file of more seeds.
    `exclusive` makes categories exclude each other even where the file does not declare it.
    """
    draft = read_yaml(Path(path))
    if exclusive:
        draft.settings["exclusive"] = True
    if seeds is not None:
        (add_yaml_seeds if suffix_of(Path(seeds)) in _YAML else add_seed_table)(draft, Path(seeds))
    ontology = draft.finish()
    return ontology if root is None else subtree(ontology, root)
