"""Cuts lines into the pieces that may be names: links, and the text between separators."""

from dataclasses import dataclass

import numpy as np

from ontology.arrays import Columns, Flags, Ints, changes, latest, marked, unique
from seal.html.characters import is_digit, is_letter, is_upper
from seal.html.markup import NEWLINE, SPACE, Markup, Tag
from seal.html.outline import Lines, trim
from seal.html.tables import LONGEST_LABEL
from seal.html.views import words_of

LONGEST_LINK = 100  # bytes
LONGEST_UNLINKED = 60

# What stands before or after a piece. The first three are the edges of a line, of a link and of other markup.
MARKS = ("", "", "", ", ", "; ", ": ", " (", ")", " | ", " / ", " - ", " • ", "*")
EDGE, LINK, MARKUP, COMMA, SEMICOLON, COLON, OPEN, CLOSE, PIPE, SLASH, DASH, BULLET, NOTE = range(len(MARKS))
_SEPARATORS = {
    **dict(zip(",;:()|/", (COMMA, SEMICOLON, COLON, OPEN, CLOSE, PIPE, SLASH), strict=True)),
    **dict.fromkeys("-–—", DASH),
    **dict.fromkeys("•·▪●", BULLET),
    **dict.fromkeys("*†‡", NOTE),
}
_NAME_SUFFIXES = (b"Jr.", b"Sr.", b"Inc", b"Ltd")  # the first three bytes of each
_FIRST_BYTES = bytes(any(sign.encode()[0] == byte for sign in _SEPARATORS) for byte in range(256))


@dataclass(frozen=True)
class Pieces(Columns):
    """Byte ranges of the text, in order, with the marks `before` and `after` them."""

    line: Ints
    start: Ints
    end: Ints
    before: Ints
    after: Ints
    link: Ints  # the link's tag; 0 for plain text
    aside: Flags  # in brackets


class Cuts:
    """The separators in the lines: their `start`, `end`, `mark` and `line`, and the `link` around or -1."""

    def __init__(self, markup: Markup, lines: Lines) -> None:
        self._markup, self._lines = markup, lines
        text = markup.text
        # In UTF-8, most signs begin with the byte C2 or E2, and letters with the others from C3 on.
        letters = is_letter(text) | ((text >= 0xC3) & (text != 0xE2))
        self._letters = np.cumsum(letters, dtype=np.int32)
        self.start, self.end, self.mark = _separators(markup.text)
        self.line = lines.start.searchsorted(self.start, "right") - 1
        link = lines.links.start.searchsorted(self.start, "right") - 1
        self.link = np.where(self.start < np.append(lines.links.end, 0)[link], link, -1)

    def label_ends(self) -> tuple[Ints, Flags]:
        """Where the colon after each line's label stands (0 if nowhere), and whether markup sets it off."""
        lines, offset = self._lines, self._markup.offset
        cuts = np.flatnonzero((self.mark != OPEN) & (self.mark != CLOSE))  # "Port(s):" is a label
        first = cuts[changes(self.line[cuts]) & (self.mark[cuts] == COLON) & (self.link[cuts] < 0)]
        line, colon = self.line[first], self.start[first]
        short = (colon > lines.start[line]) & (colon - lines.start[line] <= LONGEST_LABEL)
        line, colon = line[short], colon[short]
        ends = np.zeros(lines.size, np.int64)
        ends[line] = colon
        return ends, marked(lines.size, line[offset[offset.searchsorted(colon)] <= colon + 2])

    def of_lines(self, wanted: Flags) -> Pieces:
        """The links of these lines, and the text that has no link beside it without a separator between."""
        lines, links = self._lines, self._lines.links
        cuts, linked = np.flatnonzero(wanted[self.line] & (self.link < 0)), np.flatnonzero(wanted[links.line])
        changed, changed_line = self._changes_of_markup(wanted)
        chosen = np.flatnonzero(wanted)
        line, start, end, mark, link = _in_order(
            (chosen, lines.start[chosen] - 1, lines.start[chosen], EDGE, 0),
            (changed_line, changed, changed, MARKUP, 0),
            (self.line[cuts], self.start[cuts], self.end[cuts], self.mark[cuts], 0),
            (links.line[linked], links.start[linked], links.start[linked], LINK, links.tag[linked]),
            (links.line[linked], links.end[linked], links.end[linked], LINK, 0),
        )
        return self._between(line, start, end, mark, link, line, lines.end[line])

    def of_links(self, tags: Ints) -> Pieces:
        """The parts of those of these links that have a comma or brackets, as in "Austin, Texas"."""
        links = self._lines.links
        wanted = np.append(marked(len(self._markup.kind), tags)[links.tag], False)
        cuts = np.flatnonzero(wanted[self.link] & np.isin(self.mark, (COMMA, OPEN, CLOSE)))
        parted = unique(self.link[cuts])
        link, start, end, mark = _in_order(
            (parted, links.start[parted] - 1, links.start[parted], EDGE),
            (self.link[cuts], self.start[cuts], self.end[cuts], self.mark[cuts]),
        )
        return self._between(links.line[link], start, end, mark, links.tag[link], link, links.end[link])

    def _between(
        self, line: Ints, start: Ints, end: Ints, mark: Ints, link: Ints, group: Ints, group_end: Ints
    ) -> Pieces:
        text = self._markup.text
        last = np.roll(changes(group), -1)
        after = np.where(last, EDGE, np.roll(mark, -1))
        begin, stop = trim(text, end, np.where(last, group_end, np.roll(start, -1)))
        bounded = (link > 0) | ((mark != LINK) & (after != LINK))
        fits = (begin < stop) & (stop - begin <= np.where(link > 0, LONGEST_LINK, LONGEST_UNLINKED))
        worded = self._letters[stop - 1] > self._letters[begin - 1]
        worded &= (link > 0) | ~_is_quantity(text, begin)
        aside = mark[latest((mark == OPEN) | (mark == CLOSE) | (mark == EDGE))] == OPEN
        # A link takes the separators that stand beside it.
        solid = (mark != LINK) & (mark != MARKUP)
        before = mark[latest(solid)]
        after = np.where(last, EDGE, np.roll(mark[::-1][latest(solid[::-1])][::-1], -1))
        return Pieces(line, begin, stop, before, after, link, aside)[bounded & fits & worded]

    def _changes_of_markup(self, wanted: Flags) -> tuple[Ints, Ints]:
        """Where bold or italic text starts or stops between words, or one <span> follows another."""
        markup, lines = self._markup, self._lines
        kind, offset, text = markup.kind, markup.offset, markup.text
        emphasis = offset[np.flatnonzero((kind == Tag.BOLD) | (kind == Tag.ITALIC))]
        emphasis = emphasis[(text[emphasis] == SPACE) | (text[emphasis - 1] == SPACE)]
        spans = np.flatnonzero((kind[:-1] == Tag.SPAN) & (kind[1:] == Tag.SPAN) & ~markup.opens[:-1])
        spans = spans[markup.opens[spans + 1] & (offset[spans + 1] - offset[spans] <= 1)]
        at = np.concatenate([emphasis, offset[spans]])
        at = at[(text[at] != NEWLINE) & (text[at - 1] != NEWLINE)]
        line = lines.start.searchsorted(at, "right") - 1
        in_link = at <= np.append(lines.links.end, 0)[lines.links.start.searchsorted(at, "right") - 1]
        kept = wanted[line] & ~in_link
        return at[kept], line[kept]


