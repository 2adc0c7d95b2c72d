"""From the wrappers that one predicate keeps to its ranked instances."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import polars as pl

from ontology.arrays import Flags, Floats, Ints, marked, number
from ontology.identity import identity, part_of
from seal.walk import walk
from seal.wording import PARTS, WORDING
from seal.wrappers import FEWEST_KNOWN, Extractions

MOST_PROPOSALS = 10_000  # new ones, for each predicate


class Inducer(Protocol):
    """A numbered set of possible wrappers."""

    def induce(self, known: Ints) -> Ints: ...
    def extract(self, wrappers: Ints) -> Extractions: ...
    def document(self, wrappers: Ints) -> Ints: ...
    def parts(self, wrappers: Ints) -> pl.DataFrame: ...
    def on_pages(self, urls: pl.Series) -> Ints: ...


@dataclass(frozen=True)
class Ranking:
    """One predicate's result. Its wrappers are numbered from 0, inducer after inducer."""

    inducers: list[tuple[Inducer, Ints]]
    instances: Ints
    scores: Floats
    found: Extractions
    weights: Floats

    def named(self, wrappers: Ints) -> pl.DataFrame:
        """The identity (`feature`) and the description (`pattern`) of each wrapper."""
        wanted, again = np.unique(wrappers, return_inverse=True)
        parts, base = [], 0
        for inducer, own in self.inducers:
            parts.append(inducer.parts(own[wanted[(wanted >= base) & (wanted < base + len(own))] - base]))
            base += len(own)
        return pl.concat(parts).select(feature=identity(PARTS), pattern=WORDING)[again]


def extract(inducer: Inducer, known: Ints, verdicts: dict[str, bool]) -> tuple[Extractions, Flags]:
    """What the induced and the accepted wrappers extract, but not the rejected; and which were accepted."""
    wrappers, accepted = inducer.induce(known), np.zeros(0, np.int64)
    if verdicts:
        named = inducer.on_pages(part_of(pl.Series(list(verdicts)), "page"))
        features = inducer.parts(named).select(identity(PARTS)).to_series()
        verdict = features.replace_strict(verdicts, default=None, return_dtype=pl.Int8).to_numpy()
        accepted = named[verdict == 1]
        wrappers = np.union1d(np.setdiff1d(wrappers, named[verdict == 0]), accepted)
    found = inducer.extract(wrappers)
    return found, np.isin(found.wrapper, accepted)


def rank(
    kept: list[tuple[Inducer, Extractions]], known: Ints, allowed: Callable[[Ints], Flags]
) -> Ranking | None:
    """Walks the graph of what was `kept`. Of the new instances, only those that are `allowed` are ranked."""
    inducers, numbered, base = [], [], 0
    for inducer, found in kept:
        own, wrapper = np.unique(found.wrapper, return_inverse=True)
        inducers.append((inducer, own))
        numbered.append((wrapper + base, found.instance, found.place))
        base += len(own)
    if not base:
        return None
    found = Extractions(*map(np.concatenate, zip(*numbered, strict=True)))
    instance, first = number(found.instance)
    instances = found.instance[first]
    believed = np.isin(instances, known)
    document, _ = number(np.concatenate([inducer.document(own) for inducer, own in inducers]))
    scores, handed = walk(found.wrapper, instance, document, believed)

    # A belief is not evidence for itself: its wrapper must stand on the other known instances.
    stands = ~believed[instance] | (found.count(believed[instance]) > FEWEST_KNOWN)
    offered = marked(len(instances), instance[stands]) & (believed | allowed(instances))
    ranked = np.argsort(-scores, kind="stable")
    ranked = ranked[offered[ranked]]
    ranked = ranked[believed[ranked] | (np.cumsum(~believed[ranked]) <= MOST_PROPOSALS)]
    return Ranking(inducers, instances[ranked], scores[ranked], found, handed[found.wrapper] * stands)
