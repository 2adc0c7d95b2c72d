"""Words without their endings, so that "stars" and "starring" are one."""

import polars as pl
from Stemmer import Stemmer


def stems(words: pl.Series) -> pl.Series:
    return pl.Series(Stemmer("english", 0).stemWords(words.to_list()), dtype=pl.String)
