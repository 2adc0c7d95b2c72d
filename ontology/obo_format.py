"""The OBO flat file format, as the OWL that it stands for."""

import re
from urllib.parse import quote

from rdflib import OWL, RDF, RDFS, Graph, Literal, URIRef

from ontology.rdf_terms import SYNONYM

_KINDS = {"Term": OWL.Class, "Typedef": OWL.ObjectProperty, "Instance": OWL.NamedIndividual}
_LINKS = {
    "instance_of": RDF.type,
    "disjoint_from": OWL.disjointWith,
    "equivalent_to": OWL.equivalentClass,
    "domain": RDFS.domain,
    "range": RDFS.range,
    "inverse_of": OWL.inverseOf,
}
_TRAITS = {
    "is_symmetric": OWL.SymmetricProperty,
    "is_asymmetric": OWL.AsymmetricProperty,
    "is_functional": OWL.FunctionalProperty,
    "is_inverse_functional": OWL.InverseFunctionalProperty,
    "is_metadata_tag": OWL.AnnotationProperty,
}
_STANZA = re.compile(r"^\s*\[(\w+)]\s*$", re.MULTILINE)
_TAG = re.compile(r"^[ \t]*(\w+):[ \t]*(.*?)\s*$", re.MULTILINE)
_EXACT_SYNONYM = re.compile(r'"((?:\\.|[^"\\])*)"\s+EXACT\b')
_TRAILER = re.compile(r"\s+(?:\{[^{}]*=[^{}]*}\s*)?(?:!.*)?$")  # modifiers, and a comment


def obo_graph(text: str) -> Graph:
    graph, (_, *stanzas) = Graph(), _STANZA.split(text)
    for kind, body in zip(stanzas[::2], stanzas[1::2], strict=True):
        tags = _TAG.findall(body)
        if kind not in _KINDS or not (identity := dict(tags).get("id")):
            continue
        term = _iri(identity)
        graph.add((term, RDF.type, _KINDS[kind]))
        links = _LINKS | {"is_a": RDFS.subPropertyOf if kind == "Typedef" else RDFS.subClassOf}
        for tag, value in tags:
            words = _TRAILER.sub("", value).split()
            if tag == "name":
                graph.add((term, RDFS.label, _literal(" ".join(words))))
            elif tag == "synonym" and (exact := _EXACT_SYNONYM.match(value)):
                graph.add((term, SYNONYM, _literal(exact[1])))
            elif tag in links and words:
                graph.add((term, links[tag], _iri(words[0])))
            elif tag in ("relationship", "property_value") and kind == "Instance" and len(words) == 2:
                graph.add((term, _iri(words[0]), _iri(words[1])))
            elif tag in _TRAITS and words == ["true"]:
                graph.add((term, RDF.type, _TRAITS[tag]))
            elif tag == "is_obsolete" and words == ["true"]:
                graph.add((term, OWL.deprecated, Literal(True)))
    return graph


def _iri(value: str) -> URIRef:
    identity = next(iter(value.split()), "")
    own = quote(identity.replace(":", "_", 1))
    return URIRef(identity if "://" in identity else f"http://purl.obolibrary.org/obo/{own}")


def _literal(escaped: str) -> Literal:
    return Literal(re.sub(r"\\(.)", lambda found: " " if found[1] in "ntW" else found[1], escaped))
