"""Unpacking and reading streams of bytes without ever holding more than one document."""

import bz2
import gzip
import io
import lzma
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from bs4.dammit import EncodingDetector
from w3lib.encoding import html_to_unicode

from ontology.files import plain_text
from ontology.packing import zstd
from reader.corpus.document import MAX_DOCUMENT_BYTES

Stream = io.BufferedReader
HEAD_BYTES = 2**16
_OPENING_BYTES = 2048

_WARC_DICTIONARY = b"\x5d\x2a\x4d\x18"
_LONG_WINDOW: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 31}  # zstd --long=31


def _open_zstd(stream: Stream) -> Any:
    dictionary = None
    if stream.peek(8).startswith(_WARC_DICTIONARY):
        stored = stream.read(min(int.from_bytes(stream.read(8)[4:], "little"), MAX_DOCUMENT_BYTES))
        unpacked = decompressed(io.BufferedReader(io.BytesIO(stored)), Allowance(MAX_DOCUMENT_BYTES))
        dictionary = zstd.ZstdDict(unpacked.read())
    return zstd.open(stream, options=_LONG_WINDOW, zstd_dict=dictionary)


_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ": lzma.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
    b"\x28\xb5\x2f\xfd": _open_zstd,
    # A frame to skip comes first in what pzstd writes, and holds the dictionary of a WARC file.
    **{bytes([first]) + b"\x2a\x4d\x18": _open_zstd for first in range(0x50, 0x60)},
}


class UnpacksTooLarge(Exception):
    pass


@dataclass
class Allowance:
    """How many more bytes one corpus file may unpack to."""

    remaining: int

    def spend(self, size: int) -> None:
        self.remaining -= size
        if self.remaining < 0:
            raise UnpacksTooLarge


class _Metered(io.RawIOBase):
    def __init__(self, source: Any, allowance: Allowance) -> None:
        self._source, self._allowance = source, allowance
        self._position = 0

    def tell(self) -> int:
        return self._position

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        # One read at a time, so that what precedes a truncation is not lost with the error.
        chunk = self._source.read1(len(buffer))
        self._allowance.spend(len(chunk))
        self._position += len(chunk)
        buffer[: len(chunk)] = chunk
        return len(chunk)


def metered(source: Any, allowance: Allowance) -> Stream:
    """What is read from it is spent from the allowance. The source needs only `read1`."""
    return io.BufferedReader(_Metered(source, allowance), HEAD_BYTES)


def decompressed(stream: Stream, allowance: Allowance) -> Stream:
    head = stream.peek(HEAD_BYTES)
    for magic, decompressor in _DECOMPRESSORS.items():
        if head.startswith(magic):
            return metered(decompressor(stream), allowance)
    return stream


def read_whole(stream: Any) -> bytes | None:
    """None if the stream is longer than a document may be."""
    chunks, size = [], 0
    while size <= MAX_DOCUMENT_BYTES and (chunk := stream.read(4 * HEAD_BYTES)):
        chunks.append(chunk)
        size += len(chunk)
    return b"".join(chunks) if size <= MAX_DOCUMENT_BYTES else None


def read_lines(stream: Stream) -> Iterator[str | None]:
    """Each line with its ending, or None in place of one that is longer than a document may be."""
    head = stream.peek(HEAD_BYTES)
    _, encoding = EncodingDetector.strip_byte_order_mark(head)
    is_wide = encoding not in (None, "utf-8")
    # Latin-1 passes bytes through unchanged, so that each line can be decoded by itself.
    text = io.TextIOWrapper(
        stream, encoding if is_wide else "latin-1", "replace", "\n" if b"\n" in head else ""
    )
    while line := text.readline(MAX_DOCUMENT_BYTES):
        if len(line) < MAX_DOCUMENT_BYTES:
            yield line.removeprefix("\ufeff") if is_wide else plain_text(line.encode("latin-1"))
            continue
        while line and not line.endswith(("\n", "\r")):
            line = text.readline(MAX_DOCUMENT_BYTES)
        yield None


def decode_page(content: bytes, content_type: str | None = None) -> str:
    """By the byte order mark, the header or the page's own declaration, as a browser does."""
    return html_to_unicode(content_type, content)[1]


def opening_of(stream: Stream) -> str:
    """The stream's first characters, enough to tell its format by. They stay unread."""
    return decode_page(stream.peek(HEAD_BYTES)[:_OPENING_BYTES], "text/plain; charset=utf-8")
