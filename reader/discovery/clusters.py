"""Phrases that state one relation: those that give the same name the same partner."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from ontology.arrays import Floats, Ints, mix, number
from ontology.values import DATE, VALUE_TYPES
from reader.discovery import settings
from reader.discovery.phrases import PAIR, PHRASE, TYPES, label_of

_EXCHANGED = dict(zip([*PAIR, *TYPES], [*PAIR[::-1], *TYPES[::-1]], strict=True))


@dataclass(frozen=True)
class Cluster:
    labels: list[str]
    """The first is that of the leading phrase, which gives the direction."""
    core: str
    is_possessive: bool
    links: pl.DataFrame
    """Those of the labels."""
    by_subject: float
    """How often two passages give a subject the same object."""
    by_object: float
    is_symmetric: bool


def clusters(links: pl.DataFrame, type_words: Collection[str]) -> list[Cluster]:
    """The best first: that whose leading phrase has most pairs, times its consistency.

    None of the `type_words` is a label: "Scott's film X" does not say what he did.
    """
    phrases = _common_phrases(links, type_words)
    # Phrase 2n + 1 is phrase 2n with its arguments exchanged.
    said = links.join(phrases.select(*PHRASE, phrase=2 * pl.int_range(pl.len())), on=PHRASE)
    exchanged = said.rename(_EXCHANGED).select(said.columns).with_columns(pl.col("phrase") + 1)
    said = pl.concat([said, exchanged])
    agreement, shared = _agreement(said, 2 * phrases.height)
    own, other_way = agreement.diagonal(), np.arange(len(agreement)) ^ 1
    to_value = phrases["range"].is_in(VALUE_TYPES).to_numpy()
    consistency = np.where(to_value, own[::2], np.maximum(own[::2], own[1::2]))
    least = np.where(to_value, settings.LEAST_VALUE_CONSISTENCY, settings.LEAST_CONSISTENCY)
    likeness = _likeness(agreement, other_way)
    found: dict[int, list[int]] = {}
    for row in np.argsort(-consistency * phrases["pairs"].to_numpy(), kind="stable").tolist():
        ways = ((likeness[first, way], first, way) for first in found for way in (2 * row, 2 * row + 1))
        best, first, way = max(ways, default=(0, 0, 0))
        # "Met" names a wife as often as "married" does, but only of those who have one.
        is_as_strict = 2 * consistency[row] >= consistency[first // 2]
        surely = best * shared[first, way] / (shared[first, way] + settings.FEWEST_SHARED)
        if surely >= settings.SAME_MEANING and is_as_strict:
            found[first].append(way)
        elif best < settings.SAME_RELATION and consistency[row] >= least[row]:
            text = phrases["text"][row]
            way = 2 * row + (text.index("_2") < text.index("_1") and not to_value[row])
            found[way] = [way]
    by_phrase = said.partition_by("phrase", as_dict=True)
    return [
        Cluster(
            list(dict.fromkeys(phrases["label"][way // 2] for way in ways)),
            phrases["core"][first // 2],
            " 's " in phrases["text"][first // 2],
            pl.concat(by_phrase[way,] for way in ways),
            own[first],
            own[first ^ 1],
            bool(agreement[first, first ^ 1] >= settings.SYMMETRIC * max(own[first], own[first ^ 1], 1 / 2)),
        )
        for first, all_ways in found.items()
        for ways in [all_ways[: settings.MOST_LABELS]]
    ]


def _common_phrases(links: pl.DataFrame, type_words: Collection[str]) -> pl.DataFrame:
    """PHRASE, its number of `pairs`, its usual `text` and its `label`."""
    texts = links.group_by(*PHRASE, "text").len().sort("len", "text", descending=True)
    table = (
        links.group_by(PHRASE)
        .agg(pairs=pl.struct(PAIR).n_unique(), fewer=pl.min_horizontal(pl.col(PAIR).n_unique()))
        .filter(
            pl.col("pairs") >= settings.FEWEST_SEEDS,
            pl.col("fewer") * settings.MOST_SEEDS_OF_AN_OBJECT >= settings.FEWEST_SEEDS,
        )
        .join(texts.unique(PHRASE, keep="first"), on=PHRASE)
        .sort("pairs", *PHRASE, descending=True)
    )
    labels = pl.Series([*map(label_of, table["core"], table["text"])], dtype=pl.String)
    return (
        table.with_columns(label=labels)
        .filter(~pl.col("label").is_in(list(type_words)))
        .head(settings.MOST_PHRASES)
    )


def _agreement(links: pl.DataFrame, phrases: int) -> tuple[Floats, Floats]:
    """[a, b]: how often a and b give a subject the same object, and how many subjects they share.

    On the diagonal, two passages of one phrase are compared. Dates agree by their year.
    """
    year = pl.when(range=DATE).then(pl.col("object").str.extract(r"^(-?\d+)")).otherwise("object")
    rows = links.select("phrase", *TYPES, "subject", "place", object=year).unique().sort(pl.all())
    rows = rows.group_by("phrase", *TYPES, *PAIR, maintain_order=True).len("times")
    phrase, times = rows["phrase"].to_numpy(), rows["times"].to_numpy().astype(float)
    subject, pair = (number(rows.select(*TYPES, *own).hash_rows().to_numpy())[0] for own in (PAIR[:1], PAIR))
    cell, first = number(mix(phrase, subject))
    total = np.bincount(cell, times)

    def crossed(values: Floats, row: Ints, column: Ints) -> Floats:
        matrix = csr_array((values, (row, column)), (phrases, int(column.max(initial=0)) + 1))
        return (matrix @ matrix.T).toarray()

    agreeing = crossed(times / total[cell], phrase, pair)
    shared = crossed(np.ones(len(first)), phrase[first], subject[first])
    alike = np.bincount(cell, times * (times - 1)) / np.maximum(total * (total - 1), 1)
    np.fill_diagonal(agreeing, np.bincount(phrase[first], alike, phrases))
    np.fill_diagonal(shared, np.bincount(phrase[first], total > 1, phrases))
    return (shared >= settings.FEWEST_SHARED) * agreeing.round(9) / (shared + 1), shared


def _likeness(agreement: Floats, other_way: Ints) -> Floats:
    """Two phrases' agreement against that of the more consistent with itself, over both arguments.

    "Capital of" and "city in" agree on a city's country, but only the first gives a country one city.
    """
    due = np.maximum.outer(agreement.diagonal(), agreement.diagonal())
    exchanged = np.ix_(other_way, other_way)
    return (agreement + agreement[exchanged]) / np.maximum(due + due[exchanged], 1 / 2)
