"""Which Hearst hits speak of which category."""

from collections.abc import Mapping

import polars as pl

from ontology.model import Category
from reader.text.names import name_key

HEAD = pl.col("label").str.extract(r"([^ ]+)$")


def label_keys(categories: Mapping[str, Category]) -> pl.DataFrame:
    """Each `category` with each `term` that text calls it by, spelled as Hearst labels are."""
    rows = {
        (name, name_key(label.lower())) for name, category in categories.items() for label in category.labels
    }
    return pl.DataFrame(sorted(rows), schema={"category": pl.String, "term": pl.String}, orient="row")


def match_terms(hits: pl.DataFrame, terms: pl.DataFrame) -> pl.DataFrame:
    """The hits whose `label` ends with a `term`, joined to the row of the longest such term."""
    matches = (
        hits.select(pl.col("label").unique(maintain_order=True))
        .join(
            terms,
            left_on=HEAD.alias("head"),
            right_on=pl.col("term").str.extract(r"([^ ]+)$"),
            coalesce=False,
        )
        .filter((" " + pl.col("label")).str.ends_with(" " + pl.col("term")))
        .filter(pl.col("term").str.len_chars() == pl.col("term").str.len_chars().max().over("label"))
        .sort(pl.all())
    )
    return hits.join(matches, on="label", maintain_order="left_right")


def match_labels(hits: pl.DataFrame, categories: Mapping[str, Category]) -> pl.DataFrame:
    """The rows of the index's `hearst` table that name a category, with that `category` and its `term`.

    "large port city" matches the label "city", unless some category has the label "port city".
    """
    return match_terms(hits, label_keys(categories))
