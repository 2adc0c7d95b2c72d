"""Sorts the pieces of lines into slots: the same position in each record of one list or table."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from seal.arrays import Flags, Ints, changes, counted, mix, number
from seal.layout import COLUMN, KINDS, LINES, LINKS, LIST, LONGEST_RECORD, ROW, RUN, Layout
from seal.markup import Markup
from seal.outline import Lines
from seal.pieces import COMMA, EDGE, MARKS, NOTE, OPEN, Cuts, Pieces

SHORTEST_RUN = 5  # a line of fewer pieces is a record, unless no other line is like it
LAST_POSITION = 3
# Positions other than "nth piece of the line", which count from 0.
ANY, ASIDE, WHOLE, PART = 10, 11, 12, 13
_AROUND = {
    LIST: ("<li>", "</li>"),
    COLUMN: ("<td>", "</td>"),
    ROW: ("</th><td>", "</td>"),
    LINES: ("<br>", "<br>"),
    LINKS: ("", ""),
    RUN: ("", ""),
}


@dataclass(frozen=True)
class Fields:
    """Pieces with the `kind` of slot that each is in, its `position` in its line, and its slot's `key`."""

    pieces: Pieces
    kind: Ints
    position: Ints
    key: Ints
    text: pl.Series

    def __getitem__(self, rows: Ints) -> "Fields":
        return Fields(
            self.pieces[rows], self.kind[rows], self.position[rows], self.key[rows], self.text.gather(rows)
        )


def note_fields(markup: Markup, lines: Lines, cuts: Cuts, layout: Layout) -> tuple[pl.DataFrame, ...]:
    """The records, fields and slots of `seal.page.Pages`."""
    fields = _find_fields(markup, lines, cuts, layout)
    slot, _ = number(fields.key)
    alone = (np.bincount(slot)[slot] == 1) & (fields.kind != ROW) & (fields.kind != COLUMN)
    fields = fields[np.flatnonzero(~alone)]
    slot, first = number(fields.key)
    slots = _describe_slots(fields, slot, first, markup, lines, layout)
    field, record, records = _find_records(fields, slots["header"], slot, markup, lines, layout)
    title = pl.col("title").str.replace_many(
        {"&amp;": "&", "&quot;": '"', "&lt;": "<", "&gt;": ">", "&nbsp;": " "}
    )
    table = pl.DataFrame(
        {
            "slot": slot.astype(np.uint32),
            "text": fields.text,
            "title": markup.attribute("title", fields.pieces.link * (fields.position < WHOLE)),
        }
    ).with_columns(title)
    differs = (pl.col("title") != pl.col("text")) & (pl.col("title") != "")
    table = table.select("slot", "text", target=pl.when(differs).then("title"))[field]
    return records, table.insert_column(0, pl.Series("record", record, pl.UInt32)), slots


