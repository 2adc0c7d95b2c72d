"""What a knowledge base holds at the moment of reading, so that a correction counts at once."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ontology.arrays import Flags, Floats, Ints, locate
from reader.micro import settings
from reader.micro.classes import Classes
from reader.micro.text import Spans, Text

DENIED = "denied"


@dataclass(frozen=True)
class Known:
    facts: pl.DataFrame
    """FACTS, with their `standing` (or DENIED) and `confidence`."""
    names: pl.DataFrame
    """Each `key` and `alias` of it (it is its own too), with the key's `spelling`."""
    patterns: pl.DataFrame
    """The `predicate` and `feature` of the user's verdicts, and whether it was `accepted`."""

    def members(self) -> pl.DataFrame:
        """The facts of categories, with every alias as a `subject` too, and with `key` and `spelling`."""
        members = self.facts.filter(object="").rename({"subject": "key"})
        return (
            members.join(self.names, on="key")
            .rename({"alias": "subject"})
            .sort("standing", "subject", "predicate")
        )


class Members:
    """The known names, by their fingerprints. Each column has a last row for any other name."""

    def __init__(self, known: Known, classes: Classes) -> None:
        members = known.members()

        def by_class(weight: pl.Expr) -> tuple[Ints, np.ndarray, Ints]:
            keys, found, first = classes.by_name(members.with_columns(weight=weight))
            return keys, np.vstack([found, np.zeros(len(classes), np.float32)]), first

        confidence = pl.col("confidence").clip(1 / 2, settings.HIGHEST_KNOWN)
        self._keys, held, first = by_class((confidence / (1 - confidence)).log())
        held = classes.most_specific(held)
        self.log_odds = np.minimum(held @ classes.below, held.max(axis=1, keepdims=True))
        """A person may be a scientist, so a class's descendants gain with it."""
        is_common = ~members["key"].gather(first).str.contains(r"\p{Lu}").to_numpy()
        is_held = self.log_odds[:-1] > 0
        self.common_share = (is_held[is_common].sum(axis=0) + 1 / 2) / (is_held.sum(axis=0) + 1)
        """Of each class's members, the share that are common nouns."""
        self._senses = (held > 0) & ((held > 0).sum(axis=1, keepdims=True) > 1)
        self.is_denied: Flags = by_class(pl.col("standing") == DENIED)[1] @ classes.below > 0
        self.names = (
            members[first].select("key", "spelling").vstack(members.select("key", "spelling").clear(1))
        )

    def with_known(self, scores: Floats, rows: Ints) -> Floats:
        """The scores of some names' words, with what is known. Words say nothing between two senses."""
        scores = scores + self.log_odds[rows]
        several = np.flatnonzero(self._senses.any(axis=1)[rows])
        senses, own = self._senses[rows[several]], scores[several]
        scores[several] = np.where(senses, own.max(axis=1, where=senses, initial=-np.inf, keepdims=True), own)
        return scores

    def rows_of(self, text: Text, spans: Spans, keys: Ints) -> Ints:
        """A headline's capitals do not show whether a name is proper, so there either kind will do."""
        member = np.full(len(keys), -1)
        doubtful = np.flatnonzero(text.headline[spans.start])
        other = text.fingerprints.of(spans[doubtful], ~text.fingerprints.are_common(spans[doubtful]))
        for own, wanted in ((doubtful, other), (np.arange(len(keys)), keys)):
            rows, found = locate(self._keys, wanted)
            member[own[found]] = rows
        return member
