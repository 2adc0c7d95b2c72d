"""Files that are easy to misread, from the first byte to the index."""

import functools
import shutil
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

import macroreader
from reader.corpus.document import Document
from reader.corpus.files import list_files
from tests.corpus.samples import read
from tests.loop.helpers import CASES


@pytest.fixture
def indexed(tmp_path):
    return lambda case: macroreader.build_index([CASES / case], tmp_path / "index")


def with_keys(index, table):
    return index.table(table).join(index.table("names").select("name", "key"), on="name").collect()


def hits(index):
    return {f"{key}: {label}" for key, label in with_keys(index, "hearst").select("key", "label").rows()}


def column(index, header):
    fields = with_keys(index, "fields").join(index.table("slots").collect(), on="slot")
    return set(fields.filter(header=header)["key"])


CITIES = "Lyon: city, Porto: city, Graz: city"
HITS = {
    "all-capitals/a.txt": "France: country, Japan: country, Peru: country, Lyon: city, Graz: city",
    "charset-latin1-label/page.html": "Côte d'Ivoire: country, Leoš Janacek: composer",
    "hidden-streamed/streamed.html": CITIES,
    "hidden-streamed/until-found.html": CITIES,
    "hidden-streamed/noscript.html": CITIES,
    "invisible-characters/page.html": "Copenhagen: city, Amsterdam: city, Sheffield: city",
    "text-taken-for-html/docs.jsonl": "Avon: river, Severn: river, Lyon: city, Nice: city",
    "utf8-one-bad-byte/page.html": "Zürich: city, São Paulo: city, Malmö: city",
    "wikiextractor-json/wiki_00": "Trinidad & Tobago: country, AT&T: company, P&G: company, Shell: company",
    "xhtml-self-closing/page.xhtml": CITIES,
}


@pytest.mark.parametrize("case", HITS)
def test_the_names_are_found(indexed, case):
    assert set(HITS[case].split(", ")) <= hits(indexed(case))


def test_sentences_that_only_look_like_hearst_phrases_give_no_hits(indexed):
    assert hits(indexed("hearst-false-hits/a.txt")) == set()


TEXTS = {
    "charset-latin1-label/meta-utf16.html": ["such as"],
    "custom-element-prefix/page.html": ["such as"],
    "custom-element-prefix/backface.html": ["such as"],
    "misc/one-bad-byte.html": ["São Paulo"],
    "misc/opening-rule.md": ["Rivers such as"],
    "misc/self-closed-script.xhtml": ["Rivers such as"],
    "misc/unclosed-font.html": ["Dedebasa is a river"],
    "misc/unclosed-nav.html": ["Rivers such as"],
    "nested-json/enwiki_namespace_0_0.ndjson": ["such as"],
    "nested-json/posts.json": ["such as"],
    "table-row-groups/rowspan0.html": ["France | City: Lyon", "Japan | City: Osaka", "Peru | City: Cusco"],
    "table-row-groups/rowspan-thead.html": ["Country: France | Capital: Paris"],
}


@pytest.mark.parametrize("case", TEXTS)
def test_no_text_is_lost(indexed, case):
    passages = indexed(case).table("passages").collect()["text"].drop_nulls()
    assert [text for text in TEXTS[case] if not passages.str.contains(text, literal=True).any()] == []


def test_custom_elements_hide_none_of_their_paragraphs(indexed):
    case = "custom-element-prefix/page.html"
    passages = indexed(case).table("passages").collect()["text"]
    assert passages.str.ends_with(".").sum() == (CASES / case).read_text().count("<p>")


@pytest.mark.parametrize(
    ("case", "header", "names"),
    [
        ("table-row-groups/rowspan0.html", "Country", {"France", "Japan", "Peru"}),
        ("table-row-groups/rowspan-thead.html", "Capital", {"Paris", "Tokyo", "Lima", "Nairobi"}),
        ("table-row-groups/thead-td.html", "Country", {"France", "Japan", "Peru", "Kenya"}),
    ],
)
def test_a_column_holds_its_own_cells(indexed, case, header, names):
    assert column(indexed(case), header) == names


def test_a_line_break_in_a_cell_may_stand_within_a_name(indexed):
    index = indexed("table-br-in-cell/page.html")
    assert "New York City" in column(index, "Largest city")
    assert "United States" in column(index, "Country")


DOCUMENTS = {
    "misc/quoted-start.tsv": 2,
    "misc/stray-quote.tsv": 200,
    "tsv-bare-quotes/docs.tsv": 4,
    "wacz/crawl.wacz": 1,
    "warc-http-variants/http.warc": 7,
    "zstd-variants/comments.jsonl.zst": 3,
    "zstd-variants/crawl.warc.zst": 3,
    "zstd-variants/posts.jsonl.zst": 3,
}


@pytest.mark.parametrize("case", DOCUMENTS)
def test_each_record_is_read_once(case, caplog):
    assert [type(item) for item in read(CASES / case)] == [Document] * DOCUMENTS[case]
    assert not caplog.records


def test_a_page_that_is_cut_inside_a_character_loses_only_that():
    (page,) = read(CASES / "utf8-one-bad-byte/truncated.warc")
    assert "Zürich, São Paulo and Malmö" in page.body


def test_a_page_that_gives_no_text_is_counted(tmp_path):
    pages = [CASES / "hidden-streamed/visibility.html", CASES / "glob-paths"]
    index = macroreader.build_index(pages, tmp_path / "index")
    assert list(index.summary["skipped"]) == ["no text but a title"]


def test_images_are_passed_over_without_warnings(tmp_path, caplog):
    assert [item.reason for item in read(tmp_path / "a.png", b"\x89PNG\r\n\x1a\n\0\0\xff")] == [
        "unknown format"
    ]
    assert not caplog.records


def test_globs_work_as_in_a_shell(tmp_path, monkeypatch):
    folder = tmp_path / "d [1]"
    for inner in (".cache", "sub"):
        shutil.copytree(CASES / "glob-paths", folder / "t" / inner)
    shutil.copy(CASES / "glob-paths/a.txt", folder)
    monkeypatch.chdir(folder)
    assert [len(list_files([pattern])) for pattern in ("*.txt", "t/*", "t/**/*.txt")] == [1, 1, 1]
    with pytest.raises(macroreader.InputError, match=r"\*\*"):
        list_files(["t/**.txt"])


@pytest.mark.parametrize("name", ["d.csv", "d.csv?sig=1", "fineweb.parquet?download=true"])
def test_a_corpus_is_read_over_http(tmp_path, name):
    handler = functools.partial(SimpleHTTPRequestHandler, directory=CASES / "http-corpus")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            index = macroreader.build_index([f"http://127.0.0.1:{server.server_port}/{name}"], tmp_path / "i")
        finally:
            server.shutdown()
    assert index.table("documents").collect().height == 1
