"""The review queue: which beliefs a person's verdict would teach most about."""

import math
from collections import Counter

from reader.kb.database import NOW, Row
from reader.kb.view import View


def review_queue(view: View, limit: int | None = 50, predicate: str | None = None) -> list[Row]:
    """Doubt times influence: drift starts from a wrong belief that many good patterns were learned from.

    Seeds, what was judged already and what merely follows from another belief are left out.
    """
    view.snapshot(None)
    beliefs = view.execute(
        f"""SELECT fact, predicate, 1 - confidence FROM beliefs b CROSS JOIN facts ON id = fact
        WHERE iteration = {NOW} AND sources NOT IN ('seed', 'user') AND (?1 IS NULL OR predicate = ?1)""",
        [view.find_predicate(predicate) if predicate else None],
    )
    dependants: Counter[int] = Counter()
    entailed = set()
    for fact, premise, is_entailed in view.execute(
        """SELECT DISTINCT fact, premise, source = 'ontology' FROM premises
        CROSS JOIN evidence ON id = evidence WHERE until IS NULL"""
    ):
        if is_entailed:
            entailed.add(fact)
        else:
            dependants[premise] += 1
    taught = {
        fact: (count, scores)
        for fact, count, scores in view.execute(
            """SELECT value, count(*), total(score) FROM patterns NOT INDEXED, json_each(supporters)
            WHERE dropped IS NULL AND withdrawn IS NULL GROUP BY value"""
        )
    }
    worth = {
        (fact, name): doubt * (1 + dependants[fact] + taught.get(fact, (0, 0))[1])
        for fact, name, doubt in beliefs
        if fact not in entailed
    }
    # A second verdict on one predicate teaches less than the first on another.
    turns = Counter(fact.predicate for fact in view.fact_verdicts())
    for fact, name in sorted(worth, key=worth.__getitem__, reverse=True):
        turns[name] += 1
        worth[fact, name] /= math.sqrt(turns[name])
    return [
        view.spelled(keys := view.fact(fact))
        | (view.belief(keys) or {})
        | {"dependants": dependants[fact], "patterns_taught": taught.get(fact, (0, 0))[0]}
        for fact, _ in sorted(worth, key=worth.__getitem__, reverse=True)[:limit]
    ]
