"""The one reader of users' CSV and TSV files."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import ArrayLike

from ontology.errors import InputError
from ontology.files import read_text, suffix_of
from ontology.mistakes import raise_together, some
from ontology.separators import SEPARATORS, splits

PREDICATE = "predicate|category|relation|class"
SUBJECT = "subject|instance|name|entity|seed"
OBJECT = "object|value"

ANSWERS = {
    **dict.fromkeys(("accept", "accepted", "yes", "y", "true", "right", "correct", "1"), True),
    **dict.fromkeys(("reject", "rejected", "no", "n", "false", "wrong", "incorrect", "0", "-1"), False),
}

# As `_header_key` gives them: remarks, and what else macroreader's own tables hold.
_REMARKS = re.compile(
    r"(?:note|comment|remark).*|(?:subject|object)?id|date|time|timestamp|source|url|title|quotation|pattern|reason|detail|bar"
    r"|confidence|score|iteration|standing|hit|rule|support|bodysize|headcoverage|dependant|patternstaught"
    r"|change|kind|afteriteration"
)
_PROBABILITY = re.compile(r"0?[.,]\d+|[01](?:[.,]0*)?")
_SAMPLE_LINES = 50  # the header, if any, is among these
_SAMPLE_CHARACTERS, _SAMPLE_LINE_CHARACTERS = 100_000, 10_000  # enough to tell the separator

_WIDTH = pl.col("cells").list.len()


def read_table(
    path: str | Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    absent: str | None = "",
    *,
    named: Sequence[str] = (),
    decisive: Sequence[str] = (),
) -> pl.DataFrame:
    """The named columns as strings, and `line`, the row's line in the file.

    A column is given as "name|synonym|..." and comes back under its first name. A header may hold the
    columns in any order and case, among others, below a title. Without one, the columns stand in the
    order given. Required cells are never empty; an empty optional cell is "", and an optional column that
    the file lacks altogether holds `absent`. `named` ones are optional too, but only a header gives them.

    Another column is passed over unless it could change what the rows mean: by saying yes and no, or by
    being one of the `decisive` columns under another name.
    """
    path = Path(path)
    if suffix_of(path) in (".json", ".jsonl", ".parquet", ".sqlite", ".nq", ".trig"):
        raise InputError(f"{path} is not a table in text. Give it as CSV or TSV.")
    text = read_text(path)
    columns = [column.split("|") for column in (*required, *optional, *named)]
    names = [column[0] for column in columns]
    synonyms = {column[0]: set(map(_header_key, column)) for column in columns}
    needed = names[: len(required)]
    separator, header_line, header = _find_layout(text, synonyms, needed)
    if twice := [name for name in names if header.count(name) > 1]:
        raise InputError(f"{path}, line {header_line}: two columns are the {twice[0]}. Rename or remove one.")
    layout = header or names[: len(required) + len(optional)]
    rows = _split(text, separator, path)
    sample = dict(rows.head(_SAMPLE_LINES).iter_rows())
    if not header and sample and len(first := _as_header(sample[min(sample)], synonyms)) > 1 and all(first):
        lacking = some(name for name in needed if name not in first)
        raise InputError(f"{path}, line {min(sample)}: the header has no column for {lacking}. Add one.")
    if len(header) == 1 and header_line - 1 in sample:
        raise InputError(
            f"{path}, line {header_line}: this may be a header below a title, or one of the names. "
            f"Leave an empty line above a header, or else put '{names[0]}' on the first line."
        )
    header_cells = sample.get(header_line, [])
    rows = rows.filter(pl.col("line") > header_line)
    if len(header_cells) > 1:  # tables that were joined repeat it
        rows = rows.filter(
            pl.any_horizontal(_cell(place) != title for place, title in enumerate(header_cells))
        )

    missing = [name for name in decisive if name not in header]
    for place, title in enumerate(header_cells):
        if not header[place]:
            filled = set(map(str.casefold, rows.select(_cell(place).unique()).to_series())) - {""}
            _check_unknown(f"{path}, line {header_line}", place, title, filled, missing)

    hint = "" if header else f" With no header, the columns are: {', '.join(layout)}."
    width = len(layout)
    present = header or layout[: max(len(needed), rows.select(_WIDTH.max()).item() or 0)]
    table = rows.select(
        *(
            (_tidied(_cell(layout.index(name))) if name in present else pl.lit(absent, pl.String)).alias(name)
            for name in names
        ),
        "line",
    )
    too_long = rows.filter(_WIDTH > width)
    mistakes = {
        line: f"no {name}. Fill it in or remove the row."
        for name in reversed(needed)
        for line in table.filter(pl.col(name) == "")["line"]
    } | {
        line: f"{len(cells)} cells, not {width}. Put quotes around a name that holds {separator!r}."
        for line, cells in too_long.iter_rows()
        if any(cells[width:])
    }
    raise_together(str(path), [f"line {line}: {mistakes[line]}{hint}" for line in sorted(mistakes)])
    return table


def _check_unknown(where: str, place: int, title: str, cells: set[str], missing: list[str]) -> None:
    """Refuse an unknown column that may be one of the `missing` ones, or that says yes and no."""
    is_row_number = not (place or title) and all(map(str.isdigit, cells))
    if not cells or is_row_number or _REMARKS.fullmatch(_header_key(title)):
        return
    if not all(map(_PROBABILITY.fullmatch, cells)):
        missing = [name for name in missing if name != "confidence"]
    answers = {ANSWERS.get(cell) for cell in cells}
    if missing:
        doubt = f"it may be the {missing[0]}. If so, call it '{missing[0]}'"
    elif False in answers and None not in answers:
        doubt = "its yes and no may say which rows count. If so, remove the column and the other rows"
    else:
        return
    column = f"the column '{title}'" if title else f"column {place + 1}"
    raise InputError(f"{where}: {column} is not known, and {doubt}. To have it ignored, call it 'note'.")


def _cell(place: int) -> pl.Expr:
    return pl.col("cells").list.get(place, null_on_oob=True).fill_null("")


def _tidied(cells: pl.Expr) -> pl.Expr:
    """Plain cells are left out of the slow steps, as nulls."""
    odd = pl.when(cells.str.contains("[^ -~]|  ")).then(cells)
    return odd.str.replace_all(r"\s\s+|[^\S ]", " ").str.normalize("NFC").fill_null(cells)


def _header_key(cell: str) -> str:
    return re.sub(r"[\W_]+", "", cell.casefold()).removesuffix("s")


def _as_header(cells: list[str], synonyms: dict[str, set[str]]) -> list[str]:
    """The column that each cell names, or "". A cell that could name two takes the one still free."""
    header: list[str] = []
    for key in map(_header_key, cells):
        named = (name for name, keys in synonyms.items() if key in keys)
        header.append(min(named, key=header.__contains__, default=""))
    return header


def _find_layout(text: str, synonyms: dict[str, set[str]], needed: list[str]) -> tuple[str, int, list[str]]:
    """The separator, and the header's line and columns (0 and none if there is no header)."""
    start = io.StringIO(text[:_SAMPLE_CHARACTERS], newline=None)
    lines = [line[:_SAMPLE_LINE_CHARACTERS] for line in islice(start, _SAMPLE_LINES)]
    samples = list(map(splits, lines))
    for number, sample in enumerate(samples, 1):
        for separator, cells in sample.items():
            header = _as_header(cells, synonyms)
            if set(needed) <= set(header):
                return separator, number, header
    filled = sum(bool(line.strip()) for line in lines)
    split = {separator: sum(len(sample[separator]) > 1 for sample in samples) for separator in SEPARATORS}
    best = max(split, key=split.__getitem__)
    # In a list of single names, a few commas are part of the names.
    return (best if len(needed) > 1 or 2 * split[best] > filled else "\t"), 0, []


