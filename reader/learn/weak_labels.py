"""Names that the text itself calls by a category's label.

They are not beliefs, but they teach the sources from the first iteration on, and since no belief has any
say in them, they hold a category in place.
"""

from collections.abc import Callable

import numpy as np
import polars as pl

from ontology.arrays import NO_VALUES, Floats, Ints, Values, locate
from ontology.model import Ontology
from ontology.names import Names
from ontology.spilling import spilled
from reader.learn import settings
from reader.learn.label_senses import in_other_senses, under_narrower_labels
from reader.learn.precision import FeaturePrecision
from reader.learn.senses import Senses
from reader.text.labels import last_word, match_labels


def label_weights(names: Names, hits: pl.DataFrame) -> Floats:
    """For each name, the weight of all that the text calls it."""
    return np.bincount(hits["item"].to_numpy(), hits["weight"].to_numpy(), len(names)).astype(float)


class WeakLabels:
    def __init__(
        self,
        ontology: Ontology,
        names: Names,
        hits: pl.DataFrame,
        like_seeds: Callable[[str], FeaturePrecision | None],
        senses: Senses,
    ) -> None:
        """`hits` has item, label and weight."""
        self._attested = names.attested
        self._hits = spilled(label_weights(names, hits))
        self._shares: dict[str, Values] = {}
        hits = hits.with_columns(
            share=pl.col("weight") / pl.col("weight").sum().over("item"), head=last_word("label")
        )
        for (name,), own in match_labels(hits, ontology.categories).group_by("category"):
            fitting = own.filter(names.fit(ontology.categories[name], own["item"].to_numpy()))
            shares = fitting.select("item", "share")
            if seeds := like_seeds(name):
                narrower = under_narrower_labels(own, hits, names, seeds.examples.items)
                narrower = narrower.filter(names.fit(ontology.categories[name], narrower["item"].to_numpy()))
                shares = pl.concat([shares, narrower.select("item", "share")])
                shares = shares.filter(~np.isin(shares["item"], in_other_senses(fitting, seeds)))
            items, which = np.unique(shares["item"].to_numpy(), return_inverse=True)
            self._shares[name] = Values(
                items, np.bincount(which, shares["share"].to_numpy()).astype(np.float32)
            )
        self._set_senses_apart(ontology, senses)

    def _set_senses_apart(self, ontology: Ontology, senses: Senses) -> None:
        """The labels of one sense say nothing against another."""
        before = dict(self._shares)
        for name, own in before.items():
            rows, _ = locate(own.items, senses.of(name))
            others = (
                before[rival].at(own.items[rows]) for rival in sorted(ontology.rivals(name) & before.keys())
            )
            values = own.values.copy()
            values[rows] /= np.maximum(1 - sum(others), values[rows])
            self._shares[name] = Values(own.items, values)

    def of(self, category: str) -> Values:
        """The share of each name's hits that give it one of this category's labels."""
        return self._shares.get(category, NO_VALUES)

    def borne_out(self, category: str, items: Ints) -> Floats:
        """From 0 to 1: how many of the category's labels each name has, of those that a member would.

        "Belgian" is used like "French", but with so many mentions it should have been called a language.
        Labels are taken to grow with the root of a name's documents.
        """
        shares = self.of(category)
        sure = shares.items[shares.values >= settings.SURE_LABEL_SHARE]
        if len(sure) < settings.FEWEST_LABELLED:
            return np.ones(len(items))
        rate = (shares.at(sure) * self._hits[sure]).sum() / np.sqrt(self._attested[sure]).sum()
        expected = settings.EXPECTED_LABEL_SHARE * rate * np.sqrt(self._attested[items])
        return np.minimum((shares.at(items) * self._hits[items] + 1) / (expected + 1), 1)
