"""A feature's identity: what verdicts are kept under, however the feature is described.

A feature has some named text *parts*. The first is its `form`, in which `_` stands for a name, or `_1` and
`_2` for a relation's subject and object. The identity is the form, then a tab and `name=text` for each other
part that is not empty. It holds no number of the index, since those change with the corpus.
"""

from collections.abc import Sequence

import polars as pl

FORM = pl.col("form")


def identity(parts: Sequence[str]) -> pl.Expr:
    others = (pl.when(pl.col(name) != "").then(f"{name}=" + pl.col(name)) for name in parts if name != "form")
    return pl.concat_str(FORM, *others, separator="\t", ignore_nulls=True)


def part_of(identities: pl.Series, name: str) -> pl.Series:
    return identities.str.extract(f"\t{name}=([^\t]*)")


def turned(forms: pl.Expr) -> pl.Expr:
    """With subject and object changing places."""
    return forms.str.replace_many(["_1", "_2"], ["_2", "_1"])


def swapped(parts: pl.DataFrame, where: pl.Series | bool = True) -> pl.DataFrame:
    """With subject and object changing places in the parts whose names begin with "form"."""
    forms = pl.col("^form.*$")
    return parts.with_columns(pl.when(where).then(turned(forms)).otherwise(forms))
