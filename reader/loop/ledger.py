"""The beliefs of one iteration, admitted one by one so that no constraint is ever broken."""

from collections.abc import Iterable, Iterator

from ontology.constraints import Conflict, Constraints
from ontology.fact import Fact
from ontology.model import Ontology


class Ledger:
    def __init__(self, ontology: Ontology, false_facts: Iterable[Fact]) -> None:
        self._ontology, self._false = ontology, set(false_facts)
        self._held = Constraints(ontology.entailments, ontology.rivals)
        self.origins: dict[Fact, Fact] = {}
        """Each belief, with the admitted fact that entails it (often itself)."""

    def add(self, fact: Fact, origin: Fact) -> None:
        """`origin` is the fact itself, or the relation that needs it."""
        for entailed in self._ontology.entailments.of(fact):
            if entailed not in self.origins:
                self.origins[entailed] = origin
                self._held.hold(entailed)
        self.origins[fact] = origin

    def missing_types(self, fact: Fact) -> list[Fact]:
        """The categories that the arguments of the fact, and of what it entails, are not yet in."""
        entailments = self._ontology.entailments
        needed = (type_ for own in entailments.of(fact) for type_ in entailments.argument_types(own))
        return [type_ for type_ in dict.fromkeys(needed) if type_ not in self.origins]

    def conflicts(self, fact: Fact) -> Iterator[Conflict]:
        """Everything that stands against admitting the fact, but for its arguments' types."""
        entailments = self._ontology.entailments
        entailed = entailments.of(fact)
        may_clash = fact.object and (len(entailed) > 1 or fact.subject == fact.object)  # with itself
        together = Constraints(entailments, self._ontology.rivals, entailed) if may_clash else None
        for own in entailed:
            if own in self._false:
                yield Conflict("rejected", own, "is a negative in the ontology, or was rejected")
            if own in self.origins:
                continue
            for conflict in self._held.clashes(own):
                is_exclusion = conflict.reason == "excluded"
                yield (
                    conflict._replace(other=self._most_specific(conflict.other)) if is_exclusion else conflict
                )
            for conflict in together.clashes(own) if together else ():
                yield Conflict(conflict.reason, fact, f"entails {conflict.other}, which clashes with {own}")

    def _most_specific(self, fact: Fact) -> Fact:
        origin = self.origins[fact]
        return origin if bool(origin.object) == bool(fact.object) else fact
