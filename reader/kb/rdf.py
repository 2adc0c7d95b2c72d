"""The beliefs as an RDF graph."""

import json
import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Any
from urllib.parse import quote

import xxhash
from rdflib import DCTERMS, OWL, PROV, RDF, RDFS, SKOS, XSD, Graph, Literal, Namespace, URIRef

from ontology.agreement import STATED
from ontology.errors import InputError
from ontology.fact import Fact
from ontology.values import DATE, NUMBER, QUANTITY, TEXT
from reader.kb.browse import Beliefs
from reader.kb.database import Row
from reader.kb.entities import Entities, Entity
from reader.kb.evidence import evidence, shareable
from reader.kb.view import View
from reader.output.rdf import url_as_iri

VOCABULARY = Namespace("urn:macroreader:")
# A date may be of three datatypes, by its precision.
_RANGES = {DATE: RDFS.Literal, NUMBER: XSD.decimal, QUANTITY: VOCABULARY.quantity, TEXT: XSD.string}

Triple = tuple[URIRef, URIRef, URIRef | Literal]


def prefixes(base: str) -> dict[str, str]:
    standard = {
        "rdf": RDF,
        "rdfs": RDFS,
        "owl": OWL,
        "xsd": XSD,
        "skos": SKOS,
        "prov": PROV,
        "dcterms": DCTERMS,
    }
    own = {"": f"{base}ontology/", "entity": f"{base}entity/", "mr": VOCABULARY}
    return {prefix: str(namespace) for prefix, namespace in {**standard, **own}.items()}


def check_base(base: str) -> None:
    if not re.fullmatch(r"[a-zA-Z][\w+.-]*:[^\s<>\"{}|\\^`#]*[/#:]", base):
        raise InputError(f"'{base}' cannot start an IRI. Give a --base such as https://example.org/animals/")


def graph_of(triples: Iterable[Triple], base: str) -> Graph:
    graph = Graph(bind_namespaces="none")
    for prefix, namespace in prefixes(base).items():
        graph.bind(prefix, namespace)
    graph += triples
    return graph


def triples_of(beliefs: Beliefs, *, confidence: bool, provenance: bool, base: str) -> set[Triple]:
    """Confidence and provenance are said of an rdf:Statement for each fact. A stated fact always has one."""
    view, iteration, rows = beliefs.view, beliefs.iteration, beliefs.rows()
    check_base(base)
    builder = _Builder(view, iteration, base)
    for name in sorted({*view.predicates.names(), *(row["predicate"] for row in rows)}):
        builder.add_predicate(name)
    for row in rows:
        for triple in builder.triples(row["keys"]):
            builder.graph.add(triple)
            if confidence or provenance or row.get("standing") == STATED:
                builder.add_statement(triple, row)
            if provenance:
                builder.add_provenance(
                    triple, row["iteration"], shareable(view, evidence(view, row["keys"], iteration))
                )
    return builder.graph


def _iri(typed: str) -> URIRef:
    """With escapes for what no RDF syntax allows in one."""
    return URIRef(re.sub(r'[\x00-\x20<>"{}|^`\\]', lambda found: quote(found[0]), typed))


def _literal(value_type: str, key: str) -> Literal:
    if value_type == TEXT:
        return Literal(key)
    datatypes = {
        DATE: (XSD.gYear, XSD.gYearMonth, XSD.date)[min(key.count("-", 1), 2)],
        NUMBER: XSD.decimal if "." in key else XSD.integer,
    }
    return Literal(key, datatype=(_RANGES | datatypes)[value_type], normalize=False)


