"""Reading numbers and strings out of a buffer of bytes without copying it."""

import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import NDArray

from ontology.arrays import Ints

_LOW_BYTES = np.array([256**count - 1 for count in range(9)], np.uint64)


def words_of(data: NDArray[np.uint8]) -> NDArray[np.uint64]:
    """For each offset, the eight bytes from there on as one number, the first byte lowest."""
    return np.ndarray(len(data) - 7, "<u8", data, strides=(1,))


def slices(data: NDArray[np.uint8], starts: Ints, ends: Ints) -> pl.Series:
    """The UTF-8 strings at these byte ranges, which end at least 12 bytes before the data does.

    Nothing is copied: an Arrow string view is a length and then 12 bytes, either the text padded with
    zeros or its first four bytes, a buffer's number and an offset.
    """
    words, length = words_of(data), ends - starts
    views = np.empty((len(starts), 2), np.uint64)
    prefix = words[starts] & _LOW_BYTES[np.minimum(length, 4)]
    views[:, 0] = length.astype(np.uint64) | prefix << np.uint64(32)
    inline = words[starts + 4] & _LOW_BYTES.take(length - 4, mode="clip")
    views[:, 1] = np.where(length <= 12, inline, starts.astype(np.uint64) << np.uint64(32))
    buffers = [None, pa.py_buffer(views), pa.py_buffer(data)]
    return pl.Series("text", pa.Array.from_buffers(pa.string_view(), len(starts), buffers))
