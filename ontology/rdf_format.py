"""OWL, RDFS and SKOS as categories and relations."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from pathlib import Path
from typing import Any

import networkx as nx
from rdflib import OWL, RDF, RDFS, SKOS, XSD, BNode, URIRef
from rdflib.term import Node

from ontology.draft import Draft
from ontology.errors import InputError
from ontology.rdf_files import read_graph
from ontology.rdf_terms import individual_name, namespace, predicate_name, stated_labels, text_labels

_BUILT_IN = tuple(map(str, (RDF, RDFS, OWL, SKOS, XSD)))
_TOP = "Thing"
_TRAITS = {
    "functional": OWL.FunctionalProperty,
    "inverse_functional": OWL.InverseFunctionalProperty,
    "symmetric": OWL.SymmetricProperty,
    "antisymmetric": OWL.AsymmetricProperty,
}
_LINK_TYPES = (
    OWL.ObjectProperty,
    OWL.TransitiveProperty,
    OWL.SymmetricProperty,
    OWL.AsymmetricProperty,
)

Pairs = list[tuple[Node, Node]]


def _schema(name: str) -> list[URIRef]:
    return [URIRef(f"{scheme}://schema.org/{name}") for scheme in ("https", "http")]


def read_rdf(path: Path) -> Draft:
    reader = _Reader(path)
    reader.read_classes()
    if not reader.draft.categories:
        raise InputError(
            f"{path} defines no classes or SKOS concepts. Give the ontology, not its data alone."
        )
    reader.read_individuals()
    reader.read_properties()
    return reader.draft


class _Reader:
    def __init__(self, path: Path) -> None:
        self.graph, imports = read_graph(path)
        self.draft = Draft(
            str(path),
            settings={"exclusive": False, "iris": {}},
            other_files=imports.files,
            warnings=imports.warnings,
        )
        self.names: dict[Node, str] = {}
        self.entries: dict[str, dict[str, Any]] = {}
        self.lineages: dict[str, set[str]] = {}  # each category with its ancestors
        self.individuals: set[Node] = set()
        self.has_top = False

    def read_classes(self) -> None:
        subclasses = self.links(RDFS.subClassOf, SKOS.broader, SKOS.broaderTransitive)
        subclasses += [(child, parent) for parent, child in self.links(SKOS.narrower)]
        for whole, members in self.lists(OWL.intersectionOf):
            subclasses += [(whole, member) for member in members]
        equivalents = self.links(OWL.equivalentClass)
        below = nx.DiGraph(subclasses)
        for whole, members in self.lists(OWL.unionOf, OWL.disjointUnionOf):
            # A union lies above its members, and below whatever all of them lie below.
            below.add_edges_from((member, whole) for member in members)
            shared = set.intersection(*(set(below[member]) for member in members)) if members else set()
            below.add_edges_from((whole, parent) for parent in shared - {whole} if isinstance(parent, URIRef))
        below.add_nodes_from(self.typed(OWL.Class, RDFS.Class, SKOS.Concept))
        below.add_nodes_from(term for _, term in self.links(RDFS.domain, RDFS.range))
        classes = set(filter(self.is_usable, below))
        below.add_edges_from(equivalents + [pair[::-1] for pair in equivalents])
        datatypes = self.typed(RDFS.Datatype, *_schema("DataType")) | set(_schema("DataType"))
        datatypes.update(*(nx.ancestors(below, term) for term in datatypes & set(below)))
        self.define(self.draft.categories, below, classes - datatypes)

        hierarchy = nx.DiGraph({name: entry["parents"] for name, entry in self.entries.items()})
        self.lineages = {name: {name} | nx.descendants(hierarchy, name) for name in hierarchy}
        disjoint = self.links(OWL.disjointWith, OWL.complementOf)
        disjoint += self.links(RDFS.subClassOf / OWL.complementOf, OWL.equivalentClass / OWL.complementOf)
        self.exclude(self.draft.categories, disjoint, OWL.disjointUnionOf, OWL.members)

    def define(self, section: dict[str, dict[str, Any]], below: nx.DiGraph, terms: set[Node]) -> None:
        """Make one predicate of each set of terms that lie below each other, as equivalent ones do."""
        merged = nx.condensation(below)
        groups = {
            number: sorted(members, key=lambda term: (term not in terms, -self.triple_count(term), str(term)))
            for number, members in merged.nodes(data="members")
            if members & terms
        }
        for group in sorted(groups.values(), key=lambda group: (-self.triple_count(group[0]), str(group[0]))):
            name = predicate_name(self.graph, group[0], self.entries)
            named = [
                term for term in group if isinstance(term, URIRef) and not str(term).startswith(_BUILT_IN)
            ]
            self.names.update(dict.fromkeys(named, name))
            self.entries[name] = {"labels": text_labels(self.graph, named), "iri": str(group[0])}

        def named_parents(number: int) -> Iterator[str]:
            for parent in merged[number]:
                yield from [self.names[groups[parent][0]]] if parent in groups else named_parents(parent)

        for number, group in sorted(groups.items(), key=lambda item: self.names[item[1][0]]):
            name = self.names[group[0]]
            section[name] = self.entries[name]
            section[name]["parents"] = tuple(sorted(set(named_parents(number))))

    def exclude(self, section: dict[str, dict[str, Any]], pairs: Pairs, *list_properties: URIRef) -> None:
        for _, members in self.lists(*list_properties):
            pairs = pairs + list(combinations(members, 2))
        named = ((self.names.get(first, ""), self.names.get(second, "")) for first, second in pairs)
        self.fill("excludes", (pair for pair in named if pair[0] in section and pair[1] in section))

    def read_individuals(self) -> None:
        memberships = self.links(RDF.type)
        for whole, members in self.lists(OWL.oneOf):
            classes = [whole, *self.graph.subjects(OWL.equivalentClass, whole)]
            memberships += [(member, term) for member in members for term in classes]
        types = defaultdict(set)
        for individual, term in memberships:
            # A class may be an individual too, as a species is.
            if (
                term in self.names
                and self.names.get(individual) != self.names[term]
                and not self.is_deprecated(individual)
            ):
                types[individual].add(self.names[term])
        overlaps: list[tuple[str, str]] = []
        seeds, bearers = [], defaultdict(set)
        for individual in sorted(types, key=str):
            if name := self.name_individual(individual):
                bearers[name].add(individual)
                lowest = self.lowest(types[individual])
                seeds += [(category, name) for category in lowest]
                overlaps += combinations(lowest, 2)
                if name not in stated_labels(self.graph, individual):
                    for category in lowest:  # an identifier's capitals say nothing of the text's
                        self.entries[category]["nouns"] = "any"
        self.individuals = set(types)
        self.fill("seeds", seeds)
        ids = (
            (category, (name, str(individual)))
            for name, own in bearers.items()
            for individual in own
            if len(own) > 1 and isinstance(individual, URIRef)
            for category in self.lowest(types[individual])
        )
        self.fill("ids", ids)
        self.fill("overlaps", overlaps)
        self.draft.settings["two_senses"] = tuple(sorted(name for name in bearers if len(bearers[name]) > 1))

    def name_individual(self, individual: Node) -> str | None:
        name = individual_name(self.graph, individual)
        if name and isinstance(individual, URIRef):
            self.draft.settings["iris"].setdefault(name, str(individual))
        if name and (others := [own for own in stated_labels(self.graph, individual) if own != name]):
            self.draft.add_aliases(name, others)
        return name

    def read_properties(self) -> None:
        inverses = self.links(OWL.inverseOf, OWL.equivalentProperty / OWL.inverseOf, *_schema("inverseOf"))
        inverses = [pair for pair in inverses if all(isinstance(term, URIRef) for term in pair)]
        candidates = self.typed(RDF.Property, *_TRAITS.values())
        candidates.update(term for term, _ in self.links(RDFS.range, *_schema("rangeIncludes")))
        links = {term for term in candidates if self.stated_type(term, "range")}
        links |= self.typed(*_LINK_TYPES).union(*inverses)
        links -= self.typed(OWL.DatatypeProperty, OWL.AnnotationProperty)
        below = nx.DiGraph(self.links(RDFS.subPropertyOf))
        equivalents = [pair for pair in self.links(OWL.equivalentProperty) if links.issuperset(pair)]
        below.add_edges_from(equivalents + [pair[::-1] for pair in equivalents])
        links |= {term for link in links & set(below) for term in nx.ancestors(below, link)}
        links = {term for term in links if self.is_usable(term) and term not in self.names}
        below.add_nodes_from(links)
        relations = self.draft.relations
        self.define(relations, below, links)

        mirrors = dict(sorted(inverses + [pair[::-1] for pair in inverses]))
        for term in sorted(links, key=lambda term: (-self.triple_count(term), str(term))):
            entry = relations[self.names[term]]
            for side, other in (("domain", "range"), ("range", "domain")):
                lineage = nx.bfs_tree(below, term, sort_neighbors=sorted)
                stated = (
                    self.stated_type(t, side) or self.stated_type(mirrors.get(t), other) for t in lineage
                )
                entry.setdefault(side, next(filter(None, stated), None) or self.top())
            entry |= {trait: True for trait, kind in _TRAITS.items() if (term, RDF.type, kind) in self.graph}
            if mirrors.get(term) in links:
                entry["inverse"] = self.names[mirrors[term]]
        self.fill("seeds", self.statements(links))
        self.exclude(relations, self.links(OWL.propertyDisjointWith), OWL.members)

    def statements(self, links: set[Node]) -> Iterator[tuple[str, tuple[str | None, ...]]]:
        """The relations' seeds. Notes on the ontology's own terms and links to web pages are none."""
        vocabulary = self.typed(RDF.Property, RDFS.Class, OWL.DatatypeProperty, OWL.Ontology).union(
            self.names.keys() - self.individuals
        )
        for term in sorted(links, key=str):
            for pair in sorted(self.graph.subject_objects(term)):
                is_known = self.triple_count(pair[1]) or namespace(pair[0]) == namespace(pair[1])
                if (
                    is_known
                    and vocabulary.isdisjoint(pair)
                    and all(names := tuple(map(self.name_individual, pair)))
                ):
                    yield self.names[term], names

    def stated_type(self, term: Node | None, side: str) -> str | None:
        """The category of one argument. Several rdfs:domain all hold; of schema.org's, any one does."""
        if term is None:
            return None
        choices = [[t for key in _schema(f"{side}Includes") for t in self.graph.objects(term, key)]]
        for stated in self.graph.objects(term, RDFS[side]):
            union = self.graph.value(stated, OWL.unionOf) if isinstance(stated, BNode) else None
            choices.append([stated] if union is None else self.items(union))
        types = set()
        for choice in choices:
            if lineages := [
                self.lineages[name] for t in choice if (name := self.names.get(t)) in self.lineages
            ]:
                types |= set.intersection(*lineages) or {self.top()}
        return max(sorted(types), key=lambda name: len(self.lineages[name]), default=None)

    def top(self) -> str:
        """The category above all others, which is made when an argument first needs it."""
        name = _TOP
        while name in self.entries and (name not in self.lineages or self.entries[name].get("parents")):
            name += "_"
        categories = self.draft.categories
        if not self.has_top:
            self.has_top = True
            self.entries[name] = categories.setdefault(name, {"iri": str(OWL.Thing)})
            self.lineages[name] = set()
            for other, entry in categories.items():
                self.lineages[other].add(name)
                if other != name:
                    entry["parents"] = entry["parents"] or (name,)
        return name

    def lowest(self, categories: set[str]) -> list[str]:
        """Those that are no ancestor of another."""
        return sorted(categories.difference(*(self.lineages[name] - {name} for name in categories)))

    def fill(self, key: str, pairs: Iterable[tuple[str, Any]]) -> None:
        """Set one key of each predicate to the values that are paired with its name."""
        values = defaultdict(set)
        for name, value in pairs:
            values[name].add(value)
        for name, own in values.items():
            self.entries[name][key] = tuple(sorted(own))

    def is_usable(self, term: Node) -> bool:
        return (
            isinstance(term, URIRef) and not str(term).startswith(_BUILT_IN) and not self.is_deprecated(term)
        )

    def is_deprecated(self, term: Node) -> bool:
        return str(self.graph.value(term, OWL.deprecated)).lower() in ("true", "1")

    def triple_count(self, term: Node) -> int:
        """How much the graph says of a term. It says more of its own terms than of those it borrows."""
        return sum(1 for _ in self.graph.predicate_objects(term))

    def typed(self, *types: URIRef) -> set[Node]:
        return {term for kind in types for term in self.graph.subjects(RDF.type, kind)}

    def links(self, *properties: Any) -> Pairs:
        return [pair for key in properties for pair in self.graph.subject_objects(key)]

    def lists(self, *properties: URIRef) -> list[tuple[Node, list[Node]]]:
        return [(whole, self.items(head)) for whole, head in self.links(*properties)]

    def items(self, head: Node) -> list[Node]:
        try:
            return list(self.graph.items(head))
        except ValueError as error:
            raise InputError(f"{self.draft.source} holds an RDF list that never ends. Close it.") from error
