"""Trains a micro-reader from a run's facts and the index that they came from."""

import numpy as np
import polars as pl

from ontology.agreement import BELIEF, STATED
from ontology.arrays import NO_VALUES, Floats, Ints, mix, number, unique
from ontology.blocks import table_blocks
from ontology.facts import Knowledge
from ontology.notes import DOCUMENT_SHIFT
from reader.index.store import Index
from reader.learn.learner import Learner
from reader.micro import settings
from reader.micro.classes import Classes
from reader.micro.known import DENIED, Known
from reader.micro.lexicon import phrase_counts, word_shares
from reader.micro.model import Model, Table
from reader.micro.self_training import Examples, learn_types
from reader.micro.text import Spans, Text, fingerprints_of
from reader.text.chunks import find_spans
from reader.text.forms import MOST_WORDS
from reader.text.hyphens import split_hyphens
from reader.text.labels import last_word
from reader.text.sentences import Sentences
from reader.usage.averages import averages
from reader.usage.casing import in_headline
from reader.usage.vectors import WordVectors


def train(index: Index, learner: Learner, knowledge: Knowledge, known: Known) -> Model:
    paths = learner.round(knowledge).paths(settings.LEAST_PATH)
    learner.forget_round()
    classes, vectors, text = Classes(learner.ontology), index.word_vectors, _sample(index)
    start, end, _ = find_spans(text.tokens, text.tags, text.classes)
    mentions = Spans(start, end)[end - start <= MOST_WORDS]
    descriptions = _descriptions(learner, unique(text.fingerprints.of(mentions)), vectors)
    types = learn_types(text, mentions, _examples(learner, known, classes, descriptions), classes)
    return Model(vectors, types, phrase_counts(index), word_shares(text), paths)


def _sample(index: Index) -> Text:
    """The openings of the documents, which name most things in fewest words."""
    turns, sizes, last = np.zeros(0), np.zeros(0, int), np.inf
    for more_turns, more_sizes in index.sentences(lambda part: (_turn(part), part.sizes)):
        turns, sizes = np.append(turns, more_turns), np.append(sizes, more_sizes)
        turns, sizes = turns[turns <= last], sizes[turns <= last]
        if sizes.sum() > settings.SAMPLE_TOKENS:
            order = np.argsort(turns)
            last = turns[order[np.cumsum(sizes[order]).searchsorted(settings.SAMPLE_TOKENS)]]
    parts = index.sentences(lambda part: Sentences.joined([part.where(_turn(part) <= last)]))
    sample = Sentences.joined([Sentences.full_stop(), *parts])
    tokens, tags, _ = split_hyphens(*sample.tokens())
    documents, _ = number(sample.places >> DOCUMENT_SHIFT)
    return Text(tokens, tags, documents, in_headline(tokens), index.word_vectors)


def _turn(part: Sentences) -> Floats:
    return part.places % 2**DOCUMENT_SHIFT + mix(part.places) / np.iinfo(np.uint64).max


def _examples(learner: Learner, known: Known, classes: Classes, descriptions: Table) -> Examples:
    members, keys = known.members(), learner.names.keys
    is_only_denied = (pl.col("standing") == DENIED).all().over("subject")
    sure = pl.concat(
        [members.filter(standing=BELIEF), members.filter(is_only_denied).with_columns(predicate=pl.lit(""))]
    )
    doubtful = [members.filter(standing=STATED).select("predicate", "subject", weight=pl.lit(1, pl.Float32))]
    for name in learner.ontology.categories:
        labelled = learner.weak_labels.of(name) if learner.weak_labels else NO_VALUES
        own = pl.DataFrame({"subject": keys.gather(labelled.items), "weight": labelled.values})
        doubtful.append(
            own.select(pl.lit(name).alias("predicate"), pl.all()).filter(
                pl.col("weight") >= settings.LEAST_LABEL_SHARE
            )
        )
    return Examples(
        Table.of(*classes.by_name(sure.with_columns(weight=1))[:2]),
        Table.of(
            *classes.by_name(pl.concat(doubtful).with_columns(pl.col("weight") * settings.DOUBTFUL_WEIGHT))[
                :2
            ]
        ),
        descriptions,
    )


def _descriptions(learner: Learner, wanted: Ints, vectors: WordVectors) -> Table:
    """Of the names with these fingerprints."""
    parts = []
    for own in table_blocks(learner.hits, settings.HITS_AT_ONCE):
        keys = fingerprints_of(learner.names.keys.gather(own["item"]))
        parts.append(own.select(key=keys, head=last_word("label")).filter(np.isin(keys, wanted)))
    hits = pl.concat(parts).sort(pl.all())
    described, row = np.unique(hits["key"].to_numpy(), return_inverse=True)
    heads = hits["head"].unique().sort()
    called = averages(row, heads.search_sorted(hits["head"]).to_numpy(), (len(described), len(heads)))
    return Table.of(described, called @ vectors.of(heads))
