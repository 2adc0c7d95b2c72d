"""Web archives: WARC files of crawled responses, and WET files of their text."""

import re
from types import SimpleNamespace
from typing import Any

from fastwarc.warc import ArchiveIterator, WarcRecord, WarcRecordType

from reader.corpus.document import MAX_DOCUMENT_BYTES, Document, Reading, Skip, too_large
from reader.corpus.pages import from_markdown
from reader.corpus.streams import Stream, decode, read_whole

_WITH_CONTENT = WarcRecordType.response | WarcRecordType.resource | WarcRecordType.conversion
# Some crawlers store the decoded page under headers that still say "chunked" or "gzip".
_DECODED_ALREADY = re.compile(
    rb"(?:[^\r\n]+\r?\n)+\r?\n(?:\xef\xbb\xbf)?\s*<(?:![a-zA-Z-]{2}|\?xml|\w+[\s>])"
)
_HTML_TYPES = ("text/html", "application/xhtml+xml")


def read_warc(stream: Stream, location: str) -> Reading:
    # With whole-buffer reads, the records just before a truncation would be lost with the error.
    source: Any = SimpleNamespace(read=stream.read1, tell=stream.tell)
    for record in ArchiveIterator(source, parse_http=False, stream_detect=False):
        url = (record.headers.get("WARC-Target-URI") or location).strip("<>")
        if record.record_type == WarcRecordType.unknown or "Content-Length" not in record.headers:
            yield Skip(url, "broken record", "its header is cut off")
        elif record.record_type & _WITH_CONTENT:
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
    record.set_bytes_content(stored)
    if record.is_http:
        record.parse_http(auto_decode="none" if _DECODED_ALREADY.match(stored) else "all", quirks_mode=True)
        status = record.http_headers.status_code if record.http_headers else None
        if status is None or not 200 <= status < 300:
            return Skip(url, "HTTP error or redirect", f"status {status}")
    declared = record.http_content_type if record.is_http else record.headers.get("Content-Type")
    media_type = (declared or "text/html").partition(";")[0].strip().lower()
    if media_type not in (*_HTML_TYPES, "text/plain", "text/markdown"):
        return Skip(url, "not a page", media_type)
    if (content := read_whole(record.reader)) is None:
        return too_large(url)
    is_html = media_type in _HTML_TYPES
    body = decode(content, is_html, record.http_charset)
    if media_type == "text/markdown":
        return from_markdown(url, "", body)
    # Common Crawl's WET records open with the page's title.
    title = body.partition("\n")[0] if record.record_type == WarcRecordType.conversion else ""
    return Document(url, title if len(title) < 200 and not title.endswith(".") else "", body, is_html)
