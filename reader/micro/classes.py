"""The micro-reader's classes: first "none", then the categories."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from ontology.arrays import Flags, Floats, Ints
from ontology.model import Ontology
from reader.micro.text import fingerprints_of
from reader.text.labels import label_keys


@dataclass(frozen=True)
class Classes:
    ontology: Ontology

    @cached_property
    def names(self) -> pl.Series:
        return pl.Series(["", *self.ontology.categories])

    def __len__(self) -> int:
        return len(self.names)

    def numbers(self, categories: pl.Series) -> Ints:
        return categories.replace_strict(self.names, range(len(self)), return_dtype=pl.Int64).to_numpy()

    @cached_property
    def below(self) -> Floats:
        """For each class, 1 for itself and for its descendants."""
        rows = (self.ontology.below([name]) if name else {name} for name in self.names)
        return np.array([self.names.is_in(list(row)).to_numpy() for row in rows], np.float32)

    @cached_property
    def are_proper(self) -> Flags:
        """Those that no common noun is in."""
        return np.array([False, *(not own.admits(proper=False) for own in self.ontology.categories.values())])

    def most_specific(self, weights: Floats) -> Floats:
        """Each row without the classes that it has a descendant of."""
        return weights * (weights @ (self.below - np.eye(len(self), dtype=np.float32)).T == 0)

    def by_name(self, facts: pl.DataFrame) -> tuple[Ints, Floats, Ints]:
        """The sorted fingerprints of the subjects, their `weight`s by class, and each one's first row."""
        keys, first, row = np.unique(
            fingerprints_of(facts["subject"]), return_index=True, return_inverse=True
        )
        weights = np.zeros((len(keys), len(self)), np.float32)
        np.maximum.at(weights, (row, self.numbers(facts["predicate"])), facts["weight"].to_numpy())
        return keys, weights, first

    @cached_property
    def labels(self) -> tuple[Ints, Floats]:
        """The sorted fingerprints of the categories' labels, with 1 for the classes of each."""
        labels = label_keys(self.ontology.categories).select(predicate="category", subject="term", weight=1)
        return self.by_name(labels)[:2]
