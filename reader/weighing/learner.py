"""What the weighed sources share: the index as tallies, each iteration's teaching, and their scales."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial

import numpy as np
import polars as pl

from ontology.facts import Knowledge
from ontology.model import Category, Ontology, Relation
from reader.index.store import Index
from reader.weighing import name_sightings
from reader.weighing.hints import Hints
from reader.weighing.lesson import Lesson, Scale
from reader.weighing.names import Names
from reader.weighing.pair_sightings import PairTables
from reader.weighing.relations import HALF_ATTESTED, has_one_subject, standing, typed_sightings
from reader.weighing.tally import Floats, Sightings, Tally
from reader.weighing.teaching import Teaching
from reader.weighing.topics import Topics
from seal.arrays import Ints
from seal.wrappers import Wrappers

CONTEXTS = Scale(weight=2, even=0.4, half_amount=3, noise=0.0005, smoothing=3)
LISTS = Scale(weight=2, even=0.3, half_amount=1.5, noise=0.005, smoothing=0.7)
HEADERS = Scale(weight=0.7, even=0.4, smoothing=3)
LABELS = Scale(weight=1.5, even=0.3, smoothing=3)
SPELLINGS = Scale(weight=0.8, even=0.5, most=4, noise=0.02)
PAIRS = Scale(weight=1.5, even=0.5, most=3, odds=True, smoothing=1)
TOPICS = Scale(weight=1.2, even=0.5, most=3, odds=True, half_amount=0.5)

LABELLED_STANDING = 0.75  # of a name's standing, the part that comes from the text saying what it is


class Learner:
    def __init__(self, ontology: Ontology, index: Index, given: pl.Series, use_labels: bool) -> None:
        self.ontology, self._index, self._use_labels = ontology, index, use_labels
        self.names = Names(index, given)
        self._pairs, self._topics = PairTables(index, self.names), Topics(index, self.names)
        self._tallies: dict[str, list[tuple[Tally, Scale]]] = {}
        self._teaching: Teaching | None = None

    @cached_property
    def hints(self) -> Hints | None:
        return Hints(self.ontology, self.names, self._hits) if self._use_labels else None

    def teaching(self, knowledge: Knowledge) -> Teaching:
        if self._teaching is None or self._teaching.knowledge.beliefs is not knowledge.beliefs:
            self._teaching = Teaching(self.ontology, self.names, self.hints, knowledge)
        return self._teaching

    def lessons(self, source: str, knowledge: Knowledge) -> Iterator[tuple[str, list[Lesson]]]:
        """What one source learns of each predicate that has members to learn from."""
        teaching = self.teaching(knowledge)
        pair_tables: list[pl.DataFrame] | None = None
        for name, predicate in self.ontology.predicates.items():
            if not is_learned(self.ontology, predicate) or not len(teaching.believed(name)):
                continue
            if isinstance(predicate, Category):
                tallies = self._name_tallies(source)
            else:
                pair_tables = pair_tables or [table(teaching) for table in self._pair_tables(source)]
                tallies = self._pair_tallies(source, pair_tables, teaching, predicate)
            verdicts = dict.fromkeys(predicate.patterns, True) if source == "cbl" else {}
            verdicts |= {
                pattern: right for (own, pattern), right in knowledge.verdicts.items() if own == name
            }
            yield name, [Lesson(tally, scale, teaching.members(name), verdicts) for tally, scale in tallies]

    def _name_sightings(self, source: str) -> Iterator[tuple[Sightings, Scale]]:
        index, names = self._index, self.names
        if source == "cbl":
            yield name_sightings.contexts(index, names), CONTEXTS
        elif source == "seal":
            tables = (index.table(name).collect() for name in ("fields", "slots", "documents"))
            wrappers = Wrappers(*tables, names=len(names.keys))  # type: ignore[misc]
            yield name_sightings.lists(wrappers, names), LISTS
            yield name_sightings.headers(wrappers, names), HEADERS
        elif source == "syphon":
            yield name_sightings.labels(self._hits), LABELS
        elif source == "spelling":
            yield name_sightings.spellings(names), SPELLINGS

    def _pair_tables(self, source: str) -> list[Callable[[Teaching], pl.DataFrame]]:
        pairs = self._pairs
        tables = {
            "cbl": [pairs.in_text],
            "seal": [pairs.in_one_table, pairs.in_markup],
            "syphon": [pairs.in_labels],
            "spelling": [pairs.in_spelling],
        }
        return tables.get(source, [])

    def _name_tallies(self, source: str) -> list[tuple[Tally, Scale]]:
        if source not in self._tallies:
            self._tallies[source] = [
                (Tally(sightings, self._name_standing, scale.smoothing), scale)
                for sightings, scale in self._name_sightings(source)
                if sightings.table.height
            ]
        return self._tallies[source]

    def _pair_tallies(
        self, source: str, tables: list[pl.DataFrame], teaching: Teaching, relation: Relation
    ) -> list[tuple[Tally, Scale]]:
        if source == "topic":
            seen, scale = (
                [self._topics.of_pages(teaching, relation), self._topics.of_lists(teaching, relation)],
                TOPICS,
            )
        else:
            seen, scale = [pl.concat(typed_sightings(rows, teaching, relation) for rows in tables)], PAIRS
        one_subject = has_one_subject(self.ontology, relation)
        stands = partial(
            standing, names=self.names, teaching=teaching, relation=relation, one_subject=one_subject
        )
        return [
            (Tally(Sightings.of_patterns(rows), stands, scale.smoothing), scale)
            for rows in seen
            if rows.height
        ]

    def _name_standing(self, names: Ints) -> Floats:
        attested = self.names.attested[names]
        frequent = attested / (attested + np.float32(HALF_ATTESTED))
        if self.hints is None:
            return frequent
        return LABELLED_STANDING * self.hints.known[names] + (1 - LABELLED_STANDING) * frequent

    @cached_property
    def _hits(self) -> pl.DataFrame:
        return name_sightings.hearst_hits(self._index, self.names)


def is_learned(ontology: Ontology, predicate: Category | Relation) -> bool:
    """One with children and no seeds only groups them."""
    return predicate.learn and bool(predicate.seeds or not ontology.descendants(predicate.name))
