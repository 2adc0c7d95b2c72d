"""A batch of pages as columns of tags over one stream of visible text.

lexbor repairs each page as a browser would and writes it out again. In what it writes, every element
is closed and text holds no angle bracket, so the tags can be found and paired without a loop.
"""

from dataclasses import dataclass
from enum import IntEnum, auto

import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import NDArray
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from ontology.arrays import Flags, Ints, changes, spread
from seal.html.characters import is_digit, is_letter
from seal.html.superscripts import with_superscripts_as_text
from seal.html.views import slices, words_of

# The parser's time grows with the square of the depth, so a page with more tags is measured before it.
MAX_DEPTH = 10_000
TOO_DEEP = f"nested more than {MAX_DEPTH:,} elements deep"
LONGEST_FOOTNOTE_MARK = 20  # bytes
_MOST_FOOTNOTE_DIGITS = 3  # "[1984]" is a year
SPACE, NEWLINE = b" \n"


class Tag(IntEnum):
    """What a tag does. From BREAK on it ends a line, and from BOX on it is a block."""

    INLINE = 0
    VOID = auto()
    UNSEEN = auto()
    SPAN = auto()
    ITALIC = auto()
    BOLD = auto()
    LINK = auto()
    HEAD_ROWS = auto()
    ROWS = auto()
    BREAK = auto()
    BOX = auto()
    MENU = auto()
    PARAGRAPH = auto()
    HEADING = auto()
    TITLE = auto()
    LIST = auto()
    ITEM = auto()
    TERM = auto()
    DEFINITION = auto()
    TABLE = auto()
    CAPTION = auto()
    ROW = auto()
    HEADER = auto()
    CELL = auto()
    PAGE = auto()


_NAMES = {
    Tag.VOID: "area base basefont bgsound col embed frame img input keygen link meta param source track wbr",
    Tag.UNSEEN: "svg math textarea rt rp audio video object canvas sup",
    Tag.SPAN: "span",
    Tag.ITALIC: "i em",
    Tag.BOLD: "b strong label",
    Tag.LINK: "a",
    Tag.HEAD_ROWS: "thead",
    Tag.ROWS: "tbody tfoot",
    Tag.BREAK: "br hr",
    Tag.BOX: "div section article main header blockquote pre figure figcaption address center form fieldset "
    "details summary legend button",
    Tag.MENU: "nav footer aside dialog",
    Tag.PARAGRAPH: "p",
    Tag.HEADING: "h",  # a name is read up to its first digit
    Tag.TITLE: "title",
    Tag.LIST: "ul ol dl menu dir select datalist",
    Tag.ITEM: "li option",
    Tag.TERM: "dt",
    Tag.DEFINITION: "dd",
    Tag.TABLE: "table",
    Tag.CAPTION: "caption",
    Tag.ROW: "tr",
    Tag.HEADER: "th",
    Tag.CELL: "td",
    Tag.PAGE: "html",
}
# Elements whose text lexbor writes as it is, angle brackets and all.
_UNESCAPED = ["script", "style", "template", "iframe", "xmp", "noembed", "noframes", "plaintext"]
# What a search of the page opens, and what React streams in after the page's frame.
_SHOWN_LATER = '[hidden="until-found" i], [hidden][id^="S:"]'
_MENUS_ABOVE_TEXT = (b"nav", b"aside")
_SELF_ENDING = [Tag.PARAGRAPH, Tag.ITEM, Tag.TERM, Tag.DEFINITION, Tag.ROW, Tag.HEADER, Tag.CELL]
_PADDING = b" " * 16  # lets eight bytes be read from any offset


def _word(text: str) -> int:
    """Its first eight bytes as one number, as `words_of` reads them."""
    return int.from_bytes(text.encode()[:8], "little")


