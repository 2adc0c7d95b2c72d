"""The evidence of features: each fact's best few occurrences, with their features and what taught those."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from ontology.arrays import Floats, Ints, counted
from ontology.facts import EVIDENCE, FACT, PATTERNS
from ontology.names import Names
from reader.learn import settings
from reader.learn.matrix import FeatureMatrix
from reader.learn.precision import FeaturePrecision

CITED = pl.Schema({**EVIDENCE, **PATTERNS, "feature": pl.String()})
_FEATURE = ["part", "number"]


class OfFeatures(NamedTuple):
    """One kind of feature, asked about some items of one predicate."""

    predicate: str
    items: Ints
    precision: FeaturePrecision
    believed: Ints


class OfVectors(NamedTuple):
    """Items whose vectors are like the members'. They cite no passage."""

    predicate: str
    items: Ints
    weights: Floats
    wording: str


def cite(names: Names, features: Sequence[OfFeatures], vectors: Sequence[OfVectors]) -> pl.DataFrame:
    """The evidence for these items, as CITED.

    All predicates share each step, since on a small corpus the steps take longer than the rows.
    """
    parts: list[OfFeatures | OfVectors] = [*features, *vectors]
    if not parts:
        return CITED.to_frame()
    best = _best_few(parts)
    described = [
        pl.DataFrame(
            {
                "part": range(len(features), len(parts)),
                "number": [0] * len(vectors),
                **dict.fromkeys(("feature", "pattern"), [own.wording for own in vectors]),
            },
            {**dict.fromkeys(_FEATURE, pl.Int32), "feature": pl.String, "pattern": pl.String},
        ),
        *([_described(names, features, best)] if features else []),
    ]
    rows = best.join(pl.concat(described, how="diagonal_relaxed"), on=_FEATURE, maintain_order="left")
    rows = names.with_facts(rows).with_columns(premises=[])
    return pl.concat([CITED.to_frame(), rows], how="diagonal_relaxed").select(*CITED).cast(CITED)


def _best_few(parts: Sequence[OfFeatures | OfVectors]) -> pl.DataFrame:
    """predicate, item, place and weight, with the `part` and the `number` of the feature."""
    tables = [_occurrences(own) for own in parts]
    part = np.arange(len(parts), dtype=np.int32).repeat([table.height for table in tables])
    _, about = np.unique([own.predicate for own in parts], return_inverse=True)
    fact, weight = ("about", "item"), pl.col("weight")
    return (
        pl.concat(tables)
        .with_columns(part=part, about=about.astype(np.int32)[part])
        .lazy()
        .sort(-weight.clip(0, 1), "part", -weight, maintain_order=True)
        .filter(pl.struct(*fact, "place").is_first_distinct())
        .filter(pl.int_range(pl.len()).over(fact) < settings.MOST_CITATIONS)
        .with_columns(weight.clip(0, 1), predicate=_predicate(parts))
        .collect()
    )


def _occurrences(part: OfFeatures | OfVectors) -> pl.DataFrame:
    if isinstance(part, OfFeatures):
        position, entries, weights = part.precision.citations(part.items)
        matrix = part.precision.matrix
        items, number, place = part.items[position], matrix.feature[entries], matrix.places(entries)
    else:
        items, weights, number = part.items, part.weights, np.zeros(len(part.items), np.int32)
        place = pl.Series(dtype=pl.UInt64).clear(len(items))
    return pl.DataFrame({"item": items, "number": number, "place": place, "weight": weights.astype(float)})


def _described(names: Names, parts: Sequence[OfFeatures], cited: pl.DataFrame) -> pl.DataFrame:
    """Each cited feature with its identity, pattern, score, support and supporters."""
    used = cited.select(_FEATURE).unique().sort(_FEATURE)
    bounds = used["part"].to_numpy().searchsorted(np.arange(len(parts) + 1))
    by_matrix: defaultdict[FeatureMatrix, list[pl.DataFrame]] = defaultdict(list)
    supporters = []
    for part, own in enumerate(parts):
        features = used[bounds[part] : bounds[part + 1]]
        numbers = features["number"].to_numpy()
        items, rows = own.precision.occurrences(own.believed, numbers)
        support, score = np.bincount(rows, minlength=len(numbers)), own.precision.precisions(numbers)
        by_matrix[own.precision.matrix].append(
            features.hstack(
                [pl.Series("score", score.clip(0, 1).astype(float)), pl.Series("support", support)]
            )
        )
        order = np.argsort(rows, kind="stable")
        earliest = order[counted(np.ones(len(rows), bool), rows[order]) < settings.MOST_SUPPORTERS]
        supporters.append(features[rows[earliest]].hstack([pl.Series("item", items[earliest])]))
    tables = (pl.concat(own) for own in by_matrix.values())
    named = pl.concat(
        table.hstack(matrix.features.named(table["number"].to_numpy()))
        for matrix, table in zip(by_matrix, tables, strict=True)
    )
    taught = names.with_facts(pl.concat(supporters).with_columns(predicate=_predicate(parts)))
    return named.join(taught.group_by(_FEATURE).agg(supporters=pl.struct(FACT)), on=_FEATURE, how="left")


def _predicate(parts: Sequence[OfFeatures | OfVectors]) -> pl.Expr:
    return pl.lit(pl.Series([own.predicate for own in parts])).gather(pl.col("part"))
