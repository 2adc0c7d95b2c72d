"""An ontology while it is being read: what was said, where, and what was wrong."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from ontology.defaults import complete
from ontology.mistakes import raise_together, some
from ontology.model import Category, Ontology, Relation
from ontology.subtree import subtree
from ontology.validation import Mistake, find_mistakes, find_warnings, without
from ontology.values import VALUE_TYPES


class Position(NamedTuple):
    file: str
    line: int


@dataclass
class Draft:
    """Each reader fills one of these. Predicates are held as the keyword arguments of their classes."""

    source: str
    categories: dict[str, dict[str, Any]] = field(default_factory=dict)
    relations: dict[str, dict[str, Any]] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    ids: dict[str, dict[str, str]] = field(default_factory=dict)
    """By category and seed, from tables of seeds."""
    other_files: list[Path] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    positions: dict[tuple[str, str, Any], Position] = field(default_factory=dict)
    mistakes: list[tuple[Position, str]] = field(default_factory=list)

    def add(self, predicate: str, key: str, values: Iterable[tuple[Any, Position]]) -> None:
        """Lengthen one of a predicate's lists."""
        entry = self.categories[predicate] if predicate in self.categories else self.relations[predicate]
        placed = dict(values)
        entry[key] = tuple(dict.fromkeys((*entry.get(key, ()), *placed)))
        self.positions.update({(predicate, key, value): position for value, position in placed.items()})

    def add_aliases(self, name: str, others: Iterable[str]) -> None:
        aliases = self.settings.setdefault("aliases", {})
        if joined := tuple(dict.fromkeys(filter(None, (*aliases.get(name, ()), *others)))):
            aliases[name] = joined

    def build(self) -> Ontology:
        """The ontology as stated: unchecked and without defaults."""
        return Ontology(
            {name: self._category(name, entry) for name, entry in self.categories.items()},
            {name: self._relation(name, entry) for name, entry in self.relations.items()},
            **self.settings,
        )

    def _category(self, name: str, entry: dict[str, Any]) -> Category:
        ids = dict(entry.get("ids", ())) | self.ids.get(name, {})
        return replace(Category(name, **entry), ids=tuple(ids.items()))

    def _relation(self, name: str, entry: dict[str, Any]) -> Relation:
        """A category wins over a value type of its name."""
        is_value = entry["range"].lower() in VALUE_TYPES and entry["range"] not in self.categories
        values = dict.fromkeys(("range", "value_type"), entry["range"].lower()) if is_value else {}
        return Relation(name, **entry | values)

    def finish(self, root: str | None = None) -> Ontology:
        """The checked ontology, or its subtree under `root`.

        A mistake in a line that the user wrote is an error. One in another's ontology, which has no
        position, is mended with a warning.
        """
        ontology = self.build()
        left_out: list[Mistake] = []
        while found := find_mistakes(ontology):
            for mistake in found:
                if position := self.positions.get(mistake[:3]):
                    self.mistakes.append((position, f"{mistake.predicate}, {mistake.key}: {mistake.message}"))
                else:
                    left_out.append(mistake)
            ontology = without(ontology, found)
        self.raise_mistakes()
        ontology = complete(ontology, {name for name, entry in self.categories.items() if "nouns" in entry})
        if root is not None:
            ontology = subtree(ontology, root)
            left_out = [mistake for mistake in left_out if mistake.predicate in ontology.predicates]
        return replace(ontology, warnings=(*self.warnings, *_describe(left_out), *find_warnings(ontology)))

    def raise_mistakes(self) -> None:
        ordered = sorted(set(self.mistakes), key=lambda pair: (pair[0].file != self.source, pair))
        source = ordered[0][0].file if ordered else self.source
        lines = [
            f"line {line}{'' if file == source else f' of {file}'}: {message}"
            for (file, line), message in ordered
        ]
        raise_together(source, lines)


def _describe(left_out: list[Mistake]) -> Iterable[str]:
    for key in dict.fromkeys(mistake.key for mistake in left_out):
        alike = [mistake for mistake in left_out if mistake.key == key]
        names = some(dict.fromkeys(mistake.predicate for mistake in alike))
        reason = alike[0].message.rsplit(". ", 1)[0]
        yield f"Left out {len(alike)} unusable '{key}' of {names}. In {alike[0].predicate}: {reason}."
