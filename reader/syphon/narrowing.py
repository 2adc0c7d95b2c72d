"""From a class to its subclass, where text gives no hit: an "animal" always listed with mammals is one."""

import polars as pl

from reader.syphon.corpus import Corpus
from reader.syphon.labels import last_word
from reader.syphon.picking import PAIR, pick_max, with_ancestors
from reader.syphon.taxonomy import Taxonomy

_LEAST_AGREEMENT = 0.7
_LEAST_VOTES = 1.5
_HEAD_VOTES = 3.0  # "king cobra" takes the class of "cobra"


def narrow(corpus: Corpus, ranked: pl.DataFrame, taxonomy: Taxonomy) -> pl.DataFrame:
    """Move each `key` down to the `category` that its neighbours agree on, each voting with its `score`."""
    members = ranked.join(corpus.names.select("key", "name", "proper"), on="key").sort("key")
    listed = corpus.lists(members["name"]).join(members, on="name").sort("slot", "key")
    in_lists = listed.group_by("slot", voted="category", maintain_order=True).agg(votes=pl.col("score").sum())
    by_head = members.filter(~pl.col("proper")).with_columns(head=last_word("key"))
    heads = members.select(head="key", voted="category", votes=pl.col("score") * _HEAD_VOTES)
    votes = pl.concat(
        voters.select(*PAIR, "voted", "votes")
        for voters in (
            listed.join(in_lists, on="slot", maintain_order="left_right"),
            by_head.join(heads, on="head"),
        )
    )
    # A neighbour in the instance's own class, or above it, says nothing either way.
    own = with_ancestors(members.select(PAIR), taxonomy).select("key", voted="above")
    votes = votes.join(own, on=["key", "voted"], how="anti", maintain_order="left")
    votes = votes.select(
        "key", "votes", own="category", category="voted", total=pl.col("votes").sum().over("key")
    )
    agreed = (
        with_ancestors(votes, taxonomy)
        .group_by("key", "own", "total", category="above")
        .agg(pl.col("votes").sum())
        .filter(pl.col("votes") >= _LEAST_VOTES, pl.col("votes") >= _LEAST_AGREEMENT * pl.col("total"))
    )
    below = with_ancestors(agreed, taxonomy).filter(pl.col("above") == pl.col("own"))
    deepest = pick_max(below.select(*PAIR, score=pl.lit(1.0)), taxonomy)
    return ranked.select(PAIR).update(deepest.select(PAIR), on="key")
