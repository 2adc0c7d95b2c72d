"""What an RDF graph calls its classes, properties and individuals."""

import re
from collections.abc import Container, Iterable
from urllib.parse import unquote

from rdflib import RDFS, SKOS, Graph, Literal, Namespace, URIRef
from rdflib.term import Node

from ontology.defaults import label_of, words_of
from ontology.files import tidy

_SKOS_XL = Namespace("http://www.w3.org/2008/05/skos-xl#")
_LABELS = (
    SKOS.prefLabel,
    _SKOS_XL.prefLabel / _SKOS_XL.literalForm,
    RDFS.label,
    URIRef("http://xmlns.com/foaf/0.1/name"),
    URIRef("https://schema.org/name"),
    URIRef("http://schema.org/name"),
    SKOS.altLabel,
    _SKOS_XL.altLabel / _SKOS_XL.literalForm,
)
_OPAQUE = re.compile(r"\d{3}|^[^a-zA-Z]*$|^[a-zA-Z]\d+$")  # 1132, Q5, GO_0008150


def identifier(term: Node) -> str:
    return tidy(unquote(re.split(r"[/#:]", str(term).rstrip("/#"))[-1])) or "unnamed"


def namespace(term: Node) -> str:
    return re.sub(r"[^/#:]*$", "", str(term))


def stated_labels(graph: Graph, term: Node) -> list[str]:
    """The labels that are in English or in no language, the preferred first."""
    labels = []
    for path in _LABELS:
        literals = (label for label in graph.objects(term, path) if isinstance(label, Literal))
        english = (label for label in literals if (label.language or "en").lower().split("-")[0] == "en")
        labels += sorted(filter(None, map(tidy, english)))
    return labels


def text_labels(graph: Graph, terms: Iterable[Node]) -> tuple[str, ...]:
    """What running text calls these equivalent terms."""
    labels = []
    for term in terms:
        own = [] if _OPAQUE.search(identifier(term)) else [identifier(term)]
        labels += [
            label_of(re.sub(r"(?<=\S) \(.*\)$", "", label)) for label in stated_labels(graph, term) or own
        ]
    return tuple(dict.fromkeys(labels))


def predicate_name(graph: Graph, term: Node, taken: Container[str]) -> str:
    name = identifier(term)
    if _OPAQUE.search(name) and (labels := stated_labels(graph, term)):
        name = labels[0]
    name = re.sub(r"\W+", "_", name).strip("_") or "unnamed"
    unique, number = name, 1
    while unique in taken:
        number += 1
        unique = f"{name}_{number}"
    return unique


def individual_name(graph: Graph, term: Node) -> str | None:
    if labels := stated_labels(graph, term):
        return words_of(labels[0]) if labels[0] == identifier(term) and _is_camel(labels[0]) else labels[0]
    if not isinstance(term, URIRef) or _OPAQUE.search(name := identifier(term)):
        return None
    return (name.replace("_", " ").strip() if "_" in name else words_of(name)) or None


def _is_camel(label: str) -> bool:
    return re.fullmatch(r"([A-Z][a-z]{2,}){2,}", label) is not None  # not McDonald or iPhone
