"""What a run has learned: its totals, its facts and their changes, as plain rows."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from ontology.agreement import BELIEF, STATED
from ontology.errors import InputError
from ontology.fact import Fact
from reader.kb.database import TABLES, Row
from reader.kb.lookup import readings
from reader.kb.patterns import CHANGES, patterns
from reader.kb.view import View
from reader.text.names import fold, tidy

BELIEF_ORDERS = {
    "predicate": "predicate",
    "subject": "subject COLLATE NOCASE",
    "object": "object COLLATE NOCASE",
    "confidence": "confidence",
    "iteration": "promoted",
    "sources": "sources",
}

_CONFIDENCE = "round(confidence, 6)"
_MATCHING_NAMES = """(SELECT key FROM names WHERE instr(folded, :search) AND :search != ''
    UNION SELECT value FROM json_each(:meant))"""
CANDIDATE = "candidate"
"""The standing of a near miss: a refused candidate that is likelier than not."""
_NEAR_MISS_CONFIDENCE = 0.5
_NEAR_MISSES = f"""SELECT predicate, subject, object, confidence, NULL AS promoted, '' AS sources,
    '{CANDIDATE}' AS standing FROM refusals r
    WHERE confidence >= {_NEAR_MISS_CONFIDENCE} AND reason NOT IN ('alias', 'rejected') AND NOT EXISTS (
        SELECT 1 FROM facts f
        WHERE (f.subject, f.predicate, f.object) = (r.subject, r.predicate, r.object) AND (
            EXISTS (SELECT 1 FROM beliefs WHERE iteration = :snapshot AND fact = f.id)
            OR EXISTS (SELECT 1 FROM stated WHERE iteration = :snapshot AND fact = f.id)))
    AND (predicate, subject, object) NOT IN
        (SELECT predicate, subject, object FROM standing_verdicts WHERE kind = 'fact')"""


def standings_for(include: str | None, near_misses: bool = False) -> tuple[str, ...]:
    """What the options --include and --near-misses ask for."""
    if include and include.strip().lower() != STATED:
        raise InputError(
            f"'{include}' cannot be included. Give '{STATED}', or leave it out for beliefs alone."
        )
    if include and near_misses:
        raise InputError("Near misses are listed by themselves. Leave out --include or --near-misses.")
    return (CANDIDATE,) if near_misses else (BELIEF, STATED) if include else (BELIEF,)


def public(rows: Iterable[Row]) -> list[Row]:
    """Rows without their keys, for tables and files."""
    return [{column: value for column, value in row.items() if column != "keys"} for row in rows]


class Beliefs:
    """A selection of beliefs, stated facts or near misses: those of now, or of the end of an iteration.

    `name` is a key on either side of a fact, or on the one `side`. `search` is any part of a name.
    """

    def __init__(
        self,
        view: View,
        iteration: int | None = None,
        *,
        predicate: str | None = None,
        min_confidence: float = 0,
        search: str = "",
        name: str | None = None,
        side: str | None = None,
        only_new: bool = False,
        standings: Sequence[str] = (BELIEF,),
    ) -> None:
        if not 0 <= min_confidence <= 1:
            raise InputError(f"A confidence lies between 0 and 1, such as 0.9; {min_confidence:g} does not.")
        self.view, self.iteration, self.standings = view, iteration, tuple(standings)
        if CANDIDATE in standings and view.is_past(iteration):
            raise InputError("Near misses are listed for the last iteration only. Leave out the iteration.")
        search = search.strip()
        self.meant = readings(view, search, iteration) if search else []
        self._parameters = {
            "snapshot": view.snapshot(iteration),
            "predicate": predicate and view.find_predicate(predicate),
            "confidence": min_confidence,
            "search": fold(tidy(search)),
            "meant": json.dumps([reading.key for reading in self.meant]),
            "name": name,
        }
        sides = [side] if side in Fact._fields[1:] else Fact._fields[1:]
        on_a_side = " OR ".join(f"({own} != '' AND {own} = :name)" for own in sides)
        of_any = {
            "predicate = :predicate": predicate,
            f"{_CONFIDENCE} >= :confidence": min_confidence,
            f"(+subject IN {_MATCHING_NAMES} OR +object IN {_MATCHING_NAMES})": search,
        }
        of_held = {
            f"fact IN (SELECT id FROM facts WHERE {on_a_side})": name,
            "NOT EXISTS (SELECT 1 FROM beliefs WHERE iteration = :snapshot - 1 AND fact = b.fact)": (
                only_new and iteration
            ),
        }

        def selection(standing: str) -> str:
            if standing == CANDIDATE:
                start, conditions = _NEAR_MISSES, of_any | {f"({on_a_side})": name}
            else:
                start = f"""SELECT predicate, subject, object, confidence, promoted, sources,
                    '{standing}' AS standing FROM {TABLES[standing]} b CROSS JOIN facts f ON f.id = fact
                    WHERE iteration = :snapshot"""
                conditions = of_any | of_held
            return " AND ".join([start, *(condition for condition, wanted in conditions.items() if wanted)])

        self._tables = f"({' UNION ALL '.join(map(selection, standings))})"

    def count(self) -> int:
        return self.view.value(f"SELECT count(*) FROM {self._tables}", self._parameters)

    def facts(self) -> set[Fact]:
        rows = self.view.execute(f"SELECT predicate, subject, object FROM {self._tables}", self._parameters)
        return set(map(Fact._make, rows))

    def rows(
        self, order: str = "predicate", *, descending: bool = False, limit: int | None = None, offset: int = 0
    ) -> list[Row]:
        """The very names that were searched for come first. Ties go by standing, confidence and name."""
        meant = "(SELECT value FROM json_each(:meant))"
        first = f"subject IN {meant} OR object IN {meant} DESC," if self.meant else ""
        found = self.view.execute(
            f"""SELECT predicate, subject, object, {_CONFIDENCE}, promoted, sources, standing
            FROM {self._tables}
            ORDER BY {first} {BELIEF_ORDERS[order]} {"DESC" * descending},
            standing, confidence DESC, subject, predicate, object
            LIMIT :limit OFFSET :offset""",
            {**self._parameters, "limit": limit or -1, "offset": offset},
        )
        return [self._row(Fact(*row[:3]), *row[3:]) for row in found]

    def _row(self, fact: Fact, confidence: float, promoted: int, sources: str, standing: str) -> Row:
        row = self.view.spelled(fact, self.iteration) | {"confidence": confidence}
        if standing == CANDIDATE:
            return row | (self.view.refusal(fact) or {}) | {"confidence": confidence}
        row |= {"iteration": promoted, "sources": sources.split(",")}
        return row | {"standing": standing} if STATED in self.standings else row


def iterations(view: View) -> list[Row]:
    """One row an iteration: what it ended with and what it changed."""
    learned = dict(view.execute("SELECT learned, count(*) FROM patterns GROUP BY learned"))
    rows = view.rows(
        """SELECT number AS iteration, coalesce(sum(beliefs), 0) AS beliefs,
            coalesce(sum(promoted), 0) AS promoted, coalesce(sum(retracted), 0) AS retracted,
            sum(confidence * beliefs) / sum(beliefs) AS confidence
        FROM iterations LEFT JOIN totals ON iteration = number GROUP BY number"""
    )
    return [row | {"new_patterns": learned.get(row["iteration"], 0)} for row in rows]


def growth(view: View) -> dict[str, list[Row]]:
    """Each predicate's totals, iteration by iteration."""
    series: dict[str, list[Row]] = {}
    for row in view.rows("SELECT * FROM totals ORDER BY iteration"):
        series.setdefault(row["predicate"], []).append(row)
    return series


