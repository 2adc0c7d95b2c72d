"""Formats with one document a record: JSON Lines, JSON, CSV and Parquet."""

import csv
import html
import json
import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice, zip_longest
from typing import IO, Any

import pyarrow.parquet as pq

from ontology.files import plain_text
from ontology.separators import splits
from reader.corpus.document import MAX_DOCUMENT_BYTES, Document, Reading, Skip, too_large
from reader.corpus.pages import from_html, from_markdown
from reader.corpus.streams import (
    Allowance,
    Stream,
    decode_page,
    opening_of,
    read_lines,
    read_whole,
)
from reader.corpus.wikiextractor import from_wikiextractor
from seal.spots import LONGEST_SPOT

BODY_FIELDS = (
    "html",
    "markdown",
    "text",
    "content",
    "contents",
    "body",
    "raw_content",
    "article",
    "article_body",
    "document",
)
URL_FIELDS = ("url", "uri", "link", "source_url")
TITLE_FIELDS = ("title", "headline")
# Within an object, as in WordPress's {"content": {"rendered": ...}}.
_INNER_FIELDS = (*BODY_FIELDS, "rendered", "value")
_OPENS_WITH_MARKUP = re.compile(r"\s*<(?:[!?]|[a-zA-Z][a-zA-Z0-9]*[\s>])")
_BLOCK = re.compile(r"<(p|div|li|td)[\s>].*?</\1>", re.DOTALL)
_BULKY = re.compile(r"binary|list<\w+: (?:half)?(?:float|double|u?int)")
_NOT_JSON_LINES = re.compile(r"\s*(?:\[|\{[ \t]*[\r\n])")
_SPACE_BETWEEN_VALUES = re.compile(r"[\s,\[\]]*")
_ROWS_ABOVE_HEADER, _MOST_PARTS = 20, 100


def read_json(stream: Stream, location: str, text_field: str | None) -> Reading:
    """JSON Lines; or an array, or records that span lines, which are read whole."""
    opening = opening_of(stream)
    if _NOT_JSON_LINES.match(opening):
        if (content := read_whole(stream)) is None:
            yield Skip(location, "too large", "convert a large JSON array to JSON Lines with: jq -c '.[]'")
            return
        for number, record in enumerate(_json_values(plain_text(content)), 1):
            yield _document(record, f"{location}#row={number}", text_field)
        return
    for number, line in enumerate(read_lines(stream), 1):
        where = f"{location}#line={number}"
        if line is None:
            yield too_large(where)
        elif not line.isspace():
            try:
                yield _document(json.loads(line, strict=False), where, text_field)
            except (ValueError, RecursionError) as error:
                yield Skip(where, "broken record", f"not JSON: {error}")


def read_csv(stream: Stream, location: str, text_field: str | None) -> Reading:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_BYTES))
    lines = map(_or_overflow, read_lines(stream))
    headers = [_csv_header(line) for line in islice(lines, 1)]
    known = _body_fields(text_field) if text_field else (*BODY_FIELDS, *TITLE_FIELDS, "name")
    while headers and not _is_header(headers[-1][0], known):
        if len(headers) > _ROWS_ABOVE_HEADER or (line := next(lines, None)) is None:
            yield _no_text_field(location, headers[0][0])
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
            yield _document(dict(zip_longest(header, row[: len(header)])), where, text_field)


