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

    def add(self, fact: Fact) -> None:
        for entailed in self._ontology.entailments.of(fact):
            if entailed not in self.origins:
                self.origins[entailed] = fact
                self._held.hold(entailed)
        self.origins[fact] = fact

    def conflicts(self, fact: Fact) -> Iterator[Conflict]:
        """Everything that stands against admitting the fact."""
        entailments = self._ontology.entailments
        entailed = entailments.of(fact)
        together = Constraints(entailments, self._ontology.rivals, entailed)
        for own in entailed:
            if own in self._false:
                yield Conflict("rejected", own, "is a negative in the ontology, or was rejected")
            if own in self.origins:
                continue
            for conflict in self._held.clashes(own):
                is_exclusion = conflict.reason == "excluded"
                yield conflict._replace(other=self.origins[conflict.other]) if is_exclusion else conflict
            for conflict in together.clashes(own):
                yield Conflict(conflict.reason, fact, f"entails {conflict.other}, which clashes with {own}")
            for needed in entailments.argument_types(own):
                if needed not in self.origins:
                    yield Conflict("argument type", needed, f"is not believed, and {own.predicate} needs it")
