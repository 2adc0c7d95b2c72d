"""The contexts of names and of pairs, which the merge partitions by the hash of their text."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import pyarrow as pa

from ontology.arrays import changes
from ontology.hashing import hash_texts
from ontology.notes import DOCUMENT_SHIFT
from reader.index.arrays import count_in_runs, looked_up, rank_hashes, stable_order, tally
from reader.index.plan import Merge

_LEFT_OUT = 2**64 - 1


@dataclass(frozen=True)
class ContextKind:
    table: str
    texts: str
    arguments: tuple[str, ...]
    distinct: str  # the column of `texts` that counts distinct arguments


OF_NAMES = ContextKind("contexts", "context_texts", ("name",), "names")
OF_PAIRS = ContextKind("pairs", "pair_texts", ("first", "second"), "pairs")
CONTEXT_KINDS = OF_NAMES, OF_PAIRS


def in_hash_order(kind: ContextKind, notes: pl.DataFrame, texts: pl.Series) -> dict[str, pl.DataFrame]:
    """A shard's two tables, sorted once so that every merge only has to cut them.

    Each text counts its `rows`, which lie in the same order, and by passage within one context.
    """
    hashes = hash_texts(texts)
    ranks, examples = rank_hashes(hashes)
    contexts = ranks.take(notes["context"].to_numpy())
    rows = notes.select(*kind.arguments, passage="sentence")[stable_order(contexts, notes["sentence"])]
    distinct = {
        "hash": hashes[examples],
        "text": texts.rechunk().gather(examples),
        "rows": tally(contexts, len(examples)),
    }
    return {kind.table: rows, kind.texts: pl.DataFrame(distinct)}


def offer_contexts(merge: Merge, shard: int, kind: ContextKind, names: pl.Series, places: pl.Series) -> None:
    """Send each partition its rows, and say where their texts lie: it reads those from the shard itself."""
    exchange, folder = merge.to_partitions, merge.shards[shard]
    texts, rows = folder.read_table(kind.texts, ["hash", "rows"]), folder.read_table(kind.table)
    rows = looked_up(rows, passage=places.fill_null(_LEFT_OUT), **dict.fromkeys(kind.arguments, names))
    partitions = np.arange(merge.partitions + 1, dtype=np.uint64)
    bounds = exchange.receivers_of(texts["hash"]).searchsorted(partitions)
    exchange.send(
        kind.texts, shard, pl.DataFrame({"start": bounds[:-1], "stop": bounds[1:]}), partitions[:-1]
    )
    row_bounds = np.append(0, texts["rows"].to_numpy().cumsum(dtype=np.int64))[bounds]
    exchange.send_slices(kind.table, shard, rows.rename({"passage": "place"}).to_arrow(), row_bounds)


def count_contexts(merge: Merge, partition: int, kind: ContextKind) -> int:
    """Publish a partition's contexts that have two or more arguments, and return how many they are."""
    ranges = zip(merge.shards, merge.to_partitions.receive(kind.texts, partition).iter_rows(), strict=True)
    texts = pa.concat_tables(shard.read_range(kind.texts, start, stop) for shard, (start, stop) in ranges)
    ranks, examples = rank_hashes(texts["hash"].to_numpy())
    sizes = texts["rows"].to_numpy()
    rows = pl.DataFrame(merge.to_partitions.receive_arrow(kind.table, partition))
    is_repeated = (tally(ranks, len(examples), sizes) > 1).take(ranks).repeat(sizes)
    rows = rows.with_columns(context=ranks.repeat(sizes)).filter(is_repeated, pl.col.place != _LEFT_OUT)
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
    found = texts["text"].filter(tally(wanted, len(ranks)) > 0)
    shared = {"text": found.take(rank_hashes(wanted)[0]), kind.distinct: distinct.compress(is_shared)}
    merge.publish(kind.texts, partition, pl.DataFrame(shared).with_row_index("context"))
    return int(is_shared.sum())
