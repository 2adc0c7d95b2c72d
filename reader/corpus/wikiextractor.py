"""WikiExtractor's output, with any of its options."""

import html
import re
from collections.abc import Iterable

from reader.corpus.document import MAX_DOCUMENT_BYTES, Document, Reading, Skip, too_large
from reader.corpus.streams import Stream, read_lines

_ATTRIBUTE = re.compile(r'(\w+)="(.*?)"(?= \w+="|>\s*$)')
# What --links and --html leave in the text.
_TAG = re.compile(r'(<a href="[^"]*">|</?(?:a|b|i|h[1-6]|ul|ol|li|dl|dt|dd)>)')
_BLOCK = re.compile(r"</?(?:h[1-6]|ul|ol|li|dl|dt|dd)>")


def read_wikiextractor(stream: Stream, location: str) -> Reading:
    lines = read_lines(stream)
    for opening in lines:
        if opening and opening.startswith("<doc "):
            attributes = {name: html.unescape(value) for name, value in _ATTRIBUTE.findall(opening)}
            yield _article(attributes.get("url") or location, attributes.get("title", ""), lines)


def _article(url: str, title: str, lines: Iterable[str | None]) -> Document | Skip:
    body, size = [], 0
    for line in lines:
        if line and line.rstrip() == "</doc>":
            break
        size += len(line) if line else MAX_DOCUMENT_BYTES
        if line and size < MAX_DOCUMENT_BYTES:
            body.append(line)
    else:
        return Skip(url, "broken record", "the file ends before </doc>")
    return from_wikiextractor(url, title, "".join(body)) if size < MAX_DOCUMENT_BYTES else too_large(url)


def from_wikiextractor(url: str, title: str, escaped: str) -> Document:
    text = html.unescape(escaped)
    if not _BLOCK.search(text):
        return Document(url, title, _TAG.sub("", text), False)
    lines = (
        "".join(part if number % 2 else html.escape(part) for number, part in enumerate(_TAG.split(line)))
        for line in text.splitlines()
    )
    return Document(
        url, title, "".join(line if _BLOCK.match(line) else f"<p>{line}</p>" for line in lines), True
    )
