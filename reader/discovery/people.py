"""People, the one kind that English marks by grammar. Text seldom calls anyone a "person"."""

import polars as pl

from ontology.links import Mark
from ontology.notes import Notes
from reader.discovery import settings

PERSON = "person"
_IS_PERSONAL = pl.col("personal").sum() >= settings.PERSONAL_SHARE * pl.col("pronouns").sum()


def read_pronouns(index: Notes) -> pl.DataFrame:
    """For each proper `key`, the `pronouns` that stand for it, and the `personal` ones with a `place`."""
    ends = pl.concat(
        index.table("links")
        .select("place", form=side, mark=f"{side}_mark")
        .filter(pl.col("mark").is_in([Mark.HE_OR_SHE, Mark.IT]))
        for side in ("first", "second")
    )
    forms = index.table("link_forms").with_row_index("form").filter(pl.col("key").str.contains(r"^\p{Lu}"))
    rows = ends.join(forms.select("form", "key"), on="form")
    is_personal, places = pl.col("mark") == Mark.HE_OR_SHE, pl.col("place")
    return (
        rows.group_by("key")
        .agg(
            pronouns=places.n_unique(),
            personal=places.filter(is_personal).n_unique(),
            place=places.filter(is_personal).min(),
        )
        .collect()
    )


def personal_kinds(pronouns: pl.DataFrame, members: pl.DataFrame) -> set[str]:
    """Each member has one vote."""
    votes = pronouns.group_by("key").agg(personal=_IS_PERSONAL, pronouns=pl.lit(1)).join(members, on="key")
    kinds = votes.group_by("category").agg(is_personal=_IS_PERSONAL & (pl.len() >= settings.FEWEST_REPEATED))
    return set(kinds.filter("is_personal")["category"])


def people(pronouns: pl.DataFrame) -> pl.DataFrame:
    """The `key` and `place` of those with a full name, the surest first."""
    sure = pronouns.filter(
        _IS_PERSONAL.over("key"), pl.col("key").str.contains(r"^\p{Lu}\S* (?:\S+ )?\p{Lu}\S+$")
    )
    return sure.sort("personal", "key", descending=True).select("key", "place")
