"""One iteration's tallies for the relations: their sightings change with the types that are believed."""

from functools import cache, partial

import polars as pl

from ontology.model import Ontology, Relation
from reader.weighing.lesson import Scale
from reader.weighing.names import Names
from reader.weighing.pair_sightings import PairTables
from reader.weighing.relations import Shape, shape_of, standing, typed_sightings
from reader.weighing.tally import Sightings, Tally
from reader.weighing.teaching import Teaching
from reader.weighing.topics import Topics

STATED = Scale(weight=1.5, even=0.5, convincing=0.35, smoothing=1)
TOPICS = Scale(weight=1.2, even=0.5, convincing=0.35, half_amount=0.5)


class PairTallies:
    def __init__(
        self, ontology: Ontology, names: Names, pairs: PairTables, topics: Topics, teaching: Teaching
    ) -> None:
        self._ontology, self._names, self._teaching = ontology, names, teaching
        self._pairs, self._topics = pairs, topics
        self._tables: dict[str, list[pl.DataFrame]] = {}
        self._shapes: dict[str, Shape] = {}

    def of(self, source: str, relation: Relation) -> list[tuple[Tally, Scale]]:
        teaching, shape = self._teaching, self.shape(relation)
        if source == "topic":
            seen, scale = self._topics.around(teaching, relation, shape.is_keyed_by_value), TOPICS
        else:
            seen, scale = [self._stated(relation, source)], STATED
        stands = partial(standing, self._names, teaching, relation.name, shape)
        return [
            (Tally(Sightings.of_patterns(rows), stands, scale.smoothing), scale)
            for rows in seen
            if rows.height
        ]

    def shape(self, relation: Relation) -> Shape:
        if relation.name not in self._shapes:
            stated = cache(partial(self._stated, relation, "cbl", "seal"))
            self._shapes[relation.name] = shape_of(
                self._ontology, relation, self._teaching.seeds(relation.name), stated
            )
        return self._shapes[relation.name]

    def _stated(self, relation: Relation, *sources: str) -> pl.DataFrame:
        for source in sources:
            if source not in self._tables:
                self._tables[source] = self._pairs.seen_by(source, self._teaching)
        tables = (table for source in sources for table in self._tables[source])
        return pl.concat(
            (typed_sightings(table, self._teaching, relation) for table in tables), how="vertical_relaxed"
        )
