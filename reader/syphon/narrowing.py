"""From a class to its subclass, where text gives no hit: an "animal" always listed with mammals is one."""

import polars as pl

from reader.syphon.corpus import Corpus
from reader.syphon.picking import PAIR, pick_max, with_ancestors
from reader.syphon.taxonomy import Taxonomy
from reader.text.labels import last_word

_LEAST_AGREEMENT = 0.7
_LEAST_VOTES = 1.5
_HEAD_VOTES = 3.0  # "king cobra" takes the class of "cobra"


def narrow(corpus: Corpus, ranked: pl.DataFrame, taxonomy: Taxonomy) -> pl.DataFrame:
    """Move each `key` down to the `category` that its neighbours agree on, each voting with its `score`."""
    members = ranked.join(corpus.names.select("key", "name", "proper"), on="key").sort("key")
    parents = {parent for name in members["category"].unique() for parent in taxonomy.lineage(name)[1:]}
    movable = pl.col("category").is_in(parents)
    listed = corpus.lists(members["name"]).join(members, on="name", maintain_order="left")
    in_lists = listed.group_by("slot", voted="category", maintain_order=True).agg(votes=pl.col("score").sum())
    heads = members.select(head="key", voted="category", votes=pl.col("score") * _HEAD_VOTES)
    by_list = (
        listed.filter(movable).select("name", "slot").join(in_lists, on="slot", maintain_order="left_right")
    )
    by_head = (
        members.filter(movable, ~pl.col("proper"))
        .select("name", head=last_word("key"))
        .join(heads, on="head")
    )
    votes = pl.concat([by_list.drop("slot"), by_head.drop("head")]).group_by("name", "voted").sum()
    # A neighbour in the instance's own class, or above it, says nothing either way.
    own = with_ancestors(members.select("name", "category"), taxonomy).select("name", voted="above")
    votes = (
        votes.join(own, on=["name", "voted"], how="anti")
        .join(members.select("name", "key", own="category"), on="name")
        .sort("name", "voted")
        .select("key", "own", "votes", category="voted", total=pl.col("votes").sum().over("name"))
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
