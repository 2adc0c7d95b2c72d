"""The terms of a span's score. Their weights are fitted, and serve all categories."""

import numpy as np

from ontology.arrays import Flags, Floats, latest, marked
from reader.micro import settings
from reader.micro.candidates import Candidates, count
from reader.micro.classes import Classes
from reader.micro.documents import Documents
from reader.micro.known import Members
from reader.micro.model import Model
from reader.micro.types import Types
from reader.micro.views import PREPOSITIONS, heads
from reader.text.arrays import after, before
from reader.text.tags import tagged
from reader.text.words import HONORIFICS

Terms = dict[str, np.ndarray]


class MentionTerms:
    def __init__(self, documents: Documents, candidates: Candidates, types: Types) -> None:
        self._text, self._candidates, self._types = documents.text, candidates, types
        self._spans = spans = candidates.spans
        self._first, self._last, self._head = spans.start, spans.end - 1, heads(self._text, spans)
        self._is_word = self._first == self._last
        self._common = self._text.fingerprints.are_common(spans)
        self._proper = ~self._common & ~marked(len(spans), types.name[types.shorts])[types.name]
        """An abbreviation is neither."""

    def all(self, model: Model, members: Members, classes: Classes) -> Terms:
        return self._of_type(members) | self._of_proper(classes) | self._of_common() | self._of_corpus(model)

    def _left(self, flags: Flags) -> Flags:
        return (before(flags) & ~self._text.tokens.opens)[self._first]

    def _right(self, flags: Flags) -> Flags:
        return after(flags & ~self._text.tokens.opens)[self._last]

    def _in_document(self, flags: Flags) -> Floats:
        """The share of the same name's mentions in the document that are flagged."""
        name = self._types.name
        return (np.bincount(name, flags) / np.bincount(name))[name]

    def _alone(self, values: Floats) -> Floats:
        """For each token, the value of the span that it makes by itself, or 0."""
        own = np.zeros(len(self._text.tags), np.float32)
        own[self._first[self._is_word]] = values[self._is_word]
        return own

    def _of_type(self, members: Members) -> Terms:
        types, size = self._types, len(self._spans)
        is_phrase = marked(size + 1, self._candidates.of_constituent)[:-1]
        known, common_share = members.log_odds.max(axis=1)[types.member], members.common_share[types.category]
        repeats, of_word = (
            np.log(np.bincount(types.name), dtype=np.float32)[types.name],
            self._alone(types.wording_odds),
        )
        return {
            "type of its words": types.wording_odds,
            "type, unless proper": types.odds * ~self._proper,
            "likely type, unless proper": np.maximum(types.odds, 0) * ~self._proper,
            "type of its full name": types.wording_odds[types.full] - types.wording_odds,
            "common, among proper members": self._common * (1 - common_share),
            "proper phrase, among common members": (self._proper & ~self._is_word) * common_share,
            "type of the next word": np.maximum(after(of_word * ~self._text.tokens.opens)[self._last], 0)
            * self._common,
            "clear category": np.log(np.maximum(types.clarity, settings.LEAST_SHARE)),
            "known": known,
            "known adjective": known * self._candidates.adjective[self._last],
            "stands for a full name": types.full != np.arange(size),
            "abbreviated": marked(size, types.name[types.longs])[types.name],
            "noun phrase": is_phrase,
            "common noun phrase in its document": self._in_document(is_phrase) * self._common,
            "repeated": repeats,
            "repeated phrase": repeats * ~self._is_word,
        }

    def _of_proper(self, classes: Classes) -> Terms:
        text, spans, first, last, proper = self._text, self._spans, self._first, self._last, self._proper
        tokens, name, number = text.tokens, self._candidates.name, self._candidates.number
        as_common = text.word_vectors.casing.as_common(tokens.vocabulary)[tokens.word]
        preposition, of, the = (tokens.among(words) for words in (PREPOSITIONS, {"of"}, {"the"}))
        conjunction = latest(tokens.among({"and", "or"}))[last]
        left, right = self._left(name & ~tokens.among(HONORIFICS)), self._right(name)
        is_labelled = np.isin(text.fingerprints.of_words(self._head), classes.labels[0])
        return {
            "beside a name or number": np.sum(
                [left, right, proper & self._left(number), proper & self._right(number)], axis=0
            ),
            "splits a name": np.sum([left & name[first], right & name[last]], axis=0),
            "splits a name at of": proper
            * np.sum(
                [
                    self._right(of & after(name | (the & after(name)))),
                    self._left((of & before(name)) | (the & before(of & before(name)))),
                ],
                axis=0,
            ),
            "leaves a common word hanging": proper * self._right(preposition & after(name)) * as_common[last],
            "label and preposition": proper & is_labelled & (count(preposition, spans) > 0),
            "and after a preposition": (latest(preposition)[conjunction] > first)
            & (latest(preposition | the)[last] < conjunction),
            "comma": count(tokens.among({","}), spans),
            "opens with a number": number[first],
            "opens with a title": tokens.among(HONORIFICS)[first],
            "common word with a capital": proper * as_common[first] / np.where(self._is_word, 1, 2),
        }

    def _of_common(self) -> Terms:
        common, candidates, last = self._common, self._candidates, self._last
        letters = self._text.tokens.vocabulary.str.len_chars().to_numpy()[self._text.tokens.word[last]]
        return {
            "common": common,
            "common phrase": common & ~self._is_word,
            "opens with an adjective": common & ~self._is_word & candidates.adjective[self._first],
            "after a noun": common & self._left(candidates.noun),
            "before of": common * self._in_document(self._right(self._text.tokens.among({"of"}))),
            "letters": common * self._is_word * np.minimum(letters, settings.LONG_WORD),
            "ends in an adjective": common & candidates.adjective[last],
            "ends in a name": common & candidates.name[last],
            "holds a name": common & (count(candidates.name, self._spans) > 0),
            "plural": common & tagged(self._text.tags, "NNS")[last],
        }

    def _of_corpus(self, model: Model) -> Terms:
        text, common, is_word = self._text, self._common, self._is_word
        documents, as_instance, as_kind = model.phrases.at(self._types.keys).T
        ending, before_of, after_article = model.words.at(text.fingerprints.words.view(np.int64)).T[
            :, text.tokens.word[self._last]
        ]
        word, phrase = common & is_word, common & ~is_word
        return {
            "attested phrase": (documents > 0) & ~is_word,
            "frequent word": documents**2 * word,
            "rare against its last word": (self._alone(documents)[self._last] - documents) * phrase,
            "frequent first word": self._alone(documents)[self._first] * phrase,
            "frequent phrase": documents * ~is_word,
            "kind, not instance": (as_kind - as_instance) / (documents + 1) * common,
            "often before of": before_of * word,
            "often after an article": after_article * word,
            "often ends a phrase": ending * phrase,
        }