def _is_quantity(text: np.ndarray, start: Ints) -> Flags:
    """Text that opens with a number, like "12 May" and "3.5 million" but unlike "3M" and "1. Oslo"."""
    quantity = is_digit(text[start]) | (text[start] == ord("$"))
    ahead = text[start[quantity, None] + np.arange(1, 9)]
    rows, after = np.arange(len(ahead)), is_digit(ahead[:, :-1]).argmin(axis=1)
    sign = ahead[rows, after]
    quantity[quantity] = (sign < ord("A")) & ((sign != ord(".")) | (ahead[rows, after + 1] != SPACE))
    return quantity


def _in_order(*tables: tuple[Ints | int, ...]) -> list[Ints]:
    """Tables of the same columns as one, ordered by the third column and then by the second."""
    columns = [
        np.concatenate(parts)
        for parts in zip(*(np.broadcast_arrays(*table) for table in tables), strict=True)
    ]
    order = np.argsort(columns[1] + columns[2], kind="stable")
    return [column[order] for column in columns]


def _separators(text: np.ndarray) -> tuple[Ints, Ints, Ints]:
    start = np.flatnonzero(np.frombuffer(text.tobytes().translate(_FIRST_BYTES), bool))
    ahead = words_of(text)[start]
    mark, length = np.zeros((2, len(start)), np.int8)
    for sign, kind in _SEPARATORS.items():
        code = sign.encode()
        found = (ahead & np.uint64(256 ** len(code) - 1) == int.from_bytes(code, "little")).view(np.int8)
        mark += found * np.int8(kind)
        length += found * np.int8(len(code))
    end = start + length
    space_before, space_after = text[start - 1] <= SPACE, text[end] <= SPACE
    # "1,000", "AC/DC" and "Guinea-Bissau" are whole, and so are "Washington, D.C." and "Apple, Inc."
    joins = np.isin(mark, (COMMA, SEMICOLON, COLON)) & ~space_after
    joins |= np.isin(mark, (SLASH, DASH)) & ~(space_before & space_after)
    commas = np.flatnonzero((mark == COMMA) & space_after)
    word = text[end[commas, None] + np.arange(1, 6)]
    dotted = (word == ord(".")) & is_upper(word[:, :1])
    initials = dotted[:, 1] & dotted[:, 3]
    suffix = np.isin(word[:, :3].copy().view("S3").ravel(), _NAME_SUFFIXES) & dotted.any(axis=1)
    joins[commas[initials | suffix]] = True
    kept = np.flatnonzero((mark > 0) & ~joins)
    return start[kept], end[kept], mark[kept]
