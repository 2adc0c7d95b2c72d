"""How likely a link is to state one relation, judged by its path alone.

The paths with one of the relation's labels give the first pairs. Another path is then tested where its
subject, or its object, has a partner among the known pairs: does it name that partner as often as a labelled
path does?
"""

from dataclasses import dataclass

import numpy as np

from ontology.arrays import Columns, Flags, Floats, Ints, halves, marked, mix, number, pair
from reader.learn import settings

_RENOWNS = ("believed", "well seen", "rare")


@dataclass(frozen=True)
class Candidates(Columns):
    """Links whose arguments may be of a relation's types. `path` and `core` are oriented."""

    link: Ints
    subject: Ints
    object: Ints
    day: Ints
    """Dates are tested by their year, the `object`. This is the date itself if it gives a day, or else -1."""
    subject_type: Floats
    object_type: Floats
    """How likely each argument is to be of its type."""
    path: Ints
    core: Ints
    place: Ints
    is_labelled: Flags
    renown: Ints
    """Of the object: 0 if it is believed to be of its type, else 1 if it is well seen and 2 if rare."""


@dataclass(frozen=True)
class Examples:
    """Pairs that the user gave, as `pair` numbers them."""

    true: Ints
    false: Ints


class PathPrecision:
    """Its columns have a row for each candidate."""

    def __init__(self, rows: Candidates, given: Examples, verdicts: Floats, magnitudes: Ints | None) -> None:
        """`verdicts` has 1 or 0 for the rows whose path the user accepted or rejected, and otherwise NaN.

        Where the objects are amounts, those of about one size have the same number in `magnitudes`.
        """
        self._rows, self._verdicts = rows, verdicts
        size = len(rows.link)
        pairs = np.append(pair(rows.subject, rows.object), given.true)
        self._keys = [number(keys)[0] for keys in (pairs, *halves(pairs))]
        self._roughly: Ints | None = None
        if magnitudes is not None:
            subjects, objects = halves(pairs)
            self._roughly, _ = number(pair(subjects, magnitudes[objects]))
        self._said, _ = number(mix(pairs[:size], rows.place))
        self._days, _ = number(pair(rows.subject, rows.day + 1))
        self._is_false = np.isin(pairs[:size], given.false)
        self._path, paths = number(rows.path)
        self._core, self._cores = number(2 * rows.core + rows.is_labelled)
        self._core_of_path = self._core[paths]
        self._typed = rows.subject_type * rows.object_type
        repeats, *names = (number(pair(keys[:size], self._core))[0] for keys in self._keys)
        once = 1 / np.bincount(repeats)[repeats]
        self._weight = self._typed**2 * once
        # A name that stands for many things, as Springfield does, is a poor test of a core.
        self._shares = [np.bincount(own, once)[own] ** -2 for own in names]

        self.of_path = np.zeros(size)
        self.by_renown: Floats = np.ones(size)
        """How often objects as well known as the row's are borne out, against believed ones."""
        self.is_known = np.zeros(size, bool)
        """Whether the user or another statement gives the pair."""
        self._is_near = np.zeros(size, bool)
        """Whether it is a reference, and a like amount is known. Counts differ from one year to the next."""
        self._anchors = self._from_seeds = np.zeros(len(self._cores), bool)
        self._sides = [0]
        """Those that test paths, the more telling first: 0 for the subject and 1 for the object."""
        choose_sides = magnitudes is None  # a wrong amount is nobody's, so only the subject can show it up
        self._learn(np.zeros(size, bool), choose_sides)
        self._learn(self._is_reference, choose_sides)
        for _ in range(settings.PATH_ROUNDS):
            self._learn(self._is_reference | (self.by_renown >= settings.TEACHING_TYPES), choose_sides=False)

    @property
    def _is_trusted(self) -> Flags:
        """For each core, whether it is taken to state the relation, for its label or for its seeds."""
        return self._anchors | self._from_seeds

    @property
    def _is_reference(self) -> Flags:
        """For each row, whether its core is trusted. Other rows are measured against these."""
        return self._is_trusted[self._core]

    @property
    def is_anchor(self) -> Flags:
        """Whether it has a label, pointing the right way."""
        return self._anchors[self._core]

    @property
    def is_accepted(self) -> Flags:
        """Whether the user gave or accepted its path."""
        return self._verdicts == 1

    @property
    def usual(self) -> float:
        """The precision of a link between the relation's types, whatever its path."""
        return float((self.of_path * self._typed).sum() / (self._typed.sum() + 1))

    def familiarity(self) -> Floats:
        """How often each row's core gives a known pair, against those of the references."""
        hits = self._weight * self.is_known
        due = self._weight * _rate(hits, self._weight, self._is_reference)
        return _smoothed(self._core, hits, due, 1.0 * self._is_trusted, settings.CORE_SMOOTHING)[self._core]

    def unknown_subjects(self) -> Floats:
        """For a subject not believed to be of its type, the share of its core's such subjects that are.

        The references show how many unknown members go with each believed one. A core that has more than
        that, as a list of provinces has when cities are wanted, holds other things too.
        """
        is_believed = self._rows.subject_type == 1
        own, _ = number(pair(self._rows.subject, self._core))
        weight, is_reference = self._rows.object_type**2 / np.bincount(own)[own], self._is_reference
        believed, unknown = weight * is_believed, weight * ~is_believed
        per_believed = (unknown[is_reference].sum() + 1) / (believed[is_reference].sum() + 1)
        prior = np.ones(len(self._cores))
        share = _smoothed(
            self._core, believed * per_believed, unknown, prior, settings.PATH_SMOOTHING * per_believed
        )
        return np.where(is_believed | is_reference, 1, share[self._core])

    def _learn(self, may_teach: Flags, choose_sides: bool) -> None:
        rows = self._rows
        is_sure = (self.of_path >= settings.TEACHING_STATEMENT) & (self._typed >= settings.TEACHING_TYPES)
        known = np.flatnonzero(is_sure & may_teach & ~self._is_false)
        by_cores = [_elsewhere(keys, known, rows.core // 2) for keys in self._keys]
        self._anchors = self._labelled_the_right_way(self._weight * by_cores[0])
        if not len(known):
            self._from_seeds = self._best_for_seeds(*by_cores)
        self.is_known, *is_tested = self._tests(known, by_cores)
        if self._roughly is not None:
            self._is_near = (
                self._is_reference & ~self._is_false & _elsewhere(self._roughly, known, rows.place)
            )
        is_clear = self._is_reference | (self.of_path >= settings.CLEAR_STATEMENT)
        self.by_renown = self._by_renown(is_clear, is_tested[0])
        # Where unknown objects are mostly not of their type, as among countries, they tell nothing of a path.
        weight = self._weight * self.by_renown
        if choose_sides:  # Later so many pairs are known that any side seems to hit.
            rates = [
                _rate(weight * self.is_known, weight * self.by_renown * own, self._is_reference)
                for own in is_tested
            ]
            best = int(np.argmax(rates))
            self._sides = [best, 1 - best][: 1 + int(min(rates) >= settings.TELLING_SIDE * max(rates))]
        first, *second = self._sides
        of_sides = [self._precision(weight * self._shares[first], is_tested[first])]
        of_sides += [self._precision(weight, is_tested[side]) for side in second]
        precision = np.where(np.isnan(self._verdicts), np.min(of_sides, axis=0)[self._path], self._verdicts)
        self.of_path = settings.HIGHEST_PRECISION * precision

    def _tests(self, known: Ints, by_cores: list[Flags]) -> list[Flags]:
        """Whether the known rows give each row's pair, a partner for its subject, and one for its object."""
        rows, is_reference = self._rows, self._is_reference
        # A path may not bear itself out. But the references give the measure, and have few others to do so.
        is_hit, *has_partner = (
            own | (is_reference & _elsewhere(keys, known, rows.place))
            for own, keys in zip(by_cores, self._keys, strict=True)
        )
        # A burial is in the year of a death, but not on its day.
        dated = known[rows.day[known] >= 0]
        has_day = (rows.day >= 0) & _elsewhere(self._keys[0][: len(rows.day)], dated, rows.place)
        is_hit &= ~has_day | _elsewhere(self._days, dated, rows.place)
        # In "born and raised in", one verb does not show what the other means.
        is_apart = is_reference | ~_elsewhere(self._said, known, rows.core // 2)
        return [own & is_apart for own in (is_hit, *has_partner)]

    def _precision(self, weight: Floats, is_tested: Flags) -> Floats:
        """Each path's hits against those that true statements would have, drawn towards its core's."""
        is_trusted, is_reference = self._is_trusted, self._is_reference
        hits, tests = weight * self.is_known, weight * self.by_renown * is_tested
        rate = _rate(hits, tests, is_reference)
        hits = np.where(self._is_near, weight, hits)
        expected = (tests - settings.NEGATIVE_WEIGHT * self._is_false) * (
            rate + settings.REFERENCE_ERRORS * (1 - rate)
        )
        expected *= np.where(is_reference, settings.TOLERANCE, 1)
        # Of the many paths with no label, some do well by chance.
        doubt = settings.CHANCE * ~is_trusted
        of_core = _smoothed(self._core, hits, expected, 1.0 * is_trusted, settings.CORE_SMOOTHING, doubt)
        of_core, doubt = of_core[self._core_of_path], doubt[self._core_of_path]
        return _smoothed(self._path, hits, expected, of_core, settings.PATH_SMOOTHING, doubt)

    def _by_renown(self, is_clear: Flags, is_tested: Flags) -> Floats:
        """The column `by_renown`: the rates of each core, drawn towards those of all clear statements."""
        renown, weight = self._rows.renown, self._weight * self._shares[0]
        hits, tests, is_believed = weight * self.is_known, weight * is_tested, renown == 0
        rate = _rate(hits, tests, is_clear & is_believed)
        overall = _smoothed(renown, hits * is_clear, tests * is_clear * rate, np.ones(len(_RENOWNS)), 1)
        own_rate = _smoothed(
            self._core, hits * is_believed, tests * is_believed, np.full(len(self._cores), rate), 1
        )
        group, prior = self._core * len(_RENOWNS) + renown, np.tile(overall, len(self._cores))
        of_core = _smoothed(group, hits, tests * own_rate[self._core], prior, settings.PATH_SMOOTHING)
        return np.where(is_believed, 1, of_core[group])

    def _by_core(self, values: Floats) -> Floats:
        return np.bincount(self._core, values, len(self._cores)).astype(float)

    def _labelled_the_right_way(self, hits: Floats) -> Flags:
        """ "Father of" and "son of" point opposite ways. Known pairs tell which, or else the types."""
        labelled = np.flatnonzero(self._rows.is_labelled[self._cores])
        both_ways, _ = number(self._rows.core[self._cores[labelled]] // 2)
        support, size = (self._by_core(own)[labelled] for own in (hits, self._weight))
        all_support, all_size = (np.bincount(both_ways, own)[both_ways] for own in (support, size))
        is_right = np.where(
            all_support >= settings.LEAST_DIRECTION_SUPPORT,
            2 * support >= all_support,
            size >= settings.CLEAR_DIRECTION * all_size,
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
    """For each row, whether a known row of another group has its key. Keys past the rows are the user's."""
    size = len(group)
    one = np.zeros(keys.max(initial=0) + 1, group.dtype)
    is_held, has_two = np.zeros((2, len(one)), bool)
    one[keys[known]], is_held[keys[known]] = group[known], True
    has_two[keys[known[group[known] != one[keys[known]]]]] = True
    has_two[keys[size:]] = True
    own = keys[:size]
    return has_two[own] | (is_held[own] & (one[own] != group))


def _rate(hits: Floats, tests: Floats, rows: Flags) -> float:
    """The share of these rows' tests that hit, by Laplace's rule of succession."""
    return min((hits[rows].sum() + 1) / (tests[rows].sum() + 2), 1)


def _smoothed(
    group: Ints, hits: Floats, expected: Floats, prior: Floats, smoothing: float, doubt: Floats | float = 0
) -> Floats:
    """Each group's share of the hits that are expected of it, less `doubt` standard errors. At most 1."""
    found, due = (np.bincount(group, own, len(prior)) for own in (hits, expected))
    found = np.maximum(found - doubt * np.sqrt(found), 0)
    return (found + smoothing * prior) / (np.maximum(due, found) + smoothing)
