"""The best class for each instance (section 5.2). Scores are tables of `key`, `category` and `score`."""

import polars as pl

from reader.syphon.taxonomy import Taxonomy

PAIR = ["key", "category"]
_LINKS = {"category": pl.String, "above": pl.String}


def pick_max(scores: pl.DataFrame, taxonomy: Taxonomy) -> pl.DataFrame:
    """PickMax (equation 16). A tie goes to the more specific class."""
    depths = {name: taxonomy.depth(name) for name in scores["category"].unique()}
    depth = pl.col("category").replace_strict(depths, return_dtype=pl.Int64)
    ranked = scores.sort("key", "score", depth, "category", descending=[False, True, True, False])
    return ranked.unique("key", keep="first", maintain_order=True)


def tree_ascent(scores: pl.DataFrame, taxonomy: Taxonomy) -> pl.DataFrame:
    """TreeAscent (equation 17), over the scored classes and their ancestors."""
    choices = with_ancestors(scores, taxonomy).select("key", category="above").unique()
    votes = choices.join(scores.rename({"category": "voter"}), on="key")
    pairs = votes.select("category", "voter").unique()
    similarity = pl.Series([taxonomy.similarity(*pair) for pair in pairs.iter_rows()], dtype=pl.Float64)
    votes = votes.join(pairs.with_columns(similarity=similarity), on=["category", "voter"]).sort(
        *PAIR, "voter"
    )
    return pick_max(votes.group_by(PAIR).agg((pl.col("score") * pl.col("similarity")).sum()), taxonomy)


def struct_adjust(scores: pl.DataFrame, taxonomy: Taxonomy) -> pl.DataFrame:
    """StructAdjust: a class keeps what its children's best scores (equation 22) leave of its own (23)."""
    best = with_ancestors(scores, taxonomy).group_by("key", category="above").agg(pl.col("score").max())
    links = [(name, parent) for name in best["category"].unique() for parent in taxonomy.parents[name]]
    claimed = (
        best.join(pl.DataFrame(links, schema=_LINKS, orient="row"), on="category")
        .sort(PAIR)
        .group_by("key", category="above")
        .agg(claimed=pl.col("score").sum())
    )
    left = (pl.col("score") - pl.col("claimed").fill_null(0)).clip(lower_bound=0)
    return scores.join(claimed, on=PAIR, how="left", maintain_order="left").select(*PAIR, score=left)


def with_ancestors(rows: pl.DataFrame, taxonomy: Taxonomy) -> pl.DataFrame:
    """Each row once for its `category` and once for each ancestor, named in `above`."""
    links = [(name, above) for name in rows["category"].unique() for above in taxonomy.lineage(name)]
    lineages = pl.DataFrame(links, schema=_LINKS, orient="row")
    return rows.join(lineages, on="category", maintain_order="left_right")


PICKERS = {"PickMax": pick_max, "TreeAscent": tree_ascent}
