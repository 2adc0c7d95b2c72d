"""Hashes that stay the same across machines and versions, which Polars' own do not."""

import numpy as np
import polars as pl
from xxhash import xxh3_64_intdigest


def hash_texts(texts: pl.Series) -> np.ndarray:
    encoded = texts.fill_null("").cast(pl.Binary).to_list()
    return np.fromiter(map(xxh3_64_intdigest, encoded), np.uint64, len(texts))
