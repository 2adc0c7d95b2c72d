"""The gathered pages: WARC files, and a journal of every address that was tried."""

import gzip
import io
import json
import os
import re
from collections.abc import Sequence
from http.client import responses
from pathlib import Path
from typing import NamedTuple

from fastwarc.warc import WarcRecord, WarcRecordType

from ontology.fact import Fact
from reader.output.files import sync_folder
from reader.search.memory import Memory
from reader.search.transport import Reply

JOURNAL = ".gather.sqlite"  # hidden, so that `index` passes it over
FILE_BYTES = 64 * 2**20
_FILE = re.compile(r"pages-(\d+)\.warc\.gz")
_KEPT_HEADERS = (b"content-type", b"content-language", b"date", b"last-modified", b"etag")


class Visit(NamedTuple):
    job: str
    """The queries that it was made for."""
    skipped: str | None
    leads: list[Fact]


class Archive:
    """A page counts as fetched once the journal has it, and what a file holds beyond that is cut off."""

    def __init__(self, folder: Path, memory: Memory) -> None:
        self._folder, self._journal = folder, memory.connection
        self._journal.executescript("""
            CREATE TABLE IF NOT EXISTS visits (
                url TEXT PRIMARY KEY, job TEXT, skipped TEXT, leads TEXT,
                final_url TEXT, file TEXT, size INTEGER);
            CREATE INDEX IF NOT EXISTS by_final_url ON visits (final_url);
            CREATE TABLE IF NOT EXISTS open_files (file TEXT PRIMARY KEY);
        """)
        self._file: Path | None = None
        self.finish_file()
        for (name,) in self._journal.execute(
            "SELECT DISTINCT file FROM visits WHERE file NOT NULL"
        ).fetchall():
            if not (folder / name).exists():  # so its pages are wanted again
                self._journal.execute("DELETE FROM visits WHERE file = ?", [name])

    def visit(self, url: str) -> Visit | None:
        row = self._journal.execute("SELECT job, skipped, leads FROM visits WHERE url = ?", [url]).fetchone()
        return row and Visit(row[0], row[1], [Fact(*lead) for lead in json.loads(row[2] or "[]")])

    def holds(self, url: str) -> bool:
        return bool(self._journal.execute("SELECT 1 FROM visits WHERE final_url = ?", [url]).fetchone())

    def count(self, job: str | None = None) -> int:
        sql = "SELECT count(file) FROM visits WHERE :job IS NULL OR job = :job"
        return self._journal.execute(sql, {"job": job}).fetchone()[0]

    def skip(self, url: str, job: str, reason: str) -> None:
        self._journal.execute("INSERT INTO visits (url, job, skipped) VALUES (?, ?, ?)", [url, job, reason])

    def add(self, url: str, job: str, reply: Reply, leads: Sequence[Fact]) -> None:
        path = self._file = self._file or self._new_file()
        with path.open("ab") as file:
            file.write(gzip.compress(record_of(reply), compresslevel=6))
            file.flush()
            os.fsync(file.fileno())
            size = file.tell()
        row = url, job, json.dumps(leads), str(reply.url), path.name, size
        self._journal.execute("INSERT INTO visits VALUES (?, ?, NULL, ?, ?, ?, ?)", row)
        if size >= FILE_BYTES:
            self.finish_file()

    def finish_file(self) -> None:
        """A finished file never changes, so `index` reads it once."""
        sql = "SELECT file, max(size) FROM open_files LEFT JOIN visits USING (file) GROUP BY file"
        for name, size in self._journal.execute(sql).fetchall():
            if not size:
                (self._folder / name).unlink(missing_ok=True)
            elif (path := self._folder / name).exists() and path.stat().st_size > size:
                os.truncate(path, size)
        self._journal.execute("DELETE FROM open_files")
        self._file = None

    def _new_file(self) -> Path:
        numbers = (int(found[1]) for name in os.listdir(self._folder) if (found := _FILE.fullmatch(name)))
        path = self._folder / f"pages-{max(numbers, default=0) + 1:05}.warc.gz"
        self._journal.execute("INSERT INTO open_files VALUES (?)", [path.name])
        path.touch()
        sync_folder(self._folder)
        return path


def record_of(reply: Reply) -> bytes:
    """A WARC response record, with the body unpacked and without cookies."""
    headers = [b"%s: %s" % pair for pair in reply.headers.raw if pair[0].lower() in _KEPT_HEADERS]
    status = f"HTTP/1.1 {reply.status} {responses.get(reply.status, '')}".encode()
    record, stream = WarcRecord(), io.BytesIO()
    record.init_headers(WarcRecordType.response)
    record.headers["WARC-Target-URI"] = str(reply.url)
    record.is_http = True
    record.set_bytes_content(
        b"\r\n".join([status, *headers, b"Content-Length: %d" % len(reply.body), b"", reply.body])
    )
    record.write(stream, checksum_data=True)
    return stream.getvalue()
