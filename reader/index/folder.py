"""A folder on any fsspec file system, whose files appear whole or not at all."""

import io
import json
import os
import uuid
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl
from fsspec import AbstractFileSystem
from fsspec.implementations.local import LocalFileSystem

from reader.corpus.files import locate, spelled

UNFINISHED = ".unfinished"


@dataclass(frozen=True)
class Folder:
    fs: AbstractFileSystem
    path: str

    @classmethod
    def at(cls, location: str | os.PathLike[str]) -> "Folder":
        return cls(*locate(location))

    def __truediv__(self, name: object) -> "Folder":
        return Folder(self.fs, self.file(name))

    def __str__(self) -> str:
        return spelled(self.fs, self.path)

    @property
    def is_local(self) -> bool:
        return isinstance(self.fs, LocalFileSystem)

    def file(self, name: object) -> str:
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

    def write(self, name: str, content: bytes | memoryview) -> None:
        if self.is_local:
            os.makedirs(self.path, exist_ok=True)
            draft = self.file(f"{name}.{uuid.uuid4().hex}{UNFINISHED}")
            self.fs.pipe_file(draft, content)
            os.replace(draft, self.file(name))
        else:
            # An object store shows an object only when its upload is complete.
            self.fs.pipe_file(self.file(name), bytes(content))

    def write_json(self, name: str, value: Any) -> None:
        self.write(name, json.dumps(value, indent=1).encode())

    def read_json(self, name: str) -> Any:
        return json.loads(self.fs.cat_file(self.file(name)))

    def write_table(self, name: str, table: pl.DataFrame, rows_per_group: int | None = None) -> None:
        buffer = io.BytesIO()
        table.write_parquet(buffer, compression="lz4", statistics=False, row_group_size=rows_per_group)
        self.write(f"{name}.parquet", buffer.getbuffer())

    def read_table(self, name: str, columns: Sequence[str] | None = None) -> pl.DataFrame:
        table = self.scan_table(name)
        return (table.select(columns) if columns else table).collect(engine="in-memory").rechunk()

    def scan_table(self, *parts: str) -> pl.LazyFrame:
        paths = [self.file(f"{part}.parquet") for part in parts]
        if self.is_local:
            return pl.scan_parquet(paths, glob=False, hive_partitioning=False)
        # Polars' own clients would not share fsspec's settings and credentials.
        return pl.scan_parquet([self.fs.cat_file(path) for path in paths])
