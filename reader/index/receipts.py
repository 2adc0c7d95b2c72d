"""Which files have been read already, so that neither growth nor an interruption reads them again."""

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


def read_corpus(
    layout: Layout, recipe: Recipe, files: Sequence[CorpusFile], workers: Workers
) -> tuple[dict[str, Receipt], int]:
    """Cut the new and changed files into batches. Returns every file's receipt, and how many were read."""
    known = _usable_receipts(layout)
    unread = [file for file in files if _key(file, recipe) not in known]
    for receipts in workers.map(
        "Reading files", partial(_read_bundle, layout, recipe), bundle(unread, recipe)
    ):
        known |= receipts
    keys = (_key(file, recipe) for file in files)
    return {key: known[key] for key in keys}, len(unread)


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


def _usable_receipts(layout: Layout) -> dict[str, Receipt]:
    at_hand = {name.removesuffix(".parquet") for name in layout.batches.names()}
    at_hand.update(filter(layout.has_shard, layout.shards.names()))
    return {
        key: Receipt(saved["parts"], [Skip(*skip) for skip in saved["skips"]])
        for name in layout.receipts.names()
        if name.endswith(".json")
        for key, saved in layout.receipts.read_json(name).items()
        if all(shard in at_hand for shard, _, _ in saved["parts"])
    }
