"""A site wrapper: where a template keeps its page's subject, and one relation's other argument."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

import polars as pl

from ontology.model import Ontology, Relation
from reader.sites.arguments import Argument
from reader.sites.pages import SitePages
from reader.text.stems import stems
from reader.text.words import AUXILIARIES, PREPOSITIONS
from seal.spots import Spots
from seal.templates import FEWEST_EXAMPLES, Example, Fit, Locator, fits

MOST_EXAMPLES = 15  # subjects; more would only take longer
LEAST_PRECISION = 0.7  # of the examples on whose pages a locator finds anything
LEAST_SHARE_OF_SECTION = 0.2
"""A site with few such pages is about many kinds of thing, and a field does not say which."""
LEAST_SHARE_IF_TOGETHER = 0.02  # fewer pages are not worth reading the whole site for
FILLED_IN_SAMPLE = 5  # a sample is so large that the least share of it is this many pages
_BATCH = 25  # pages parsed at a time

SITE_MARK = "\tsite="  # in the identity of a site wrapper, and of no other feature

Pair = tuple[str, str]


@dataclass(frozen=True)
class SiteWrapper:
    predicate: str
    site: str
    is_turned: bool
    """Whether the page is about the relation's object."""
    topic: Locator
    value: Locator
    score: float = field(compare=False)
    supporters: Sequence[Pair] = field(compare=False)

    @property
    def description(self) -> str:
        topic, value = ("_2", "_1") if self.is_turned else ("_1", "_2")
        return f"{self.value.describe(value)}, with {self.topic.describe(topic)}, on {self.site}"

    @property
    def identity(self) -> str:
        """One site has one wrapper for a relation, so that no look-alike replaces a rejected one."""
        return f"[{'_2' if self.is_turned else '_1'}]{SITE_MARK}{self.site}"

    def topic_of(self, spots: Spots) -> str | None:
        """The page's subject, or None if it has none or lists several."""
        texts = {text for text, _ in self.topic.read(spots)}
        return texts.pop() if len(texts) == 1 else None


def learn_wrappers(
    ontology: Ontology, relation: Relation, pairs: Sequence[Pair], pages: SitePages, sites_done: set[str]
) -> list[SiteWrapper]:
    """From known pairs, as they are spelled and the surest first."""
    wrappers: dict[str, SiteWrapper] = {}
    for is_turned in (False,) if relation.value_type else (False, True):
        values = defaultdict(list)
        for pair in pairs:
            values[pair[is_turned]].append(pair[not is_turned])
        rank = {topic: number for number, topic in enumerate(values)}
        named = pages.naming(pl.Series(values.keys(), dtype=pl.String))
        named = named.filter(pl.col("name").n_unique().over("site") >= FEWEST_EXAMPLES)
        for (site,), own in named.sort("site", maintain_order=True).group_by("site", maintain_order=True):
            if site not in sites_done and site not in wrappers:
                places = own.group_by("name", maintain_order=True).agg("place").rows()
                first = dict(sorted(places, key=lambda row: rank[row[0]])[:MOST_EXAMPLES])
                if wrapper := _learn(ontology, relation, is_turned, site, first, values, pages):
                    wrappers[site] = wrapper
    return list(wrappers.values())


def _learn(
    ontology: Ontology,
    relation: Relation,
    is_turned: bool,
    site: str,
    places: Mapping[str, list[int]],
    values: Mapping[str, list[str]],
    pages: SitePages,
) -> SiteWrapper | None:
    arguments = Argument.both(ontology, relation)
    of_topic, of_value = arguments[is_turned], arguments[not is_turned]
    spots, topics = pages.spots([place for own in places.values() for place in own]), list(places)
    about = [
        Example([spots[place] for place in places[topic]], of_topic.needles([topic]), of_topic.test([topic]))
        for topic in topics
    ]
    if not (topic_fits := [fit for fit in fits(about) if not fit.extras]):
        return None
    topic_fit = topic_fits[0]
    own_places = {
        topic: [
            place
            for place in places[topic]
            if any(test(text) for text, _ in topic_fit.locator.read(spots[place]))
        ]
        for topic, (_, _, test) in zip(topics, about, strict=True)
    }
    examples = [
        Example(
            [spots[place] for place in own_places[topic]],
            of_value.needles(values[topic]),
            of_value.test(values[topic]),
        )
        for topic in topics
    ]
    labels = _labels(ontology, relation, is_turned)
    found = [
        fit
        for fit in fits(examples)
        if len(fit.right) >= LEAST_PRECISION * fit.tried
        # A place that holds many things holds most right ones too, as an article's links do.
        and (not fit.extras or _is_called(fit.locator, labels))
    ]
    if not found:
        return None
    is_single = relation.inverse_functional if is_turned else relation.functional
    fit = found[0] if is_single else _whole_list(found, labels)
    taught = [topics[number] for number in fit.right]
    pairs = [(values[topic][0], topic) if is_turned else (topic, values[topic][0]) for topic in taught]
    score = (len(fit.right) + 1) / (fit.tried + 2)  # Laplace's rule of succession
    # A text that gives both the subject and its value shows by itself that the page is of the right kind.
    alike = (own.locator for own in topic_fits if own.right == topic_fit.right)
    together = next((own for own in alike if own.path == fit.locator.path and own.right), None)
    wrapper = SiteWrapper(
        relation.name, site, is_turned, together or topic_fit.locator, fit.locator, score, pairs
    )
    section = pages.section(site, [place for topic in taught for place in own_places[topic]])
    least = LEAST_SHARE_IF_TOGETHER if together else LEAST_SHARE_OF_SECTION
    return wrapper if _fills(wrapper, pages, section, least) else None


def _fills(wrapper: SiteWrapper, pages: SitePages, section: pl.Series, least_share: float) -> bool:
    """Whether it reads enough of the section's pages. The first ones are as good a sample as any."""
    sample = section[: round(FILLED_IN_SAMPLE / least_share)].to_list()
    spots = (
        own
        for start in range(0, len(sample), _BATCH)
        for own in pages.spots(sample[start : start + _BATCH]).values()
    )
    filled = accumulate(bool(wrapper.topic_of(own) and wrapper.value.read(own)) for own in spots)
    return any(count >= least_share * len(sample) for count in filled)


def _labels(ontology: Ontology, relation: Relation, is_turned: bool) -> list[set[str]]:
    """The stems of what a page may call the relation's values."""
    labels = [_stems(label) for label in relation.labels]
    kind = ontology.categories.get(relation.domain if is_turned else relation.range)
    # "Languages" is no label for an official language.
    labels += [
        own for own in map(_stems, kind.labels if kind else ()) if not any(own < other for other in labels)
    ]
    return [own for own in labels if own]


def _is_called(locator: Locator, labels: list[set[str]]) -> bool:
    where = f"{locator.path} {locator.words} {locator.left}".lower()
    return any(all(stem in where for stem in label) for label in labels)


def _whole_list(found: list[Fit], labels: list[set[str]]) -> Fit:
    """Seeds may name only the first of each list. It is meant whole if its label is the relation's."""
    equals = (
        fit
        for fit in found
        if len(fit.right) == len(found[0].right) and fit.locator.context in ("label", "heading")
    )
    return next((fit for fit in equals if fit.extras and _stems(fit.locator.words) in labels), found[0])


def _stems(label: str) -> set[str]:
    words = [word for word in label.lower().split() if word not in AUXILIARIES | PREPOSITIONS]
    return set(stems(pl.Series(words, dtype=pl.String)))
