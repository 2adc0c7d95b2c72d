"""The fitted model: a candidate's log-odds are the sum of its terms, each times a weight.

bench/fit_weights.py writes weights.json.
"""

import json
from dataclasses import dataclass
from importlib.resources import files

import numpy as np
import polars as pl

from ontology.arrays import Floats, Ints
from reader.learn import settings


@dataclass
class Model:
    weights: dict[str, float]

    @classmethod
    def fitted(cls) -> "Model":
        return cls(json.loads(files("reader.learn").joinpath("weights.json").read_text("utf-8")))

    def weight(self, term: str) -> float:
        return self.weights.get(term, settings.UNFITTED_WEIGHT)

    @property
    def sources(self) -> set[str]:
        """Those that the weights were fitted with."""
        return {term.partition(": ")[0] for term in self.weights if ": " in term}

    def log_odds(self, facts: pl.DataFrame, terms: pl.DataFrame) -> Floats:
        """`terms` has a row for each of the facts, and a column for each term."""
        weighted = (column.to_numpy() * self.weight(column.name) for column in terms)
        return sum(weighted, np.zeros(facts.height))


class TermColumns(dict[str, Floats]):
    """Terms that are worked out predicate by predicate. Rows that a term does not apply to have 0."""

    def __init__(self, height: int) -> None:
        self._height = height

    def fill(self, rows: Ints, terms: dict[str, Floats], prefix: str = "") -> None:
        for name, values in terms.items():
            if prefix + name not in self:
                self[prefix + name] = np.zeros(self._height, np.float32)
            self[prefix + name][rows] = values
