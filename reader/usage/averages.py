"""Averages of word vectors."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontology.arrays import Floats, Ints

STEPS = np.float32(250)  # few parts of a unit vector pass a half, so they fit a byte

Bytes = NDArray[np.int8]


def averages(groups: Ints, members: Ints, shape: tuple[int, int]) -> csr_array:
    """The matrix that averages each group's members."""
    share = 1 / np.bincount(groups)[groups].astype(np.float32)
    return csr_array((share, (groups, members)), shape)


def unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), np.finfo(np.float32).eps)


def packed(vectors: Floats) -> Bytes:
    return np.rint(vectors * STEPS).clip(-127, 127).astype(np.int8)
