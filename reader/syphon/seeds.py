"""Seeds for the categories that have only labels (`run --auto-seed`)."""

import polars as pl

from ontology.model import Ontology
from ontology.notes import Notes
from reader.syphon.corpus import Corpus, class_terms
from reader.syphon.patterns import PATTERN_SETS
from reader.syphon.support import support

_LEAST_SCORE = 0.6
_LEAST_DOCUMENTS = 2


def auto_seeds(ontology: Ontology, index: Notes, most: int = 15) -> dict[str, list[str]]:
    """The surest instances, as the corpus spells them, of each category with no seeds in or under it.

    A category with no sure instance has an empty list. No name becomes a seed of two rival categories.
    """
    seeded = ontology.above(name for name in ontology.categories if ontology.members(name))
    seeds: dict[str, list[str]] = {
        name: [] for name, category in ontology.categories.items() if category.learn and name not in seeded
    }
    if not seeds:
        return seeds
    corpus = Corpus(index, PATTERN_SETS["reliable"])
    hits = corpus.instance_hits(class_terms(ontology))
    scores = support(corpus, hits.filter(pl.col("category").is_in(list(seeds))))
    sure = (
        scores.filter(pl.col("score") >= _LEAST_SCORE, pl.col("documents") >= _LEAST_DOCUMENTS)
        .join(corpus.names.select("key", "spelling"), on="key")
        .sort("score", "key", "category", descending=[True, False, False])
    )
    typed = [(name, seed) for name in ontology.categories for seed in ontology.members(name)]
    holders = _by_key(index, typed)
    refusers = _by_key(index, [(c.name, name) for c in ontology.categories.values() for name in c.negatives])
    for category, key, proper, spelling in sure.select("category", "key", "proper", "spelling").iter_rows():
        if (
            len(seeds[category]) < most
            and ontology.categories[category].admits(proper)
            and ontology.rivals(category).isdisjoint(holders.get(key, ()))
            and ontology.above([category]).isdisjoint(refusers.get(key, ()))
        ):
            seeds[category].append(spelling)
            holders.setdefault(key, set()).add(category)
    # A category that only groups others, such as "location", inherits better seeds than its own label finds.
    groups = {above for name, found in seeds.items() if found for above in ontology.ancestors(name)}
    return {name: found for name, found in seeds.items() if name not in groups}


def _by_key(index: Notes, typed: list[tuple[str, str]]) -> dict[str, set[str]]:
    """From (category, typed name) pairs to the categories of each name's key."""
    categories: dict[str, set[str]] = {}
    for (category, _), key in zip(typed, index.find([name for _, name in typed]), strict=True):
        categories.setdefault(key, set()).add(category)
    return categories
