"""Words without their endings, so that "stars" and "starring" are one."""

import polars as pl
from Stemmer import Stemmer

# Irregular past forms that are also the stem of another verb: what was "found" was not "founded".
_PASTS = {"bound": "bind", "fell": "fall", "found": "find", "ground": "grind", "saw": "see", "wound": "wind"}


def stems(words: pl.Series) -> pl.Series:
    return pl.Series(Stemmer("english", 0).stemWords(words.replace(_PASTS).to_list()), dtype=pl.String)
