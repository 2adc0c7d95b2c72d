"""Names that stand for the same thing: "U.S." and "United States", "Nile" and "Nile River"."""

import re

import polars as pl

from ontology.model import Ontology
from ontology.spilling import spilled
from reader.index.store import Index
from reader.learn import settings
from reader.text.forms import plainest
from reader.text.labels import last_word, without_label
from reader.text.words import HONORIFICS

FOUND = pl.Schema({"alias": pl.String, "key": pl.String, "pattern": pl.String, "place": pl.UInt64})
"""An `alias`, the `key` of its name, how it was found, and any passage that shows it."""
_HONORIFIC = f"^(?:{'|'.join(map(re.escape, sorted(HONORIFICS)))}) "
_ABBREVIATION = r"^(?:\p{Lu}\.?){2,}$"
_INITIALS = r"^(?:\p{Lu}\.?){2,3} | (?:(?:\p{Lu}\.?){2,3}|Inc\.?|Ltd\.?)$"  # "Fulham F.C."
_CHAIN_ROUNDS = 2  # each doubles how far a chain of aliases is followed; a longer chain is dropped


class Aliases:
    def __init__(self, ontology: Ontology, index: Index, keys: pl.Series) -> None:
        """`keys` are those of the index's names."""
        self._ontology, self._index = ontology, index
        self._names = spilled(
            index.table("names").select("name", "titles", "documents").collect()
        ).with_columns(key=keys)
        self._shares = FOUND.to_frame().drop("pattern").with_columns(share=pl.lit(None, pl.Float64))
        self._titles = keys.filter(self._names["titles"] > 0).implode()
        hits = index.table("hearst").filter(pl.col("pattern") != "the X of Y")
        self._called = spilled(hits.select("name", head=last_word("label")).collect())
        self._stated = _stated_aliases(index, keys)

    def among(
        self, members: pl.DataFrame, likely: pl.DataFrame, fixed: set[str], rejected: set[str]
    ) -> pl.DataFrame:
        """FOUND: aliases between names of one category. The `fixed` names stay, and take their aliases in.

        A member's abbreviation need only be `likely`, since the text says what it is of the full name.
        """
        members = members.select("predicate", "subject")
        short = self._stated.filter(pl.col("alias").str.contains(_ABBREVIATION))
        short = short.join(members, left_on="key", right_on="subject").select("predicate", subject="alias")
        members = pl.concat([members, short.join(likely, on=members.columns, how="semi")]).unique()
        found = pl.concat(
            [self._stated_among(members), self._spelled_alike(members), self._shortened(members)]
        )
        alias, key = pl.col("alias"), pl.col("key")
        turned = alias.is_in(fixed)
        found = found.with_columns(
            alias=pl.when(turned).then(key).otherwise(alias), key=pl.when(turned).then(alias).otherwise(key)
        )
        # A name that also means something in another category keeps to itself.
        senses = members.group_by(alias="subject").len("senses")
        found = found.join(senses, on="alias").filter(
            pl.col("predicate").n_unique().over("alias", "key") == pl.col("senses")
        )
        found = found.filter(
            ~alias.is_in(fixed | rejected), ~key.is_in(rejected & fixed), alias != key
        ).select(*FOUND)
        found = found.sort(*FOUND).unique("alias", keep="first", maintain_order=True)
        # "U.S." leads to "US", and on to "United States".
        for _ in range(_CHAIN_ROUNDS):
            found = found.with_columns(key.replace(found["alias"], found["key"]))
        return found.filter(~key.is_in(alias.implode()))

    def _stated_among(self, members: pl.DataFrame) -> pl.DataFrame:
        """Aliases that the corpus states, where it mostly means that one member by them."""
        times = pl.col("times")
        stated = (
            self._stated.join(members, left_on="alias", right_on="subject")
            .join(members, left_on=["predicate", "key"], right_on=["predicate", "subject"])
            .filter(times >= settings.LEAST_ALIAS_SHARE * times.sum().over("predicate", "alias"))
        )
        # "Kingston" is part of "Kingston upon Thames", but most documents mean another town by it.
        stated = stated.with_columns(_part_and_whole())
        parts = self._with_shares(stated.select(alias="part", key="whole").drop_nulls())
        stated = stated.join(
            parts.select("share", part="alias", whole="key"), on=["part", "whole"], how="left"
        )
        stated = stated.filter(
            pl.col("part").is_null() | (pl.col("share") >= settings.LEAST_SHARED_DOCUMENTS)
        )
        return stated.select(*FOUND, "predicate")

    def _shortened(self, members: pl.DataFrame) -> pl.DataFrame:
        """A last word that has no page of its own, and often shares its documents with one full name.

        So "Verdi" is Giuseppe Verdi, but "Sudan" is not South Sudan.
        """
        ending = members.filter(
            ~pl.col("subject").str.contains(" and "), ~pl.col("subject").str.contains(_HONORIFIC)
        )
        ending = ending.select(
            "predicate", key="subject", alias=pl.col("subject").str.extract(r" (\p{Lu}\S+)$")
        )
        pairs = ending.join(members, left_on=["predicate", "alias"], right_on=["predicate", "subject"])
        pairs = pairs.filter(~pl.col("alias").is_in(self._titles))
        found = pairs.join(self._with_shares(pairs), on=["alias", "key"]).filter(
            pl.col("share") >= settings.LEAST_SHARED_DOCUMENTS
        )
        found = found.filter(pl.len().over("predicate", "alias") == 1)
        return found.with_columns(pattern=pl.lit("last word")).select(*FOUND, "predicate")

    def _with_shares(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """As `_shared_documents`, which is asked about each pair once."""
        pairs = pairs.select("alias", "key").unique()
        if (new := pairs.join(self._shares, on=["alias", "key"], how="anti")).height:
            self._shares = pl.concat([self._shares, self._shared_documents(new)])
        return pairs.join(self._shares, on=["alias", "key"])

    def _shared_documents(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """The `share` of each alias's documents that hold its key too, and a `place` there."""
        keys = pl.concat([pairs["alias"], pairs["key"]]).implode()
        names = self._names.filter(pl.col("key").is_in(keys))
        seen = (
            self._index.table("occurrences").filter(pl.col("name").is_in(names["name"].implode())).collect()
        )
        seen = seen.join(names, on="name")
        short = seen.select("document", "documents", alias="key")
        both = pairs.join(short, on="alias").join(
            seen.select("key", "document", "place"), on=["key", "document"]
        )
        shares = both.group_by("alias", "key").agg(
            pl.col("place").min(), share=pl.len() / pl.col("documents").first()
        )
        return pairs.join(shares, on=["alias", "key"], how="left")

    def _spelled_alike(self, members: pl.DataFrame) -> pl.DataFrame:
        """Names that differ only in case, accents, dots, hyphens, a title or the category's own label."""
        parts = [pl.DataFrame(schema={**FOUND, "predicate": pl.String})]
        counts = self._names.filter(pl.col("key").is_in(members["subject"].implode()))
        called = self._called.join(counts, on="name", how="semi").group_by("name")
        counts = counts.join(called.agg(usual=pl.col("head").mode().min()), on="name", how="left")
        counts = counts.select("documents", "usual", subject="key")
        for (name,), rows in members.join(counts, on="subject", how="left").group_by("predicate"):
            category, bare = self._ontology.categories[name], rows["subject"].str.replace(_HONORIFIC, "")
            plain = plainest(bare).str.replace_all(r"\.", "").str.replace_all("-", " ")
            rows = rows.with_columns(
                whole=plain, plain=pl.Series([without_label(key, category) for key in plain])
            )
            if len(category.labels) > 1:
                # Mexico City and Mexico are both places, but the text calls Mexico something else.
                usual = pl.col("usual").filter(pl.col("whole") == pl.col("plain")).min().over("plain")
                is_other = ~pl.col("whole").str.contains(usual, literal=True)
                rows = rows.with_columns(plain=pl.when(is_other).then("whole").otherwise("plain"))
            words = pl.col("subject").str.count_matches("[ -]")
            rows = rows.sort(words, -pl.col("documents").cast(pl.Int64), "subject", nulls_last=True)
            parts.append(
                rows.select(
                    alias="subject",
                    key=pl.col("subject").first().over("plain"),
                    pattern=pl.lit("spelled alike"),
                    place=pl.lit(None, pl.UInt64),
                    predicate="predicate",
                )
            )
        return pl.concat(parts)


def with_given(found: pl.DataFrame, given: pl.DataFrame) -> pl.DataFrame:
    """FOUND. The ontology's aliases come first, and its names stay names."""
    found = found.filter(~pl.col("alias").is_in(pl.concat([given["alias"], given["key"]]).implode()))
    return pl.concat([given, found.with_columns(pl.col("key").replace(given["alias"], given["key"]))])


def _stated_aliases(index: Index, keys: pl.Series) -> pl.DataFrame:
    """FOUND: those that the index noted, with how many `times`. A link must recur to count."""
    links = index.table("slots").filter(pl.col("left").str.ends_with("<a>")).select("slot")
    linked = index.table("fields").join(links, on="slot").group_by("name").len("linked")
    is_link = pl.col("pattern") == "link"
    # The short name is a link's text, but follows the long one in "United Nations (UN)".
    short, long = (pl.when(is_link).then(a).otherwise(b) for a, b in (("name", "alias"), ("alias", "name")))
    fewest_links = (settings.LEAST_LINK_SHARE * pl.col("linked")).clip(settings.FEWEST_LINKS)
    stated = (
        index.table("aliases")
        .select(pl.col("pattern").cast(pl.String), "place", name=short, long=long)
        .sort("place", "pattern")
        .group_by("name", "long")
        .agg(pl.col("pattern", "place").first(), times=pl.len())
        .join(linked, on="name", how="left")
        .filter(~is_link | (pl.col("times") >= fewest_links))
        .collect()
    )
    return stated.select(
        "pattern", "place", "times", alias=keys.gather(stated["name"]), key=keys.gather(stated["long"])
    )


def _part_and_whole() -> list[pl.Expr]:
    """Of an `alias` and its `key`, if one is the other with more words."""
    alias, key = (
        " " + pl.col(side).str.replace(_INITIALS, "").str.to_lowercase() + " " for side in ("alias", "key")
    )
    is_shorter, is_longer = (
        (one != other) & other.str.contains(one, literal=True) for one, other in ((alias, key), (key, alias))
    )
    return [
        pl.when(is_shorter).then("alias").when(is_longer).then("key").alias("part"),
        pl.when(is_shorter).then("key").when(is_longer).then("alias").alias("whole"),
    ]
