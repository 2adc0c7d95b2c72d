"""The counts of a large corpus, from a search service, with the savings of the paper's section 5.1.4."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property

import numpy as np
import polars as pl

from ontology.arrays import Floats
from ontology.errors import InputError
from reader.search.services import Service, phrase
from reader.syphon.corpus import Corpus
from reader.syphon.counts import Counts
from reader.syphon.patterns import WORDINGS
from reader.syphon.picking import PAIR
from reader.text.names import plural_of

_LONGEST_QUERY = 250  # characters; Wikipedia takes 300
_NO_WORD = "qzxjvwkq"  # which no page holds


class HitCounter:
    def __init__(
        self, service: Service, terms: pl.DataFrame, progress: Callable[[str, int, int], None]
    ) -> None:
        self._service, self.progress = service, progress
        labels = terms.filter(trust=1).drop_nulls("category").sort("category", "term")
        self._labels = defaultdict(list, labels.group_by("category", maintain_order=True).agg("term").rows())
        self._total = cache(self._ask)

    def of_words(self, words: str) -> int:
        return self._total(phrase(words))

    def of_class(self, category: str) -> int:
        forms = {form for label in self._labels[category] for form in (label, plural_of(label))}
        return sum(map(self.of_words, sorted(forms)))

    def of_class_by_pattern(self, category: str) -> list[int]:
        """The hits of "pianists such as", and of the other patterns."""
        return [
            sum(self._half(own, label=label) for label in self._labels[category]) for own in WORDINGS.values()
        ]

    def of_pair(self, name: str, category: str, classes: int) -> int:
        """Over all patterns. The name is asked about for so many `classes`."""
        if not self._takes_or:
            return sum(self.of_pair_by_pattern(name, category, classes))
        phrases = [own for wording in WORDINGS.values() for own in self._phrases(wording, name, category)]
        return sum(map(self._total, _joined(phrases)))

    def of_pair_by_pattern(self, name: str, category: str, classes: int) -> list[int]:
        counts = []
        for wording in WORDINGS.values():
            phrases = self._phrases(wording, name, category)
            # "such as Beethoven" is worth a query only if it could save two.
            is_futile = classes * len(phrases) > 1 and not self._half(wording, name=name)
            counts.append(0 if is_futile else sum(map(self._total, phrases)))
        return counts

    def _phrases(self, wording: str, name: str, category: str) -> list[str]:
        labels = [
            own for own in self._labels[category] if self.of_words(name) and self._half(wording, label=own)
        ]
        return [phrase(wording.format(labels=plural_of(label), name=name)) for label in labels]

    def _half(self, wording: str, label: str = "", name: str = "") -> int:
        """The hits of a pattern with only its label or only its name filled in."""
        return self.of_words(wording.format(labels=label and plural_of(label), name=name))

    @cached_property
    def _takes_or(self) -> bool:
        """To a wiki with no search extension, OR is one more word that a page must have."""
        labels = (plural_of(label) for own in self._labels.values() for label in own)
        found = next(filter(self.of_words, labels), None)
        return found is not None and self._total(f"{phrase(found)} OR {phrase(_NO_WORD)}") > 0

    def _ask(self, query: str) -> int:
        if (total := self._service.search(query, count_only=True).total) is None:
            raise InputError(
                f"{self._service.shown} does not report how many hits a query has. "
                "Use a service that does, such as a wiki's api.php, or --verify-index."
            )
        return total


def _joined(phrases: Sequence[str]) -> Iterator[str]:
    query = ""
    for own in phrases:
        if query and len(f"{query} OR {own}") > _LONGEST_QUERY:
            yield query
            query = ""
        query = f"{query} OR {own}" if query else own
    yield from filter(None, [query])


class SearchCounts(Counts):
    """The candidates and their spellings are the corpus's, and the counts the service's."""

    def __init__(
        self,
        corpus: Corpus,
        terms: pl.DataFrame,
        hits: pl.DataFrame,
        candidates: pl.DataFrame,
        counter: HitCounter,
    ) -> None:
        self._counter, self._spellings = counter, dict(corpus.names.select("key", "spelling").rows())
        super().__init__(corpus, terms, hits, candidates)

    def by_pattern(self, pairs: pl.DataFrame, *columns: str) -> Floats:
        if "key" in columns:
            counts = [self._counter.of_pair_by_pattern(*row) for row in self._asked(pairs)]
        else:
            counts = [*map(self._counter.of_class_by_pattern, pairs["category"])]
        return np.array(counts, float).reshape(pairs.height, len(WORDINGS))

    def _counted(self, pairs: pl.DataFrame) -> pl.DataFrame:
        counter, rows = self._counter, []
        for name, category, classes in self._asked(pairs):
            hits = counter.of_pair(name, category, classes)
            rows.append((hits, max(counter.of_class(category), 1), max(counter.of_words(name), hits, 1)))
        schema = dict.fromkeys(("hits", "class_count", "instance_count"), pl.Int64)
        return pairs.select(PAIR).hstack(pl.DataFrame(rows, schema, orient="row"))

    def _asked(self, pairs: pl.DataFrame) -> Iterator[tuple[str, str, int]]:
        classes = Counter(pairs["key"])
        for done, (key, category) in enumerate(pairs.select(PAIR).iter_rows()):
            self._counter.progress("Counting hits", done, pairs.height)
            yield self._spellings[key], category, classes[key]
