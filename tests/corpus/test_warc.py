import gzip

from reader.corpus.document import Document
from tests.corpus.samples import read, reasons, response, warc_record

PAGE = "<p>Москва is a city.</p>"


def chunked(body):
    return b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in (body[:7], body[7:], b""))


def test_charsets_chunks_and_compressed_bodies(tmp_path):
    html = "Content-Type: text/html"
    records = [
        response("u", PAGE.encode()),
        response("u", PAGE.encode("koi8-r"), "content-type: TEXT/HTML; charset=KOI8-R"),
        response("u", PAGE.encode(), f"{html}; charset=no-such-charset"),
        response("u", chunked(PAGE.encode()), html, "Transfer-Encoding: chunked"),
        response("u", gzip.compress(PAGE.encode()), html, "Content-Encoding: gzip"),
        response(
            "<u>",
            chunked(gzip.compress(PAGE.encode())),
            html,
            "Content-Encoding: gzip",
            "Transfer-Encoding: chunked",
        ),
        warc_record("u", PAGE.encode(), "resource", "text/html"),
    ]
    expected = [Document("u", "", PAGE, True)] * len(records)
    assert read(tmp_path / "a.warc", b"".join(records)) == expected
    assert read(tmp_path / "a.warc.gz", b"".join(map(gzip.compress, records))) == expected


def test_a_body_that_the_crawler_already_decoded(tmp_path):
    record = response("u", PAGE.encode(), "Content-Type: text/html", "Transfer-Encoding: chunked")
    assert read(tmp_path / "a.warc", record) == [Document("u", "", PAGE, True)]


def test_what_is_no_page_is_counted_and_passed_over(tmp_path):
    records = [
        warc_record("u", b"GET / HTTP/1.1\r\n\r\n", "request"),
        response("image", b"\x89PNG", "Content-Type: image/png"),
        response("gone", b"<p>Not found</p>", status="404 Not Found"),
        response("bad", gzip.compress(PAGE.encode())[:12] + b"x" * 40, "Content-Encoding: gzip"),
        response("good", PAGE.encode()),
    ]
    items = read(tmp_path / "a.warc", b"".join(records))
    assert reasons(items) == ["not a page", "HTTP error or redirect", "broken record"]
    assert items[-1] == Document("good", "", PAGE, True)


def test_wet_records_are_text_under_their_title(tmp_path):
    record = warc_record("u", b"Nile - Rivers\nThe Nile is long.", "conversion", "text/plain")
    (document,) = read(tmp_path / "a.warc.wet.gz", gzip.compress(record))
    assert (document.title, document.is_html) == ("Nile - Rivers", False)


def test_a_file_cut_anywhere_keeps_its_whole_records_and_says_so(tmp_path):
    first, second = response("first", PAGE.encode()), response("second", PAGE.encode())
    for pack, name, slack in (bytes, "a.warc", 4), (gzip.compress, "a.warc.gz", 0):
        for length in range(2, len(pack(second)) - slack, 5):
            items = read(tmp_path / name, pack(first) + pack(second)[:length])
            assert items[0] == Document("first", "", PAGE, True)
            assert reasons(items), (name, length)
            assert all(item.body == PAGE for item in items if isinstance(item, Document))
