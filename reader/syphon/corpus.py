"""What OntoSyphon reads from an index."""

from collections.abc import Sequence

import polars as pl

from ontology.model import Ontology
from ontology.notes import Notes
from reader.syphon.patterns import RELIABILITY
from reader.text.labels import label_keys, last_word, match_terms
from reader.text.names import plural_of

HIT_RELIABILITY = pl.col("pattern").cast(pl.String).replace_strict(RELIABILITY, return_dtype=pl.Float64)


class Corpus:
    """An index's Hearst hits by some of the patterns.

    `hits` has the rows of `hearst`, for any label, with the name's `key`, whether it is `proper`, and the
    pattern's `reliability`. `names` has the rows of `names` for those hits.
    """

    def __init__(self, index: Notes, patterns: Sequence[str]) -> None:
        self.index, self.patterns = index, tuple(patterns)
        table = index.table("hearst").with_columns(pl.col("pattern").cast(pl.String))
        hits = table.filter(pl.col("pattern").is_in(self.patterns)).collect()
        wanted = pl.col("name").is_in(hits["name"].unique().implode())
        columns = ("name", "key", "spelling", "proper", "mentions")
        self.names = index.table("names").filter(wanted, "whole").select(columns).collect()
        self.hits = hits.join(self.names.select("name", "key", "proper"), on="name", maintain_order="left")
        self.hits = self.hits.with_columns(reliability=HIT_RELIABILITY)

    def instance_hits(self, terms: pl.DataFrame) -> pl.DataFrame:
        """The hits for a `term`, with its `category` and `trust`; `subclass` marks names like "small fish".

        The classes' own labels have trust 1, and no category if they are not to be searched for.
        """
        hits = match_terms(self.hits, terms).drop_nulls("category")
        hits = hits.filter(~is_class(terms), pl.col("key") != pl.col("term"))
        labels = terms.filter(trust=1)["term"].implode()
        return hits.with_columns(subclass=last_word("key").is_in(labels))

    def mentions_of(self, keys: pl.Series) -> pl.DataFrame:
        names = self.index.table("names").filter(pl.col("key").is_in(keys.implode()))
        return names.select("key", "mentions").collect()

    def lists(self, names: pl.Series) -> pl.DataFrame:
        """The `slot` and `size` of each list, column or "A, B and C" that holds one of the names."""
        fields = self.index.table("fields").filter(pl.col("name").is_in(names.unique().implode()))
        slots = self.index.table("slots").select("slot", "size").filter(pl.col("size") > 1)
        return fields.select("name", "slot").unique().join(slots, on="slot").sort("slot", "name").collect()


def class_terms(ontology: Ontology) -> pl.DataFrame:
    """Each `category` with each of its own labels as a `term`, whose `trust` is 1."""
    return label_keys(ontology.categories).with_columns(trust=1.0)


def is_class(terms: pl.DataFrame) -> pl.Expr:
    """A term that is itself a class is no instance."""
    labels = terms.filter(trust=1)["term"].to_list()
    return pl.col("key").str.to_lowercase().is_in([*labels, *map(plural_of, labels)])
