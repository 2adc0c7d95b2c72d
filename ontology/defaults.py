"""What an ontology means where it is silent."""

import re
from collections.abc import Collection
from dataclasses import replace

from ontology.model import Nouns, Ontology

_WORD_BREAK = re.compile(r"[_\s]+|(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_PATTERN_TOKEN = re.compile(r"\[_1]|<\w+>|(?:\w\.){2,}|\w+(?:-\w+)*|'s\b|\S")
_CLEAR_MAJORITY = 0.85  # of the seeds, so that one in ten may be written the other way


def words_of(identifier: str) -> str:
    """ "SweetDessert" and "Sweet_Dessert" give "Sweet Dessert"."""
    return _WORD_BREAK.sub(" ", identifier).strip()


def label_of(identifier: str) -> str:
    """ "SweetDessert" gives "sweet dessert", and "TVSeries" "TV series"."""
    words = words_of(identifier).split()
    return (
        " ".join(word if len(word) > 1 and word[1].isupper() else word.lower() for word in words)
        or identifier
    )


def match_name(typed: str, names: list[str]) -> str | None:
    """The name that was typed, or else the only one that differs just in case and word breaks."""
    if typed in names:
        return typed
    alike = [name for name in names if label_of(name).casefold() == label_of(typed).casefold()]
    return alike[0] if len(alike) == 1 else None


def judge_nouns(seeds: Collection[str]) -> Nouns:
    """Whether a category holds proper names or common nouns, by the capitals of its seeds."""
    proper = sum(seed != seed.lower() for seed in seeds)
    if not seeds or max(proper, len(seeds) - proper) < _CLEAR_MAJORITY * len(seeds):
        return "any"
    return "proper" if 2 * proper > len(seeds) else "common"


def as_noted(patterns: tuple[str, ...]) -> tuple[str, ...]:
    """Patterns as the index spells them: "_1, Capital of _2" gives "_1 , capital of _2"."""
    return tuple(" ".join(_PATTERN_TOKEN.findall(text.lower().replace("’", "'"))) for text in patterns)


def complete(ontology: Ontology, nouns_stated: Collection[str] = ()) -> Ontology:
    """A valid ontology with its labels, nouns, patterns as noted and both sides of each inverse."""
    categories = {
        name: replace(
            category,
            labels=category.labels or (label_of(name),),
            patterns=as_noted(category.patterns),
            nouns=category.nouns if name in nouns_stated else judge_nouns(ontology.members(name)),
        )
        for name, category in ontology.categories.items()
    }
    inverses = {relation.inverse: name for name, relation in ontology.relations.items()}
    relations = {
        name: replace(
            relation,
            labels=relation.labels or (label_of(name),),
            patterns=as_noted(relation.patterns),
            symmetric=relation.symmetric or relation.inverse == name,
            inverse=None if relation.inverse == name else relation.inverse or inverses.get(name),
        )
        for name, relation in ontology.relations.items()
    }
    return replace(ontology, categories=categories, relations=relations)
