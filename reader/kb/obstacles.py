"""What stands in the way of a fact: the ontology's constraints, given the beliefs and the user's verdicts."""

from collections.abc import Iterator
from typing import NamedTuple

from ontology.constraints import Conflict
from ontology.fact import Fact
from reader.kb.database import NOW
from reader.kb.view import View
from reader.text.names import fold, name_key


class Obstacle(NamedTuple):
    detail: str
    rival: Fact | None = None
    """The belief that it clashes with."""
    allows_senses: bool = False
    """Whether both may hold if the name stands for two things."""


def obstacles(view: View, facts: set[Fact]) -> list[Obstacle]:
    """The obstacles to any of the facts, one for each belief that they clash with."""
    verdicts = view.fact_verdicts()
    specific_first = sorted(facts, key=lambda fact: (-len(view.predicates[fact.predicate].ancestors), fact))
    found: dict[object, Obstacle] = {}
    for fact in specific_first:
        if verdicts.get(fact) is False:
            found[fact] = Obstacle(f"You rejected {view.write(fact)}.")
        for obstacle in _constraints(view, fact):
            found.setdefault(obstacle.rival or obstacle.detail, obstacle)
    # A clash with city(Paris) explains the clash with location(Paris) too.
    rivals = {obstacle.rival for obstacle in found.values() if obstacle.rival}
    general = {
        implied for rival in rivals for implied in view.predicates.implied(rival)
        if rival not in view.predicates.implied(implied)
    }  # fmt: skip
    return [obstacle for obstacle in found.values() if obstacle.rival not in general]


def _constraints(view: View, fact: Fact) -> Iterator[Obstacle]:
    predicate = view.predicates[fact.predicate]
    names = [fold(name) for name in fact[1:] if name]
    if any([fold(name_key(name)) for name in negative] == names for negative in predicate.negatives):
        yield Obstacle(f"The ontology lists {view.write(fact)} among its negatives.")
    for conflict in clashes(view, fact):
        yield Obstacle(conflict.detail(view.write), conflict.other, conflict.ambiguous is not None)


def clashes(view: View, fact: Fact) -> Iterator[Conflict]:
    """The fact's conflicts with the present beliefs."""
    neighbours = view.execute(
        f"""SELECT predicate, subject, object FROM facts CROSS JOIN beliefs ON iteration = {NOW} AND fact = id
        WHERE subject IN (?1, ?2) OR (object != '' AND object = ?2) ORDER BY id""",
        fact[1:],
    )
    return view.predicates.constraints(map(Fact._make, neighbours)).clashes(fact)
