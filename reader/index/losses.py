"""What an update would take out of an index. A file that cannot be read has not been removed."""

import os
from collections.abc import Collection, Iterable
from functools import cache
from posixpath import dirname

import polars as pl

from ontology.errors import InputError
from ontology.mistakes import some
from reader.corpus.files import CorpusFile
from reader.index.batches import Receipt, Recipe
from reader.index.layout import Layout
from reader.index.receipts import Receipts, documents_in, is_broken
from reader.output.loss import GO_ON, is_large_loss
from reader.output.paths import fixed_part

_EXAMPLES = 3


def out_of_reach(earlier: Receipts, files: list[CorpusFile], corpora: list[str]) -> Receipts:
    """Of the files that the corpus still names, those behind a dangling link or in an empty mount point."""
    readable = {file.location for file in files if file.is_regular}
    roots = tuple(f"{fixed_part(corpus)}/" for corpus in corpora)

    @cache
    def is_cut_off(path: str) -> bool:
        if not os.path.lexists(path):
            return is_cut_off(dirname(path))
        return not os.path.exists(path) or (os.path.isdir(path) and not os.listdir(path))

    return {
        key: receipt
        for key, receipt in earlier.items()
        if receipt.parts
        and receipt.location not in readable
        and os.path.isabs(receipt.location)
        and f"{receipt.location}/".startswith(roots)
        and is_cut_off(receipt.location)
    }


def cut_short(earlier: Receipts, receipts: Receipts) -> Receipts:
    """The earlier receipts of the files that now break off sooner, or cannot be made sense of at all."""
    broken = {
        own.location: own.documents
        for own in receipts.values()
        if is_broken(own) or (own.skips and not own.parts)
    }
    return {
        key: own for key, own in earlier.items() if broken.get(own.location, own.documents) < own.documents
    }


def check_keepable(layout: Layout, recipe: Recipe, unreadable: Collection[Receipt]) -> None:
    lost = [
        receipt
        for receipt in unreadable
        if receipt.notes != recipe.notes or not all(layout.has_shard(part[0]) for part in receipt.parts)
    ]
    if lost:
        raise InputError(
            f"{some((receipt.location for receipt in lost), _EXAMPLES)} must be read again, and cannot be. "
            f"The index is as it was. Restore the files, or it loses their "
            f"{sum(receipt.documents for receipt in lost):,} documents. {GO_ON}"
        )


def check_loss(layout: Layout, earlier: Receipts, receipts: Receipts) -> None:
    """A document that was only edited, or only moved, is not lost."""
    if {key for key, receipt in earlier.items() if receipt.parts} <= receipts.keys():
        return
    before, after = (_documents(layout, side.values()) for side in (earlier, receipts))
    staying = before.filter(pl.col("url").is_in(after["url"].implode()))["digest"]
    held = before.unique("digest", keep="first", maintain_order=True)
    lost = held.filter(~pl.col("digest").is_in(pl.concat([staying, after["digest"]]).implode()))
    if is_large_loss(lost.height, held.height):
        unread = [skip for receipt in receipts.values() for skip in receipt.skips if skip.detail]
        cause = f" Not read: {unread[0].location} ({unread[0].reason}: {unread[0].detail})." if unread else ""
        raise InputError(
            f"This would drop {lost.height:,} of the {held.height:,} documents in {layout.root}, from "
            f"{some(lost['location'].unique(maintain_order=True), _EXAMPLES)}.{cause} "
            f"The index is as it was. Name the whole corpus to keep them. {GO_ON}"
        )


def _documents(layout: Layout, receipts: Iterable[Receipt]) -> pl.DataFrame:
    """The `url`, `digest` and `location` of the documents that these receipts list."""
    parts = [(receipt.location, *part) for receipt in receipts for part in receipt.parts]
    schema = {"location": pl.String, "shard": pl.String, "start": pl.Int64, "stop": pl.Int64}
    rows = pl.DataFrame(parts, schema, orient="row").with_columns(row=pl.int_ranges("start", "stop"))
    found = [
        documents[own["row"]].with_columns(own["location"])
        for (shard,), own in rows.explode("row").group_by("shard", maintain_order=True)
        if (documents := documents_in(layout, shard)) is not None
    ]
    return pl.concat(
        [pl.DataFrame(schema={"url": pl.String, "digest": pl.UInt64, "location": pl.String}), *found]
    )
