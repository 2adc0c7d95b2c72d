"""Writing one iteration into the knowledge base."""

from collections.abc import Mapping
from typing import Any

import polars as pl
import xxhash

from ontology.facts import FACT, FACTS
from reader.kb.amendments import restart_present
from reader.kb.candidates import write_candidates
from reader.kb.database import Database
from reader.kb.history import keep_checkpoint
from reader.kb.predicates import digest_ontology
from reader.kb.record import IterationRecord
from reader.text.names import fold

_BY_SUBJECT = ["subject", "predicate", "object"]


def write_iteration(database: Database, record: IterationRecord, meta: Mapping[str, object]) -> None:
    with database.transaction():
        previous = database.last_iteration
        if previous is not None and record.number <= previous:
            raise ValueError(f"Iteration {record.number} cannot follow iteration {previous}.")
        respelled = _write_names(database, record.names)
        if previous is not None:
            keep_checkpoint(database, previous, respelled)
        for key, value in meta.items():
            database.set_meta(key, value)
        database.execute("INSERT INTO iterations VALUES (?)", [record.number])
        database.execute("DELETE FROM micro_reader")
        digest_ontology(database)
        facts = _number_facts(database, record)
        _replace(database, "scores", record.workings.scores.sort(*_BY_SUBJECT, "source"))
        _replace(database, "sums", record.workings.sums.sort(_BY_SUBJECT))
        database.set_meta("terms", record.workings.terms)
        _replace(database, "refusals", record.refusals.sort(_BY_SUBJECT, maintain_order=True))
        _insert(database, "refusals", record.near_misses.with_columns(teaches=False))
        write_candidates(database, record.candidates)
        _replace(database, "aliases", record.aliases)
        _replace(database, "lapses", record.lapses.sort(_BY_SUBJECT))
        _write_beliefs(database, record, facts, previous)
        _write_evidence(database, record, facts)
        _write_patterns(database, record, facts)
        restart_present(database)


def read_frame(database: Database, sql: str, schema: Any) -> pl.DataFrame:
    return pl.DataFrame(database.execute(sql), schema=schema, orient="row")


def read_facts(database: Database) -> pl.DataFrame:
    return read_frame(
        database, "SELECT id, predicate, subject, object FROM facts", {"fact": pl.Int64, **FACTS}
    )


def _insert(
    database: Database, table: str, frame: pl.DataFrame, verb: str = "INSERT", suffix: str = ""
) -> None:
    marks = ", ".join("?" * frame.width)
    sql = f"{verb} INTO {table} ({', '.join(frame.columns)}) VALUES ({marks}) {suffix}"
    database.execute_many(sql, zip(*(column.to_list() for column in frame), strict=True))


def _replace(database: Database, table: str, frame: pl.DataFrame) -> None:
    database.execute(f"DELETE FROM {table}")
    _insert(database, table, frame, "INSERT OR IGNORE")


def _listed_facts(frame: pl.DataFrame, column: str) -> pl.DataFrame:
    """One row for each fact in a column of lists, with the `row` that it came from."""
    lists = frame.select(column).with_row_index("row").filter(pl.col(column).list.len() > 0)
    return lists.explode(column).unnest(column)


def _with_ids(frame: pl.DataFrame, facts: pl.DataFrame) -> pl.DataFrame:
    return frame.join(facts, on=FACT, maintain_order="left")


def _number_facts(database: Database, record: IterationRecord) -> pl.DataFrame:
    known = read_facts(database)
    tables = [
        record.beliefs,
        record.stated,
        record.evidence,
        _listed_facts(record.evidence, "premises"),
        _listed_facts(record.patterns, "supporters"),
    ]
    new = (
        pl.concat(table.select(FACT) for table in tables).join(known, on=FACT, how="anti").unique().sort(FACT)
    )
    first = (database.value("SELECT max(id) FROM facts") or 0) + 1
    new = new.with_row_index("fact", first).cast({"fact": pl.Int64})
    _insert(database, "facts", new.rename({"fact": "id"}))
    return pl.concat([known, new])


def _write_names(database: Database, names: pl.DataFrame) -> list[tuple[str, str]]:
    """Gives the spellings that it replaced."""
    known = dict(database.execute("SELECT key, spelling FROM names"))
    pairs = zip(names["key"].to_list(), names["spelling"].to_list(), strict=True)
    changed = sorted(
        (key, spelling, fold(key)) for key, spelling in pairs if spelling and known.get(key) != spelling
    )
    database.execute_many("INSERT OR REPLACE INTO names VALUES (?, ?, ?)", changed)
    return [(key, known[key]) for key, *_ in changed if key in known]


