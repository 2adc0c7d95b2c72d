"""Which candidates become beliefs, and then which are stated: each in its turn, as the ontology allows."""

from collections import Counter
from itertools import islice

import polars as pl

from ontology.agreement import STATED
from ontology.constraints import Conflict
from ontology.facts import BELIEFS, FACT, Fact
from ontology.model import Ontology
from reader.kb.record import REFUSALS
from reader.learn import settings
from reader.loop.givens import Givens
from reader.loop.ledger import Ledger
from reader.loop.policy import Policy, Support


class Promotion:
    """Starts from the seeds. `before` is the BELIEFS of the iteration before `number`.

    What the user accepted keeps its rivals out, but is learned like any other fact. It counts as the user's
    only where it is not, so that taking a verdict back takes nothing that was learned.
    """

    def __init__(self, ontology: Ontology, givens: Givens, before: pl.DataFrame, number: int) -> None:
        self._ontology, self._entailments, self._number = ontology, ontology.entailments, number
        self._ledger = Ledger(ontology, givens.false)
        self._accepted, self._rivals = Ledger(ontology, ()), Ledger(ontology, ())
        self._promoted = _first_iterations(before)
        self._sources: dict[Fact, list[str]] = {}
        self._confidence: dict[Fact, float] = {}
        for fact, source in sorted(
            givens.true.items(), key=lambda given: (given[1], len(ontology.ancestors(given[0].predicate)))
        ):
            if source == "seed":
                self._admit(fact, Support(1.0, [source]))
            elif fact not in self._accepted.origins:
                self._accepted.add(fact, fact)
        for fact in sorted(givens.rivals):
            self._rivals.add(fact, fact)
        self._belief_count = len(self._ledger.origins)
        """How many of the ledger's facts are beliefs. They come first."""
        self._stated: set[Fact] = set()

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
                self._admit(fact, support, policy.types_arguments)
                gained[fact.predicate] += is_new
        self._belief_count = len(self._ledger.origins)
        return pl.DataFrame(refusals, REFUSALS, orient="row")

    def keep_stated(self, queue: pl.DataFrame, policy: Policy) -> pl.DataFrame:
        """After the beliefs, which they may not clash with. Gives the REFUSALS of those that do."""
        refusals, believed = [], set(self._ledger.origins)
        for *names, confidence, sources in queue.select(*FACT, "confidence", "sources").iter_rows():
            if (fact := Fact(*names)) in self._ledger.origins:
                continue
            if conflicts := self._conflicts(fact, policy):
                refusals.append((*fact, confidence, conflicts[0].reason, conflicts[0].detail()))
            else:
                self._admit(fact, self._support(fact, confidence, sources))
                self._stated |= self._entailments.required(fact) - believed
        return pl.DataFrame(refusals, REFUSALS, orient="row")

    def beliefs(self) -> pl.DataFrame:
        """BELIEFS: the seeds, what was admitted, and what only the user accepted."""
        rows = self._rows(0, self._belief_count, self._promoted)
        learned = set(islice(self._ledger.origins, self._belief_count))
        rows += [
            (*fact, 1.0, self._promoted.get(fact) or self._number, "user")
            for fact in self._accepted.origins
            if fact not in learned
        ]
        return _table(rows)

    def stated(self, before: pl.DataFrame) -> pl.DataFrame:
        """With the columns of BELIEFS. `before` has those of the iteration before."""
        return _table(self._rows(self._belief_count, None, _first_iterations(before)))

    def entailed(self) -> dict[Fact, Fact]:
        """Each fact that is held only because another entails it or needs it, with that one."""
        origins = self._accepted.origins | self._ledger.origins
        return {fact: origin for fact, origin in origins.items() if fact != origin}

    def _rows(self, start: int, stop: int | None, since: dict[Fact, int]) -> list[tuple[object, ...]]:
        rows: list[tuple[object, ...]] = []
        for fact, origin in islice(self._ledger.origins.items(), start, stop):
            sources = self._sources[origin]
            first = 0 if sources == ["seed"] else since.get(fact) or self._number
            rows.append((*fact, self._confidence[fact], first, ",".join(sources)))
        return rows

    def _support(self, fact: Fact, confidence: float, sources: list[str]) -> Support:
        """A relation is no surer than the types of its arguments."""
        types = (self._confidence.get(needed, 1) for needed in self._entailments.argument_types(fact))
        return Support(min(confidence, settings.HIGHEST_CONFIDENCE, *types), sources)

    def _conflicts(self, fact: Fact, policy: Policy) -> list[Conflict]:
        conflicts = self._against(fact)
        missing = self._ledger.missing_types(fact) if fact.object else []
        for needed in missing:
            if needed in self._accepted.origins:
                continue
            rivals = self._ontology.rivals(needed.predicate)
            is_contested = any(
                other.subject == needed.subject and other.predicate in rivals for other in missing
            )
            if not policy.types_arguments or is_contested:
                conflicts.append(
                    Conflict("argument type", needed, f"is not believed, and {fact.predicate} needs it")
                )
            elif against := self._against(needed):
                why = f"is needed, but {against[0].detail().removesuffix('.')}"
                conflicts.append(Conflict("argument type", needed, why))
        return conflicts

    def _against(self, fact: Fact) -> list[Conflict]:
        conflicts = list(self._ledger.conflicts(fact))
        if accepted := self._accepted.origins:
            if fact in accepted:  # a second sense needs no verdict only if it is strong by itself
                conflicts += self._rivals.conflicts(fact)
            elif fact not in self._ledger.origins:
                conflicts += self._accepted.conflicts(fact)
                if not self._rivals.origins.keys().isdisjoint(self._entailments.of(fact)):
                    conflicts = [own for own in conflicts if not (own.ambiguous and own.other in accepted)]
        return [
            own._replace(standing=STATED)
            if own.standing and own.other in self._stated and own.other not in accepted
            else own
            for own in conflicts
        ]

    def _admit(self, fact: Fact, support: Support, lends_types: bool = True) -> None:
        if self._confidence.get(fact) == 1:  # what a seed entails stays a seed
            return
        self._sources[fact] = support.sources
        missing = self._ledger.missing_types(fact) if fact.object and lends_types else ()
        lent = [own for own in missing if not (own in self._accepted.origins and self._against(own))]
        for own in (*lent, fact):
            self._ledger.add(own, fact)
            for entailed in self._entailments.of(own):
                self._confidence.setdefault(entailed, support.confidence)


def _table(rows: list[tuple[object, ...]]) -> pl.DataFrame:
    table = pl.DataFrame(rows, {**BELIEFS, "sources": pl.String}, orient="row")
    return table.with_columns(pl.col("sources").str.split(",")).sort(FACT)


def _first_iterations(facts: pl.DataFrame) -> dict[Fact, int]:
    return dict(zip(map(Fact, *(facts[name].to_list() for name in FACT)), facts["iteration"], strict=True))
