import docx
import pytest

import macroreader
from tests.corpus.samples import read, reasons


def pdf_of(*pages):
    """Each page is a list of lines. PDFium rebuilds the missing table of offsets."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for lines in pages:
        text = "BT /F 10 Tf 12 TL 50 700 Td " + "".join(f"({line}) ' " for line in lines) + "ET"
        resources = "/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R{resources}/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(text)}>>\nstream\n{text}\nendstream")
    body = "".join(f"{number} 0 obj\n{own}\nendobj\n" for number, own in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF\n".encode()


def cited(tmp_path, file):
    index = macroreader.build_index([file], tmp_path / "index")
    names = index.table("hearst").join(index.table("names").select("name", "key"), on="name").collect()
    urls = dict(index.table("documents").select("place", "url").collect().rows())
    return {
        key: urls[max(start for start in urls if start <= place)].rpartition("#")[2]
        for key, place in names.select("key", "place").rows()
    }


def test_a_pdf_is_cited_by_page_and_read_across_line_ends(tmp_path):
    first = [
        "On a journey that took them most of the summer they",
        "visited a great number of cities such as Copen-",
        "hagen, Oslo, New",
        "York.",
    ]
    (tmp_path / "a.pdf").write_bytes(pdf_of(first, ["They sailed rivers such as the Rhine."]))
    assert cited(tmp_path, tmp_path / "a.pdf") == {
        "Copenhagen": "page=1",
        "Oslo": "page=1",
        "New York": "page=1",
        "Rhine": "page=2",
    }


def test_a_scanned_page_says_what_it_needs(tmp_path):
    (skip,) = read(tmp_path / "a.pdf", pdf_of([]))
    assert "OCR" in skip.detail


def test_a_docx_keeps_its_pages_lists_and_tables(tmp_path):
    document = docx.Document()
    document.add_paragraph("They visited cities such as Lyon.")
    document.add_page_break()
    document.add_paragraph("They sailed rivers such as the Rhine.")
    document.add_heading("Lakes", 2)
    for name in ("Como", "<Garda>"):
        document.add_paragraph(name, "List Bullet")
    table = document.add_table(2, 1)
    table.cell(0, 0).text, table.cell(1, 0).text = "Country", "Peru"
    document.save(tmp_path / "a.docx")
    assert cited(tmp_path, tmp_path / "a.docx") == {"Lyon": "page=1", "Rhine": "page=2"}
    assert read(tmp_path / "a.docx")[1].body.endswith(
        "<h2>Lakes</h2><ul><li>Como</li><li>&lt;Garda&gt;</li></ul>"
        "<table><tr><th>Country</th></tr><tr><td>Peru</td></tr></table>"
    )


@pytest.mark.parametrize("name", ["a.pdf", "a.docx"])
def test_a_broken_file_is_counted(tmp_path, name):
    assert reasons(read(tmp_path / name, b"%PDF-1.4 \0")) == ["broken or truncated file"]
