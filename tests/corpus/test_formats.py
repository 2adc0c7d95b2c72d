import bz2
import csv
import gzip
import io
import json
import lzma
import tarfile
import zipfile

import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reader.corpus.document import Document
from tests.corpus.samples import read, reasons

RECORDS = [
    {
        "url": "https://example.org/1",
        "title": "Évora",
        "text": 'Évora is a city; it has "walls".\nAnd a temple.',
    },
    {"url": "https://example.org/2", "title": "Porto", "text": "Porto lies on the Douro, in the north."},
]
DOCUMENTS = [Document(record["url"], record["title"], record["text"], False) for record in RECORDS]
JSON_LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)
COMPRESSORS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lambda content: lzma.compress(content, preset=0),
    "zst": lambda content: pa.compress(content, "zstd", asbytes=True),
}


def as_csv(records, separator=","):
    out = io.StringIO()
    writer = csv.DictWriter(out, list(records[0]), delimiter=separator)
    writer.writeheader()
    writer.writerows(records)
    return out.getvalue()


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_compressed_files_are_read_through_all_their_members(tmp_path, suffix):
    members = [COMPRESSORS[suffix](line.encode()) for line in JSON_LINES.splitlines(keepends=True)]
    assert read(tmp_path / f"a.jsonl.{suffix}", b"".join(members)) == DOCUMENTS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "windows-1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\n\n"])
def test_json_lines_as_people_save_them(tmp_path, encoding, ending):
    assert read(tmp_path / "A.JSONL", JSON_LINES.replace("\n", ending).encode(encoding)) == DOCUMENTS


@pytest.mark.parametrize(
    "content",
    [json.dumps(RECORDS), json.dumps(RECORDS, indent=2), "\n".join(json.dumps(r, indent=2) for r in RECORDS)],
)
def test_json_arrays_and_indented_records(tmp_path, content):
    assert read(tmp_path / "a.json", content) == DOCUMENTS


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("above", ["", "My pages\n\n", "sep=;\n"])
def test_csv_with_any_separator_and_a_title(tmp_path, separator, above):
    shouted = [{key.upper(): value for key, value in record.items()} for record in RECORDS]
    assert read(tmp_path / "a.csv", above + as_csv(shouted, separator) + f"{separator}\n\n") == DOCUMENTS


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.text(st.characters(codec="utf-8", exclude_characters="<\0\ufeff"), min_size=1).filter(str.strip))
def test_any_text_survives_csv_and_json(tmp_path_factory, text):
    record, folder = {"url": "u", "text": text}, tmp_path_factory.getbasetemp()
    assert read(folder / "a.csv", as_csv([record])) == [Document("u", "", text, False)]
    assert read(folder / "a.jsonl", json.dumps(record, ensure_ascii=False)) == [
        Document("u", "", text, False)
    ]


def test_parquet(tmp_path):
    content = io.BytesIO()
    pl.DataFrame(RECORDS).with_columns(score=1.5).write_parquet(content)
    assert read(tmp_path / "a.parquet", content.getvalue()) == [
        own._replace(fields='{"score": 1.5}') for own in DOCUMENTS
    ]


def test_an_unusual_field_must_be_named(tmp_path):
    content = json.dumps({"id": 7, "story": "Rain fell."})
    (skip,) = read(tmp_path / "a.jsonl", content)
    assert skip.reason == "no text field" and "--text-field" in skip.detail and "story" in skip.detail
    assert read(tmp_path / "a.jsonl", content, "Story") == [
        Document(f"{tmp_path}/a.jsonl#line=1", "", "Rain fell.", False, '{"id": 7}')
    ]


@pytest.mark.parametrize(
    ("record", "is_html"),
    [
        ({"html": "Plain words"}, True),
        ({"content": "<!DOCTYPE html><p>Words"}, True),
        ({"body": "Intro <p>Words</p>"}, True),
        ({"markdown": "- Words"}, True),
        ({"text": "3 < 4 and 5 > 4"}, False),
        ({"html": None, "text": "Words"}, False),
    ],
)
def test_markup_in_a_field_is_recognised(tmp_path, record, is_html):
    assert [document.is_html for document in read(tmp_path / "a.jsonl", json.dumps(record))] == [is_html]


