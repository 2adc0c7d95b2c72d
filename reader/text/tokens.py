"""Cut paragraphs into tokens and sentences.

The bytes are first cut at spaces and plain punctuation. Only the distinct pieces that are not simple words
then meet the regular expression, so its cost follows the vocabulary and not the text.
"""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import NDArray

from ontology.arrays import Flags, Ints, marked, spread
from reader.text.arrays import after, before, cut, encode, utf8_of
from reader.text.lexicon import Lexicon
from reader.text.words import ABBREVIATIONS, SENTENCE_OPENERS

LONGEST_SENTENCE = 250  # In tokens. Text without full stops is cut here, so that it can still be quoted.

_LETTER = r"[\w\u0300-\u036f\u0900-\u0dff\u00ad]"
CONTRACTION = r"(?i:['’](?:s|re|ve|ll|d|m)|n['’]t)"
_CLITIC = rf"{CONTRACTION}(?![\w])"
_TOKEN = re.compile(
    rf"""(?:https?://|www\.)\S*[\w/]
    | \w[\w.+-]{{0,63}}@[\w-]+(?:\.[\w-]+)+
    | (?:[^\W\d_]{{1,2}}\.){{2,8}}(?:-{_LETTER}+|(?!\w))
    | [A-Z](?:\.[A-Z]){{1,7}}(?![\w.]) | (?:[A-Z]\.){{1,4}}(?=[A-Z][a-z])
    | (?:[A-ZÀ-ÖØ-Þ]\.-)?[A-ZÀ-ÖØ-Þcvbdr]\.(?![\w.])
    | (?=[A-Za-z.]{{2,6}}\.)(?:{"|".join(sorted(map(re.escape, ABBREVIATIONS)))})\.(?![a-z.])
    | [A-Za-z](?:\+\+|\#)(?!\w) | [A-Z]{{1,3}}(?:/[A-Z]{{1,3}})+(?!\w) | \.NET\b
    | {_CLITIC}
    | {_LETTER}+?(?=(?i:n['’]t)(?!\w))
    | {_LETTER}+(?:
        (?: [-‐‑&] | (?!{_CLITIC})['’] | (?<=\d)[.,:/](?=\d) | (?<=[^\W\d])–(?=[^\W\d])
          | \.(?![A-Z][a-z]|[A-Z]\b) ) {_LETTER}+
      )*
    | \.{{2,}} | [!?]+ | -{{2,}} | [*=~]+
    | [^\s\x00-\x20\u200b-\u200f\u2060\ufeff]""",
    re.VERBOSE,
)
_SPACE = ord(" ")  # The control characters, which come before it, count as spaces too.
_SPACES = "".join(map(chr, range(_SPACE + 1)))


@dataclass(frozen=True)
class Words:
    """Sentences as a column of tokens."""

    vocabulary: pl.Series
    word: Ints  # For each token, its row of the vocabulary.
    opens: Flags  # For each token, whether it is the first of a sentence.

    def matching(self, pattern: str) -> Flags:
        """Which tokens match a regular expression."""
        if pattern not in self._matches:
            self._matches[pattern] = self.vocabulary.str.contains(pattern).to_numpy()
        # Nothing wraps, but that mode of take is the quickest.
        return self._matches[pattern].take(self.word, mode="wrap")

    def among(self, words: frozenset[str] | set[str]) -> Flags:
        """Which tokens are one of the words."""
        return self._lexicon.among(self.word, words)

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon(self.vocabulary)

    @cached_property
    def _matches(self) -> dict[str, Flags]:
        return {}


@dataclass(frozen=True)
class Tokens(Words):
    """With the text that they were cut from."""

    paragraphs: pl.Series
    offset: Ints  # For each token, its first byte, counted through all the paragraphs.


def tokenise(paragraphs: pl.Series) -> tuple[Tokens, pl.DataFrame]:
    """The tokens, and the sentences (paragraph, text). Citation marks stay in the text but are no tokens."""
    paragraphs = paragraphs.cast(pl.String).fill_null("")
    data, bounds = utf8_of(paragraphs)
    vocabulary, word, offset = _split(data, bounds)
    first_tokens = np.searchsorted(offset, bounds)
    opens = marked(len(word) + 1, first_tokens)[:-1]
    tokens = Tokens(vocabulary, word, opens, paragraphs, offset)
    spaced = (data.take(offset - 1) <= _SPACE) | opens

    kept = ~_citation_marks(tokens, spaced)
    if not kept.all():
        word, offset, spaced = word[kept], offset[kept], spaced[kept]
        opens = marked(len(word) + 1, np.searchsorted(offset, bounds))[:-1]
        tokens = Tokens(vocabulary, word, opens, paragraphs, offset)

    opens = _cap_length(opens | _sentence_breaks(tokens, spaced))
    return Tokens(vocabulary, word, opens, paragraphs, offset), _sentences(data, bounds, offset[opens])


