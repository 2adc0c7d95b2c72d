"""SPARQL over the facts, their statements and their provenance."""

import json
import re
import subprocess
import sys
from typing import Any
from urllib.parse import urljoin

from rdflib import DCTERMS, PROV, RDF, Graph

from ontology.errors import InputError
from reader.kb import sparql_process
from reader.kb.browse import Beliefs
from reader.kb.export import DEFAULT_BASE, QUERY_SECONDS
from reader.kb.rdf import VOCABULARY, check_base, graph_of, prefixes, triples_of
from reader.output.rdf import n_triples

_LONGEST_LIMIT = 86_400  # seconds
_IRI = re.compile(r"<([^\s<>\[\]]*)>")
_BASE = re.compile(rf"(?i)\bBASE\s*{_IRI.pattern}")
_PREFIX = re.compile(rf"(?i)\bPREFIX\s+([\w.-]*):\s*{_IRI.pattern}")
_PREFIXED = re.compile(r"(?<![\w<-])(\w[\w.-]*|):")
_OF_STATEMENTS = re.compile(rf"{VOCABULARY}|{RDF}(?:Statement|subject|predicate|object)|/belief/")
_OF_PROVENANCE = re.compile(
    rf"{PROV}|{DCTERMS}|{VOCABULARY}pattern|/(?:derivation|document|iteration|passage)/"
)


def answer(
    beliefs: Beliefs, sparql: str, base: str = DEFAULT_BASE, seconds: float = QUERY_SECONDS
) -> dict[str, list[Any]] | bool | Graph:
    """Columns for SELECT, a truth value for ASK, else a graph. The export's prefixes need no declaring."""
    check_base(base)
    if not 0 < seconds <= _LONGEST_LIMIT:
        raise InputError(f"A time limit lies between 0 and {_LONGEST_LIMIT:,} seconds; {seconds:g} does not.")
    _ask(sparql, base, seconds, b"")  # a mistake shows before the graph is built
    # Statements and provenance make the graph many times larger, so they are built only if asked about.
    terms = _expanded(sparql, base)
    confidence, provenance = (bool(own.search(terms)) for own in (_OF_STATEMENTS, _OF_PROVENANCE))
    triples = triples_of(beliefs, confidence=confidence, provenance=provenance, base=base)
    found = _ask(sparql, base, seconds, n_triples(triples))
    if "triples" in found:
        return graph_of([], base).parse(data=found["triples"], format="nt")
    return found["truth" if "truth" in found else "columns"]


def _ask(sparql: str, base: str, seconds: float, graph: bytes) -> dict[str, Any]:
    request = json.dumps(
        {"query": sparql, "prefixes": prefixes(base), "seconds": seconds}, ensure_ascii=False
    )
    remedy = "Join its patterns by shared variables, or narrow them."
    try:
        done = subprocess.run(
            [sys.executable, "-P", sparql_process.__file__],
            input=f"{request}\n".encode() + graph,
            capture_output=True,
            timeout=seconds,
        )
    except subprocess.TimeoutExpired:
        raise InputError(
            f"The query was stopped at its limit of {seconds:g} seconds. {remedy} Or raise --time-limit."
        ) from None
    if done.returncode:
        most = sparql_process.MOST_BYTES >> 30
        raise InputError(f"The query needs more than its limit of {most} GB, or nests too deeply. {remedy}")
    if "error" in (found := json.loads(done.stdout)):
        raise InputError(found["error"])
    return found


def _resolved(base: str, iri: str) -> str:
    try:
        return urljoin(base, iri)
    except ValueError:  # urllib refuses some hosts that an IRI may have
        return iri


def _expanded(sparql: str, base: str) -> str:
    """The query with its IRIs in full, whatever prefixes and BASE it declares."""
    start = next(iter(_BASE.findall(sparql)), "")
    declared = prefixes(base) | {prefix: _resolved(start, iri) for prefix, iri in _PREFIX.findall(sparql)}
    body = _IRI.sub(lambda iri: f"<{_resolved(start, iri[1])}>", _PREFIX.sub("", sparql))
    return _PREFIXED.sub(lambda name: declared.get(name[1], name[0]), body)
