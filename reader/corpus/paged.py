"""PDF and DOCX. Each page is a document, so that evidence cites its number."""

import re
import threading
from collections.abc import Iterator
from contextlib import closing
from html import escape
from itertools import groupby
from typing import IO, Any

from reader.corpus.document import MAX_DOCUMENT_BYTES, Document, Reading, Skip, too_large

_PDFIUM = threading.Lock()  # it is not safe in threads
_LINE_END_HYPHEN = re.compile("[\x02\ufffe]")  # PDFium's marks for one, after which it joins the lines


def read_pdf(file: IO[bytes], location: str) -> Reading:
    import pypdfium2  # slow to load

    with _PDFIUM, closing(pypdfium2.PdfDocument(file)) as pdf:
        title = pdf.get_metadata_value("Title")
        texts = [page.get_textpage().get_text_bounded() for page in pdf]
    for number, text in enumerate(texts, 1):
        if text.strip():
            yield _page(location, number, title, _LINE_END_HYPHEN.sub("", text), is_html=False)
        else:
            yield Skip(f"{location}#page={number}", "empty", "a scanned page needs OCR first")


def read_docx(file: IO[bytes], location: str) -> Reading:
    """Pages are as the file's editor last laid them out. One that did not say so shows only forced breaks."""
    import docx  # slow to load

    document = docx.Document(file)
    for number, blocks in groupby(_blocks(document), key=lambda block: block[0]):
        markup = "".join(html for _, html in blocks).replace("</ul><ul>", "")
        yield _page(location, number, document.core_properties.title, markup, is_html=True)


def _page(location: str, number: int, title: str, body: str, is_html: bool) -> Document | Skip:
    url = f"{location}#page={number}"
    if len(body) > MAX_DOCUMENT_BYTES:
        return too_large(url)
    return Document(url, title if number == 1 else "", body, is_html)


def _blocks(document: Any) -> Iterator[tuple[int, str]]:
    """Each paragraph or table as HTML, with the page that it starts on."""
    rendered = "w:lastRenderedPageBreak"
    mark = rendered if document.element.xpath(f"//{rendered}") else 'w:br[@w:type="page"]'
    number, styles = 1, {style.style_id: style.name or "" for style in document.styles}
    for block in document.iter_inner_content():
        element = block._element
        parts = element.xpath(f".//{mark} | .//w:t")
        is_break = [not part.tag.endswith("}t") for part in parts]
        leading = [*is_break, False].index(False)  # the breaks before its first text
        if hasattr(block, "rows"):
            yield number + leading, _table(block)
        elif block.text.strip():
            yield number + leading, _paragraph(block, styles.get(element.style, ""))
        number += sum(is_break)


def _paragraph(paragraph: Any, style: str) -> str:
    text = escape(paragraph.text)
    if style in ("Title", "Heading 1"):
        return f"<h1>{text}</h1>"
    if style.startswith("Heading"):
        return f"<h2>{text}</h2>"
    if style.startswith("List") or paragraph._element.xpath("./w:pPr/w:numPr"):
        return f"<ul><li>{text}</li></ul>"
    return f"<p>{text}</p>"


def _table(table: Any) -> str:
    """Word marks no header cells, so a first row above others is taken for them."""
    rows = [[escape(cell.text).replace("\n", "<br>") for cell in row.cells] for row in table.rows]
    tags = ("th" if number == 0 and len(rows) > 1 else "td" for number in range(len(rows)))
    cells = ("".join(f"<{tag}>{text}</{tag}>" for text in row) for tag, row in zip(tags, rows, strict=True))
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in cells)}</table>"
