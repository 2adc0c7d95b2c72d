"""Random walk with restart over documents, wrappers and the instances that they extract."""

import numpy as np
from scipy.sparse import coo_array

from ontology.arrays import Flags, Floats, Ints

RESTART = 0.5  # high, so that the walk stays near the known instances
STEPS = 7  # further ones would add next to nothing


def walk(wrapper: Ints, instance: Ints, document: Ints, known: Flags) -> tuple[Floats, Floats]:
    """The score of each instance from 0 to 1, and how much each wrapper hands to each of its instances.

    An edge joins `wrapper[i]` to `instance[i]`, and each wrapper to its `document`. The walk starts again
    at the `known` instances. An instance scores 0.5 if it is reached as often as their median.
    """
    extracts = coo_array((np.ones(len(wrapper)), (wrapper, instance)), shape=(len(document), len(known)))
    extracted_by = extracts.T
    size, found_by = np.bincount(wrapper), np.bincount(instance)
    on_page = np.bincount(document)[document]
    if not known.any():
        return np.zeros(len(known)), np.zeros(len(document))
    start = known / known.sum()
    reached, at_wrapper, at_document = np.zeros(len(known)), np.zeros(len(document)), np.zeros(len(document))
    for _ in range(STEPS):
        # From a wrapper, the walker goes to its document or to one of its instances with equal chance.
        at_wrapper = (1 - RESTART) * (
            extracts @ ((RESTART * start + reached) / found_by) + at_document / on_page
        )
        leaving = (1 - RESTART) * at_wrapper / 2
        reached, at_document = (
            extracted_by @ (leaving / size),
            np.bincount(document, leaving)[document].astype(float),
        )
    return reached / (reached + np.median(reached[known])), leaving / size
