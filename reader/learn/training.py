"""One iteration's knowledge as items: each predicate's training examples, and the relations' arguments."""

from functools import cached_property

import numpy as np
import polars as pl

from ontology.arrays import NO_ITEMS, Ints, Values, gathered
from ontology.facts import FACT, FACTS, IS_GIVEN, Knowledge
from ontology.features import Arguments
from ontology.model import Category, Ontology
from ontology.names import Names
from reader.learn import settings
from reader.learn.weak_labels import WeakLabels
from reader.text.labels import without_label
from reader.text.names import name_key


class TrainingSet:
    def __init__(
        self,
        ontology: Ontology,
        names: Names,
        knowledge: Knowledge,
        weak_labels: WeakLabels | None = None,
    ) -> None:
        self._ontology, self._names, self._weak_labels = ontology, names, weak_labels
        self.knowledge = knowledge
        beliefs = knowledge.beliefs.sort("iteration", *FACT)
        self._believed = names.items_by_predicate(beliefs)
        self._learned = names.items_by_predicate(beliefs.filter(~IS_GIVEN))
        self._seeds = names.items_by_predicate(beliefs.filter(iteration=0))
        self._negatives = names.items_by_predicate(knowledge.negatives)
        self._near = names.items_by_predicate(knowledge.near_misses.filter(object=""))
        self._near_pairs = names.with_items(knowledge.near_misses.filter(pl.col("object") != ""))
        self._readings = names.items_by_predicate(self._other_readings(beliefs))
        self._examples: dict[str, Values] = {}

    def believed(self, predicate: str) -> Ints:
        """The earliest come first."""
        return self._believed.get(predicate, NO_ITEMS)

    def seeds(self, predicate: str) -> Ints:
        return self._seeds.get(predicate, NO_ITEMS)

    def seed_examples(self, category: str) -> Values:
        items = np.concatenate([self.seeds(category), self._readings.get(category, NO_ITEMS)])
        return Values.highest(items, np.ones(len(items)))

    def near_misses(self, relation: str) -> Values:
        """Each with its confidence."""
        near = self._near_pairs.filter(predicate=relation)
        return Values.highest(near["item"].to_numpy(), near["score"].to_numpy())

    def examples(self, predicate: str) -> Values:
        """Each item's weight: 1 for a belief, less for a weak label, below 0 if it is known to be false."""
        if predicate not in self._examples:
            self._examples[predicate] = self._find_examples(predicate)
        return self._examples[predicate]

    @cached_property
    def arguments(self) -> Arguments:
        aliases = alias_table(self.knowledge)
        numbers = pl.DataFrame([self._names.numbers(side).alias(side.name) for side in aliases]).drop_nulls()
        canonical = np.arange(len(self._names), dtype=np.uint32)
        canonical[numbers["alias"].to_numpy()] = numbers["key"].to_numpy()
        relations = self._ontology.relations.values()
        types = {side for relation in relations for side in (relation.domain, relation.range)}
        types &= self._ontology.categories.keys()
        return Arguments(canonical, {name: self._nearly_believed(name) for name in types})

    def _nearly_believed(self, category: str) -> Ints:
        """The names that are in the category, or near enough that a relation could settle it."""
        return np.concatenate(
            [self.believed(category), gathered(self._near, self._ontology.below([category]))]
        )

    def _find_examples(self, predicate: str) -> Values:
        items = np.concatenate([self.believed(predicate), self._readings.get(predicate, NO_ITEMS)])
        values = np.ones(len(items), np.float32)
        if self._weak_labels and predicate in self._ontology.categories:
            labelled = self._weak_labels.of(predicate)
            is_learned = np.isin(items, self._learned.get(predicate, NO_ITEMS))
            # Otherwise lookalikes, such as nationalities among languages, would keep one another believed.
            values[is_learned] = self._weak_labels.borne_out(predicate, items[is_learned])
            free = ~np.isin(labelled.items, gathered(self._believed, self._ontology.rivals(predicate)))
            items, values = np.append(items, labelled.items[free]), np.append(values, labelled.values[free])
        false = gathered(self._negatives, self._ontology.above([predicate]))
        examples = Values.highest(np.append(items, false), np.append(values, np.zeros(len(false))))
        examples.values[examples.items.searchsorted(false)] = settings.NEGATIVE_WEIGHT
        return examples

    def _other_readings(self, beliefs: pl.DataFrame) -> pl.DataFrame:
        """Seeds as the corpus may well write them: "astronomy" for "Astronomy", "Nile" for "Nile River"."""
        seeds = beliefs.filter(iteration=0, object="").select("predicate", "subject")
        readings = [
            (predicate, reading, "")
            for predicate, key in seeds.iter_rows()
            for reading in _readings(self._ontology.categories[predicate], key)
        ]
        return pl.DataFrame(readings, FACTS, orient="row")


def alias_table(knowledge: Knowledge) -> pl.DataFrame:
    """Each `alias`, with the `key` that it stands for."""
    return pl.DataFrame(list(knowledge.aliases.items()), {"alias": pl.String, "key": pl.String}, orient="row")


def _readings(category: Category, key: str) -> list[str]:
    bare = without_label(key, category)
    readings = [name_key(bare.lower())] if category.admits(proper=False) else []
    if category.admits(proper=True) and bare != key:
        readings.append(bare.title() if bare.islower() else bare)
    return readings