# A table in which no two known names collide.
_WORDS = {_word(name): tag for tag, names in _NAMES.items() for name in names.split()}
_MODULUS = next(size for size in range(1000, 9999) if len({word % size for word in _WORDS}) == len(_WORDS))
_KNOWN_WORD, _KNOWN_TAG = np.zeros(_MODULUS, np.uint64), np.zeros(_MODULUS, np.uint8)
for _name, _tag in _WORDS.items():
    _KNOWN_WORD[_name % _MODULUS], _KNOWN_TAG[_name % _MODULUS] = _name, _tag


class PastLimit(Exception):
    """Some pages of the batch cannot be read."""

    def __init__(self, pages: Ints, reason: str) -> None:
        self.pages, self.reason = np.unique(pages), reason


class Tags:
    """The tags of some HTML, in order: `start` and `end` in `data`, `kind`, and `step` in depth."""

    def __init__(self, html: bytes) -> None:
        self.data = np.frombuffer(html, np.uint8)
        self._words = words_of(self.data)
        angles = np.flatnonzero((self.data | 2) == ord(">"))  # "<" differs from it only in that bit
        signs = self.data[angles]
        self._blank_comments(html, angles, signs)
        angles = angles[changes(signs)]
        self.start, self.end = angles[:-1:2].copy(), angles[1::2] + 1
        closing = self.data[self.start + 1] == ord("/")
        words = self._words[self.start + 1 + closing]
        others = ~words & np.uint64(0x4040404040404040)  # of the bytes in a tag, only letters have this bit
        letters = ((others & -others) >> np.uint64(6)) - np.uint64(1)
        words = (words | np.uint64(0x2020202020202020)) & letters
        row = (words % np.uint64(_MODULUS)).view(np.int64)
        # <video-list> and <nav:item> are elements of their own.
        after = self.data[self.start + 1 + closing + (np.bitwise_count(letters) >> 3)]
        self.kind = _KNOWN_TAG[row] * (
            (_KNOWN_WORD[row] == words) & (after != ord("-")) & (after != ord(":"))
        )
        alone = (self.kind == Tag.VOID) | (self.kind == Tag.BREAK) | (words == 0)
        self.step = (1 - 2 * closing.view(np.int8)) * ~alone

    def _blank_comments(self, html: bytes, angles: Ints, signs: NDArray[np.uint8]) -> None:
        after = 0
        for row in np.flatnonzero(self.data[1:][angles] == ord("!")).tolist():
            if row >= after and html.startswith(b"<!--", angles[row]) and signs[row - 1] == ord(">"):
                after = int(angles.searchsorted(html.find(b"-->", angles[row] + 4) % len(html)))
                signs[row:after] = ord("<")

    def attributes(self, *names: str) -> dict[str, "Attribute"]:
        quotes = np.flatnonzero(self.data == ord('"'))
        before = self._words[quotes[:-1] - 8]
        found = {}
        for name in names:
            ending = f" {name}="[-8:]
            rows = np.flatnonzero(before >> np.uint64(64 - 8 * len(ending)) == _word(ending))
            tags = self.start.searchsorted(quotes[rows]) - 1
            within = quotes[rows + 1] < self.end[tags]
            rows, tags = rows[within], tags[within]
            found[name] = Attribute(tags, quotes[rows] + 1, quotes[rows + 1])
        return found


@dataclass(frozen=True)
class Attribute:
    """The tags that have one attribute, and where its values lie."""

    tag: Ints
    start: Ints
    end: Ints


