"""How like a category's beliefs each argument of a link is, though it is too rare ever to be a belief.

A logistic regression tells the beliefs from other arguments, by their spelling, by what the text calls them
and by the slots that they fill. It sees only a few links of each, as a rare name would have.
"""

import numpy as np
import polars as pl
from scipy.sparse import csr_array, hstack
from sklearn.linear_model import LogisticRegression

from ontology.arrays import Flags, Floats, Ints, counted, number
from ontology.spilling import spill_fields, spilled
from reader.learn import settings
from reader.learn.links import LinkTable
from reader.text.labels import last_word


class Likeness:
    def __init__(self, links: LinkTable, labels: pl.DataFrame) -> None:
        """`labels` has the `item` and `label` of what the text calls the index's names."""
        size, draw = links.arguments.height, links.hashes
        self.uses = np.bincount(links.ends.argument, minlength=size)
        self._fame = np.log2(self.uses + 1).astype(np.uint8)
        self._in_order = np.argsort(draw, kind="stable")
        self._by_fame = self._in_order[np.argsort(self._fame[self._in_order], kind="stable")]
        ends, rank = links.some_ends(links.ends.argument, settings.MOST_USES)
        owner, rank = np.tile(ends.argument, 2), np.tile(rank, 2)
        feature = np.append(ends.slot, -1 - ends.mark.astype(np.int32))
        few = 1 << (draw[owner] // 2 % np.uint64(settings.MOST_USES.bit_length())).astype(np.int64)
        described = [
            _matrix(*rows, size) for rows in (_spellings(links.arguments), _labels(links.arguments, labels))
        ]
        self._whole, self._sampled = (
            spilled(hstack([_matrix(owner, feature, size, kept), *described], "csr"))
            for kept in (None, rank < few)
        )
        spill_fields(self)

    def scores(self, is_member: Flags, is_eligible: Flags) -> Floats:
        """Only their order means anything: the unknown members are mostly unlike the known ones."""
        members = self._in_order[is_member[self._in_order]][: settings.TYPING_MEMBERS]
        rows = np.append(members, self._as_famous(members, is_eligible & ~is_member))
        matrix, weights = self._sampled[rows], np.zeros(self._whole.shape[1], np.float32)
        columns, compact = np.unique(matrix.indices, return_inverse=True)
        if 0 < len(members) < len(rows) and len(columns):
            indices = compact.astype(np.int32), matrix.indptr.astype(np.int32)
            model = LogisticRegression(solver="liblinear", class_weight="balanced", random_state=0)
            weights[columns] = model.fit(csr_array((matrix.data, *indices)), is_member[rows]).coef_[0]
        return self._whole @ weights

    def _as_famous(self, members: Ints, is_eligible: Flags) -> Ints:
        """Names in as many links as the members are. Otherwise the classifier would learn fame."""
        counts = np.bincount(self._fame[members], minlength=self._fame.max(initial=0) + 1)
        rows = self._by_fame[is_eligible[self._by_fame]]
        rank = counted(np.ones(len(rows), bool), self._fame[rows])
        return rows[rank * len(members) < settings.TYPING_OTHERS * counts[self._fame[rows]]]


def _spellings(arguments: pl.DataFrame) -> tuple[Ints, np.ndarray]:
    table = (
        arguments.with_row_index("row")
        .filter(~pl.col("is_value"))
        .with_columns(words=pl.col("key").str.split(" "))
    )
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
    hits = labels.select(name=pl.col("item").cast(pl.Int64), head=last_word("label"))
    rows = arguments.select("name").with_row_index("row").join(hits, on="name", maintain_order="left_right")
    return rows["row"].to_numpy(), rows["head"].hash().to_numpy()


def _matrix(owner: Ints, keys: np.ndarray, size: int, kept: Flags | None = None) -> csr_array:
    """A column for each key that several rows have. Rows are of one length, however many keys they have."""
    feature, examples = number(keys)
    is_shared = np.bincount(feature)[feature] >= settings.FEWEST_SHARING
    rows = np.flatnonzero(is_shared if kept is None else is_shared & kept)
    share = 1 / np.bincount(owner[rows])[owner[rows]].astype(np.float32)
    return csr_array(
        (share, (owner[rows].astype(np.int32), feature[rows].astype(np.int32))), (size, len(examples))
    ).sqrt()
