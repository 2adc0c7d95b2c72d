"""What a run has learned: its totals, beliefs and patterns, as plain rows."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from ontology.agreement import BELIEF, STATED
from ontology.errors import InputError
from ontology.fact import Fact
from reader.kb.database import NOW, TABLES, Row, fold
from reader.kb.view import ALIASES_IN_USE, View
from reader.text.names import name_key

BELIEF_ORDERS = {
    "predicate": "predicate",
    "subject": "subject COLLATE NOCASE",
    "object": "object COLLATE NOCASE",
    "confidence": "confidence",
    "iteration": "promoted",
    "sources": "sources",
}

# By support alone, the likes of "in _ ," would head every list of patterns.
_TELLING_FIRST = "score * score * (support + 1) DESC"
_CONFIDENCE = "round(confidence, 6)"
_MATCHING_NAMES = f"""(SELECT key FROM names WHERE instr(folded, :search) OR folded = :singular
    UNION SELECT a.key FROM {ALIASES_IN_USE} a JOIN names n ON n.key = alias WHERE folded = :search)"""


def standings_for(include: str | None) -> tuple[str, ...]:
    """What the option --include asks for."""
    if include and include.strip().lower() != STATED:
        raise InputError(
            f"'{include}' cannot be included. Give '{STATED}', or leave it out for beliefs alone."
        )
    return (BELIEF, STATED) if include else (BELIEF,)


def public(rows: Iterable[Row]) -> list[Row]:
    """Rows without their keys, for tables and files."""
    return [{column: value for column, value in row.items() if column != "keys"} for row in rows]


class Beliefs:
    """A selection of beliefs, or of stated facts too: those of now, or of the end of an iteration."""

    def __init__(
        self,
        view: View,
        iteration: int | None = None,
        *,
        predicate: str | None = None,
        min_confidence: float = 0,
        search: str = "",
        name: str | None = None,
        only_new: bool = False,
        standings: Sequence[str] = (BELIEF,),
    ) -> None:
        if not 0 <= min_confidence <= 1:
            raise InputError(f"A confidence lies between 0 and 1, such as 0.9; {min_confidence:g} does not.")
        self.view, self.iteration, self.standings = view, iteration, tuple(standings)
        self._parameters = {
            "snapshot": view.snapshot(iteration),
            "predicate": predicate and view.find_predicate(predicate),
            "confidence": min_confidence,
            "search": fold(search.strip()),
            "singular": fold(name_key(search.lower())),
            "name": name,
        }
        conditions = {
            "iteration = :snapshot": True,
            "predicate = :predicate": predicate,
            f"{_CONFIDENCE} >= :confidence": min_confidence,
            f"(+subject IN {_MATCHING_NAMES} OR +object IN {_MATCHING_NAMES})": search.strip(),
            """fact IN (SELECT id FROM facts WHERE subject = :name
                UNION SELECT id FROM facts WHERE object != '' AND object = :name)""": name,
            "NOT EXISTS (SELECT 1 FROM beliefs WHERE iteration = :snapshot - 1 AND fact = b.fact)": only_new
            and iteration,
        }
        where = " AND ".join(condition for condition, wanted in conditions.items() if wanted)
        selections = (
            f"""SELECT predicate, subject, object, confidence, promoted, sources, '{standing}' AS standing
            FROM {TABLES[standing]} b CROSS JOIN facts f ON f.id = fact WHERE {where}"""
            for standing in standings
        )
        self._tables = f"({' UNION ALL '.join(selections)})"

    def count(self) -> int:
        return self.view.value(f"SELECT count(*) FROM {self._tables}", self._parameters)

    def facts(self) -> set[Fact]:
        rows = self.view.execute(f"SELECT predicate, subject, object FROM {self._tables}", self._parameters)
        return set(map(Fact._make, rows))

    def rows(
        self, order: str = "predicate", *, descending: bool = False, limit: int | None = None, offset: int = 0
    ) -> list[Row]:
        """Ties go by standing, then by confidence, highest first, then by name."""
        found = self.view.execute(
            f"""SELECT predicate, subject, object, {_CONFIDENCE}, promoted, sources, standing
            FROM {self._tables}
            ORDER BY {BELIEF_ORDERS[order]} {"DESC" * descending},
            standing, confidence DESC, subject, predicate, object
            LIMIT :limit OFFSET :offset""",
            {**self._parameters, "limit": limit or -1, "offset": offset},
        )
        return [
            self.view.spelled(Fact(*fact))
            | {"confidence": confidence, "iteration": promoted, "sources": sources.split(",")}
            | ({"standing": standing} if STATED in self.standings else {})
            for *fact, confidence, promoted, sources, standing in found
        ]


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
        [view.last_iteration if iteration is None else iteration],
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
    patterns_sql = f"""SELECT predicate, source, pattern, score, support FROM patterns WHERE {{}} = ?1
        ORDER BY {_TELLING_FIRST}, pattern"""
    parts = {
        "promoted": """SELECT predicate, subject, object, confidence
            FROM beliefs b CROSS JOIN facts ON id = fact WHERE iteration = ?1
                AND (?1 = 0 OR fact NOT IN (SELECT fact FROM beliefs WHERE iteration = ?1 - 1))
            ORDER BY confidence DESC, subject, object""",
        "retracted": """SELECT predicate, subject, object, reason, detail
            FROM retractions JOIN facts ON id = fact WHERE iteration = ?1 ORDER BY subject, object""",
        "learned": patterns_sql.format("learned"),
        "dropped": patterns_sql.format("dropped"),
    }
    found: dict[str, Row] = defaultdict(lambda: {"counts": Counter(), **{part: [] for part in parts}})
    for part, sql in parts.items():
        for row in view.rows(sql, [view.snapshot(iteration)]):
            if predicate in (None, row["predicate"]):
                change = found[row["predicate"]]
                change["counts"][part] += 1
                if most is None or len(change[part]) < most:
                    fact = "subject" in row and Fact(row["predicate"], row["subject"], row["object"])
                    change[part].append(row | view.spelled(fact) if fact else row)
    return {"iteration": iteration, "predicates": dict(sorted(found.items()))}


def patterns(
    view: View,
    iteration: int | None = None,
    *,
    predicate: str | None = None,
    source: str | None = None,
    search: str = "",
) -> list[Row]:
    """The patterns, wrappers and rules in use, the most telling first. Scores are the latest known."""
    in_use = (
        "dropped IS NULL AND withdrawn IS NULL"
        if view.snapshot(iteration) == NOW
        else "learned <= :iteration AND (dropped IS NULL OR dropped > :iteration)"
    )
    return view.rows(
        f"""SELECT predicate, source, pattern, score, support, learned AS iteration FROM patterns
        WHERE {in_use} AND (:predicate IS NULL OR predicate = :predicate)
            AND (:source IS NULL OR source = :source) AND instr(lower(pattern), lower(:search))
        ORDER BY {_TELLING_FIRST}, predicate, pattern""",
        {
            "iteration": iteration,
            "predicate": view.find_predicate(predicate) if predicate else None,
            "source": source or None,
            "search": search,
        },
    )


def differences(
    before: View, after: View | None, start: int | None, end: int | None, predicate: str | None = None
) -> list[Row]:
    """The beliefs that only one side has. A side's iteration of None is its present.

    Within one run, the start defaults to the iteration before the end.
    """
    if after is None:
        after = before
        if start is None:
            start = max(((before.last_iteration or 0) if end is None else end) - 1, 0)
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
