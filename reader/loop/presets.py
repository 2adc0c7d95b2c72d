"""Which sources a run has, and how their findings are combined."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import polars as pl

from cbl.source import Cbl
from ontology.errors import InputError
from ontology.facts import Source
from ontology.mistakes import did_you_mean
from ontology.model import Ontology
from reader.index.store import Index
from reader.loop.integrator import WeighingIntegrator
from reader.loop.judgement import Integrator
from reader.loop.paper_integrator import PaperIntegrator
from reader.text.names import plural_of
from reader.weighing.learner import Learner
from reader.weighing.prior import prior
from reader.weighing.source import WeighedSource
from rules.source import Rules
from seal.source import Seal

SOURCES = {
    "default": ("cbl", "seal", "syphon", "spelling", "topic", "rules"),
    "paper": ("cbl", "seal"),
}
_RESERVED = (*SOURCES["default"], "seed", "user", "ontology")


@dataclass(frozen=True)
class Setup:
    sources: list[Source]
    integrator: Integrator


def choose_sources(preset: str, chosen: Sequence[str] | None, extra: Sequence[Source]) -> list[str]:
    """The names of the built-in sources to use, in the order in which they answer."""
    if preset not in SOURCES:
        raise InputError(f"There is no preset '{preset}'. Choose {' or '.join(SOURCES)}.")
    offered = SOURCES[preset]
    wanted = offered if chosen is None else [name.strip().lower() for name in chosen if name.strip()]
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
    given: pl.Series,
) -> Setup:
    """`given` holds the keys of the user's own names."""
    if preset == "paper":
        makers: dict[str, Callable[[Ontology, Index], Source]] = {"cbl": _cbl, "seal": _seal}
        return Setup([*(makers[name](ontology, index) for name in chosen), *extra], PaperIntegrator())
    learner = Learner(ontology, index, given, use_labels="syphon" in chosen)
    sources: list[Source] = [*(WeighedSource(name, learner) for name in chosen if name != "rules"), *extra]
    if "rules" in chosen:
        sources.append(Rules(ontology))
    return Setup(sources, WeighingIntegrator(ontology, partial(prior, learner)))


def _cbl(ontology: Ontology, index: Index) -> Source:
    plurals = {
        name: [plural_of(label).lower() for label in c.labels] for name, c in ontology.categories.items()
    }
    tables = ("names", "contexts", "context_texts", "pairs", "pair_texts")
    return Cbl(ontology, plurals, {name: index.table(name).collect() for name in tables})


def _seal(ontology: Ontology, index: Index) -> Source:
    return Seal(ontology, *(index.table(name) for name in ("names", "fields", "slots", "documents")))
