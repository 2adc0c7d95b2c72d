"""The contexts of names and of pairs, which the merge partitions by the hash of their text."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import pyarrow as pa

from ontology.arrays import changes, stable_order
from ontology.hashing import hash_texts
from ontology.notes import DOCUMENT_SHIFT
from reader.index.arrays import count_in_runs, looked_up, rank_hashes, tally
from reader.index.plan import Merge

_PREFIX_SHIFT = 48  # leaves the 16 highest bits of a hash, which are enough to choose a partition


@dataclass(frozen=True)
class ContextKind:
    table: str
    texts: str
    arguments: tuple[str, ...]
    distinct: str  # the column of `texts` that counts distinct arguments


OF_NAMES = ContextKind("contexts", "context_texts", ("name",), "names")
OF_PAIRS = ContextKind("pairs", "pair_texts", ("first", "second"), "pairs")


def in_hash_order(notes: pl.DataFrame, texts: pl.Series, by: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The notes in the order of the text, and their distinct contexts sorted so that a merge only cuts them.

    A whole hash would take more room than its text, so only its `prefix` is kept.
    """
    hashes = hash_texts(texts)
    ranks, examples = rank_hashes(hashes)
    rows = looked_up(notes, context=pl.Series(ranks))[stable_order(notes[by])]
    prefixes = (hashes[examples] >> _PREFIX_SHIFT).astype(np.uint32)
    return rows, pl.DataFrame({"prefix": prefixes, "text": texts.rechunk().gather(examples)})


def offer_name_contexts(merge: Merge, shard: int, names: pl.Series, places: pl.Series) -> None:
    folder = merge.shards[shard]
    rows, mentions = folder.read_table("contexts"), folder.read_table("mentions", ["name", "passage"])
    mentions = mentions.select(name=names.gather(mentions["name"]), place=places.gather(mentions["passage"]))
    offer_contexts(merge, shard, OF_NAMES, mentions[rows["mention"]].with_columns(rows["context"]))


def offer_contexts(merge: Merge, shard: int, kind: ContextKind, rows: pl.DataFrame) -> None:
    """Send each partition its rows, and say where their texts lie: it reads those from the shard itself."""
    exchange, rows = merge.to_partitions, rows.drop_nulls("place")
    prefixes = merge.shards[shard].read_table(kind.texts, ["prefix"])["prefix"].to_numpy()
    of_texts = exchange.receivers_of(prefixes.astype(np.uint64) << _PREFIX_SHIFT).astype(np.uint16)
    of_rows, partitions = of_texts.take(rows["context"]), np.arange(merge.partitions + 1)
    bounds = of_texts.searchsorted(partitions)
    ranges = {"start": bounds[:-1], "stop": bounds[1:], "rows": tally(of_rows, merge.partitions)}
    exchange.send(kind.texts, shard, pl.DataFrame(ranges), partitions[:-1])
    exchange.send(kind.table, shard, rows, of_rows)


def count_contexts(merge: Merge, partition: int, kind: ContextKind) -> int:
    """Publish a partition's contexts that have two or more arguments, and return how many they are."""
    start, stop, sizes = merge.to_partitions.receive(kind.texts, partition).cast(pl.Int64).to_numpy().T
    texts = pa.concat_tables(
        shard.read_range(kind.texts, first, last, ["text"])
        for shard, first, last in zip(merge.shards, start, stop, strict=True)
    )["text"]
    ranks, examples = rank_hashes(hash_texts(pl.Series(texts)))
    rows = pl.DataFrame(merge.to_partitions.receive_arrow(kind.table, partition))
    context = ranks.take(rows["context"].to_numpy() + (np.cumsum(stop - start) - stop).repeat(sizes))
    rows = rows.with_columns(context=context).filter((tally(context, len(examples)) > 1).take(context))
    keys = [rows[column].to_numpy() for column in ("context", *kind.arguments)]
    # A document lies within one shard, so after a stable sort its rows are still side by side.
    order = stable_order(*keys)
    keys, places = [key.take(order) for key in keys], rows["place"].to_numpy().take(order)
    opens = changes(*keys)
    starts = np.flatnonzero(opens)
    documents = count_in_runs(opens | changes(places >> DOCUMENT_SHIFT), starts)
    contexts, *arguments = (key.take(starts) for key in keys)
    distinct = tally(contexts, len(examples))
    is_shared = distinct > 1
    numbers = np.cumsum(is_shared, dtype=np.uint32) - np.uint32(1)
    counts = pl.DataFrame(dict(zip(kind.arguments, arguments, strict=True))).with_columns(
        context=numbers.take(contexts), count=documents, place=np.minimum.reduceat(places, starts)
    )
    merge.publish(kind.table, partition, counts.filter(is_shared.take(contexts)))
    wanted = examples.compress(is_shared)
    # Filtering first spares copying the many texts that are dropped.
    found = texts.filter(tally(wanted, len(ranks)) > 0)
    shared = {"text": found.take(rank_hashes(wanted)[0]), kind.distinct: distinct.compress(is_shared)}
    merge.publish(kind.texts, partition, pl.DataFrame(shared).with_row_index("context"))
    return int(is_shared.sum())
