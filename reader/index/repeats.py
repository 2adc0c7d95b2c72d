"""Sentences and blocks that occur more than once stay only in the first document that has them."""

import polars as pl

from ontology.notes import TITLE_OF_DOCUMENT
from reader.index.arrays import looked_up
from reader.index.plan import Merge


def offer_passages(merge: Merge, shard: int) -> None:
    sentences = _passages(merge, shard).select("hash", "place").with_row_index("row")
    slots = merge.shards[shard].read_table("slots", ["document", "block", "kind"]).with_row_index("row")
    slots = looked_up(slots.filter(pl.col.kind != "run"), document=merge.document_numbers(shard))
    blocks = slots.select("row", hash="block", place=TITLE_OF_DOCUMENT)
    for topic, rows in ("sentences", sentences), ("blocks", blocks):
        rows = rows.drop_nulls().with_columns(shard=pl.lit(shard, pl.UInt32))
        merge.to_partitions.send_by_hash(topic, shard, rows)


def find_repeats(merge: Merge, partition: int) -> None:
    for topic in "sentences", "blocks":
        rows = merge.to_partitions.receive(topic, partition)
        repeats = rows.filter(pl.col.place != pl.col.place.min().over("hash"))
        merge.to_shards.send(topic, partition, repeats.select("row"), repeats["shard"])


def drop_repeats(merge: Merge, shard: int) -> tuple[pl.Series, pl.DataFrame]:
    """The place of each of the shard's passages (null if it is left out), and the fields that stay."""
    passages = _passages(merge, shard)
    repeated_slots = merge.to_shards.receive("blocks", shard)["row"]
    fields, cells = (
        merge.shards[shard].read_table(table).filter(~pl.col.slot.is_in(repeated_slots.implode()))
        for table in ("fields", "cells")
    )
    is_sentence, is_title = passages["hash"].is_not_null(), passages["number"] == 0
    kept = (is_sentence | is_title).scatter(pl.concat([fields["passage"], cells["passage"]]), True)
    kept.scatter(merge.to_shards.receive("sentences", shard)["row"], False)
    places = passages.select(pl.when(kept).then("place")).to_series()
    fields = fields.with_columns(in_markup=~is_sentence.gather(fields["passage"]))
    return places, looked_up(fields, passage=places).drop_nulls().rename({"passage": "place"})


def _passages(merge: Merge, shard: int) -> pl.DataFrame:
    passages = merge.shards[shard].read_table("passages", ["document", "number", "hash"])
    passages = looked_up(passages, document=merge.document_numbers(shard))
    return passages.with_columns(place=TITLE_OF_DOCUMENT + pl.col.number)
