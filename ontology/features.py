"""What a source hands to the learner: features of names and pairs, each with a passage that shows it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import ClassVar

import numpy as np
import polars as pl

from ontology.arrays import Flags, Floats, Ints, marked, number, pair
from ontology.identity import FORM, identity, swapped
from ontology.links import Links
from ontology.model import Category, Ontology, Relation
from ontology.names import Names
from ontology.notes import Notes

ONCE = pl.lit(1.0).alias("weight")
NOWHERE = pl.lit(None, pl.UInt64).alias("place")
_CACHED_CATEGORIES = 16  # each takes a byte for every name


@dataclass(frozen=True)
class Features:
    """The occurrences of one kind of feature."""

    rows: pl.DataFrame
    """`item` (or the `first` and `second` name), `feature` (a number), `weight` (1 for once) and `place`."""

    parts: Callable[[Ints], pl.DataFrame]
    """What makes each of these features itself, as ontology/identity.py describes."""

    wording: pl.Expr
    """From a feature's parts to the words that people read."""

    @classmethod
    def of_parts(cls, rows: pl.DataFrame, wording: pl.Expr = FORM) -> "Features":
        """From rows that have a feature's parts in place of its number."""
        parts = rows.drop("item", "first", "second", "weight", "place", strict=False)
        feature, examples = number(parts.hash_rows().to_numpy())
        return cls(
            rows.with_columns(feature=feature).drop(parts.columns), parts[examples].__getitem__, wording
        )

    def merged(self) -> "Features":
        """With one row for each item and feature. Weights add up, and the heaviest row gives the place."""
        feature, examples = number(self.rows["feature"].to_numpy())
        own_numbers, parts = self.rows["feature"].to_numpy()[examples], self.parts
        rows = (
            self.rows.with_columns(feature=feature)
            .sort("weight", descending=True, maintain_order=True)
            .group_by("item", "feature", maintain_order=True)
            .agg(pl.col("weight").cast(pl.Float64).sum(), pl.col("place").first())
        )
        return Features(rows, lambda features: parts(own_numbers[features]), self.wording)

    def oriented(self, relation: Relation, arguments: "Arguments") -> "Features":
        """The pairs that fit the relation either way round, as items. In the result `_1` is the subject."""
        ways = []
        for is_turned, (subject, value) in enumerate((("first", "second"), ("second", "first"))):
            rows = arguments.within(relation.domain, self.rows, subject)
            rows = arguments.within(relation.range, rows, value).filter(pl.col("first") != pl.col("second"))
            feature = 2 * pl.col("feature").cast(pl.Int64) + is_turned
            ways.append(
                rows.select("weight", "place", feature=feature).with_columns(
                    item=pair(rows[subject], rows[value])
                )
            )

        def parts(features: Ints) -> pl.DataFrame:
            return swapped(self.parts(features // 2), pl.Series(features % 2 == 1))

        return Features(pl.concat(ways), parts, self.wording)

    def identities(self, features: Ints) -> pl.Series:
        parts = self.parts(features)
        return parts.select(identity(parts.columns)).to_series()

    def named(self, features: Ints) -> pl.DataFrame:
        """The identity (`feature`) and the description (`pattern`) of each of these features."""
        parts = self.parts(features)
        return parts.select(feature=identity(parts.columns), pattern=self.wording)


@dataclass(frozen=True)
class Vectors:
    """One way of placing names, so that like ones lie near each other."""

    rows: np.ndarray
    """Whole numbers, for each usable name in order. A row of zeros says nothing."""

    wording: str
    """What it means to lie near the members."""


class Arguments:
    """The names that may be the arguments of relations in one iteration."""

    def __init__(self, canonical: Ints, members: Mapping[str, Ints]) -> None:
        """`canonical` has, for each name, the name that its facts are kept under."""
        self._canonical, self._members = canonical, members
        self._marks = lru_cache(_CACHED_CATEGORIES)(
            lambda category: marked(len(canonical), members[category])
        )

    @property
    def names(self) -> Ints:
        names = np.flatnonzero(self._may_be_argument)
        return names[self._canonical[names] == names]

    def only(self, table: pl.DataFrame, *columns: str) -> pl.DataFrame:
        """The rows whose names may be arguments, with each alias replaced by its name."""
        for name in columns:
            table = table.filter(self._may_be_argument[table[name].to_numpy()])
        return table.with_columns(
            pl.Series(name, self._canonical.take(table[name].to_numpy())) for name in columns
        )

    def within(self, category: str, table: pl.DataFrame, column: str) -> pl.DataFrame:
        """The rows whose name in this column is a member of the category."""
        return table.filter(self._marks(category).take(table[column].to_numpy()))

    @cached_property
    def _may_be_argument(self) -> Flags:
        members = np.concatenate([*self._members.values()])
        return marked(len(self._canonical), members)[self._canonical]


class FeatureSource:
    """A source that only says what it sees, and leaves the weighing to the learner.

    It overrides the methods that it has something for. Each gives its features by their kind.
    """

    name: ClassVar[str]

    quotes_passages: ClassVar[bool] = True
    """Whether its passages state the fact. If not, it can only second another source."""

    states_categories: ClassVar[bool] = False
    """Whether one of its passages is enough to say what a name is, as "Lyon is a city" does."""

    overlaps: ClassVar[tuple[str, ...]] = ()
    """The sources that see part of what it does, so that it is no second support for them."""

    def __init__(self, ontology: Ontology, index: Notes, names: Names) -> None:
        self.ontology, self.index, self.names = ontology, index, names

    def name_features(self) -> dict[str, Features]:
        """Of usable names, with one row for each item and feature. Asked once."""
        return {}

    def name_vectors(self) -> dict[str, Vectors]:
        """They cite no passage. Asked once."""
        return {}

    def links(self) -> list[Links]:
        """The passages that may state a relation. Asked once."""
        return []

    def pair_features(self, arguments: Arguments) -> dict[str, Features]:
        """Of two names, where `_1` is the `first`. They only second a statement. Asked once an iteration."""
        return {}

    def relation_features(
        self, relation: Relation, arguments: Arguments, believed: Ints, by_object: bool
    ) -> dict[str, Features]:
        """Of one relation's items. With `by_object`, its objects are the side that has few partners."""
        return {}

    def assess(
        self, predicate: Category | Relation, items: Ints, believed: Ints, verdicts: dict[str, bool]
    ) -> dict[str, Floats]:
        """The source's own measures of these items, by name. 0 says nothing, and more is better."""
        return {}

    def verdicts(self, predicate: Category | Relation) -> dict[str, bool]:
        """The features, by identity, that count as always right or always wrong."""
        return {}

    def labels(self) -> pl.DataFrame | None:
        """What the text calls names (`item`, `label`, `weight`), from which the learner takes weak labels."""
        return None

    def namings(self) -> pl.DataFrame | None:
        """The `item`, `category` and `document` where a label shows one sense of a name that has several."""
        return None
