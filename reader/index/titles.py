"""What a title says its document is about."""

import polars as pl

_BREADCRUMBS = r"^(?:[^|]+? (?:::|>|›) )+(.+ [-–—|·•] )"
_SITE_NAME = r"\s+(?:[-–—|·•»]|::)\s+.*$"
_QUALIFIED = r"^(?<subject>.+?)(?:\s*\((?<bracketed>[^()]+)\)|,\s+(?<appended>[^,()]+)(?:,[^()]*)?)?$"


def split_titles(titles: pl.Series) -> pl.DataFrame:
    """The `subject` and `qualifier` of each title: "Paris" and "Texas" for "Paris, Texas - Travel Guide"."""
    parts = (
        titles.str.replace(_BREADCRUMBS, "$1")
        .str.replace(_SITE_NAME, "")
        .str.extract_groups(_QUALIFIED)
        .struct.unnest()
    )
    return parts.select("subject", qualifier=pl.coalesce("bracketed", "appended"))
