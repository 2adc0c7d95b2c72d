"""What every task of one merge knows."""

from dataclasses import dataclass

import polars as pl

from reader.index.exchange import Exchange
from reader.index.folder import Folder

PLACES_PER_DOCUMENT = 2**32


@dataclass(frozen=True)
class Merge:
    """Tasks alternate between shards and partitions; a partition is a range of hashes or of documents."""

    shards: list[Folder]
    partitions: int
    documents: int
    scratch: Folder
    tables: Folder

    @property
    def to_partitions(self) -> Exchange:
        return Exchange(self.scratch / "to-partitions", len(self.shards), self.partitions)

    @property
    def to_shards(self) -> Exchange:
        return Exchange(self.scratch / "to-shards", self.partitions, len(self.shards))

    @property
    def among_partitions(self) -> Exchange:
        return Exchange(self.scratch / "among-partitions", self.partitions, self.partitions)

    @property
    def numbering(self) -> Exchange:
        """Tells each shard the index's number for each of its documents."""
        return Exchange(self.scratch, 1, len(self.shards))

    def document_numbers(self, shard: int) -> pl.Series:
        """Null for a document that is skipped, a copy, or no longer in the corpus."""
        return self.numbering.receive("documents", shard)["document"]

    def set_aside(self, topic: str, task: int, rows: pl.DataFrame) -> None:
        """Keep rows for the same shard's or partition's next task."""
        Exchange(self.scratch / f"{topic}-{task}", 1, 1).send(
            topic, 0, rows, pl.zeros(rows.height, eager=True)
        )

    def take_up(self, topic: str, task: int) -> pl.DataFrame:
        return Exchange(self.scratch / f"{topic}-{task}", 1, 1).receive(topic, 0)

    def publish(self, table: str, part: int, rows: pl.DataFrame) -> None:
        (self.tables / table).write_table(str(part), rows)


def looked_up(rows: pl.DataFrame, **lookups: pl.Series) -> pl.DataFrame:
    """Replace each named column of row numbers by the values that those rows have in its lookup."""
    return rows.with_columns(values.gather(rows[column]).alias(column) for column, values in lookups.items())
