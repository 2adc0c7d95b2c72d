"""From the ends of links to the mentions that they stand for."""

import numpy as np
import polars as pl

from ontology.arrays import Flags, Ints, spread
from reader.micro import settings
from reader.micro.documents import Documents
from reader.micro.mentions import Mentions
from reader.micro.text import Spans
from reader.syntax.constituents import Kind
from reader.text.arrays import after

_COMPLEMENTS = ("of", "to", "with")


def arguments_of(
    documents: Documents, mentions: Mentions, constituents: Ints, is_inner: Flags
) -> pl.DataFrame:
    """The `start` and `end` of the phrase that names what each stands for, and its `mention`, or -1.

    A common phrase that is no mention may stand for one: "aspirin therapy", "exposure to lead".
    """
    parse, parsed = documents.parse, documents.parse.text
    named = np.where(
        is_inner, constituents, parse.references.antecedent[parse.grammar.referent[constituents]]
    )
    is_common, is_named = parsed.is_a(Kind.COMMON)[named], named >= 0
    spans = documents.spans_of(named)
    # A common phrase is about its last word, and a name within it stands before that.
    about = Spans(np.where(is_common & ~is_inner, spans.end - 1, spans.start), spans.end - is_inner)
    mention = _best_within(mentions, about)
    complement = np.minimum(named + 2, len(parsed.kind) - 1)
    has_complement = after(parsed.says(_COMPLEMENTS))[named] & parsed.nominal[complement]
    beyond = documents.spans_of(complement)
    others = [
        _best_within(mentions, Spans(np.maximum(spans.start, spans.end - 2), spans.end - 1)),
        np.where(has_complement, _best_within(mentions, Spans(beyond.end - 1, beyond.end)), -1),
    ]
    is_term = np.append(mentions.is_term & (mentions.presence >= settings.LEAST_MENTION), False)
    other = np.where(is_term[others[0]], *others)
    is_indirect = (
        is_common
        & ~is_inner
        & is_term[other]
        & (np.append(mentions.presence, 0)[mention] < settings.LEAST_MENTION)
    )
    columns = {"start": spans.start, "end": spans.end, "mention": np.where(is_indirect, other, mention)}
    return pl.DataFrame({name: np.where(is_named, own, -1) for name, own in columns.items()})


def _best_within(mentions: Mentions, spans: Spans) -> Ints:
    """For each span, the longest and likeliest mention that overlaps it, or -1."""
    own = mentions.spans
    first = own.end.searchsorted(spans.start, "right")
    counts = np.maximum(own.start.searchsorted(spans.end) - first, 0) * (spans.start < spans.end)
    which, row = np.arange(len(spans)).repeat(counts), spread(first, counts)
    order = np.argsort((own.end - own.start)[row] * mentions.confidence[row], kind="stable")
    best = np.full(len(spans), -1)
    best[which[order]] = row[order]
    return best
