"""Every refused candidate of the iteration that a `run` ended with: its scores, and where its evidence is.

They are ten times as many as the beliefs and seldom asked for, so they lie in compressed buckets of JSON
lines, by their subjects as people may type them.
"""

import json
import zlib
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from ontology.fact import Fact
from reader.kb.database import Database, Row
from reader.text.names import fold

if TYPE_CHECKING:
    import polars as pl

_ROWS_PER_BUCKET = 200
_BUCKETS_AT_ONCE = 1000  # to bound memory


def write_candidates(database: Database, candidates: "pl.DataFrame | None") -> None:
    """CANDIDATES, or None if they are not kept."""
    import polars as pl

    from ontology.arrays import compacted
    from ontology.blocks import blocks

    database.execute("DELETE FROM candidates")
    if candidates is None:
        return
    count = candidates.height // _ROWS_PER_BUCKET + 1
    subjects = candidates["subject"].unique()
    buckets = pl.Series([_bucket(fold(subject), count) for subject in subjects], dtype=pl.Int64)
    bucket = pl.col("subject").replace_strict(subjects, buckets, return_dtype=pl.Int64)
    numbers = candidates.select(bucket).to_series()
    for own in blocks(count, _BUCKETS_AT_ONCE):
        is_inside = numbers.is_between(own.start, own.stop, "left")
        rows = compacted(candidates.filter(is_inside)).with_columns(bucket=numbers.filter(is_inside))
        # Of names that match alike, the first is taken.
        rows = rows.sort(-pl.col("confidence"), *Fact._fields)
        parts = rows.partition_by("bucket", as_dict=True, include_key=False)
        for number in range(own.start, own.stop):
            lines = parts.get((number,), candidates.clear()).write_ndjson().encode()
            database.execute("INSERT INTO candidates VALUES (?, ?)", [number, zlib.compress(lines, 1)])


def are_all_kept(database: Database) -> bool:
    return database.value("SELECT max(bucket) FROM candidates") is not None


def candidates_like(database: Database, folded: str) -> dict[Fact, Row]:
    """Those whose subjects fold so."""
    rows = _rows(database, [folded])
    return {fact: row for fact, row in rows if fold(fact.subject) == folded}


def candidates_among(database: Database, facts: Iterable[Fact]) -> dict[Fact, Row]:
    wanted = set(facts)
    return {
        fact: row for fact, row in _rows(database, {fold(own.subject) for own in wanted}) if fact in wanted
    }


def _rows(database: Database, folded: Iterable[str]) -> Iterator[tuple[Fact, Row]]:
    """All of the buckets that hold these subjects."""
    if (last := database.value("SELECT max(bucket) FROM candidates")) is None:
        return
    for bucket in sorted({_bucket(subject, last + 1) for subject in folded}):
        content = database.value("SELECT content FROM candidates WHERE bucket = ?", [bucket])
        for row in map(json.loads, zlib.decompress(content).splitlines()):
            yield Fact(*map(row.pop, Fact._fields)), row


def _bucket(folded: str, count: int) -> int:
    return zlib.crc32(folded.encode(errors="replace")) % count
