"""The review queue: which beliefs a person's verdict would teach most about."""

import math
from collections import Counter

from ontology.fact import Fact
from reader.kb.database import NOW, Row
from reader.kb.view import View

_SHORTLIST = 1500


def review_queue(view: View, limit: int | None = 50, predicate: str | None = None) -> list[Row]:
    """Doubtful beliefs that much rests on come first, with the predicates taking turns.

    Seeds, what was judged already and what merely follows from another belief are left out.
    """
    view.snapshot(None)
    rows = view.execute(
        f"""SELECT id, predicate, subject, object, confidence, promoted, sources,
            (SELECT count(DISTINCT e.fact) FROM premises CROSS JOIN evidence e ON e.id = evidence
                WHERE premise = doubtful.id AND until IS NULL AND source != 'ontology')
        FROM (
            SELECT * FROM beliefs b CROSS JOIN facts f ON f.id = fact
            WHERE iteration = {NOW} AND sources NOT IN ('seed', 'user') AND (?1 IS NULL OR predicate = ?1)
                AND NOT EXISTS (SELECT 1 FROM evidence WHERE fact = b.fact AND until IS NULL
                    AND source = 'ontology')
            ORDER BY confidence, id LIMIT ?2
        ) doubtful""",
        [view.find_predicate(predicate) if predicate else None, max(_SHORTLIST, limit) if limit else -1],
    )
    taught = dict(
        view.execute(
            """SELECT value, count(*) FROM patterns, json_each(supporters)
            WHERE dropped IS NULL AND withdrawn IS NULL AND support <= json_array_length(supporters)
            GROUP BY value"""
        )
    )
    worth = {row[0]: (1 - row[4]) * (1 + math.log1p(row[7] + taught.get(row[0], 0))) for row in rows}
    # A second verdict on one predicate teaches less than the first on another.
    turns = Counter(fact.predicate for fact in view.fact_verdicts())
    for number, name, *_ in sorted(rows, key=lambda row: -worth[row[0]]):
        turns[name] += 1
        worth[number] /= math.sqrt(turns[name])
    return [
        view.spelled(Fact(*fact))
        | {"confidence": confidence, "iteration": promoted, "sources": sources.split(",")}
        | {"dependants": dependants, "patterns_taught": taught.get(number, 0)}
        for number, *fact, confidence, promoted, sources, dependants in sorted(
            rows, key=lambda row: -worth[row[0]]
        )[:limit]
    ]