class _Builder:
    def __init__(self, view: View, iteration: int | None, base: str) -> None:
        self.view, self.iteration, self.base = view, iteration, base
        self.graph: set[Triple] = set()
        self.entities = Entities(view, iteration)
        self.iris: dict[Entity, URIRef] = {}

    def term(self, name: str) -> URIRef:
        return _iri(self.view.predicates[name].iri or f"{self.base}ontology/{quote(name, safe='')}")

    def add_predicate(self, name: str) -> None:
        predicate, term = self.view.predicates[name], self.term(name)
        kind = OWL.DatatypeProperty if predicate.value_type else OWL.ObjectProperty
        self.graph.add((term, RDF.type, kind if predicate.is_relation else OWL.Class))
        if predicate.value_type:
            self.graph.add((term, RDFS.range, _RANGES[predicate.value_type]))
        for number, label in enumerate(predicate.labels or [name]):
            self.graph.add((term, SKOS.altLabel if number else RDFS.label, Literal(label)))
        below = RDFS.subPropertyOf if predicate.is_relation else RDFS.subClassOf
        links = [
            (RDFS.domain, predicate.domain),
            (RDFS.range, None if predicate.value_type else predicate.range),
            (OWL.inverseOf, predicate.inverse),
        ]
        for link, other in links + [(below, parent) for parent in predicate.parents]:
            if other:
                self.graph.add((term, link, self.term(other)))
        if predicate.symmetric:
            self.graph.add((term, RDF.type, OWL.SymmetricProperty))

    def triples(self, fact: Fact) -> list[Triple]:
        predicate, term = self.view.predicates[fact.predicate], self.term(fact.predicate)
        if not predicate.is_relation:
            return [(self.iri(own), RDF.type, term) for own in self.entities.of(fact.subject, fact.predicate)]
        subject, other = self.entities.arguments(fact)
        value = (
            self.iri(other) if other else _literal(predicate.value_type or TEXT, self.view.spell(fact.object))
        )
        return [(self.iri(subject), term, value)]

    def iri(self, entity: Entity) -> URIRef:
        """An entity is labelled when it is first used."""
        if entity not in self.iris:
            # Underscores stand for spaces, so a name's own underscores are escaped.
            name = quote(entity.key, safe=" ").replace("_", "%5F").replace(" ", "_")
            made = f"{self.base}entity/{name}" + (entity.sense and f"/{quote(entity.sense, safe='')}")
            is_iri = re.match(r"\w[\w+.-]*://|(?i:urn|tag|mailto|file):", entity.id)
            self.iris[entity] = self.describe(
                _iri(entity.id if is_iri else made),
                (RDFS.label, self.view.spell(entity.key, self.iteration)),
                (DCTERMS.identifier, None if is_iri else entity.id or None),
                *(
                    (SKOS.altLabel, own["spelling"])
                    for own in self.view.aliases_of(entity.key, self.iteration)
                ),
            )
        return self.iris[entity]

    def node(self, kind: str, *content: object) -> URIRef:
        return URIRef(f"{self.base}{kind}/{xxhash.xxh3_64_hexdigest(json.dumps(content).encode())}")

    def describe(self, subject: URIRef, *pairs: tuple[URIRef, Any]) -> URIRef:
        for link, value in pairs:
            if value is not None:
                self.graph.add((subject, link, value if isinstance(value, URIRef) else Literal(value)))
        return subject

    def add_statement(self, triple: Triple, row: Row) -> None:
        self.describe(
            self.node("belief", *triple),
            (RDF.type, RDF.Statement),
            *zip((RDF.subject, RDF.predicate, RDF.object), triple, strict=True),
            (VOCABULARY.confidence, Decimal(repr(row["confidence"]))),
            (VOCABULARY.iteration, row["iteration"]),
            (VOCABULARY.standing, row.get("standing")),
            *((VOCABULARY.source, source) for source in row["sources"]),
        )

    def add_provenance(self, triple: Triple, iteration: int, found: list[Row]) -> None:
        statement = self.node("belief", *triple)
        activity = self.describe(URIRef(f"{self.base}iteration/{iteration}"), (RDF.type, PROV.Activity))
        self.describe(statement, (RDF.type, PROV.Entity), (PROV.wasGeneratedBy, activity))
        for row in found:
            origins = [
                self.node("belief", *premise)
                for each in row["premises"]
                for premise in self.triples(each["keys"])[:1]
            ]
            if row["quotation"] is not None:
                origins.append(self._passage(row))
            for origin in origins:
                derivation = self.describe(
                    self.node("derivation", statement, origin, row["source"], row["pattern"]),
                    (RDF.type, PROV.Derivation),
                    (PROV.entity, origin),
                    (VOCABULARY.source, row["source"]),
                    (VOCABULARY.pattern, row["pattern"]),
                )
                self.describe(
                    statement, (PROV.wasDerivedFrom, origin), (PROV.qualifiedDerivation, derivation)
                )

    def _passage(self, row: Row) -> URIRef:
        url = row["url"] or ""
        document = self.describe(
            url_as_iri(url) or self.node("document", url, row["title"]),
            (RDF.type, PROV.Entity),
            (DCTERMS.title, row["title"] or None),
            (DCTERMS.identifier, url or None),
        )
        return self.describe(
            self.node("passage", row["quotation"], url),
            (RDF.type, PROV.Entity),
            (PROV.value, row["quotation"]),
            (PROV.wasQuotedFrom, document),
        )
