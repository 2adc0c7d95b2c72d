"""What to note about tagged sentences: the words around each name, and between two names.

A name's contexts are the words from it to the nearest content word on each side ("mayor of _",
"_ flows into") and its frame of function words and parts of speech ("in _ ,"). A pair's context is what
stands between the two ("_1 is the capital of _2"). The subject of a document pairs with the names
in its opening sentences ("[_1] capital is _2").
"""

import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import NDArray

from ontology.arrays import Flags, Ints, spread

MAX_CONTEXT_TOKENS = 4
MAX_TOKENS_BETWEEN = 5
OPENING_SENTENCES = 8

_MARKS = ["", "_", "_1", "_2", "[_1]", "<edge>", "<name>", "<number>", "<noun>", "<verb>", "<adjective>"]
_NONE, _BLANK, _FIRST, _SECOND, _SUBJECT, _EDGE, _NAME, _NUMBER, _NOUN, _VERB, _ADJECTIVE = range(len(_MARKS))

# Tagged as verbs or adjectives, but a context that ended on one would say nothing.
_LIGHT_WORDS = (
    *("is", "are", "was", "were", "be", "been", "being", "has", "have", "had", "'s", "do", "does", "did"),
    *("such", "other", "many", "several", "including"),
)


def note_contexts(
    vocabulary: pl.Series, tokens: pl.DataFrame, mentions: pl.DataFrame
) -> tuple[pl.DataFrame, pl.Series]:
    """Rows of `mention` and `context`, and the text of each context.

    tokens: word (a row of `vocabulary`), tag (a Penn tag), sentence.
    mentions, sorted by start: start, end (token rows), sentence, name, proper, role.
    """
    stream = _Stream(vocabulary, tokens)
    spans = _Spans(mentions, stream)
    blank = np.full(len(spans.name), _BLANK, np.int32)
    frame = [stream.outline[spans.start - 1], blank, stream.outline[spans.end]]
    columns: dict[str, Ints] = {"mention": np.arange(len(blank), dtype=np.uint32)}
    batches = [
        _select(spans.left[0], columns, [*spans.left[1], blank]),
        _select(spans.right[0], columns, [blank, *spans.right[1]]),
        _select(spans.proper, columns, frame),
    ]
    return _number_contexts(stream.texts, batches)


def note_pairs(
    vocabulary: pl.Series, tokens: pl.DataFrame, mentions: pl.DataFrame, subjects: pl.DataFrame
) -> tuple[pl.DataFrame, pl.Series]:
    """Rows of `first`, `second`, `sentence` and `context`, and the text of each context.

    subjects, one row a sentence: subject (the name in its document's title), position (in the document).
    """
    stream = _Stream(vocabulary, tokens)
    spans = _Spans(mentions, stream)
    batches = [_neighbour_pairs(stream, spans), *_subject_pairs(stream, spans, subjects)]
    return _number_contexts(stream.texts, batches)


class _Stream:
    """The tokens as lower-case symbols, with an edge symbol around every sentence."""

    def __init__(self, vocabulary: pl.Series, tokens: pl.DataFrame) -> None:
        lower = vocabulary.str.to_lowercase()
        encoded = lower.to_arrow(compat_level=pl.CompatLevel.oldest()).dictionary_encode()
        self.texts = pl.concat(
            [pl.Series([None, *_MARKS[1:]]), pl.Series(encoded.dictionary, dtype=pl.String)]
        )
        sentence = tokens["sentence"].to_numpy().astype(np.int64)
        self.row_of_token = np.arange(len(sentence)) + sentence + 1
        self._length = int(self.row_of_token.max(initial=0)) + MAX_TOKENS_BETWEEN + 2
        word, tag = tokens["word"].to_numpy(), tokens["tag"].to_physical().to_numpy()
        tags = tokens["tag"].dtype.categories  # type: ignore[attr-defined]

        def tagged(*prefixes: str) -> Flags:
            return np.array([name.startswith(prefixes) for name in tags])[tag]

        def among(*words: str) -> Flags:
            return lower.is_in(words).to_numpy()[word]

        symbol = np.where(tagged("CD"), _NUMBER, encoded.indices.to_numpy()[word] + len(_MARKS))
        is_content = tagged("NN", "VB", "JJ") & ~among(*_LIGHT_WORDS)
        kind = np.select([tagged("NNP"), tagged("NN"), tagged("VB")], [_NAME, _NOUN, _VERB], _ADJECTIVE)
        self.symbol = self._with_edges(symbol, _EDGE)
        self.outline = self._with_edges(np.where(is_content, kind, symbol), _EDGE)
        self.is_content = self._with_edges(is_content, False)
        self.is_barrier = self._with_edges(among(";", ":", "(", ")", "[", "]", ".", "–", "—"), True)
        self.is_joiner = self._with_edges(among(",", "and", "or", '"', "/"), False)

    def _with_edges(self, values: NDArray, edge: int) -> NDArray:
        rows = np.full(self._length, edge, dtype=np.int32 if values.dtype != bool else bool)
        rows[self.row_of_token] = values
        return rows

    def reach(self, rows: Ints, step: int) -> tuple[Flags, list[Ints]]:
        """Whether a content word is near each row, and the symbols as far as it, in reading order."""
        is_open, found = np.ones(len(rows), bool), np.zeros(len(rows), bool)
        joiners_only = np.ones(len(rows), bool)
        symbols = []
        for distance in range(MAX_CONTEXT_TOKENS):
            at = rows + step * distance
            is_open &= ~self.is_barrier[at]
            symbols.append(self.symbol[at] * is_open)
            ends = is_open & self.is_content[at]
            # "Lyon and _" is a list, which is another source's evidence.
            found |= ends & ~joiners_only if distance else ends
            is_open &= ~ends
            joiners_only &= self.is_joiner[at]
        return found, symbols[::step]


