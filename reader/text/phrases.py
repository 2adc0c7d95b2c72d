"""Tagged text as a row of chunks, so that a Hearst pattern is a few steps left or right.

A chunk is either a noun phrase with everything that leads up to it ("the country's second largest
city") or one other token. Quotation marks, plain adverbs and asides in brackets are left out.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ontology.arrays import Flags, Ints, marked, soonest, spread
from reader.text.analysis import TaggedText
from reader.text.arrays import after, before
from reader.text.lexicon import Lexicon
from reader.text.tags import TAGS, Tags, tagged

QUOTES = ('"', "“", "”", "‘", "``", "''", "«", "»")
EMPHASISERS = ("especially", "particularly", "notably")
_TELLING_ADVERBS = (*EMPHASISERS, "not", "n't", "never", "longer", "as", "there", "here", "e.g.", "e.g")
_LIST_OPENERS = (*EMPHASISERS, "such", "including", "like", "e.g.", "e.g")


def stretches(first: Ints, last: Ints) -> tuple[Ints, Ints]:
    """Every number from first[i] to last[i], each with its i."""
    sizes = np.maximum(last - first + 1, 0)
    return spread(first, sizes), np.repeat(np.arange(len(first)), sizes)


def longest_mentions(mentions: pl.DataFrame, edge: str, size: int) -> Ints:
    """For each token, the name of the longest whole phrase whose "start" or "end" it is, or -1."""
    names = np.full(size + 1, -1, np.int32)
    plain = mentions.select(edge, "name").filter(mentions["role"] == "phrase")
    joined = mentions.filter(pl.col("role") == "joined").unique(
        edge, keep="first" if edge == "end" else "last"
    )
    for phrases in (plain, joined):
        names[phrases[edge].to_numpy()] = phrases["name"].to_numpy()
    return names


class Chunks:
    """Columns with one row a chunk. Beyond either end, `holds` is False and other tests see the end row."""

    def __init__(self, text: TaggedText) -> None:
        among = self._among = Lexicon(text.vocabulary.str.to_lowercase()).among
        word = text.tokens["word"].to_numpy().astype(np.intp)
        tag = text.tokens["tag"].to_physical().to_numpy()
        sentence = text.tokens["sentence"].to_numpy()
        phrases = _phrases(text.mentions, among(word, ["and", ","]))
        start, end = (phrases[edge].to_numpy().astype(np.int64) for edge in ("start", "end"))
        heads = word[end - 1]
        phrase_at = np.full(len(word), -1)
        phrase_at[start] = np.arange(len(start))

        silent = among(word, QUOTES) | tagged(tag, "`` ''")
        silent |= tagged(tag, "RB RBR RBS") & ~among(word, _TELLING_ADVERBS)
        silent[stretches(start, end - 1)[0]] = True
        silent[start] = False
        token = np.flatnonzero(~silent & ~_asides(word, sentence, among))
        word, tag, sentence, phrase = word[token], tag[token], sentence[token], phrase_at[token]

        common, singular = (np.append(~phrases[trait].to_numpy(), False) for trait in ("proper", "plural"))
        leads = _leads_up_to_phrase(tag, sentence, phrase >= 0, common[phrase], singular[phrase])
        kept = np.flatnonzero(~leads)
        opening = before(kept + 1)

        def holding(tokens: Flags) -> Flags:
            return marked(len(kept), kept.searchsorted(np.flatnonzero(tokens)))

        phrase = phrase[kept]
        self.is_phrase: Flags = phrase >= 0
        self.word = np.where(self.is_phrase, -1, word[kept])
        self.tag = np.where(self.is_phrase, np.uint8(TAGS.index("NN")), tag[kept])
        self.sentence = sentence[kept]
        self.opens_sentence: Flags = self.sentence + 1 != before(self.sentence + 1)
        self.opener = np.where(opening < kept, word[opening], -1)
        self.determined: Flags = tagged(tag[opening], "DT CD") & (opening < kept)
        self.says_other: Flags = holding(among(word, ["other"]))
        self.possessed: Flags = holding(tagged(tag, "POS PRP$"))

        def of_phrase(values: NDArray[Any], default: Any) -> NDArray[Any]:
            return np.append(values, values.dtype.type(default)).take(phrase)

        self.name = of_phrase(phrases["name"].to_numpy().astype(np.int32), -1)
        self.joined_name = of_phrase(longest_mentions(text.mentions, "end", text.tokens.height)[end], -1)
        self.head = of_phrase(heads, -1)
        self.plural: Flags = of_phrase(phrases["plural"].to_numpy(), False)
        self.proper: Flags = of_phrase(phrases["proper"].to_numpy(), False)
        self.common: Flags = self.is_phrase & ~self.proper

    def holds(self, column: Flags, rows: Ints) -> Flags:
        return column.take(rows, mode="clip") & (rows >= 0) & (rows < len(column))

    def find(self, *words: str) -> Ints:
        return np.flatnonzero(self._among(self.word, words))

    def says(self, rows: Ints, *words: str) -> Flags:
        return self._among(self.word.take(rows, mode="clip"), words)

    def is_tagged(self, rows: Ints, tags: str) -> Flags:
        return tagged(self.tag.take(rows, mode="clip"), tags)

    def opens_with(self, rows: Ints, *words: str) -> Flags:
        return self._among(self.opener.take(rows, mode="clip"), words)

    def ends_with(self, rows: Ints, *words: str) -> Flags:
        return self._among(self.head.take(rows, mode="clip"), words)


def _phrases(mentions: pl.DataFrame, is_and: Flags) -> pl.DataFrame:
    """The longest names that do not overlap. "A and B" stays two, since it is nearly always a list."""
    start, end = mentions["start"].to_numpy(), mentions["end"].to_numpy()
    ands = np.flatnonzero(is_and)
    joined = np.flatnonzero(mentions["role"] == "joined")
    unbroken = marked(len(start), joined[ands.searchsorted(start[joined]) == ands.searchsorted(end[joined])])
    rows = np.flatnonzero(unbroken | (mentions["role"] == "phrase").to_numpy())
    rows = rows[start[rows] + 1 != after(start[rows] + 1)]
    return mentions[rows[start[rows] >= before(np.maximum.accumulate(end[rows]))]]


def _asides(word: Ints, sentence: Ints, among: Callable[[Ints, Iterable[str]], Flags]) -> Flags:
    """The tokens in brackets, unless the brackets hold examples."""
    opens, closes = np.flatnonzero(among(word, "([")), np.flatnonzero(among(word, ")]"))
    aside = np.zeros(len(word), bool)
    if len(closes):
        # An inner pair that closes first pushes the outer pair's end to the next closing bracket.
        nearest = np.searchsorted(closes, opens).clip(max=len(closes) - 1)
        inner = np.searchsorted(opens, closes[nearest]) - np.arange(len(opens)) - 1
        closing = closes[(nearest + inner.clip(0)).clip(max=len(closes) - 1)]
        examples = among(word.take(opens + 1, mode="clip"), _LIST_OPENERS)
        plain = (sentence[opens] == sentence[closing]) & ~examples
        aside[stretches(opens[plain], closing[plain])[0]] = True
    return aside


def _leads_up_to_phrase(tag: Tags, sentence: Ints, is_phrase: Flags, common: Flags, singular: Flags) -> Flags:
    """Determiners, numbers, adjectives and possessors that run on into a noun phrase."""
    adjective = tagged(tag, "JJ JJR JJS") & ~is_phrase
    determiner = tagged(tag, "DT PDT PRP$ POS") & ~is_phrase
    leads = adjective | determiner | (tagged(tag, "CD") & ~is_phrase)
    leads |= tagged(tag, "VBN VBG") & ~is_phrase & before(determiner | adjective)
    # "a Canadian former player", "a small and rare bird", "a wrist wearable computer"
    compound = after(common) | (after(adjective) & after(common, 2))
    leads |= singular & compound & (common | before(leads))
    parallel = after(tagged(tag, "JJ JJR JJS")) | (before(leads | tagged(tag, ","), 2) & after(common))
    leads |= tagged(tag, ", CC") & before(adjective) & parallel
    leads |= is_phrase & after(tagged(tag, "POS"))
    rows = np.flatnonzero(leads)
    stop = (rows[soonest(np.diff(rows, append=-1) != 1)] + 1).clip(max=len(leads) - 1)
    return marked(len(leads), rows[is_phrase[stop] & ~leads[stop] & (sentence[stop] == sentence[rows])])
