"""The spans that are taken for names, each with its category, its name and a confidence."""

import numpy as np
import polars as pl

from ontology.arrays import marked
from reader.micro import settings
from reader.micro.candidates import Candidates
from reader.micro.classes import Classes
from reader.micro.documents import Documents
from reader.micro.known import Members
from reader.micro.mention_terms import MentionTerms
from reader.micro.model import Model
from reader.micro.segmentation import Lattice, best_apart
from reader.micro.types import Types
from reader.micro.weights import Weights
from reader.text.analysis import spell

_DECIMALS = 6  # past these, a running sum depends on the texts before


class Mentions:
    """`spans` do not overlap, and are in order. Some are reported only if a relation needs them."""

    def __init__(
        self, documents: Documents, model: Model, members: Members, classes: Classes, weights: Weights
    ) -> None:
        text, candidates = documents.text, Candidates(documents)
        types = Types(documents, candidates, model.types, members, classes)
        terms = MentionTerms(documents, candidates, types).all(model, members, classes)
        scores = weights.of_mentions(terms, documents, candidates.spans, classes.names.gather(types.category))
        confidence, _ = Lattice(candidates.spans).marginals(np.where(types.is_possible, scores, -np.inf))
        is_phrase = marked(len(scores) + 1, candidates.of_constituent)[:-1]
        rows = np.flatnonzero(((confidence >= settings.LEAST_ARGUMENT) | is_phrase) & types.is_possible)
        rows = rows[best_apart(candidates.spans[rows], confidence[rows])]
        self.spans, self.confidence = candidates.spans[rows], confidence[rows]
        edges = (
            np.bincount(edge, confidence, len(text.tags) + 1)
            for edge in (candidates.spans.start, candidates.spans.end)
        )
        self.presence = np.maximum(
            np.cumsum(np.subtract(*edges))[self.spans.end - 1].round(_DECIMALS), self.confidence
        )
        """The probability that its last word is in some mention, whatever the edges of that."""
        self.category, self.shares = types.category[rows], types.shares(rows)
        self.is_term = text.fingerprints.are_common(candidates.spans[types.full[rows]])
        """Whether it is a common name, or stands for one."""
        self.thing = types.name[types.full[rows]]
        """The same for the mentions of one thing in one document."""
        self._text, self._members = text, members
        self._full, self._member = candidates.spans[types.full[rows]], types.member[types.full[rows]]

    def names(self, rows: np.ndarray) -> pl.DataFrame:
        """The `key` of those that the knowledge base holds, and every one's `name`."""
        rows, each = np.unique(rows, return_inverse=True)
        spelled = spell(self._text.tokens, self._full.start[rows], self._full.end[rows])
        known = self._members.names[self._member[rows]]
        return known.select(
            "key", name=pl.col("spelling").fill_null(spelled.str.replace_all(r" (-\p{L})", "$1"))
        )[each]
