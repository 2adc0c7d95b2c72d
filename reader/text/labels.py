"""What text calls a category: matching its labels to phrases, and taking them off names."""

import re
from collections.abc import Mapping
from functools import cache

import polars as pl

from ontology.model import Category
from reader.text.names import name_key


def last_word(column: str) -> pl.Expr:
    return pl.col(column).str.split(" ").list.last()


def label_keys(categories: Mapping[str, Category]) -> pl.DataFrame:
    """Each `category` with each `term` that text calls it by, spelled as Hearst labels are."""
    rows = {
        (name, name_key(label.lower())) for name, category in categories.items() for label in category.labels
    }
    return pl.DataFrame(sorted(rows), schema={"category": pl.String, "term": pl.String}, orient="row")


def match_terms(hits: pl.DataFrame, terms: pl.DataFrame) -> pl.DataFrame:
    """The hits whose `label` ends with a `term`, joined to the row of the longest such term."""
    labels = hits.select(pl.col("label").unique()).with_columns(head=last_word("label"))
    length = pl.col("term").str.len_chars()
    matches = (
        labels.join(terms.with_columns(head=last_word("term")), on="head")
        .filter((" " + pl.col("label")).str.ends_with(" " + pl.col("term")))
        .filter(length == length.max().over("label"))
        .drop("head")
        .sort(pl.all())
    )
    return hits.join(matches, on="label", maintain_order="left_right")


def match_labels(hits: pl.DataFrame, categories: Mapping[str, Category]) -> pl.DataFrame:
    """The rows of the index's `hearst` table that name a category, with that `category` and its `term`.

    "large port city" matches the label "city", unless some category has the label "port city".
    """
    return match_terms(hits, label_keys(categories))


def without_label(name: str, category: Category) -> str:
    """ "Nile" for "Nile River" and "river Nile". "University of Leeds" is not Leeds, and stays."""
    return _label_at_edge(category.labels).sub("", name)


@cache
def _label_at_edge(labels: tuple[str, ...]) -> re.Pattern[str]:
    label = "|".join(map(re.escape, labels))
    return re.compile(f"^(?:{label}) (?!of )| (?:{label})$", re.IGNORECASE)
