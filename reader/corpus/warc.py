"""Web archives: WARC files of crawled responses, and WET files of their text."""

import io
import re
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

from fastwarc.warc import ArchiveIterator, WarcRecord, WarcRecordType
from urllib3 import HTTPResponse
from urllib3.exceptions import DecodeError

from ontology.files import plain_text
from reader.corpus.document import MAX_DOCUMENT_BYTES, Document, Reading, Skip, too_large
from reader.corpus.pages import from_html, from_markdown
from reader.corpus.streams import Stream, decode_page, read_whole

_WITH_CONTENT = WarcRecordType.response | WarcRecordType.resource | WarcRecordType.conversion
_INTERIM_RESPONSES = re.compile(rb"(?:HTTP/\S+ 1\d\d[^\n]*\n(?:[^\r\n]+\r?\n)*\r?\n)*")
_CHUNK = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]{1,8})[ \t]*(?:;[^\n]*)?\r?\n")
_BINARY = re.compile(rb"[\x00-\x08\x0e-\x1a]")
# What browser-based crawlers store beside a page: its text again, and pictures of it.
_BY_PRODUCTS = ("urn:text", "urn:view:", "urn:thumbnail:", "urn:fullPage:", "urn:pageinfo:")
_TITLE_LIMIT = 200  # characters: a first line that is so long is running text
_HTML_TYPES = ("text/html", "application/xhtml+xml")
PAGE_TYPES = (*_HTML_TYPES, "text/plain", "text/markdown")


def read_warc(stream: Stream, location: str) -> Reading:
    # With whole-buffer reads, the records just before a truncation would be lost with the error.
    source: Any = SimpleNamespace(read=stream.read1, tell=stream.tell)
    for record in ArchiveIterator(source, parse_http=False, stream_detect=False):
        url = (record.headers.get("WARC-Target-URI") or location).strip("<>")
        if record.record_type == WarcRecordType.unknown or "Content-Length" not in record.headers:
            yield Skip(url, "broken record", "its header is cut off")
        elif record.record_type & _WITH_CONTENT and not url.startswith(_BY_PRODUCTS):
            try:
                yield (
                    _document(record, url) if record.content_length <= MAX_DOCUMENT_BYTES else too_large(url)
                )
            except (OSError, ValueError) as error:
                yield Skip(url, "broken record", str(error))


def _document(record: WarcRecord, url: str) -> Document | Skip:
    length, stored = record.content_length, record.reader.read()
    if len(stored) < length:
        return Skip(url, "broken record", "it is cut off")
    # Detached from the stream, a body that cannot be decoded does not end the file.
    interim = _INTERIM_RESPONSES.match(stored)
    record.set_bytes_content(stored[interim.end() :] if interim else stored)
    if record.is_http:
        record.parse_http(auto_decode="none", quirks_mode=True)
        status = record.http_headers.status_code if record.http_headers else None
        if status is None or not 200 <= status < 300:
            return Skip(url, "HTTP error or redirect", f"status {status}")
    declared = record.http_content_type if record.is_http else record.headers.get("Content-Type")
    media_type = (declared or "text/html").partition(";")[0].strip().lower()
    if media_type not in PAGE_TYPES:
        return Skip(url, "not a page", media_type)
    if (content := _body(record)) is None:
        return too_large(url)
    charset = record.http_charset and f"; charset={record.http_charset}"
    is_html = media_type in _HTML_TYPES
    body = decode_page(content, media_type + (charset or "")) if is_html or charset else plain_text(content)
    if is_html:
        return from_html(url, "", body, media_type != "text/html")
    if media_type == "text/markdown":
        return from_markdown(url, "", body)
    # Common Crawl's WET records open with the page's title.
    title = body.partition("\n")[0] if record.record_type == WarcRecordType.conversion else ""
    is_title = len(title) < _TITLE_LIMIT and not title.endswith(".")
    return Document(url, title if is_title else "", body, False)


def _body(record: WarcRecord) -> bytes | None:
    """Crawlers often store a body partly or wholly decoded, under headers that still say otherwise."""
    body, headers = record.reader.read(), record.http_headers
    if not headers:
        return body
    if "chunked" in (headers.get("Transfer-Encoding") or "").lower() and _CHUNK.match(body):
        body = b"".join(_chunks(body))
    if not (coding := headers.get("Content-Encoding")):
        return body
    try:
        return read_whole(HTTPResponse(io.BytesIO(body), {"Content-Encoding": coding}, preload_content=False))
    except DecodeError as error:
        if _BINARY.search(body):
            raise ValueError(f"its body is not {coding}") from error
        return body


def _chunks(body: bytes) -> Iterator[bytes]:
    """The pieces of a chunked body, up to its end or to the first damage."""
    position = 0
    while (head := _CHUNK.match(body, position)) and (size := int(head[1], 16)):
        position = head.end() + size
        yield body[head.end() : position]
