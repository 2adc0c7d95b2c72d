"""What to ask a search service for: Hearst phrases, seeds together, and a run's doubts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple, TypeVar

from ontology.model import Category, Ontology, Relation
from ontology.values import DATE, value_key
from reader.search.services import phrase
from reader.syphon.patterns import WORDINGS
from reader.text.names import plural_of

SEEDS_TOGETHER = 3  # a page that has so many is likely to list more (Wang and Cohen, 2007)
MOST_SEEDS = 60  # of one predicate
_WORDINGS = (
    *("is {a} {label}", "{label} of", *WORDINGS.values(), "{label} in", "{labels} of", "{labels} like"),
    *("such {labels} as", "{labels} include", "{labels} are", "the {label}", "{label} called"),
)

Item = TypeVar("Item")


class Query(NamedTuple):
    text: str
    is_doubt: bool = False
    """Whether it is about one doubtful fact, for which a few pages are enough."""


def queries_for(
    ontology: Ontology, doubts: Mapping[str, Sequence[tuple[str, str]]], starved: set[str]
) -> list[Query]:
    """The predicates take turns, and a starved one has two."""
    by_predicate = []
    for name in sorted(ontology.learned, key=lambda own: own not in starved):
        predicate = ontology.learned[name]
        texts = (
            _of_category(ontology, predicate) if isinstance(predicate, Category) else _of_relation(predicate)
        )
        doubted = (query_about(predicate, *fact) for fact in doubts.get(name, ()))
        queries = [*_in_turns([map(Query, texts), doubted])]
        by_predicate += [queries[::2], queries[1::2]] if name in starved else [queries]
    return [*{query.text: query for query in _in_turns(by_predicate)}.values()]


def query_about(predicate: Category | Relation, subject: str, value: str = "") -> Query:
    return Query(_of_fact(predicate, subject, value), is_doubt=True)


def _of_category(ontology: Ontology, category: Category) -> Iterator[str]:
    hearst = [
        phrase(
            wording.format(
                label=label, labels=plural_of(label), name="", a="an" if label[0] in "aeiou" else "a"
            )
        )
        for wording in _WORDINGS
        for label in category.labels
    ]
    seeds = ontology.members(category.name)[:MOST_SEEDS]
    groups = (seeds[start : start + SEEDS_TOGETHER] for start in range(0, len(seeds) - 1, SEEDS_TOGETHER - 1))
    return _in_turns([hearst, (" ".join(map(phrase, group)) for group in groups)])


def _of_relation(relation: Relation) -> list[str]:
    return [
        *map(phrase, relation.labels),
        *(_of_fact(relation, *pair) for pair in relation.seeds[:MOST_SEEDS]),
    ]


def _of_fact(predicate: Category | Relation, subject: str, value: str) -> str:
    if isinstance(predicate, Category):
        value = predicate.labels[0]
    elif predicate.value_type == DATE:  # pages agree only on how to write its year
        value = (value_key(DATE, value) or value).lstrip("-0").partition("-")[0]
    elif predicate.value_type:
        value = predicate.labels[0]
    return f"{phrase(subject)} {phrase(value)}"


def _in_turns(lists: Iterable[Iterable[Item]]) -> Iterator[Item]:
    return (item for turn in zip_longest(*lists) for item in turn if item is not None)
