"""Annotates a corpus into a JSON Lines file."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from reader.annotation.batches import annotated, batches_of
from reader.annotation.current import current_reader
from reader.corpus.document import Document, Skip, nothing_readable
from reader.corpus.files import CorpusFile, Location, lasting_name
from reader.corpus.reading import read_file
from reader.index.build import corpus_files
from reader.index.workers import Progress, processes_for, start_workers
from reader.micro.reader import MicroReader
from reader.output.files import check_out, write_out
from reader.output.paths import without_folders

_PERCENT = 100
_MOST_SKIPS_KEPT = 1000


@dataclass
class Summary:
    documents: int = 0
    entities: int = 0
    relations: int = 0
    unread: Counter[str] = field(default_factory=Counter)
    """Documents that have a line, but no annotation, by the reason."""
    skipped: Counter[str] = field(default_factory=Counter)
    """Files and records that are no document, and have no line."""


def annotate_corpus(
    run: str | Path,
    corpora: Sequence[Location],
    out: str | Path,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    text_field: str | None = None,
    progress: Progress | None = None,
) -> Summary:
    """Write a line for each document of `corpora`, in their order. The options are those of `build_index`."""
    corpora = [corpora] if isinstance(corpora, str | Path) else corpora
    files, summary, skips = corpus_files(corpora, in_given_order=True), Summary(), list[Skip]()
    processes = processes_for(files, workers)
    check_out(out := Path(out), [*(file.location for file in files), run, *map(str, corpora)])
    reader, shown = current_reader(run), without_folders(map(lasting_name, corpora))

    def documents() -> Iterator[Document]:
        for item in _read(files, text_field, progress if processes or scheduler else None):
            if isinstance(item, Document):
                yield item._replace(url=shown(item.url) or "")
            else:
                summary.skipped[item.reason] += 1
                skips.extend([item][: _MOST_SKIPS_KEPT - len(skips)])

    def lines() -> Iterator[bytes]:
        with start_workers(processes, scheduler, None) as pool:
            for content, counts in pool.stream(_lines, reader, batches_of(documents(), reader)):
                summary.documents += counts.height
                summary.entities += int(counts["entities"].sum())
                summary.relations += int(counts["relations"].sum())
                summary.unread.update(counts["unread"].drop_nulls())
                yield content
        if not summary.documents:
            raise nothing_readable(skips)

    write_out(out, lines())
    return summary


def _read(
    files: list[CorpusFile], text_field: str | None, progress: Progress | None
) -> Iterator[Document | Skip]:
    total, earlier, told = max(sum(file.size for file in files), 1), 0, -1

    def tell(position: int) -> None:
        nonlocal told
        while progress and told < min(_PERCENT * (earlier + position) // total, _PERCENT):
            told += 1
            progress("Annotating", told, _PERCENT)

    for file in files:
        yield from read_file(file, text_field, tell)
        earlier += file.size
        tell(0)


def _lines(reader: MicroReader, batch: pl.DataFrame) -> tuple[bytes, pl.DataFrame]:
    rows = annotated(reader, batch)
    counts = rows.select("unread", pl.col("entities", "relations").list.len())
    return rows.drop("unread").write_ndjson().encode(), counts
