"""The terms of a candidate's confidence that no one source gives. Each is signed so that more is better."""

from dataclasses import astuple

import numpy as np
import polars as pl

from ontology.arrays import Floats, Ints
from ontology.facts import FACT, Knowledge
from ontology.links import Attachment, Reference
from ontology.model import Category
from reader.learn import settings
from reader.learn.drift import purity
from reader.learn.learner import Learner, Round
from reader.learn.model import Model, TermColumns

DRIFT = ("purity", "labels lacking")
MEANINGS = {
    "category": "where every name starts",
    "relation": "where every pair starts",
    "attestation": "few documents hold the name",
    "common phrase": "several words in lower case often describe a thing and do not name it",
    "described": "the text says what kind of thing it is",
    "purity": "names with as much evidence are less often called by the category's labels",
    "labels lacking": "a member so well known would be called by the category's labels more often",
    "unguarded": "the category's labels are too rare to measure purity",
    "unguarded evidence": "the sources count for more, since purity cannot be measured",
    "runner-up": "one of the names has a partner with more evidence",
    "absent sources": "each source that the run leaves out is taken to say what the others do",
    "unlabelled": "its best statement has none of the relation's labels",
    "stand-in": "a pronoun or a surname stands for an argument",
    "contested": "its pronoun could mean someone else",
    "distant": "other phrases lie between the verb and an argument",
    "argument types": "an argument may not be of its type",
    "unbelieved subject": "the subject is not believed to be of its type",
    "unbelieved object": "the object is not believed to be of its type",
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
    terms.fill(pairs, _of_pairs(learner, this_round, facts[pairs].with_columns(evidence=total[pairs])))
    return terms


def _of_pairs(learner: Learner, this_round: Round, facts: pl.DataFrame) -> dict[str, Floats]:
    """What a fact's best statement is like, and how far its evidence is behind that of a rival partner."""
    relations = learner.ontology.relations
    sides = pl.DataFrame(
        [(name, *astuple(this_round.sides(relation))) for name, relation in relations.items()],
        {"predicate": pl.String, "by_subject": pl.Float64, "by_object": pl.Float64},
        orient="row",
    )
    best = this_round.statements.filter(pl.struct(FACT).is_first_distinct())
    table = facts.join(best, on=FACT, how="left", maintain_order="left").join(
        sides, on="predicate", maintain_order="left"
    )
    own, reference = pl.col("evidence"), pl.col("reference")
    lags = (
        (2 * pl.col(f"by_{side}") - 1).clip(0) * (own.max().over("predicate", side) - own)
        for side in FACT[1:]
    )
    terms = table.select(
        (-pl.max_horizontal(lags).log1p()).alias("runner-up"),
        (pl.col("is_anchor") - 1.0).alias("unlabelled"),
        (-1.0 * reference.is_between(Reference.SURNAME, Reference.DESCRIBED)).alias("stand-in"),
        (-1.0 * (reference == Reference.CONTESTED)).alias("contested"),
        (-1.0 * (pl.col("attachment") >= Attachment.SECOND)).alias("distant"),
        pl.col("subject_type").log().alias("subject type"),
        pl.col("object_type").log().alias("object type"),
        pl.col("by_renown").log().alias("unknown object"),
        (pl.col("subject_uses").clip(1, 32) / 32).log().alias("rare subject"),
        (pl.col("object_uses").clip(1, 32) / 32).log().alias("rare object"),
        (-1.0 * ~pl.col("subject").str.contains(" ") * (pl.col("subject_type") < 1)).alias("short subject"),
        (-1.0 * ~pl.col("object").str.contains(" ") * (pl.col("object_type") < 1)).alias("short object"),
        (-1.0 * (pl.col("attachment") == Attachment.LISTED)).alias("listed"),
        (-1.0 * (pl.col("attachment") == Attachment.LOOSE)).alias("loose"),
        (1.0 * reference.is_in([Reference.DEFINED])).alias("defined"),
        (1.0 * pl.col("is_known")).alias("borne out"),
        *((-1.0 * (pl.col(f"{side}_type") < 1)).alias(f"unbelieved {side}") for side in FACT[1:]),
    )
    return {column.name: column.to_numpy() for column in terms.fill_null(0)}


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
    return terms | {"purity": np.log(pure)}
