"""The twelve metrics of the paper's Table 3. Each scores the rows of `Counts.pairs`."""

from collections.abc import Callable
from functools import partial

import numpy as np
import polars as pl

from ontology.arrays import Floats
from reader.syphon.counts import Counts
from reader.syphon.pmi import SEEDS, bootstrap
from reader.syphon.urns import Urn

_LEAST_COUNT_QUANTILE = 0.25  # the Thresh metrics take a rarer instance to be this common


def strength(
    counts: Counts, *, instance: bool = False, threshold: bool = False, class_: bool = False
) -> Floats:
    """Equations 4 to 8."""
    scores = counts.pairs["hits"].to_numpy().astype(float)
    if instance:
        of_instances = counts.pairs.unique("key")["instance_count"]
        least = of_instances.quantile(_LEAST_COUNT_QUANTILE, "lower") if threshold else 1
        scores /= counts.pairs["instance_count"].clip(least).to_numpy()
    if class_:
        scores /= counts.pairs["class_count"].to_numpy()
    return scores


def urns(counts: Counts, *normalisers: str) -> Floats:
    """Equation 9 with one model for all classes, its z shifted by equation 10, 11 or 12."""
    pairs = counts.pairs
    seen = pairs.filter(pl.col("hits") > 0)
    if seen.is_empty():
        return np.zeros(pairs.height)
    urn = Urn.fit(seen["hits"])
    exponents = np.full(pairs.height, urn.exponent)
    if normalisers:
        rarer_half = seen.sort("instance_count", maintain_order=True).head((seen.height + 1) // 2)
        log_counts = np.log(pairs.select(normalisers).to_numpy()).sum(axis=1)
        shifted = (exponents + log_counts - log_counts.mean()).round(2)  # equal cases are computed once
        exponents = np.maximum(Urn.fit(rarer_half["hits"]).exponent, shifted)
    hits = pairs["hits"].to_numpy()
    return np.where(hits > 0, urn.probabilities(hits, exponents), 0.0)


def pmi_base(counts: Counts) -> Floats:
    """Equations 13 and 14, with a model for each class."""
    features = _pmi(counts, counts.pairs)
    scores = np.zeros(len(features))
    for (category,), rows in counts.pairs.with_row_index().group_by("category"):
        own = rows["index"].to_numpy()
        model = bootstrap(features[own], _pmi(counts, counts.negatives(category, SEEDS)))
        scores[own] = model.probabilities(features[own])
    return scores


def pmi_unify(counts: Counts, *, resample: bool = False) -> Floats:
    """Equation 15, with one model: that of the class with most candidates, which is normally the root."""
    features = _pmi(counts, counts.pairs, by_class=True)
    largest = counts.pairs["category"].mode().min()
    own = (counts.pairs["category"] == largest).to_numpy()
    negatives = _pmi(counts, counts.negatives(str(largest), SEEDS), by_class=True)
    return bootstrap(features[own], negatives, resample).probabilities(features)


def _pmi(counts: Counts, pairs: pl.DataFrame, by_class: bool = False) -> Floats:
    features = counts.by_pattern(pairs, "key", "category") / pairs.select("instance_count").to_numpy()
    return features / counts.by_pattern(pairs, "category").clip(1) if by_class else features


METRICS: dict[str, Callable[[Counts], Floats]] = {
    "Strength": strength,
    "Str-INorm": partial(strength, instance=True),
    "Str-INorm-Thresh": partial(strength, instance=True, threshold=True),
    "Str-CNorm": partial(strength, class_=True),
    "Str-ICNorm-Thresh": partial(strength, instance=True, threshold=True, class_=True),
    "Urns": urns,
    "Urns-INorm": lambda counts: urns(counts, "instance_count"),
    "Urns-CNorm": lambda counts: urns(counts, "class_count"),
    "Urns-ICNorm": lambda counts: urns(counts, "instance_count", "class_count"),
    "PMI-Base": pmi_base,
    "PMI-Unify": pmi_unify,
    "PMI-Unify-Resample": partial(pmi_unify, resample=True),
}
