"""Which sources a run has, and under which policy."""

from collections.abc import Callable, Sequence

import polars as pl

from cbl.features import TextFeatures
from cbl.published import Cbl
from ontology.errors import InputError
from ontology.facts import Source
from ontology.features import FeatureSource
from ontology.mistakes import did_you_mean
from ontology.model import Ontology
from reader.index.store import Index
from reader.learn.learner import Learner
from reader.learn.model import Model
from reader.learn.names import read_names
from reader.learn.source import WeighedSource
from reader.loop.default_policy import DefaultPolicy
from reader.loop.givens import Givens
from reader.loop.integrator import Integrator
from reader.loop.paper_policy import PaperPolicy
from reader.loop.policy import Policy
from reader.sites.source import Sites
from reader.spelling.features import SpellingFeatures
from reader.syphon.features import HearstFeatures
from reader.text.names import plural_of
from reader.topic.features import TopicFeatures
from reader.usage.features import UsageFeatures
from rules.source import Rules
from seal.features import MarkupFeatures
from seal.published import Seal

FEATURE_SOURCES: list[type[FeatureSource]] = [
    TextFeatures,
    MarkupFeatures,
    HearstFeatures,
    SpellingFeatures,
    UsageFeatures,
    TopicFeatures,
]
SOURCES = {
    "default": (*(source.name for source in FEATURE_SOURCES), Rules.name),
    "paper": (Cbl.name, Seal.name),
}
SENTENCE_SOURCES = (TextFeatures.name, HearstFeatures.name)
"""What a micro-reader learns from, whichever sources the run has."""
_RESERVED = (*SOURCES["default"], "seed", "user", "ontology")


def choose_sources(preset: str, chosen: Sequence[str] | None, extra: Sequence[Source]) -> list[str]:
    """The names of the built-in sources to use, in the order in which they answer."""
    if preset not in SOURCES:
        raise InputError(f"There is no preset '{preset}'. Choose {' or '.join(SOURCES)}.")
    offered = SOURCES[preset]
    wanted = offered if chosen is None else [name.strip().lower() for name in chosen if name.strip()]
    wanted = offered if wanted == ["all"] else wanted
    for name in wanted:
        if name not in offered:
            remedy = did_you_mean(name, offered, f"Choose from {', '.join(offered)}.")
            raise InputError(f"The preset '{preset}' has no source '{name}'. {remedy}")
    own = [source.name for source in extra]
    for name in own:
        if name in _RESERVED or own.count(name) > 1 or not name or "," in name:
            raise InputError(
                f"A source of your own cannot be called '{name}'. Give it an unused name with no comma."
            )
    if not wanted and not extra:
        raise InputError(f"No source was chosen. Choose from {', '.join(offered)}.")
    return [name for name in offered if name in wanted]


def set_up(
    preset: str,
    chosen: list[str],
    extra: Sequence[Source],
    ontology: Ontology,
    index: Index,
    given: Givens,
    model: Model | None,
) -> Policy:
    if preset == "paper":
        makers: dict[str, Callable[[Ontology, Index], Source]] = {Cbl.name: _cbl, Seal.name: _seal}
        return PaperPolicy([*(makers[name](ontology, index) for name in chosen), *extra])
    learner = _learner(ontology, index, given.keys, chosen)
    more = {MarkupFeatures.name: Sites(ontology, index, given.typed).propose}
    sources: list[Source] = [WeighedSource(own, learner, more.get(own.name)) for own in learner.sources]
    sources += extra
    if Rules.name in chosen:  # last, since it objects to what the others propose
        sources.append(Rules(ontology))
    return DefaultPolicy(ontology, index, Integrator(learner, sources, model or Model.fitted()))


def reads_sentences(chosen: Sequence[str]) -> bool:
    """Whether a run with these sources has all that a micro-reader learns from."""
    return set(SENTENCE_SOURCES) <= set(chosen)


def learner_for_reading(ontology: Ontology, index: Index, given: pl.Series, chosen: Sequence[str]) -> Learner:
    """The same as the run's own, if its `chosen` sources have those that read sentences."""
    return _learner(ontology, index, given, chosen if reads_sentences(chosen) else SENTENCE_SOURCES)


def _learner(ontology: Ontology, index: Index, given: pl.Series, chosen: Sequence[str]) -> Learner:
    names = read_names(index, given)
    return Learner(
        ontology, index, names, [own(ontology, index, names) for own in FEATURE_SOURCES if own.name in chosen]
    )


def _cbl(ontology: Ontology, index: Index) -> Source:
    plurals = {
        name: [plural_of(label).lower() for label in category.labels]
        for name, category in ontology.categories.items()
    }
    tables = ("names", "contexts", "context_texts", "pairs", "pair_texts")
    return Cbl(ontology, plurals, {name: index.table(name).collect() for name in tables})


def _seal(ontology: Ontology, index: Index) -> Source:
    return Seal(ontology, *(index.table(name) for name in ("names", "fields", "slots", "documents")))
