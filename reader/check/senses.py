"""Seeds that the corpus also uses for something else. Both functions take `count_seeds`' table."""

import polars as pl

from ontology.model import Ontology
from reader.index.store import Index
from reader.syphon.namings import namings

_FEWEST_MENTIONS = 50  # fewer say too little about a name's company
_UNLIKE = 0.25  # of the median likeness among a category's seeds
_ODD_ONE_IN = 5  # a label that more of the seeds bear is loose usage: countries are called states

_SEED = ["category", "name"]


def rival_senses(ontology: Ontology, index: Index, seeds: pl.DataFrame) -> pl.DataFrame:
    """category, seed, and a `rival` category by whose label so many `documents` call the seed."""
    seeds = _found(seeds)
    hits = index.table("hearst").filter(pl.col("name").is_in(seeds["name"].implode()))
    called = namings(ontology, hits).group_by("name", rival="category").len("documents")
    odd = (
        seeds.with_columns(peers=pl.len().over("category"))
        .join(called, on="name")
        .filter(pl.len().over("category", "rival") <= (pl.col("peers") // _ODD_ONE_IN).clip(1))
        .select("category", "seed", "rival", "documents", "proper")
        .sort(pl.all())
    )
    possible = [
        rival in ontology.rivals(own) and ontology.categories[rival].admits(proper)
        for own, rival, proper in odd.select("category", "rival", "proper").rows()
    ]
    return odd.filter(pl.Series(possible, dtype=pl.Boolean)).drop("proper")


def outliers(index: Index, seeds: pl.DataFrame) -> pl.DataFrame:
    """category and seed, for common names that share neither contexts nor documents with their fellows."""
    seeds = _found(seeds)
    is_seed = pl.col("name").is_in(seeds["name"].implode())
    contexts = index.table("contexts").filter(is_seed).join(index.table("context_texts"), on="context")
    weight = pl.col("weight")
    by_context = (
        contexts.select("name", "context", weight=pl.col("count").log1p() / pl.col("names").sqrt())
        .with_columns(weight / (weight**2).sum().over("name").sqrt())
        .join(seeds.lazy().select(_SEED), on="name")
        .with_columns(cosine=weight * (weight.sum().over("category", "context") - weight))
        .group_by(_SEED)
        .agg(by_context=pl.col("cosine").sum())
    )
    by_document = (
        index.table("occurrences")
        .filter(is_seed)
        .join(seeds.lazy().select(_SEED), on="name")
        .with_columns(shared=pl.len().over("category", "document") > 1)
        .group_by(_SEED)
        .agg(by_document=pl.col("shared").mean())
    )
    likeness = pl.col("by_context", "by_document")
    return (
        seeds.lazy()
        .join(by_context, on=_SEED)
        .join(by_document, on=_SEED)
        .filter(
            pl.all_horizontal(likeness < _UNLIKE * likeness.median().over("category")),
            pl.col("mentions") >= _FEWEST_MENTIONS,
        )
        .select("category", "seed")
        .sort(pl.all())
        .collect()
    )


def _found(seeds: pl.DataFrame) -> pl.DataFrame:
    return seeds.drop_nulls("name").unique(_SEED, keep="first", maintain_order=True)
