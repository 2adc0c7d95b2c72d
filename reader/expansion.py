"""Set expansion on an index: give two or three names, get more like them."""

from collections.abc import Sequence

import polars as pl

from ontology.errors import InputError
from reader.index.store import Index
from seal.expansion import expand_names
from seal.wrappers import FEWEST_KNOWN


def expand(index: Index, names: Sequence[str], top: int = 20) -> pl.DataFrame:
    """name, score, lists (how many hold it with the given names) and the url of one, best first."""
    if top < 1:
        raise InputError(f"top is {top}. Ask for at least one name.")
    seeds = _look_up(index, names).drop_nulls("name")["name"].unique().sort().to_list()
    found = expand_names(seeds, *map(index.table, ("fields", "slots", "documents")))
    spellings = index.table("names").filter(pl.col("name").is_in(found["name"].implode()), "whole")
    best = found.join(spellings.select("name", "spelling").collect(), on="name", maintain_order="left").head(
        top
    )
    urls = index.table("documents").select("document", "url").collect()
    return best.join(urls, on="document", maintain_order="left").select(
        pl.col("spelling").alias("name"), "score", "lists", "url"
    )


def remarks(index: Index, names: Sequence[str], found: pl.DataFrame) -> list[str]:
    """Which of the names were of no use, and why nothing was found if nothing was."""
    looked_up = _look_up(index, names)
    notes = [
        f"'{typed}' is not in the index. Check its spelling."
        if name is None
        else f"'{typed}' occurs in the index, but in no list or table."
        for typed, name, fields in looked_up.select("typed", "name", "fields").rows()
        if not fields
    ]
    if found.is_empty():
        notes.append(
            "Nothing found: no list or table holds two of these names and another. "
            "Add more names of the same kind, or better-known ones."
        )
    return notes


def _look_up(index: Index, names: Sequence[str]) -> pl.DataFrame:
    keys = [] if isinstance(names, str) else index.find(names)
    if len(set(keys)) < FEWEST_KNOWN:
        raise InputError(
            'Give at least two different names, each as its own argument: Paris Osaka "New York".'
        )
    known = index.table("names").filter(pl.col("key").is_in(keys)).select("key", "name", "fields").collect()
    return pl.DataFrame({"typed": names, "key": keys}).join(
        known, on="key", how="left", maintain_order="left"
    )
