"""Classes whose label means something else in text, as the paper's Player finds athletes (section 7)."""

from collections.abc import Iterator

import polars as pl

from reader.syphon.corpus import Corpus
from reader.syphon.taxonomy import Taxonomy

_LEAST_OVERLAP = 0.2  # of a class's instances, the share that related classes should have too
_LEAST_DOCUMENTS = 3  # a name with fewer hits has had little chance to be called anything else
_LEAST_SAMPLE = 50  # instances, both of the class and of its ancestors


def ambiguity_warnings(corpus: Corpus, hits: pl.DataFrame, taxonomy: Taxonomy) -> Iterator[str]:
    """A warning for each class whose instances are rarely found for its ancestors or their other classes."""
    documents = corpus.hits.group_by("key").agg(pl.col("document").n_unique())
    known = hits.join(documents.filter(pl.col("document") >= _LEAST_DOCUMENTS), on="key", how="semi")
    members = {
        name: set(keys) for name, keys in known.group_by("category").agg("key").sort("category").rows()
    }
    lineages = {name: set(taxonomy.lineage(name)) for name in members}
    for name, own in members.items():
        above = lineages[name] - {name}
        if min(len(own), sum(len(members.get(ancestor, ())) for ancestor in above)) < _LEAST_SAMPLE:
            continue
        relatives = (other for other, lineage in lineages.items() if lineage & above and name not in lineage)
        overlap = len(set().union(*(own & members[other] for other in relatives))) / len(own)
        if overlap < _LEAST_OVERLAP:
            yield (
                f"{name} may be ambiguous: only {overlap:.0%} of its {len(own)} best-known instances are "
                f"also found for a class above or beside it. Give it a narrower label, or --skip {name}."
            )
