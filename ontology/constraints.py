"""The ontology's constraints: what stands against a fact, given some others."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from ontology.entailment import Entailments, trait
from ontology.fact import Fact


class Conflict(NamedTuple):
    reason: str
    """A short name to count by."""
    other: Fact
    """The fact in the way, or the one that is missing."""
    why: str
    """What to say of the other fact."""
    ambiguous: str | None = None
    """The side, "subject" or "object", whose name would stand for two things if both facts held."""
    standing: str = ""
    """That of the other fact, if it is held: "believed", unless the caller replaces it."""

    def detail(self, write: Callable[[Fact], str] = str) -> str:
        held = f"is {self.standing}, and " if self.standing else ""
        return f"{write(self.other)} {held}{self.why}."


class Constraints:
    """Holds some facts, and finds those of them that clash with another."""

    def __init__(
        self, entailments: Entailments, rivals: Callable[[str], Collection[str]], facts: Iterable[Fact] = ()
    ) -> None:
        self._predicates, self._rivals = entailments.predicates, rivals
        self._by_names: defaultdict[tuple[str, str], list[Fact]] = defaultdict(list)
        self._by_subject: defaultdict[tuple[str, str], list[Fact]] = defaultdict(list)
        self._by_object: defaultdict[tuple[str, str], list[Fact]] = defaultdict(list)
        for fact in facts:
            self.hold(fact)

    def hold(self, fact: Fact) -> None:
        self._by_names[fact.subject, fact.object].append(fact)
        if fact.object:
            self._by_subject[fact.predicate, fact.subject].append(fact)
            self._by_object[fact.predicate, fact.object].append(fact)

    def clashes(self, fact: Fact) -> Iterator[Conflict]:
        name, subject, value = fact
        rivals = self._rivals(name)
        for other in self._by_names.get((subject, value), ()):
            if other.predicate in rivals:
                why = f"{other.predicate} excludes {name}"
                yield Conflict("excluded", other, why, None if value else "subject", "believed")
        if not value:
            return
        relation, reverse = self._predicates[name], Fact(name, value, subject)
        if trait(relation, "antisymmetric") and reverse in self._by_names.get((value, subject), ()):
            yield Conflict("antisymmetric", reverse, f"{name} is antisymmetric", standing="believed")
        if trait(relation, "functional"):
            why = f"{name} is functional (one object for a subject)"
            for other in self._by_subject.get((name, subject), ()):
                if other != fact:
                    yield Conflict("functional", other, why, "subject", "believed")
        if trait(relation, "inverse_functional"):
            why = f"{name} is inverse functional (one subject for an object)"
            for other in self._by_object.get((name, value), ()):
                if other != fact:
                    yield Conflict("functional", other, why, "object", "believed")
