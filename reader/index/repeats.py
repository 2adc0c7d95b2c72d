"""Sentences and blocks that occur more than once stay only in the first document that has them."""

import polars as pl

from reader.index.plan import PLACES_PER_DOCUMENT, Merge, looked_up


def offer_passages(merge: Merge, shard: int) -> None:
    sentences = _places(merge, shard).with_row_index("row").drop_nulls()
    slots = _slots(merge, shard).select("block", "kind", "document").with_row_index("row")
    blocks = slots.filter(pl.col.kind != "run").drop_nulls().select("row", hash="block", place="document")
    for topic, rows in ("sentences", sentences), ("blocks", blocks):
        merge.to_partitions.send_by_hash(topic, shard, rows.with_columns(shard=pl.lit(shard, pl.UInt32)))


def find_repeats(merge: Merge, partition: int) -> None:
    for topic in "sentences", "blocks":
        rows = merge.to_partitions.receive(topic, partition)
        repeats = rows.filter(pl.col.place != pl.col.place.min().over("hash"))
        merge.to_shards.send(topic, partition, repeats.select("row"), repeats["shard"])


def drop_repeats(merge: Merge, shard: int) -> tuple[pl.Series, pl.DataFrame]:
    """The place of each of the shard's passages (null if it is left out), and the fields that stay."""
    passages = _places(merge, shard)
    repeated_slots = merge.to_shards.receive("blocks", shard)["row"]
    fields = merge.shards[shard].read_table("fields").filter(~pl.col.slot.is_in(repeated_slots.implode()))
    kept = (
        passages["hash"].is_not_null().to_numpy()
        | (passages["place"] % PLACES_PER_DOCUMENT).eq_missing(0).to_numpy()
    )
    kept[fields["passage"].to_numpy()] = True
    kept[merge.to_shards.receive("sentences", shard)["row"].to_numpy()] = False
    places = passages.select(pl.when(pl.Series(kept, dtype=pl.Boolean)).then("place")).to_series()
    return places, looked_up(fields, passage=places).drop_nulls().rename({"passage": "place"})


def _places(merge: Merge, shard: int) -> pl.DataFrame:
    passages = merge.shards[shard].read_table("passages", ["document", "number", "hash"])
    passages = looked_up(passages, document=merge.document_numbers(shard))
    return passages.select(
        "hash", place=pl.col.document.cast(pl.UInt64) * PLACES_PER_DOCUMENT + pl.col.number
    )


def _slots(merge: Merge, shard: int) -> pl.DataFrame:
    slots = merge.shards[shard].read_table("slots", ["document", "block", "kind"])
    return looked_up(slots, document=merge.document_numbers(shard))
