"""A trained micro-reader: arrays and a table, which a run stores as they are."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, is_dataclass
from typing import Any, get_type_hints

import numpy as np
import polars as pl

from ontology.arrays import Floats, Ints, rows_of
from reader.usage.vectors import WordVectors


@dataclass(frozen=True)
class Table:
    """Rows of numbers for sorted keys, and a last row for any other key."""

    keys: Ints
    rows: Floats

    @classmethod
    def of(cls, keys: Ints, rows: Floats) -> "Table":
        return cls(keys, np.vstack([rows, np.zeros(rows.shape[1], rows.dtype)]))

    def at(self, keys: Ints) -> Floats:
        return self.rows.take(rows_of(self.keys, keys), axis=0).astype(np.float32)


@dataclass(frozen=True)
class TypeWeights:
    """A column for each class."""

    of_wording: Floats
    of_description: Floats
    of_topic: Floats
    of_surroundings: Floats


@dataclass(frozen=True)
class Model:
    vectors: WordVectors
    types: TypeWeights
    phrases: Table
    words: Table
    """As lexicon.py describes them."""
    paths: pl.DataFrame
    """PATHS"""

    def to_bytes(self) -> bytes:
        np.savez(file := io.BytesIO(), allow_pickle=False, **dict(_arrays(self, "model")))
        return file.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> "Model":
        with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
            return _restored(cls, arrays, "model")


def _arrays(part: Any, name: str) -> Iterator[tuple[str, Any]]:
    if is_dataclass(part):
        for field, value in vars(part).items():
            yield from _arrays(value, f"{name}.{field}")
    elif isinstance(part, pl.DataFrame):
        part.write_parquet(file := io.BytesIO())
        yield name, np.frombuffer(file.getvalue(), np.uint8)
    else:
        yield name, part


def _restored(kind: Any, arrays: Any, name: str) -> Any:
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(
            *(_restored(own, arrays, f"{name}.{field}") for field, own in get_type_hints(kind).items())
        )
    return pl.read_parquet(arrays[name].tobytes()) if kind is pl.DataFrame else arrays[name]
