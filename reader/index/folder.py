"""A folder on any fsspec file system, whose files appear whole or not at all."""

import io
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any, Self

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
from fsspec import AbstractFileSystem
from fsspec.implementations.local import LocalFileSystem

from reader.corpus.files import Location, locate, spelled
from reader.output.files import replacing

_TEXT_LEVEL, _NUMBER_LEVEL = 3, 1  # of Zstandard. More effort makes only text smaller.


@dataclass(frozen=True)
class Folder:
    fs: AbstractFileSystem
    path: str
    lasting: bool = True
    """Whether its files must survive a power cut."""

    @classmethod
    def at(cls, location: Location) -> "Folder":
        return cls(*locate(location))

    def __truediv__(self, name: str) -> Self:
        return replace(self, path=self.file(name))

    def __str__(self) -> str:
        return spelled(self.fs, self.path)

    @property
    def is_local(self) -> bool:
        return isinstance(self.fs, LocalFileSystem)

    def file(self, name: str) -> str:
        return f"{self.path.rstrip('/')}/{name}"

    def has(self, name: str) -> bool:
        return self.fs.exists(self.file(name))

    def names(self) -> list[str]:
        try:
            paths = self.fs.ls(self.path, detail=False)
        except FileNotFoundError:
            return []
        return sorted(path.rstrip("/").rpartition("/")[2] for path in paths)

    def remove(self, name: str) -> None:
        if self.has(name):
            self.fs.rm(self.file(name), recursive=True)

    def keep_only(self, names: Iterable[str]) -> None:
        for name in set(self.names()).difference(names):
            self.remove(name)

    def clear(self) -> None:
        if self.fs.exists(self.path):
            self.fs.rm(self.path, recursive=True)

    @contextmanager
    def writing(self, name: str) -> Iterator[IO[bytes]]:
        if not self.is_local:
            # An object store shows an object only when its upload is complete.
            buffer = io.BytesIO()
            yield buffer
            self.fs.pipe_file(self.file(name), buffer.getvalue())
            return
        with replacing(Path(self.file(name)), self.lasting) as file:
            yield file

    def reading(self, name: str) -> Any:
        """A file to read parts of."""
        path = self.file(name)
        return pa.memory_map(path) if self.is_local else self.fs.open(path, cache_type="none")

    def write_json(self, name: str, value: Any) -> None:
        with self.writing(name) as file:
            file.write(json.dumps(value).encode())

    def read_json(self, name: str) -> Any:
        return json.loads(self.fs.cat_file(self.file(name)))

    def write_table(
        self, name: str, table: pl.DataFrame, *, packed: bool = False, group_rows: int | None = None
    ) -> None:
        """A table that stays is `packed`, to a third of its size. One that is read once is not worth it."""
        arrow = table.to_arrow()
        columns = table.get_columns() if packed else []
        levels = {own.name: _TEXT_LEVEL if own.dtype == pl.String else _NUMBER_LEVEL for own in columns}
        encodings = {column.name: own for column in columns if (own := _encoding(column))}
        # A column that cannot be null needs no definition levels, which are slow to write.
        fields = [field.with_nullable(arrow[field.name].null_count > 0) for field in arrow.schema]
        with self.writing(f"{name}.parquet") as file:
            pq.write_table(
                pa.table(arrow.columns, schema=pa.schema(fields)),
                file,
                row_group_size=group_rows,
                compression=dict.fromkeys(levels, "zstd") or "none",
                compression_level=levels or None,
                column_encoding=encodings or None,
                use_dictionary=False,
                write_statistics=False,
                write_batch_size=2**16,
                max_rows_per_page=2**20,
            )

    def read_arrow(self, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        with self.reading(f"{name}.parquet") as file:
            return pq.ParquetFile(file).read(columns, use_threads=False)

    def read_range(self, name: str, start: int, stop: int, columns: Sequence[str] | None = None) -> pa.Table:
        """Only the row groups that hold these rows are read."""
        with self.reading(f"{name}.parquet") as file:
            size = _group_rows(table := pq.ParquetFile(file))
            groups = range(start // size, -(-stop // size))
            return table.read_row_groups(groups, columns, use_threads=False).slice(start % size, stop - start)

    def read_rows(self, name: str, rows: np.ndarray) -> pa.Table:
        with self.reading(f"{name}.parquet") as file:
            size = _group_rows(table := pq.ParquetFile(file))
            groups, positions = np.unique(rows // size, return_inverse=True)
            return table.read_row_groups(groups.tolist(), use_threads=False).take(
                positions * size + rows % size
            )

    def read_table(self, name: str, columns: Sequence[str] | None = None) -> pl.DataFrame:
        return pl.DataFrame(self.read_arrow(name, columns)).rechunk()

    def scan_table(self, name: str) -> pl.LazyFrame:
        path = self.file(f"{name}.parquet")
        # Polars' own clients for object stores would not share fsspec's settings and credentials.
        source = path if self.is_local else self.fs.cat_file(path)
        return pl.scan_parquet(source, glob=False, hive_partitioning=False)


def _group_rows(table: pq.ParquetFile) -> int:
    return max(table.metadata.row_group(0).num_rows if table.num_row_groups else 0, 1)


def _encoding(column: pl.Series) -> str | None:
    """That which suits Zstandard best. Most integers are row numbers, whose high bytes are all alike."""
    if column.dtype.is_integer():
        return "DELTA_BINARY_PACKED" if column.is_sorted() else "BYTE_STREAM_SPLIT"
    return "DELTA_LENGTH_BYTE_ARRAY" if column.dtype == pl.String else None
