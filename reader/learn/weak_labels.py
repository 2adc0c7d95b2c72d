"""Names that the text itself calls by a category's label.

They are not beliefs, but they teach the sources from the first iteration on, and since no belief has any
say in them, they hold a category in place.
"""

from collections.abc import Callable

import numpy as np
import polars as pl
from scipy.optimize import isotonic_regression

from ontology.arrays import Floats, Ints, Values
from ontology.model import Ontology
from ontology.names import Names
from reader.learn.precision import FeaturePrecision
from reader.learn.senses import in_other_senses, under_narrower_labels
from reader.text.labels import last_word, match_labels

HALF_KNOWN_WEIGHT = 1.5  # Hearst hits of this weight make a name half known
FEWEST_TO_COMPARE = 30
CORE_SHARE = 0.3
MOST_LABELLED = 0.9
OTHER_SENSE_LOG_ODDS = -2


def knownness(names: Names, hits: pl.DataFrame) -> Floats:
    """For each name, how much the text says of what it is, from 0 to 1."""
    total = np.bincount(hits["item"].to_numpy(), hits["weight"].to_numpy(), len(names.keys))
    return (total / (total + HALF_KNOWN_WEIGHT)).astype(np.float32)


class WeakLabels:
    def __init__(
        self,
        ontology: Ontology,
        names: Names,
        hits: pl.DataFrame,
        known: Floats,
        from_seeds: Callable[[str], FeaturePrecision | None],
    ) -> None:
        self.known = known
        self._attested = names.attested
        self._shares: dict[str, Values] = {}
        self._strangers: dict[str, Ints] = {}
        hits = hits.with_columns(
            share=pl.col("weight") / pl.col("weight").sum().over("item"),
            head=last_word("label"),
            proper=names.proper[hits["item"].to_numpy()],
        )
        for (category,), own in match_labels(hits, ontology.categories).group_by("category"):
            admits = ontology.categories[category].admits
            fits = pl.when("proper").then(admits(proper=True)).otherwise(admits(proper=False))
            shares = own.filter(fits).select("item", "share")
            if like_seeds := from_seeds(category):
                narrower = under_narrower_labels(own, hits, names, like_seeds.members.items)
                strangers = self._strangers[category] = in_other_senses(own.filter(fits), like_seeds)
                shares = pl.concat([shares, narrower.filter(fits).select("item", "share")])
                shares = shares.filter(~np.isin(shares["item"], strangers))
            items, which = np.unique(shares["item"].to_numpy(), return_inverse=True)
            self._shares[category] = Values(
                items, np.bincount(which, shares["share"].to_numpy()).astype(np.float32)
            )

    def of(self, category: str) -> Values:
        """The share of each name's hits that give it one of this category's labels."""
        return self._shares.get(category, Values(np.zeros(0, np.int64), np.zeros(0, np.float32)))

    def doubt(self, category: str, items: Ints, evidence: Floats) -> Floats:
        """Log-odds against each name that lacks the category's labels, if members as well known have them."""
        own = self.of(category)
        if len(own.items) < FEWEST_TO_COMPARE:
            return np.zeros(len(items))
        shares, attested = own.at(items), self._attested[items]
        usual = np.average(own.values, weights=self.known[own.items] ** 4)
        mislabelled = self.known[items] ** 4 * np.minimum(np.log((shares + 0.02) / (usual / 3)), 0)
        core = np.argsort(-evidence, kind="stable")[: self._core_size(category)]
        core = core[np.argsort(attested[core], kind="stable")]
        labelled = np.interp(
            attested, attested[core], isotonic_regression((shares[core] > 0).astype(float)).x
        )
        unlabelled = np.where(shares > 0, 0, np.log(1 - np.minimum(labelled, MOST_LABELLED)))
        stranger = np.isin(items, self._strangers.get(category, []))
        return np.minimum(mislabelled, unlabelled) + OTHER_SENSE_LOG_ODDS * stranger

    def _core_size(self, category: str) -> int:
        return max(FEWEST_TO_COMPARE, int(CORE_SHARE * len(self.of(category).items)))

    def purity(self, category: str, items: Ints, evidence: Floats) -> Floats:
        """How often names with as much evidence get the category's label, against how often its core does.

        Where a ranking passes from countries into regions, the text stops calling them countries.
        """
        order = np.argsort(-evidence, kind="stable")
        order = order[self.known[items[order]] > 0]
        weights, shares = self.known[items[order]], self.of(category).at(items[order])
        core = slice(self._core_size(category))
        if len(order) <= FEWEST_TO_COMPARE or np.count_nonzero(shares[core]) < FEWEST_TO_COMPARE / 3:
            return np.ones(len(items))
        falling = isotonic_regression(shares, weights=weights, increasing=False).x
        rate = np.interp(evidence, evidence[order][::-1], falling[::-1])
        return np.clip(rate / np.average(shares[core], weights=weights[core]), 0.05, 1)
