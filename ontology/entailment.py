"""What the hierarchy, inverses and symmetry make of a fact."""

from collections.abc import Mapping
from typing import Protocol

from ontology.fact import Fact


class _Predicate(Protocol):
    """A relation also has `symmetric` and `inverse`."""

    @property
    def parents(self) -> tuple[str, ...] | list[str]: ...


class Entailments(dict[str, list[tuple[str, bool]]]):
    """For each predicate: itself, then those that it entails, each with whether the arguments swap."""

    def __init__(self, predicates: Mapping[str, _Predicate]) -> None:
        self._predicates = predicates

    def __missing__(self, start: str) -> list[tuple[str, bool]]:
        found = [(start, False)]
        for name, swapped in found:
            predicate = self._predicates[name]
            direct = [(parent, swapped) for parent in sorted(predicate.parents)]
            mirrors = (getattr(predicate, "symmetric", False) and name, getattr(predicate, "inverse", None))
            direct += [(mirror, not swapped) for mirror in mirrors if mirror]
            found.extend(other for other in direct if other not in found)
        return self.setdefault(start, found)

    def of(self, fact: Fact) -> list[Fact]:
        """The fact, then all that it entails."""
        predicate, subject, value = fact
        return [
            Fact(name, value, subject) if swapped else Fact(name, subject, value)
            for name, swapped in self[predicate]
        ]
