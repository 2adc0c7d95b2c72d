"""Formats with one document a record: JSON Lines, JSON, CSV and Parquet."""

import csv
import json
import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from typing import IO, Any

import pyarrow.parquet as pq

from ontology.files import plain_text
from ontology.separators import splits
from reader.corpus.document import MAX_DOCUMENT_BYTES, Reading, Skip, too_large
from reader.corpus.fields import (
    BODY_FIELDS,
    NAME_FIELDS,
    TITLE_FIELDS,
    body_fields,
    from_record,
    matching,
    no_text_field,
)
from reader.corpus.streams import Allowance, Stream, opening_of, read_lines, read_whole

_BULKY = re.compile(r"binary|list<\w+: (?:half)?(?:float|double|u?int)")
_NOT_JSON_LINES = re.compile(r"\s*(?:\[|\{[ \t]*[\r\n])")
_SPACE_BETWEEN_VALUES = re.compile(r"[\s,\[\]]*")
_ROWS_ABOVE_HEADER = 20
_ROWS_HELD = 16  # of a Parquet file at a time, since each may be as long as a document


def read_json(stream: Stream, location: str, text_field: str | None) -> Reading:
    """JSON Lines; or an array, or records that span lines, which are read whole."""
    opening = opening_of(stream)
    if _NOT_JSON_LINES.match(opening):
        if (content := read_whole(stream)) is None:
            yield Skip(location, "too large", "convert a large JSON array to JSON Lines with: jq -c '.[]'")
            return
        for number, record in enumerate(_json_values(plain_text(content)), 1):
            yield from_record(record, f"{location}#row={number}", text_field)
        return
    for number, line in enumerate(read_lines(stream), 1):
        where = f"{location}#line={number}"
        if line is None:
            yield too_large(where)
        elif not line.isspace():
            try:
                yield from_record(json.loads(line, strict=False), where, text_field)
            except (ValueError, RecursionError) as error:
                yield Skip(where, "broken record", f"not JSON: {error}")


def read_csv(stream: Stream, location: str, text_field: str | None) -> Reading:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_BYTES))
    lines = map(_or_overflow, read_lines(stream))
    headers = [_csv_header(line) for line in islice(lines, 1)]
    known = body_fields(text_field) if text_field else (*BODY_FIELDS, *NAME_FIELDS)
    while headers and not _is_header(headers[-1][0], known):
        if len(headers) > _ROWS_ABOVE_HEADER or (line := next(lines, None)) is None:
            yield no_text_field(location, headers[0][0])
            return
        headers.append(_csv_header(line))
    header, separator = headers[-1] if headers else ([], ",")
    for number, row in _rows(lines, separator, len(header)):
        where = f"{location}#line={len(headers) + number}"
        if isinstance(row, csv.Error):
            yield Skip(where, "broken record", str(row))
        elif any(cell.strip() for cell in row[len(header) :]):
            yield Skip(where, "broken record", f"{len(row)} cells under a header of {len(header)}")
        elif any(cell.strip() for cell in row):
            yield from_record(dict(zip_longest(header, row[: len(header)])), where, text_field)


def _is_header(cells: list[str], known: tuple[str, ...]) -> bool:
    """A lone "Title" above a table is none."""
    return bool(matching(cells, known)) and (
        len([*filter(None, cells)]) > 1 or not matching(cells, TITLE_FIELDS)
    )


def _rows(lines: Iterator[str], separator: str, width: int) -> Iterator[tuple[int, list[str] | csv.Error]]:
    """Each with its first line. A stray quotation mark costs one row at most, and in TSV it is only text."""
    waiting: deque[str] = deque()
    number = 1

    def is_whole_row(line: str) -> bool:
        return separator == "\t" and line.count("\t") == width - 1

    def feed(taken: list[str]) -> Iterator[str]:
        while line := waiting.popleft() if waiting else next(lines, ""):
            taken.append(line)
            if len(taken) > 1 and is_whole_row(taken[0]) and is_whole_row(line):
                raise csv.Error("a quotation is not closed")
            yield line

    while True:
        taken: list[str] = []
        try:
            yield number, next(csv.reader(feed(taken), delimiter=separator, strict=True))
            number += len(taken)
        except StopIteration:
            return
        except csv.Error as error:
            yield number, taken[0].rstrip("\r\n").split("\t") if taken and separator == "\t" else error
            waiting.extendleft(reversed(taken[1:]))
            number += 1


def read_parquet(stream: IO[bytes], location: str, text_field: str | None, allowance: Allowance) -> Reading:
    file = pq.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
    names = file.schema_arrow.names
    outermost = tuple(field.partition(".")[0] for field in body_fields(text_field))
    bodies = matching(names, body_fields(text_field)) or matching(names, outermost)
    if not (bodies or (not text_field and matching(names, NAME_FIELDS))):
        yield no_text_field(location, names)
        return
    allowance.spend(
        sum(file.metadata.row_group(group).total_byte_size for group in range(file.num_row_groups))
    )
    # Vectors and pictures are no fields, and would take most of the time.
    columns = [
        own.name for own in file.schema_arrow if own.name in bodies or not _BULKY.search(str(own.type))
    ]
    batches = file.iter_batches(batch_size=_ROWS_HELD, columns=columns, use_threads=False)
    for number, record in enumerate(chain.from_iterable(batch.to_pylist() for batch in batches), 1):
        yield from_record(record, f"{location}#row={number}", text_field)


def _csv_header(line: str) -> tuple[list[str], str]:
    """The line's cells, and the separator that gives the most."""
    (separator, cells), *_ = splits(line).items()
    return cells, separator if len(cells) > 1 else ","


def _json_values(text: str) -> Iterator[Any]:
    decoder, position = json.JSONDecoder(strict=False), 0
    while (gap := _SPACE_BETWEEN_VALUES.match(text, position)) and gap.end() < len(text):
        value, position = decoder.raw_decode(text, gap.end())
        yield value


def _or_overflow(line: str | None) -> str:
    if line is None:
        raise csv.Error("a line is longer than a document may be")
    return line