class Markup:
    """Visible tags (`kind`, `opens`, `partner`, `page`) and the `offset` in `text` that each stands at.

    In `text`, words are parted by one space and lines by one newline.
    """

    def __init__(self, pages: list[bytes]) -> None:
        _refuse_unparsable(pages)
        written = [_repair(page) for page in pages]
        html = b"".join([_PADDING, *written, _PADDING])
        tags = Tags(html)
        self._attributes = tags.attributes("class", "colspan", "hidden", "role", "rowspan", "style", "title")
        self.opens = tags.step > 0
        self._tags = tags
        page_ends = tags.start.searchsorted(len(_PADDING) + np.cumsum([len(page) for page in written]))
        self.page = np.repeat(np.arange(len(pages), dtype=np.uint32), np.diff(page_ends, prepend=0))
        self.level = np.cumsum(tags.step, dtype=np.int32) + (tags.step < 0)
        if self.level.max() > MAX_DEPTH:
            raise PastLimit(self.page[self.level > MAX_DEPTH], TOO_DEEP)
        self.partner = _partners(self.level, tags.step)
        self.kind = tags.kind
        shown = ~self._hidden()
        self.kind *= shown
        self.kind[(self.kind == Tag.PAGE) & (self.level > 1)] = Tag.BOX
        self.text, self.offset = _visible_text(tags, shown, self._wraps_in_headers(tags))

    def read(self, starts: Ints, ends: Ints) -> pl.Series:
        return slices(self.text, starts, ends)

    def is_h1(self, headings: Ints) -> Flags:
        return self._tags.data[self._tags.start[headings] + 2] == ord("1")

    def attribute(self, name: str, tags: Ints) -> pl.Series:
        """Its value in each of these tags, as written; empty if it has none, and for -1."""
        found = self._attributes[name]
        start, end = np.zeros((2, len(self.kind)), np.int64)
        start[found.tag], end[found.tag] = found.start, found.end
        return slices(self._tags.data, start[tags], end[tags])

    def having(self, name: str, pattern: str) -> Ints:
        """The tags in which this attribute matches a regular expression."""
        found = self._attributes[name]
        return found.tag[slices(self._tags.data, found.start, found.end).str.contains(pattern).to_numpy()]

    def within(self, elements: Ints) -> Flags:
        """The tags from each of these opening tags up to, but without, its closing tag."""
        steps = np.zeros(len(self.kind), np.int8)
        elements = elements[self.opens[elements]]
        steps[elements], steps[self.partner[elements]] = 1, -1
        return np.cumsum(steps, dtype=np.int16) > 0

    def _hidden(self) -> Flags:
        styled = self.having("style", r"(?i)(?:^|[;\s])(?:display\s*:\s*none|visibility\s*:\s*hidden)")
        unseen = np.flatnonzero(self.kind == Tag.UNSEEN)
        elements = np.concatenate([styled, unseen, self._attributes["hidden"].tag])
        # A page that hides all of itself does so only until its scripts have run.
        elements = elements[self.opens[elements] & (self.level[elements] > 2)]
        hidden = self.within(elements)
        self.kind[self.partner[elements]] = Tag.INLINE
        return hidden

    def _wraps_in_headers(self, tags: Tags) -> Ints:
        """The <br>s that only keep a header narrow, as in "Largest<br>city". They no longer end a line."""
        breaks, bounds = np.flatnonzero(self.kind == Tag.BREAK), np.flatnonzero(self.kind >= Tag.BOX)
        cell = bounds[bounds.searchsorted(breaks) - 1]
        before_letter = is_letter(tags.data[tags.end[breaks]])
        is_header = (self.kind[cell] == Tag.HEADER) & self.opens[cell]
        wraps = breaks[before_letter & is_header & ~np.isin(cell, self._attributes["colspan"].tag)]
        self.kind[wraps] = Tag.VOID
        return wraps


def _refuse_unparsable(pages: list[bytes]) -> None:
    for row, page in enumerate(pages):
        if len(page) > 10 * MAX_DEPTH and page.count(b"<") > MAX_DEPTH:
            tags = Tags(b"<>" + page + _PADDING)
            if np.cumsum(tags.step * ~np.isin(tags.kind, _SELF_ENDING)).max() > MAX_DEPTH:
                raise PastLimit(np.array([row]), TOO_DEEP)


def _repair(page: bytes) -> bytes:
    tree = LexborHTMLParser(page, options=LexborDocumentOptions.WO_EVENTS)
    for element in reversed(tree.css(",".join(_UNESCAPED))):
        element.decompose()
    if b"until-found" in page or b'id="S:' in page:
        for element in tree.css(_SHOWN_LATER):
            del element.attrs["hidden"]
    for name in _MENUS_ABOVE_TEXT:
        # Left open, it takes in all that follows it.
        if page.count(b"<" + name) > page.count(b"</" + name):
            for element in tree.css(f"{name.decode()}:last-child"):
                element.unwrap()
    return with_superscripts_as_text((tree.root and tree.root.html or "<html></html>").encode())


