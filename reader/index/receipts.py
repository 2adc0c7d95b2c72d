"""Which files have been read already, so that neither growth nor an interruption reads them again."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import partial

import polars as pl
from pyarrow import ArrowException
from xxhash import xxh3_128_hexdigest

from reader.corpus.document import Skip
from reader.corpus.files import CorpusFile
from reader.corpus.reading import BROKEN_FILE
from reader.index.batches import Receipt, Recipe, bundle, cut_batches
from reader.index.layout import Layout
from reader.index.workers import Workers

_ALL = "all.json"

Receipts = dict[str, Receipt]
"""By a hash of the file's location and version, and the recipe."""


def published(layout: Layout) -> Receipts:
    """The receipts of the last update that ended."""
    return _load(layout, _ALL)


def read_corpus(
    layout: Layout, recipe: Recipe, files: Sequence[CorpusFile], kept: Collection[Receipt], workers: Workers
) -> tuple[Receipts, int]:
    """Cut into batches the files that no shard holds. Gives every file's receipt, and how many were read.

    `kept` are the receipts of other files that stay in the index.
    """
    files_by_key = {_key(file, recipe): file for file in files}
    # `_ALL` is the oldest, so the others overrule it.
    names = sorted((name for name in layout.receipts.names() if name.endswith(".json")), key=_ALL.__ne__)
    saved = {key: receipt for name in names for key, receipt in _load(layout, name).items()}
    # A failure may have been the disk's or the network's, so such a file is tried again.
    known = {key: saved[key] for key in files_by_key if key in saved and not is_broken(saved[key])}
    usable = _usable_shards(layout, [*known.values(), *kept])
    known = {key: own for key, own in known.items() if all(part[0] in usable for part in own.parts)}
    unread = [file for key, file in files_by_key.items() if key not in known]
    read_bundle = partial(_read_bundle, layout, recipe)
    for receipts in workers.map("Reading files", read_bundle, bundle(unread, recipe)):
        known |= receipts
    return {key: known[key] for key in files_by_key}, len(unread)


def is_broken(receipt: Receipt) -> bool:
    return any(skip.reason == BROKEN_FILE for skip in receipt.skips)


def keep_only(layout: Layout, receipts: Receipts) -> None:
    _save(layout, _ALL, receipts)
    layout.receipts.keep_only([_ALL])


def documents_in(layout: Layout, shard: str) -> pl.DataFrame | None:
    """The `url` and `digest` of each, if the shard is made or about to be."""
    for folder, table in ((layout.shards / shard, "documents"), (layout.batches, shard)):
        with suppress(OSError, ArrowException):
            return folder.read_table(table, ["url", "digest"]).cast({"url": pl.String})
    return None


def _read_bundle(layout: Layout, recipe: Recipe, files: list[CorpusFile]) -> Receipts:
    keys = [_key(file, recipe) for file in files]
    receipts = dict(zip(keys, cut_batches(layout, recipe, files), strict=True))
    _save(layout, f"{xxh3_128_hexdigest(' '.join(keys).encode())}.json", receipts)
    return receipts


def _key(file: CorpusFile, recipe: Recipe) -> str:
    return xxh3_128_hexdigest(repr((file.location, file.stamp, recipe)).encode())


def _save(layout: Layout, name: str, receipts: Receipts) -> None:
    layout.receipts.write_json(name, {key: vars(receipt) for key, receipt in receipts.items()})


def _load(layout: Layout, name: str) -> Receipts:
    """If they are damaged, their files are read again."""
    with suppress(FileNotFoundError, ValueError, TypeError, KeyError, AttributeError):
        return {
            key: Receipt(**saved | {"skips": [Skip(*skip) for skip in saved["skips"]]})
            for key, saved in layout.receipts.read_json(name).items()
        }
    return {}


def _usable_shards(layout: Layout, receipts: list[Receipt]) -> set[str]:
    """Those that hold nothing but these files. The others are made again, so that removed text leaves."""
    in_use: dict[str, set[tuple[int, int]]] = defaultdict(set)
    for receipt in receipts:
        for shard, start, stop in receipt.parts:
            in_use[shard].add((start, stop))
    return {
        shard
        for shard, ranges in in_use.items()
        if (layout.has_shard(shard) or layout.batches.has(f"{shard}.parquet"))
        and (documents := documents_in(layout, shard)) is not None
        and sum(stop - start for start, stop in ranges) == documents.height
    }
