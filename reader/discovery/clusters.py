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
    """Those that the labels make, each turned in that direction."""
    by_subject: float
    """How often two passages give a subject the same object."""
    by_object: float
    """How often they give an object the same subject."""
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
    own = agreement.diagonal()
    by_phrase = said.partition_by("phrase", as_dict=True)

    def cluster(members: list[int]) -> Cluster:
        leader, turned = members[0], members[0] ^ 1
        due = max(own[leader], own[turned], settings.LEAST_SELF_AGREEMENT)
        return Cluster(
            labels=list(dict.fromkeys(phrases["label"][member // 2] for member in members)),
            core=phrases["core"][leader // 2],
            is_possessive=" 's " in phrases["text"][leader // 2],
            links=pl.concat(by_phrase[member,] for member in members),
            by_subject=own[leader],
            by_object=own[turned],
            is_symmetric=bool(agreement[leader, turned] >= settings.SYMMETRIC * due),
        )

    return [cluster(members[: settings.MOST_LABELS]) for members in _grouped(phrases, agreement, shared)]


def _grouped(phrases: pl.DataFrame, agreement: Floats, shared: Floats) -> list[list[int]]:
    """The phrase numbers of each cluster, its leader's first. A phrase joins the leader most like it."""
    own = agreement.diagonal()
    to_value = phrases["range"].is_in(VALUE_TYPES).to_numpy()
    consistency = np.where(to_value, own[::2], np.maximum(own[::2], own[1::2]))
    least = np.where(to_value, settings.LEAST_VALUE_CONSISTENCY, settings.LEAST_CONSISTENCY)
    likeness = _likeness(agreement)
    found: dict[int, list[int]] = {}
    for row in np.argsort(-consistency * phrases["pairs"].to_numpy(), kind="stable").tolist():
        ways = ((likeness[leader, way], leader, way) for leader in found for way in (2 * row, 2 * row + 1))
        best, leader, way = max(ways, default=(0, 0, 0))
        # "Met" names a wife as often as "married" does, but only of those who have one.
        is_as_strict = consistency[row] >= settings.LEAST_SHARE_OF_LEADER * consistency[leader // 2]
        discounted = best * shared[leader, way] / (shared[leader, way] + settings.FEWEST_SHARED)
        if discounted >= settings.SAME_MEANING and is_as_strict:
            found[leader].append(way)
        elif best < settings.SAME_RELATION and consistency[row] >= least[row]:
            text = phrases["text"][row]
            way = 2 * row + (text.index("_2") < text.index("_1") and not to_value[row])
            found[way] = [way]
    return [*found.values()]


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


def _likeness(agreement: Floats) -> Floats:
    """Two phrases' agreement against that of the more consistent with itself, over both arguments.

    "Capital of" and "city in" agree on a city's country, but only the first gives a country one city.
    """
    due = np.maximum.outer(agreement.diagonal(), agreement.diagonal())
    other_way = np.arange(len(agreement)) ^ 1
    exchanged = np.ix_(other_way, other_way)
    return (agreement + agreement[exchanged]) / np.maximum(
        due + due[exchanged], settings.LEAST_SELF_AGREEMENT
    )
