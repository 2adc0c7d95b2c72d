"""RDF graphs as bytes."""

import json
import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote

from rdflib import Graph, Literal, URIRef

_URL = re.compile(r"([a-zA-Z][a-zA-Z0-9+.-]*://[a-zA-Z0-9.-]*(?::[0-9]+)?)([/?][^#]*)?(?:#(.*))?")


def url_as_iri(url: str) -> URIRef | None:
    """A corpus's URLs hold spaces, quotes and stray percent signs, which an IRI may not."""
    if not (match := _URL.fullmatch(re.sub("%(?![0-9a-fA-F]{2})", "%25", url))):
        return None
    path, fragment = (quote(part or "", safe="%/?:@!$&'()*+,;=") for part in match.groups()[1:])
    return URIRef(match[1] + path + (fragment and f"#{fragment}"))


def serialise(graph: Graph, format: str) -> bytes:
    """As ttl or jsonld. The same graph always gives the same bytes, which rdflib promises for Turtle only."""
    if format == "ttl":
        return graph.serialize(format="turtle", encoding="utf-8")
    return json.dumps(_in_order(json.loads(graph.serialize(format="json-ld"))), ensure_ascii=False).encode()


def n_triples(triples: Iterable[tuple[URIRef, URIRef, URIRef | Literal]]) -> bytes:
    """Sorted. Filling a graph for rdflib to write would take many times as long."""

    def term(node: URIRef | Literal) -> str:
        if isinstance(node, URIRef):
            return f"<{node}>"
        # N-Triples has all of JSON's escapes that are used here.
        return json.dumps(str(node), ensure_ascii=False) + (f"^^<{node.datatype}>" if node.datatype else "")

    lines = (f"<{subject}> <{link}> {term(value)} .\n" for subject, link, value in triples)
    return "".join(sorted(lines)).encode()


def _in_order(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _in_order(value[key]) for key in sorted(value)}
    return sorted(map(_in_order, value), key=str) if isinstance(value, list) else value
