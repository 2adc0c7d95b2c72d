"""The review queue: which beliefs a person's verdict would teach most about."""

import math
from collections import Counter

from ontology.errors import InputError
from ontology.fact import Fact
from reader.kb.database import NOW, Row
from reader.kb.view import View


def review_queue(view: View, limit: int | None = 50, predicate: str | None = None) -> list[Row]:
    """Doubt times influence: drift starts from a wrong belief that many good patterns were learned from.

    Seeds, what was judged already and what merely follows from another belief are left out. What was skipped
    comes last.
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
    skipped = dict(view.execute("SELECT fact, max(id) FROM skips GROUP BY fact"))
    return [
        view.spelled(keys := view.fact(fact))
        | (view.belief(keys) or {})
        | {"dependants": dependants[fact], "patterns_taught": taught.get(fact, (0, 0))[0]}
        for fact, _ in sorted(worth, key=lambda own: (skipped.get(own[0], 0), -worth[own]))[:limit]
    ]


def skip(view: View, fact: Fact) -> int:
    """Send a belief to the end of the queue. Gives the number that `unskip` takes."""
    with view.transaction():
        if not view.belief(fact):
            raise InputError(f"{view.write(fact)} is not in the review queue.")
        latest = view.execute("SELECT id, fact FROM skips ORDER BY id DESC LIMIT 1")
        if not latest or latest[0][1] != view.fact_id(fact):
            view.execute("INSERT INTO skips (fact) VALUES (?)", [view.fact_id(fact)])
        return view.value("SELECT max(id) FROM skips")


def unskip(view: View, number: int) -> None:
    view.execute("DELETE FROM skips WHERE id = ?", [number])
