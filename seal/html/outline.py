"""The blocks of a batch of pages, as a tree, and the lines of text that they hold."""

import numpy as np

from ontology.arrays import Flags, Ints, changes, latest, marked, mix
from seal.html.characters import is_lower
from seal.html.markup import NEWLINE, SPACE, Markup, Tag

_MENU_ROLES = r"(?i)\b(navigation|contentinfo|complementary|banner|menu|menubar|search|dialog)\b"
SHORTEST_SENTENCE = 20  # bytes; outside <p>, anything shorter is a name or a caption
SHORTEST_UNPUNCTUATED = 200  # bytes; half of it will do in a <p> of one line
FEWEST_LOWER_CASE = 2  # words
# The share of a line in links from which it is a list of them. A <p> that ends in a stop may have more.
MOST_LINKED, MOST_LINKED_IN_PARAGRAPH = 0.5, 0.8
BOLD_SHARE = 0.9  # a bold line may leave out its colon


class Blocks:
    """Block elements in document order. A page is its own `parent`; `first` to `last` are a block's lines."""

    def __init__(self, markup: Markup, line_start: Ints) -> None:
        bounds = np.flatnonzero(markup.kind >= Tag.BOX)
        opens = markup.opens[bounds]
        self.tag = bounds[opens]
        self.kind, self.page = markup.kind[self.tag], markup.page[self.tag]
        self.size = len(self.tag)
        self.rows = np.arange(self.size)
        closing = markup.partner[self.tag]
        self.start, self.end = markup.offset[self.tag], markup.offset[closing]
        self.first, self.last = line_start.searchsorted(self.start), line_start.searchsorted(self.end) - 1
        self.lines = self.last - self.first + 1

        # By depth, then position: siblings lie together, and each eldest comes straight after its parent.
        depth = np.cumsum(2 * opens.view(np.int8) - 1, dtype=np.int16)[opens]
        order = np.argsort(depth, kind="stable")
        eldest = np.append(False, depth[1:] > depth[:-1])[order]
        self.parent = np.empty(self.size, np.int64)
        self.parent[order] = np.where(depth[order] == 1, order, order[latest(eldest)] - 1)
        self.elder = self.rows.copy()  # the sibling before; itself if there is none
        self.elder[order[1:]] = np.where(eldest[1:] | (depth[order[1:]] == 1), order[1:], order[:-1])

        after = np.empty(len(markup.kind), np.int64)
        after[self.tag], after[closing] = self.rows, self.parent
        self.of_line = after[bounds[markup.offset[bounds].searchsorted(line_start, "right") - 1]]

        styled = np.flatnonzero((self.kind == Tag.BOX) | (self.kind == Tag.PARAGRAPH))
        self.look = self.kind.astype(np.uint64)  # the same for blocks of one kind and first class
        classes = markup.attribute("class", self.tag[styled]).str.extract(r"^\s*([^\s\d]*)")
        self.look[styled] = mix(self.kind[styled], classes.hash().to_numpy())

    def are(self, *kinds: Tag) -> Flags:
        return marked(len(Tag), np.array(kinds))[self.kind]

    def nearest(self, flags: Flags) -> Ints:
        """For each block, the closest flagged block around it, itself included; else its page."""
        found = np.where(flags, self.rows, self.parent)
        while not np.array_equal(further := found[found], found):
            found = further
        return found


class Lines:
    """The stretches of text between block boundaries and <br>s, from `start` to `end`."""

    def __init__(self, markup: Markup) -> None:
        text = markup.text
        newlines = np.flatnonzero(text == NEWLINE)
        self.start, self.end = newlines[:-1] + 1, newlines[1:]
        self.size = len(self.start)
        self.length = self.end - self.start
        self.blocks = Blocks(markup, self.start)
        self.block = self.blocks.of_line
        self.kind, self.page = self.blocks.kind[self.block], self.blocks.page[self.block]
        self.links = Spans(markup, self, Tag.LINK)
        self.bold = Spans(markup, self, Tag.BOLD).share > BOLD_SHARE
        self.ending = text[self.end - 1]
        self.prose = self._read_as_sentences(markup)

        menus = np.append(np.flatnonzero(markup.kind == Tag.MENU), markup.having("role", _MENU_ROLES))
        self.in_menu = markup.within(menus)[self.blocks.tag[self.block]]

    def _read_as_sentences(self, markup: Markup) -> Flags:
        text = markup.text
        stops = np.frombuffer(b".!?", np.uint8)
        quoted = np.isin(self.ending, np.frombuffer(b"\"'", np.uint8))
        # A curly quotation mark takes three bytes.
        before_quote = np.where(self.ending > 127, text[self.end - 4], text[self.end - 2] * quoted)
        stopped = np.isin(self.ending, stops) | np.isin(before_quote, stops)
        long = self.length >= SHORTEST_SENTENCE
        alone = (self.kind == Tag.PARAGRAPH) & (self.blocks.lines[self.block] == 1)
        leads_on = long & (self.ending == ord(":"))
        sentence = (stopped & long) | (self.length >= SHORTEST_UNPUNCTUATED)
        prose = np.where(alone, stopped | leads_on | (self.length >= SHORTEST_UNPUNCTUATED / 2), sentence)
        unlinked = self.links.share < np.where(alone & stopped, MOST_LINKED_IN_PARAGRAPH, MOST_LINKED)
        prose &= unlinked & (self.kind != Tag.HEADING) & (self.kind != Tag.TITLE)

        # Citations, addresses and runs of names also end in stops, but few of their words are lower case.
        doubtful = np.flatnonzero(prose & ~(alone & stopped))
        spaces = np.flatnonzero(text == SPACE)
        first, last = spaces.searchsorted(self.start[doubtful]), spaces.searchsorted(self.end[doubtful])
        lower = np.append(0, np.cumsum(is_lower(text[1:][spaces[:-1]])))
        prose[doubtful] = lower[last] - lower[first] >= np.maximum(FEWEST_LOWER_CASE, (last - first) / 3)
        return prose


class Spans:
    """The inline elements of one kind that hold text, cut at the end of the `line` that they start in."""

    def __init__(self, markup: Markup, lines: Lines, kind: Tag) -> None:
        tag = np.flatnonzero((markup.kind == kind) & markup.opens)
        start, end = trim(markup.text, markup.offset[tag], markup.offset[markup.partner[tag]])
        filled = np.flatnonzero(start < end)
        line = lines.start.searchsorted(start[filled], "right") - 1
        end = np.minimum(end[filled], lines.end[line])
        outermost = changes(np.maximum.accumulate(end))
        self.tag, self.start = tag[filled[outermost]], start[filled[outermost]]
        self.end, self.line = end[outermost], line[outermost]
        self.share = np.bincount(self.line, self.end - self.start, lines.size) / lines.length


def trim(text: np.ndarray, start: Ints, end: Ints) -> tuple[Ints, Ints]:
    """The ranges without a space or a newline at either end."""
    return start + (text[start] <= SPACE), end - (text[end - 1] <= SPACE)
