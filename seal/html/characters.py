"""Classes of ASCII characters, for whole columns of bytes."""

import numpy as np
from numpy.typing import NDArray

from ontology.arrays import Flags

_LOWER_CASE_BIT = np.uint8(0x20)


def is_digit(data: NDArray[np.uint8]) -> Flags:
    return _is_between(data, "0", "9")


def is_lower(data: NDArray[np.uint8]) -> Flags:
    return _is_between(data, "a", "z")


def is_upper(data: NDArray[np.uint8]) -> Flags:
    return _is_between(data, "A", "Z")


def is_letter(data: NDArray[np.uint8]) -> Flags:
    return is_lower(data | _LOWER_CASE_BIT)


def _is_between(data: NDArray[np.uint8], first: str, last: str) -> Flags:
    """One comparison does for both ends, since a byte below `first` wraps round to a large one."""
    return data - np.uint8(ord(first)) <= ord(last) - ord(first)
