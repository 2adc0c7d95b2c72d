"""Tables as grids: which row and column each cell stands in, and which cells name others."""

import numpy as np
import polars as pl

from seal.arrays import Ints, changes, counted, latest, marked, mix, number, spread
from seal.markup import Markup, PastLimit, Tag
from seal.outline import Lines

MAX_CELLS = 500_000  # in one page; a cell counts once for each row and column that it spans
LONGEST_LABEL = 60


class Grid:
    """Every cell. The arrays are indexed by block, and mean nothing for blocks that are not cells.

    `label` is the line that labels a value cell and `header` the line that heads a cell's column, or -1.
    """

    def __init__(self, markup: Markup, lines: Lines) -> None:
        blocks = lines.blocks
        self.table = blocks.nearest(blocks.kind == Tag.TABLE)
        is_row = blocks.kind == Tag.ROW
        cells = np.flatnonzero(blocks.are(Tag.CELL, Tag.HEADER) & is_row[blocks.parent])
        rows = np.flatnonzero(is_row)
        rows = rows[np.argsort(self.table[rows], kind="stable")]
        row_number = np.zeros(blocks.size, np.int64)
        row_number[rows] = np.arange(len(rows))
        cells = cells[np.argsort(row_number[blocks.parent[cells]], kind="stable")]
        table, row = self.table[cells], row_number[blocks.parent[cells]]
        begins, rows_left = changes(row), self.table[rows].searchsorted(table, "right") - row
        width = np.clip(_span(markup, "colspan", blocks.tag[cells]), 1, 1000)
        height = _span(markup, "rowspan", blocks.tag[cells])
        height = np.where(height == 0, rows_left, np.minimum(height, rows_left))
        crowded = np.flatnonzero(np.bincount(blocks.page[cells], width * height) > MAX_CELLS)
        if len(crowded):
            raise PastLimit(crowded, f"more than {MAX_CELLS:,} table cells")
        column = _columns(row, width, height)

        def in_row(flags: np.ndarray) -> Ints:
            return np.bincount(row, flags)[row]

        def in_table(flags: np.ndarray) -> Ints:
            return np.bincount(table, flags)[table]

        # A cell's first line; -1 picks the padding that stands for none.
        line = np.where(blocks.lines[cells] > 0, blocks.first[cells], -1)
        filled = line >= 0
        strong = (blocks.kind[cells] == Tag.HEADER) | np.append(lines.bold, False)[line]
        across = in_row(filled)
        plain_rows_above = counted(begins & (in_row(filled & ~strong) > 0) & (across > 1), table)
        all_th = in_row(filled & (blocks.kind[cells] != Tag.HEADER)) == 0
        topmost = counted(begins & (across > 1), table)[latest(begins)] == 0
        heads = (across > 1) & (in_row(filled & ~strong) == 0) & (all_th | topmost)
        headed = (
            in_table(heads & (plain_rows_above == 0) & (all_th | (in_table(strong & (column == 0)) < 3))) > 0
        )
        heads &= headed

        # Forms have a label and a value in each row, and often rows across both that part them.
        banner = (in_row(np.ones(len(cells))) == 1) & ((width > 1) | strong)
        colon = np.append(lines.ending, 0)[line] == ord(":")
        short = filled & (blocks.end[cells] - blocks.start[cells] <= LONGEST_LABEL)
        opening = filled & (counted(filled, row) == 0) & (across == 2) & ~headed
        labels = opening & short & (strong | colon | (in_table(banner) > 1) & (in_table(across > 2) == 0))
        label = np.where(in_row(labels) > 0, in_row(labels * line), -1) * ~labels - labels

        def by_block(values: np.ndarray, default: int) -> np.ndarray:
            column = np.full(blocks.size, default, values.dtype)
            column[cells] = values
            return column

        self.is_cell = marked(blocks.size, cells)
        self.names_others = by_block(heads | labels, False)
        self.is_title = by_block(banner & strong & filled, False)
        self.headed = by_block(headed, False)
        self.label = by_block(label.astype(np.int64), -1)
        self.row, self.column, self.height = by_block(row, 0), by_block(column, 0), by_block(height, 1)
        self.header = by_block(_headers(table, column, width, np.where(heads, line, -1), headed), -1)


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


def _headers(table: Ints, column: Ints, width: Ints, head_line: Ints, headed: np.ndarray) -> Ints:
    """For each cell, the line of the nearest header cell above it."""
    cells = np.flatnonzero(headed)
    covered = np.where(head_line[cells] >= 0, width[cells], 1)
    cell, at = np.repeat(cells, covered), spread(column[cells], covered)
    strip, _ = number(mix(table[cell], at))
    order = np.argsort(strip, kind="stable")
    cell = cell[order]
    header = np.full(len(table), -1)
    header[cell] = head_line[cell[latest((head_line[cell] >= 0) | changes(strip[order]))]]
    return header
