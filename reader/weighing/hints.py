"""Names that the text itself calls by a category's label.

They are not beliefs, but they teach the sources from the first iteration on, and since no belief has any
say in them, they hold a category in place.
"""

from collections.abc import Callable

import numpy as np
import polars as pl
from sklearn.isotonic import isotonic_regression

from ontology.model import Ontology
from reader.syphon.labels import match_labels
from reader.weighing.lesson import Lesson
from reader.weighing.names import Names
from reader.weighing.tally import Floats, Values
from seal.arrays import Ints

HALF_KNOWN_WEIGHT = 1.5  # Hearst hits of this weight make a name half known
FEWEST_TO_COMPARE = 30
CORE_SHARE = 0.3
OTHER_SENSE_LIKENESS = 0.45
OTHER_SENSE_SHARE = 0.15
LEAST_WEIGHT_OF_SENSE = 3


def knownness(names: Names, hits: pl.DataFrame) -> Floats:
    """For each name, how much the text says of what it is, from 0 to 1."""
    total = np.bincount(hits["item"].to_numpy(), hits["weight"].to_numpy(), len(names.keys))
    return (total / (total + HALF_KNOWN_WEIGHT)).astype(np.float32)


def in_the_seeds_sense(hits: pl.DataFrame, from_seeds: Lesson) -> pl.DataFrame:
    """Without the names of a compound label that means something else, as "programming language" does.

    Such names are, as a group, far less like the seeds in their contexts than the label's other names are.
    """
    kinds = hits.select("item", "term", kind=pl.col("label").str.split(" ").list.tail(2).list.join(" "))
    kinds = kinds.unique(["item", "kind"]).sort("item", "kind")
    likeness, weight = from_seeds.likeness(kinds["item"].to_numpy())
    mean = (pl.col("likeness") * pl.col("weight")).sum() / pl.col("weight").sum()
    other = kinds.with_columns(likeness=likeness, weight=weight).filter(
        pl.col("kind") != pl.col("term"),
        pl.col("weight").sum().over("kind") >= LEAST_WEIGHT_OF_SENSE,
        mean.over("kind") < OTHER_SENSE_LIKENESS * mean,
    )
    is_other = pl.col("label").str.split(" ").list.tail(2).list.join(" ").is_in(other["kind"].implode())
    return hits.filter(is_other.mean().over("item") < OTHER_SENSE_SHARE)


class Hints:
    def __init__(
        self, ontology: Ontology, names: Names, hits: pl.DataFrame, from_seeds: Callable[[str], Lesson | None]
    ) -> None:
        self.known = knownness(names, hits)
        self._shares = {}
        hits = hits.with_columns(share=pl.col("weight") / pl.col("weight").sum().over("item"))
        for (category,), own in match_labels(hits, ontology.categories).group_by("category"):
            own = own.filter(names.fit(ontology.categories[category], own["item"].to_numpy()))
            if lesson := from_seeds(category):
                own = in_the_seeds_sense(own, lesson)
            items, which = np.unique(own["item"].to_numpy(), return_inverse=True)
            self._shares[category] = Values(
                items, np.bincount(which, own["share"].to_numpy()).astype(np.float32)
            )

    def of(self, category: str) -> Values:
        """The share of each name's hits that give it one of this category's labels."""
        return self._shares.get(category, Values(np.zeros(0, np.int64), np.zeros(0, np.float32)))

    def doubt(self, category: str, items: Ints) -> Floats:
        """Log-odds against each name that the text says much about, but hardly ever by this category's labels."""
        own = self.of(category)
        if len(own.items) < FEWEST_TO_COMPARE:
            return np.zeros(len(items))
        usual = np.average(own.values, weights=self.known[own.items] ** 4)
        return self.known[items] ** 4 * np.minimum(np.log((own.at(items) + 0.02) / (usual / 3)), 0)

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
