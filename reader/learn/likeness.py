"""How like a category's beliefs each argument of a link is, though it is too rare ever to be a belief.

A logistic regression tells the beliefs from other arguments, by their spelling, by what the text calls them
and by the slots that they fill. It sees only a few links of each, as a rare name would have.
"""

from collections.abc import Iterator

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array, hstack
from sklearn.linear_model import LogisticRegression

from ontology.arrays import Flags, Floats, Ints, changes, counted
from ontology.blocks import blocks, counts_of, in_order_of, table_blocks
from ontology.spilling import spill_fields, spilled, spooled_arrays
from reader.learn import settings
from reader.learn.links import LinkTable
from reader.text.labels import last_word


class Likeness:
    def __init__(self, links: LinkTable, labels: pl.DataFrame) -> None:
        """`labels` has the `item` and `label` of what the text calls the index's names."""
        size = links.arguments.height
        self.uses = counts_of(links.ends.argument, size)
        self._fame = np.log2(self.uses + 1).astype(np.uint8)
        _, self._in_order = links.by_hash
        self._by_fame = self._in_order[np.argsort(self._fame[self._in_order], kind="stable")]
        spill_fields(self)
        owner, key, is_sampled = spooled_arrays(_slots(links))
        spellings = spooled_arrays(
            _spellings(own) for own in table_blocks(links.arguments.with_row_index("row"))
        )
        described = [
            _matrix(rows, keys, size) for rows, keys in (spellings, _labels(links.arguments, labels))
        ]
        self._whole, self._sampled = (
            [_matrix(owner, key, size, kept), *described] for kept in (None, is_sampled)
        )

    def scores(self, is_member: Flags, is_eligible: Flags) -> Floats:
        """A score for each argument. Only their order counts: unknown members are unlike the known ones."""
        members = self._in_order[is_member[self._in_order]][: settings.TYPING_MEMBERS]
        rows = np.append(members, self._as_famous(members, is_eligible & ~is_member))
        matrix = hstack([own[rows] for own in self._sampled], "csr")
        weights = np.zeros(matrix.shape[1], np.float32)
        columns, compact = np.unique(matrix.indices, return_inverse=True)
        if 0 < len(members) < len(rows) and len(columns):
            indices = compact.astype(np.int32), matrix.indptr.astype(np.int32)
            model = LogisticRegression(solver="liblinear", class_weight="balanced", random_state=0)
            weights[columns] = model.fit(csr_array((matrix.data, *indices)), is_member[rows]).coef_[0]
        parts = np.split(weights, np.cumsum([own.shape[1] for own in self._whole]))
        return np.sum([own @ part for own, part in zip(self._whole, parts, strict=False)], axis=0)

    def _as_famous(self, members: Ints, is_eligible: Flags) -> Ints:
        """Names in as many links as the members are. Otherwise the classifier would learn fame."""
        counts = np.bincount(self._fame[members], minlength=self._fame.max(initial=0) + 1)
        rows = self._by_fame[is_eligible[self._by_fame]]
        rank = counted(np.ones(len(rows), bool), self._fame[rows])
        return rows[rank * len(members) < settings.TYPING_OTHERS * counts[self._fame[rows]]]


def _slots(links: LinkTable) -> Iterator[list[np.ndarray]]:
    """Arguments, with the slots and marks of some of their links, and whether a link is among its few."""
    for ends, rank in links.some_ends(links.ends.argument, settings.MOST_USES):
        draw = links.hashes[ends.argument] // 2 % np.uint64(settings.MOST_USES.bit_length())
        for key in ends.slot, -1 - ends.mark.astype(np.int32):
            yield [ends.argument, key, rank < 1 << draw.astype(np.int64)]


def _spellings(arguments: pl.DataFrame) -> tuple[Ints, np.ndarray]:
    table = arguments.filter(~pl.col("is_value")).with_columns(words=pl.col("key").str.split(" "))
    words = pl.col("words")
    kinds = [
        pl.when(words.list.len() > 1).then(words.list.first() + " …"),
        pl.when(words.list.len() > 1).then("… " + words.list.last()),
        "…" + pl.col("key").str.tail(settings.ENDING_LETTERS),
        pl.format("{} {}", words.list.len(), pl.col("key").str.contains(r"\p{Ll}")),
    ]
    parts = [table.select("row", form=kind) for kind in kinds]
    rows = pl.concat([*parts, table.select("row", form=words).explode("form")]).drop_nulls()
    return rows["row"].to_numpy(), rows["form"].hash().to_numpy()


def _labels(arguments: pl.DataFrame, labels: pl.DataFrame) -> tuple[Ints, np.ndarray]:
    hits = labels.select(name=pl.col("item").cast(pl.Int64), head=last_word("label").hash())
    rows = arguments.select("name").with_row_index("row").join(hits, on="name", maintain_order="left_right")
    return rows["row"].to_numpy(), rows["head"].to_numpy()


def _matrix(owner: Ints, keys: np.ndarray, size: int, kept: Flags | None = None) -> csr_array:
    """A column for each key that several rows have. Rows are of one length, however many keys they have."""
    counts = (pl.Series("key", keys[own]).value_counts() for own in blocks(len(keys)))
    shared = pl.concat(counts).group_by("key").sum().filter(pl.col("count") >= settings.FEWEST_SHARING)
    columns, sizes = shared["key"].sort().to_arrow(), np.zeros(size + 1, np.int32)

    def entries(rows: Ints) -> list[np.ndarray]:
        rows = rows if kept is None else rows[kept[rows]]
        feature = pc.index_in(pa.array(keys[rows]), columns).fill_null(-1).to_numpy()
        owners = owner[rows[feature >= 0]]
        row = np.cumsum(is_first := changes(owners)) - 1
        share = 1 / np.bincount(row)[row].astype(np.float32)
        matrix = csr_array((share, (row, feature[feature >= 0])), (is_first.sum(), len(columns)))
        sizes[owners[is_first] + 1] = np.diff(matrix.indptr)
        return [np.sqrt(matrix.data), matrix.indices.astype(np.int32)]

    data, indices = spooled_arrays(map(entries, in_order_of(owner)))
    return csr_array((data, indices, spilled(np.cumsum(sizes, dtype=np.int32))), (size, len(columns)))
