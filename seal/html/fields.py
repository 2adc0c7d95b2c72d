"""Sorts the pieces of lines into slots: the same position in each record of one list or table."""

from dataclasses import dataclass, replace

import numpy as np

from ontology.arrays import Ints, changes, counted, mix, number
from seal.html.layout import COLUMN, KINDS, LINES, LINKS, LIST, ROW, RUN, Layout
from seal.html.pieces import COMMA, EDGE, LONGEST_LINK, Pieces

SHORTEST_RUN = 5  # pieces; a line of fewer is a record of different things
SHORTEST_LONE_RUN = 3  # where no other line is like it
LONGEST_IN_SENTENCE = 24  # bytes; the longer pieces of a sentence are clauses, not names
LAST_POSITION = 3
# Positions other than "nth piece of the line", which count from 0. PART + n is the nth part of a link.
# FIGURES is the whole of a line that may give a date or an amount.
FIGURES, ANY, ASIDE, WHOLE, PART = 9, 10, 11, 12, 13


@dataclass(frozen=True)
class Fields(Pieces):
    """Pieces with the `kind` of slot that each is in, its `position` in its line, and its slot's `key`."""

    kind: Ints
    position: Ints
    key: Ints


def find_fields(layout: Layout) -> Fields:
    fields = _place(layout, *_read_labels(layout, layout.cuts.of_lines(layout.has_fields)))
    fields = Fields.joined(
        fields, _wholes(fields), _wrapped(layout, fields), _parts(layout, fields), _figures(layout)
    )
    slot, _ = number(fields.key)
    # One name alone says nothing, unless a label or a header says what it is.
    named = (fields.kind == ROW) | ((fields.kind == COLUMN) & (layout.label[fields.line] >= 0))
    return fields[named | (np.bincount(slot)[slot] > 1)]


def _read_labels(layout: Layout, pieces: Pieces) -> tuple[Pieces, Ints, Ints]:
    """The pieces that are not labels, each with its kind of slot and its line's group."""
    labelled = np.flatnonzero(layout.own_label)
    labels = np.zeros(layout.lines.size, np.uint64)
    labels[labelled] = layout.label_text(labelled).hash().to_numpy()
    is_value = pieces.start > layout.own_label[pieces.line]

    # "France: Paris" in a list may be a label with its value or two names, so it is read both ways.
    listed = ((layout.kind == LIST) | (layout.kind == LINES))[pieces.line]
    once = np.flatnonzero(listed | is_value)
    again = np.flatnonzero(listed & is_value & (layout.own_label[pieces.line] > 0))
    kind = np.append(layout.kind[pieces.line[once]], np.full(len(again), ROW))
    pieces = pieces[np.append(once, again)]
    return pieces, kind, layout.group[pieces.line] ^ labels[pieces.line] * ((kind == ROW) | (kind == COLUMN))


def _place(layout: Layout, pieces: Pieces, kind: Ints, group: Ints) -> Fields:
    """A line is a run of like things, which share a slot, or a record with a slot for each position."""
    lines, line, main = layout.lines, pieces.line, ~pieces.aside
    begins = changes(line * len(KINDS) + kind)
    reading = np.cumsum(begins) - 1

    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(reading, values)[reading]

    count, covered = total(main), total((pieces.end - pieces.start) * main)
    linked = total(main & (pieces.link > 0)) == count
    family, _ = number(group[begins])
    headless = (kind != ROW) & ((kind != COLUMN) | (layout.label[line] < 0))
    lone = (np.bincount(family)[family] == 1)[reading] & headless
    run = count >= np.where(lone, SHORTEST_LONE_RUN, SHORTEST_RUN)
    run &= total(pieces.end - pieces.start) * 2 > lines.length[line] - layout.own_label_length[line]
    run &= ~lines.prose[line] | (covered <= LONGEST_IN_SENTENCE * count)

    nth = counted(main, reading)
    position = np.select([~main, run | (kind == ROW)], [ASIDE, ANY], nth)
    kind = np.where(run & headless, np.where(linked, LINKS, RUN), kind)
    key = mix(np.where(run & headless, line.astype(np.uint64), group), kind, position)
    clause = lines.prose[line] & ~run & (pieces.link == 0)
    clause &= (nth > 0) | (pieces.end - pieces.start > LONGEST_IN_SENTENCE)
    kept = ~clause & (run | (kind == ROW) | (nth <= LAST_POSITION + ~main))
    return Fields(**vars(pieces), kind=kind, position=position, key=key)[kept]


def _wholes(fields: Fields) -> Fields:
    """Plain text of two parts, such as "Austin, Texas", is also read whole."""
    plain = (fields.link == 0) & ~fields.aside
    follows = (fields.before == COMMA) & (fields.start == np.roll(fields.end, 1) + 2)
    second = np.flatnonzero(
        follows & ~np.roll(follows, 1) & ~np.roll(follows, -1) & plain & np.roll(plain, 1)
    )
    wholes = fields[second - 1]
    wholes.end[:], wholes.after[:] = fields.end[second], fields.after[second]
    return _moved(wholes, np.full(len(second), WHOLE))


def _wrapped(layout: Layout, fields: Fields) -> Fields:
    """A cell of two short lines may hold two names, or one that was broken: "United<br>States"."""
    lines, line = layout.lines, fields.line
    is_line = (fields.start == lines.start[line]) & (fields.end == lines.end[line]) & (fields.link == 0)
    is_line &= (fields.kind == COLUMN) & (lines.blocks.lines[layout.unit[line]] == 2)
    is_line &= lines.length[line] <= LONGEST_IN_SENTENCE
    second = (
        np.flatnonzero(is_line[1:] & is_line[:-1] & (lines.block[line[1:]] == lines.block[line[:-1]])) + 1
    )
    wrapped = fields[second - 1]
    wrapped.end[:] = fields.end[second]
    return wrapped


def _parts(layout: Layout, fields: Fields) -> Fields:
    """A link such as "Austin, Texas" is also read in its first two parts."""
    parts = layout.cuts.of_links(fields.link)
    nth = counted(np.ones(len(parts.link), bool), parts.link)
    parts, nth = parts[nth < 2], nth[nth < 2]
    field_of_link = np.zeros(len(layout.markup.kind), np.int64)
    field_of_link[fields.link[::-1]] = np.arange(len(fields.link))[::-1]
    links = fields[field_of_link[parts.link]]
    return _moved(replace(links, **vars(parts)), PART + nth)


def _figures(layout: Layout) -> Fields:
    """The cells and labelled values that have a digit, uncut: "March 14, 1879" is one thing."""
    start, end = layout.lines.start + layout.own_label_length, layout.lines.end
    is_value = (layout.kind == ROW) | (layout.kind == COLUMN) | (layout.own_label > 0)
    line = np.flatnonzero(layout.has_fields & is_value & (start < end) & (end - start <= LONGEST_LINK))
    line = line[layout.markup.read(start[line], end[line]).str.contains("[0-9]").to_numpy()]
    edge, link = np.full(len(line), EDGE), np.zeros(len(line), np.int64)
    pieces, kind, group = _read_labels(
        layout, Pieces(line, start[line], end[line], edge, edge, link, link > 0)
    )
    position = np.full(len(kind), FIGURES)
    fields = Fields(**vars(pieces), kind=kind, position=position, key=mix(group, kind, position))
    return fields[(kind == ROW) | (kind == COLUMN)]


def _moved(fields: Fields, position: Ints) -> Fields:
    fields.position[:], fields.key[:] = position, mix(fields.key, position)
    return fields
