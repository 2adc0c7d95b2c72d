"""Which files have been read already, so that neither growth nor an interruption reads them again."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from xxhash import xxh3_128_hexdigest

from reader.corpus.document import Skip
from reader.corpus.files import CorpusFile
from reader.corpus.reading import BROKEN_FILE
from reader.index.batches import Receipt, Recipe, bundle, cut_batches
from reader.index.layout import Layout
from reader.index.workers import Workers

_ALL = "all.json"
# When changes and removals leave less of a shard in use, its remaining files are read into a new one.
_LEAST_SHARE_IN_USE = 0.25


def read_corpus(
    layout: Layout, recipe: Recipe, files: Sequence[CorpusFile], workers: Workers
) -> tuple[dict[str, Receipt], dict[str, int]]:
    """Cut the new and changed files into batches. Returns every file's receipt, and counts of files."""
    files_by_key = {_key(file, recipe): file for file in files}
    earlier = _load(layout)
    known = _usable(layout, {key: receipt for key, receipt in earlier.items() if key in files_by_key})
    unread = [file for key, file in files_by_key.items() if key not in known]
    read_bundle = partial(_read_bundle, layout, recipe)
    for receipts in workers.map("Reading files", read_bundle, bundle(unread, recipe)):
        known |= receipts
    dropped = {receipt.location for receipt in earlier.values()} - {file.location for file in files}
    counts = {"files": len(files), "files_read": len(unread), "files_dropped": len(dropped)}
    return {key: known[key] for key in files_by_key}, counts


def keep_only(layout: Layout, receipts: dict[str, Receipt]) -> None:
    _save(layout, _ALL, receipts)
    layout.receipts.keep_only([_ALL])


def _read_bundle(layout: Layout, recipe: Recipe, files: list[CorpusFile]) -> dict[str, Receipt]:
    keys = [_key(file, recipe) for file in files]
    receipts = dict(zip(keys, cut_batches(layout, recipe, files), strict=True))
    _save(layout, f"{xxh3_128_hexdigest(' '.join(keys).encode())}.json", receipts)
    return receipts


def _key(file: CorpusFile, recipe: Recipe) -> str:
    return xxh3_128_hexdigest(repr((file.location, file.stamp, recipe)).encode())


def _save(layout: Layout, name: str, receipts: dict[str, Receipt]) -> None:
    # A failure may have been the disk's or the network's, so such a file is tried again next time.
    sound = {
        key: vars(receipt)
        for key, receipt in receipts.items()
        if all(skip.reason != BROKEN_FILE for skip in receipt.skips)
    }
    layout.receipts.write_json(name, sound)


def _load(layout: Layout) -> dict[str, Receipt]:
    # `_ALL` is the oldest, so the others overrule it.
    names = sorted((name for name in layout.receipts.names() if name.endswith(".json")), key=_ALL.__ne__)
    return {
        key: Receipt(saved["location"], saved["parts"], [Skip(*skip) for skip in saved["skips"]])
        for name in names
        for key, saved in layout.receipts.read_json(name).items()
    }


def _usable(layout: Layout, receipts: dict[str, Receipt]) -> dict[str, Receipt]:
    """The receipts whose shards are made or about to be, and are still worth their room."""
    in_use: Counter[str] = Counter()
    for receipt in receipts.values():
        in_use.update({shard: stop - start for shard, start, stop in receipt.parts})

    def is_usable(shard: str) -> bool:
        if not layout.has_shard(shard):
            return layout.batches.has(f"{shard}.parquet")
        documents = (layout.shards / shard).read_arrow("documents", ["digest"])
        return in_use[shard] >= _LEAST_SHARE_IN_USE * len(documents)

    usable = set(filter(is_usable, in_use))
    return {
        key: receipt for key, receipt in receipts.items() if all(part[0] in usable for part in receipt.parts)
    }
