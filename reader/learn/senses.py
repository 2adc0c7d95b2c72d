"""Names with two senses, and which of them each document means.

The text calls Georgia a country in some documents and a state in quite other ones. It calls Latvia both too,
but in documents of one kind, so Latvia is one thing.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from ontology.arrays import NO_ITEMS, Floats, Ints, Values, halves, number, pair, unique
from ontology.names import Names
from ontology.notes import DOCUMENT_OF_PLACE, Notes
from ontology.spilling import spooled_arrays
from reader.learn import settings
from reader.learn.matrix import TINY

_NAMINGS = pl.Schema({"item": pl.Int64(), "category": pl.String(), "document": pl.Int64()})


class Senses:
    def __init__(self, index: Notes, names: Names, namings: list[pl.DataFrame]) -> None:
        self._index, self._names = index, names
        called = pl.concat([_NAMINGS.to_frame(), *namings], how="vertical_relaxed")
        apart = [own.item for own in self._compared(called, called) if own.are_apart()]
        self._namings = called.filter(pl.col("item").is_in(apart))
        senses = self._namings.select("item", "category").unique().sort(pl.all())
        self._items = {name: own["item"].to_numpy() for (name,), own in senses.group_by("category")}
        self.facts = set(zip(senses["category"], names.keys.gather(senses["item"]), strict=True))
        """The category and the key of each sense."""

    def of(self, category: str) -> Ints:
        """The names that have it as one of their senses."""
        return self._items.get(category, NO_ITEMS)

    def meant(self, category: str) -> Values:
        """For each pair of such a name and a document that holds it, the probability of that sense."""
        rows = self._by_document.filter(category=category)
        return Values.highest(pair(rows["item"], rows["document"]), rows["share"].to_numpy())

    @cached_property
    def _by_document(self) -> pl.DataFrame:
        holders = self._held.filter(pl.col("name").is_in(self._namings["item"].implode()))
        shares = (
            own.shares() for own in self._compared(self._namings, holders.rename({"name": "item"}).collect())
        )
        return pl.concat(
            [pl.DataFrame(schema={**_NAMINGS, "share": pl.Float64}), *shares], how="vertical_relaxed"
        )

    @property
    def _held(self) -> pl.LazyFrame:
        fields = self._index.table("fields").select("name", document=DOCUMENT_OF_PLACE)
        return pl.concat([self._index.table("occurrences").select("name", "document"), fields]).cast(pl.Int64)

    def _compared(self, namings: pl.DataFrame, holders: pl.DataFrame) -> Iterator["_Documents"]:
        for (item,), own in namings.group_by("item", maintain_order=True):
            documents = unique(holders.filter(item=item)["document"], own["document"])
            yield _Documents(item, documents, self._matrix[documents], own)

    @cached_property
    def _matrix(self) -> csr_array:
        """Documents by their usable names, with rows of length 1."""
        names, size = self._names, self._index.table("documents").select(pl.len()).collect().item()
        rarity, counts = np.log1p(size / (names.attested + 1)), np.zeros(size, int)

        def entries(*tables: pl.DataFrame) -> list[np.ndarray]:
            document, name = halves(unique(*(pair(*table) for table in tables)))
            counts[:] += np.bincount(document, minlength=size)
            lengths = np.sqrt(np.bincount(document, rarity[name] ** 2))
            return [(rarity[name] / lengths[document]).astype(rarity.dtype), name.astype(np.int32)]

        columns = DOCUMENT_OF_PLACE, "name"
        parts = (names.usable_rows(self._index, table, *columns) for table in ("occurrences", "fields"))
        data, indices = spooled_arrays(map(entries, *parts))
        return csr_array(
            (data, indices, np.append(0, np.cumsum(counts)).astype(np.int32)), (size, len(names))
        )


class _Documents:
    """Those of one name, compared by the other names that they share: the rarer, the more."""

    def __init__(self, item: int, documents: Ints, names: csr_array, namings: pl.DataFrame) -> None:
        self.item, self._documents = item, documents
        self._categories, sense = np.unique(namings["category"].to_numpy(), return_inverse=True)
        self._named = np.zeros((len(documents), len(self._categories)))
        rows = documents.searchsorted(namings["document"].to_numpy())
        self._named[rows, sense] = 1
        names.data[names.indices == item] = 0
        names = csr_array((names.data, number(names.indices)[0], names.indptr))  # only the names in use
        totals = (csr_array(self._named.T) @ names).toarray()
        with_itself = self._named * names.power(2).sum(axis=1)[:, None]
        others = self._named.sum(axis=0) - self._named
        self._likeness: Floats = np.maximum(names @ totals.T - with_itself, 0) / others + TINY
        """Each document's mean cosine with the others that name each sense."""

    def are_apart(self) -> bool:
        """Whether those of each sense are more like each other than like the rest, by more than chance."""
        counts = self._named.sum(axis=0)
        between = np.einsum("ij,ik->jk", self._named, self._likeness) / counts[:, None]
        within = np.sqrt(np.outer(np.diag(between), np.diag(between)))
        chance = 1 / np.sqrt(np.minimum.outer(counts, counts))
        return bool(np.all((within >= (1 + chance) * between) | np.eye(len(counts), dtype=bool)))

    def shares(self) -> pl.DataFrame:
        votes = np.where(
            self._named.any(axis=1, keepdims=True), self._named, self._likeness**settings.SENSE_SHARPNESS
        )
        return pl.DataFrame(
            {
                "item": np.full(votes.size, self.item),
                "category": [*self._categories] * len(votes),
                "document": self._documents.repeat(len(self._categories)),
                "share": (votes / votes.sum(axis=1, keepdims=True)).ravel(),
            }
        )
