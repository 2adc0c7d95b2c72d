"""How likely a candidate is before its own evidence is counted."""

import numpy as np
import polars as pl

from reader.weighing.hints import FEWEST_TO_COMPARE
from reader.weighing.learner import Learner

CATEGORY_LOG_ODDS = -1.15
RELATION_LOG_ODDS = -0.1
WELL_ATTESTED = 20
ATTESTATION_WEIGHT = 0.8
PURITY_WEIGHT = 3
AMPLE_MEMBERS = 250
SMALL_WEIGHT = 0.8


def prior(learner: Learner, candidates: pl.DataFrame) -> pl.DataFrame:
    """`prior` and `drift`, both in log-odds, for FACTS with `unlabelled`: all evidence but the Hearst hits.

    A name that the corpus hardly uses is more often a misspelling or a fragment.
    """
    names = learner.names
    log_odds, drift = np.full(candidates.height, RELATION_LOG_ODDS), np.zeros(candidates.height)
    is_category = (candidates["object"] == "").to_numpy()
    log_odds[is_category] = CATEGORY_LOG_ODDS
    for rows in names.with_items(candidates.with_row_index("row").filter(is_category)).partition_by(
        "predicate"
    ):
        row, items = rows["row"].to_numpy(), rows["item"].to_numpy()
        log_odds[row] += ATTESTATION_WEIGHT * np.log(
            np.minimum(names.attested[items], WELL_ATTESTED) / 10 + 0.05
        )
        if learner.hints:
            if len(learner.hints.of(rows["predicate"][0]).items) >= FEWEST_TO_COMPARE:
                log_odds[row] += SMALL_WEIGHT * np.log(
                    np.clip(AMPLE_MEMBERS / (rows["believed"].to_numpy().sum() + 1), 1, 5)
                )
            ranking = rows["predicate"][0], items, rows["unlabelled"].to_numpy()
            drift[row] = PURITY_WEIGHT * np.log(learner.hints.purity(*ranking)) + learner.hints.doubt(
                *ranking
            )
    return pl.DataFrame({"prior": log_odds, "drift": drift})
