"""Learns what kind of thing a span names, from a run's members and a sample of its corpus.

A teacher sees all that the sample shows of a name. It starts from the members, takes other names for "none",
and labels those again as it learns. Students then learn its labels from what one document can show: a name's
words, what it is called, and the surroundings of a single mention.
"""

from dataclasses import dataclass

import numpy as np

from ontology.arrays import Flags, Floats, Ints, changes, counted, mix, number
from reader.micro import settings
from reader.micro.classes import Classes
from reader.micro.model import Table, TypeWeights
from reader.micro.softmax import Regression, softmax
from reader.micro.text import Spans, Text
from reader.micro.views import heads, surroundings, topics, wording
from reader.usage.averages import averages


@dataclass(frozen=True)
class Examples:
    """What a run says of names, by their fingerprints."""

    sure: Table
    """1 for the classes of a belief, and for "none" if the user denied a name and gave it no other."""
    doubtful: Table
    """The weights of stated facts and weak labels, by class."""
    descriptions: Table
    """The mean vector of what the text calls it."""


def learn_types(text: Text, mentions: Spans, examples: Examples, classes: Classes) -> TypeWeights:
    mentions, name = _sampled(text, mentions, examples)
    names, vectors = mentions[changes(name)], text.vectors
    keys, fame = text.fingerprints.of(names), np.bincount(name).astype(np.float32)[:, None]
    fame /= fame.sum() / max(len(fame), 1)
    words, topic = wording(text, names).features(vectors), topics(text)[text.document[mentions.start]]
    by_name = averages(name, np.arange(len(name)), (len(names), len(name)))
    around = surroundings(text, mentions).averaged(by_name).features(vectors)
    called = examples.descriptions.at(keys)
    features = np.hstack([words, around, by_name @ topic, called])
    shares = _self_trained(features, *_first_labels(text, names, examples, classes), fame, classes)

    of_wording = Regression(words, len(classes), settings.WORDING_PENALTY).fit(shares * fame)
    rows = np.arange(len(name))[:: 1 + len(name) // settings.SAMPLE_MENTIONS]
    del features, words, around
    features = np.hstack([topic[rows], surroundings(text, mentions[rows]).features(vectors)])
    around = _against_the_prior(features, shares[name[rows]])
    is_called = called.any(axis=1)
    called = np.column_stack([called, np.ones(len(called), np.float32)])[is_called]
    of_description = _against_the_prior(called, shares[is_called])[:-1]
    return TypeWeights(of_wording, of_description, *np.split(around, [vectors.shape[1]]))


def _against_the_prior(features: Floats, shares: Floats) -> Floats:
    """Weights that leave the prior to the wording's. The last feature is always 1."""
    weights = Regression(features, shares.shape[1], settings.SURROUNDINGS_PENALTY).fit(shares)
    weights[-1] -= np.log((softmax(features @ weights).sum(axis=0) + 1) / sum(shares.shape))
    return weights


def _sampled(text: Text, mentions: Spans, examples: Examples) -> tuple[Spans, Ints]:
    """A few mentions each of some names, with their names' numbers, in order."""
    keys = text.fingerprints.of(mentions)
    name, first = number(keys)
    sure = examples.sure.at(keys[first])
    own = sure.argmax(axis=1)
    room = np.where(own > 0, np.minimum(np.bincount(own)[own] / settings.SMALL_CLASS, 1) ** 2, 1)
    odds = np.minimum(np.bincount(name), settings.AMPLE_MENTIONS) / room
    chosen = np.argsort(mix(keys[first]) / odds**2, kind="stable")[: settings.SAMPLE_NAMES]
    rank = np.full(len(first), -1)
    rank[chosen] = np.arange(len(chosen))
    name = rank[name]
    rows = np.flatnonzero(name >= 0)
    rows = rows[np.lexsort((mix(mentions.start[rows]), name[rows]))]
    rows = rows[counted(np.ones(len(rows), bool), name[rows]) < settings.AMPLE_MENTIONS]
    return mentions[rows], name[rows]


def _first_labels(text: Text, names: Spans, examples: Examples, classes: Classes) -> tuple[Floats, Flags]:
    """Each name's weights by class, and whether they are sure."""
    keys = text.fingerprints.of(names)
    # "Wabash River", "heart disease"
    weights = Table.of(*classes.labels).at(text.fingerprints.of_words(heads(text, names)))
    weights *= settings.DOUBTFUL_WEIGHT * (names.end - names.start > 1)[:, None]
    for table in (examples.doubtful, examples.sure):
        own = table.at(keys)
        weights[own.any(axis=1)] = own[own.any(axis=1)]
    return classes.most_specific(weights), own.sum(axis=1) > 0


def _self_trained(features: Floats, given: Floats, is_sure: Flags, fame: Floats, classes: Classes) -> Floats:
    """Each name's shares of the classes."""
    teacher, rows = Regression(features, len(classes), settings.TEACHER_PENALTY), np.arange(len(given))
    weight, targets = np.maximum(given.sum(axis=1), settings.UNKNOWN_WEIGHT), given.copy()
    targets[~given.any(axis=1), 0] = settings.UNKNOWN_WEIGHT
    is_allowed = (given @ classes.below > 0) | ~is_sure[:, None]
    for _ in range(settings.ROUNDS):
        scores = features @ teacher.fit(_balanced(targets * fame))
        shares = softmax(np.where(is_allowed, scores, -np.inf))
        best = shares.argmax(axis=1)
        is_clear = is_sure | (
            shares[rows, best] >= np.where(best > 0, settings.SURE_MEMBER, settings.SURE_OTHER)
        )
        targets = np.zeros_like(targets)
        targets[rows, best] = is_clear * np.where(is_sure | (best > 0), weight, settings.UNKNOWN_WEIGHT)
    return shares


def _balanced(targets: Floats) -> Floats:
    """Every category gets the same weight in all. Otherwise the largest would take in the rest."""
    sizes = targets.sum(axis=0)[1:] + 1
    return targets * np.append(np.float32(1), sizes.mean() / sizes)
