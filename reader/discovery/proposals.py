"""A proposed predicate, with what speaks for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from ontology.model import Category, Relation

Proposed = TypeVar("Proposed", bound=Category | Relation, covariant=True)


@dataclass(frozen=True)
class Proposal(Generic[Proposed]):
    predicate: Proposed
    count: int
    """The names that the corpus calls by its labels, or the pairs that they join."""
    places: Sequence[int]
    """Of sentences that give its best seeds."""
    reason: str = ""
    """What it would do for a run."""