def _partners(level: Ints, step: Ints) -> Ints:
    """For each opening tag its closing tag, and the reverse: at one level they take turns."""
    paired = np.flatnonzero(step)
    paired = paired[np.argsort(level[paired].astype(np.int16), kind="stable")]
    partner = np.arange(len(level))
    partner[paired[::2]], partner[paired[1::2]] = paired[1::2], paired[::2]
    return partner


def _visible_text(tags: Tags, shown: Flags, spaces: Ints) -> tuple[NDArray[np.uint8], Ints]:
    # A tag that ends a line leaves its last byte behind, to become the newline. Likewise for `spaces`.
    ends_line = tags.kind >= Tag.BREAK
    breaks = np.flatnonzero(ends_line)
    ends_line[spaces] = True
    starts, ends = tags.end - ends_line, np.append(tags.start[1:], len(tags.data))
    lengths = (ends - starts) * shown
    filled = np.flatnonzero(lengths)
    bounds = np.column_stack([starts[filled], ends[filled]]).ravel()
    pieces = pa.Array.from_buffers(
        pa.large_binary(), len(bounds) - 1, [None, pa.py_buffer(bounds), pa.py_buffer(tags.data)]
    )
    joined = pieces.take(np.arange(0, len(bounds), 2)).buffers()[2]
    text = np.maximum(np.frombuffer(joined, np.uint8, lengths.sum()), SPACE)
    offset = np.cumsum(lengths) - lengths
    text[offset[breaks]], text[offset[spaces]] = NEWLINE, SPACE
    unwanted = np.sort(np.append(_unescape(text), _bracketed_marks(text, offset)))
    unwanted = unwanted[changes(unwanted)]
    text = np.delete(text, unwanted)
    offset -= np.cumsum(np.bincount(offset.searchsorted(unwanted, "right"), minlength=len(offset) + 1))[:-1]

    # Of each stretch of white space the first byte stays, as a newline if the stretch has one.
    blank = text <= SPACE
    kept = np.append(True, ~(blank[1:] & blank[:-1]))
    kept_before = np.zeros(len(text) + 1, np.int32)
    np.cumsum(kept, out=kept_before[1:])
    newlines = kept_before[offset[breaks] + 1] - 1
    text = np.append(text[kept], np.frombuffer(_PADDING, np.uint8))
    text[newlines] = NEWLINE
    return text, kept_before[offset].astype(np.int64)


def _unescape(text: NDArray[np.uint8]) -> Ints:
    """Turns the four entities that lexbor writes into their characters; returns the bytes left over."""
    entities = np.flatnonzero(text == ord("&"))
    which = np.searchsorted(np.frombuffer(b"agln", np.uint8), text[entities + 1])
    text[entities] = np.frombuffer(b"&>< ", np.uint8)[which]
    return spread(entities + 1, np.array([4, 3, 3, 5])[which])


def _bracketed_marks(text: NDArray[np.uint8], offset: Ints) -> Ints:
    """The bytes of "[12]" and of short bracketed links."""
    opening = np.flatnonzero(text == ord("["))
    ahead = text.take(opening[:, None] + np.arange(LONGEST_FOOTNOTE_MARK), mode="clip")
    length = ((ahead == ord("]")) | (ahead == NEWLINE)).argmax(axis=1)
    numbered = is_digit(ahead[:, 1]) & (length <= _MOST_FOOTNOTE_DIGITS + 1)
    linked = offset.take(offset.searchsorted(opening + 1), mode="clip") == opening + 1
    mark = (text[opening + length] == ord("]")) & (numbered | linked)
    return spread(opening[mark], length[mark] + 1)
