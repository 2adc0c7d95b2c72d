"""Whole-column steps that the tokeniser, the tagger and the chunker share."""

import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import NDArray

from ontology.arrays import Ints

HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
"""2**64 over the golden ratio. A product with it has every bit of a number mixed into its high bits."""


def before(values: NDArray, distance: int = 1) -> NDArray:
    """For each place, the value that many places earlier; zero at the edge."""
    shifted = np.zeros_like(values)
    shifted[distance:] = values[:-distance]
    return shifted


def after(values: NDArray, distance: int = 1) -> NDArray:
    """For each place, the value that many places later; zero at the edge."""
    shifted = np.zeros_like(values)
    shifted[:-distance] = values[distance:]
    return shifted


def utf8_of(texts: pl.Series) -> tuple[NDArray[np.uint8], Ints]:
    """All the texts' bytes, and the offsets that divide them (one more than there are texts)."""
    array = texts.rechunk().to_arrow().cast(pa.large_string())
    _, offsets, data = array.buffers()
    bounds = np.frombuffer(offsets, np.int64)[array.offset : array.offset + len(array) + 1]
    return np.frombuffer(data, np.uint8)[bounds[0] : bounds[-1]], bounds - bounds[0]


def cut(data: NDArray[np.uint8], starts: Ints) -> pa.Array:
    """The text from each start up to the next, without copying."""
    offsets = np.append(starts, len(data)).astype(np.int64, copy=False)
    return pa.LargeStringArray.from_buffers(len(starts), pa.py_buffer(offsets), pa.py_buffer(data))


def encode(values: pa.Array) -> tuple[Ints, pl.Series]:
    """Each value's row among the distinct values, and those, in order of first appearance."""
    encoded = values.dictionary_encode()
    return encoded.indices.to_numpy(), pl.Series(encoded.dictionary)
