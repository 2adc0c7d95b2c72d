"""Cuts the corpus into batches named by their content, and turns each batch into a shard."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import polars as pl
from xxhash import xxh3_64, xxh3_128

from reader.corpus.document import Document, Skip, normalised
from reader.corpus.files import CorpusFile
from reader.corpus.reading import read_file
from reader.index.checksums import finish
from reader.index.folder import Folder
from reader.index.layout import GROUP_ROWS, Layout
from reader.index.shard import note_shard
from reader.text.tagger import load_tagger

# Raise this when a release reads or notes documents differently, and old shards are made again.
NOTES_VERSION = 10
# Bytes of text in a shard. They set a worker's memory.
SHARD_BYTES = 12 * 2**20
# Markup takes about this many times less memory than as much text.
_MARKUP_DISCOUNT = 3
_BYTES_PER_TAG = 40
_DOCUMENT_OVERHEAD_BYTES = 200
_BATCH_SCHEMA = pl.Schema(
    {
        "url": pl.Binary,
        "title": pl.Binary,
        "body": pl.Binary,
        "is_html": pl.Boolean,
        "fields": pl.Binary,
        "digest": pl.UInt64,
    }
)


@dataclass(frozen=True)
class Recipe:
    """Everything but the documents that decides what a shard holds."""

    version: int
    tagger: str
    text_field: str | None
    shard_bytes: int

    @property
    def notes(self) -> str:
        """Shards can be merged if they agree in this."""
        return f"{self.version} {self.tagger}"


@dataclass
class Receipt:
    """Where one version of one file went: rows `start` to `stop` of some shards."""

    location: str
    parts: list[tuple[str, int, int]] = field(default_factory=list)
    skips: list[Skip] = field(default_factory=list)
    notes: str = ""

    @property
    def documents(self) -> int:
        return sum(stop - start for _, start, stop in self.parts)


def bundle(files: Sequence[CorpusFile], recipe: Recipe) -> Iterator[list[CorpusFile]]:
    """Group small files so that they share shards."""
    group: list[CorpusFile] = []
    size = 0
    for file in files:
        if group and size + file.size > recipe.shard_bytes:
            yield group
            group, size = [], 0
        group.append(file)
        size += file.size + _DOCUMENT_OVERHEAD_BYTES
    if group:
        yield group


def cut_batches(layout: Layout, recipe: Recipe, files: Sequence[CorpusFile]) -> list[Receipt]:
    receipts = [Receipt(file.location, notes=recipe.notes) for file in files]
    batch = _Batch(layout, recipe)
    for file, receipt in zip(files, receipts, strict=True):
        for item in read_file(file, recipe.text_field):
            if isinstance(item, Skip):
                receipt.skips.append(item)
                continue
            weight = _weight(item)
            if batch.size + weight > recipe.shard_bytes:
                batch.save()
                batch = _Batch(layout, recipe)
            batch.add(item, receipt)
            batch.size += weight
    batch.save()
    return receipts


def _weight(document: Document) -> int:
    """About how many bytes of plain text would take as much memory to note."""
    size = len(document.body)
    if document.is_html:
        size = max(size // _MARKUP_DISCOUNT, size - _BYTES_PER_TAG * document.body.count("<"))
    return size + len(document.fields) + _DOCUMENT_OVERHEAD_BYTES


class _Batch:
    def __init__(self, layout: Layout, recipe: Recipe) -> None:
        self.size = 0
        self._layout = layout
        self._key = xxh3_128(recipe.notes.encode())
        self._rows: list[tuple[bytes, bytes, bytes, bool, bytes, int]] = []
        self._starts: list[tuple[Receipt, int]] = []

    def add(self, document: Document, receipt: Receipt) -> None:
        if not self._starts or self._starts[-1][0] is not receipt:
            self._starts.append((receipt, len(self._rows)))
        url = document.url.encode(errors="replace")
        title, body = normalised(" ".join(document.title.split())), normalised(document.body)
        digest = xxh3_64(title + b"\n", seed=document.is_html)
        digest.update(body)
        fields = document.fields.encode()
        if not body:  # with a text, other ids and dates would hide that it is a copy
            digest.update(fields)
        self._key.update(digest.digest() + url + b"\0" + fields)
        self._rows.append((url, title, body, document.is_html, fields, digest.intdigest()))

    def save(self) -> None:
        if not self._rows:
            return
        key = self._key.hexdigest()
        stops = [start for _, start in self._starts[1:]] + [len(self._rows)]
        for (receipt, start), stop in zip(self._starts, stops, strict=True):
            receipt.parts.append((key, start, stop))
        if not self._layout.has_shard(key):
            self._layout.batches.write_table(key, pl.DataFrame(self._rows, _BATCH_SCHEMA, orient="row"))


def make_shard(layout: Layout, recipe: Recipe, key: str) -> None:
    if not layout.has_shard(key):
        batch = layout.batches.read_table(key).cast({pl.Binary: pl.String})
        _save_shard(layout.shards / key, note_shard(batch, load_tagger(recipe.tagger)))
    layout.batches.remove(f"{key}.parquet")


def _save_shard(folder: Folder, tables: dict[str, pl.DataFrame]) -> None:
    for name, table in tables.items():
        folder.write_table(name, table, packed=True, group_rows=GROUP_ROWS.get(name))
    finish(folder)