def _is_header(cells: list[str], known: tuple[str, ...]) -> bool:
    """A lone "Title" above a table is none."""
    return bool(_wanted(cells, known)) and (
        len([*filter(None, cells)]) > 1 or not _wanted(cells, TITLE_FIELDS)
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
    outermost = tuple(field.partition(".")[0] for field in _body_fields(text_field))
    bodies = _wanted(names, _body_fields(text_field)) or _wanted(names, outermost)
    if not (bodies or (not text_field and _wanted(names, (*TITLE_FIELDS, "name")))):
        yield _no_text_field(location, names)
        return
    allowance.spend(
        sum(file.metadata.row_group(group).total_byte_size for group in range(file.num_row_groups))
    )
    # Vectors and pictures are no fields, and would take most of the time.
    columns = [
        own.name for own in file.schema_arrow if own.name in bodies or not _BULKY.search(str(own.type))
    ]
    batches = file.iter_batches(batch_size=16, columns=columns, use_threads=False)
    for number, record in enumerate(chain.from_iterable(batch.to_pylist() for batch in batches), 1):
        yield _document(record, f"{location}#row={number}", text_field)


def _csv_header(line: str) -> tuple[list[str], str]:
    """The line's cells, and the separator that gives the most."""
    (separator, cells), *_ = splits(line).items()
    return cells, separator if len(cells) > 1 else ","


def _json_values(text: str) -> Iterator[Any]:
    decoder, position = json.JSONDecoder(strict=False), 0
    while (gap := _SPACE_BETWEEN_VALUES.match(text, position)) and gap.end() < len(text):
        value, position = decoder.raw_decode(text, gap.end())
        yield value


def _document(record: Any, location: str, text_field: str | None) -> Document | Skip:
    if not isinstance(record, Mapping):
        return Skip(location, "broken record", "not an object with named fields")
    found = _with_text(record, location, text_field)
    taken = _wanted(record, (*_body_fields(text_field), *URL_FIELDS, *TITLE_FIELDS))
    others = {name: value for name, value in record.items() if name not in taken and value not in (None, "")}
    short = {name: value for name, value in others.items() if _is_short(value)}
    fields = json.dumps(short, default=str) if short else ""
    if isinstance(found, Document):
        return found._replace(fields=fields)
    # A row of a plain table is a record too, unless a long cell shows that its text was not found.
    title = _first_text(record, _wanted(record, (*TITLE_FIELDS, "name")))[1]
    if (
        title
        and len(short) == len(others) > 0
        and not (text_field or _wanted(record, (*BODY_FIELDS, "predicate")))
    ):
        return Document(_url(record, location), title, "", False, fields)
    return found


def _is_short(value: Any) -> bool:
    if isinstance(value, Mapping | list):
        parts = value.values() if isinstance(value, Mapping) else value
        return len(parts) <= _MOST_PARTS and all(map(_is_short, parts))
    return not isinstance(value, bytes) and len(str(value)) <= LONGEST_SPOT


def _url(record: Mapping[str, Any], location: str) -> str:
    return _first_text(record, _wanted(record, URL_FIELDS))[1].strip() or location


def _with_text(record: Mapping[str, Any], location: str, text_field: str | None) -> Document | Skip:
    if text_field and "." in text_field:
        record = dict(_flattened(record))
    if not (fields := _wanted(record, _body_fields(text_field))):
        return _no_text_field(location, record)
    url, title = _url(record, location), _first_text(record, _wanted(record, TITLE_FIELDS))[1]
    field, body = _first_text(record, fields)
    if not body and (nested := {name: record[name] for name in fields if isinstance(record[name], Mapping)}):
        return _no_text_field(location, dict(_flattened(nested)))
    if len(body) > MAX_DOCUMENT_BYTES:
        return too_large(location)
    if field == "markdown":
        return from_markdown(url, title, body)
    if "revid" in record and field == "text":
        return from_wikiextractor(url, html.unescape(title), body)
    # Text may speak of markup, so a field that is called so must open with it.
    if (
        field == "html"
        or _OPENS_WITH_MARKUP.match(body)
        or (field != "text" and _BLOCK.search(body, 0, 1000))
    ):
        return from_html(url, html.unescape(title) if field == "rendered" else title, body)
    return Document(url, title, body, False)


def _flattened(record: Mapping[str, Any], path: str = "") -> Iterator[tuple[str, Any]]:
    """Every field, and those of inner objects as "outer.inner"."""
    for name, value in record.items():
        yield f"{path}{name}", value
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{path}{name}.")


def _first_text(record: Mapping[str, Any], fields: list[str]) -> tuple[str, str]:
    """With the last part of its field's name."""
    for field in fields:
        value = record[field]
        if isinstance(value, Mapping):
            field, value = _first_text(value, _wanted(value, _INNER_FIELDS))
        elif isinstance(value, bytes):
            value = decode_page(value)
        elif isinstance(value, list):
            value = "\n".join(part for part in value if isinstance(part, str))
        if value and isinstance(value, str):
            return _plain(field).rpartition(".")[2], value
    return "", ""


def _body_fields(text_field: str | None) -> tuple[str, ...]:
    return (_plain(text_field),) if text_field else BODY_FIELDS


def _wanted(names: Iterable[str], wanted: tuple[str, ...]) -> list[str]:
    """Those of `names` that are wanted, whatever their letter case, in the order of `wanted`."""
    spellings = {_plain(name): name for name in names}
    return [spellings[name] for name in wanted if name in spellings]


def _plain(field: str) -> str:
    return field.strip().lower()


def _no_text_field(location: str, names: Iterable[str]) -> Skip:
    found = ", ".join(islice(names, 20))
    return Skip(
        location, "no text field", "name it with --text-field" + (f"; found {found}" if found else "")
    )


def _or_overflow(line: str | None) -> str:
    if line is None:
        raise csv.Error("a line is longer than a document may be")
    return line