def _find_fields(markup: Markup, lines: Lines, cuts: Cuts, layout: Layout) -> Fields:
    pieces = cuts.of_lines(layout.has_fields)
    pieces = pieces[np.flatnonzero(_has_letter(markup.text, pieces))]
    line = pieces.line
    labelled = np.flatnonzero(layout.own_label)
    labels = np.zeros(lines.size, np.uint64)
    labels[labelled] = layout.label_text(labelled).hash().to_numpy()
    after_label = pieces.start > layout.own_label[line]

    # "France: Paris" in a list may be a label with its value or a record of two names, so it is read both ways.
    listed = (layout.kind == LIST) | (layout.kind == LINES)
    twice = np.flatnonzero((listed & (layout.own_label > 0))[line] & after_label)
    rows = np.concatenate([np.flatnonzero(listed[line] | after_label), twice])
    pieces = pieces[rows]
    line, kind = pieces.line, layout.kind[pieces.line]
    kind[len(rows) - len(twice) :] = ROW
    by_place = (kind == LIST) | (kind == LINES)
    group = np.where(by_place, layout.group[line], layout.group[line] ^ labels[line])

    main = ~pieces.aside
    reading = np.cumsum(changes(line * len(KINDS) + kind)) - 1
    position = counted(main, reading)
    count = np.bincount(reading, main)[reading]
    dense = np.bincount(reading, pieces.end - pieces.start)[reading] * 2 > lines.length[line]
    family, _ = number(group)
    lone = np.bincount(family, changes(reading))[family] == 1
    run = dense & (count >= np.where(lone & (kind != COLUMN), 2, SHORTEST_RUN))
    position = np.select([~main, run | (kind == ROW)], [ASIDE, ANY], position)
    linked = np.bincount(reading, main & (pieces.link > 0))[reading] == count
    kind = np.where(run & by_place, np.where(linked, LINKS, RUN), kind)
    group = np.where(run & by_place, line.astype(np.uint64), group)
    kept = np.flatnonzero(
        (position <= LAST_POSITION) | (position >= ANY) & (dense | (count <= 2) | (kind == ROW))
    )
    pieces, kind, position, group = pieces[kept], kind[kept], position[kept], group[kept]

    # "Austin, Texas" is also read whole where it is plain text, and also in parts where it is a link.
    pairs = np.flatnonzero(
        (count[kept] == 2) & (pieces.before == COMMA) & ~changes(reading[kept]) & (pieces.link == 0)
    )
    pairs = pairs[(pieces.start[pairs] == pieces.end[pairs - 1] + 2) & (pieces.link[pairs - 1] == 0)]
    wholes = pieces[pairs]
    wholes.start[:], wholes.before[:] = pieces.start[pairs - 1], pieces.before[pairs - 1]
    parts = cuts.of_links(pieces.link)
    nth = counted(np.ones(len(parts.link), bool), parts.link)
    named = np.flatnonzero(_has_letter(markup.text, parts) & (nth < 2))
    parts, nth = parts[named], nth[named]
    of_link = np.zeros(len(markup.kind), np.int64)
    of_link[pieces.link[::-1]] = np.arange(len(kind))[::-1]
    source = np.concatenate([np.arange(len(kind)), pairs, of_link[parts.link]])
    within = np.concatenate([position, np.full(len(pairs), WHOLE), PART + nth])
    every = Pieces(
        *map(np.concatenate, zip(*(vars(some).values() for some in (pieces, wholes, parts)), strict=True))
    )
    key = mix(group[source], kind[source], position[source], within)
    text = markup.read(every.start, every.end)
    return Fields(every, kind[source], within, key, _tidy(text, every, markup.text))


def _has_letter(text: np.ndarray, pieces: Pieces) -> Flags:
    letters = np.cumsum(
        ((text | 32) - np.uint8(ord("a")) < 26) | ((text >= 0xC3) & (text != 0xE2)), dtype=np.int32
    )
    return letters[pieces.end - 1] > letters[pieces.start - 1]


def _tidy(text: pl.Series, pieces: Pieces, stream: np.ndarray) -> pl.Series:
    """Takes off the "and" before the last of a run, quotation marks, and a sentence's full stop."""
    opening = np.isin(stream[pieces.start], np.frombuffer('ao"“'.encode(), np.uint8))
    rows = np.flatnonzero((opening | (stream[pieces.end - 1] == ord("."))) & (pieces.link == 0))
    tidied = text.gather(rows).str.replace(r"^(and|or) \b", "").str.replace(r"(\p{Ll}{4})\.$", "$1")
    return text.scatter(rows, tidied.str.replace(r'^["“](.+)["”]$', "$1"))


