"""Large arrays and tables that a run reads again and again are kept in files, and mapped into memory.

The process then holds only the parts that are in use. The system caches the rest while it has room.
"""

import mmap
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Any, TypeVar
from weakref import ref

import numpy as np
import polars as pl
import psutil
import pyarrow as pa
from scipy.sparse import csc_array, csr_array

from ontology.arrays import compacted

FEWEST_BYTES = 2**22  # less is not worth a file
_MOST_FILES = 200 if sys.platform == "darwin" else 900  # a map keeps its file open, of 256 or 1,024 allowed
_GROWTH_BYTES = 2**29  # when the process has grown by so much, it hands back what it can
_WATCH_SECONDS = 0.02

Value = TypeVar("Value")


@dataclass
class _Spill:
    folder: Path
    maps: list[ref[mmap.mmap]] = field(default_factory=list)

    def in_use(self) -> list[mmap.mmap]:
        return [own for reference in self.maps if (own := reference()) is not None]

    def release(self) -> None:
        """Nothing is lost: a page that is read again comes back from the cache or the file."""
        for own in self.in_use() if hasattr(mmap, "MADV_DONTNEED") else ():  # not on Windows
            own.madvise(mmap.MADV_DONTNEED)
        pa.default_memory_pool().release_unused()
        pa.system_memory_pool().release_unused()  # also the gaps that NumPy's arrays left

    def watch(self, finished: threading.Event) -> None:
        process = psutil.Process()
        lowest = process.memory_info().rss
        while not finished.wait(_WATCH_SECONDS):
            lowest = min(lowest, resident := process.memory_info().rss)
            if resident > lowest + _GROWTH_BYTES:
                self.release()
                lowest = process.memory_info().rss


_SPILL: ContextVar[_Spill | None] = ContextVar("spill", default=None)


@contextmanager
def spilling_to(folder: Path) -> Iterator[None]:
    """Outside it, all stays in memory. The files have no names, so they go even if the process is killed."""
    spill, finished = _Spill(folder), threading.Event()
    threading.Thread(target=spill.watch, args=[finished], daemon=True).start()
    token = _SPILL.set(spill)
    try:
        yield
    finally:
        _SPILL.reset(token)
        finished.set()


class _File(SpooledTemporaryFile):
    """In memory while it is small."""

    def __init__(self) -> None:
        spill = _SPILL.get()
        self._spill = spill if spill and len(spill.in_use()) < _MOST_FILES else None
        super().__init__(FEWEST_BYTES if self._spill else 0, dir=str(spill.folder) if spill else None)

    def content(self) -> mmap.mmap | bytes:
        """All that was written, mapped if it is on disk. This closes the file."""
        with self:
            if self._spill and self.tell() > FEWEST_BYTES:
                self.flush()
                self._spill.maps.append(ref(mapped := mmap.mmap(self.fileno(), 0)))
                return mapped
            self.seek(0)
            return self.read()


class Spool:
    """Joins tables of one schema as they come. Each stays a chunk, so the result is for reading in order."""

    def __init__(self) -> None:
        self._file = _File()
        self._writer: pa.RecordBatchStreamWriter | None = None

    def add(self, table: pl.DataFrame) -> None:
        arrow = compacted(table).to_arrow(compat_level=pl.CompatLevel.newest())
        self._writer = self._writer or pa.ipc.new_stream(self._file, arrow.schema)
        self._writer.write_table(arrow)

    def joined(self) -> pl.DataFrame:
        assert self._writer
        self._writer.close()  # with no rows, only this writes the schema
        batches = pa.ipc.open_stream(pa.py_buffer(self._file.content()))
        return pl.concat([*map(pl.DataFrame, batches)] or [pl.DataFrame(batches.schema.empty_table())])


def spooled(tables: Iterable[pl.DataFrame]) -> pl.DataFrame:
    spool = Spool()
    for table in tables:
        spool.add(table)
    return spool.joined()


def spooled_arrays(blocks: Iterable[Sequence[np.ndarray]]) -> list[np.ndarray]:
    """Joins arrays from their pieces as they come. Each block has a piece of every array."""
    unread = iter(blocks)
    first = next(unread)
    files, empty = [_File() for _ in first], [piece[:0].copy() for piece in first]
    for block in chain([first], unread):
        for file, piece, like in zip(files, block, empty, strict=True):
            file.write(np.ascontiguousarray(piece, like.dtype).ravel().data)
    return [
        np.frombuffer(file.content(), like.dtype).reshape(-1, *like.shape[1:])
        for file, like in zip(files, empty, strict=True)
    ]


def spooled_numbers(tables: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """Of tables with no text and no null. Each column is in one piece."""
    unread = iter(tables)
    first = next(unread)
    arrays = spooled_arrays([column.to_numpy() for column in table] for table in chain([first], unread))
    return pl.DataFrame(dict(zip(first.columns, arrays, strict=True)))


def spilled(value: Value) -> Value:
    """The same array, table, or list or dict of them, on disk if it is large."""
    return _spilled(value) if _SPILL.get() else value


def spill_fields(holder: object) -> None:
    """Spill each of its attributes. Call it once, when they are all set."""
    fields = vars(holder)
    for name in fields:
        fields[name] = spilled(fields[name])


def _spilled(value: Any) -> Any:
    match value:
        case np.ndarray() if value.nbytes > FEWEST_BYTES and not _is_mapped(value):
            return spooled_arrays([[value]])[0]
        case pl.Series() if value.estimated_size() > FEWEST_BYTES:
            return spooled([value.to_frame()]).to_series()
        case pl.DataFrame():
            return pl.DataFrame([*map(_spilled, value)])
        case csr_array() | csc_array():
            value.data, value.indices, value.indptr = map(_spilled, (value.data, value.indices, value.indptr))
        case list():
            return [*map(_spilled, value)]
        case dict():
            return {key: _spilled(own) for key, own in value.items()}
    return value.rechunk() if isinstance(value, pl.Series) else value


def _is_mapped(array: Any) -> bool:
    while isinstance(array, np.ndarray):
        array = array.base
    return isinstance(array, memoryview) and isinstance(array.obj, mmap.mmap)
