"""Formats in which a file is one document (HTML, Markdown, text)."""

import html
import io
import re
from contextlib import suppress
from functools import cache

from lxml import etree
from lxml.html import xhtml_to_html
from markdown_it import MarkdownIt

from reader.corpus.document import Document, Reading, Skip, too_large
from reader.corpus.streams import Stream, decode_page, read_lines, read_whole

TEXT_PART_CHARACTERS = 2**20
_FRONT_MATTER = re.compile(
    r"\A---[ \t]*\r?\n((?:#[^\n]*\n)*[\w\"'-]+:\s.*?)(?<=\n)(?:---|\.\.\.)[ \t]*\r?\n", re.DOTALL
)
_FRONT_MATTER_TITLE = re.compile(r"^title:[ \t]*(.*)$", re.MULTILINE)
_REPORT = re.compile(r"(?s).{,1000}? · macroreader report</title>".encode())
_NAMED_CHARACTER = re.compile(r"&(?!amp;|lt;|gt;|quot;)[a-zA-Z][a-zA-Z0-9]*;")


def read_html(stream: Stream, location: str) -> Reading:
    content = read_whole(stream)
    if content is None:
        yield too_large(location)
    elif _REPORT.match(content):
        yield Skip(location, "a run's report")
    else:
        yield from_html(location, "", decode_page(content), ".xht" in location.lower().rpartition("/")[2])


def from_html(url: str, title: str, markup: str, is_xhtml: bool = False) -> Document:
    """XHTML is written again as HTML, in which <script/> would never end."""
    if is_xhtml or markup.startswith("<?xml"):
        parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, no_network=True)
        with suppress(etree.XMLSyntaxError):  # much that calls itself XHTML is plain HTML
            root = etree.fromstring(
                _NAMED_CHARACTER.sub(_as_numbers, markup).encode(errors="replace"), parser
            )
            xhtml_to_html(root)
            markup = etree.tostring(root, method="html", encoding="unicode")
    return Document(url, title, markup, True)


def _as_numbers(named: re.Match[str]) -> str:
    """XML knows HTML's names for characters only from a DTD, which is never fetched."""
    return "".join(f"&#{ord(character)};" for character in html.unescape(named[0]))


def read_markdown(stream: Stream, location: str) -> Reading:
    content = read_whole(stream)
    if content is None:
        yield too_large(location)
    else:
        yield from_markdown(
            location, "", "".join(filter(None, read_lines(io.BufferedReader(io.BytesIO(content)))))
        )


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


@cache
def _markdown_renderer() -> MarkdownIt:
    return MarkdownIt("commonmark").enable(["table", "strikethrough"])
