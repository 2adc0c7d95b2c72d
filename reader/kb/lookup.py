"""From what people type to a run's names and facts. An exact match comes first, and any other is said."""

import json
import re
from difflib import get_close_matches
from enum import IntEnum
from itertools import product
from typing import NamedTuple

from ontology.agreement import STATED
from ontology.errors import InputError
from ontology.fact import Fact
from ontology.values import EXAMPLES, TEXT, value_key
from reader.kb.view import View
from reader.text.names import common_key, fold, is_common, name_key, tidy

_SUGGESTIONS = 3
_LEAST_SIMILARITY = 0.75  # of a suggestion to what was typed, by difflib's ratio
_LONGEST_NAME = 200  # that is sought in the corpus, since the pattern grows with each letter
_BELIEVED, _STATED, _CONSIDERED, _UNKNOWN = range(4)


class Match(IntEnum):
    """What had to be overlooked."""

    NOTHING = 0
    CASE = 1
    ACCENTS = 2
    PLURAL = 3
    EVERYTHING = 4
    """No name matches, so it stands as it was typed."""


class Reading(NamedTuple):
    key: str
    match: Match
    alias: str = ""
    """The name that matched, if that is an alias of the key."""


class Found(NamedTuple):
    fact: Fact
    substitutions: list[str]
    """A sentence for each name that is not the one that was typed."""
    suggestions: list[Fact]
    """What else may have been meant."""
    unknown: list[str]
    """The names that neither the run nor its index has."""


def readings(view: View, typed: str, iteration: int | None = None, in_corpus: bool = False) -> list[Reading]:
    """The run's names that the text may stand for, or the corpus's too, the closest first."""
    folded = _folded_forms(typed)
    sql = "SELECT key, spelling FROM names WHERE folded IN (SELECT value FROM json_each(?))"
    names = dict.fromkeys((fact.subject for form in folded for fact in view.candidates_like(form)), "")
    names |= _in_corpus(view, folded) if in_corpus else {}
    return _read(view, typed, names | dict(view.execute(sql, [json.dumps(folded)])), iteration)


def substitution(view: View, typed: str, reading: Reading) -> list[str]:
    spelled = view.spell(reading.key)
    if reading.alias:
        return [f"'{typed}' is kept as another name for {spelled}. Reject that alias if they are two things."]
    return [] if typed in (spelled, reading.key) else [f"'{typed}' is taken as {spelled}."]


def near_names(view: View, typed: str) -> list[str]:
    """The keys of the run's names that are a slip of the keyboard away."""
    rows = view.execute(
        """SELECT folded, key FROM names WHERE abs(length(folded) - length(?1)) <= 2
        AND (substr(folded, 1, 2) = substr(?1, 1, 2) OR substr(folded, -2) = substr(?1, -2))
        ORDER BY key DESC""",
        [folded := fold(tidy(typed))],
    )
    keys = dict(rows)
    return [keys[near] for near in get_close_matches(folded, keys, _SUGGESTIONS, _LEAST_SIMILARITY)]


def offered(view: View, keys: list[str]) -> str:
    return f"Did you mean {' or '.join(repr(view.spell(key)) for key in keys)}?" if keys else ""


def find_fact(
    view: View, predicate: str, subject: str, object_: str = "", iteration: int | None = None
) -> Found:
    """The fact that the user most likely means, whether or not it is believed."""
    search = _Search(view, predicate, subject, object_, iteration)
    choices = search.choices(in_corpus=False)
    # The index is slow to search, but it may have the very name that was typed.
    if search.standing(_fact(search.name, choices[0])) == _UNKNOWN or search.changed_accents(choices[0]):
        choices = search.choices(in_corpus=True)
    fact, sides = _fact(search.name, choices[0]), list(zip(search.typed, choices[0], strict=True))
    names = sides[: len(view.predicates.names_in(fact))]
    unknown = [reading.key for _, reading in names if reading.match == Match.EVERYTHING]
    others = [other for choice in choices if search.standing(other := _fact(search.name, choice)) <= _STATED]
    others += [
        fact._replace(**{side: near})
        for side, key in zip(Fact._fields[1:], fact[1:], strict=True)
        if key in unknown
        for near in near_names(view, key)
    ]
    said = [sentence for typed, reading in names for sentence in substitution(view, typed, reading)]
    return Found(fact, said, [other for other in dict.fromkeys(others) if other != fact], unknown)


def _fact(predicate: str, choice: tuple[Reading, Reading]) -> Fact:
    return Fact(predicate, choice[0].key, choice[1].key)