def _write_beliefs(
    database: Database, record: IterationRecord, facts: pl.DataFrame, previous: int | None
) -> None:
    tables = {
        "beliefs": record.beliefs,
        "stated": record.stated.join(record.beliefs, on=FACT, how="anti"),
        "stated_beneath": record.stated.join(record.beliefs, on=FACT, how="semi"),
    }
    for table, held in tables.items():
        rows = _with_ids(held, facts).select(
            "fact",
            "confidence",
            pl.col("sources").list.join(","),
            promoted="iteration",
            iteration=record.number,
        )
        _insert(database, table, rows.sort("fact"))
    step = {"this": record.number, "previous": previous}
    database.execute(
        """INSERT INTO retractions
        SELECT b.fact, :this, coalesce(a.reason, r.reason, 'no longer proposed'),
            CASE WHEN a.reason IS NULL THEN coalesce(r.detail, '') ELSE '' END
        FROM beliefs b JOIN facts f ON f.id = b.fact
        LEFT JOIN refusals r USING (subject, predicate, object)
        LEFT JOIN amendments a ON a.fact = b.fact AND NOT a.believed
        WHERE b.iteration = :previous
            AND NOT EXISTS (SELECT 1 FROM beliefs WHERE iteration = :this AND fact = b.fact)""",
        step,
    )
    database.execute(
        """INSERT INTO totals
        SELECT :this, predicate, sum(held), sum(new), sum(NOT held), avg(confidence), NULL FROM (
            SELECT fact, 1 AS held, confidence,
                NOT EXISTS (SELECT 1 FROM beliefs WHERE iteration = :previous AND fact = b.fact) AS new
            FROM beliefs b WHERE iteration = :this
            UNION ALL SELECT fact, 0, NULL, 0 FROM retractions WHERE iteration = :this
        ) JOIN facts ON id = fact GROUP BY predicate""",
        step,
    )
    database.execute_many(
        "INSERT INTO totals VALUES (?, ?, 0, 0, 0, NULL, ?3) ON CONFLICT DO UPDATE SET stopped = ?3",
        [(record.number, predicate, why) for predicate, why in record.stopped.items()],
    )


def _write_evidence(database: Database, record: IterationRecord, facts: pl.DataFrame) -> None:
    first = (database.value("SELECT max(id) FROM evidence") or 0) + 1
    evidence = _with_ids(record.evidence, facts).sort("fact", maintain_order=True).with_row_index("id", first)
    database.execute_many(
        "UPDATE evidence SET until = ? WHERE fact = ? AND until IS NULL",
        [(record.number, fact) for fact in evidence["fact"].unique()],
    )
    # A passage is stored once, under a hash of its content, however many facts quote it.
    quoted = ["quotation", "url", "title"]
    hashes = [
        xxhash.xxh3_64_intdigest(repr(passage).encode()) >> 1 if any(passage) else None
        for passage in evidence.select(quoted).iter_rows()
    ]
    evidence = evidence.with_columns(passage=pl.Series(hashes, dtype=pl.Int64), since=record.number)
    passages = evidence.select(*quoted, id="passage").drop_nulls("id").unique("id").sort("id")
    _insert(database, "passages", passages, "INSERT OR IGNORE")
    _insert(
        database,
        "evidence",
        evidence.select("id", "fact", "since", "source", "pattern", "feature", "weight", "passage"),
    )
    premises = _with_ids(_listed_facts(evidence, "premises"), facts).select(
        evidence=pl.col("row") + first, position=pl.int_range(pl.len()).over("row"), premise="fact"
    )
    _insert(database, "premises", premises)


def _write_patterns(database: Database, record: IterationRecord, facts: pl.DataFrame) -> None:
    supporters = (
        _with_ids(_listed_facts(record.patterns, "supporters"), facts)
        .group_by("row")
        .agg(supporters=pl.col("fact").cast(pl.String))
    )
    patterns = (
        record.patterns.drop("supporters")
        .with_row_index("row")
        .join(supporters, on="row", how="left", maintain_order="left")
        .drop("row")
        .with_columns(
            supporters="[" + pl.col("supporters").list.join(",").fill_null("") + "]",
            learned=record.number,
            last_seen=record.number,
        )
        .sort("predicate", "feature", "source", maintain_order=True)
    )
    update = ", ".join(
        f"{column} = excluded.{column}"
        for column in ("pattern", "score", "support", "supporters", "last_seen")
    )
    conflict = f"ON CONFLICT (predicate, feature, source) WHERE dropped IS NULL DO UPDATE SET {update}"
    _insert(database, "patterns", patterns, suffix=conflict)
    database.execute(
        "UPDATE patterns SET dropped = ?1 WHERE dropped IS NULL AND last_seen < ?1", [record.number]
    )
