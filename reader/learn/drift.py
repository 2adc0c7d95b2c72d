"""Whether a category's candidates are still what its labels and its seeds meant."""

import numpy as np
from scipy.optimize import isotonic_regression

from ontology.arrays import Floats, Ints, Values
from reader.learn import settings


def purity(labels: Values, described: Floats, items: Ints, evidence: Floats) -> Floats | None:
    """How often names with as much evidence get the category's label, against how often its core does.

    Where a ranking passes from countries into regions, the text stops calling them countries. None if the
    text uses the label too seldom to tell.
    """
    order = np.argsort(-evidence, kind="stable")
    order = order[described[items[order]] > 0]
    weights, shares = described[items[order]], labels.at(items[order])
    core = slice(max(settings.SMALLEST_CORE, int(settings.CORE_SHARE * len(labels.items))))
    if np.count_nonzero(shares[core]) < settings.FEWEST_LABELLED:
        return None
    falling = isotonic_regression(shares, weights=weights, increasing=False).x
    rate = np.interp(evidence, evidence[order][::-1], falling[::-1])
    return np.clip(rate / np.average(shares[core], weights=weights[core]), settings.LEAST_PURITY, 1)
