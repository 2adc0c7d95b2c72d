"""Categories, relations and the constraints between them."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import networkx as nx


@dataclass(frozen=True)
class Category:
    name: str
    labels: tuple[str, ...] = ()
    nouns: Literal["proper", "common", "any"] = "any"
    parents: tuple[str, ...] = ()
    overlaps: tuple[str, ...] = ()
    seeds: tuple[str, ...] = ()
    negatives: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()
    iri: str | None = None


@dataclass(frozen=True)
class Relation:
    name: str
    domain: str
    range: str
    labels: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()
    functional: bool = False
    inverse_functional: bool = False
    symmetric: bool = False
    antisymmetric: bool = False
    inverse: str | None = None
    excludes: tuple[str, ...] = ()
    seeds: tuple[tuple[str, str], ...] = ()
    negatives: tuple[tuple[str, str], ...] = ()
    patterns: tuple[str, ...] = ()
    iri: str | None = None


@dataclass(frozen=True)
class Ontology:
    categories: dict[str, Category]
    relations: dict[str, Relation] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()

    @cached_property
    def _hierarchy(self) -> nx.DiGraph:
        predicates: list[Category | Relation] = [*self.categories.values(), *self.relations.values()]
        return nx.DiGraph({predicate.name: predicate.parents for predicate in predicates})

    def ancestors(self, predicate: str) -> frozenset[str]:
        return frozenset(nx.descendants(self._hierarchy, predicate))

    def descendants(self, predicate: str) -> frozenset[str]:
        return frozenset(nx.ancestors(self._hierarchy, predicate))

    def rivals(self, predicate: str) -> frozenset[str]:
        """The predicates that exclude this one."""
        if predicate in self.relations:
            return frozenset(self.relations[predicate].excludes)
        line = self.ancestors(predicate) | {predicate}
        overlapping = {name for own in line for name in self.categories[own].overlaps}
        overlapping |= {name for name, other in self.categories.items() if line & set(other.overlaps)}
        allowed = line.union(overlapping, *map(self.descendants, overlapping | {predicate}))
        return frozenset(self.categories) - allowed