def _split(data: NDArray[np.uint8], bounds: Ints) -> tuple[pl.Series, Ints, Ints]:
    """The vocabulary, and each token's word and offset."""
    space = data <= _SPACE
    alone = (data == ord('"')) | (data == ord("(")) | (data == ord(")"))
    alone |= (data == ord(",")) & after(space)
    begins = (before(space | alone) | alone) & ~space
    begins[bounds[bounds < len(data)]] = True
    starts = np.flatnonzero(begins)
    piece, pieces = encode(cut(data, starts))

    words, offsets, counts = _split_pieces(pieces.str.strip_chars_end(_SPACES))
    word, vocabulary = encode(words.to_arrow())
    piece = piece.astype(np.intp)
    lengths = counts.take(piece)
    rows = spread((np.cumsum(counts) - counts).take(piece), lengths)
    offset = np.repeat(starts, lengths)
    offset += offsets.astype(np.int32).take(rows)
    return vocabulary, word.astype(np.intp).take(rows), offset


def _split_pieces(pieces: pl.Series) -> tuple[pl.Series, Ints, Ints]:
    """The tokens of all the pieces, each one's offset within its piece, and how many each piece has."""
    table = pieces.to_frame("text").with_row_index("piece")
    simple = pieces.str.contains(r"^(?:[\p{L}0-9]+(?:-[\p{L}0-9]+)*|[0-9]+(?:[.,][0-9]+)+)$")
    # Most of the rest are a word and a full stop.
    stopped = pieces.str.contains(r"^[A-Za-z0-9]{2,}(?:-[A-Za-z0-9]{2,})*[.;:]$") & ~pieces.is_in(
        [f"{word}." for word in ABBREVIATIONS]
    )
    text, start = pl.col("text"), pl.lit(0, pl.Int64).alias("offset")
    found = []
    for piece, rest in table.filter(~simple & ~stopped).iter_rows():
        offset = end = 0
        for match in _TOKEN.finditer(rest):
            offset += len(rest[end : match.start()].encode())
            end = match.start()
            found.append((piece, match[0], offset))
    tokens = pl.concat(
        [
            table.filter(simple).with_columns(start),
            table.filter(stopped).with_columns(text.str.head(-1), start),
            table.filter(stopped).with_columns(
                text.str.tail(1), offset=text.str.len_bytes().cast(pl.Int64) - 1
            ),
            pl.DataFrame(found, {"piece": pl.UInt32, "text": pl.String, "offset": pl.Int64}, orient="row"),
        ]
    ).sort("piece", maintain_order=True)
    counts = np.bincount(tokens["piece"].to_numpy(), minlength=len(pieces))
    return tokens["text"], tokens["offset"].to_numpy(), counts


def _citation_marks(tokens: Tokens, spaced: Flags) -> Flags:
    """The tokens of "[12]", and of short notes set close to the text, such as "[note 3]"."""
    opening, closing = tokens.among({"["}), tokens.among({"]"})
    marks = np.zeros_like(opening)
    if opening.any():
        number = after(tokens.matching(r"^[0-9][0-9,]{0,11}$"))
        note = ~spaced & ~tokens.opens & after(tokens.matching(r"^[a-z0-9]"))
        for length, fits in ((3, number | note), (4, note), (5, note)):
            starts = np.flatnonzero(opening & fits & after(closing, length - 1) & ~marks)
            marks[spread(starts, np.full(len(starts), length))] = True
    return marks


def _sentence_breaks(tokens: Tokens, spaced: Flags) -> Flags:
    """Which tokens open a sentence in the middle of a paragraph."""
    stop = tokens.matching(r"^(?:[.!?…]+)$")
    abbreviation = tokens.matching(r"[^.]\.$")
    stop |= tokens.among({"I."}) & before(tokens.among({"War"}))
    closing = tokens.among({'"', "'", "”", "’", ")", "]", "»"}) & ~spaced
    opening = tokens.among({'"', "'", "“", "‘", "(", "[", "«"}) & spaced
    capital = tokens.matching(r"^(?:\p{Lu}|\p{Ll}\p{Lu})")
    number = tokens.matching(r"^[0-9]")
    stop &= ~before(number & tokens.opens)  # "1. First item"
    number &= ~before(tokens.among({"no", "p", "Art", "Ch"}), 2)

    def follows(end: Flags) -> Flags:
        for _ in range(2):
            end = end | (before(end) & closing)
        return before(end)

    def begins(first: Flags) -> Flags:
        return first | (opening & after(first))

    return (follows(stop) & begins(capital | (number & spaced))) | (
        follows(abbreviation) & begins(tokens.among(SENTENCE_OPENERS))
    )


def _cap_length(opens: Flags) -> Flags:
    starts = np.flatnonzero(opens)
    lengths = np.diff(starts, append=len(opens))
    too_long = lengths > LONGEST_SENTENCE
    for start, length in zip(starts[too_long], lengths[too_long], strict=True):
        opens[start : start + length : LONGEST_SENTENCE] = True
    return opens


def _sentences(data: NDArray[np.uint8], bounds: Ints, starts: Ints) -> pl.DataFrame:
    cuts = np.sort(np.concatenate([starts, bounds]))
    texts = cut(data, cuts).take(pa.array(np.searchsorted(cuts, starts, side="right") - 1))
    paragraph = np.searchsorted(bounds, starts, side="right") - 1
    return pl.DataFrame(
        {"paragraph": paragraph.astype(np.uint32), "text": pl.Series(texts).str.strip_chars()}
    )
