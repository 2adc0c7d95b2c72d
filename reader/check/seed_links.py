"""The sentences that link a relation's seeds, and the labels that they suggest."""

import polars as pl

from ontology.model import Ontology
from ontology.values import value_key
from reader.index.store import Index
from reader.text.stems import stems
from reader.text.words import AUXILIARIES, PREPOSITIONS

_MOST_LABELS = 5  # suggested for one relation
_FEWEST_SEEDS = 2  # that a suggested label links
_PAIR = ["relation", "subject", "object"]


def seed_pairs(ontology: Ontology, seeds: pl.DataFrame) -> pl.DataFrame:
    """relation, subject and object as typed, and the keys of the two: `first` and `second`."""
    keys = dict(seeds.select("seed", "key").rows())
    rows = [
        (name, subject, value, keys[subject], value_key(kind, value) if kind else keys[value])
        for name, relation in ontology.relations.items()
        for kind in [relation.value_type]
        for subject, value in relation.seeds
    ]
    return pl.DataFrame(rows, dict.fromkeys([*_PAIR, "first", "second"], pl.String), orient="row")


def seed_links(index: Index, pairs: pl.DataFrame) -> pl.DataFrame:
    """relation, subject and object, with the `place` and `path` of each link between the two."""
    wanted = pl.concat([pairs["first"], pairs["second"]]).implode()
    forms = index.table("link_forms").with_row_index("form")
    named = []
    for column in ("key", "common_key") if pairs.height else ():
        key = pl.col(column)
        year = key.str.extract(r"^(-?\d{4})-\d\d")  # a date agrees with its year
        named += [forms.select("form", key=own).filter(pl.col("key").is_in(wanted)) for own in (key, year)]
    if not named:
        return pairs.select(*_PAIR, place=pl.lit(0, pl.UInt64), path=pl.lit(0, pl.UInt32)).clear()
    keys = pl.concat(named).collect()
    ends = pl.all_horizontal(pl.col("first", "second").is_in(keys["form"].implode()))
    links = index.table("links").select("first", "second", "place", "path").filter(ends).collect()
    for side in ("first", "second"):
        links = links.join(keys, left_on=side, right_on="form").drop(side).rename({"key": side})
    either_way = pl.concat([links, links.rename({"first": "second", "second": "first"})], how="diagonal")
    return pairs.join(either_way, on=["first", "second"]).select(*_PAIR, "place", "path")


def suggest_labels(ontology: Ontology, index: Index, links: pl.DataFrame) -> dict[str, list[str]]:
    """The words that link several of a relation's seeds, and are not yet among its labels."""
    if links.is_empty():
        return {}
    paths = (
        index.table("link_paths").with_row_index("path").filter(pl.col("path").is_in(links["path"].implode()))
    )
    small = pl.element().is_in(list(AUXILIARIES)) | ~pl.element().str.contains(r"^\p{L}[\w-]*$")
    words = pl.col("text").str.split(" ").list.eval(pl.element().filter(~small))
    rows = links.join(paths.collect(), on="path").with_columns(label=words.list.join(" "))
    rows = rows.filter(
        words.list.set_difference(list(PREPOSITIONS)).list.len() > 0, ~pl.col("text").str.contains("…")
    )
    # Paths with one core differ in an adjective or an ending, and the shortest label finds them all.
    cores = rows.group_by("relation", "core").agg(
        pl.col("label").sort_by(pl.col("label").str.len_chars(), "label").first(),
        seeds=pl.struct("subject", "object").n_unique(),
    )
    cores = cores.filter(pl.col("seeds") >= _FEWEST_SEEDS).sort(-pl.col("seeds").cast(pl.Int64), "label")
    suggestions = {}
    for name, relation in ontology.relations.items():
        given = set(stems(pl.Series(" ".join(relation.labels).lower().split()))) - PREPOSITIONS
        labels = cores.filter(relation=name)["label"].unique(maintain_order=True)
        if new := [label for label in labels if given.isdisjoint(stems(pl.Series(label.split())))]:
            suggestions[name] = new[:_MOST_LABELS]
    return suggestions
