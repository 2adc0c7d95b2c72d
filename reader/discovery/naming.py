"""Names for proposed predicates."""

import re
from collections.abc import Collection, Sequence
from itertools import chain, count

from ontology.values import VALUE_TYPES


def unused_name(choices: Sequence[str], taken: Collection[str]) -> str:
    """The first of the phrases that is free, as an identifier; or else the last, with a number."""
    names = [re.sub(r"\W+", "_", choice) for choice in choices]
    numbered = (f"{names[-1]}_{number}" for number in count(2))
    unfree = {*map(str.lower, taken), *VALUE_TYPES}
    return next(name for name in chain(names, numbered) if name not in unfree)
