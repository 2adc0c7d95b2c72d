"""Builds an index, or brings one up to date with its corpus."""

import json
import os
from collections import Counter
from collections.abc import Sequence
from functools import partial
from math import ceil
from posixpath import basename, dirname
from typing import Any

from xxhash import xxh3_64_hexdigest

from ontology.errors import InputError
from reader.corpus.document import nothing_readable
from reader.corpus.files import CorpusFile, Location, lasting_name, list_files
from reader.index import batches
from reader.index.batches import NOTES_VERSION, Receipt, Recipe, make_shard
from reader.index.checksums import finish, is_sound
from reader.index.claim import claimed
from reader.index.folder import Folder
from reader.index.layout import SKIPPED, Layout
from reader.index.losses import check_keepable, check_loss, cut_short, out_of_reach
from reader.index.merge import merge_shards
from reader.index.plan import Merge
from reader.index.readers import retire, sweep
from reader.index.receipts import Receipts, keep_only, published, read_corpus
from reader.index.selection import Selection, select_documents
from reader.index.store import STORED_TABLES, Index
from reader.index.workers import Progress, Workers, processes_for, start_workers
from reader.output.inputs import MANIFEST
from reader.text.tagger import load_tagger

_SHARDS_PER_PARTITION = 4


def build_index(
    corpora: Sequence[Location],
    out: Location,
    *,
    workers: int | None = None,
    tagger: str | None = None,
    scheduler: str | None = None,
    text_field: str | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> Index:
    """Make `out` the index of `corpora` (files, folders, globs or URLs), reading only what it does not hold.

    `workers` local processes do the work (by default one a core), or the Dask cluster at `scheduler`.
    An index remembers its `tagger` and `text_field`. `force` lets it lose unreadable files, or much else.
    `progress` is called with a stage's name, its finished tasks and its number of tasks.
    """
    layout = Layout(Folder.at(out))
    remembered = layout.read_manifest() or {}
    tagger = tagger or remembered.get("tagger", "builtin")
    text_field = remembered.get("text_field") if text_field is None else text_field or None
    load_tagger(tagger)
    corpora = [corpora] if isinstance(corpora, str | os.PathLike) else corpora
    files = corpus_files(corpora, layout.root)
    processes = processes_for(files, workers)
    recipe = Recipe(NOTES_VERSION, tagger, text_field, batches.SHARD_BYTES)
    with claimed(layout), start_workers(processes, scheduler, progress) as pool:
        _update(layout, recipe, [*map(lasting_name, corpora)], files, pool, force)
        return Index.open(out)


def corpus_files(
    corpora: Sequence[Location], *indexes: Folder, in_given_order: bool = False
) -> list[CorpusFile]:
    """The files of the corpora, but none inside the `indexes` or inside an index that is among them."""
    files = (
        list_files(corpora) if in_given_order else sorted(list_files(corpora), key=lambda file: file.location)
    )
    homes = [Folder(file.fs, dirname(file.path)) for file in files if basename(file.path) == MANIFEST]
    indexes += tuple(home for home in homes if Layout(home).read_manifest() is not None)
    inside_an_index = tuple(f"{folder}/" for folder in indexes)
    files = [file for file in files if not file.location.startswith(inside_an_index)]
    if not files:
        given = ", ".join(map(str, corpora))
        raise InputError(
            f"There are no files to read in {given} (hidden files, runs and indexes are passed over)."
        )
    return files


def _update(
    layout: Layout, recipe: Recipe, corpora: list[str], files: list[CorpusFile], workers: Workers, force: bool
) -> None:
    before = layout.read_manifest() or {}
    repaired = _drop_damaged_shards(layout)
    receipts, file_counts = _read(layout, recipe, corpora, files, workers, force)
    skips = [skip for receipt in receipts.values() for skip in receipt.skips]
    shards = _make_shards(layout, recipe, list(receipts.values()), workers)
    if not shards:
        raise nothing_readable(skips)
    selection = select_documents(layout, shards, receipts.values())
    skips = sorted(skips + selection.skips)
    if selection.kept.is_empty():
        raise nothing_readable(skips)
    fingerprint = _digest(str(recipe.version), recipe.tagger, selection.kept.write_csv())
    tables = _digest(fingerprint, *shards, selection.numbers.write_csv())
    is_merged = before.get("tables") == tables
    if is_merged and not all(is_sound(layout.tables / tables / name) for name in STORED_TABLES):
        is_merged, repaired = False, repaired + 1
    first_rows = before["first_rows"] if is_merged else _merge(layout, shards, selection, tables, workers)
    with layout.root.writing(SKIPPED) as file:
        file.writelines(f"{json.dumps(skip._asdict())}\n".encode() for skip in skips)
    summary = {
        **file_counts,
        "repaired": repaired,
        "documents": selection.kept.height,
        "tokens": selection.kept["tokens"].sum(),
        "skipped": dict(Counter(skip.reason for skip in skips).most_common()),
    }
    manifest = {
        "fingerprint": fingerprint,
        "tagger": recipe.tagger,
        "text_field": recipe.text_field,
        "corpora": corpora,
        "folder": str(layout.root),
        "summary": summary,
        "tables": tables,
        "first_rows": first_rows,
        "shards": shards,
    }
    retire(layout, before, tables)
    layout.write_manifest(**manifest)
    keep_only(layout, receipts)
    sweep(layout, manifest, before.get("tables"))
    layout.batches.clear()
    layout.scratch.clear()


def _drop_damaged_shards(layout: Layout) -> int:
    damaged = [
        key for key in layout.shards.names() if layout.has_shard(key) and not is_sound(layout.shards / key)
    ]
    for key in damaged:
        layout.shards.remove(key)
    return len(damaged)


def _read(
    layout: Layout, recipe: Recipe, corpora: list[str], files: list[CorpusFile], workers: Workers, force: bool
) -> tuple[Receipts, dict[str, Any]]:
    """The receipts of all that the index is to hold, and the summary's counts of files."""
    earlier = published(layout)
    kept = {} if force else out_of_reach(earlier, files, corpora)
    receipts, read = read_corpus(layout, recipe, files, kept.values(), workers)
    kept |= {} if force else cut_short(earlier, receipts)
    check_keepable(layout, recipe, kept.values())
    unreadable = sorted(receipt.location for receipt in kept.values())
    superseded = set(unreadable)
    receipts = {key: own for key, own in receipts.items() if own.location not in superseded} | kept
    if not force and any(receipt.parts for receipt in receipts.values()):
        check_loss(layout, earlier, receipts)
    dropped = {own.location for own in earlier.values()} - {own.location for own in receipts.values()}
    counts = {"files": len(receipts), "files_read": read, "files_dropped": len(dropped)}
    return receipts, counts | {"files_unreadable": unreadable}


def _make_shards(layout: Layout, recipe: Recipe, receipts: list[Receipt], workers: Workers) -> list[str]:
    shards = sorted({key for receipt in receipts for key, _, _ in receipt.parts})
    missing = [key for key in shards if not layout.has_shard(key)]
    # Large batches first, so that no worker is left alone with one at the end.
    missing.sort(key=lambda key: -layout.batches.fs.size(layout.batches.file(f"{key}.parquet")))
    workers.map("Tagging", partial(make_shard, layout, recipe), missing)
    return shards


def _merge(
    layout: Layout, shards: list[str], selection: Selection, tables: str, workers: Workers
) -> dict[str, list[int]]:
    layout.scratch.clear()
    partitions = ceil(len(shards) / _SHARDS_PER_PARTITION)
    folders = [layout.shards / key for key in shards]
    merge = Merge(folders, partitions, selection.kept.height, layout.scratch / tables, layout.tables / tables)
    merge.numbering.send("documents", 0, selection.numbers, selection.numbers["shard"])
    first_rows = merge_shards(merge, workers)
    for name in STORED_TABLES:
        finish(merge.tables / name)
    return first_rows


def _digest(*parts: str) -> str:
    return xxh3_64_hexdigest("\n".join(parts).encode())
