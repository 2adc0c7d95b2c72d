"""How the tasks of the merge pass rows to each other: one file a sender, one record batch a receiver."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import pyarrow as pa

from reader.index.folder import Folder


@dataclass(frozen=True)
class Exchange:
    folder: Folder
    senders: int
    receivers: int

    def send(self, topic: str, sender: int, rows: pl.DataFrame, to: pl.Series | np.ndarray) -> None:
        """Give each row to the receiver that `to` names. Rows keep their order."""
        receivers = np.asarray(to).astype(np.min_scalar_type(self.receivers))
        if (receivers[1:] < receivers[:-1]).any():
            rows = rows[np.argsort(receivers, kind="stable")]
        table = rows.rechunk().to_arrow()
        batch = table.to_batches()[0] if rows.height else pa.RecordBatch.from_pylist([], table.schema)
        sizes = np.bincount(receivers, minlength=self.receivers)
        sink = pa.BufferOutputStream()
        with pa.ipc.new_file(sink, batch.schema) as writer:
            for end, size in zip(sizes.cumsum(), sizes, strict=True):
                writer.write_batch(batch.slice(end - size, size))
        self.folder.write(f"{topic}-{sender}.arrow", memoryview(sink.getvalue()))

    def send_by_hash(self, topic: str, sender: int, rows: pl.DataFrame) -> None:
        """Receivers get ranges of the column `hash`, so its order does not depend on how many they are."""
        high = rows["hash"].to_numpy() >> np.uint64(32)
        self.send(topic, sender, rows, (high * np.uint64(self.receivers)) >> np.uint64(32))

    def receive(self, topic: str, receiver: int) -> pl.DataFrame:
        batches = []
        for sender in range(self.senders):
            path = self.folder.file(f"{topic}-{sender}.arrow")
            opened = (
                pa.memory_map(path) if self.folder.is_local else self.folder.fs.open(path, cache_type="none")
            )
            with opened as file:
                batches.append(pa.ipc.open_file(file).get_batch(receiver))
        return pl.DataFrame(pa.Table.from_batches(batches).combine_chunks())
