"""Formats with one document a record: JSON Lines, JSON, CSV and Parquet."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

import pyarrow.parquet as pq

from reader.corpus.document import MAX_DOCUMENT_BYTES, Document, Reading, Skip, too_large
from reader.corpus.pages import from_markdown
from reader.corpus.streams import Stream, decode, read_lines

BODY_FIELDS = (
    "html",
    "markdown",
    "text",
    "content",
    "contents",
    "body",
    "raw_content",
    "article",
    "document",
)
URL_FIELDS = ("url", "uri", "link", "source_url")
TITLE_FIELDS = ("title", "headline")
_MARKUP = re.compile(r"\s*<(?:[!?]|[a-zA-Z][a-zA-Z0-9]*[\s>])|.{0,2000}?</(?:p|div|li|td|a|h\d)>", re.DOTALL)
_SPACE_BETWEEN_VALUES = re.compile(r"[\s,\[\]]*")
_ROWS_ABOVE_HEADER = 20


def read_json(stream: Stream, location: str, text_field: str | None) -> Reading:
    lines = ((number, line) for number, line in enumerate(read_lines(stream), 1) if not line or line.strip())
    for position, (number, line) in enumerate(lines):
        where = f"{location}#line={number}"
        if line is None:
            yield too_large(where)
        elif position == 0 and (line.strip() == "{" or line.lstrip().startswith("[")):
            yield from _read_json_values(chain([line], (rest for _, rest in lines)), location, text_field)
        else:
            try:
                yield _document(json.loads(line, strict=False), where, text_field)
            except (ValueError, RecursionError) as error:
                yield Skip(where, "broken record", f"not JSON: {error}")


def read_csv(stream: Stream, location: str, text_field: str | None) -> Reading:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_BYTES))
    lines = map(_or_overflow, read_lines(stream))
    for above, line in enumerate(islice(lines, _ROWS_ABOVE_HEADER), 1):
        headers = {separator: next(csv.reader([line], delimiter=separator), []) for separator in ",\t;|"}
        separator = max(headers, key=lambda separator: len(headers[separator]))
        if _wanted(headers[separator], _body_fields(text_field)):
            break
    else:
        yield _no_text_field(location, [])
        return
    rows = csv.reader(lines, delimiter=separator)
    header, line_number = headers[separator], above + 1
    for row in rows:
        where, line_number = f"{location}#line={line_number}", above + rows.line_num + 1
        if any(cell.strip() for cell in row[len(header) :]):
            yield Skip(where, "broken record", f"{len(row)} cells under a header of {len(header)}")
        elif any(cell.strip() for cell in row):
            yield _document(dict(zip(header, row, strict=False)), where, text_field)


def read_parquet(stream: Stream, location: str, text_field: str | None) -> Reading:
    file = pq.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
    names = file.schema_arrow.names
    if not (bodies := _wanted(names, _body_fields(text_field))):
        yield _no_text_field(location, names)
        return
    columns = list(dict.fromkeys(bodies + _wanted(names, URL_FIELDS + TITLE_FIELDS)))
    batches = file.iter_batches(batch_size=32, columns=columns, use_threads=False)
    for number, record in enumerate(chain.from_iterable(batch.to_pylist() for batch in batches), 1):
        yield _document(record, f"{location}#row={number}", text_field)


def _read_json_values(lines: Iterable[str | None], location: str, text_field: str | None) -> Reading:
    """An array of records, or records that each span several lines. Such a file is read whole."""
    text = ""
    for line in lines:
        if line is None or len(text) > MAX_DOCUMENT_BYTES:
            yield Skip(location, "too large", "convert a large JSON array to JSON Lines: jq -c '.[]'")
            return
        text += line
    for number, record in enumerate(_json_values(text), 1):
        yield _document(record, f"{location}#row={number}", text_field)


def _json_values(text: str) -> Iterator[Any]:
    decoder, position = json.JSONDecoder(strict=False), 0
    while (gap := _SPACE_BETWEEN_VALUES.match(text, position)) and gap.end() < len(text):
        value, position = decoder.raw_decode(text, gap.end())
        yield value


def _document(record: Any, location: str, text_field: str | None) -> Document | Skip:
    if not isinstance(record, Mapping):
        return Skip(location, "broken record", "not an object with named fields")
    if not (fields := _wanted(record, _body_fields(text_field))):
        return _no_text_field(location, record)
    url = _first_text(record, _wanted(record, URL_FIELDS))[1].strip() or location
    title = _first_text(record, _wanted(record, TITLE_FIELDS))[1]
    field, body = _first_text(record, fields)
    if len(body) > MAX_DOCUMENT_BYTES:
        return too_large(location)
    if field == "markdown":
        return from_markdown(url, title, body)
    return Document(url, title, body, field == "html" or bool(_MARKUP.match(body)))


def _first_text(record: Mapping[str, Any], fields: list[str]) -> tuple[str, str]:
    for field in fields:
        value = record[field]
        if isinstance(value, bytes):
            value = decode(value, is_html=True)
        elif isinstance(value, list):
            value = "\n".join(part for part in value if isinstance(part, str))
        if value and isinstance(value, str):
            return _plain(field), value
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
