"""RDF graphs as bytes."""

import json
import re
from typing import Any
from urllib.parse import quote

from rdflib import Graph, URIRef

_URL = re.compile(r"([a-zA-Z][a-zA-Z0-9+.-]*://[a-zA-Z0-9.-]*(?::[0-9]+)?)([/?][^#]*)?(?:#(.*))?")


def url_as_iri(url: str) -> URIRef | None:
    """A corpus's URLs hold spaces, quotes and stray percent signs, which an IRI may not."""
    if not (match := _URL.fullmatch(re.sub("%(?![0-9a-fA-F]{2})", "%25", url))):
        return None
    path, fragment = (quote(part or "", safe="%/?:@!$&'()*+,;=") for part in match.groups()[1:])
    return URIRef(match[1] + path + (fragment and f"#{fragment}"))


def serialise(graph: Graph, format: str) -> bytes:
    """The same graph always gives the same bytes, which rdflib promises for Turtle only."""
    if format == "ttl":
        return graph.serialize(format="turtle", encoding="utf-8")
    if format == "nt":
        return b"".join(sorted(graph.serialize(format="nt", encoding="utf-8").splitlines(keepends=True)))
    return json.dumps(_in_order(json.loads(graph.serialize(format="json-ld"))), ensure_ascii=False).encode()


def _in_order(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _in_order(value[key]) for key in sorted(value)}
    return sorted(map(_in_order, value), key=str) if isinstance(value, list) else value
