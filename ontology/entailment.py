"""What the hierarchy, inverses, symmetry, domains and ranges make of a fact."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from ontology.fact import Fact


class Predicate(Protocol):
    """A category or a relation, as an ontology or a stored run has it."""

    @property
    def parents(self) -> Sequence[str]: ...


def trait(predicate: Predicate, name: str) -> Any:
    """One of a relation's fields. A category has none of them."""
    return getattr(predicate, name, None)


class Entailments(dict[str, list[tuple[str, bool]]]):
    """For each predicate: itself, then those that it entails, each with whether the arguments swap."""

    def __init__(self, predicates: Mapping[str, Predicate]) -> None:
        self.predicates = predicates

    def __missing__(self, start: str) -> list[tuple[str, bool]]:
        found = [(start, False)]
        for name, swapped in found:
            predicate = self.predicates[name]
            direct = [(parent, swapped) for parent in sorted(predicate.parents)]
            mirrors = (trait(predicate, "symmetric") and name, trait(predicate, "inverse"))
            direct += [(mirror, not swapped) for mirror in mirrors if mirror]
            found.extend(other for other in direct if other not in found)
        return self.setdefault(start, found)

    def of(self, fact: Fact) -> list[Fact]:
        """The fact, then what the hierarchy, inverses and symmetry make of it."""
        predicate, subject, value = fact
        return [
            Fact(name, value, subject) if swapped else Fact(name, subject, value)
            for name, swapped in self[predicate]
        ]

    def argument_types(self, fact: Fact) -> list[Fact]:
        """The categories that a relation's subject and object must be in."""
        if not fact.object:
            return []
        predicate = self.predicates[fact.predicate]
        category = None if trait(predicate, "value_type") else trait(predicate, "range")
        types = Fact(trait(predicate, "domain"), fact.subject), Fact(category or "", fact.object)
        return [needed for needed in types if needed.predicate]

    def required(self, fact: Fact) -> set[Fact]:
        """All that must hold if the fact does, itself included."""
        entailed = self.of(fact)
        types = (needed for own in entailed for needed in self.argument_types(own))
        return set(entailed).union(*map(self.of, types))
