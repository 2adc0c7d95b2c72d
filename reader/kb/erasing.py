"""Erases from a run's history the text that has left its corpus."""

import json
from collections.abc import Iterable

import polars as pl

from ontology.errors import InputError
from reader.index.store import Index
from reader.kb.amendments import restart_present
from reader.kb.candidates import write_candidates
from reader.kb.database import NOW, PROPOSALS
from reader.kb.history import recalled, write_part
from reader.kb.recording import read_frame
from reader.kb.store import Store

_GIVEN = "(SELECT value FROM json_each(:given))"
_GONE = f"(SELECT id FROM facts WHERE subject IN {_GIVEN} OR object IN {_GIVEN})"
_CITING = f"(SELECT id FROM evidence WHERE passage IN {_GIVEN})"
_PASSAGES = f"""
    DELETE FROM patterns WHERE (predicate, feature) IN (
        SELECT predicate, feature FROM evidence e JOIN facts f ON f.id = fact
        GROUP BY predicate, feature HAVING min(e.id IN {_CITING}));
    DELETE FROM premises WHERE evidence IN {_CITING};
    DELETE FROM evidence WHERE passage IN {_GIVEN};
    DELETE FROM passages WHERE id IN {_GIVEN}
"""
_NAMES = f"""
    DELETE FROM beliefs WHERE fact IN {_GONE};
    DELETE FROM stated WHERE fact IN {_GONE};
    DELETE FROM stated_beneath WHERE fact IN {_GONE};
    DELETE FROM retractions WHERE fact IN {_GONE};
    DELETE FROM skips WHERE fact IN {_GONE};
    DELETE FROM evidence WHERE fact IN {_GONE}
        OR id IN (SELECT evidence FROM premises WHERE premise IN {_GONE});
    DELETE FROM premises WHERE evidence NOT IN (SELECT id FROM evidence);
    DELETE FROM passages WHERE id NOT IN (SELECT passage FROM evidence WHERE passage IS NOT NULL);
    DELETE FROM facts WHERE id IN {_GONE};
    UPDATE patterns SET supporters = (SELECT json_group_array(value) FROM json_each(supporters)
        WHERE value IN (SELECT id FROM facts));
    DELETE FROM names WHERE key IN {_GIVEN}
"""
# Where a name or an address may stand inside other text, and what is done to a row that has one.
_MENTIONS = {
    ("retractions", "detail"): "UPDATE retractions SET detail = ''",
    ("totals", "stopped"): "UPDATE totals SET stopped = NULL",
    **{(table, "subject || ' ' || object"): f"DELETE FROM {table}" for table in ("sums", "scores", "lapses")},
    ("refusals", "subject || ' ' || object || ' ' || detail"): "DELETE FROM refusals",
    ("patterns", "iif(dropped, pattern, '')"): "DELETE FROM patterns",
    ("evidence", "iif(until, pattern, '')"): "DELETE FROM evidence",
}


def erase_removed(store: Store) -> dict[str, int]:
    """Gives the numbers of quotations and names. A name stays if the present or a verdict has it."""
    with store.writing():
        store.snapshot(None)
        if (index := store.index) is None:
            raise InputError(
                "The run's index is gone, or has changed since the last iteration. Repeat your "
                "`macroreader run` command, so that the beliefs follow the corpus, and then erase."
            )
        store.execute("PRAGMA secure_delete = ON")
        with store.transaction():
            _erase_proposals(store)
            passages, names = _removed_passages(store, index), _removed_names(store, index)
            if passages.is_empty() and not names:
                return {"quotations": 0, "names": 0}
            _execute(store, _PASSAGES, passages["id"])
            _execute(store, _NAMES, names)
            gone = [*names, *passages.filter("is_dropped")["url"].unique()]
            _erase_mentions(store, gone)
            _erase_from_checkpoints(store, index, gone)
            write_candidates(store, None)  # the retracted are among them
            restart_present(store)
        store.execute("VACUUM")
    return {"quotations": passages.height, "names": len(names)}


def _erase_proposals(store: Store) -> None:
    """All of them, in the checkpoints too: their examples may be text that no fact quotes."""
    store.set_meta(PROPOSALS, None)
    for (iteration,) in store.execute("SELECT iteration FROM checkpoints WHERE part = 'meta'"):
        meta = dict(recalled(store, iteration, "meta") or ())
        if meta.pop(PROPOSALS, None):
            write_part(store, iteration, "meta", list(meta.items()))