def _describe_slots(
    fields: Fields, slot: Ints, first: Ints, markup: Markup, lines: Lines, layout: Layout
) -> pl.DataFrame:
    pieces, kind, position = fields.pieces, fields.kind[first], fields.position[first]
    line = pieces.line[first]

    def shared(marks: Ints) -> Ints:
        """The mark beside every field of a slot; where they differ, only the line's edge is shared."""
        return marks[first] * (np.bincount(slot, marks != marks[first][slot]) == 0)

    second = np.zeros(len(first), np.int64)
    second[slot] = pieces.before
    before = np.where(position == ANY, second, shared(pieces.before))
    linked = np.bincount(slot, pieces.link == 0) == 0
    shapes = np.column_stack([kind, position, before, shared(pieces.after), linked])
    shape, examples = number(mix(*shapes.T))
    brackets = [_brackets(*row) for row in shapes[examples].tolist()]

    content = np.zeros(lines.blocks.size, np.uint64)
    np.add.at(content, layout.container, markup.read(lines.start, lines.end).hash().to_numpy())
    content = content[layout.container[line]]
    by_place = (kind != ROW) & (kind != COLUMN)
    labels = {
        "outer": layout.label_text(np.where(by_place, -1, layout.label[line])),
        "own": layout.label_text(np.where(by_place | (layout.own_label[line] == 0), -1, line)),
    }
    heading = layout.heading[line]
    return pl.DataFrame(
        {
            "page": lines.page[line],
            "block": content,
            "kind": pl.Series(KINDS).gather(kind),
            "left": pl.Series([left for left, _ in brackets], dtype=pl.String).gather(shape),
            "right": pl.Series([right for _, right in brackets], dtype=pl.String).gather(shape),
            "header": pl.DataFrame(labels)
            .select(pl.concat_str(pl.all(), separator=": "))
            .to_series()
            .str.strip_chars(": "),
            "heading": markup.read(
                lines.start[heading], np.where(heading < 0, lines.start[heading], lines.end[heading])
            ),
        }
    )


def _brackets(kind: int, position: int, before: int, after: int, linked: int) -> tuple[str, str]:
    """The markup around a slot's fields, where "…" stands for another piece of the record."""
    left, right = _AROUND[kind]
    open_link, close_link = ("<a>", "</a>") if linked else ("", "")
    if position >= PART:
        inner = "" if position == PART else f"…{MARKS[before] or ' '}"
        return f"{left}<a>{inner}", f"{MARKS[after]}…</a>"
    if position == ANY and kind != ROW:
        left += f"…{MARKS[before]}" if before not in (EDGE, NOTE) else "… "
    elif position == ASIDE:
        left += f"…{MARKS[OPEN]}"
    elif 0 < position <= LAST_POSITION:
        left += "… " * (position - 1) + f"…{MARKS[before] or ' '}"
    whole = position == WHOLE
    return left + open_link + "[…, …]" * whole, close_link + (MARKS[after] or right * whole)


def _find_records(
    fields: Fields, headers: pl.Series, slot: Ints, markup: Markup, lines: Lines, layout: Layout
) -> tuple[Ints, Ints, pl.DataFrame]:
    """Each field with each record that holds it (a cell may span rows), and the records."""
    line, blocks = fields.pieces.line, lines.blocks
    unit = layout.unit[line]
    small = (unit >= 0) & (blocks.end[unit] - blocks.start[unit] <= LONGEST_RECORD) & (blocks.lines[unit] > 1)
    is_row, in_table = fields.kind == ROW, fields.kind == COLUMN
    cells, values = np.flatnonzero(in_table), np.flatnonzero(is_row)
    in_units, by_line = (np.flatnonzero(~is_row & ~in_table & flags) for flags in (small, ~small))

    which, row = layout.rows_of(unit[cells])
    members, keys = (
        [cells[which], values, in_units, by_line],
        [row, line[values], unit[in_units], line[by_line]],
    )
    numbers, firsts = zip(*map(number, keys), strict=True)
    row, value, unit, whole = (key[first] for key, first in zip(keys, firsts, strict=True))
    value_start = np.where(layout.own_label[value] > 0, layout.own_label[value] + 2, lines.start[value])
    texts = [
        layout.row_text(row),
        headers.gather(slot[values[firsts[1]]]) + ": " + markup.read(value_start, lines.end[value]),
        layout.unit_text(unit),
        markup.read(lines.start[whole], lines.end[whole]),
    ]
    bases = np.cumsum([0, *map(len, firsts)])
    page = np.concatenate(
        [lines.page[line[member[first]]] for member, first in zip(members, firsts, strict=True)]
    )
    record = np.concatenate([numbered + base for numbered, base in zip(numbers, bases, strict=False)])
    return np.concatenate(members), record, pl.DataFrame({"page": page, "text": pl.concat(texts)})
