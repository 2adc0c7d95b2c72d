"""Reads a corpus file of any known format. What cannot be read is yielded as a Skip, never raised."""

import io
import re
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from types import SimpleNamespace
from typing import IO

from ontology.errors import InputError
from reader.corpus import pages, records
from reader.corpus.document import (
    EXPANSION_FLOOR_BYTES,
    MAX_ARCHIVE_DEPTH,
    MAX_EXPANSION,
    Reading,
    Skip,
)
from reader.corpus.files import CorpusFile, is_hidden
from reader.corpus.paged import read_docx, read_pdf
from reader.corpus.streams import (
    HEAD_BYTES,
    Allowance,
    Stream,
    UnpacksTooLarge,
    decompressed,
    metered,
    opening_of,
)
from reader.corpus.warc import read_warc
from reader.corpus.wikiextractor import read_wikiextractor
from reader.corpus.zim import read_zim

BROKEN_FILE = "broken or truncated file"

_COMPRESSED = re.compile(r"\.(gz|gzip|bz2|xz|zst|zstd)$")
_IN_WACZ = re.compile(r"archive/.*\.warc")
_SUFFIXES = {
    "html": ".html .htm .xhtml .shtml",
    "markdown": ".md .markdown",
    "text": ".txt .text",
    "json": ".jsonl .ndjson .json",
    "csv": ".csv .tsv",
    "parquet": ".parquet .pq",
    "warc": ".warc .wet",
    "zip": ".zip .wacz",
    "pdf": ".pdf",
    "docx": ".docx",
    "tar": ".tar .tgz .tbz2 .txz",
    "zim": ".zim",
}
_FORMAT_OF_SUFFIX = {suffix: name for name, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
# For names that say nothing: WikiExtractor's wiki_00, or a mirrored site's index.php?page=2.
_OPENINGS = {
    "wikiextractor": re.compile(r"\s*<doc id="),
    "pdf": re.compile(r"%PDF-\d"),
    "warc": re.compile(r"WARC/\d"),
    "json": re.compile(r'\s*\{\s*"'),
    "html": re.compile(r"\s*<(?:[!?].*?<)?(?:!doctype html|html|head|body)\b", re.IGNORECASE | re.DOTALL),
}
_DOCUMENT_READERS = {
    "html": pages.read_html,
    "markdown": pages.read_markdown,
    "text": pages.read_text,
    "wikiextractor": read_wikiextractor,
    "warc": read_warc,
}


def read_file(
    file: CorpusFile, text_field: str | None = None, tell: Callable[[int], None] | None = None
) -> Reading:
    """`tell` is told how many of the file's bytes have been read."""
    if not file.is_regular:
        yield Skip(
            file.location, "not a file", "a pipe, a device or a broken link; save a stream to a file first"
        )
        return
    is_web, location = file.location.startswith(("http://", "https://")), file.location
    if is_web and _FORMAT_OF_SUFFIX.get(_suffix(bare := location.partition("?")[0])) not in (None, "html"):
        location = bare  # the query may hold a key, and evidence cites the address
    allowance = Allowance(max(file.size * MAX_EXPANSION, EXPANSION_FLOOR_BYTES))
    try:
        # A web server may not serve ranges, so its file is read as a stream.
        with file.fs.open(file.path, **({"block_size": 0} if is_web else {})) as opened:
            stream = (
                metered(SimpleNamespace(read1=opened.read), allowance)
                if is_web
                else io.BufferedReader(opened, HEAD_BYTES)
            )
            for item in _Reader(text_field, allowance).read(stream, location):
                yield item
                if tell and not opened.closed:
                    tell(opened.tell())
    except UnpacksTooLarge:
        yield Skip(file.location, "too large", f"it unpacks to over {MAX_EXPANSION} times its size")
    except OSError as error:
        yield Skip(file.location, BROKEN_FILE, str(error))


@dataclass(frozen=True)
class _Reader:
    text_field: str | None
    allowance: Allowance
    depth: int = 0

    def read(self, stream: Stream, location: str) -> Reading:
        try:
            yield from self._read_unpacked(decompressed(stream, self.allowance), location)
        except (UnpacksTooLarge, InputError, MemoryError):
            raise
        except Exception as error:  # Each format's library has errors of its own.
            yield Skip(location, BROKEN_FILE, str(error) or type(error).__name__)

    def _read_unpacked(self, stream: Stream, location: str) -> Reading:
        match _format_of(location, stream):
            case None:
                yield Skip(
                    location, "unknown format", "neither its name nor its first bytes show a format of text"
                )
            case "json":
                yield from records.read_json(stream, location, self.text_field)
            case "csv":
                yield from records.read_csv(stream, location, self.text_field)
            case "parquet":
                with _seekable(stream) as file:
                    yield from records.read_parquet(file, location, self.text_field, self.allowance)
            case "pdf":
                with _seekable(stream) as file:
                    yield from read_pdf(file, location)
            case "docx":
                with _seekable(stream) as file, zipfile.ZipFile(file) as archive:
                    self.allowance.spend(sum(entry.file_size for entry in archive.infolist()))
                    yield from read_docx(file, location)
            case "zim":
                yield from read_zim(location)
            case "zip" | "tar" if self.depth == MAX_ARCHIVE_DEPTH:
                yield Skip(location, "too deep", f"archives may nest {MAX_ARCHIVE_DEPTH} deep")
            case "zip":
                with _seekable(stream) as file, zipfile.ZipFile(file) as archive:
                    yield from self._read_zip(archive, location)
            case "tar":
                with tarfile.open(fileobj=stream, mode="r|") as tar:
                    for member in tar:
                        if member.isfile() and not is_hidden(member.name):
                            yield from self._read_member(tar.extractfile(member), location, member.name)
            case name:
                yield from _DOCUMENT_READERS[name](stream, location)

    def _read_zip(self, archive: zipfile.ZipFile, location: str) -> Reading:
        # A WACZ has its pages in WARC files, and lists them again beside those.
        names = archive.namelist()
        is_wacz = "datapackage.json" in names and any(map(_IN_WACZ.match, names))
        for entry in archive.infolist():
            name = entry.filename
            if entry.is_dir() or is_hidden(name) or (is_wacz and not _IN_WACZ.match(name)):
                continue
            try:
                member = archive.open(entry)
            except (RuntimeError, zipfile.BadZipFile) as error:  # a password, an unknown packing, or damage
                yield Skip(_within(location, name), BROKEN_FILE, str(error).replace(repr(entry), name))
            else:
                yield from self._read_member(member, location, name)

    def _read_member(self, member: object, archive: str, name: str) -> Reading:
        inner = replace(self, depth=self.depth + 1)
        return inner.read(metered(member, self.allowance), _within(archive, name))


def _within(archive: str, name: str) -> str:
    return f"{archive}/{name.removeprefix('./')}"


def _suffix(location: str) -> str:
    return PurePosixPath(_COMPRESSED.sub("", location.lower())).suffix


def _format_of(location: str, stream: Stream) -> str | None:
    by_name = _FORMAT_OF_SUFFIX.get(suffix := _suffix(location))
    if by_name not in (None, "text"):
        return by_name
    opening = opening_of(stream)
    by_content = next((name for name, pattern in _OPENINGS.items() if pattern.match(opening)), None)
    is_binary = opening.count("\0") > 1
    return by_content or ("text" if (by_name or not suffix) and not is_binary else None)


@contextmanager
def _seekable(stream: Stream) -> Iterator[IO[bytes]]:
    if stream.seekable():
        yield stream
    else:
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(stream, copy)
            yield copy
