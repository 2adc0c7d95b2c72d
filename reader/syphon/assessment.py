"""Steps 5 to 9 of the paper's Fig. 1: picking each instance's class, and scoring it."""

import polars as pl

from reader.syphon.corpus import Corpus
from reader.syphon.counts import Counts
from reader.syphon.hit_counts import HitCounter, SearchCounts
from reader.syphon.method import SUPPORT, Method, only_counts
from reader.syphon.metrics import METRICS
from reader.syphon.picking import PAIR, PICKERS, struct_adjust
from reader.syphon.support import support
from reader.syphon.taxonomy import Taxonomy


class Assessor:
    """The candidates that one corpus gives for the terms, judged by the counts of another (or the same)."""

    def __init__(
        self, search: Corpus, verify: Corpus, terms: pl.DataFrame, counter: HitCounter | None = None
    ) -> None:
        """With a `counter`, the metrics that only count take their counts from it."""
        self._search, self._verify, self._terms, self._counter = search, verify, terms, counter
        self.found = search.instance_hits(terms)
        self.verified = self.found if verify is search else verify.instance_hits(terms)

    def pick(self, method: Method, taxonomy: Taxonomy) -> pl.DataFrame:
        """Steps 6 and 7: one `category` for each `key`."""
        confirmed = self.verified.select(PAIR).join(self.found, on="key", how="semi")
        scores = self._score(pl.concat([self.found.select(PAIR), confirmed]), method.pick_metric)
        scores = scores.select(*PAIR, "score")
        scores = struct_adjust(scores, taxonomy) if method.struct_adjust else scores
        return PICKERS[method.picker](scores, taxonomy).select(PAIR)

    def rank(self, pairs: pl.DataFrame, metric: str) -> pl.DataFrame:
        """Steps 8 and 9: the pairs with their `score` and their instance's `hits`, best first."""
        hits = self.verified.group_by("key").len("hits")
        if metric == SUPPORT:  # for the ontology as a whole: a fish listed with birds is still an animal
            overall = support(self._verify, self.verified.with_columns(category=pl.lit("")))
            scores = pairs.join(overall.select("key", "score"), on="key", how="left")
        else:
            scores = self._score(pairs, metric)
        if "hits" not in scores.columns:
            scores = scores.join(hits, on="key", how="left").fill_null(0)
        return scores.sort("score", "hits", "key", descending=[True, True, False])

    def _score(self, pairs: pl.DataFrame, metric: str) -> pl.DataFrame:
        if metric == SUPPORT:
            scores = support(self._verify, self.verified).select(*PAIR, "score")
            return pairs.unique().join(scores, on=PAIR, how="left").fill_null(0)
        if self._counter and only_counts(metric):
            searched = SearchCounts(self._search, self._terms, self.found, pairs, self._counter)
            return searched.pairs.select(*PAIR, "hits").with_columns(score=METRICS[metric](searched))
        # Urns models the draws of one search, which a recount in another corpus is not (section 5.1.5).
        corpus, hits = (self._verify, self.verified) if only_counts(metric) else (self._search, self.found)
        counts = Counts(corpus, self._terms, hits, pairs)
        return counts.pairs.select(PAIR).with_columns(score=METRICS[metric](counts))
