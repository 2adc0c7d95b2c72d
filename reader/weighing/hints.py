"""Names that the text itself calls by a category's label.

They are not beliefs, but they teach the sources from the first iteration on, and since no belief has any
say in them, they hold a category in place.
"""

import numpy as np
import polars as pl
from sklearn.isotonic import isotonic_regression

from ontology.model import Ontology
from reader.syphon.labels import match_labels
from reader.weighing.names import Names
from reader.weighing.tally import Floats, Values
from seal.arrays import Ints

HALF_KNOWN_WEIGHT = 1.5  # Hearst hits of this weight make a name half known
FEWEST_TO_COMPARE = 30
CORE_SHARE = 0.3


class Hints:
    def __init__(self, ontology: Ontology, names: Names, hits: pl.DataFrame) -> None:
        total = np.bincount(hits["item"].to_numpy(), hits["weight"].to_numpy(), len(names.keys))
        self.known = (total / (total + HALF_KNOWN_WEIGHT)).astype(np.float32)
        """For each name, how much the text says of what it is, from 0 to 1."""
        self._shares = {}
        for (category,), own in match_labels(hits, ontology.categories).group_by("category"):
            items, which = np.unique(own["item"].to_numpy(), return_inverse=True)
            share = np.bincount(which, own["weight"].to_numpy()) / total[items]
            fits = names.fit(ontology.categories[category], items)
            self._shares[category] = Values(items[fits], share[fits].astype(np.float32))

    def of(self, category: str) -> Values:
        """The share of each name's hits that give it one of this category's labels."""
        return self._shares.get(category, Values(np.zeros(0, np.int64), np.zeros(0, np.float32)))

    def purity(self, category: str, items: Ints, evidence: Floats) -> Floats:
        """How often names with as much evidence get the category's label, against how often its core does.

        Where a ranking passes from countries into regions, the text stops calling them countries.
        """
        order = np.argsort(-evidence, kind="stable")
        order = order[self.known[items[order]] > 0]
        weights, shares = self.known[items[order]], self.of(category).at(items[order])
        core = slice(max(FEWEST_TO_COMPARE, int(CORE_SHARE * len(self.of(category).items))))
        if len(order) <= FEWEST_TO_COMPARE or np.count_nonzero(shares[core]) < FEWEST_TO_COMPARE / 3:
            return np.ones(len(items))
        falling = isotonic_regression(
            shares.astype(float), sample_weight=weights.astype(float), increasing=False
        )
        rate = np.interp(evidence, evidence[order][::-1], falling[::-1])
        return np.clip(rate / np.average(shares[core], weights=weights[core]), 0.05, 1)