def _split(text: str, separator: str, path: Path) -> pl.DataFrame:
    """The `cells` of the rows that hold something, each with its first `line`."""
    if '"' in text:
        try:
            return _filled(*_quoted_cells(io.StringIO(text, newline=None), separator, path))
        except InputError:
            if separator != "\t":  # most programs write TSV without quoting
                raise
    lines = pl.Series([text.replace("\r\n", "\n").replace("\r", "\n")]).str.split("\n").explode()
    rows = lines.str.split(separator)
    return _filled(rows.explode(), rows.list.len().to_numpy(), np.arange(len(rows)) + 1)


def _quoted_cells(lines: Iterable[str], separator: str, path: Path) -> tuple[pl.Series, list[int], list[int]]:
    """All the cells, and each row's number of cells and first line."""
    tidied = (line.rstrip(" \n") + "\n" for line in lines)
    reader = csv.reader(tidied, delimiter=separator, skipinitialspace=True, strict=True)
    cells: list[str] = []
    sizes, starts = [], [1]
    try:
        for row in reader:
            cells += row
            sizes.append(len(row))
            starts.append(reader.line_num + 1)
    except csv.Error as error:
        raise InputError(
            f"{path}, line {starts[-1]}: {error}. Close each quoted cell, and double any quote inside it."
        ) from error
    return pl.Series(cells, dtype=pl.String), sizes, starts[:-1]


def _filled(cells: pl.Series, sizes: ArrayLike, lines: ArrayLike) -> pl.DataFrame:
    bounds, stripped = np.append(0, np.cumsum(sizes, dtype=np.int64)), cells.str.strip_chars()
    filled = np.append(0, np.cumsum((stripped != "").to_numpy()))[bounds]
    rows = pl.Series(
        pa.LargeListArray.from_arrays(bounds, stripped.to_arrow(compat_level=pl.CompatLevel.newest()))
    )
    return pl.DataFrame({"line": np.array(lines, np.int64), "cells": rows}).filter(np.diff(filled) > 0)