def test_html_is_decoded_as_it_declares(tmp_path):
    page = '<meta charset="iso-8859-2"><p>Łódź</p>'
    assert read(tmp_path / "a.html", page.encode("iso-8859-2"))[0].body == page


def test_markdown_becomes_html_and_its_front_matter_gives_the_title(tmp_path):
    (document,) = read(
        tmp_path / "a.md", '---\ntitle: "Rivers"\n---\n- Nile\n\n| a | b |\n|-|-|\n| Po | Italy |\n'
    )
    assert document.title == "Rivers"
    assert (
        "<li>Nile</li>" in document.body and "<td>Po</td>" in document.body and "title" not in document.body
    )


def test_wikiextractor_output(tmp_path):
    content = (
        '<doc id="1" url="https://example.org/?a=1" title="AT&amp;T">\nAT&amp;T\n\nA company.\n</doc>\n'
        '<doc id="2" url="https://example.org/?a=2" title="Cut">\nCut off'
    )
    document, skip = read(tmp_path / "wiki_00", content)
    assert document == Document("https://example.org/?a=1", "AT&T", "AT&T\n\nA company.\n", False)
    assert (skip.location, skip.reason) == ("https://example.org/?a=2", "broken record")


def test_a_name_that_says_nothing_is_judged_by_the_content(tmp_path):
    assert read(tmp_path / "index.php?page=2", "<!-- saved -->\n<HTML><p>Hi")[0].is_html
    assert read(tmp_path / "part-0", JSON_LINES) == DOCUMENTS
    assert read(tmp_path / "NOTES", "Some words.")[0].body == "Some words."
    assert reasons(read(tmp_path / "logo.png", b"\x89PNG\0\0")) == ["unknown format"]
    assert reasons(read(tmp_path / "site.css", "p { color: red }")) == ["unknown format"]


def test_a_long_text_file_is_cut_between_paragraphs(tmp_path):
    text = ("A line of a long book.\n" * 50 + "\n") * 2500
    parts = read(tmp_path / "book.txt", text)
    assert len(parts) == 3 and "".join(part.body for part in parts) == text
    assert all(part.body.endswith("\n\n") for part in parts)


def test_archives_within_archives(tmp_path):
    inner = io.BytesIO()
    with zipfile.ZipFile(inner, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("pages/a.jsonl.gz", gzip.compress(JSON_LINES.encode()))
        archive.writestr("__MACOSX/pages/._a.jsonl", b"\0\5")
        archive.writestr("b.html", "<p>Hi</p>")
    outer = io.BytesIO()
    with tarfile.open(fileobj=outer, mode="w:gz") as tar:
        member = tarfile.TarInfo("./inner.zip")
        member.size = len(inner.getvalue())
        tar.addfile(member, io.BytesIO(inner.getvalue()))
    page = Document(f"{tmp_path}/all.tar.gz/inner.zip/b.html", "", "<p>Hi</p>", True)
    assert read(tmp_path / "all.tar.gz", outer.getvalue()) == [*DOCUMENTS, page]


def test_zim(tmp_path):
    writer = pytest.importorskip("libzim.writer")

    class Item(writer.Item):
        def __init__(self, path, media_type, content):
            super().__init__()
            self.get_path, self.get_title = lambda: path, lambda: path
            self.get_mimetype = lambda: media_type
            self.get_contentprovider = lambda: writer.StringProvider(content)
            self.get_hints = lambda: {writer.Hint.FRONT_ARTICLE: True}

    path = tmp_path / "site.zim"
    with writer.Creator(str(path)) as creator:
        creator.add_item(Item("Nile", "text/html", "<p>A river.</p>"))
        creator.add_item(Item("style", "text/css", "p {}"))
        creator.add_redirection("The_Nile", "The Nile", "Nile", {})
    document, skip = read(path)
    assert document == Document(f"{path}/Nile", "Nile", "<p>A river.</p>", True)
    assert skip.reason == "not a page"
