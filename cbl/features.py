"""What the text source sees: the words beside a name, and between two names."""

from collections.abc import Callable
from functools import cached_property

import polars as pl

from ontology.arrays import Ints
from ontology.features import Arguments, Features, FeatureSource
from ontology.identity import FORM
from ontology.model import Category, Relation


class TextFeatures(FeatureSource):
    name = "cbl"

    def name_features(self) -> dict[str, Features]:
        rows = self._read("contexts", item="name")
        return {"contexts": Features(rows, self._texts("context_texts"), FORM)}

    def pair_features(self, arguments: Arguments) -> dict[str, Features]:
        rows, texts = self._pairs
        return {"pair contexts": Features(arguments.only(rows, "first", "second"), texts, FORM)}

    def verdicts(self, predicate: Category | Relation) -> dict[str, bool]:
        return dict.fromkeys(predicate.patterns, True)

    @cached_property
    def _pairs(self) -> tuple[pl.DataFrame, Callable[[Ints], pl.DataFrame]]:
        return self._read("pairs", first="first", second="second"), self._texts("pair_texts")

    def _read(self, table: str, **names: str) -> pl.DataFrame:
        rows = self.index.table(table).select("place", feature="context", weight="count", **names)
        return self.names.only_usable(rows.collect(), *names)

    def _texts(self, table: str) -> Callable[[Ints], pl.DataFrame]:
        return self.index.table(table).select(form="text").collect().__getitem__
