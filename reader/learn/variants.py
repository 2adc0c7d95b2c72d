"""One object, given more or less fully: "1879" and "14 March 1879", "Mary" and "Mary Shelley"."""

import polars as pl

from ontology.model import Relation
from ontology.values import DATE


def fullest_objects(statements: pl.DataFrame, relation: Relation, given: pl.DataFrame) -> pl.DataFrame:
    """Each `object` becomes the fullest that agrees with it, or the user's. `is_full` if it was that."""
    if relation.value_type not in (None, DATE):
        return statements.with_columns(is_full=True)
    said = statements.group_by("subject", "object").agg(weight=pl.col("probability").max() + pl.len())
    own = given.filter(predicate=relation.name).select("subject", "object", weight=pl.lit(float("inf")))
    pairs = statements.select("subject", "object", is_believed=pl.col("object_type") == 1).unique()
    pairs = pairs.join(pl.concat([said, own]), on="subject", suffix="_full")
    short, full = pl.col("object"), pl.col("object_full")
    if relation.value_type:
        agrees = full.str.starts_with(short) | (short.str.starts_with(full) & pl.col("weight").is_infinite())
    else:
        is_name = (
            ~pl.col("is_believed") & short.str.contains(r"^\p{Lu}") & ~short.str.contains(" ", literal=True)
        )
        agrees = (short == full) | (
            is_name & (full.str.starts_with(short + " ") | full.str.ends_with(" " + short))
        )
    order = (
        pl.col("weight").is_infinite(),
        full.str.len_bytes() if relation.value_type else short != full,
        "weight",
        full,
    )
    best = pairs.filter(agrees).sort(order).unique(["subject", "object"], keep="last")
    return (
        statements.join(best.drop("weight", "is_believed"), on=["subject", "object"], maintain_order="left")
        .with_columns(object=full, is_full=short.str.len_bytes() >= full.str.len_bytes())
        .drop("object_full")
    )
