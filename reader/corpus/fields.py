"""A record as a document: which of its fields hold its body, its address and its title."""

import html
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from reader.corpus.document import MAX_DOCUMENT_BYTES, Document, Skip, too_large
from reader.corpus.pages import from_html, from_markdown
from reader.corpus.streams import decode_page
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
NAME_FIELDS = (*TITLE_FIELDS, "name")  # of a row that has no body
_EXPORT_FIELD = "predicate"  # a table of exported facts is no corpus
# Within an object, as in WordPress's {"content": {"rendered": ...}}.
_INNER_FIELDS = (*BODY_FIELDS, "rendered", "value")
_OPENS_WITH_MARKUP = re.compile(r"\s*<(?:[!?]|[a-zA-Z][a-zA-Z0-9]*[\s>])")
_BLOCK = re.compile(r"<(p|div|li|td)[\s>].*?</\1>", re.DOTALL)
_BLOCK_WITHIN = 1000  # characters from its start, in which a body that is HTML shows a block
_MOST_PARTS = 100  # of a list or an object that counts as a short field
_FIELDS_SHOWN = 20


def from_record(record: Any, location: str, text_field: str | None) -> Document | Skip:
    if not isinstance(record, Mapping):
        return Skip(location, "broken record", "not an object with named fields")
    found = _with_text(record, location, text_field)
    taken = matching(record, (*body_fields(text_field), *URL_FIELDS, *TITLE_FIELDS))
    others = {name: value for name, value in record.items() if name not in taken and value not in (None, "")}
    short = {name: value for name, value in others.items() if _is_short(value)}
    fields = json.dumps(short, default=str) if short else ""
    if isinstance(found, Document):
        return found._replace(fields=fields)
    # A row of a plain table is a record too, unless a long cell shows that its text was not found.
    title = _first_text(record, matching(record, NAME_FIELDS))[1]
    if (
        title
        and len(short) == len(others) > 0
        and not (text_field or matching(record, (*BODY_FIELDS, _EXPORT_FIELD)))
    ):
        return Document(_url(record, location), title, "", False, fields)
    return found


def _is_short(value: Any) -> bool:
    if isinstance(value, Mapping | list):
        parts = value.values() if isinstance(value, Mapping) else value
        return len(parts) <= _MOST_PARTS and all(map(_is_short, parts))
    return not isinstance(value, bytes) and len(str(value)) <= LONGEST_SPOT


def _url(record: Mapping[str, Any], location: str) -> str:
    return _first_text(record, matching(record, URL_FIELDS))[1].strip() or location


def _with_text(record: Mapping[str, Any], location: str, text_field: str | None) -> Document | Skip:
    if text_field and "." in text_field:
        record = dict(_flattened(record))
    if not (fields := matching(record, body_fields(text_field))):
        return no_text_field(location, record)
    url, title = _url(record, location), _first_text(record, matching(record, TITLE_FIELDS))[1]
    field, body = _first_text(record, fields)
    if not body and (nested := {name: record[name] for name in fields if isinstance(record[name], Mapping)}):
        return no_text_field(location, dict(_flattened(nested)))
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
        or (field != "text" and _BLOCK.search(body, 0, _BLOCK_WITHIN))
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
    """Of the first field that holds text: the last part of its name, and that text."""
    for field in fields:
        value = record[field]
        if isinstance(value, Mapping):
            field, value = _first_text(value, matching(value, _INNER_FIELDS))
        elif isinstance(value, bytes):
            value = decode_page(value)
        elif isinstance(value, list):
            value = "\n".join(part for part in value if isinstance(part, str))
        if value and isinstance(value, str):
            return _plain(field).rpartition(".")[2], value
    return "", ""


def body_fields(text_field: str | None) -> tuple[str, ...]:
    return (_plain(text_field),) if text_field else BODY_FIELDS


def matching(names: Iterable[str], wanted: tuple[str, ...]) -> list[str]:
    """Those of `names` that are wanted, whatever their letter case, in the order of `wanted`."""
    spellings = {_plain(name): name for name in names}
    return [spellings[name] for name in wanted if name in spellings]


def _plain(field: str) -> str:
    return field.strip().lower()


def no_text_field(location: str, names: Iterable[str]) -> Skip:
    found = ", ".join(islice(names, _FIELDS_SHOWN))
    return Skip(
        location, "no text field", "name it with --text-field" + (f"; found {found}" if found else "")
    )
