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
SYNONYM = URIRef("http://www.geneontology.org/formats/oboInOwl#hasExactSynonym")
_OPAQUE = re.compile(r"\d{3}|^[^a-zA-Z]*$|^[a-zA-Z]\d+$")  # 1132, Q5, GO_0008150


def identifier(term: Node) -> str:
    return tidy(unquote(re.split(r"[/#:]", str(term).rstrip("/#"))[-1])) or "unnamed"


def namespace(term: Node) -> str:
    return re.sub(r"[^/#:]*$", "", str(term))


def stated_labels(graph: Graph, term: Node) -> list[str]:
    """The labels that are in English, in no language or in all, the preferred first."""
    labels = []
    for path in (*_LABELS, SYNONYM):
        literals = (label for label in graph.objects(term, path) if isinstance(label, Literal))
        english = (
            label for label in literals if (label.language or "en").lower().split("-")[0] in ("en", "mul")
        )
        labels += sorted(filter(None, map(tidy, english)))
    return labels


def text_labels(graph: Graph, terms: Iterable[Node]) -> tuple[str, ...]:
    """What running text calls these equivalent terms."""
    labels = []
    for term in terms:
        stated = [re.sub(r"(?<=\S) \(.*\)$", "", label) for label in stated_labels(graph, term)]
        own = identifier(term)
        # A label that only repeats the identifier is one, as in schema.org's "SportsTeam".
        labels += [
            label_of(label) if label == own else label
            for label in stated or [own] * (not _OPAQUE.search(own))
        ]
    distinct: dict[str, str] = {}
    return tuple(dict.fromkeys(distinct.setdefault(label.casefold(), label) for label in labels))


def predicate_name(graph: Graph, term: Node, taken: Container[str]) -> str:
    name = identifier(term)
    if (labels := stated_labels(graph, term)) and _is_opaque(name, labels[0]):
        name = labels[0]
    name = re.sub(r"\W+", "_", name).strip("_") or "unnamed"
    unique, number = name, 1
    while unique in taken:
        number += 1
        unique = f"{name}_{number}"
    return unique


def individual_name(graph: Graph, term: Node) -> str | None:
    if labels := stated_labels(graph, term):
        return labels[0]
    if not isinstance(term, URIRef) or _OPAQUE.search(name := identifier(term)):
        return None
    return (name.replace("_", " ").strip() if "_" in name else words_of(name)) or None


def _is_opaque(name: str, label: str) -> bool:
    """Ids such as c_12 and R8xKq2mVbT7u have a digit, and no word of their label."""
    words = re.findall(r"[^\W\d_]{3,}", label.lower())
    is_numbered = any(map(str.isdigit, name)) and not any(
        word in name.lower() for word in words or [label.lower()]
    )
    return bool(_OPAQUE.search(name)) or is_numbered
