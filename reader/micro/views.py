"""Two views of a span, its words and its surroundings. Each is a few averages of word vectors."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ontology.arrays import Flags, Floats, Ints, latest, soonest, spread
from reader.micro import settings
from reader.micro.text import Spans, Text
from reader.text.arrays import after
from reader.usage.averages import averages

PREPOSITIONS = {"of", "for", "in", "at", "on"}


@dataclass(frozen=True)
class View:
    parts: list[csr_array]
    """Each averages some words for each span."""
    traits: Floats

    def features(self, vectors: Floats) -> Floats:
        return np.hstack([*(part @ vectors for part in self.parts), self.traits])

    def scores(self, vectors: Floats, weights: Floats) -> Floats:
        """The features times the weights. Weighing each word first is far quicker."""
        *of_parts, of_traits = np.split(weights, vectors.shape[1] * np.arange(1, len(self.parts) + 1))
        scores = self.traits @ of_traits
        for part, own in zip(self.parts, of_parts, strict=True):
            scores += part @ (vectors @ own)
        return scores

    def averaged(self, groups: csr_array) -> "View":
        return View([groups @ part for part in self.parts], groups @ self.traits)


def _of_words(text: Text, start: Ints, sizes: Ints) -> csr_array:
    sizes = sizes.astype(np.int32)
    share = (1 / np.sqrt(np.maximum(sizes, 1), dtype=np.float32)).repeat(sizes)
    words, bounds = text.tokens.word[spread(start, sizes)], np.append(0, np.cumsum(sizes))
    return csr_array((share, words, bounds), (len(start), len(text.tokens.vocabulary)))


def heads(text: Text, spans: Spans) -> Ints:
    """The word before the first preposition, or else the last. A number after it does not count."""
    head = np.minimum(soonest(after(text.tokens.among(PREPOSITIONS)))[spans.start], spans.end - 1)
    return np.maximum(latest(text.tokens.matching(r"\p{L}{2}"))[head], spans.start)


def wording(text: Text, spans: Spans) -> View:
    size, is_common = spans.end - spans.start, text.fingerprints.are_common(spans)
    is_long = size > 1
    parts = [
        (heads(text, spans), np.ones_like(size)),
        (spans.start, ~is_long),
        (spans.start, is_long),
        (spans.start, size * is_long),
    ]
    kinds = [
        np.ones_like(is_long),
        is_common & is_long,
        is_common & ~is_long,
        ~is_common & is_long,
        ~is_common & ~is_long,
    ]
    return View([_of_words(text, *part) for part in parts], _traits(kinds))


def surroundings(text: Text, spans: Spans) -> View:
    opens = text.tokens.opens
    left = spans.start - latest(opens)[spans.start]
    right = soonest(after(opens))[spans.end - 1] + 1 - spans.end
    far_left, far_right = (np.clip(room - 1, 0, settings.CONTEXT_REACH - 1) for room in (left, right))
    parts = [
        (spans.start - 1, left > 0),
        (spans.end, right > 0),
        (spans.start - 1 - far_left, far_left),
        (spans.end + 1, far_right),
    ]
    return View([_of_words(text, *part) for part in parts], _traits([left == 0, np.ones(len(spans), bool)]))


def topics(text: Text) -> Floats:
    """For each document, the mean vector of its nouns and adjectives."""
    rows = np.flatnonzero(text.classes.noun | text.classes.adjective | text.classes.name)
    shape = int(text.document.max(initial=0)) + 1, len(text.tokens.vocabulary)
    counts = np.bincount(text.document[rows], minlength=shape[0]).astype(np.float32)[:, None]
    scale = settings.TOPIC_SCALE * counts / (counts + settings.HALF_TOPIC)
    return scale * (averages(text.document[rows], text.tokens.word[rows], shape) @ text.vectors)


def _traits(flags: list[Flags]) -> Floats:
    return np.column_stack(flags).astype(np.float32)
