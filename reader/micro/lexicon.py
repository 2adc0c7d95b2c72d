"""What the corpus shows of a phrase or a word, apart from its type: whether it is a name at all."""

import numpy as np
import polars as pl

from ontology.arrays import Floats, Ints
from ontology.notes import Notes
from reader.micro import settings
from reader.micro.model import Table
from reader.micro.text import Text, fingerprints_of
from reader.text.arrays import after, before

_COUNTS = ("documents", "as_instance", "as_kind")
_ARTICLES = {"the", "a", "an", "The", "A", "An", "this", "these"}


def phrase_counts(index: Notes) -> Table:
    """The logarithms of a phrase's documents, and of its Hearst hits as an instance and as a kind."""
    hits = index.table("hearst").filter(pl.col("pattern") != "the X of Y")
    names = (
        index.table("names")
        .filter((pl.col("documents") > 1) | (pl.col("titles") > 0))
        .top_k(settings.MOST_PHRASES, by=["documents", "key"])
        .join(hits.group_by("name").len("as_instance"), on="name", how="left")
        .join(hits.group_by(key="label").len("as_kind"), on="key", how="left")
        .select("key", pl.col(_COUNTS).fill_null(0))
        .collect()
    )
    keys, sums = _summed(fingerprints_of(names["key"]), [names[name].to_numpy() for name in _COUNTS])
    return Table.of(keys, np.log1p(sums).astype(np.float16))


def word_shares(text: Text) -> Table:
    """How often each word ends a noun phrase, comes before "of", and follows an article."""
    tokens, is_noun = text.tokens, text.classes.noun | text.classes.name
    traits = [
        is_noun & ~after(is_noun),
        after(tokens.among({"of"})),
        before(tokens.among(_ARTICLES)),
    ]
    counts = [np.bincount(tokens.word, own, len(tokens.vocabulary)) for own in (None, *traits)]
    keys, sums = _summed(text.fingerprints.words.view(np.int64), counts)
    uses, having = np.split(np.vstack([sums, np.zeros(len(counts))]), [1], axis=1)
    usual = (having / np.maximum(uses, 1)).mean(axis=0)
    return Table(keys, ((having + 2 * usual) / (uses + 2)).astype(np.float16))


def _summed(keys: Ints, columns: list[np.ndarray]) -> tuple[Ints, Floats]:
    distinct, row = np.unique(keys, return_inverse=True)
    return distinct, np.column_stack([np.bincount(row, own, len(distinct)) for own in columns])
