"""The statistics that the metrics read (step 5 of the paper's Fig. 1)."""

from functools import cached_property

import polars as pl

from ontology.arrays import Floats
from reader.syphon.corpus import Corpus, is_class
from reader.syphon.picking import PAIR
from reader.text.labels import last_word

_OTHER_LABELS = 100  # the commonest so many supply the negative seeds


class Counts:
    """What one corpus says of the candidates.

    `pairs` has a row for each (`key`, `category`), with its `hits`, `instance_count` and `class_count`.
    """

    def __init__(
        self, corpus: Corpus, terms: pl.DataFrame, hits: pl.DataFrame, candidates: pl.DataFrame
    ) -> None:
        self.corpus, self._terms, self.hits = corpus, terms, hits
        self.pairs = self._counted(candidates.select(PAIR).unique().sort(PAIR))

    def by_pattern(self, pairs: pl.DataFrame, *columns: str) -> Floats:
        """For each pair and pattern, how many hits agree with the pair in `columns`."""
        patterns = self.corpus.patterns
        counts = self.hits.group_by(columns).agg((pl.col("pattern") == p).sum().alias(p) for p in patterns)
        counts = pairs.select(columns).join(counts, on=columns, how="left", maintain_order="left")
        return counts.drop(columns).fill_null(0).to_numpy().astype(float)

    def negatives(self, category: str, number: int) -> pl.DataFrame:
        """Pairs that are likely to be false: the best instances of labels outside the ontology."""
        return self._counted(self._outsiders.head(number).with_columns(category=pl.lit(category)))

    @cached_property
    def _outsiders(self) -> pl.DataFrame:
        hits = self.corpus.hits.filter(~is_class(self._terms)).select("key", head=last_word("label"))
        outside = hits.join(self._terms.select(head=last_word("term")), on="head", how="anti")
        # A label such as "species" or "predator" lies outside the ontology, but its instances do not.
        overlap = pl.col("key").is_in(self.hits["key"].unique().implode()).mean()
        labels = outside.group_by("head").agg(pl.len(), overlap=overlap)
        labels = labels.sort("len", "head", descending=True).head(_OTHER_LABELS).sort("overlap", "head")
        instances = outside.join(labels, on="head", how="semi").group_by("head", "key").len()
        best = instances.sort("len", "key", descending=True).unique("head", keep="first")
        return labels.join(best, on="head", maintain_order="left").select(
            pl.col("key").unique(maintain_order=True)
        )

    @cached_property
    def _class_counts(self) -> pl.DataFrame:
        labels = self._terms.filter(trust=1).select("category", key="term")
        counted = labels.join(self.corpus.mentions_of(labels["key"]), on="key", how="left")
        return counted.group_by("category").agg(class_count=pl.col("mentions").sum().clip(1))

    def _counted(self, pairs: pl.DataFrame) -> pl.DataFrame:
        return (
            pairs.join(self.hits.group_by(PAIR).len("hits"), on=PAIR, how="left", maintain_order="left")
            .join(self.corpus.names.select("key", "mentions"), on="key", how="left", maintain_order="left")
            .join(self._class_counts, on="category", maintain_order="left")
            .with_columns(pl.col("hits").fill_null(0))
            .select(*PAIR, "hits", "class_count", instance_count=pl.max_horizontal("mentions", "hits", 1))
        )
