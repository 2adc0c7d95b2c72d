"""SPARQL over the beliefs."""

import re
from decimal import Decimal
from typing import Any

from pyparsing import ParseBaseException
from rdflib import Graph, Literal
from rdflib.plugins.sparql import prepareQuery
from rdflib.term import Node

from ontology.errors import InputError
from reader.kb.browse import Beliefs
from reader.kb.export import DEFAULT_BASE
from reader.kb.rdf import build_graph, prefixes


def answer(beliefs: Beliefs, sparql: str, base: str = DEFAULT_BASE) -> dict[str, list[Any]] | bool | Graph:
    """Columns for SELECT, a truth value for ASK, else a graph. The export's prefixes need no declaring."""
    try:
        query = prepareQuery(sparql, initNs=prefixes(base))
    except ParseBaseException as error:
        raise InputError(
            f"This is not a SPARQL query (line {error.lineno}, column {error.column}: {error.msg}). "
            "An example: SELECT ?name WHERE { ?x a :city ; rdfs:label ?name }"
        ) from None
    except Exception as error:  # rdflib raises a bare Exception for an unknown prefix
        raise InputError(f"{error}. Declare a prefix of your own with PREFIX.") from None
    # Statements and provenance make the graph many times larger, so they are built only if asked about.
    graph = build_graph(
        beliefs,
        confidence=bool(
            re.search(r"\bmr:|urn:macroreader:|[:#](Statement|subject|predicate|object)\b", sparql)
        ),
        provenance=bool(re.search(r"\b(prov|dcterms):|/ns/prov#|mr:pattern", sparql)),
        base=base,
    )
    try:
        result = graph.query(query)
        if result.type == "ASK":
            return bool(result.askAnswer)
        if result.graph is not None:
            return result.graph
        names = result.vars or []
        if re.search(r"SELECT\s+(\w+\s+)?\*", sparql, re.IGNORECASE):  # rdflib gives these in any order
            names = sorted(names)
        return {str(name): [_plain(row.get(name)) for row in result.bindings] for name in names}
    except Exception as error:  # likewise for what it cannot evaluate
        raise InputError(f"The query failed: {error}") from None


def _plain(term: Node | None) -> Any:
    value = term.toPython() if isinstance(term, Literal) else term
    if isinstance(value, Decimal):
        return float(value)
    return value if value is None or isinstance(value, int | float) else str(term)
