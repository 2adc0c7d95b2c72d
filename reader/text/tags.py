"""The Penn Treebank tags, as spaCy's English models write them."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

TAGS = (
    *("NN", "NNS", "NNP", "NNPS", "JJ", "JJR", "JJS", "CD", "FW"),
    *("VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "MD", "RB", "RBR", "RBS", "RP"),
    *("DT", "PDT", "PRP", "PRP$", "EX", "WDT", "WP", "WP$", "WRB", "IN", "TO", "CC", "POS", "UH"),
    *(".", ",", ":", "``", "''", "-LRB-", "-RRB-", "HYPH", "NFP", "$", "SYM", "LS", "ADD", "XX"),
)
TAG_TYPE = pl.Enum(TAGS)

Tags = NDArray[np.uint8]  # One row of TAGS for each token.


def tagged(tags: Tags, names: str) -> NDArray[np.bool_]:
    """Which tokens carry one of the space-separated tags."""
    found = np.zeros(len(tags), bool)
    for name in names.split():  # A few byte comparisons are quicker than one table look-up.
        found |= tags == TAGS.index(name)
    return found
