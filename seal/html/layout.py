"""What each line is part of: a list item, a table row, a labelled value or a repeated box."""

import numpy as np
import polars as pl

from ontology.arrays import Flags, Ints, changes, latest, marked, mix, number, spread
from ontology.hashing import hash_texts
from seal.html.markup import SPACE, Markup, Tag
from seal.html.outline import Lines
from seal.html.pieces import Cuts
from seal.html.tables import LONGEST_HEADING, LONGEST_LABEL, MAX_CELLS, Grid

KINDS = ("list", "column", "row", "links", "lines", "run")
LIST, COLUMN, ROW, LINKS, LINES, RUN = range(len(KINDS))

# In bytes. Anything longer lays out a page rather than holding one thing.
LONGEST_RECORD = 400
LONGEST_HEADED_CELL = 3_000
MOST_CARD_LINES = 8


class Layout:
    """For each line: its `kind`, the `unit` block that is its record (-1: the line is), the `container`
    that is its list or table, and the `group` of lines that stand in the same place in other records.

    `label` and `heading` are lines, or -1. `own_label` is where a label within the line ends, or 0.
    `content` has a hash of the text of each container.
    """

    def __init__(self, markup: Markup, lines: Lines) -> None:
        self.markup, self.lines = markup, lines
        self.cuts, self._grid = Cuts(markup, lines), Grid(markup, lines)
        blocks, grid = lines.blocks, self._grid
        self._colon, set_off = self.cuts.label_ends()
        size = blocks.end - blocks.start
        is_table = blocks.kind == Tag.TABLE

        cell = blocks.nearest(grid.is_cell | is_table)[lines.block]
        item = blocks.nearest(blocks.are(Tag.ITEM, Tag.TERM, Tag.DEFINITION) | grid.is_cell)[lines.block]
        in_item = (item != cell) & (blocks.kind[item] != Tag.PAGE)
        holds_table = marked(blocks.size, blocks.nearest(grid.is_cell)[blocks.parent[is_table]])
        small = size <= np.where(grid.headed, LONGEST_HEADED_CELL, LONGEST_RECORD)
        self._is_data = grid.is_cell & small & ~holds_table & (grid.label < 0) & ~grid.is_title
        in_column = self._is_data[cell] & (grid.headed[cell] | ~in_item)

        label_of = np.maximum(grid.label, self._labels_by_elder(set_off))
        label = label_of[blocks.nearest((label_of >= 0) | is_table)[lines.block]]
        self.label = np.where(in_column, grid.header[cell], label)
        self.kind = np.select([in_column, label >= 0, in_item], [COLUMN, ROW, LIST], LINES)
        self.own_label = self._colon * np.where(in_column | (label >= 0), set_off, set_off | ~lines.prose)
        self.own_label_length = (self.own_label + 2 - lines.start) * (self.own_label > 0)
        is_heading = blocks.are(Tag.HEADING, Tag.CAPTION)[lines.block] | grid.is_title[cell]
        self.heading = self._headings(is_heading)

        card = blocks.nearest(self._cards(size) | grid.is_cell)[lines.block]
        in_card = (self.kind == LINES) & (card != cell) & (blocks.kind[card] != Tag.PAGE)
        self.unit = np.select([in_column, self.kind == LIST, in_card], [cell, item, card], -1)
        self.container = np.select(
            [in_column, self.unit >= 0, self.kind == ROW, blocks.lines[lines.block] > 1],
            [grid.table[cell], blocks.parent[self.unit], grid.table[lines.block], lines.block],
            blocks.parent[lines.block],
        )
        place = np.select(
            [in_column, self.kind == ROW, self.unit >= 0],
            [
                grid.column[cell],
                label,
                np.minimum(np.arange(lines.size) - blocks.first[self.unit], MOST_CARD_LINES),
            ],
        )
        look = blocks.look[np.where(self.kind == LINES, lines.block, self.unit)] * (self.kind != ROW)
        self.group = mix(self.container, self.kind, place, look * ~in_column)

        names_others = grid.names_others[cell] | (lines.kind == Tag.TITLE) | grid.is_title[cell]
        running = lines.prose & ~in_item & (self.label < 0) & (self.own_label == 0)
        self.content = np.zeros(blocks.size, np.uint64)
        np.add.at(self.content, self.container, hash_texts(markup.read(lines.start, lines.end)))
        self.has_fields = ~names_others & ~running & ~self._repeated()[self.container]

    def label_text(self, lines: Ints, whole: bool = False) -> pl.Series:
        """What these lines say before any colon, unless they are wanted whole; empty for -1."""
        start, colon = self.lines.start[lines], self._colon[lines] * (not whole)
        end = np.where(colon > 0, colon, self.lines.end[lines])
        end -= self.markup.text[end - 1] == SPACE
        return self.markup.read(start, np.where(lines < 0, start, end))

    def unit_text(self, units: Ints) -> pl.Series:
        blocks = self.lines.blocks
        start = self.lines.start.take(blocks.first[units], mode="clip")
        end = np.where(blocks.lines[units] > 0, self.lines.end[blocks.last[units]], start)
        text, several = self.markup.read(start, end), np.flatnonzero(blocks.lines[units] > 1)
        return text.scatter(
            several,
            text.gather(several).str.replace_many({";\n": "; ", ",\n": ", ", ":\n": ": ", "\n": "; "}),
        )

    def rows_of(self, cells: Ints) -> tuple[Ints, Ints]:
        """The table rows that these cells span: (position in `cells`, row)."""
        height = self._grid.height[cells]
        return np.repeat(np.arange(len(cells)), height), spread(self._grid.row[cells], height)

    def row_text(self, rows: Ints) -> pl.Series:
        """Each of these distinct table rows, with its headers and the cells that reach into it from above."""
        cells = np.flatnonzero(self._is_data & (self.lines.blocks.lines > 0))
        which, row = self.rows_of(cells)
        wanted = np.isin(row, rows, kind="table")
        cells, row = cells[which[wanted]], row[wanted]
        order = np.argsort(row << MAX_CELLS.bit_length() | self._grid.column[cells], kind="stable")
        headers, which = np.unique(self._grid.header[cells[order]], return_inverse=True)
        labels = self.label_text(headers).str.head(LONGEST_LABEL).str.replace("(.)$", "$1: ")
        text = labels.gather(which) + self.unit_text(cells[order])
        table = pl.DataFrame({"row": row[order], "text": text}).set_sorted("row")
        joined = table.group_by("row", maintain_order=True).agg("text")
        return joined["text"].list.join(" | ").gather(joined["row"].to_numpy().searchsorted(rows))

    def _labels_by_elder(self, set_off: Flags) -> Ints:
        """For each block, the line of the <dt> or the label-like box before it, or -1."""
        lines, blocks = self.lines, self.lines.blocks
        label = np.full(blocks.size, -1)
        boxes = np.flatnonzero(blocks.are(Tag.BOX, Tag.PARAGRAPH) & (blocks.lines > 0))
        elder = blocks.elder[boxes]
        unlike = (blocks.look[elder] != blocks.look[boxes]) & (blocks.lines[elder] == 1)
        unlike &= blocks.are(Tag.BOX, Tag.PARAGRAPH)[elder] & (blocks.first[boxes] == blocks.last[elder] + 1)
        unlike &= blocks.end[boxes] - blocks.start[boxes] <= LONGEST_HEADED_CELL
        boxes, line = boxes[unlike], blocks.first[elder[unlike]]
        bare = (lines.length[line] <= LONGEST_LABEL) & (lines.bold[line] | (lines.ending[line] == ord(":")))
        labelled = bare | (set_off[line] & (lines.block[line + 1] != boxes))
        label[boxes[labelled]] = line[labelled]

        listed = np.flatnonzero(blocks.are(Tag.TERM, Tag.DEFINITION))
        listed = listed[np.argsort(blocks.parent[listed], kind="stable")]
        term = listed[latest((blocks.kind[listed] == Tag.TERM) | changes(blocks.parent[listed]))]
        defined = (blocks.kind[term] == Tag.TERM) & (term != listed) & (blocks.lines[term] > 0)
        defined &= blocks.end[term] - blocks.start[term] <= LONGEST_LABEL
        label[listed[defined]] = blocks.first[term[defined]]
        return label

    def _repeated(self) -> Flags:
        """The lists that their page has already shown, as pages do with a menu for small screens."""
        blocks = self.lines.blocks
        lists = np.flatnonzero(blocks.are(Tag.LIST, Tag.TABLE))
        _, first = number(mix(blocks.page[lists], self.content[lists]))
        return marked(blocks.size, np.delete(lists, first))

    def _cards(self, size: Ints) -> Flags:
        """Boxes of a few lines that look like the box beside them."""
        blocks = self.lines.blocks
        fits = (blocks.kind == Tag.BOX) & (blocks.lines > 1) & (blocks.lines <= MOST_CARD_LINES)
        boxes = np.flatnonzero(fits & (size <= LONGEST_RECORD))
        family, _ = number(mix(blocks.parent[boxes], blocks.look[boxes]))
        return marked(blocks.size, boxes[np.bincount(family)[family] > 1])

    def _headings(self, is_heading: Flags) -> Ints:
        """The last heading before each line. A table's title, or a line that ends in a colon, comes first."""
        lines, blocks = self.lines, self.lines.blocks
        rows = np.arange(lines.size)

        def last(flags: Flags) -> Ints:
            return np.maximum.accumulate(np.where(np.roll(flags, 1), rows - 1, -1))

        short = lines.length <= LONGEST_HEADING
        section = last(short & (lines.kind == Tag.HEADING))
        section = np.where(lines.page[section] == lines.page, section, -1)
        title = last(short & is_heading)
        title = np.where(rows <= blocks.last[self._grid.table[lines.block[title]]], title, -1)
        before = blocks.first[blocks.nearest(blocks.are(Tag.LIST, Tag.TABLE))[lines.block]] - 1
        leads = short[before] & (lines.ending[before] == ord(":")) & (lines.page[before] == lines.page)
        return np.maximum.reduce([section, title, np.where(leads, before, -1)])
