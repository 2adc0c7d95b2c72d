"""More seeds for a category, from the lists and tables that hold the ones it has."""

import polars as pl

from ontology.model import Ontology
from reader.index.store import Index
from reader.text.labels import match_labels
from seal.expansion import expand_names
from seal.wrappers import FEWEST_KNOWN

_MOST = 8  # suggestions for one category
_CONSIDERED = 200  # of the names that are listed with its seeds


def suggest_seeds(ontology: Ontology, index: Index, seeds: pl.DataFrame) -> dict[str, list[str]]:
    """Names that are listed with a category's seeds. Those that text also calls by its label come first."""
    seeds = seeds.drop_nulls("name")
    listed = []
    for (category,), own in seeds.group_by("category", maintain_order=True):
        if own["name"].n_unique() >= FEWEST_KNOWN and ontology.categories[category].learn:
            found = expand_names(own["name"].unique().sort(), index.table("fields")).head(_CONSIDERED)
            listed.append(found.select(pl.col("name").cast(pl.UInt32), category=pl.lit(category)))
    if not listed:
        return {}
    candidates = pl.concat(listed).join(seeds, on="name", how="anti", maintain_order="left")
    is_candidate = pl.col("name").is_in(candidates["name"].implode())
    names = index.table("names").filter(is_candidate, "whole", pl.col("mentions") > 0).collect()
    hits = index.table("hearst").filter(is_candidate).select("name", "label").collect()
    labelled = match_labels(hits, ontology.categories).select("name", "category").unique()
    ranked = (
        candidates.join(names, on="name", maintain_order="left")
        .join(
            labelled.with_columns(labelled=True), on=["name", "category"], how="left", maintain_order="left"
        )
        .sort("labelled", nulls_last=True, maintain_order=True)
    )
    negatives = {name for category in ontology.categories.values() for name in category.negatives}
    ranked = ranked.filter(
        ~pl.col("key").is_in(pl.Series(index.find(sorted(negatives)), dtype=pl.String).implode())
    )
    suggestions = {}
    for (category,), own in ranked.group_by("category", maintain_order=True):
        admits = ontology.categories[category].admits
        admitted = [name for name, proper in own["spelling", "proper"].rows() if admits(proper)]
        suggestions[category] = admitted[:_MOST]
    return {category: suggestions[category] for category in ontology.categories if suggestions.get(category)}
