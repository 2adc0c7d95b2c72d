"""An RDF graph as facts."""

from collections import Counter
from pathlib import Path

import polars as pl
from rdflib import OWL, RDF, RDFS, SKOS, BNode, Graph, Literal
from rdflib.term import Node

from ontology.facts import FACT, FACTS
from ontology.files import tidy
from ontology.rdf_files import read_graph
from ontology.rdf_terms import identifier

_SCHEMA_NAMESPACES = tuple(map(str, (RDF, RDFS, OWL)))
_LABELS = {SKOS.prefLabel, SKOS.altLabel, SKOS.hiddenLabel}


def read_rdf_facts(path: Path) -> tuple[pl.DataFrame, list[Path]]:
    """The facts, and the other files that were read.

    `rdf:type` gives categories. Labels, and the triples that make up a schema, are not facts.
    """
    graph, imports = read_graph(path)
    facts: list[tuple[Node, Node, Node | None]] = []
    for subject, predicate, object_ in graph:
        if predicate == RDF.type:
            if not isinstance(object_, BNode) and not str(object_).startswith(_SCHEMA_NAMESPACES):
                facts.append((object_, subject, None))
        elif predicate == OWL.sameAs or not (
            str(predicate).startswith(_SCHEMA_NAMESPACES) or predicate in _LABELS
        ):
            facts.append((predicate, subject, object_))
    predicates = _names(graph, {fact[0] for fact in facts})
    entities = _names(graph, {term for fact in facts for term in fact[1:] if term is not None})
    rows = [(predicates[p], entities[s], "" if o is None else entities[o]) for p, s, o in facts]
    return pl.DataFrame(rows, FACTS, orient="row").sort(FACT), imports.files


def _names(graph: Graph, terms: set[Node]) -> dict[Node, str]:
    """The last part of an IRI or the text of a literal, unless two terms would then share a name."""

    def neighbourhood(node: Node) -> list[str]:
        edges = [*graph.predicate_objects(node), *graph.subject_predicates(node)]
        return sorted(" ".join(term.n3() for term in edge if not isinstance(term, BNode)) for edge in edges)

    # The parser's own names for blank nodes differ from run to run.
    blanks = sorted((term for term in terms if isinstance(term, BNode)), key=neighbourhood)
    names: dict[Node, str] = {term: f"_:b{number}" for number, term in enumerate(blanks)}
    for term in terms - names.keys():
        names[term] = (tidy(term) or '""') if isinstance(term, Literal) else identifier(term)
    uses = Counter(names.values())
    return {term: name if uses[name] == 1 else _in_full(term) for term, name in names.items()}


def _in_full(term: Node) -> str:
    return term.n3() if isinstance(term, Literal) else str(term)