class _Spans:
    """The mentions, as rows of the stream."""

    def __init__(self, mentions: pl.DataFrame, stream: _Stream) -> None:
        self.start = stream.row_of_token[mentions["start"].to_numpy()]
        self.end = stream.row_of_token[mentions["end"].to_numpy() - 1] + 1
        self.name = mentions["name"].to_numpy()
        self.sentence = mentions["sentence"].to_numpy()
        self.proper = mentions["proper"].to_numpy()
        self.is_head = (mentions["role"] == "head").to_numpy()
        self.left, self.right = stream.reach(self.start - 1, -1), stream.reach(self.end, +1)


# Some notes: their columns, and their contexts as symbols, one array a position.
_Batch = tuple[dict[str, Ints], list[Ints]]


def _neighbour_pairs(stream: _Stream, spans: _Spans) -> _Batch:
    # A name in between counts as one token, so "Austin, New South Wales, Australia" still pairs its ends.
    is_name = stream.outline == _NAME
    kept = ~(is_name & np.roll(is_name, 1))
    between = np.where(is_name, _NAME, stream.symbol)[kept]
    position = np.cumsum(kept) - kept
    whole = np.flatnonzero(~spans.is_head)
    starts, ends = position[spans.start[whole]], position[spans.end[whole]]
    low = np.searchsorted(starts, ends + 1)
    counts = np.searchsorted(starts, ends + MAX_TOKENS_BETWEEN, side="right") - low
    first = whole.repeat(counts)
    second = whole[spread(low, counts)]

    def count_between(flags: Flags) -> Ints:
        running = np.cumsum(flags, dtype=np.int32)
        return running[spans.start[second] - 1] - running[spans.end[first] - 1]

    # Two common nouns with no verb between them are many, and seldom state a relation.
    wanted = spans.proper[first] | spans.proper[second] | (count_between(stream.outline == _VERB) > 0)
    wanted &= (spans.sentence[first] == spans.sentence[second]) & (spans.name[first] != spans.name[second])
    first, second = first[wanted], second[wanted]
    begin, stop = position[spans.end[first]], position[spans.start[second]]
    middle = [between[begin + step] * (begin + step < stop) for step in range(MAX_TOKENS_BETWEEN)]
    # Without a content word, what comes before tells "in Lyon, France" from the list "Nice, Lyon, Paris".
    is_bare = count_between(stream.is_content & ~is_name) == 0
    lead = stream.outline[spans.start[first] - 1] * is_bare
    marks = [np.full(len(first), mark, np.int32) for mark in (_FIRST, _SECOND)]
    columns = {"first": spans.name[first], "second": spans.name[second], "sentence": spans.sentence[first]}
    return columns, [lead, marks[0], *middle, marks[1]]


def _subject_pairs(stream: _Stream, spans: _Spans, subjects: pl.DataFrame) -> list[_Batch]:
    subject = subjects["subject"].cast(pl.Int64).fill_null(-1).to_numpy()[spans.sentence]
    position = subjects["position"].to_numpy()[spans.sentence]
    opening = (subject >= 0) & (subject != spans.name) & (position < OPENING_SENTENCES)
    page, blank = (np.full(len(subject), mark, np.int32) for mark in (_SUBJECT, _SECOND))
    columns = {"first": subject, "second": spans.name, "sentence": spans.sentence}
    frame = [page, stream.outline[spans.start - 1], blank, stream.outline[spans.end]]
    return [
        _select(opening & spans.left[0], columns, [page, *spans.left[1], blank]),
        _select(opening & spans.right[0], columns, [page, blank, *spans.right[1]]),
        _select(opening & (position == 0), columns, frame),
    ]


def _select(wanted: Flags, columns: dict[str, Ints], symbols: list[Ints]) -> _Batch:
    rows = np.flatnonzero(wanted)
    return {name: column[rows] for name, column in columns.items()}, [column[rows] for column in symbols]


def _number_contexts(texts: pl.Series, batches: list[_Batch]) -> tuple[pl.DataFrame, pl.Series]:
    """Number the distinct contexts, and spell each once."""
    tables, spelled, offset = [], [], 0
    for columns, symbols in batches:
        digest = np.zeros(len(symbols[0]), np.int64)
        for column in symbols:
            digest = (digest + column) * 0x5851F42D4C957F2D
            digest ^= digest >> 29
        encoded = pa.array(digest).dictionary_encode()
        context = encoded.indices.to_numpy()
        example = np.empty(len(encoded.dictionary), np.int64)
        example[context] = np.arange(len(context))
        words = [texts.gather(column[example]) for column in symbols]
        spelled.append(pl.select(text=pl.concat_str(words, separator=" ", ignore_nulls=True))["text"])
        tables.append(pl.DataFrame({**columns, "context": context + offset}).cast(pl.UInt32))
        offset += len(example)
    return pl.concat(tables), pl.concat(spelled)
