"""The parts of a wrapper (see ontology/identity.py), and how people read them."""

import polars as pl

from ontology.identity import FORM

PARTS = (
    "form",  # the markup around a field
    "header",  # of its column, or the label of its row
    "form_second",  # likewise for a relation's other field
    "header_second",
    "heading",  # above the list or table
    "scope",  # "page" if it holds for all the like lists and tables of its page
    "page",  # the URL of the one page on which it holds
)
HEADING_UNLESS_HEADER = pl.when(header="").then("heading")


def wrapper_parts(**given: pl.Expr | str) -> list[pl.Expr]:
    """All the PARTS: the given expressions or columns, and the others empty."""
    return [pl.coalesce(given.get(name, pl.lit("")), pl.lit("")).alias(name) for name in PARTS]


def form(left: pl.Expr, blank: str, right: pl.Expr) -> pl.Expr:
    return (left + blank + right).str.strip_chars()


def _said(template: str, part: str, otherwise: str = "") -> pl.Expr:
    return pl.when(pl.col(part) != "").then(pl.format(template, part)).otherwise(pl.lit(otherwise))


WORDING = pl.concat_str(
    FORM,
    _said(' for "{}"', "header"),
    _said(" … {}", "form_second"),
    _said(' for "{}"', "header_second"),
    _said(' under "{}"', "heading"),
    pl.when(scope="page").then(pl.lit(" anywhere")).otherwise(pl.lit("")),
    _said(" in {}", "page", " on any page"),
)
