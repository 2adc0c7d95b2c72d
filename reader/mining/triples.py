"""The facts to mine: a run's beliefs, or a TSV, CSV or RDF file."""

from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

import polars as pl

from ontology.agreement import STATED
from ontology.errors import InputError
from ontology.facts import FACT, FACTS
from ontology.files import RDF_SUFFIXES, suffix_of
from ontology.mistakes import raise_together
from ontology.model import Ontology
from ontology.tabular import read_table
from reader.output.tables import unguarded
from rules.search import Progress


@dataclass(frozen=True)
class Triples:
    facts: pl.DataFrame
    """FACTS with a `confidence`."""
    uninferred: pl.DataFrame
    """The facts that may support a rule."""
    ontology: Ontology | None = None
    negatives: pl.DataFrame = field(default_factory=FACTS.to_frame)
    rejected_rules: frozenset[str] = frozenset()
    spellings: dict[str, str] = field(default_factory=dict)
    """A run's usual spelling of each key."""
    files: tuple[str | Path, ...] = ()
    """Those that were read with it: imports, contexts and the ontology's own."""

    def spell(self, key: str) -> str:
        return self.spellings.get(key, key)


def read_triples(
    source: str | Path,
    ontology: str | Path | None = None,
    progress: Progress | None = None,
    include: str | None = None,
) -> Triples:
    """`ontology` is for a file of triples; given with a run, it replaces the run's own."""
    path = Path(source)
    if path.is_dir():
        triples = _read_run(path, include)
    elif include:
        raise InputError(f"--include is for a run, and {path} is not a run's folder. Leave it out.")
    else:
        facts, files = _read_rdf(path) if suffix_of(path) in RDF_SUFFIXES else (_read_delimited(path), [])
        if facts.is_empty():
            raise InputError(f"{path} holds no facts. Give rows of subject, predicate and object.")
        # A repeated fact keeps its first confidence, which is then its best.
        facts = facts.sort("confidence", descending=True, maintain_order=True)
        triples = Triples(facts, facts, files=tuple(files))
    if progress:
        relations, categories = (
            triples.facts.filter(kind)["predicate"].n_unique()
            for kind in (pl.col("object") != "", pl.col("object") == "")
        )
        progress(f"Read {len(triples.facts):,} facts (relations: {relations:,}, categories: {categories:,})")
    if ontology is None:
        return triples
    from ontology.load import load_ontology

    loaded = load_ontology(ontology)
    return replace(triples, ontology=loaded, files=(*triples.files, *loaded.files))


def _read_delimited(path: Path) -> pl.DataFrame:
    required = ["subject|head|entity", "predicate|relation|property"]
    optional = ["object|tail|value", "confidence|probability|score"]
    table = read_table(path, required, optional, decisive=["object", "confidence"])
    if suffix_of(path) == ".csv":
        table = table.with_columns(pl.col(FACT).map_elements(unguarded, pl.String))
    is_category = pl.col("object") == ""
    mixed = table.filter(is_category & (~is_category).any().over("predicate")).select("line", "predicate")
    raise_together(
        str(path),
        [
            f"line {line}: no object, though '{name}' has one elsewhere. Fill it in or remove the row."
            for line, name in mixed.iter_rows()
        ],
    )
    return table.select(*FACT, confidence=probabilities(table, "confidence", path))


def probabilities(table: pl.DataFrame, column: str, path: Path) -> pl.Series:
    """A column of `read_table` as numbers; an empty cell is 1."""
    cells = table[column].replace("", "1").str.replace(",", ".", literal=True)
    numbers = cells.cast(pl.Float64, strict=False)
    wrong = table.filter(~numbers.is_between(0, 1).fill_null(False)).select("line", column)
    raise_together(
        str(path),
        [
            f"line {line}: the confidence '{cell}' is not a number from 0 to 1. Correct or remove it."
            for line, cell in wrong.iter_rows()
        ],
    )
    return numbers


def _read_rdf(path: Path) -> tuple[pl.DataFrame, list[Path]]:
    from reader.mining.rdf import read_rdf_facts  # rdflib is slow to load

    facts, files = read_rdf_facts(path)
    return facts.with_columns(confidence=1.0), files


def _read_run(folder: Path, include: str | None) -> Triples:
    from reader.kb.browse import standings_for
    from reader.kb.store import Store
    from rules.source import uninferred

    with closing(Store.open(folder)) as store:
        ontology, beliefs = store.ontology(), store.current_beliefs()
        if STATED in standings_for(include):
            beliefs = pl.concat([beliefs, store.current_stated()]).sort(FACT)
        negatives = [fact for fact, is_accepted in store.fact_verdicts().items() if not is_accepted]
        return Triples(
            beliefs,
            uninferred(beliefs, store.premises()),
            ontology,
            pl.DataFrame(negatives, FACTS, orient="row"),
            frozenset(rule for (_, rule), is_accepted in store.pattern_verdicts().items() if not is_accepted),
            store.usual_spellings(),
        )
