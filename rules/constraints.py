"""What the ontology says about clauses and conclusions."""

import polars as pl

from ontology.facts import FACT
from ontology.model import Ontology
from rules.clauses import Atom, Clause


def entailments(atom: Atom, ontology: Ontology) -> set[Atom]:
    """The atom, and all that follows from it by the hierarchy, inverses, symmetry, domains and ranges."""
    found: set[Atom] = set()
    waiting = [atom]
    while waiting:
        predicate, terms = current = waiting.pop()
        if current in found:
            continue
        found.add(current)
        if category := ontology.categories.get(predicate):
            waiting += [Atom(parent, terms) for parent in category.parents]
        elif (relation := ontology.relations.get(predicate)) and len(terms) == 2:
            waiting += [Atom(parent, terms) for parent in relation.parents]
            waiting += [Atom(relation.domain, terms[:1]), Atom(relation.range, terms[1:])]
            waiting += [Atom(predicate, terms[::-1])] if relation.symmetric else []
            waiting += [Atom(relation.inverse, terms[::-1])] if relation.inverse else []
    return found


def restates(clause: Clause, ontology: Ontology) -> bool:
    """Whether the ontology says this already, or says its converse and so supplies its support.

    A converse that a category narrows is news: `capital_of(?x,?y) :- city_in(?x,?y), capital(?x)`.
    """
    if any(clause.head in entailments(atom, ontology) for atom in clause.body):
        return True
    others = set(clause.body) - entailments(clause.head, ontology)
    return len(others) < len(clause.body) and all(len(atom.terms) == 2 for atom in others)


def contradicted(suspects: pl.DataFrame, facts: pl.DataFrame, ontology: Ontology) -> pl.DataFrame:
    """The suspects (FACTS) that cannot hold together with one of the facts, with that fact's confidence."""
    facts = facts.select(*FACT, "confidence")
    suspects = suspects.select(FACT).join(facts, on=FACT, how="anti")

    def having(constraint: str) -> pl.DataFrame:
        names = [name for name, relation in ontology.relations.items() if getattr(relation, constraint)]
        return facts.filter(pl.col("predicate").is_in(names))

    same_names = suspects.join(facts.rename({"predicate": "rival"}), on=["subject", "object"])
    meetings = (
        same_names.select("predicate", "rival")
        .unique()
        .filter(pl.col("predicate").is_in(list(ontology.predicates)))
    )
    rivals = meetings.filter(
        pl.Series([rival in ontology.rivals(name) for name, rival in meetings.iter_rows()], dtype=pl.Boolean)
    )
    clashes = [
        suspects.join(having("functional"), on=["predicate", "subject"]),
        suspects.join(having("inverse_functional"), on=["predicate", "object"]),
        suspects.join(having("antisymmetric").rename({"subject": "object", "object": "subject"}), on=FACT),
        same_names.join(rivals, on=["predicate", "rival"], how="semi"),
    ]
    return pl.concat(clash.select(*FACT, "confidence") for clash in clashes).group_by(FACT).max().sort(FACT)
