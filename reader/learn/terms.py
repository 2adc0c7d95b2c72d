"""The terms of a candidate's confidence that no one source gives. Each is signed so that more is better."""

import numpy as np
import polars as pl

from ontology.arrays import Floats, Ints
from ontology.facts import Knowledge
from ontology.model import Category
from reader.learn import pair_terms, settings
from reader.learn.drift import purity
from reader.learn.learner import Learner
from reader.learn.model import Model, TermColumns

DRIFT = ("purity", "labels lacking")
MEANINGS = {
    "category": "where every name starts",
    "relation": "where every pair starts",
    "attestation": "few documents hold the name",
    "common phrase": "several words in lower case often describe a thing and do not name it",
    "described": "the text says what kind of thing it is",
    "purity": "the text calls names with this much evidence {labels} {share} as often as the surest ones",
    "labels lacking": "the text calls it {labels} {share} as often as a member that is so well known",
    "unguarded": "the text says {labels} too seldom to show drift",
    "unguarded evidence": "the sources count for more, since drift cannot be measured",
    "absent sources": "each source that the run leaves out is taken to say what the others do",
    **pair_terms.MEANINGS,
}


def general_terms(
    learner: Learner, knowledge: Knowledge, facts: pl.DataFrame, evidence: dict[str, Floats]
) -> TermColumns:
    """For some FACTS, given each source's evidence for them."""
    terms, this_round = TermColumns(facts.height), learner.round(knowledge)
    is_relation = (facts["object"] != "").to_numpy()
    terms.fill(np.arange(facts.height), {"category": 1.0 - is_relation, "relation": 1.0 * is_relation})
    nothing = np.zeros(facts.height, np.float32)
    unlabelled = sum((own for name, own in evidence.items() if name not in learner.labellers), nothing)
    for name, rows in this_round.grouped(facts).items():
        predicate = learner.ontology.learned.get(name)
        row, items = rows["row"].to_numpy(), rows["item"].to_numpy()
        if isinstance(predicate, Category):
            terms.fill(row, _of_names(learner, predicate, items, unlabelled[row]))
    pairs = np.flatnonzero(is_relation)
    total = sum(evidence.values(), nothing)
    terms.fill(pairs, pair_terms.of_pairs(learner, this_round, facts[pairs], total[pairs]))
    return terms


def absent_sources(model: Model, evidence: dict[str, Floats]) -> dict[str, Floats]:
    """The bar is set for all the fitted sources together, and a few of them could never reach it."""
    present = [own for name, own in evidence.items() if name in model.sources]
    absent = len(model.sources) - len(present)
    return {"absent sources": absent * np.mean(present, axis=0)} if present and absent else {}


def _of_names(learner: Learner, category: Category, items: Ints, evidence: Floats) -> dict[str, Floats]:
    """`evidence` leaves out the sources of the weak labels, which are to test it."""
    attested = np.clip(learner.names.attested[items], 1, settings.WELL_ATTESTED)
    terms = {
        "attestation": np.log(attested / settings.WELL_ATTESTED),
        "common phrase": -1.0 * learner.names.descriptive[items],
        "described": learner.described[items],
    }
    pure = None
    if learner.weak_labels:
        pure = purity(learner.weak_labels.of(category.name), learner.described, items, evidence)
        terms["labels lacking"] = np.log(learner.weak_labels.borne_out(category.name, items))
    if pure is None:
        return terms | {"unguarded": np.ones(len(items)), "unguarded evidence": evidence}
    # The evidence of a name with two senses is mixed, but the text itself has said what it is.
    return terms | {"purity": np.log(pure) * ~np.isin(items, learner.senses.of(category.name))}
