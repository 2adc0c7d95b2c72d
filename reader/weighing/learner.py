"""What the weighed sources share: the index as tallies, each iteration's teaching, and their scales."""

from collections.abc import Iterator
from functools import cached_property, partial

import numpy as np
import polars as pl

from ontology.facts import FACT, Knowledge
from ontology.model import Category, Ontology, Relation
from reader.index.store import Index
from reader.weighing import name_sightings
from reader.weighing.hints import Hints, knownness
from reader.weighing.lesson import Lesson, Scale
from reader.weighing.names import Names
from reader.weighing.pair_sightings import PairTables
from reader.weighing.pair_tallies import PairTallies
from reader.weighing.relations import FEWEST_SEEDS, HALF_ATTESTED, UNJUDGED_STANDING, Shape
from reader.weighing.tally import Floats, Sightings, Tally
from reader.weighing.teaching import Teaching
from reader.weighing.topics import Topics
from seal.arrays import Ints
from seal.wrappers import Wrappers

CONTEXTS = Scale(weight=2, even=0.4, half_amount=3, noise=0.0005, smoothing=3)
LISTS = Scale(weight=2, even=0.3, half_amount=1.5, noise=0.005, smoothing=0.7)
HEADERS = Scale(weight=0.7, even=0.4, smoothing=3)
LABELS = Scale(weight=1.5, even=0.3, smoothing=3)
SPELLINGS = Scale(weight=1.2, even=0.4, half_amount=0.5, least=0.3, most=4, noise=0.07)

LABELLED_STANDING = 0.75  # of a name's standing, the part that comes from the text saying what it is


class Learner:
    def __init__(self, ontology: Ontology, index: Index, given: pl.Series, use_labels: bool) -> None:
        self.ontology, self._index, self._use_labels = ontology, index, use_labels
        self.names = Names(index, given)
        self._pairs, self._topics = PairTables(index, self.names), Topics(index, self.names)
        self._tallies: dict[str, list[tuple[Tally, Scale]]] = {}
        self.hints: Hints | None = None
        self._teaching: Teaching | None = None
        self._grouped: tuple[pl.DataFrame | None, dict[str, pl.DataFrame]] = None, {}

    def teaching(self, knowledge: Knowledge) -> Teaching:
        if self._teaching is None or self._teaching.knowledge.beliefs is not knowledge.beliefs:
            if self._use_labels and self.hints is None:
                from_seeds = partial(self._from_seeds, Teaching(self.ontology, self.names, None, knowledge))
                self.hints = Hints(self.ontology, self.names, self._labelled, self._known, from_seeds)
            self._teaching = Teaching(self.ontology, self.names, self.hints, knowledge)
            self._pair_tallies = PairTallies(
                self.ontology, self.names, self._pairs, self._topics, self._teaching
            )
        return self._teaching

    def shape(self, relation: str) -> Shape:
        if self._teaching is None:  # no weighed source is in use
            return Shape(UNJUDGED_STANDING, UNJUDGED_STANDING)
        return self._pair_tallies.shape(self.ontology.relations[relation])

    def grouped(self, facts: pl.DataFrame) -> dict[str, pl.DataFrame]:
        """The `row` and `item` of these facts, by predicate. Every source is asked about the same table."""
        if self._grouped[0] is not facts:
            rows = self.names.with_items(facts.select(FACT).with_row_index("row")).select(
                "predicate", "row", "item"
            )
            self._grouped = (
                facts,
                {part["predicate"][0]: part for part in rows.sort("item").partition_by("predicate")},
            )
        return self._grouped[1]

    def lessons(self, source: str, knowledge: Knowledge) -> Iterator[tuple[str, list[Lesson]]]:
        """What one source learns of each predicate that has members to learn from."""
        teaching = self.teaching(knowledge)
        for name, predicate in self.ontology.predicates.items():
            if not is_learned(self.ontology, predicate) or not len(teaching.believed(name)):
                continue
            if isinstance(predicate, Category):
                tallies = self._name_tallies(source)
            else:
                tallies = self._pair_tallies.of(source, predicate)
            given = {
                "cbl": dict.fromkeys(predicate.patterns, True),
                "syphon": {name_sightings.SILENCE: False},
            }
            verdicts = given.get(source, {})
            verdicts |= {
                pattern: right for (own, pattern), right in knowledge.verdicts.items() if own == name
            }
            yield name, [Lesson(tally, scale, teaching.members(name), verdicts) for tally, scale in tallies]

    def _from_seeds(self, teaching: Teaching, category: str) -> Lesson | None:
        seeds, tallies = teaching.founders(category), self._name_tallies("cbl")
        return Lesson(*tallies[0], seeds, {}) if tallies and len(seeds.items) >= FEWEST_SEEDS else None

    def _name_sightings(self, source: str) -> Iterator[tuple[Sightings, Scale]]:
        index, names = self._index, self.names
        if source == "cbl":
            yield name_sightings.contexts(index, names), CONTEXTS
        elif source == "seal":
            fields, slots, documents = (
                index.table(name).collect() for name in ("fields", "slots", "documents")
            )
            wrappers = Wrappers(fields, slots, documents, len(names.keys))
            yield name_sightings.lists(wrappers, names), LISTS
            yield name_sightings.headers(wrappers, names), HEADERS
        elif source == "syphon":
            yield name_sightings.labels(self._hits, names, self._self_named["item"]), LABELS
        elif source == "spelling":
            yield name_sightings.spellings(names), SPELLINGS

    def _name_tallies(self, source: str) -> list[tuple[Tally, Scale]]:
        if source not in self._tallies:
            self._tallies[source] = [
                (Tally(sightings, self._name_standing, scale.smoothing), scale)
                for sightings, scale in self._name_sightings(source)
                if sightings.table.height
            ]
        return self._tallies[source]

    def _name_standing(self, names: Ints) -> Floats:
        attested = self.names.attested[names]
        frequent = attested / (attested + np.float32(HALF_ATTESTED))
        if not self._use_labels:
            return frequent
        return LABELLED_STANDING * self._known[names] + (1 - LABELLED_STANDING) * frequent

    @cached_property
    def _known(self) -> Floats:
        return knownness(self.names, self._labelled)

    @property
    def _labelled(self) -> pl.DataFrame:
        return pl.concat([self._hits, self._self_named])

    @cached_property
    def _self_named(self) -> pl.DataFrame:
        return name_sightings.labels_in_names(self.ontology, self.names, self._hits)

    @cached_property
    def _hits(self) -> pl.DataFrame:
        return name_sightings.hearst_hits(self._index, self.names)


def is_learned(ontology: Ontology, predicate: Category | Relation) -> bool:
    """One with children and no seeds only groups them."""
    return predicate.learn and bool(predicate.seeds or not ontology.descendants(predicate.name))
