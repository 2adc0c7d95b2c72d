"""A run's patterns, wrappers and rules, as they are now or as an iteration left them."""

import json

from ontology.errors import InputError
from reader.kb.database import NOW, Row
from reader.kb.view import VERDICT_WORDS, View

CHANGES = ("learned", "dropped")


def patterns(
    view: View,
    iteration: int | None = None,
    *,
    predicate: str | None = None,
    source: str | None = None,
    search: str = "",
    change: str | None = None,
) -> list[Row]:
    """Those in use, or those that the iteration `change`d (one of CHANGES), the most telling first."""
    if view.snapshot(iteration) == NOW:
        chosen = "dropped IS NULL AND withdrawn IS NULL"
    elif change in CHANGES:
        chosen = f"{change} = :iteration"
    else:
        chosen = "learned <= :iteration AND (dropped IS NULL OR dropped > :iteration)"
    rows = view.rows(
        f"""SELECT predicate, source, pattern, score, support, learned AS iteration, id, last_seen
        FROM patterns WHERE {chosen} AND (:predicate IS NULL OR predicate = :predicate)
            AND (:source IS NULL OR source = :source) AND instr(lower(pattern), lower(:search))""",
        {
            "iteration": iteration,
            "predicate": view.find_predicate(predicate) if predicate else None,
            "source": source or None,
            "search": search,
        },
    )
    _as_of(view, rows, iteration)
    for row in rows:
        del row["id"], row["last_seen"]
    # By support alone, the likes of "in _ ," would head every list.
    return sorted(
        rows,
        key=lambda row: (
            -((row["score"] or 0) ** 2) * ((row["support"] or 0) + 1),
            row["predicate"],
            row["pattern"],
        ),
    )


def pattern_periods(view: View, predicate: str, text: str, iteration: int | None) -> list[Row]:
    """The pattern's periods of use up to the iteration, each with the ids of its `supporters`."""
    periods = view.rows(
        """SELECT * FROM patterns WHERE predicate = ? AND pattern = ? AND learned <= coalesce(?, learned)
        ORDER BY id""",
        [predicate, text, iteration],
    )
    _as_of(view, periods, iteration)
    for period in periods:
        period["supporters"] = json.loads(period["supporters"] or "[]")
        if iteration is not None:
            period["withdrawn"] = None
            period["dropped"] = period["dropped"] if (period["dropped"] or 0) <= iteration else None
    return periods


def pattern_card(view: View, predicate: str, text: str, iteration: int | None) -> Row:
    """When it was in use, what taught it, and the ids of the facts that cite it, the least sure first."""
    periods = pattern_periods(view, predicate, text, iteration)
    cited = view.rows(
        """SELECT e.fact, coalesce(b.confidence, s.confidence) AS confidence,
        quotation, url, title, max(weight)
        FROM evidence e CROSS JOIN facts f ON f.id = e.fact
        LEFT JOIN beliefs b ON b.iteration = ?1 AND b.fact = e.fact
        LEFT JOIN stated s ON s.iteration = ?1 AND s.fact = e.fact
        LEFT JOIN passages p ON p.id = passage
        WHERE pattern = ?2 AND predicate = ?3 AND since <= ?4 AND (until IS NULL OR until > ?4)
            AND coalesce(b.fact, s.fact)
        GROUP BY e.fact ORDER BY 2, e.fact""",
        [view.snapshot(iteration), text, predicate, view.or_last(iteration)],
    )
    if not periods and not cited:
        when = "" if iteration is None else f" as of iteration {iteration}"
        raise InputError(f"{predicate} has no pattern or rule '{text}'{when}.")
    latest: Row = periods[-1] if periods else {"feature": text, "supporters": []}
    return {
        "predicate": predicate,
        "pattern": text,
        "verdict": VERDICT_WORDS[view.pattern_verdicts().get((predicate, latest["feature"]))],
        "periods": periods,
        "supporters": [view.spelled(view.fact(supporter)) for supporter in latest["supporters"]],
        "cited": cited,
    }


def _as_of(view: View, rows: list[Row], iteration: int | None) -> None:
    """Put back the scores and supporters that later iterations replaced, or None if those are not known."""
    later = [row for row in rows if iteration is not None and row["last_seen"] > iteration]
    if later:
        wanted = {row["id"] for row in later}
        then = {own[0]: own[2:] for own in view.recall(iteration, "patterns") or () if own[0] in wanted}
        for row in later:
            values = zip(("score", "support", "supporters"), then.get(row["id"], [None] * 3), strict=True)
            row.update({column: value for column, value in values if column in row})
