"""Which candidates become beliefs: each in its turn, as far as the ontology and the policy's pace allow."""

from collections import Counter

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
        self._entailments, self._number = ontology.entailments, number
        self._ledger = Ledger(ontology, givens.false)
        self._promoted = {Fact(*fact): when for *fact, when in before.select(*FACT, "iteration").iter_rows()}
        self._sources: dict[Fact, list[str]] = {}
        self._confidence: dict[Fact, float] = {}
        for fact, source in sorted(
            givens.true.items(), key=lambda given: (given[1], len(ontology.ancestors(given[0].predicate)))
        ):
            self._admit(fact, Support(1.0, [source]))

    def consider(self, queue: pl.DataFrame, policy: Policy) -> pl.DataFrame:
        """Admit the candidates (FACTS, confidence, sources) in order. Gives the REFUSALS of the rest."""
        sizes, gained, refusals = Counter(fact.predicate for fact in self._promoted), Counter[str](), []
        for *names, confidence, sources in queue.select(*FACT, "confidence", "sources").iter_rows():
            fact = Fact(*names)
            # A relation is no surer than the types of its arguments.
            types = (self._confidence.get(needed, 1) for needed in self._entailments.argument_types(fact))
            support = Support(min(confidence, settings.HIGHEST_CONFIDENCE, *types), sources)
            conflicts = list(self._ledger.conflicts(fact))
            if policy.overrules(support, conflicts):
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
        return pl.DataFrame(refusals, REFUSALS, orient="row")

    def beliefs(self) -> pl.DataFrame:
        """BELIEFS"""
        rows = []
        for fact, origin in self._ledger.origins.items():
            sources = self._sources[origin]
            promoted = 0 if sources == ["seed"] else self._promoted.get(fact) or self._number
            rows.append((*fact, self._confidence[fact], promoted, sources))
        return pl.DataFrame(rows, BELIEFS, orient="row").sort(FACT)

    def entailed(self) -> dict[Fact, Fact]:
        """Each belief that holds only because another entails it, with that one."""
        return {fact: origin for fact, origin in self._ledger.origins.items() if fact != origin}

    def _admit(self, fact: Fact, support: Support) -> None:
        if self._confidence.get(fact) != 1:  # what a seed entails stays a seed
            self._sources[fact] = support.sources
            self._ledger.add(fact)
            for entailed in self._entailments.of(fact):
                self._confidence.setdefault(entailed, support.confidence)
