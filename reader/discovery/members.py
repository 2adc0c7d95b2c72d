"""Which names are of which kind, and which of them are plain enough to be seeds."""

from collections.abc import Iterable
from dataclasses import replace

import polars as pl

from ontology.model import Category, Ontology
from ontology.notes import Notes
from reader.discovery import settings
from reader.discovery.proposals import Proposal
from reader.syphon.patterns import RELIABILITY
from reader.text.labels import label_keys, last_word
from reader.text.names import name_key

MEMBER = ["key", "category"]


def members(index: Notes, hits: pl.DataFrame, of_kinds: pl.DataFrame, ontology: Ontology) -> pl.DataFrame:
    """For each MEMBER: the `times` that documents call it so, and its `purity` and `typicality`.

    Purity is the share of the name's kinds, by documents, that lie in line with this one. Typicality is the
    share of all its labels. `place` is its most reliable hit, and `documents` are all that mention it.
    """
    reliability = pl.col("pattern").replace_strict(RELIABILITY, return_dtype=pl.Float64)
    of_kinds = of_kinds.filter(pl.col("category").is_in(list(ontology.categories)))
    of_kinds = of_kinds.sort(reliability, descending=True, maintain_order=True)
    table = of_kinds.group_by(MEMBER).agg(
        pl.col("name", "spelling", "proper", "place").first(), times=pl.col("document").n_unique()
    )
    lines = pl.DataFrame(
        [
            (name, other)
            for name in ontology.categories
            for other in ontology.above([name]) | ontology.below([name])
        ],
        {"category": pl.String, "other": pl.String},
        orient="row",
    )
    said = of_kinds.select("key", "document", other="category").unique()
    in_line = table.select(MEMBER).join(lines, on="category").join(said, on=["key", "other"])
    documents = pl.col("document").n_unique()
    wanted = index.table("names").filter(pl.col("name").is_in(table["name"].implode()))
    return (
        table.join(in_line.group_by(MEMBER).agg(in_line=documents), on=MEMBER)
        .join(said.group_by("key").agg(as_kind=documents), on="key")
        .join(hits.group_by("key").agg(as_any=documents), on="key")
        .with_columns(
            purity=pl.col("in_line") / pl.col("as_kind"), typicality=pl.col("in_line") / pl.col("as_any")
        )
        .join(wanted.select("name", "documents").collect(), on="name")
        # Sooner or later, some sentence seems to call a very common word anything.
        .filter(pl.col("in_line") >= settings.LEAST_LABELLING * pl.col("documents").sqrt())
        .drop("in_line", "as_kind", "as_any")
        .sort(MEMBER)
    )


def main_kinds(table: pl.DataFrame) -> pl.DataFrame:
    """Each name under the one kind that it is most often called, unless its labels disagree."""
    best = table.sort("times", "category", descending=True).unique("key", keep="first")
    return best.filter(pl.col("purity") >= settings.LEAST_PURITY).sort(MEMBER)


def seeded(table: pl.DataFrame, ontology: Ontology) -> dict[str, Proposal[Category]]:
    """The ontology's categories that have enough plain `members` to be seeds, with those."""
    possible, sizes = _possible_seeds(table, ontology), dict(table.group_by("category").len().rows())
    by_category = possible.partition_by("category", as_dict=True)
    return {
        name: Proposal(replace(category, seeds=seeds), sizes[name], own["place"].head(len(seeds)).to_list())
        for name, category in ontology.categories.items()
        if (own := by_category.get((name,))) is not None
        and len(seeds := distinct_seeds(own["spelling"])) >= settings.FEWEST_SEEDS
    }


def _possible_seeds(table: pl.DataFrame, ontology: Ontology) -> pl.DataFrame:
    """Of `members`, the best first. A name has one category."""
    labels, key, times = label_keys(ontology.categories), pl.col("key"), pl.col("times")
    table = main_kinds(table).filter(
        pl.col("purity") >= settings.SEED_PURITY,
        ~key.str.to_lowercase().is_in(labels["term"].implode()),
        ~key.str.contains(" and ", literal=True),  # which may be two things
    )
    # "Wild animal" describes, and names no animal.
    heads = labels.select("category", head=last_word("term"))
    table = table.with_columns(head=last_word("key")).join(heads, on=["category", "head"], how="anti")
    # A name that is much commoner than its labels may mostly mean something else.
    merit = (
        times * pl.col("typicality") * (times / pl.max_horizontal("documents", times)) ** settings.PLAINNESS
    )
    is_listed_with_repeated = (times > 1).any().over("category", "place")
    return table.filter(is_listed_with_repeated).sort(times > 1, merit.round(9), key, descending=True)


def distinct_seeds(spellings: Iterable[str]) -> tuple[str, ...]:
    """The first few, less those that are part of an earlier one or hold it: "Debussy", "severe headache"."""
    kept: dict[str, set[str]] = {}
    for spelling in spellings:
        words = set(name_key(spelling).lower().split())
        if not any(words <= other or other <= words for other in kept.values()):
            kept[spelling] = words
        if len(kept) == settings.MOST_SEEDS:
            break
    return tuple(kept)
