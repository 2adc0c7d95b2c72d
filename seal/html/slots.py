"""The tables of records, fields and slots, with the words and markup that describe them."""

import numpy as np
import polars as pl

from ontology.arrays import Ints, mix, number
from ontology.hashing import hash_texts
from seal.html.fields import ANY, ASIDE, FIGURES, LAST_POSITION, PART, WHOLE, Fields
from seal.html.layout import COLUMN, KINDS, LINES, LIST, LONGEST_RECORD, ROW, Layout
from seal.html.pieces import EDGE, MARKS, NOTE, OPEN

_OPENING = {LIST: "<li>", COLUMN: "<td>", ROW: "</th><td>", LINES: "<br>"}
_CLOSING = {LIST: "</li>", COLUMN: "</td>", ROW: "</td>", LINES: "<br>"}
# Around a name in plain text: its number in a list, the "and" that ends a run, its share or measure, its
# sentence's full stop, and quotation marks.
_TRIMMINGS = (
    r"^(?:and|or|[0-9]{1,3}\.) | [0-9][0-9.,]*(?:%| [a-z]{1,2})$"
    r'|(\p{Ll}{4})\.$|^["“]([^"“”]*\pL[^"“”]*)["”]$'
)
_ESCAPES = {"&amp;": "&", "&quot;": '"', "&lt;": "<", "&gt;": ">", "&nbsp;": " "}


def tabulate(layout: Layout, fields: Fields, titles: pl.Series) -> tuple[pl.DataFrame, ...]:
    """The records, fields, figures and slots of `seal.html.page.Pages`."""
    slot, first = number(fields.key)
    slots = _slots(layout, fields, slot, first, titles)
    field, record, records = _records(layout, fields, slots["header"], slot)
    text = _texts(layout, fields)
    target = layout.markup.attribute(
        "title", np.where((fields.link > 0) & (fields.position < WHOLE), fields.link, -1)
    )
    differs = ((target != text) & (target != "")).arg_true()
    targets = target.clear(len(target)).scatter(differs, target.gather(differs).str.replace_many(_ESCAPES))
    table = pl.DataFrame({"slot": slot.astype(np.uint32), "text": text, "target": targets})
    table = table.with_columns(target=pl.when(pl.col("target") != pl.col("text")).then("target"))[field]
    table.insert_column(0, pl.Series("record", record, pl.UInt32))
    is_figure = fields.position[field] == FIGURES
    return records, table.filter(~is_figure), table.filter(is_figure).drop("target"), slots


def _texts(layout: Layout, fields: Fields) -> pl.Series:
    text = layout.markup.read(fields.start, fields.end)
    wrapped = np.flatnonzero(fields.end > layout.lines.end[fields.line])
    text.scatter(wrapped, text.gather(wrapped).str.replace("\n", " "))
    rows = np.flatnonzero((fields.link == 0) & (fields.position != FIGURES))
    rows = rows[text.gather(rows).str.contains(_TRIMMINGS).to_numpy()]
    return text.scatter(rows, text.gather(rows).str.replace_all(_TRIMMINGS, "$1$2").str.strip_chars())


def _slots(layout: Layout, fields: Fields, slot: Ints, first: Ints, titles: pl.Series) -> pl.DataFrame:
    lines, kind, position, line = layout.lines, fields.kind[first], fields.position[first], fields.line[first]

    def shared(marks: Ints) -> Ints:
        """The mark beside every field of a slot; EDGE where they differ."""
        return marks[first] * (np.bincount(slot, marks != marks[first][slot]) == 0)

    before_last = np.zeros(len(first), np.int64)
    before_last[slot] = fields.before
    before = np.where(position == ANY, before_last, shared(fields.before))
    shapes = np.array(
        [kind, position, before, shared(fields.after), np.bincount(slot, fields.link == 0) == 0]
    )
    shape, examples = number(mix(*shapes))
    brackets = pl.DataFrame(
        [_brackets(*row) for row in shapes.T[examples].tolist()],
        {"left": pl.String, "right": pl.String},
        orient="row",
    )[shape]

    # Two pages may well have the same few labelled rows without one being a copy of the other.
    container = layout.container[line]
    brief = (kind == ROW) & (np.bincount(layout.container, lines.length)[container] <= LONGEST_RECORD)
    labelled = (kind == ROW) | (kind == COLUMN)
    outer = layout.label_text(np.where(labelled, layout.label[line], -1))
    own = layout.label_text(np.where(labelled & (layout.own_label[line] > 0), line, -1))
    return pl.DataFrame(
        {
            "page": lines.page[line],
            "block": layout.content[container] + hash_texts(titles)[lines.page[line]] * brief,
            "kind": pl.Series(KINDS).gather(kind),
            **brackets.to_dict(),
            "header": (outer + ": " + own).str.strip_chars(": •"),
            "heading": layout.label_text(layout.heading[line], whole=True),
        }
    )


def _brackets(kind: int, position: int, before: int, after: int, linked: int) -> tuple[str, str]:
    """The markup around a slot's fields, where "…" stands for another piece of the record."""
    left = _OPENING.get(kind, "")
    if position >= PART:
        return f"{left}<a>" + f"…{MARKS[before] or ' '}" * (position > PART), f"{MARKS[after]}…</a>"
    if position == ANY and kind != ROW:
        left += "… " if before in (EDGE, NOTE) else f"…{MARKS[before]}"
    elif position == ASIDE:
        left += f"…{MARKS[OPEN]}"
    elif position == WHOLE:
        return left, _CLOSING.get(kind, MARKS[after])
    elif 0 < position <= LAST_POSITION:
        left += "… " * (position - 1) + f"…{MARKS[before] or ' '}"
    return left + "<a>" * linked, "</a>" * linked + MARKS[after]


def _records(
    layout: Layout, fields: Fields, headers: pl.Series, slot: Ints
) -> tuple[Ints, Ints, pl.DataFrame]:
    """Each field with each record that holds it (a cell may span rows), and the records."""
    lines, blocks, line = layout.lines, layout.lines.blocks, fields.line
    unit = layout.unit[line]
    several = (
        (unit >= 0) & (blocks.end[unit] - blocks.start[unit] <= LONGEST_RECORD) & (blocks.lines[unit] > 1)
    )
    cells, values = np.flatnonzero(fields.kind == COLUMN), np.flatnonzero(fields.kind == ROW)
    others = (fields.kind != COLUMN) & (fields.kind != ROW)
    in_units, in_lines = np.flatnonzero(others & several), np.flatnonzero(others & ~several)
    which, rows = layout.rows_of(unit[cells])

    members = [cells[which], values, in_units, in_lines]
    keys = [rows, line[values], unit[in_units], line[in_lines]]
    numbers, firsts = zip(*map(number, keys), strict=True)
    row, value, unit, whole = (key[first] for key, first in zip(keys, firsts, strict=True))
    value_text = layout.markup.read(lines.start[value] + layout.own_label_length[value], lines.end[value])
    texts = [
        layout.row_text(row),
        headers.gather(slot[values[firsts[1]]]) + ": " + value_text,
        layout.unit_text(unit),
        layout.markup.read(lines.start[whole], lines.end[whole]),
    ]
    examples = np.concatenate([member[first] for member, first in zip(members, firsts, strict=True)])
    bases = np.cumsum([0, *map(len, firsts[:-1])])
    record = np.concatenate([numbered + base for numbered, base in zip(numbers, bases, strict=True)])
    records = pl.DataFrame({"page": lines.page[line[examples]], "text": pl.concat(texts)})
    return np.concatenate(members), record, records
