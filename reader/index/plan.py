"""What every task of one merge knows."""

from dataclasses import dataclass

import polars as pl

from reader.index.exchange import Exchange
from reader.index.folder import Folder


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
        (self.scratch / topic).write_table(str(task), rows)

    def take_up(self, topic: str, task: int) -> pl.DataFrame:
        return (self.scratch / topic).read_table(str(task))

    def publish(self, table: str, part: int, rows: pl.DataFrame) -> None:
        (self.tables / table).write_table(str(part), rows, packed=True)
