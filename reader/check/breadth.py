"""What the text calls by the categories' labels: how many names, and whether most are unlike the seeds."""

import polars as pl

from ontology.model import Ontology
from reader.index.store import Index
from reader.syphon.patterns import PATTERN_SETS
from reader.text.labels import match_labels

BELIEVED_SHARES = 0.1, 0.3, 0.7
"""Of the names that are called by a category's labels, so many are believed: at least, usually and at most.
Nine in ten of the benchmarks' categories lie between, on corpora of 0.3 to 87 million tokens."""

_FEWEST_SEEDS, _SEEDS_SHARE, _OTHERS_SHARE = 3, 0.25, 0.2
"""A label is too broad if so many of the seeds' passages, and that share, give one narrower label, and at
most this share of the other names' passages do."""
_FEWEST_OTHERS = 10
_EXAMPLES = 3
_LABEL = "category", "term"


def labelled_names(ontology: Ontology, index: Index) -> pl.DataFrame:
    """Each passage that calls a `name` by a label: its `category`, `term`, and the `modifier` before it."""
    hits = index.table("hearst").filter(pl.col("pattern").cast(pl.String).is_in(PATTERN_SETS["reliable"]))
    called = match_labels(hits.select("name", "label").collect(), ontology.categories)
    modifier = pl.col("label").str.strip_suffix(pl.col("term")).str.extract(r"(\S+) $")
    return called.select("name", *_LABEL, modifier=modifier)


def broad_labels(called: pl.DataFrame, seeds: pl.DataFrame) -> pl.DataFrame:
    """`category`, `term`, the `narrower` label that its seeds have, and the commonest `others`."""
    seeds = seeds.select("category", "name", is_seed=True).unique()
    called = called.join(seeds, on=["category", "name"], how="left").with_columns(
        pl.col("is_seed").fill_null(False)
    )
    counts = called.group_by(*_LABEL, "modifier").agg(
        seeds=pl.col("is_seed").sum(), others=(~pl.col("is_seed")).sum()
    )
    counts = counts.with_columns(pl.col("seeds", "others").sum().over(_LABEL).name.prefix("all_"))
    counts = counts.drop_nulls("modifier").with_columns(kind=pl.format("{} {}", "modifier", "term"))
    foreign = counts.filter(seeds=0).sort("others", "kind", descending=True)
    foreign = foreign.group_by(_LABEL).agg(others=pl.col("kind").head(_EXAMPLES))
    # A category that is named after its label is meant to be as broad.
    own = counts.sort("seeds", "others", "kind", descending=True).unique(_LABEL, keep="first")
    own = own.filter(
        pl.col("category").str.to_lowercase().str.replace_all("[_ ]", "")
        != pl.col("term").str.replace_all(" ", ""),
        pl.col("seeds") >= (_SEEDS_SHARE * pl.col("all_seeds")).clip(_FEWEST_SEEDS),
        pl.col("others") <= _OTHERS_SHARE * pl.col("all_others"),
        pl.col("all_others") >= _FEWEST_OTHERS,
    )
    return own.select(*_LABEL, narrower="kind").join(foreign, on=_LABEL).sort(_LABEL)
