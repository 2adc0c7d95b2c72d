"""The merge's work on the contexts of names and of pairs, which it partitions by the hash of their text."""

from dataclasses import dataclass

import polars as pl

from reader.index.plan import PLACES_PER_DOCUMENT, Merge, looked_up


@dataclass(frozen=True)
class ContextKind:
    table: str
    texts: str
    arguments: tuple[str, ...]
    distinct: str  # the column of `texts` that counts distinct arguments


CONTEXT_KINDS = (
    ContextKind("contexts", "context_texts", ("name",), "names"),
    ContextKind("pairs", "pair_texts", ("first", "second"), "pairs"),
)


def offer_contexts(merge: Merge, shard: int, kind: ContextKind, names: pl.Series, places: pl.Series) -> None:
    texts = merge.shards[shard].read_table(kind.texts)
    rows = merge.shards[shard].read_table(kind.table)
    rows = looked_up(rows, context=texts["hash"], passage=places, **dict.fromkeys(kind.arguments, names))
    rows = rows.drop_nulls().rename({"context": "hash", "passage": "place"})
    merge.to_partitions.send_by_hash(kind.table, shard, rows)
    merge.to_partitions.send_by_hash(kind.texts, shard, texts)


def count_contexts(merge: Merge, partition: int, kind: ContextKind) -> int:
    """Count a partition's contexts, and return how many were seen with two or more arguments."""
    rows = merge.to_partitions.receive(kind.table, partition)
    rows = rows.filter(pl.col.hash.is_duplicated()).sort("hash", *kind.arguments, "place")
    opens = pl.any_horizontal(_changes(pl.col(column)) for column in ("hash", *kind.arguments))
    new_document = opens | _changes(pl.col.place // PLACES_PER_DOCUMENT)
    counted = rows.with_columns(opens=opens).filter(new_document)
    end = pl.col.row.shift(-1, fill_value=counted.height)
    counts = counted.with_row_index("row").filter("opens").with_columns(count=end - pl.col.row)
    sizes = counts["hash"].rle().struct.unnest()
    counts = counts.filter(sizes["len"].gather(counts["hash"].rle_id()) > 1)
    texts = merge.to_partitions.receive(kind.texts, partition)
    kept = sizes.filter(pl.col.len > 1).select(pl.col.len.alias(kind.distinct), hash="value")
    texts = texts.join(kept, on="hash").unique("hash").sort("hash").with_row_index("context")
    counts = counts.select(*kind.arguments, context=pl.col.hash.rle_id(), count="count", place="place")
    merge.set_aside(kind.table, partition, counts)
    merge.set_aside(kind.texts, partition, texts.select("context", "text", kind.distinct))
    return texts.height


def publish_contexts(merge: Merge, partition: int, kind: ContextKind, first_number: int) -> None:
    for table in kind.table, kind.texts:
        merge.publish(
            table, partition, merge.take_up(table, partition).with_columns(pl.col.context + first_number)
        )


def _changes(column: pl.Expr) -> pl.Expr:
    return column.ne_missing(column.shift())
