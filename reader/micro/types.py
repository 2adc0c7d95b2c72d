"""The type of each candidate span, from its words, its surroundings, its document and the knowledge base."""

import numpy as np

from ontology.arrays import Floats, Ints, mix, number
from ontology.links import Reference
from reader.learn.matrix import TINY
from reader.micro import settings
from reader.micro.abbreviations import definitions
from reader.micro.candidates import Candidates
from reader.micro.classes import Classes
from reader.micro.documents import Documents
from reader.micro.known import Members
from reader.micro.model import Table, TypeWeights
from reader.micro.softmax import softmax
from reader.micro.text import SpanHashes
from reader.micro.views import surroundings, topics, wording
from reader.syntax.constituents import Kind
from reader.usage.averages import averages


class Types:
    """Its columns have a row for each candidate, but `shorts` and `longs` one for each definition."""

    def __init__(
        self,
        documents: Documents,
        candidates: Candidates,
        weights: TypeWeights,
        members: Members,
        classes: Classes,
    ) -> None:
        text, spans = documents.text, candidates.spans
        self._documents, self._candidates = documents, candidates
        self.keys, document = text.fingerprints.of(spans), text.document[spans.start]
        self.name, first = number(mix(document, self.keys))
        """The same for the mentions of one name in one document."""
        self.member = members.rows_of(text, spans, self.keys)
        self.shorts, self.longs = definitions(text, spans)
        self.full = self._full_names(len(first))
        """The candidate that an abbreviation or a surname stands for, or else the candidate itself."""

        spelling, example = number(SpanHashes(mix(text.tokens.word)).of(spans.start, spans.end))
        by_wording = wording(text, spans[example]).scores(text.vectors, weights.of_wording)
        self.wording_odds = member_odds(softmax(by_wording))[spelling]
        # A name has one sense in a document, so all its mentions there are read together.
        thing = self.name[self.full]
        around = surroundings(text, spans).averaged(
            averages(thing, np.arange(len(thing)), (len(first), len(thing)))
        )
        scores = around.scores(text.vectors, weights.of_surroundings)
        scores += (topics(text) @ weights.of_topic)[document[first]]
        scores += members.with_known(by_wording[spelling[first]], self.member[first])
        described, noun = self._described()
        shape = len(first), len(text.tokens.vocabulary)
        scores += averages(thing[described], text.tokens.word[noun], shape) @ (
            text.vectors @ weights.of_description
        )
        labelled = Table.of(*classes.labels).at(text.fingerprints.of_words(noun)) @ classes.below
        np.add.at(scores, thing[described], settings.LABEL_LOG_ODDS * labelled)
        one, other = (thing[rows] for rows in self._listed())
        scores += settings.LISTED_LOG_ODDS * (
            averages(one, np.arange(len(one)), (len(first), len(one))) @ softmax(scores[other])
        )
        is_common = (
            text.fingerprints.are_common(spans[first])
            & (self.member[first] < 0)
            & ~text.headline[spans.start[first]]
        )
        is_ruled_out = members.is_denied[self.member[first]] | np.outer(is_common, classes.are_proper)
        scores[is_ruled_out] = -np.inf
        self._shares, self._thing = softmax(scores), thing
        self.odds = member_odds(self._shares)[thing]
        """The log-odds that it has some category."""
        self.category = 1 + self._shares[:, 1:].argmax(axis=1)[thing]
        self.is_possible = (
            ~is_ruled_out[thing, self.category] & ~members.is_denied[self.member, self.category]
        )
        self.clarity = self._shares[thing, self.category] / (self._shares[:, 1:].sum(axis=1) + TINY)[thing]
        """The share of its likeliest category among all the categories."""

    def shares(self, rows: Ints) -> Floats:
        return self._shares[self._thing[rows]]

    def _full_names(self, names: int) -> Ints:
        references = self._documents.parse.references
        is_short = np.isin(references.manner, (Reference.SHORTENED, Reference.SURNAME))
        rows = np.flatnonzero(is_short & (references.antecedent >= 0))
        short, long = (self._candidates.of_constituent[own] for own in (rows, references.antecedent[rows]))
        is_found = (short >= 0) & (long >= 0)
        full, of_name = np.arange(len(self.name)), np.full(names, -1)
        full[short[is_found]] = long[is_found]
        of_name[self.name[self.shorts[::-1]]] = self.longs[::-1]
        return np.where(of_name[self.name] >= 0, of_name[self.name], full)

    def _described(self) -> tuple[Ints, Ints]:
        """The phrases that their document calls something, and the token of that: "Ulm is a city"."""
        parse = self._documents.parse
        referent = parse.grammar.referent
        nouns = np.flatnonzero(parse.text.is_a(Kind.COMMON) & (referent != np.arange(len(referent))))
        lead, member = parse.groups.listed_with(referent[nouns])
        named = parse.references.antecedent[member]
        rows, noun = self._candidates.of_constituent[named], nouns[lead]
        is_found = (named >= 0) & (rows >= 0) & ((member == referent[noun]) | parse.text.plural[noun])
        return rows[is_found], self._documents.spans_of(noun[is_found]).end - 1

    def _listed(self) -> tuple[Ints, Ints]:
        """The phrases that only commas and "and" part, both ways round."""
        parsed = self._documents.parse.text
        nominal = np.flatnonzero(parsed.nominal)
        rows, gap = self._candidates.of_constituent[nominal], np.diff(nominal) - 1
        is_listed = (gap > 0) & (np.diff(np.cumsum(parsed.is_a(Kind.COMMA, Kind.AND))[nominal]) == gap)
        is_listed &= (np.diff(parsed.kind[nominal]) == 0) & (rows[1:] >= 0) & (rows[:-1] >= 0)
        one, other = rows[:-1][is_listed], rows[1:][is_listed]
        return np.append(one, other), np.append(other, one)


def member_odds(shares: Floats) -> Floats:
    return np.log((1 - shares[:, 0] + settings.LEAST_SHARE) / (shares[:, 0] + settings.LEAST_SHARE))