class _Search:
    """Ranks the pairs of names that a typed subject and object may stand for."""

    def __init__(self, view: View, predicate: str, subject: str, object_: str, iteration: int | None) -> None:
        self._view, self._iteration, self._snapshot = view, iteration, view.snapshot(iteration)
        self._predicate = own = view.predicates[view.find_predicate(predicate)]
        self.name, self.typed = own.name, (" ".join(subject.split()), " ".join(object_.split()))
        if not self.typed[0] or own.is_relation != bool(self.typed[1]):
            raise InputError(
                f"{own.name} is a relation: give two names ({own.domain}, {own.range})."
                if own.is_relation
                else f"{own.name} is a category: give one name, in quotes if it has spaces."
            )
        self._categories = (own.domain or own.name, None if own.value_type else own.range)

    def standing(self, fact: Fact) -> int:
        view = self._view
        judged = (
            "SELECT 1 FROM standing_verdicts WHERE (kind, predicate, subject, object) = ('fact', ?, ?, ?)"
        )
        if view.belief(fact, self._snapshot) or view.value(judged, fact):
            return _BELIEVED
        if view.held(fact, STATED, self._snapshot):
            return _STATED
        return _CONSIDERED if view.fact_id(fact) or view.refusal(fact, self._iteration) else _UNKNOWN

    def choices(self, in_corpus: bool) -> list[tuple[Reading, Reading]]:
        """The best first."""
        subjects = self._or_as_typed(0, readings(self._view, self.typed[0], self._iteration, in_corpus))
        return sorted(product(subjects, self._objects(subjects, in_corpus)), key=self._rank)

    def changed_accents(self, choice: tuple[Reading, Reading]) -> int:
        """How many names differ from what was typed in their accents. Typing "leon" leaves those open."""
        return sum(
            side.match == Match.ACCENTS and not typed.islower()
            for side, typed in zip(choice, self.typed, strict=True)
        )

    def _objects(self, subjects: list[Reading], in_corpus: bool) -> list[Reading]:
        view, typed, kind = self._view, self.typed[1], self._predicate.value_type
        if not typed:
            return [Reading("", Match.NOTHING)]
        values = []
        if kind:
            if not (value := value_key(kind, typed)):
                raise InputError(f"'{typed}' is not a {kind}. Write it like {EXAMPLES[kind]}.")
            values = [Reading(value, Match.NOTHING)]
            if kind != TEXT:
                return values
        partners = {fact.object: "" for own in subjects for fact in view.candidates_like(fold(own.key))}
        found = readings(view, typed, self._iteration, in_corpus and not kind)
        found += _read(view, typed, partners, self._iteration)
        return values + found if kind else self._or_as_typed(1, list(dict.fromkeys(found)))

    def _or_as_typed(self, side: int, found: list[Reading]) -> list[Reading]:
        typed, nouns = tidy(self.typed[side]) or self.typed[side], self._nouns(side)
        key = common_key(typed) if nouns == "common" else typed if nouns == "proper" else name_key(typed)
        return found or [Reading(key, Match.EVERYTHING)]

    def _nouns(self, side: int) -> str:
        return self._view.predicates[category].nouns if (category := self._categories[side]) else "any"

    def _rank(self, choice: tuple[Reading, Reading]) -> tuple[object, ...]:
        view, fact = self._view, _fact(self.name, choice)
        standing = self.standing(fact)
        aliases = [side for side in choice if side.key in view.keys_of_aliases(self._iteration)]
        is_exact = not aliases and all(side.match == Match.NOTHING and not side.alias for side in choice)
        return (
            not (is_exact and standing < _UNKNOWN),
            self.changed_accents(choice),
            standing,
            len(aliases),
            *(self._misfit(number, side.key) for number, side in enumerate(choice)),
            sum(side.match for side in choice),
        )

    def _misfit(self, side: int, key: str) -> tuple[bool, bool]:
        """Letter case tells Turkey from turkey, so the category says which is meant."""
        is_member = self._view.belief(Fact(self._categories[side] or "", key), self._snapshot)
        return not is_member, self._nouns(side) == ("proper" if key.islower() else "common")


def _folded_forms(typed: str) -> list[str]:
    return [*dict.fromkeys(filter(None, map(fold, (typed, tidy(typed), common_key(tidy(typed))))))] or [""]


def _read(view: View, typed: str, spellings: dict[str, str], iteration: int | None) -> list[Reading]:
    """Of these keys, those that match, each after the key that it is an alias of."""
    forms = {typed, tidy(typed)}
    singular = {fold(common_key(tidy(typed)))}
    found = []
    for key, spelling in spellings.items():
        own = {key, spelling or key}
        tests = (
            own & forms,
            {*map(str.casefold, own)} & {*map(str.casefold, forms)},
            {*map(fold, own)} & {*map(fold, forms)},
            is_common(key) and fold(key) in singular,
        )
        if any(tests):
            match = Match(next(number for number, holds in enumerate(tests) if holds))
            found += (
                [Reading(merged, match, key)] if (merged := view.keys_of_aliases(iteration).get(key)) else []
            )
            found.append(Reading(key, match))
    return sorted(found, key=lambda reading: reading.match)


def _in_corpus(view: View, folded: list[str]) -> dict[str, str]:
    """Keys with their spellings, the commonest first. A pattern finds all that might fold so."""
    if max(map(len, folded)) > _LONGEST_NAME or (names := view.corpus_names) is None:
        return {}
    letters = (re.findall("[a-z0-9]", form) for form in folded)
    options = ("[^a-z0-9]*".join(["", *(f"(?:{c}|[^ -~]?)" for c in own), ""]) for own in letters)
    rows = names.filter(names["key"].str.contains(f"(?i)^(?:{'|'.join(options)})$"))
    rows = rows.sort("count", "key", descending=True).select("key", "spelling")
    return {key: spelling for key, spelling in rows.rows() if fold(key) in folded}
