"""What each iteration replaced of the one before, so that the past can be shown and returned to."""

import json
import zlib
from typing import Any

from reader.kb.amendments import restart_present
from reader.kb.database import Database
from reader.kb.predicates import digest_ontology

_WHOLE_TABLES = ("meta", "refusals", "lapses", "aliases")
_PATTERNS = "SELECT id, pattern, score, support, supporters FROM patterns WHERE dropped IS NULL"


def keep_checkpoint(database: Database, iteration: int, respelled: list[tuple[str, str]]) -> None:
    """Before the next iteration is written. `respelled` has the spellings that it will change."""
    parts = {table: database.execute(f"SELECT * FROM {table}") for table in _WHOLE_TABLES}
    for part, rows in (parts | {"patterns": database.execute(_PATTERNS), "names": respelled}).items():
        write_part(database, iteration, part, rows)


def write_part(database: Database, iteration: int, part: str, rows: list[Any]) -> None:
    content = zlib.compress(json.dumps(rows).encode(), 1)
    database.execute("INSERT OR REPLACE INTO checkpoints VALUES (?, ?, ?)", [iteration, part, content])


def recalled(database: Database, iteration: int, part: str) -> list[Any] | None:
    """None for the last iteration, and for those that release 0.1.0 went on from."""
    content = database.value(
        "SELECT content FROM checkpoints WHERE (iteration, part) = (?, ?)", [iteration, part]
    )
    return json.loads(zlib.decompress(content)) if content else None


def cut_back(database: Database, iteration: int) -> None:
    """Remove the later iterations, and restore what they replaced. The verdicts stay."""
    for later in range(database.last_iteration or 0, iteration, -1):
        respelled = recalled(database, later - 1, "names") or ()
        database.execute_many("UPDATE names SET spelling = ?2 WHERE key = ?1", respelled)
    for statement in _CUT_BACK.split(";"):
        database.execute(statement, {"to": iteration})
    for table in _WHOLE_TABLES:
        rows = recalled(database, iteration, table)
        if rows is not None or table != "meta":
            database.execute(f"DELETE FROM {table}")
        for row in rows or ():
            database.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)
    database.execute_many(
        "UPDATE patterns SET pattern = ?2, score = ?3, support = ?4, supporters = ?5 WHERE id = ?1",
        recalled(database, iteration, "patterns") or (),
    )
    database.execute("DELETE FROM checkpoints WHERE iteration >= ?", [iteration])
    database.set_meta("digested ontology", None)
    digest_ontology(database)
    restart_present(database)


_CUT_BACK = """
    DELETE FROM iterations WHERE number > :to;
    DELETE FROM beliefs WHERE iteration > :to;
    DELETE FROM stated WHERE iteration > :to;
    DELETE FROM stated_beneath WHERE iteration > :to;
    DELETE FROM retractions WHERE iteration > :to;
    DELETE FROM totals WHERE iteration > :to;
    DELETE FROM premises WHERE evidence IN (SELECT id FROM evidence WHERE since > :to);
    DELETE FROM evidence WHERE since > :to;
    UPDATE evidence SET until = NULL WHERE until > :to;
    DELETE FROM passages WHERE id NOT IN (SELECT passage FROM evidence WHERE passage IS NOT NULL);
    DELETE FROM patterns WHERE learned > :to;
    UPDATE patterns SET dropped = NULL, last_seen = :to WHERE dropped IS NULL OR dropped > :to;
    UPDATE verdicts SET after = max(:to, 0) WHERE after > :to;
    DELETE FROM sums;
    DELETE FROM scores;
    DELETE FROM candidates;
    DELETE FROM micro_reader
"""
