"""Set expansion on an index: give two or three names, get more like them."""

from collections.abc import Callable, Sequence

import polars as pl

from ontology.errors import InputError
from reader.index.store import Index
from seal.expansion import expand_names


def expand(
    index: Index, names: Sequence[str], top: int = 20, warn: Callable[[str], object] = lambda message: None
) -> pl.DataFrame:
    """The best `top` names like these: name, score, lists, shared and url (see docs/seal.md).

    `warn` is told which of the names were of no use, and why the result is empty or doubtful.
    """
    if isinstance(names, str) or not names:
        raise InputError('Give the names as a list, such as ["Paris", "Osaka", "New York"].')
    if top < 1:
        raise InputError(f"top must be 1 or more, not {top}.")
    keys = index.find(names)
    known = index.table("names").filter(pl.col("key").is_in(keys)).select("key", "name", "fields").collect()
    fields = dict(known.select("key", "fields").rows())
    for typed, key in zip(names, keys, strict=True):
        if key not in fields:
            warn(f"'{typed}' is not in the index. Check its spelling, and give each name on its own.")
        elif not fields[key]:
            warn(f"'{typed}' occurs in the index, but in no list or table.")

    found = expand_names(known["name"], index.table("fields"))
    whole = index.table("names").filter(pl.col("name").is_in(found["name"].implode()), "whole")
    best = found.join(whole.select("name", "spelling").collect(), on="name", maintain_order="left").head(top)
    if best.is_empty():
        warn("Nothing found: no list or table holds one of these names and another. Try better-known names.")
    elif known.height > 1 and found["shared"].max() == 1:
        warn("No list or table holds two of these names, so each result is like only one of them.")
    urls = index.table("documents").select("document", "url").collect()
    best = best.join(urls, on="document", maintain_order="left")
    return best.select(pl.col("spelling").alias("name"), "score", "lists", "shared", "url")
