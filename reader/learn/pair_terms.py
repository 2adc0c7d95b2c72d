"""The terms of a pair's confidence that no one source gives: of its best statement, and of its rivals."""

from dataclasses import astuple

import numpy as np
import polars as pl

from ontology.arrays import Floats
from ontology.facts import FACT
from ontology.links import Attachment, Reference
from ontology.model import Ontology
from reader.learn import settings
from reader.learn.learner import Round

SUBJECT_TYPE = "subject's own evidence"
_NOUNS = {True: "name", False: "common noun"}
MEANINGS = {
    "runner-up": "one of the names has a partner with more evidence",
    "unlabelled": "its best statement has none of the relation's labels",
    "definition": "the sentence that introduces its page says it",
    "borne out": "another statement gives the same pair",
    "contested": "its pronoun could mean someone else",
    "distant": "other phrases lie between the verb and an argument",
    "loose": "its participle is not next to the subject",
    "argument types": "an argument may not be of its type",
    "unknown subject": "this pattern has far more subjects that are not believed than the labels have",
    "unknown object": "in this pattern, objects that are not believed are seldom borne out",
    **{
        f"unlike {noun}": f"an argument, a {noun}, is used unlike those of its type"
        for noun in _NOUNS.values()
    },
    "short name": "an argument is one word, where those of its type mostly have several",
    SUBJECT_TYPE: "no label types the subject, and the sources say little for its category",
}


def of_pairs(
    ontology: Ontology, this_round: Round, facts: pl.DataFrame, evidence: Floats
) -> dict[str, Floats]:
    """`evidence` is that of all sources. SUBJECT_TYPE is only a mark, for `by_subject_type` to fill in."""
    members = this_round.training.knowledge.beliefs.filter(object="")
    long = dict(members.group_by("predicate").agg(pl.col("subject").str.contains(" ").mean()).rows())
    relations = pl.DataFrame(
        [
            (
                name,
                *astuple(this_round.sides(relation)),
                long.get(relation.domain, 0),
                long.get(relation.range, 0),
            )
            for name, relation in ontology.relations.items()
        ],
        {
            "predicate": pl.String,
            **dict.fromkeys(("by_subject", "by_object", "long_subject", "long_object"), pl.Float64),
        },
        orient="row",
    )
    best = this_round.statements.filter(pl.struct(FACT).is_first_distinct())
    table = facts.with_columns(evidence=evidence).join(best, on=FACT, how="left", maintain_order="left")
    table = table.join(relations, on="predicate", maintain_order="left")
    own, reference, attachment = pl.col("evidence"), pl.col("reference"), pl.col("attachment")
    # Partners compete only on a side where most names have one.
    lags = (
        (2 * pl.col(f"by_{side}") - 1).clip(0) * (own.max().over("predicate", side) - own)
        for side in FACT[1:]
    )
    short = (
        (2 * pl.col(f"long_{side}") - 1).clip(0)
        * ~pl.col(side).str.contains(" ")
        * (pl.col(f"{side}_type") < 1)
        for side in FACT[1:]
    )
    terms = {
        "runner-up": -pl.max_horizontal(lags).log1p(),
        "unlabelled": pl.col("is_anchor") - 1.0,
        "definition": 1.0 * (reference == Reference.DEFINED),
        "borne out": 1.0 * pl.col("is_known"),
        "contested": -1.0 * (reference == Reference.CONTESTED),
        "distant": -1.0 * attachment.is_in([Attachment.LISTED, Attachment.SECOND, Attachment.DISTANT]),
        "loose": -1.0 * (attachment == Attachment.LOOSE),
        "argument types": (pl.col("subject_type") * pl.col("object_type")).log(),
        "unknown subject": pl.col("unknown_subjects").log(),
        "unknown object": pl.col("by_renown").log(),
        "short name": -pl.sum_horizontal(short),
        SUBJECT_TYPE: 1.0 * (~pl.col("is_anchor") & (pl.col("subject_type") < 1)),
    }
    found = {column.name: column.to_numpy() for column in table.select(**terms).fill_null(0)}
    return found | _unlike_arguments(ontology, this_round, facts)


def _unlike_arguments(ontology: Ontology, this_round: Round, facts: pl.DataFrame) -> dict[str, Floats]:
    """Apart for proper names, which more often have a second meaning."""
    terms: dict[str, Floats] = {f"unlike {noun}": np.zeros(facts.height) for noun in _NOUNS.values()}
    for name, relation in ontology.relations.items():
        rows = np.flatnonzero(facts["predicate"] == name)
        for side, category in zip(FACT[1:], (relation.domain, relation.range), strict=True):
            if category in ontology.categories and len(rows):
                keys = facts[side].gather(rows)
                unlike, is_proper = (
                    this_round.unlikeness(category, keys),
                    keys.str.contains(r"\p{Lu}").to_numpy(),
                )
                for proper, noun in _NOUNS.items():
                    terms[f"unlike {noun}"][rows] += unlike * (is_proper == proper)
    return terms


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
