"""What a corpus calls its names, and how far its documents agree on that."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from scipy.sparse import csr_array, diags_array

from ontology.arrays import Floats, number
from ontology.notes import Notes
from reader.discovery import settings
from reader.syphon.patterns import CLASSIFYING
from reader.text.labels import last_word
from reader.text.words import SHELL_NOUNS


def read_hits(index: Notes) -> pl.DataFrame:
    """`name`, `label`, `place`, `document` and `pattern`, with the name's `spelling`, `key` and `proper`."""
    names = index.table("names").filter("whole").select("name", "key", "spelling", "proper")
    hits = index.table("hearst").with_columns(pl.col("pattern").cast(pl.String))
    hits = hits.filter(pl.col("pattern").is_in(CLASSIFYING)).join(names, on="name")
    return hits.sort("name", "place", "label").collect()


def common_terms(hits: pl.DataFrame) -> pl.DataFrame:
    """The hits for each `term` that may name a kind: a label's last word, or its last two.

    A term keeps its proper names or its common ones, whichever more documents repeat.
    """
    two_words = pl.col("label").str.extract(r"(?:^| )(\p{L}[\p{L}-]* \p{L}[\p{L}-]*)$")
    hits = hits.filter(~pl.col("label").str.contains(" of ", literal=True)).with_columns(
        head=last_word("label")
    )
    rows = pl.concat([hits.with_columns(term=own) for own in (pl.col("head"), two_words)])
    rows = rows.filter(pl.col("term").str.contains(r"^\p{L}[\p{L} -]+$"), pl.col("term") != pl.col("key"))
    members = rows.group_by("term", "head", "proper", "name").agg(times=pl.col("document").n_unique())
    heads = members.filter(pl.col("term") == pl.col("head")).select("head", "name", of_head="times")
    times, of_head = pl.col("times"), pl.col("of_head")
    terms = (
        members.join(heads, on=["head", "name"])
        .group_by("term", "proper")
        .agg(
            repeated=(times > 1).sum(),
            size=pl.len(),
            share=((times - 1) / (of_head - 1)).filter(of_head > 1).mean(),
        )
        .sort("repeated", "size", "term", "proper", descending=True)
        .unique("term", keep="first", maintain_order=True)
        .filter(
            pl.col("repeated") >= settings.FEWEST_REPEATED,
            pl.col("share") >= settings.LEAST_SHARE_OF_HEAD,
            ~pl.col("term").is_in(list(SHELL_NOUNS)),
        )
        .head(settings.MOST_TERMS)
    )
    return rows.drop("head").join(terms, on=["term", "proper"], how="semi", maintain_order="left")


@dataclass(frozen=True)
class Agreement:
    """Between numbered groups of labels."""

    chance: Floats
    """[a, b]: that a name which one document calls by a is called by b in another."""
    trials: Floats
    """The weight of each group's names that two documents call anything."""
    repeated: Floats
    """The number of its names that two documents call by it."""

    @classmethod
    def of(cls, hits: pl.DataFrame, grouped: pl.DataFrame, groups: int) -> "Agreement":
        """`grouped` has those of the hits that belong to a `group`."""
        rows = grouped.select("name", "document", "group").unique().sort(pl.all())
        documents = hits.group_by("name").agg(others=pl.col("document").n_unique() - 1)
        rows = rows.join(documents, on="name", maintain_order="left").filter(pl.col("others") > 0)
        times = rows.select(pl.len().over("name", "group")).to_series().to_numpy()
        name, group = number(rows["name"].to_numpy())[0], rows["group"].to_numpy().astype(int)
        said, _ = number(rows.select("name", "document").hash_rows().to_numpy())
        weight = times**-0.5  # a famous name counts for more, but not in proportion

        def crossed(row: np.ndarray) -> Floats:
            shape = int(row.max(initial=0)) + 1, groups
            own, other = (
                csr_array((values, (row, group)), shape)
                for values in (weight / rows["others"].to_numpy(), np.ones(len(row)))
            )
            return (own.T @ other).toarray()

        trials, repeated = (
            np.bincount(group, own, groups).astype(float) for own in (weight, (times > 1) / times)
        )
        chance = (crossed(name) - crossed(said)).round(9) / np.maximum(trials, 1)[:, None]
        return cls(chance, trials, repeated.round())

    @property
    def coherence(self) -> Floats:
        """How often other documents use the label again. For "example" or "destination" they seldom do."""
        return self.chance.diagonal()

    @cached_property
    def inclusion(self) -> Floats:
        """[a, b]: the share of a's names that are b's, to judge by how often they are called so.

        It is less half a standard error, since of so many pairs some agree by chance.
        """
        surely = np.maximum(self.chance - np.sqrt(self.chance / np.maximum(self.trials, 1)[:, None]) / 2, 0)
        return surely / np.maximum(self.coherence, settings.LEAST_LABEL_COHERENCE)


def term_likeness(index: Notes, terms: pl.Series) -> Floats:
    """The cosines of the terms' own contexts: "nation" is used as "country" is, and "market" is not."""
    rows = terms.to_frame("key").with_row_index("row").lazy().join(index.table("names"), on="key")
    seen = (
        rows.join(index.table("contexts"), on="name")
        .select("row", "context", "count")
        .sort(pl.all())
        .collect()
    )
    context, examples = number(seen["context"].to_numpy())
    weight = np.log1p(seen["count"].to_numpy()) * np.log(1 + len(terms) / np.bincount(context))[context]
    matrix = csr_array((weight, (seen["row"].to_numpy(), context)), (len(terms), len(examples)))
    matrix = diags_array(np.maximum(matrix.power(2).sum(axis=1), 1) ** -0.5) @ matrix
    return (matrix @ matrix.T).toarray()
