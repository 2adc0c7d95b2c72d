"""Which of the shards' documents the index holds, and under which numbers."""

from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl

from reader.corpus.document import Skip
from reader.index.batches import Receipt
from reader.index.copies import find_copies, is_empty
from reader.index.layout import Layout

_COLUMNS = [
    "url",
    "digest",
    "skipped",
    "detail",
    "topic",
    "tokens",
    "text_signature",
    "markup_signature",
    "has_fields",
]


@dataclass(frozen=True)
class Selection:
    kept: pl.DataFrame  # url, digest, tokens; a document's number is its row
    numbers: pl.DataFrame  # shard, document: one row for each row of each shard, null if it is not kept
    skips: list[Skip]


def select_documents(layout: Layout, shards: list[str], receipts: Iterable[Receipt]) -> Selection:
    held = pl.concat(
        (layout.shards / key)
        .read_table("documents", _COLUMNS)
        .with_row_index("row")
        .with_columns(shard=number)
        for number, key in enumerate(shards)
    )
    number_of = {key: number for number, key in enumerate(shards)}
    parts = [(number_of[key], start, stop) for receipt in receipts for key, start, stop in receipt.parts]
    wanted = pl.DataFrame(parts, {"shard": pl.Int32, "start": pl.UInt32, "stop": pl.UInt32}, orient="row")
    wanted = wanted.select("shard", row=pl.int_ranges("start", "stop", dtype=pl.UInt32)).explode("row")
    # Of copies, the longest stays, then the one with the shortest address.
    documents = wanted.join(held, on=["shard", "row"]).sort(
        -pl.col.tokens, "digest", pl.col.url.str.len_bytes(), "url", "shard", "row"
    )
    refused = documents.drop_nulls("skipped").select("url", "skipped", pl.col.detail.fill_null(""))
    skips = [Skip(*row) for row in refused.iter_rows()]
    documents = documents.filter(pl.col.skipped.is_null())
    documents = documents.hstack(find_copies(documents))
    copies = documents.select(
        "url",
        reason=pl.when("exact").then(pl.lit("exact copy")).otherwise(pl.lit("near copy")),
        detail="of " + pl.col.url.gather(pl.col.original),
    )
    skips += [Skip(*row) for row in copies.drop_nulls().iter_rows()]
    kept = documents.filter(pl.col.original.is_null()).sort("digest").with_row_index("document")
    is_bare = ((kept["tokens"] == 0) & ~kept["has_fields"]).to_numpy() & is_empty(
        kept["markup_signature"].to_numpy()
    )
    skips += [Skip(url, "no text but a title") for url in kept["url"].filter(is_bare)]
    numbers = held.select("shard", "row").join(
        kept.select("shard", "row", "document"), on=["shard", "row"], how="left", maintain_order="left"
    )
    return Selection(kept.select("url", "digest", "tokens"), numbers.drop("row"), skips)
