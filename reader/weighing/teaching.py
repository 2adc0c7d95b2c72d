"""One iteration's knowledge as items: who teaches each predicate, and which names may be arguments."""

import re
from functools import cached_property, lru_cache

import numpy as np
import polars as pl

from ontology.facts import FACT, Knowledge
from ontology.model import Category, Ontology
from reader.text.names import name_key
from reader.weighing.hints import Hints
from reader.weighing.names import Names
from reader.weighing.tally import Values
from seal.arrays import Flags, Ints, marked

NEGATIVE_WEIGHT = -2.0  # a correction outweighs the lookalike that led to it
# Beliefs that the text never calls by a fitting label teach little. Otherwise a group of lookalikes, such
# as nationalities among languages, would keep one another believed.
UNLABELLED_WEIGHT = 0.3
_NO_ITEMS = np.zeros(0, np.int64)


class Teaching:
    def __init__(self, ontology: Ontology, names: Names, hints: Hints | None, knowledge: Knowledge) -> None:
        self._ontology, self._names, self._hints, self.knowledge = ontology, names, hints, knowledge
        aliases = pl.DataFrame(
            list(knowledge.aliases.items()), {"alias": pl.String, "key": pl.String}, orient="row"
        )
        numbers = pl.DataFrame([names.numbers(column).alias(column.name) for column in aliases]).drop_nulls()
        self.canonical = np.arange(len(names.keys), dtype=np.uint32)
        """For each name, the name that its facts are kept under."""
        self.canonical[numbers["alias"].to_numpy()] = numbers["key"].to_numpy()
        beliefs = knowledge.beliefs.sort("iteration", *FACT)
        self._believed = self._by_predicate(beliefs)
        sources = pl.col("sources").list.set_intersection(["seed", "user", "syphon"])
        self._unlabelled = self._by_predicate(beliefs.filter(sources.list.len() == 0))
        self._seeds = self._by_predicate(beliefs.filter(iteration=0))
        self._negatives = self._by_predicate(knowledge.negatives)
        self._near = self._by_predicate(knowledge.near_misses.filter(pl.col("object") == ""))
        self._readings = self._by_predicate(self._other_readings(beliefs))
        self._marks = lru_cache(16)(lambda category: marked(len(names.keys), self.arguments(category)))
        self._members: dict[str, Values] = {}

    def believed(self, predicate: str) -> Ints:
        """The earliest come first."""
        return self._believed.get(predicate, _NO_ITEMS)

    def seeds(self, predicate: str) -> Ints:
        return self._seeds.get(predicate, _NO_ITEMS)

    def founders(self, category: str) -> Values:
        items = np.concatenate([self.seeds(category), self._readings.get(category, _NO_ITEMS)])
        return Values.highest(items, np.ones(len(items)))

    def members(self, predicate: str) -> Values:
        """How much each item teaches the predicate: 1 for a belief, less for a hint, below 0 if false."""
        if predicate not in self._members:
            self._members[predicate] = self._find_members(predicate)
        return self._members[predicate]

    def arguments(self, category: str) -> Ints:
        """The names that are in the category, or near enough that a relation could settle it."""
        near = self._gather(self._near, self._ontology.below([category]))
        return np.concatenate([self.believed(category), near])

    def may_be(self, category: str, names: pl.Series) -> Flags:
        return self._marks(category).take(names.to_numpy())

    @cached_property
    def any_argument(self) -> Flags:
        sides = {
            side
            for relation in self._ontology.relations.values()
            for side in (relation.domain, relation.range)
        }
        return marked(len(self.canonical), np.concatenate([*map(self.arguments, sides)])).take(self.canonical)

    def _find_members(self, predicate: str) -> Values:
        items = np.concatenate([self.believed(predicate), self._readings.get(predicate, _NO_ITEMS)])
        values = np.ones(len(items), np.float32)
        if self._hints and predicate in self._ontology.categories:
            values[np.isin(items, self._unlabelled.get(predicate, _NO_ITEMS))] = UNLABELLED_WEIGHT
            hints = self._hints.of(predicate)
            free = ~np.isin(hints.items, self._gather(self._believed, self._ontology.rivals(predicate)))
            items, values = np.append(items, hints.items[free]), np.append(values, hints.values[free])
        false = self._gather(self._negatives, self._ontology.above([predicate]))
        members = Values.highest(np.append(items, false), np.append(values, np.zeros(len(false))))
        members.values[members.items.searchsorted(false)] = NEGATIVE_WEIGHT
        return members

    def _other_readings(self, beliefs: pl.DataFrame) -> pl.DataFrame:
        """Seeds as the corpus may well write them: "astronomy" for "Astronomy", "Nile" for "Nile River"."""
        seeds = beliefs.filter(pl.col("iteration") == 0, pl.col("object") == "").select(
            "predicate", "subject"
        )
        readings = [
            (predicate, reading, "")
            for predicate, key in seeds.iter_rows()
            for reading in _readings(self._ontology.categories[predicate], key)
        ]
        return pl.DataFrame(readings, dict.fromkeys(FACT, pl.String), orient="row")

    def _by_predicate(self, facts: pl.DataFrame) -> dict[str, Ints]:
        parts = self._names.with_items(facts.select(FACT)).partition_by("predicate", as_dict=True)
        return {predicate: part["item"].to_numpy() for (predicate,), part in parts.items()}

    @staticmethod
    def _gather(items: dict[str, Ints], predicates: frozenset[str]) -> Ints:
        return np.concatenate([_NO_ITEMS, *(items[name] for name in sorted(predicates & items.keys()))])


def _readings(category: Category, key: str) -> list[str]:
    labels = "|".join(map(re.escape, category.labels))
    bare = re.sub(f"^(?:{labels}) (?!of )| (?:{labels})$", "", key, flags=re.IGNORECASE)
    readings = [name_key(bare.lower())] if category.admits(proper=False) else []
    if category.admits(proper=True) and bare != key:
        readings.append(bare.title() if bare.islower() else bare)
    return readings