def predicates(view: View, iteration: int | None = None) -> list[Row]:
    """One row a predicate, with what the iteration (or the last one) did for it."""
    counts = view.rows(
        """SELECT predicate, count(*) AS beliefs, sum(sources = 'seed') AS seeds,
            avg(confidence) AS confidence
        FROM beliefs CROSS JOIN facts ON id = fact WHERE iteration = ? GROUP BY predicate""",
        [view.snapshot(iteration)],
    )
    stated = view.rows(
        """SELECT predicate, count(*) AS stated FROM stated CROSS JOIN facts ON id = fact
        WHERE iteration = ? GROUP BY predicate""",
        [view.snapshot(iteration)],
    )
    changes = view.rows(
        "SELECT predicate, promoted, retracted, stopped FROM totals WHERE iteration = ?",
        [view.or_last(iteration)],
    )
    empty = {
        "beliefs": 0,
        "stated": 0,
        "seeds": 0,
        "confidence": None,
        "promoted": 0,
        "retracted": 0,
        "stopped": None,
    }
    rows = {name: {"predicate": name, **empty} for name in view.predicates.names()}
    for row in counts + stated + changes:
        rows.setdefault(row["predicate"], {"predicate": row["predicate"], **empty}).update(row)
    return list(rows.values())


def changes(view: View, iteration: int, predicate: str | None = None, most: int | None = None) -> Row:
    """For each predicate, what the iteration promoted and retracted and the patterns it learned and dropped.

    Each list is cut to its `most` first rows; `counts` has the whole numbers.
    """
    parts = {
        "promoted": """SELECT predicate, subject, object, confidence
            FROM beliefs b CROSS JOIN facts ON id = fact WHERE iteration = ?1
                AND (?1 = 0 OR fact NOT IN (SELECT fact FROM beliefs WHERE iteration = ?1 - 1))
            ORDER BY confidence DESC, subject, object""",
        "retracted": """SELECT predicate, subject, object, reason, detail
            FROM retractions JOIN facts ON id = fact WHERE iteration = ?1 ORDER BY subject, object""",
    }
    rows = {part: view.rows(sql, [view.snapshot(iteration)]) for part, sql in parts.items()}
    for part in CHANGES:
        rows[part] = patterns(view, iteration, change=part)
    found: dict[str, Row] = defaultdict(lambda: {"counts": Counter(), **{part: [] for part in rows}})
    for part in rows:
        for row in rows[part]:
            if predicate in (None, row["predicate"]):
                change = found[row["predicate"]]
                change["counts"][part] += 1
                if most is None or len(change[part]) < most:
                    fact = "subject" in row and Fact(row["predicate"], row["subject"], row["object"])
                    change[part].append(row | view.spelled(fact) if fact else row)
    return {"iteration": iteration, "predicates": dict(sorted(found.items()))}


def differences(
    before: View, after: View | None, start: int | None, end: int | None, predicate: str | None = None
) -> list[Row]:
    """The beliefs that only one side has. A side's iteration of None is its present.

    Within one run, the start defaults to the iteration before the end.
    """
    if after is None:
        after = before
        if start is None:
            start = max(before.or_last(end) - 1, 0)
    if predicate:
        predicate = (before if predicate in before.predicates.names() else after).find_predicate(predicate)
    old, new = (Beliefs(view, iteration).facts() for view, iteration in ((before, start), (after, end)))
    rows = [
        {"change": change} | view.spelled(fact) | (view.belief(fact, view.snapshot(iteration)) or {})
        for change, view, iteration, facts in (
            ("added", after, end, new - old),
            ("removed", before, start, old - new),
        )
        for fact in facts
        if predicate in (None, fact.predicate)
    ]
    return sorted(rows, key=lambda row: (row["predicate"], row["change"], -row["confidence"], row["keys"]))
