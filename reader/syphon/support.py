"""Support: our own ranking metric, for corpora far smaller than the web.

There most instances have a hit or two, so counts alone cannot rank them. Support also asks what else a
name is called and what it is listed with. It needs no seeds: the candidates vouch for each other.
"""

import numpy as np
import polars as pl

from ontology.arrays import Floats
from reader.syphon.corpus import Corpus
from reader.syphon.picking import PAIR
from reader.text.labels import last_word, match_terms

_ROUNDS = 2
_MOST_CLASSES = 5  # a famous name has stray hits for hundreds, and is in thousands of lists
_UNSEEN_NEIGHBOURS = 2  # taken to be no instances, so that one short list proves little
_COMPANY_WEIGHT = 0.75
_LEAST_COMPANY = 0.02  # a name that is in no list keeps a chance
_SUBCLASS_DISCOUNT = 0.2  # "wild animal" describes more often than it names
_OTHER_LABEL_WEIGHT = 0.5  # of what else a name is called, against it
_SCORE_DIGITS = 9  # so that the order of a sum breaks no tie
_LEAST_SUB_LABEL_SCORE = 0.3
_LEAST_SUB_LABEL_TRUST = 0.1

_SCORE = pl.col("score")


def support(corpus: Corpus, hits: pl.DataFrame) -> pl.DataFrame:
    """A `score` from 0 to 1, and the number of `documents`, for each `key` and `category` in the hits."""
    candidates = _evidence(corpus, hits)
    pairs = candidates.select("name", pl.col("category").rank("dense")).with_row_index("candidate")
    lists = corpus.lists(candidates["name"]).join(pairs, on="name", maintain_order="left_right")
    # The same list counts apart for each category.
    slot = pl.col("slot").cast(pl.Int64) * (pl.col("category").max() + 1) + pl.col("category")
    lists = lists.select("candidate", "size", slot=slot.rank("dense"))
    scores = candidates.with_columns(score=_chance(pl.col("odds")))
    company = pl.col("company") + _LEAST_COMPANY
    fit = company / ((company * _SCORE).sum() / _SCORE.sum()).over("category")
    # Most classes are proper or common, not both.
    form = pl.col("form") / pl.col("form").max().over("category")
    for _ in range(_ROUNDS):
        scores = scores.with_columns(
            company=_company(lists, scores["score"].to_numpy()), form=_SCORE.sum().over("category", "proper")
        ).with_columns(score=_chance(pl.col("odds") * fit**_COMPANY_WEIGHT * form.sqrt()))
    return scores.select(*PAIR, "proper", "documents", _SCORE.round(_SCORE_DIGITS))


def sub_labels(corpus: Corpus, instances: pl.DataFrame, labels: pl.DataFrame) -> pl.DataFrame:
    """Scored instances that are labels themselves: if rodents are mammals, so are "rodents such as" voles.

    A label's `trust` is the mean score of itself and its instances, which rules out "species" and "pests".
    """
    sure = instances.filter(_SCORE >= _LEAST_SUB_LABEL_SCORE)
    terms = sure.select("category", term="key", own="score")
    # "flying fish such as" is a hit for the class's own label already.
    terms = terms.join(
        match_terms(terms.select(label="term"), labels).select(term="label"), on="term", how="anti"
    )
    members = match_terms(corpus.hits, terms).select(*terms.columns, "key").unique().sort("term", "key")
    members = members.join(instances.select("key", "score"), on="key", how="left", maintain_order="left")
    trust = (_SCORE.sum() + _UNSEEN_NEIGHBOURS * pl.col("own").first()) / (pl.len() + _UNSEEN_NEIGHBOURS)
    trusted = members.group_by("category", "term", maintain_order=True).agg(trust=trust)
    return trusted.filter(pl.col("trust") >= _LEAST_SUB_LABEL_TRUST)


def _chance(odds: pl.Expr) -> pl.Expr:
    return odds / (1 + odds)


def _evidence(corpus: Corpus, hits: pl.DataFrame) -> pl.DataFrame:
    """The `odds` of each candidate: its hits for the category, one a document, against its other labels."""
    candidate = ["name", "proper", *PAIR]
    own = (
        hits.group_by(*candidate, "document", maintain_order=True)
        .agg(
            weight=(pl.col("reliability") * pl.col("trust")).max(),
            subclass=pl.col("subclass").first(),
        )
        .group_by(candidate, maintain_order=True)
        .agg(pl.col("weight").sum(), pl.col("subclass").any(), documents=pl.len())
        .filter(pl.col("weight").rank("ordinal", descending=True).over("name") <= _MOST_CLASSES)
    )
    others = (
        corpus.hits.join(own.select("name", "category"), on="name", maintain_order="left")
        .join(hits, on=["name", "category", "label"], how="anti", maintain_order="left")
        .group_by("name", "category", last_word("label"), maintain_order=True)
        .agg(pl.col("reliability").sum().sqrt())
        .group_by("name", "category")
        .agg(against=pl.col("reliability").sum())
    )
    odds = pl.col("weight") / (1 + pl.col("against").fill_null(0) * _OTHER_LABEL_WEIGHT).sqrt()
    return own.join(others, on=["name", "category"], how="left", maintain_order="left").select(
        *candidate, "documents", odds=pl.when("subclass").then(odds * _SUBCLASS_DISCOUNT).otherwise(odds)
    )


def _company(lists: pl.DataFrame, scores: Floats) -> Floats:
    """How far the other names in each candidate's lists are instances. More such lists count for more."""
    candidate, slot = lists["candidate"].to_numpy(), lists["slot"].to_numpy()
    neighbours = np.bincount(slot, scores[candidate])[slot] - scores[candidate]
    purity = neighbours / (lists["size"].to_numpy() - 1 + _UNSEEN_NEIGHBOURS)
    number = np.bincount(candidate, minlength=len(scores))
    return np.bincount(candidate, purity, len(scores)) / np.sqrt(number + _UNSEEN_NEIGHBOURS)
