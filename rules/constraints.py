"""What the ontology says about clauses and conclusions."""

import polars as pl

from ontology.constraints import Constraints
from ontology.facts import FACT, FACTS, Fact
from ontology.model import Ontology
from rules.clauses import Atom, Clause


def entailments(atom: Atom, ontology: Ontology) -> set[Atom]:
    """The atom, and all that follows from it by the hierarchy, inverses, symmetry, domains and ranges."""
    kind = ontology.relations if len(atom.terms) == 2 else ontology.categories
    if atom.predicate not in kind:
        return {atom}
    terms = dict(zip("xy", atom.terms, strict=False))
    required = ontology.entailments.required(Fact(atom.predicate, *terms))
    return {Atom(predicate, tuple(terms[name] for name in names if name)) for predicate, *names in required}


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
    in_ontology = pl.col("predicate").is_in(list(ontology.predicates))
    suspects = suspects.select(FACT).filter(in_ontology).unique().join(facts, on=FACT, how="anti")
    suspects, facts = _sharing_a_name(suspects, facts), _sharing_a_name(facts, suspects)
    best = facts.group_by(FACT).agg(pl.col("confidence").max())
    confidences = {Fact(*fact): confidence for *fact, confidence in best.iter_rows()}
    constraints = Constraints(ontology.entailments, ontology.rivals, confidences)
    rows = [
        (*suspect, max(against))
        for suspect in map(Fact._make, suspects.iter_rows())
        if (against := [confidences[conflict.other] for conflict in constraints.clashes(suspect)])
    ]
    return pl.DataFrame(rows, {**FACTS, "confidence": pl.Float64}, orient="row").sort(FACT)


def _sharing_a_name(facts: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    names = pl.concat([others["subject"], others["object"].filter(others["object"] != "")]).implode()
    return facts.filter(pl.col("subject").is_in(names) | pl.col("object").is_in(names))
