"""The spans that may be names. There are many more than the chunker finds, and they overlap."""

import numpy as np

from ontology.arrays import Flags, Ints, halves, locate, marked, pair, soonest, spread, unique
from reader.micro.documents import Documents
from reader.micro.text import Spans
from reader.syntax.constituents import Kind
from reader.text import words
from reader.text.arrays import after, before
from reader.text.chunks import POSSESSIVES
from reader.text.forms import MOST_WORDS
from reader.text.tags import tagged

# Only a proper name may hold these.
_JOINTS = {"for", "and", "or", "in", "on", "at", "the", "to", "&", ",", ":", "-", "–", "/", *words.PARTICLES}
_MOST_JOINTS, _MOST_TERM_WORDS = 4, 6


class Candidates:
    """`spans` are in order. `name`, `noun`, `adjective` and `number` have a row for each token."""

    def __init__(self, documents: Documents) -> None:
        self._documents, parsed = documents, documents.parse.text
        nominal = np.flatnonzero(parsed.nominal)
        phrases, kind = documents.spans_of(nominal), parsed.kind[nominal]
        self._classify(phrases[kind == Kind.VALUE])
        found = Spans.joined(self._stretches(), phrases[kind == Kind.NAME])
        keys = unique(pair(found.start, found.end))
        self.spans = Spans(*halves(keys))
        self.of_constituent = np.full(len(parsed.kind), -1)
        """The candidate with just its span, or -1."""
        rows, present = locate(keys, pair(phrases.start, phrases.end))
        self.of_constituent[nominal[present]] = rows

    def _classify(self, values: Spans) -> None:
        text = self._documents.text
        tokens, tags, classes = text.tokens, text.tags, text.classes
        capital = tokens.matching(r"^\p{Lu}") & ~tokens.among(words.MONTHS)
        is_value = marked(len(tags), spread(values.start, values.end - values.start))
        is_alone = marked(len(tags), values.start[values.end - values.start == 1])
        self.number = tokens.matching(r"^[0-9]{1,6}(?:st|nd|rd|th|[a-z])?$") & (
            is_alone | ~is_value | before(capital)
        )
        is_value &= ~capital | before(tokens.matching("^[0-9]"))  # "Euro 2008"
        is_word = tokens.matching(r"\p{L}") & ~(is_value | self.number)
        self.name = (classes.name & ~is_value) | (
            is_word & capital & ~classes.placed & ~tokens.among({"I", "The"})
        )
        self.noun = classes.noun & is_word & ~self.name
        # The tagger takes some rare nouns for verbs or adverbs.
        is_misread = (
            tagged(tags, "VB VBP RB")
            & before(tagged(tags, "NN IN JJ DT"))
            & tokens.matching(r"^\p{Ll}{4,}[^y]$")
        )
        self.adjective = (
            (classes.adjective | tagged(tags, "JJ VBG VBN FW") | is_misread)
            & is_word
            & ~(self.name | self.noun)
        )
        self.adjective &= ~tokens.among(words.UNCLASSIFYING | words.NOT_GERUNDS | words.AUXILIARIES)

    def _stretches(self) -> Spans:
        """Of names and their joints, or of nouns and adjectives with at most one "of"."""
        text, glued = self._documents.text, self._documents.glued
        tokens, inside, formula = text.tokens, ~text.tokens.opens, self._formulas()
        is_suffix, of = tokens.matching(r"^-\p{L}"), tokens.among({"of"})
        content = self.name | self.noun | self.adjective | self.number | formula | is_suffix
        joint = tokens.among(_JOINTS) & ~content
        may_open = (content & ~is_suffix & ~(formula & glued)) | (
            tokens.among({"The"}) & inside & after(self.name)
        )
        may_close = (
            content
            & ~is_suffix
            & ~(self.adjective & tagged(text.tags, "VBN"))
            & ~(formula & after(glued & formula))
        )
        goes_on = inside & (content | of | joint | (tokens.among(POSSESSIVES) & tagged(text.tags, "POS")))
        first = np.flatnonzero(may_open)
        reach = np.minimum(soonest(~after(goes_on))[first] + 1 - first, MOST_WORDS)
        spans = Spans(first.repeat(reach), spread(first, reach) + 1)
        spans = spans[may_close[spans.end - 1]]
        joints, ofs, lower = (count(own, spans) for own in (joint, of, self.noun | self.adjective))
        is_name = (lower == 0) & (count(self.name, spans) > 0) & (joints + ofs <= _MOST_JOINTS)
        is_name &= (joints == 0) | (self.name[spans.end - 1] & (count(tokens.among({",", ":"}), spans) <= 1))
        is_term = (lower > 0) & (joints == 0) & (ofs <= 1) & (spans.end - spans.start <= _MOST_TERM_WORDS)
        return spans[is_name | (is_term & ~self.number[spans.start])]

    def _formulas(self) -> Flags:
        """The tokens of words with brackets inside: "poly(ADP-ribose)", "1-(2-chloroethyl)-3-nitrosourea"."""
        tokens, glued = self._documents.text.tokens, self._documents.glued
        opening, closing = tokens.among({"(", "["}), tokens.among({")", "]"})
        is_stop = tokens.matching(r"^[.,;:!?\"”]$") & ~after(glued)
        joined = glued & ~is_stop & ~tokens.matching(r"^-\p{Ll}+ed$")
        word = np.cumsum(~joined) - 1
        is_inner = opening & joined & before(tokens.matching(r"[\w-]$"))
        is_balanced = np.bincount(word, opening.astype(int) - closing) == 0
        return ((np.bincount(word, is_inner) > 0) & is_balanced)[word]


def count(flags: Flags, spans: Spans) -> Ints:
    sums = np.append(np.int32(0), np.cumsum(flags, dtype=np.int32))
    return sums[spans.end] - sums[spans.start]
