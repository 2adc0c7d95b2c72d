"""What the user's verdicts do to the last iteration's stated facts. It follows the amendments."""

import json
from collections.abc import Iterable, Mapping

from ontology.fact import Fact
from reader.kb.database import NOW, Database
from reader.kb.predicates import Predicates

_LISTED = "(SELECT value FROM json_each(?1))"
ABOUT_NAMES = f"""f.id IN (SELECT id FROM facts WHERE subject IN {_LISTED}
    UNION SELECT id FROM facts WHERE object != '' AND object IN {_LISTED})"""
"""SQL: the fact `f` has one of the names in the JSON list `?1`."""


def rejection(named: Fact | None) -> str:
    """The reason to record. `named` is the fact that the verdict was on, if that is another."""
    return "rejected by another name" if named else "rejected"


def withhold_stated(
    database: Database,
    predicates: Predicates,
    rejected: Mapping[Fact, Fact | None],
    lost_patterns: set[tuple[str, str]],
) -> None:
    """Make the present ones those of the last iteration, less what is now believed, refused or unquoted."""
    database.execute(
        f"""INSERT INTO stated SELECT {NOW}, fact, confidence, promoted, sources FROM stated
        WHERE iteration = ? AND fact IN (SELECT fact FROM withheld)""",
        [database.last_iteration],
    )
    database.execute("DELETE FROM withheld")
    beneath = "FROM stated_beneath WHERE iteration = ?"
    for sql in (
        f"DELETE FROM stated WHERE iteration = {NOW} AND fact IN (SELECT fact {beneath})",
        f"""INSERT INTO stated SELECT {NOW}, fact, confidence, promoted, sources {beneath}
        AND fact IN (SELECT fact FROM amendments WHERE NOT believed)""",
    ):
        database.execute(sql, [database.last_iteration])
    amended = database.execute(
        f"""SELECT predicate, subject, object, believed FROM amendments a JOIN facts ON id = fact
        WHERE NOT EXISTS (SELECT 1 FROM stated WHERE iteration = {NOW} AND fact = a.fact AND NOT believed)"""
    )
    granted = [Fact(*fact) for *fact, believed in amended if believed]
    held = predicates.constraints(granted)
    lost = set(rejected) | {Fact(*fact) for *fact, believed in amended if not believed}

    def withhold(fact: Fact, reason: str, cause: Fact | None = None) -> None:
        number = database.fact_id(fact)
        database.execute(f"DELETE FROM stated WHERE iteration = {NOW} AND fact = ?", [number])
        database.execute(
            "INSERT INTO withheld VALUES (?, ?, ?)", [number, reason, cause and database.numbered(cause)]
        )
        if reason != "accepted":
            lost.add(fact)

    for fact in _about(database, [*granted, *lost]):
        if fact in rejected:
            withhold(fact, rejection(rejected[fact]), rejected[fact])
        elif fact in granted:
            withhold(fact, "accepted")
        elif conflict := next(held.clashes(fact), None):
            withhold(fact, "clashes", conflict.other)
    for fact in _quoted_only_by(database, lost_patterns):
        withhold(fact, "lost its patterns")
    followed: set[Fact] = set()
    while newly_lost := lost - followed:
        followed |= newly_lost
        for fact in _about(database, newly_lost):
            if missing := predicates.required(fact) & lost:
                withhold(fact, "needs a lost belief", min(missing))
                continue
            origin = _origin(database, fact)
            if origin in lost and not _is_needed(database, predicates, fact, lost):
                withhold(fact, "lost its premise", origin)


def _about(database: Database, facts: Iterable[Fact]) -> list[Fact]:
    """The present stated facts that share a name with any of these."""
    names = sorted({name for fact in facts for name in fact[1:] if name})
    return _select(database, ABOUT_NAMES, json.dumps(names))


def _select(database: Database, where: str, *parameters: object) -> list[Fact]:
    sql = f"""SELECT predicate, subject, object FROM facts f
        CROSS JOIN stated s ON s.iteration = {NOW} AND s.fact = f.id WHERE {where} ORDER BY f.id"""
    return [*map(Fact._make, database.execute(sql, parameters))]


def _quoted_only_by(database: Database, patterns: set[tuple[str, str]]) -> list[Fact]:
    if not patterns:
        return []
    where = f"""f.id IN (SELECT fact FROM evidence WHERE until IS NULL AND feature IN {_LISTED})
        AND NOT EXISTS (SELECT 1 FROM evidence e JOIN passages p ON p.id = passage
            WHERE e.fact = f.id AND until IS NULL AND quotation IS NOT NULL
                AND f.predicate || ' ' || feature NOT IN (SELECT value FROM json_each(?2)))"""
    features, whole = ([feature for _, feature in patterns], [" ".join(pattern) for pattern in patterns])
    return _select(database, where, json.dumps(features), json.dumps(whole))


def _origin(database: Database, fact: Fact) -> Fact | None:
    """The fact that it follows from, if it has no evidence of its own."""
    rows = database.execute(
        """SELECT predicate, subject, object FROM evidence e CROSS JOIN premises ON evidence = e.id
        CROSS JOIN facts f ON f.id = premise WHERE fact = ? AND until IS NULL AND source = 'ontology'""",
        [database.fact_id(fact)],
    )
    return Fact(*rows[0]) if rows else None


def _is_needed(database: Database, predicates: Predicates, fact: Fact, lost: set[Fact]) -> bool:
    others = (other for other in _about(database, [fact]) if other != fact)
    return any(
        fact in (required := predicates.required(other))
        and required.isdisjoint(lost)
        and not _origin(database, other)
        for other in others
    )
