"""How the tasks of the merge pass rows to each other: one file a sender, one record batch a receiver."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import pyarrow as pa

from reader.index.arrays import Column
from reader.index.folder import Folder


@dataclass(frozen=True)
class Exchange:
    folder: Folder
    senders: int
    receivers: int

    def send(self, topic: str, sender: int, rows: pl.DataFrame, to: Column) -> None:
        """Give each row to the receiver that `to` names. Rows keep their order."""
        receivers = np.asarray(to).astype(np.min_scalar_type(self.receivers))
        if (receivers[1:] < receivers[:-1]).any():
            order = np.argsort(receivers, kind="stable")
            rows, receivers = rows[order], receivers.take(order)
        bounds = receivers.searchsorted(np.arange(self.receivers + 1, dtype=receivers.dtype))
        table = rows.rechunk().to_arrow()
        batches = table.combine_chunks().to_batches() or [pa.RecordBatch.from_pylist([], table.schema)]
        with (
            self.folder.writing(f"{topic}-{sender}.arrow") as file,
            pa.ipc.new_file(file, table.schema) as writer,
        ):
            for start, stop in zip(bounds, bounds[1:], strict=False):
                writer.write_batch(batches[0].slice(start, stop - start))

    def send_by_hash(self, topic: str, sender: int, rows: pl.DataFrame) -> None:
        self.send(topic, sender, rows, self.receivers_of(rows["hash"]))

    def receivers_of(self, hashes: Column) -> np.ndarray:
        """Receivers get ranges of hashes, so the order of hashes does not depend on how many they are."""
        return ((np.asarray(hashes) >> 32) * np.uint64(self.receivers)) >> 32

    def receive(self, topic: str, receiver: int) -> pl.DataFrame:
        return pl.DataFrame(self.receive_arrow(topic, receiver).combine_chunks())

    def receive_arrow(self, topic: str, receiver: int) -> pa.Table:
        batches = []
        for sender in range(self.senders):
            with self.folder.reading(f"{topic}-{sender}.arrow") as file:
                batches.append(pa.ipc.open_file(file).get_batch(receiver))
        return pa.Table.from_batches(batches)
