"""How likely a link is to state one relation, judged by its path alone.

The paths with one of the relation's labels give the first pairs. Another path is then tested where its subject,
or its object, has a partner among the known pairs: does it name that partner as often as a labelled path does?
"""

from dataclasses import dataclass

import numpy as np

from ontology.arrays import Columns, Flags, Floats, Ints, halves, marked, number, pair
from reader.learn import settings


@dataclass(frozen=True)
class Candidates(Columns):
    """Links whose arguments may be of a relation's types. `path` and `core` are oriented."""

    link: Ints
    subject: Ints
    object: Ints
    subject_type: Floats
    object_type: Floats
    """How likely each argument is to be of its type."""
    path: Ints
    core: Ints
    place: Ints
    is_labelled: Flags


@dataclass(frozen=True)
class Examples:
    """Pairs that the user gave, as `pair` numbers them."""

    true: Ints
    false: Ints


class PathPrecision:
    """Its columns have a row for each candidate."""

    def __init__(self, rows: Candidates, given: Examples, verdicts: Floats) -> None:
        """`verdicts` has 1 or 0 for the rows whose path the user accepted or rejected, and otherwise NaN."""
        self._rows, self._verdicts = rows, verdicts
        size = len(rows.link)
        pairs = np.append(pair(rows.subject, rows.object), given.true)
        self._keys = [number(keys)[0] for keys in (pairs, *halves(pairs))]
        self._is_false = np.isin(pairs[:size], given.false)
        self._path, paths = number(rows.path)
        self._core, self._cores = number(2 * rows.core + rows.is_labelled)
        self._core_of_path = self._core[paths]
        repeats, _ = number(pair(self._keys[0][:size], self._core))
        self._typed = rows.subject_type * rows.object_type
        self._weight = self._typed**2 / np.bincount(repeats)[repeats]

        self.of_path = np.zeros(size)
        self.is_known = np.zeros(size, bool)
        """Whether the user or another statement gives the pair."""
        self._anchors = self._from_seeds = np.zeros(len(self._cores), bool)
        for _ in range(settings.PATH_ROUNDS):
            self._learn()

    @property
    def is_anchor(self) -> Flags:
        """Whether it has a label, pointing the right way."""
        return self._anchors[self._core]

    def _learn(self) -> None:
        rows = self._rows
        is_sure = (self.of_path >= settings.TEACHING_STATEMENT) & (self._typed >= settings.TEACHING_TYPES)
        known = np.flatnonzero(is_sure & ~self._is_false)
        by_cores = [_elsewhere(keys, known, rows.core // 2) for keys in self._keys]
        self._anchors = self._labelled_the_right_way(self._weight * by_cores[0])
        if not len(known):
            self._from_seeds = self._best_for_seeds(*by_cores)
        is_trusted = self._anchors | self._from_seeds
        is_reference = is_trusted[self._core]
        # A path may not bear itself out. But the trusted ones give the measure, and have few others to do so.
        self.is_known, *has_partner = (
            own | (is_reference & _elsewhere(keys, known, rows.place))
            for own, keys in zip(by_cores, self._keys, strict=True)
        )
        hits = self._weight * self.is_known
        tests = [self._weight * own - settings.NEGATIVE_WEIGHT * self._is_false for own in has_partner]
        rates = np.array([(hits[is_reference].sum() + 1) / (own[is_reference].sum() + 2) for own in tests])
        is_telling = rates >= settings.TELLING_SIDE * rates.max()
        rates = np.minimum(rates + settings.REFERENCE_ERRORS * (1 - rates), 1)
        expected = [
            own * rate for own, rate, telling in zip(tests, rates, is_telling, strict=True) if telling
        ]

        def precision(group: Ints, prior: Floats, smoothing: float, tolerance: Floats) -> Floats:
            """Hits against those that true statements would have, on the side where the group does worse."""
            found = np.bincount(group, hits, len(prior))
            due = np.max([np.bincount(group, own, len(prior)) for own in expected], axis=0) * tolerance
            return (found + smoothing * prior) / (np.maximum(due, found) + smoothing)

        tolerance = np.where(is_trusted, settings.TOLERANCE, 1)
        of_core = precision(self._core, 1.0 * is_trusted, settings.CORE_SMOOTHING, tolerance)
        of_path = precision(
            self._path, of_core[self._core_of_path], settings.PATH_SMOOTHING, tolerance[self._core_of_path]
        )
        self.of_path = settings.HIGHEST_PRECISION * np.where(
            np.isnan(self._verdicts), of_path[self._path], self._verdicts
        )

    def _by_core(self, values: Floats) -> Floats:
        return np.bincount(self._core, values, len(self._cores))

    def _labelled_the_right_way(self, hits: Floats) -> Flags:
        """ "Father of" and "son of" point opposite ways. Known pairs tell which, or else the types."""
        labelled = np.flatnonzero(self._rows.is_labelled[self._cores])
        both_ways, _ = number(self._rows.core[self._cores[labelled]] // 2)
        support, size = (self._by_core(own)[labelled] for own in (hits, self._weight))
        all_support, all_size = (np.bincount(both_ways, own)[both_ways] for own in (support, size))
        is_right = np.where(
            all_support >= 1 / 2, 2 * support >= all_support, size >= settings.CLEAR_DIRECTION * all_size
        )
        return marked(len(self._cores), labelled[is_right])

    def _best_for_seeds(self, is_seed: Flags, *has_partner: Flags) -> Flags:
        """The cores that give several seeds and few rival partners, if the labels give too few."""
        hits = self._by_core(self._weight * is_seed)
        if hits[self._anchors].sum() >= settings.FEWEST_SEED_HITS:
            return np.zeros(len(hits), bool)
        tests = np.minimum(*(self._by_core(self._weight * own) for own in has_partner))
        rate = (hits >= settings.FEWEST_SEED_HITS) * hits / (tests + settings.CORE_SMOOTHING)
        return rate > settings.TELLING_SIDE * rate.max(initial=0)


def _elsewhere(keys: Ints, known: Ints, group: Ints) -> Flags:
    """For each row, whether a known row of another group has its key. The keys past the rows are the user's."""
    size = len(group)
    one, is_held, has_two = (
        np.zeros(keys.max(initial=0) + 1, group.dtype),
        *np.zeros((2, keys.max(initial=0) + 1), bool),
    )
    one[keys[known]], is_held[keys[known]] = group[known], True
    has_two[keys[known[group[known] != one[keys[known]]]]] = True
    has_two[keys[size:]] = True
    own = keys[:size]
    return has_two[own] | (is_held[own] & (one[own] != group))
