"""Distances in the class hierarchy (section 4 of the OntoSyphon paper)."""

from collections.abc import Iterable, Mapping
from functools import cache

import networkx as nx

from ontology.model import Ontology

_TOP = ""  # one level above every root; no class has this name


class Taxonomy:
    def __init__(self, parents: Mapping[str, Iterable[str]]) -> None:
        self.parents = {name: sorted(above) for name, above in parents.items()}
        upward = nx.DiGraph({name: above or [_TOP] for name, above in self.parents.items()})
        self._steps_up = cache(lambda name: nx.single_source_shortest_path_length(upward, name))

    @classmethod
    def of(cls, ontology: Ontology) -> "Taxonomy":
        return cls({name: predicate.parents for name, predicate in ontology.predicates.items()})

    def depth(self, name: str) -> int:
        return self._steps_up(name)[_TOP]

    def lineage(self, name: str) -> list[str]:
        """The class, then all its ancestors."""
        return [ancestor for ancestor in self._steps_up(name) if ancestor != _TOP]

    def similarity(self, first: str, second: str) -> float:
        """Tsim (equation 2), through the least common superconcept (equation 1)."""
        if first == second:
            return 1.0
        up_first, up_second = self._steps_up(first), self._steps_up(second)
        total, apart = min(
            (up_first[common] + up_second[common] + self.depth(common), up_first[common] + up_second[common])
            for common in up_first.keys() & up_second.keys()
        )
        return (total - apart + 1) / (total + 1)

    def learning_accuracy(self, chosen: str, gold: Iterable[str]) -> float:
        """One instance's term of equation 3."""
        return max((self.similarity(chosen, right) for right in gold), default=0.0)