def _execute(store: Store, statements: str, given: Iterable[object]) -> None:
    for statement in statements.split(";"):
        store.execute(statement, {"given": json.dumps([*given])})


def _lacking(index: Index, table: str, column: str, texts: pl.Series) -> pl.Series:
    wanted = pl.col(column).is_in(texts.drop_nulls().implode())
    found = index.table(table).select(column).filter(wanted).collect(engine="streaming")[column]
    return ~texts.is_in(found.implode()).fill_null(True)


def _removed_passages(store: Store, index: Index) -> pl.DataFrame:
    """`id`, `url`, and whether the whole document `is_dropped`."""
    schema = {"id": pl.Int64, **dict.fromkeys(("quotation", "url", "title"), pl.String)}
    rows = read_frame(store, f"SELECT {', '.join(schema)} FROM passages", schema)
    rows = rows.with_columns(is_dropped=_lacking(index, "documents", "url", rows["url"]))
    # A site wrapper puts its quotation together, so the index never has it.
    sql = f"""SELECT passage FROM evidence WHERE until IS NULL AND feature LIKE '%site=%' AND fact IN
        (SELECT fact FROM beliefs WHERE iteration = {NOW}
        UNION SELECT fact FROM stated WHERE iteration = {NOW})"""
    is_edited = _lacking(index, "passages", "text", rows["quotation"])
    is_edited &= ~rows["id"].is_in([passage for (passage,) in store.execute(sql)])
    return rows.filter(
        pl.col("is_dropped") | is_edited | _lacking(index, "documents", "title", rows["title"])
    )


def _removed_names(store: Store, index: Index) -> list[str]:
    held = (
        f"SELECT fact FROM {table} WHERE iteration IN ({NOW}, {store.last_iteration})"
        for table in ("beliefs", "stated")
    )
    facts = f"""WITH kept AS (SELECT subject, object FROM verdicts UNION ALL SELECT alias, key FROM aliases
        UNION ALL SELECT subject, object FROM facts WHERE id IN ({" UNION ALL ".join(held)}
            UNION ALL SELECT fact FROM beliefs WHERE sources = 'seed'))"""
    sql = f"{facts} SELECT key FROM names EXCEPT SELECT subject FROM kept EXCEPT SELECT object FROM kept"
    keys = read_frame(store, sql, {"key": pl.String})["key"]
    for table, column in (("names", "key"), ("link_forms", "key"), ("cells", "key")):
        keys = keys.filter(_lacking(index, table, column, keys))
    return keys.to_list()


def _holding(texts: Iterable[str | None], gone: list[str]) -> pl.Series:
    """Whether each has any of those as whole words."""

    def spaced(column: Iterable[str | None]) -> pl.Series:
        return (
            " " + pl.Series([*column], dtype=pl.String).str.replace_all(r"\W+", " ").str.strip_chars() + " "
        )

    return spaced(texts).str.contains_any(spaced(gone).to_list()).fill_null(False)


def _erase_mentions(store: Store, gone: list[str]) -> None:
    for (table, text), action in _MENTIONS.items():
        texts = pl.Series(
            [own for (own,) in store.execute(f"SELECT DISTINCT {text} FROM {table}")], dtype=pl.String
        )
        _execute(store, f"{action} WHERE {text} IN {_GIVEN}", texts.filter(_holding(texts, gone)))
    store.execute("DELETE FROM premises WHERE evidence NOT IN (SELECT id FROM evidence)")


def _erase_from_checkpoints(store: Store, index: Index, gone: list[str]) -> None:
    patterns, facts = (
        {row for (row,) in store.execute(f"SELECT id FROM {table}")} for table in ("patterns", "facts")
    )
    for iteration, part in store.execute("SELECT iteration, part FROM checkpoints WHERE part != 'meta'"):
        rows = recalled(store, iteration, part) or []
        is_gone = _holding((" ".join(cell for cell in row if isinstance(cell, str)) for row in rows), gone)
        if part == "aliases":
            is_gone |= _lacking(
                index, "passages", "text", pl.Series([row[3] for row in rows], dtype=pl.String)
            )
        rows = [row for row, erased in zip(rows, is_gone, strict=True) if not erased]
        if part == "patterns":
            rows = [
                [*row[:-1], json.dumps([fact for fact in json.loads(row[-1]) if fact in facts])]
                for row in rows
                if row[0] in patterns
            ]
        write_part(store, iteration, part, rows)
