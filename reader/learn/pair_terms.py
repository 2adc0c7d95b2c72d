"""The terms of a pair's confidence that no one source gives: of its best statement, and of its rivals."""

from dataclasses import astuple

import numpy as np
import polars as pl

from ontology.arrays import Floats
from ontology.facts import FACT
from ontology.links import Attachment, Reference
from ontology.model import Ontology
from reader.learn import settings
from reader.learn.learner import Learner, Round

SUBJECT_TYPE = "subject's own evidence"
_OF_ARGUMENTS = {
    "unlike name": "an argument, a name, is used unlike those of its type",
    "unlike common noun": "an argument, a common noun, is used unlike those of its type",
    "kind of thing": 'an argument is what the text calls other things, as "treatment" is',
}
MEANINGS = {
    "runner-up": "one of the names has a partner with more evidence",
    "other partners": "the text gives one of the names several partners, where most have one",
    "repeated": "several passages state it",
    "definition": "the sentence that introduces its page says it",
    "borne out": "another statement gives the same pair",
    "contested": "its pronoun could mean someone else",
    "distant": "other phrases lie between the verb and an argument",
    "loose": "its participle is not next to the subject",
    "argument types": "an argument may not be of its type",
    "unknown subject": "this pattern has far more subjects that are not believed than the labels have",
    "unknown object": "in this pattern, objects that are not believed are seldom borne out",
    **_OF_ARGUMENTS,
    SUBJECT_TYPE: "no label types the subject, and the sources say little for its category",
}


def of_pairs(learner: Learner, this_round: Round, facts: pl.DataFrame, evidence: Floats) -> dict[str, Floats]:
    """`evidence` is that of all sources. SUBJECT_TYPE is only a mark, for `by_subject_type` to fill in."""
    relations = pl.DataFrame(
        [(name, *astuple(this_round.sides(own))) for name, own in learner.ontology.relations.items()],
        {"predicate": pl.String, "by_subject": pl.Float64, "by_object": pl.Float64},
        orient="row",
    )
    best = this_round.statements.with_columns(passages=pl.len().over(FACT))
    best = best.filter(pl.struct(FACT).is_first_distinct())
    table = facts.with_columns(evidence=evidence).join(best, on=FACT, how="left", maintain_order="left")
    table = table.join(relations, on="predicate", maintain_order="left")
    own, reference, attachment = pl.col("evidence"), pl.col("reference"), pl.col("attachment")
    # Partners compete only on a side where most names have one.
    rivalry = {side: (2 * pl.col(f"by_{side}") - 1).clip(0) for side in FACT[1:]}
    lags = (share * (own.max().over("predicate", side) - own) for side, share in rivalry.items())
    partners = (
        share * pl.col("passages").count().over("predicate", side).clip(1).log()
        for side, share in rivalry.items()
    )
    terms = {
        "runner-up": -pl.max_horizontal(lags).log1p(),
        "other partners": -pl.max_horizontal(partners),
        "repeated": pl.col("passages").log(),
        "definition": 1.0 * (reference == Reference.DEFINED),
        "borne out": 1.0 * pl.col("is_known"),
        "contested": -1.0 * (reference == Reference.CONTESTED),
        "distant": -1.0 * attachment.is_in([Attachment.LISTED, Attachment.SECOND, Attachment.DISTANT]),
        "loose": -1.0 * (attachment == Attachment.LOOSE),
        "argument types": (pl.col("subject_type") * pl.col("object_type")).log(),
        "unknown subject": pl.col("unknown_subjects").log(),
        # Where subjects have many partners, a rare one is seldom borne out though it is right.
        "unknown object": pl.col("by_renown").log() * pl.col("by_subject"),
        SUBJECT_TYPE: 1.0 * (~pl.col("is_anchor") & (pl.col("subject_type") < 1)),
    }
    found = {column.name: column.to_numpy() for column in table.select(**terms).fill_null(0)}
    found |= {name: np.zeros(facts.height) for name in _OF_ARGUMENTS}
    for name, relation in learner.ontology.relations.items():
        rows = np.flatnonzero(facts["predicate"] == name)
        for side, category in zip(FACT[1:], (relation.domain, relation.range), strict=True):
            if category in learner.ontology.categories and len(rows):
                keys = facts[side].gather(rows)
                for term, values in _of_arguments(learner, this_round, category, keys).items():
                    found[term][rows] += values
    return found


def _of_arguments(learner: Learner, this_round: Round, category: str, keys: pl.Series) -> dict[str, Floats]:
    """What speaks against those that are not believed. Proper names more often have a second meaning."""
    items = learner.names.numbers(keys).fill_null(-1).to_numpy()
    is_open = (items >= 0) & ~np.isin(items, this_round.training.believed(category))
    unlike, is_proper = np.zeros(len(keys)), keys.str.contains(r"\p{Lu}").to_numpy()
    unlike[is_open] = this_round.unlikeness(category, items[is_open])
    kinds = learner.kinds.filter(pl.col("label").is_in(keys.implode()))
    instances = keys.replace_strict(*kinds, default=0, return_dtype=pl.Float64).to_numpy()
    return {
        "unlike name": unlike * is_proper,
        "unlike common noun": unlike * ~is_proper,
        "kind of thing": -np.log1p(instances) * (is_open & ~is_proper),
    }


def by_subject_type(ontology: Ontology, facts: pl.DataFrame, log_odds: Floats) -> pl.Series:
    """For each of the FACTS, how far its subject's category falls short of a belief, in log-odds."""
    lowest, highest = settings.TYPE_LOG_ODDS
    domain = pl.col("predicate").replace(
        {name: relation.domain for name, relation in ontology.relations.items()}
    )
    types = facts.with_columns(log_odds=log_odds).filter(object="").drop("object")
    found = facts.select(domain, "subject").join(
        types, on=["predicate", "subject"], how="left", maintain_order="left"
    )
    return found["log_odds"].fill_null(lowest).clip(lowest, highest) - highest
