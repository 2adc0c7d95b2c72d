"""The run's ontology, digested so that a command can consult it without parsing it."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, fields

from ontology.constraints import Constraints
from ontology.entailment import Entailments
from ontology.fact import Fact
from reader.kb.database import Database


@dataclass(frozen=True)
class Predicate:
    name: str
    labels: list[str] = field(default_factory=list)
    parents: list[str] = field(default_factory=list)
    ancestors: list[str] = field(default_factory=list)
    rivals: list[str] = field(default_factory=list)
    negatives: list[list[str]] = field(default_factory=list)
    ids: list[list[str]] = field(default_factory=list)
    nouns: str = "any"
    iri: str | None = None
    domain: str | None = None
    range: str | None = None
    value_type: str | None = None
    inverse: str | None = None
    functional: bool = False
    inverse_functional: bool = False
    symmetric: bool = False
    antisymmetric: bool = False

    @property
    def is_relation(self) -> bool:
        return self.domain is not None


def digest_ontology(database: Database) -> None:
    """Bring the table of predicates up to date with the stored ontology."""
    text = database.get_meta("ontology")
    if text == database.get_meta("digested ontology"):
        return
    from ontology.yaml_format import from_yaml

    ontology = from_yaml(text)
    wanted = {column.name for column in fields(Predicate)}
    database.execute("UPDATE predicates SET active = 0")
    for name, predicate in ontology.predicates.items():
        definition = {key: value for key, value in asdict(predicate).items() if key in wanted}
        definition["ancestors"] = sorted(ontology.ancestors(name))
        definition["rivals"] = sorted(ontology.rivals(name))
        definition["negatives"] = [[n] if isinstance(n, str) else n for n in definition["negatives"]]
        database.execute("INSERT OR REPLACE INTO predicates VALUES (?, 1, ?)", [name, json.dumps(definition)])
    database.set_meta("seed iris", ontology.iris)
    database.set_meta("digested ontology", text)


class Predicates(dict[str, Predicate]):
    """Reads each predicate when it is first asked for."""

    def __init__(self, database: Database) -> None:
        self._database, self.entailments = database, Entailments(self)

    def __missing__(self, name: str) -> Predicate:
        definition = self._database.value("SELECT definition FROM predicates WHERE name = ?", [name])
        self[name] = Predicate(**json.loads(definition)) if definition else Predicate(name)
        return self[name]

    def names(self) -> list[str]:
        """The predicates of the present ontology, in its order."""
        rows = self._database.execute("SELECT name FROM predicates WHERE active ORDER BY rowid")
        return [name for (name,) in rows]

    def names_in(self, fact: Fact) -> list[str]:
        """Its arguments, but for a value."""
        return (
            [fact.subject]
            if not fact.object or self[fact.predicate].value_type
            else [fact.subject, fact.object]
        )

    def implied(self, fact: Fact) -> set[Fact]:
        """The fact, with what the hierarchy, inverses and symmetry make of it."""
        return set(self.entailments.of(fact))

    def required(self, fact: Fact) -> set[Fact]:
        """All that must hold if the fact does: what it implies, and its arguments' categories."""
        return self.entailments.required(fact)

    def constraints(self, facts: Iterable[Fact]) -> Constraints:
        """The ontology's constraints, holding these facts."""
        return Constraints(self.entailments, lambda name: self[name].rivals, facts)

    def senses(self, categories: Iterable[str]) -> list[list[str]]:
        """The most specific of one name's categories, grouped into the things that the name stands for."""
        categories = sorted(categories)
        general = {ancestor for name in categories for ancestor in self[name].ancestors}
        senses: list[list[str]] = []
        for name in categories:
            if name not in general:
                fitting = next((sense for sense in senses if not set(sense) & set(self[name].rivals)), None)
                if fitting is None:
                    senses.append(fitting := [])
                fitting.append(name)
        return senses
