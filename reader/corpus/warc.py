"""Web archives: WARC files of crawled responses, and WET files of their text."""

from fastwarc.warc import ArchiveIterator, WarcRecord, WarcRecordType

from reader.corpus.document import Document, Reading, Skip, too_large
from reader.corpus.pages import from_markdown
from reader.corpus.streams import Stream, decode, read_whole

_WITH_CONTENT = WarcRecordType.response | WarcRecordType.resource | WarcRecordType.conversion
_HTML_TYPES = ("text/html", "application/xhtml+xml")


def read_warc(stream: Stream, location: str) -> Reading:
    for record in ArchiveIterator(stream, _WITH_CONTENT, parse_http=False, stream_detect=False):
        url = (record.headers.get("WARC-Target-URI") or location).strip("<>")
        try:
            yield _document(record, url)
        except (OSError, ValueError) as error:
            yield Skip(url, "broken record", str(error))


def _document(record: WarcRecord, url: str) -> Document | Skip:
    if record.is_http:
        record.parse_http(auto_decode="all")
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
