"""What the usage source sees of a name: the vectors of its words and of its pages.

It says nothing itself, but it tells of a name that was seen once whether it looks like the members.
"""

from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import Protocol, cast

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from ontology.arrays import Floats, Ints, changes
from ontology.blocks import blocks, in_order_of
from ontology.features import FeatureSource, Vectors
from ontology.spilling import spooled_arrays, spooled_numbers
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
        return {
            "words": Vectors(self._of_words(), "its words are used like those of the members"),
            "pages": Vectors(self._of_pages(), "its pages are about what the members' are"),
        }

    @cached_property
    def _items(self) -> Ints:
        return np.flatnonzero(self.names.usable)

    def _bags(self, texts: pl.Series) -> tuple[csr_array, Floats]:
        """The matrix that averages each text's words, and the vectors of those words."""
        words = texts.str.split(" ").to_frame("word").with_row_index("row").explode("word").drop_nulls()
        distinct = words["word"].unique().sort()
        word = words["word"].replace_strict(distinct, np.arange(len(distinct)), return_dtype=pl.Int64)
        bags = averages(words["row"].to_numpy(), word.to_numpy(), (len(texts), len(distinct)))
        return bags, cast(_HasVectors, self.index).word_vectors.of(distinct)

    def _of_words(self) -> Bytes:
        keys = (self.names.keys.gather(self._items[own]) for own in blocks(len(self._items), _ROWS))
        return spooled_arrays([self._of_keys(own)] for own in keys)[0]

    def _of_keys(self, keys: pl.Series) -> Bytes:
        heads, of_heads = self._bags(keys.str.replace(_AFTER_HEAD, "").str.extract(r"(\S+)$"))
        phrases, of_words = self._bags(keys.set(~keys.str.contains(" ", literal=True), None))
        return packed(np.hstack([heads @ of_heads, unit(phrases @ of_words[:, :PHRASE_AXES])]))

    def _of_pages(self) -> Bytes:
        """A name's vector is the mean of its pages'."""
        names = self.names
        subjects = self.index.table("documents").select("document", name="subject").collect()
        titles = names.only_usable(subjects.drop_nulls().select("name", "document"), "name")
        seen = spooled_numbers(
            chain(names.usable_rows(self.index, "occurrences", "name", "document"), [titles])
        )
        topics, (name, document) = self._topics(subjects.height), (column.to_numpy() for column in seen)
        vectors = np.zeros((len(self._items), PAGE_AXES), np.int8)
        for rows in in_order_of(name):
            is_first = changes(own := name[rows])
            by_name = averages(np.cumsum(is_first) - 1, document[rows], (is_first.sum(), len(topics)))
            vectors[self._items.searchsorted(own[is_first])] = packed(by_name @ topics)
        return vectors

    def _topics(self, pages: int) -> Floats:
        """A page's vector is that of its common nouns, the rarer the more."""
        names = self.names
        is_noun = ~names.proper & (names.attested >= FEWEST_PAGES)
        is_noun[is_noun] = ~names.keys.filter(is_noun).str.contains(" ", literal=True).to_numpy()
        bags, vectors = self._bags(names.keys.filter(is_noun))
        vectors = bags @ vectors[:, :PAGE_AXES] * np.log1p(pages / names.attested[is_noun, None])
        topics, counts = np.zeros((pages, PAGE_AXES), vectors.dtype), np.zeros(pages, int)
        row = np.cumsum(is_noun, dtype=np.int32) - 1
        for nouns in replace(names, usable=is_noun).usable_rows(
            self.index, "occurrences", "name", "document"
        ):
            documents, own, sizes = np.unique(nouns["document"], return_inverse=True, return_counts=True)
            topics[documents] = averages(own, row[nouns["name"]], (len(documents), len(vectors))) @ vectors
            counts[documents] = sizes
        return _centred(topics) * (counts >= FEWEST_NOUNS)[:, None]


def _centred(vectors: Floats) -> Floats:
    is_seen = vectors.any(axis=1, keepdims=True)
    mean = vectors.sum(axis=0, dtype=float).astype(np.float32) / max(int(is_seen.sum()), 1)
    return unit(vectors - mean) * is_seen
