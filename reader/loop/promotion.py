"""Which candidates become beliefs, and then which are stated: each in its turn, as the ontology allows."""

from collections import Counter
from itertools import islice

import polars as pl

from ontology.constraints import Conflict
from ontology.facts import BELIEFS, FACT, Fact
from ontology.model import Ontology
from reader.kb.record import REFUSALS
from reader.learn import settings
from reader.loop.givens import Givens
from reader.loop.ledger import Ledger
from reader.loop.policy import Policy, Support


class Promotion:
    """Starts from what the user gave. `before` is the BELIEFS of the iteration before `number`."""

    def __init__(self, ontology: Ontology, givens: Givens, before: pl.DataFrame, number: int) -> None:
        self._ontology, self._entailments, self._number = ontology, ontology.entailments, number
        self._ledger = Ledger(ontology, givens.false)
        self._promoted = _first_iterations(before)
        self._sources: dict[Fact, list[str]] = {}
        self._confidence: dict[Fact, float] = {}
        for fact, source in sorted(
            givens.true.items(), key=lambda given: (given[1], len(ontology.ancestors(given[0].predicate)))
        ):
            self._admit(fact, Support(1.0, [source]))
        self._beliefs = len(self._ledger.origins)
        """How many of the ledger's facts are beliefs. They come first."""

    def consider(self, queue: pl.DataFrame, policy: Policy) -> pl.DataFrame:
        """Admit the candidates (FACTS, confidence, sources) in order. Gives the REFUSALS of the rest."""
        sizes, gained, refusals = Counter(fact.predicate for fact in self._promoted), Counter[str](), []
        for *names, confidence, sources in queue.select(*FACT, "confidence", "sources").iter_rows():
            fact = Fact(*names)
            support, conflicts = self._support(fact, confidence, sources), self._conflicts(fact, policy)
            if policy.overrules(fact, support, conflicts):
                conflicts = []
            is_new = fact not in self._promoted
            if is_new and gained[fact.predicate] >= policy.quota(sizes[fact.predicate]):
                conflicts.append(
                    Conflict("waiting", fact, "waits, as likelier ones filled this iteration's quota")
                )
            if conflicts:
                refusals.append((*fact, confidence, conflicts[0].reason, conflicts[0].detail()))
            else:
                self._admit(fact, support)
                gained[fact.predicate] += is_new
        self._beliefs = len(self._ledger.origins)
        return pl.DataFrame(refusals, REFUSALS, orient="row")

    def keep_stated(self, queue: pl.DataFrame, policy: Policy) -> pl.DataFrame:
        """After the beliefs, which they may not clash with. Gives the REFUSALS of those that do."""
        refusals = []
        for *names, confidence, sources in queue.select(*FACT, "confidence", "sources").iter_rows():
            if (fact := Fact(*names)) in self._ledger.origins:
                continue
            if conflicts := self._conflicts(fact, policy):
                refusals.append((*fact, confidence, conflicts[0].reason, conflicts[0].detail()))
            else:
                self._admit(fact, self._support(fact, confidence, sources))
        return pl.DataFrame(refusals, REFUSALS, orient="row")

    def beliefs(self) -> pl.DataFrame:
        """BELIEFS"""
        return self._table(0, self._beliefs, self._promoted)

    def stated(self, before: pl.DataFrame) -> pl.DataFrame:
        """With the columns of BELIEFS. `before` has those of the iteration before."""
        return self._table(self._beliefs, None, _first_iterations(before))

    def entailed(self) -> dict[Fact, Fact]:
        """Each fact that is held only because another entails it or needs it, with that one."""
        return {fact: origin for fact, origin in self._ledger.origins.items() if fact != origin}

    def _table(self, start: int, stop: int | None, since: dict[Fact, int]) -> pl.DataFrame:
        rows = []
        for fact, origin in islice(self._ledger.origins.items(), start, stop):
            sources = self._sources[origin]
            first = 0 if sources == ["seed"] else since.get(fact) or self._number
            rows.append((*fact, self._confidence[fact], first, ",".join(sources)))
        table = pl.DataFrame(rows, {**BELIEFS, "sources": pl.String}, orient="row")
        return table.with_columns(pl.col("sources").str.split(",")).sort(FACT)

    def _support(self, fact: Fact, confidence: float, sources: list[str]) -> Support:
        """A relation is no surer than the types of its arguments."""
        types = (self._confidence.get(needed, 1) for needed in self._entailments.argument_types(fact))
        return Support(min(confidence, settings.HIGHEST_CONFIDENCE, *types), sources)

    def _conflicts(self, fact: Fact, policy: Policy) -> list[Conflict]:
        conflicts = list(self._ledger.conflicts(fact))
        missing = self._ledger.missing_types(fact) if fact.object else []
        for needed in missing:
            rivals = self._ontology.rivals(needed.predicate)
            is_contested = any(
                other.subject == needed.subject and other.predicate in rivals for other in missing
            )
            if not policy.types_arguments or is_contested:
                conflicts.append(
                    Conflict("argument type", needed, f"is not believed, and {fact.predicate} needs it")
                )
            elif conflict := next(self._ledger.conflicts(needed), None):
                why = f"is needed, but {conflict.other} {conflict.why}"
                conflicts.append(Conflict("argument type", needed, why))
        return conflicts

    def _admit(self, fact: Fact, support: Support) -> None:
        if self._confidence.get(fact) == 1:  # what a seed entails stays a seed
            return
        self._sources[fact] = support.sources
        for own in (*(self._ledger.missing_types(fact) if fact.object else ()), fact):
            self._ledger.add(own, fact)
            for entailed in self._entailments.of(own):
                self._confidence.setdefault(entailed, support.confidence)


def _first_iterations(facts: pl.DataFrame) -> dict[Fact, int]:
    return dict(zip(map(Fact, *(facts[name].to_list() for name in FACT)), facts["iteration"], strict=True))
