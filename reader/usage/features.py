"""What the usage source sees of a name: the vectors of its words and of its pages.

It says nothing itself, but it tells of a name that was seen once whether it looks like the members.
"""

from collections.abc import Callable
from typing import Protocol, cast

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from ontology.arrays import Floats
from ontology.features import FeatureSource, Vectors
from reader.usage.averages import Bytes, averages, packed, unit
from reader.usage.vectors import WordVectors

# The leading axes say most, and a million names take a megabyte for each.
PHRASE_AXES, PAGE_AXES = 48, 64
FEWEST_PAGES = 5  # a rarer word shows no topic
FEWEST_NOUNS = 10  # a page with fewer may be little more than the sentence that defines the name
_AFTER_HEAD = r" (?:of|for|in|at|on) .*"
_ROWS = 100_000  # at a time


class _HasVectors(Protocol):
    word_vectors: WordVectors


class UsageFeatures(FeatureSource):
    name = "usage"
    quotes_passages = False
    overlaps = ("cbl", "spelling")

    def name_vectors(self) -> dict[str, Vectors]:
        self._items = np.flatnonzero(self.names.usable)
        return {
            "words": Vectors(self._of_words(), "its words are used like those of the members"),
            "pages": Vectors(self._of_pages(), "its pages are about what the members' are"),
        }

    def _bags(self, texts: pl.Series) -> tuple[csr_array, Floats]:
        """The matrix that averages each text's words, and the vectors of those words."""
        words = texts.str.split(" ").to_frame("word").with_row_index("row").explode("word").drop_nulls()
        distinct = words["word"].unique().sort()
        word = words["word"].replace_strict(distinct, np.arange(len(distinct)), return_dtype=pl.Int64)
        bags = averages(words["row"].to_numpy(), word.to_numpy(), (len(texts), len(distinct)))
        return bags, cast(_HasVectors, self.index).word_vectors.of(distinct)

    def _of_words(self) -> Bytes:
        keys = self.names.keys.gather(self._items)
        heads, of_heads = self._bags(keys.str.replace(_AFTER_HEAD, "").str.extract(r"(\S+)$"))
        phrases, of_words = self._bags(keys.set(~keys.str.contains(" ", literal=True), None))
        of_words = of_words[:, :PHRASE_AXES].copy()
        return self._stacked(lambda rows: np.hstack([heads[rows] @ of_heads, unit(phrases[rows] @ of_words)]))

    def _of_pages(self) -> Bytes:
        """A page's vector is that of its common nouns, the rarer the more."""
        names, pages = self.names, self.index.table("documents").select(name="subject").collect()
        seen = self.index.table("occurrences").select("name", "document").collect()
        is_noun = ~names.proper & (names.attested >= FEWEST_PAGES)
        is_noun[is_noun] = ~names.keys.filter(is_noun).str.contains(" ", literal=True).to_numpy()
        bags, vectors = self._bags(names.keys.filter(is_noun))
        rarity = np.log1p(pages.height / names.attested[is_noun, None])
        nouns = seen.filter(is_noun[seen["name"]])
        shape = pages.height, len(rarity)
        topics = averages(nouns["document"].to_numpy(), (np.cumsum(is_noun) - 1)[nouns["name"]], shape)
        topics = _centred(topics @ (bags @ vectors[:, :PAGE_AXES] * rarity))
        topics[np.bincount(nouns["document"], minlength=pages.height) < FEWEST_NOUNS] = 0
        titles = pages.with_row_index("document").drop_nulls().select(seen.columns)
        seen = names.only_usable(pl.concat([seen, titles], how="vertical_relaxed"), "name")
        row = np.cumsum(names.usable)[seen["name"]] - 1
        by_name = averages(row, seen["document"].to_numpy(), (len(self._items), pages.height))
        return self._stacked(lambda rows: by_name[rows] @ topics)

    def _stacked(self, vectors: Callable[[slice], Floats]) -> Bytes:
        starts = range(0, max(len(self._items), 1), _ROWS)
        return np.vstack([packed(vectors(slice(start, start + _ROWS))) for start in starts])


def _centred(vectors: Floats) -> Floats:
    is_seen = vectors.any(axis=1, keepdims=True)
    return (
        unit(vectors - vectors.sum(axis=0, dtype=float).astype(np.float32) / max(int(is_seen.sum()), 1))
        * is_seen
    )
