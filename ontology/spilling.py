"""Large arrays and tables that a run reads again and again are kept in files, and mapped into memory.

The process then holds only the parts that are in use. The system caches the rest while it has room.
"""

import mmap
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, TypeVar
from weakref import ref

import numpy as np
import polars as pl
import pyarrow as pa
from scipy.sparse import csc_array, csr_array

from ontology.arrays import compacted

FEWEST_BYTES = 2**22  # less is not worth a file
_RELEASE_SECONDS = 0.25

Value = TypeVar("Value")


class _Spill:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._maps: list[ref[mmap.mmap]] = []

    def kept(self, value: Any) -> Any:
        match value:
            case np.ndarray() if value.nbytes >= FEWEST_BYTES and not _is_mapped(value):
                return np.frombuffer(self._mapped(value), value.dtype).reshape(value.shape)
            case pl.DataFrame() if value.estimated_size() >= FEWEST_BYTES:
                table = compacted(value).to_arrow(compat_level=pl.CompatLevel.newest())
                return pl.DataFrame(pa.ipc.open_file(pa.py_buffer(self._mapped(table))).read_all())
            case pl.Series():
                return self.kept(value.to_frame()).to_series()
            case csr_array() | csc_array():
                value.data, value.indices = self.kept(value.data), self.kept(value.indices)
            case list():
                return [*map(self.kept, value)]
        return value

    def release(self) -> None:
        """Nothing is lost: a page that is read again comes back from the cache or the file."""
        for own in (reference() for reference in self._maps):
            if own is not None and hasattr(own, "madvise"):  # not on Windows
                own.madvise(mmap.MADV_DONTNEED)
        pa.default_memory_pool().release_unused()

    def _mapped(self, value: np.ndarray | pa.Table) -> mmap.mmap:
        with TemporaryFile(dir=self._folder) as file:
            if isinstance(value, np.ndarray):
                file.write(np.ascontiguousarray(value).data)
            else:
                with pa.ipc.new_file(file, value.schema) as writer:
                    writer.write_table(value)
            file.flush()
            self._maps.append(ref(mapped := mmap.mmap(file.fileno(), 0)))
        return mapped


_SPILL: ContextVar[_Spill | None] = ContextVar("spill", default=None)


@contextmanager
def spilling_to(folder: Path) -> Iterator[None]:
    """The files have no names, so they go when their arrays do, even if the process is killed."""
    spill, finished = _Spill(folder), threading.Event()

    def release() -> None:
        while not finished.wait(_RELEASE_SECONDS):
            spill.release()

    threading.Thread(target=release, daemon=True).start()
    token = _SPILL.set(spill)
    try:
        yield
    finally:
        _SPILL.reset(token)
        finished.set()


def spilled(value: Value) -> Value:
    """The same array, table or list of them: on disk if it is large, and within `spilling_to`."""
    return spill.kept(value) if (spill := _SPILL.get()) else value


def spill_fields(holder: object) -> None:
    """Once, when it is complete."""
    fields = vars(holder)
    for name in fields:
        fields[name] = spilled(fields[name])


def _is_mapped(array: Any) -> bool:
    while isinstance(array, np.ndarray):
        array = array.base
    return isinstance(array, memoryview) and isinstance(array.obj, mmap.mmap)
