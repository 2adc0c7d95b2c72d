"""The things that a run's names stand for. A name with two senses is two, each with its own id."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

from ontology.fact import Fact
from reader.kb.browse import Beliefs
from reader.kb.view import View
from reader.text.names import name_key


class Entity(NamedTuple):
    key: str
    sense: str
    """Its most specific category, if the name has other senses."""
    id: str
    """The user's own, if there is one."""


class Entities:
    def __init__(self, view: View, iteration: int | None) -> None:
        self._view = view
        # Senses come from all beliefs, so that a filter on an export does not change an entity.
        self._categories = defaultdict(list)
        for fact in Beliefs(view, iteration).facts():
            if not fact.object:
                self._categories[fact.subject].append(fact.predicate)
        self._iris = {name_key(seed): iri for seed, iri in (view.get_meta("seed iris") or {}).items()}
        self._ids: dict[str, dict[str, str]] = defaultdict(dict)
        for category in view.predicates.names():
            for seed, identity in view.predicates[category].ids:
                self._ids[seed][category] = identity
                self._ids[name_key(seed)].setdefault(category, identity)
        self._senses = cache(self._find_senses)

    def of(self, key: str, category: str) -> list[Entity]:
        """The things of this name that are in the category; or else its first."""
        senses = self._senses(key)
        return [entity for entity, categories in senses if category in categories] or [senses[0][0]]

    def arguments(self, fact: Fact) -> tuple[Entity, Entity | None]:
        """The second is None for a category and for a value."""
        own = self._view.predicates[fact.predicate]
        second = self.of(fact.object, own.range)[0] if own.range and not own.value_type else None
        return self.of(fact.subject, own.domain or own.name)[0], second

    def _find_senses(self, key: str) -> list[tuple[Entity, set[str]]]:
        predicates = self._view.predicates
        ids = self._ids and (self._ids.get(self._view.spell(key)) or self._ids.get(key)) or {}
        senses = predicates.senses(self._categories[key])
        if len(senses) <= 1:
            fitting = (ids[name] for name in ids if name in self._categories[key])
            return [(Entity(key, "", next(fitting, self._iris.get(key, ""))), set(self._categories[key]))]
        lines = [set(sense).union(*(predicates[name].ancestors for name in sense)) for sense in senses]
        shared = set.intersection(*lines)
        return [
            (Entity(key, sense[0], next((ids[name] for name in ids if name in line - shared), "")), line)
            for sense, line in zip(senses, lines, strict=True)
        ]


def has_ids(view: View) -> bool:
    return any(view.predicates[name].ids for name in view.predicates.names())
