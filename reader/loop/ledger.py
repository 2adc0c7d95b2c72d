"""The beliefs of one iteration, admitted one by one so that no constraint is ever broken."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ontology.entailment import Entailments
from ontology.facts import Fact
from ontology.model import Ontology


class Conflict(NamedTuple):
    reason: str
    detail: str
    rival: Fact | None = None
    """The belief in the way, where a second sense of the name would settle the matter."""


def argument_types(ontology: Ontology, fact: Fact) -> list[Fact]:
    relation = ontology.relations.get(fact.predicate)
    return [Fact(relation.domain, fact.subject), Fact(relation.range, fact.object)] if relation else []


class Ledger:
    def __init__(self, ontology: Ontology, false_facts: Iterable[Fact]) -> None:
        self._ontology = ontology
        self.entailments = Entailments(ontology.predicates)
        self._false = set(false_facts)
        self.origins: dict[Fact, Fact] = {}
        """Each belief, with the admitted fact that entails it (often itself)."""
        self._predicates: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        self._by_subject: defaultdict[tuple[str, str], list[Fact]] = defaultdict(list)
        self._by_object: defaultdict[tuple[str, str], list[Fact]] = defaultdict(list)

    def add(self, fact: Fact) -> None:
        for entailed in self.entailments.of(fact):
            if entailed not in self.origins:
                self.origins[entailed] = fact
                self._predicates[entailed.subject, entailed.object].append(entailed.predicate)
                if entailed.object:
                    self._by_subject[entailed.predicate, entailed.subject].append(entailed)
                    self._by_object[entailed.predicate, entailed.object].append(entailed)
        self.origins[fact] = fact

    def conflicts(self, fact: Fact) -> Iterator[Conflict]:
        """Everything that stands against admitting the fact."""
        entailed = self.entailments.of(fact)
        for other in entailed:
            if other in self._false:
                yield Conflict("rejected", f"{other} is a negative in the ontology, or was rejected.")
            if other not in self.origins:
                yield from self._exclusions(other, entailed)
                if other.object:
                    yield from self._relation_conflicts(other, entailed)

    def _exclusions(self, fact: Fact, entailed: list[Fact]) -> Iterator[Conflict]:
        rivals = self._ontology.rivals(fact.predicate)
        for predicate in self._predicates.get((fact.subject, fact.object), ()):
            if predicate in rivals:
                rival = self.origins[fact._replace(predicate=predicate)]
                detail = f"{rival} is believed, and {predicate} excludes {fact.predicate}."
                yield Conflict("excluded", detail, None if fact.object else rival)
        if any(other[1:] == fact[1:] and other.predicate in rivals for other in entailed):
            yield Conflict("excluded", f"{fact} entails a predicate that excludes it.")

    def _relation_conflicts(self, fact: Fact, entailed: list[Fact]) -> Iterator[Conflict]:
        relation = self._ontology.relations[fact.predicate]
        for needed in argument_types(self._ontology, fact):
            if needed not in self.origins:
                yield Conflict("argument type", f"{needed} is not believed, and {fact.predicate} needs it.")
        reverse = Fact(fact.predicate, fact.object, fact.subject)
        if relation.antisymmetric and (reverse in self.origins or reverse in entailed):
            yield Conflict("antisymmetric", f"{reverse} holds, and {fact.predicate} is antisymmetric.")
        if relation.functional:
            for rival in self._by_subject.get((fact.predicate, fact.subject), ()):
                yield Conflict("functional", f"{rival} is believed, and a subject has one value.", rival)
        if relation.inverse_functional:
            for rival in self._by_object.get((fact.predicate, fact.object), ()):
                yield Conflict("functional", f"{rival} is believed, and a value has one subject.")
