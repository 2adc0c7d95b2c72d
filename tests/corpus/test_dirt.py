import gzip
import io
import json
import random
import tracemalloc
import zipfile

import polars as pl
import pytest

from reader.corpus.document import MAX_DOCUMENT_BYTES, Document
from reader.corpus.reading import BROKEN_FILE
from tests.corpus.samples import read, reasons, response
from tests.corpus.test_formats import COMPRESSORS, DOCUMENTS, JSON_LINES, RECORDS, as_csv


def zipped(name, content):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return out.getvalue()


def test_broken_lines_are_named_and_the_rest_is_read(tmp_path):
    first, second = JSON_LINES.splitlines(keepends=True)
    items = read(tmp_path / "a.jsonl", first + '{"text": "cut\n' + "17\n" + '{"a":' * 100_000 + "\n" + second)
    assert [items[0], items[-1]] == DOCUMENTS
    assert [(skip.location[-6:], skip.reason) for skip in items[1:-1]] == [
        (f"line={number}", "broken record") for number in (2, 3, 4)
    ]


def test_broken_csv_rows_are_named(tmp_path):
    items = read(tmp_path / "a.csv", 'url,text\nu,One, two\nv,Fine\nw,"Never closed\nx,Swallowed\n')
    assert [item[0].rpartition("#")[2] for item in items] == ["line=2", "v", "line=4", "x"]


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_a_truncated_file_gives_its_start_and_is_reported(tmp_path, suffix):
    chance = random.Random(0)
    lines = "".join(json.dumps({"text": chance.randbytes(500).hex()}) + "\n" for _ in range(2000))
    packed = COMPRESSORS[suffix](lines.encode())
    items = read(tmp_path / f"a.jsonl.{suffix}", packed[: len(packed) * 2 // 3])
    assert reasons(items) == [BROKEN_FILE]
    assert len(items) > 800


@pytest.mark.parametrize(
    "name", ["a.html", "a.md", "a.txt", "a.jsonl", "a.json", "a.csv", "wiki_00", "a.warc"]
)
def test_a_document_past_the_limit_is_refused_without_being_held(tmp_path, name):
    huge = b"a" * (8 * MAX_DOCUMENT_BYTES)
    opening = {"a.json": b"[", "a.csv": b"url,text\n", "wiki_00": b'<doc id="1">\n'}.get(name, b"")
    ending = b"\n</doc>\n" if name == "wiki_00" else b""
    path = tmp_path / name
    path.write_bytes(response("u", huge) if name == "a.warc" else opening + huge + ending)
    tracemalloc.start()
    items = read(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    path.unlink()
    assert reasons(items)[0] in ("too large", "broken record")
    assert not any(item.body for item in items if isinstance(item, Document))
    assert peak < 5 * MAX_DOCUMENT_BYTES


def test_a_file_that_unpacks_without_end_is_refused(tmp_path):
    bomb = COMPRESSORS["zst"](b"a" * 2**26) * 1000
    assert "unpacks to over" in read(tmp_path / "a.jsonl.zst", bomb)[-1].detail


def test_archives_nest_only_so_deep(tmp_path):
    content = zipped("a.txt", "Words.")
    for _ in range(3):
        content = zipped("a.zip", content)
    assert reasons(read(tmp_path / "a.zip", content)) == ["too deep"]


@pytest.mark.parametrize("fault", [{"flag_bits": 1}, {"compress_type": 9}, {"header_offset": 1}])
def test_a_member_of_a_zip_that_cannot_be_opened_costs_no_other(tmp_path, fault):
    """It has a password, is packed as Deflate64, or is damaged."""
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for name in "bad.txt", ".hidden.txt", "good.txt":
            archive.writestr(name, "Words.")
        for entry in archive.infolist()[:2]:
            for field, value in fault.items():
                setattr(entry, field, value)
    skip, document = read(tmp_path / "a.zip")
    assert skip[:2] == (f"{tmp_path}/a.zip/bad.txt", BROKEN_FILE) and "ZipInfo" not in skip.detail
    assert document == Document(f"{tmp_path}/a.zip/good.txt", "", "Words.", False)


def test_damage_anywhere_never_raises(tmp_path):
    parquet = io.BytesIO()
    pl.DataFrame(RECORDS).write_parquet(parquet)
    pages = response("u", b"<p>One</p>") + response(
        "v", b"5\r\nHello\r\n0\r\n\r\n", "Transfer-Encoding: chunked"
    )
    samples = {
        "a.jsonl.gz": gzip.compress(JSON_LINES.encode()),
        "a.csv": as_csv(RECORDS).encode(),
        "a.parquet": parquet.getvalue(),
        "a.zip": zipped("a.jsonl", JSON_LINES),
        "a.warc": pages,
        "a.warc.gz": gzip.compress(pages),
    }
    chance = random.Random(0)
    for name, sample in samples.items():
        for _ in range(100):
            damaged = bytearray(sample)
            for _ in range(3):
                damaged[chance.randrange(len(damaged))] = chance.randrange(256)
            assert read(tmp_path / name, bytes(damaged)), (name, damaged)
