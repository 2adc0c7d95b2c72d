"""The documents that call a name by a category's label, where that shows one sense of the name."""

import polars as pl

from ontology.model import Ontology
from reader.syphon.patterns import PATTERN_SETS
from reader.text.labels import match_labels

_FEWEST_DOCUMENTS = 3
_LEAST_SHARE = 0.2  # of the documents that call the name by any category's label


def namings(ontology: Ontology, hits: pl.LazyFrame) -> pl.DataFrame:
    """`name`, `category` and `document`, from rows of the index's `hearst` table."""
    is_reliable = pl.col("pattern").cast(pl.String).is_in(PATTERN_SETS["reliable"])
    hits = hits.filter(is_reliable).select("name", "label", "document")
    called = match_labels(hits.collect(), ontology.categories).select("name", "category", "document").unique()
    documents = pl.len().over("name", "category")
    return called.filter(
        documents >= _FEWEST_DOCUMENTS, documents >= _LEAST_SHARE * pl.len().over("name")
    ).sort(pl.all())
