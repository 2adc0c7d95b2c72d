"""The fitted weights of the terms of a mention's score, and of a relation's.

bench/fit_reader.py writes weights.json.
"""

import json
from dataclasses import dataclass
from importlib.resources import files

import numpy as np
import polars as pl

from ontology.arrays import Floats
from reader.micro.documents import Documents
from reader.micro.text import Spans


@dataclass
class Weights:
    mention: dict[str, float]
    relation: dict[str, float]

    @classmethod
    def fitted(cls) -> "Weights":
        return cls(**json.loads(files("reader.micro").joinpath("weights.json").read_text("utf-8")))

    def of_mentions(
        self, terms: dict[str, np.ndarray], documents: Documents, spans: Spans, categories: pl.Series
    ) -> Floats:
        """The arguments after `terms` say what is being scored, which only fitting needs to know."""
        return _summed(self.mention, terms)

    def of_relations(self, terms: dict[str, np.ndarray], readings: pl.DataFrame) -> Floats:
        return _summed(self.relation, terms)


def _summed(weights: dict[str, float], terms: dict[str, np.ndarray]) -> Floats:
    return sum((np.float32(weights.get(name, 0)) * values for name, values in terms.items()), np.zeros(1))
