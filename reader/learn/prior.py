"""How likely a candidate is apart from its own evidence."""

import numpy as np
import polars as pl

from ontology.arrays import Floats
from reader.learn.learner import Learner
from reader.learn.relations import UNJUDGED_STANDING, Functionality
from reader.learn.weak_labels import FEWEST_TO_COMPARE

CATEGORY_LOG_ODDS = -1.15
RELATION_LOG_ODDS = 0.1
WELL_ATTESTED = 20
ATTESTATION_WEIGHT = 0.8
PURITY_WEIGHT = 3
AMPLE_MEMBERS = 250
FEW_MEMBERS_WEIGHT = 0.8
SUPPORTED_SEED_EVIDENCE = 1.5
ESTRANGEMENT_WEIGHT = 2
RUNNER_UP_WEIGHT = 0.5
RUNNER_UP_LIMIT = 2.5


def prior(learner: Learner, candidates: pl.DataFrame) -> pl.DataFrame:
    """`prior` and `drift`, in log-odds, row for row.

    `candidates` has FACTS, believed, seed, evidence, and unlabelled: the evidence without the Hearst hits.
    """
    log_odds = np.where(candidates["object"] == "", CATEGORY_LOG_ODDS, RELATION_LOG_ODDS)
    drift = np.zeros(candidates.height)
    for rows in learner.names.with_items(candidates.with_row_index("row")).partition_by("predicate"):
        name, row, items = rows["predicate"][0], rows["row"].to_numpy(), rows["item"].to_numpy()
        if name in learner.ontology.relations:
            log_odds[row] -= _lag(learner, name, rows)
            continue
        # A name that the corpus hardly uses is more often a misspelling or a fragment.
        attested = np.minimum(learner.names.attested[items], WELL_ATTESTED)
        log_odds[row] += ATTESTATION_WEIGHT * np.log(attested / 10 + 0.05)
        if hints := learner.weak_labels:
            ranking = name, items, rows["unlabelled"].to_numpy()
            drift[row] = (
                PURITY_WEIGHT * np.log(hints.purity(*ranking)) + hints.doubt(*ranking) - _estrangement(rows)
            )
            # Few members teach few features. Making up for that is safe only where labels guard them.
            if len(hints.of(name).items) >= FEWEST_TO_COMPARE:
                shortfall = AMPLE_MEMBERS / (rows["believed"].to_numpy().sum() + 1)
                log_odds[row] += FEW_MEMBERS_WEIGHT * np.log(np.clip(shortfall, 1, 5))
    return pl.DataFrame({"prior": log_odds, "drift": drift})


def _estrangement(rows: pl.DataFrame) -> float:
    """A category whose best seeds would not pass for members has become another one, and may not grow far.

    From "the aquarium of Genoa" and seeds that the corpus hardly has, aquariums would become cities.
    """
    best_seeds = rows.filter("seed")["evidence"].top_k(3).to_numpy()
    if not len(best_seeds):
        return 0
    shortfall = np.clip(1 - np.sort(best_seeds).mean() / SUPPORTED_SEED_EVIDENCE, 0, 1)
    learned = rows.filter("believed", ~pl.col("seed")).height
    return float(ESTRANGEMENT_WEIGHT * shortfall * np.log1p(learned / 10))


def _lag(learner: Learner, relation: str, rows: pl.DataFrame) -> Floats:
    """A frequent name gathers some evidence for many partners, so one far behind the best is doubtful."""
    shape, declared = (
        learner._round.functionality(learner.ontology.relations[relation])
        if learner._round
        else Functionality(UNJUDGED_STANDING, UNJUDGED_STANDING),
        learner.ontology.relations[relation],
    )
    # Where the ontology allows one partner, the constraint decides between them.
    sides = (
        ("subject", shape.same_subject > UNJUDGED_STANDING and not declared.functional),
        ("object", shape.same_object > UNJUDGED_STANDING and not declared.inverse_functional),
    )
    evidence = pl.col("evidence")
    gaps = (evidence.max().over(side) - evidence for side, competes in sides if competes)
    gap = rows.select(pl.max_horizontal(evidence * 0, *gaps)).to_series().to_numpy()
    return np.minimum(RUNNER_UP_WEIGHT * gap, RUNNER_UP_LIMIT)
