"""Categories, relations and the constraints between them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from ontology.entailment import Entailments

if TYPE_CHECKING:
    import networkx as nx

Nouns = Literal["proper", "common", "any"]


@dataclass(frozen=True)
class Category:
    name: str
    labels: tuple[str, ...] = ()
    nouns: Nouns = "any"
    parents: tuple[str, ...] = ()
    overlaps: tuple[str, ...] = ()
    excludes: tuple[str, ...] = ()
    seeds: tuple[str, ...] = ()
    negatives: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()
    learn: bool = True
    iri: str | None = None
    ids: tuple[tuple[str, str], ...] = ()
    """Seeds with the user's own ids for them."""

    def admits(self, proper: bool) -> bool:
        """Whether a proper name, or else a common noun, may be an instance."""
        return self.nouns in ("any", "proper" if proper else "common")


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
    learn: bool = True
    iri: str | None = None
    value_type: str | None = None
    """The range, if that is a type of value and not a category."""


@dataclass(frozen=True)
class Ontology:
    categories: dict[str, Category]
    relations: dict[str, Relation] = field(default_factory=dict)
    warnings: tuple[str, ...] = field(default=(), compare=False)

    files: tuple[str, ...] = field(default=(), compare=False, kw_only=True)
    """All that it was read from, its own file first."""

    options: dict[str, Any] = field(default_factory=dict, compare=False, kw_only=True)
    """The keywords that `load_ontology` was given."""

    exclusive: bool = True
    """Whether categories exclude each other unless told otherwise. If not, only `excludes` counts."""

    two_senses: tuple[str, ...] = ()
    """Seeds that name two things, and so may stand in categories that exclude each other."""

    iris: dict[str, str] = field(default_factory=dict)
    """The IRIs of seeds that came from RDF, by the seed as typed."""

    aliases: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """A name's other names."""

    @cached_property
    def predicates(self) -> dict[str, Category | Relation]:
        return {**self.categories, **self.relations}

    @cached_property
    def learned(self) -> dict[str, Category | Relation]:
        """The predicates to find instances of. One with children and no seeds only groups them."""
        return {
            name: predicate
            for name, predicate in self.predicates.items()
            if predicate.learn and (predicate.seeds or not self.descendants(name))
        }

    @cached_property
    def value_types(self) -> frozenset[str]:
        """The ranges that are not categories."""
        return frozenset(filter(None, (relation.value_type for relation in self.relations.values())))

    @cached_property
    def entailments(self) -> Entailments:
        return Entailments(self.predicates)

    @cached_property
    def hierarchy(self) -> "nx.DiGraph":
        """An edge leads from each predicate to each of its parents."""
        import networkx as nx  # slow to load, and a file of triples has no ontology

        return nx.DiGraph({name: predicate.parents for name, predicate in self.predicates.items()})

    def ancestors(self, predicate: str) -> frozenset[str]:
        return self._ancestors[predicate]

    def descendants(self, predicate: str) -> frozenset[str]:
        return self._descendants[predicate]

    def rivals(self, predicate: str) -> frozenset[str]:
        """The predicates that exclude this one. Rivalry is mutual, and descendants inherit it."""
        return self._rivals[predicate]

    def above(self, predicates: Iterable[str]) -> frozenset[str]:
        """The predicates and their ancestors."""
        given = frozenset(predicates)
        return given.union(*map(self.ancestors, given))

    def below(self, predicates: Iterable[str]) -> frozenset[str]:
        """The predicates and their descendants."""
        given = frozenset(predicates)
        return given.union(*map(self.descendants, given))

    def members(self, category: str) -> tuple[str, ...]:
        """A category's own seeds, then the arguments that the relations' seeds give it."""
        return tuple(self._members[category])

    @cached_property
    def _members(self) -> dict[str, dict[str, None]]:
        members = {name: dict.fromkeys(category.seeds) for name, category in self.categories.items()}
        for relation in self.relations.values():
            for subject, object in relation.seeds:
                members[relation.domain][subject] = None
                if not relation.value_type:
                    members[relation.range][object] = None
        return members

    @cached_property
    def _ancestors(self) -> "_Memo":
        return _reachable(self.hierarchy)

    @cached_property
    def _descendants(self) -> "_Memo":
        return _reachable(self.hierarchy.reverse(copy=False))

    @cached_property
    def _rivals(self) -> "_Memo":
        return _Memo(self._find_rivals)

    @cached_property
    def _overlaps(self) -> dict[str, set[str]]:
        return _both_ways({name: category.overlaps for name, category in self.categories.items()})

    @cached_property
    def _excludes(self) -> dict[str, set[str]]:
        return _both_ways({name: predicate.excludes for name, predicate in self.predicates.items()})

    def _find_rivals(self, predicate: str) -> frozenset[str]:
        declared = self.below(other for own in self.above([predicate]) for other in self._excludes[own])
        if predicate in self.relations or not self.exclusive:
            return declared
        # What is in two categories is in all their ancestors too, so those cannot be rivals either.
        within = self.below([predicate])
        shared = self.below(other for own in self.above(within) for other in self._overlaps[own])
        return declared.union(self.categories.keys() - self.above(within | shared))

    def __getstate__(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}  # without the caches


class _Memo(dict[str, frozenset[str]]):
    def __init__(self, find: Callable[[str], frozenset[str]]) -> None:
        self._find = find

    def __missing__(self, name: str) -> frozenset[str]:
        return self.setdefault(name, self._find(name))


def _reachable(graph: "nx.DiGraph") -> _Memo:
    from networkx import descendants

    return _Memo(lambda name: frozenset(descendants(graph, name)))


def _both_ways(links: Mapping[str, Iterable[str]]) -> dict[str, set[str]]:
    linked: dict[str, set[str]] = defaultdict(set)
    for name, others in links.items():
        for other in others:
            linked[name].add(other)
            linked[other].add(name)
    return linked
