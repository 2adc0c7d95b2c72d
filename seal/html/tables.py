"""Tables as grids: which row and column each cell stands in, and which cells name others."""

import numpy as np
import polars as pl

from ontology.arrays import Flags, Ints, changes, counted, latest, marked, mix, number, spread
from seal.html.markup import Markup, PastLimit, Tag
from seal.html.outline import Lines

MAX_CELLS = 500_000  # in one page; a cell counts once for each row and column that it spans
BYTES_PER_CELL = 30  # text that is copied into the rows below counts as cells too
WIDEST_CELL = 1_000  # as in the HTML standard
LONGEST_LABEL = 60  # bytes
LONGEST_HEADING = 2 * LONGEST_LABEL  # of a column or a section


class Grid:
    """Every cell. The arrays are indexed by block, and mean nothing for blocks that are not cells.

    `label` is the line that labels a value cell and `header` the line that heads a cell's column, or -1.
    """

    def __init__(self, markup: Markup, lines: Lines) -> None:
        blocks = lines.blocks
        self.table = blocks.nearest(blocks.kind == Tag.TABLE)
        cells = _Cells(markup, lines, self.table)
        heads, headed = cells.header_rows()
        is_label = cells.labels() & ~headed
        label = np.where((cells.in_row(is_label) > 0) & ~is_label, cells.in_row(is_label * cells.line), -1)

        def by_block(values: np.ndarray, default: int) -> np.ndarray:
            column = np.full(blocks.size, default, values.dtype)
            column[cells.block] = values
            return column

        self.is_cell = marked(blocks.size, cells.block)
        self.names_others = by_block(heads | is_label, False)
        self.is_title = by_block(cells.banner & cells.strong & cells.filled, False)
        self.headed = by_block(headed, False)
        self.label = by_block(label, -1)
        self.header = by_block(cells.headers(heads, headed), -1)
        self.row, self.column = by_block(cells.row, 0), by_block(cells.column, 0)
        self.height = by_block(cells.height, 1)


