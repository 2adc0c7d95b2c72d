"""What a run would like to read more about."""

from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from ontology.agreement import STATED
from ontology.fact import Fact
from ontology.facts import FACT
from ontology.model import Ontology
from reader.kb import browse
from reader.kb.store import Store
from reader.text.names import name_key

MOST_DOUBTS = 100  # of one predicate


@dataclass(frozen=True)
class Needs:
    known: list[Fact]
    starved: set[str]
    """The predicates that have learned no more beliefs than they have seeds."""
    doubts: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    """Stated facts and near misses, the likeliest first: one more passage could make each a belief."""
    state: str = ""
    """Changes as the run goes on."""

    @classmethod
    def of(cls, ontology: Ontology, run: str | Path | None) -> Self:
        seeds = [
            Fact(name, name_key(seed)) for name in ontology.categories for seed in ontology.members(name)
        ]
        if run is None:
            return cls(seeds, set(ontology.learned))
        with closing(Store.open(run)) as store:
            totals = {row["predicate"]: row for row in browse.predicates(store)}
            fed = {name for name, row in totals.items() if row["beliefs"] > 2 * row["seeds"]}
            doubts = {}
            for name in ontology.learned.keys() & totals.keys():
                doubted = browse.Beliefs(store, predicate=name, standings=[STATED, browse.CANDIDATE])
                rows = doubted.rows("confidence", descending=True, limit=MOST_DOUBTS)
                doubts[name] = [(row["subject"], row["object"]) for row in rows]
            beliefs = map(Fact._make, store.current_beliefs().select(FACT).iter_rows())
            known = [fact for fact in beliefs if fact.predicate in ontology.predicates]
            state = f"{store.get_meta('fingerprint')} {store.last_iteration}"
        return cls(seeds + known, ontology.learned.keys() - fed, doubts, state)
