"""Which Hearst hits speak of a category in the sense that its seeds have."""

import polars as pl

from ontology.arrays import Ints
from ontology.names import Names
from reader.learn import settings
from reader.learn.precision import FeaturePrecision


def under_narrower_labels(own: pl.DataFrame, hits: pl.DataFrame, names: Names, seeds: Ints) -> pl.DataFrame:
    """The `hits` whose label is a kind of the category and is much used for its seeds.

    The `own` hits say that physicists are scientists, and the text often calls the seeds physicists.
    """
    kinds = (
        own.group_by("item")
        .agg(pl.col("share").sum())
        .filter(pl.col("share") >= settings.NARROWER_SHARE)["item"]
    )
    is_seed = pl.col("item").is_in(seeds.tolist())
    return hits.filter(pl.col("head").is_in(names.keys.gather(kinds).implode())).filter(
        ~pl.col("head").is_in(own["head"].implode()),
        (pl.col("share") * is_seed).sum().over("head")
        > settings.NARROWER_USE * own.filter(is_seed)["share"].to_numpy().sum(),
    )


def in_other_senses(own: pl.DataFrame, from_seeds: FeaturePrecision) -> Ints:
    """The names under a compound label that means something else, as "programming language" does.

    As a group, they are far less like the seeds in their contexts than the label's other names are.
    """
    own = own.with_columns(kind=pl.col("label").str.split(" ").list.tail(2).list.join(" "))
    usual = _likeness(own.with_columns(kind=pl.lit("")), from_seeds)["likeness"].to_numpy().sum()
    compounds = _likeness(own.filter(pl.col("kind") != pl.col("term")), from_seeds)
    sureness = pl.col("weight") / (pl.col("weight") + settings.FEWEST_IN_SENSE / 2)
    unlike = compounds.filter(pl.col("likeness") < settings.OTHER_SENSE_LIKENESS * usual * sureness)
    share = pl.col("kind").is_in(unlike["kind"].implode()).mean().over("item")
    return own.filter(share >= settings.OTHER_SENSE_SHARE)["item"].unique().to_numpy()


def _likeness(hits: pl.DataFrame, from_seeds: FeaturePrecision) -> pl.DataFrame:
    """The mean `likeness` of the names of each `kind` that has enough of them."""
    rows = hits.select("item", "kind").unique().sort("item", "kind")
    likeness, weight = from_seeds.relative_precision(rows["item"].to_numpy())
    groups = rows.with_columns(likeness=likeness * weight, weight=weight).group_by("kind").sum()
    return groups.filter(pl.col("weight") >= settings.FEWEST_IN_SENSE).select(
        "kind", "weight", pl.col("likeness") / pl.col("weight")
    )