class _Cells:
    """The cells, table by table and row by row. `line` is a cell's first, or -1."""

    def __init__(self, markup: Markup, lines: Lines, table_of: Ints) -> None:
        self._lines, blocks = lines, lines.blocks
        is_row = blocks.kind == Tag.ROW
        rows = np.flatnonzero(is_row)
        rows = rows[np.argsort(table_of[rows], kind="stable")]
        row_number = np.zeros(blocks.size, np.int64)
        row_number[rows] = np.arange(len(rows))
        cells = np.flatnonzero(blocks.are(Tag.CELL, Tag.HEADER) & is_row[blocks.parent])
        self.block = cells = cells[np.argsort(row_number[blocks.parent[cells]], kind="stable")]
        self.table, self.row = table_of[cells], row_number[blocks.parent[cells]]
        self.size = blocks.end[cells] - blocks.start[cells]

        groups = _row_groups(markup, blocks.tag[rows])
        numbered = np.cumsum(changes(groups))
        # A span ends with its group.
        rows_left = numbered.searchsorted(numbered[self.row], "right") - self.row
        height = _span(markup, "rowspan", blocks.tag[cells])
        self.height = np.where(height == 0, rows_left, np.minimum(height, rows_left))
        self.width = np.clip(_span(markup, "colspan", blocks.tag[cells]), 1, WIDEST_CELL)
        load = self.width * self.height + (self.height - 1) * self.size // BYTES_PER_CELL
        crowded = np.flatnonzero(np.bincount(blocks.page[cells], load) > MAX_CELLS)
        if len(crowded):
            raise PastLimit(crowded, f"more than {MAX_CELLS:,} table cells")
        self.column = _columns(self.row, self.width, self.height)

        self.filled = blocks.lines[cells] > 0
        self.line = np.where(self.filled, blocks.first[cells], -1)
        self.is_th = (blocks.kind[cells] == Tag.HEADER) | (markup.kind[groups[self.row]] == Tag.HEAD_ROWS)
        self.strong = self.is_th | (lines.bold[self.line] & self.filled)
        self.across = self.in_row(self.filled)
        self.banner = (np.bincount(self.row)[self.row] == 1) & ((self.width > 1) | self.strong)

    def in_row(self, values: np.ndarray) -> Ints:
        return np.bincount(self.row, values).astype(np.int64)[self.row]

    def in_table(self, values: np.ndarray) -> Ints:
        return np.bincount(self.table, values).astype(np.int64)[self.table]

    def header_rows(self) -> tuple[Flags, Flags]:
        """The cells that head columns, and the cells of the tables that have such a row above their data."""
        begins, wide = changes(self.row), self.across > 1
        all_strong = self.in_row(self.filled & ~self.strong) == 0
        all_th = self.in_row(self.filled & ~self.is_th) == 0
        topmost = counted(begins & wide, self.table)[latest(begins)] == 0
        above_data = counted(begins & wide & ~all_strong, self.table) == 0
        heads = wide & all_strong & (all_th | topmost)
        # Where the first column is bold all the way down, a bold top row is just another labelled value.
        bold_column = self.in_table(self.strong & (self.column == 0)) > 2
        headed = self.in_table(heads & above_data & (all_th | ~bold_column)) > 0
        return heads & headed, headed

    def labels(self) -> Flags:
        """The first of a row's two cells, if it is set off or its table looks like a form with sections."""
        first_of_two = self.filled & (counted(self.filled, self.row) == 0) & (self.across == 2)
        colon = self._lines.ending[self.line] == ord(":")
        form = (self.in_table(self.banner) > 1) & (self.in_table(self.across > 2) == 0)
        return first_of_two & (self.size <= LONGEST_LABEL) & (self.strong | colon | form)

    def headers(self, heads: Flags, headed: Flags) -> Ints:
        """For each cell, the line of the nearest header cell above it."""
        line = np.where(heads & (self._lines.length[self.line] <= LONGEST_HEADING), self.line, -1)
        cells = np.flatnonzero(headed)
        covered = np.where(line[cells] >= 0, self.width[cells], 1)
        cell = np.repeat(cells, covered)
        strip, _ = number(mix(self.table[cell], spread(self.column[cells], covered)))
        order = np.argsort(strip, kind="stable")
        cell = cell[order]
        header = np.full(len(line), -1)
        header[cell] = line[cell[latest((line[cell] >= 0) | changes(strip[order]))]]
        return header


def _row_groups(markup: Markup, rows: Ints) -> Ints:
    """The tag of the <thead>, <tbody> or <tfoot> that the parser has put around each row."""
    groups = np.flatnonzero(((markup.kind == Tag.ROWS) | (markup.kind == Tag.HEAD_ROWS)) & markup.opens)
    size, level = len(markup.kind), markup.level.astype(np.int64)
    by_level = np.sort(np.append(level[groups] * size + groups, 0))
    return by_level[by_level.searchsorted((level[rows] - 1) * size + rows) - 1] % size


def _span(markup: Markup, name: str, tags: Ints) -> Ints:
    spans = np.ones(len(tags), np.int64)
    given = np.flatnonzero(marked(len(markup.kind), markup.having(name, r"^\s*[0-9]"))[tags])
    spans[given] = markup.attribute(name, tags[given]).str.extract(r"([0-9]{1,6})").cast(pl.Int64).to_numpy()
    return spans


def _columns(row: Ints, width: Ints, height: Ints) -> Ints:
    column = counted(width, row)
    # Only rows that a cell from above reaches into need a walk.
    reached = np.maximum.accumulate(np.where(height > 1, row + height, 0))
    walked = np.flatnonzero(row < reached[row.searchsorted(row, "right") - 1])
    taken_until: dict[int, int] = {}
    placed, last_row, at = [], -1, 0
    for own_row, across, down in zip(*(part[walked].tolist() for part in (row, width, height)), strict=True):
        if own_row != last_row:
            last_row, at = own_row, 0
        while taken_until.get(at, 0) > own_row:
            at += 1
        placed.append(at)
        if down > 1:
            taken_until.update(dict.fromkeys(range(at, at + across), own_row + down))
        at += across
    column[walked] = placed
    return column
