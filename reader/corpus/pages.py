"""Formats in which a file is one document (HTML, Markdown, text), and WikiExtractor's output."""

import html
import re
from collections.abc import Iterable
from functools import cache

from markdown_it import MarkdownIt

from reader.corpus.document import MAX_DOCUMENT_BYTES, Document, Reading, Skip, too_large
from reader.corpus.streams import Stream, decode, read_lines, read_whole

TEXT_PART_CHARACTERS = 2**20
_FRONT_MATTER = re.compile(r"\A---[ \t]*\r?\n(.*?\n)(?:---|\.\.\.)[ \t]*\r?\n", re.DOTALL)
_FRONT_MATTER_TITLE = re.compile(r"^title:[ \t]*(.*)$", re.MULTILINE)
_REPORT = re.compile(r"(?s).{,1000}? · macroreader report</title>".encode())
_ATTRIBUTE = re.compile(r'(\w+)="(.*?)"(?= \w+="|>\s*$)')


def read_html(stream: Stream, location: str) -> Reading:
    content = read_whole(stream)
    if content is None:
        yield too_large(location)
    elif _REPORT.match(content):
        yield Skip(location, "a run's report")
    else:
        yield Document(location, "", decode(content, is_html=True), True)


def read_markdown(stream: Stream, location: str) -> Reading:
    content = read_whole(stream)
    yield too_large(location) if content is None else from_markdown(location, "", decode(content))


def from_markdown(url: str, title: str, markdown: str) -> Document:
    if front_matter := _FRONT_MATTER.match(markdown):
        markdown = markdown[front_matter.end() :]
        if declared := _FRONT_MATTER_TITLE.search(front_matter[1]):
            title = title or declared[1].strip().strip("\"'")
    return Document(url, title, _markdown_renderer().render(markdown), True)


def read_text(stream: Stream, location: str) -> Reading:
    """One document, or for a long file one for each megabyte, cut at an empty line where there is one."""
    lines: list[str] = []
    url, size = location, 0
    for number, line in enumerate(read_lines(stream), 1):
        if line is None:
            yield too_large(f"{location}#line={number}")
            continue
        lines.append(line)
        size += len(line)
        if size > TEXT_PART_CHARACTERS * (1 if line.isspace() else 2):
            yield Document(url, "", "".join(lines), False)
            lines, url, size = [], f"{location}#line={number + 1}", 0
    if lines or url == location:
        yield Document(url, "", "".join(lines), False)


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
    return (
        Document(url, title, html.unescape("".join(body)), False)
        if size < MAX_DOCUMENT_BYTES
        else too_large(url)
    )


@cache
def _markdown_renderer() -> MarkdownIt:
    return MarkdownIt("commonmark").enable(["table", "strikethrough"])
