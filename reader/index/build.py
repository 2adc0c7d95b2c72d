"""Builds an index, or brings one up to date with its corpus."""

import json
import os
from collections import Counter
from collections.abc import Sequence
from functools import partial
from math import ceil
from posixpath import basename, dirname

from xxhash import xxh3_64_hexdigest

from ontology.errors import InputError
from reader.corpus.document import nothing_readable
from reader.corpus.files import CorpusFile, Location, list_files
from reader.index import batches
from reader.index.batches import NOTES_VERSION, Receipt, Recipe, make_shard
from reader.index.claim import claimed
from reader.index.folder import Folder
from reader.index.layout import MANIFEST, SKIPPED, Layout
from reader.index.merge import merge_shards
from reader.index.plan import Merge
from reader.index.receipts import keep_only, read_corpus
from reader.index.selection import Selection, select_documents
from reader.index.store import Index
from reader.index.workers import Progress, Workers, processes_for, start_workers
from reader.text.tagger import load_tagger

_SHARDS_PER_PARTITION = 4


def build_index(
    corpora: Sequence[Location],
    out: Location,
    *,
    workers: int | None = None,
    tagger: str = "builtin",
    scheduler: str | None = None,
    text_field: str | None = None,
    progress: Progress | None = None,
) -> Index:
    """Make `out` the index of `corpora` (files, folders, globs or URLs), reading only what it does not hold.

    `workers` local processes do the work (by default one a core), or the Dask cluster at `scheduler`.
    `progress` is called with a stage's name, its finished tasks and its number of tasks.
    """
    load_tagger(tagger)
    layout = Layout(Folder.at(out))
    files = corpus_files(corpora, layout.root)
    processes = processes_for(files, workers)
    recipe = Recipe(NOTES_VERSION, tagger, text_field, batches.SHARD_BYTES)
    with claimed(layout), start_workers(processes, scheduler, progress) as pool:
        _update(layout, recipe, files, pool)
        return Index.open(out)


def corpus_files(
    corpora: Sequence[Location], *indexes: Folder, in_given_order: bool = False
) -> list[CorpusFile]:
    """Without those inside the `indexes`, or any other."""
    corpora = [corpora] if isinstance(corpora, str | os.PathLike) else corpora
    files = (
        list_files(corpora) if in_given_order else sorted(list_files(corpora), key=lambda file: file.location)
    )
    homes = [Folder(file.fs, dirname(file.path)) for file in files if basename(file.path) == MANIFEST]
    indexes += tuple(home for home in homes if Layout(home).read_manifest())
    inside_an_index = tuple(f"{folder}/" for folder in indexes)
    files = [file for file in files if not file.location.startswith(inside_an_index)]
    if not files:
        given = ", ".join(map(str, corpora))
        raise InputError(f"There are no files to read in {given} (hidden files and indexes are passed over).")
    return files


def _update(layout: Layout, recipe: Recipe, files: list[CorpusFile], workers: Workers) -> None:
    receipts, file_counts = read_corpus(layout, recipe, files, workers)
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
    before = layout.read_manifest() or {}
    is_merged = before.get("tables") == tables and layout.tables.has(tables)
    first_rows = before["first_rows"] if is_merged else _merge(layout, shards, selection, tables, workers)
    with layout.root.writing(SKIPPED) as file:
        file.writelines(f"{json.dumps(skip._asdict())}\n".encode() for skip in skips)
    summary = {
        **file_counts,
        "documents": selection.kept.height,
        "tokens": selection.kept["tokens"].sum(),
        "skipped": dict(Counter(skip.reason for skip in skips).most_common()),
    }
    layout.write_manifest(
        fingerprint=fingerprint,
        tagger=recipe.tagger,
        summary=summary,
        tables=tables,
        first_rows=first_rows,
        shards=shards,
    )
    keep_only(layout, receipts)
    layout.tables.keep_only([tables])
    layout.shards.keep_only(shards)
    layout.batches.clear()
    layout.scratch.clear()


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
    return merge_shards(merge, workers)


def _digest(*parts: str) -> str:
    return xxh3_64_hexdigest("\n".join(parts).encode())
