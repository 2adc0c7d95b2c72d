"""The evidence for a fact: what the run has stored, or for a refused candidate what its index can quote."""

from collections.abc import Iterable

from ontology.agreement import BELIEF, STATED
from ontology.fact import Fact
from reader.kb.candidates import candidates_among
from reader.kb.database import Row
from reader.kb.view import View


def standing_of(view: View, fact: Fact, iteration: int | None) -> Row:
    belief = view.belief(fact, view.snapshot(iteration))
    stated = view.held(fact, STATED, view.snapshot(iteration))
    standing = BELIEF if belief else STATED if stated else None
    return {
        **view.spelled(fact),
        "believed": belief is not None,
        "standing": standing,
        **(belief or stated or {}),
    }


def evidence(view: View, fact: Fact, iteration: int | None = None) -> list[Row]:
    """The stored evidence, source by source and strongest first."""
    rows = view.rows(
        """SELECT e.id, source, pattern, quotation, url, title FROM evidence e
        LEFT JOIN passages p ON p.id = passage
        WHERE fact = ?1 AND since <= ?2 AND (until IS NULL OR until > ?2)
        ORDER BY source, weight DESC, e.id""",
        [view.fact_id(fact), view.or_last(iteration)],
    )
    for row in rows:
        premises = view.execute("SELECT premise FROM premises WHERE evidence = ?", [row.pop("id")])
        row["premises"] = [standing_of(view, view.fact(premise), iteration) for (premise,) in premises]
    return rows


def best_quotations(view: View, iteration: int | None) -> dict[Fact, tuple[str, ...]]:
    """The pattern, quotation, title and URL of each fact's strongest passage. Hearst evidence comes first."""
    rows = view.execute(
        """SELECT predicate, subject, object, pattern, quotation, coalesce(title, ''), coalesce(url, '')
        FROM evidence e CROSS JOIN facts f ON f.id = fact CROSS JOIN passages p ON p.id = passage
        WHERE since <= ?1 AND (until IS NULL OR until > ?1) AND quotation IS NOT NULL
        ORDER BY source = 'syphon', weight, e.id DESC""",
        [view.or_last(iteration)],
    )
    return {Fact(*row[:3]): tuple(row[3:]) for row in rows}


def cited_for(view: View, facts: Iterable[Fact]) -> dict[Fact, list[Row]]:
    """The evidence of those that the last iteration refused. Only the index has the passages."""
    citations = {fact: own["citations"] or [] for fact, own in candidates_among(view, facts).items()}
    places = [each["place"] for own in citations.values() for each in own]
    quotes = index.quote(places).rows() if any(places) and (index := view.index) else []
    passages = {place: passage for place, *passage in quotes}

    def row(source: str, pattern: str, place: int | None, states: bool) -> Row:
        text, url, title = passages.get(place, (None, None, None))
        quoted = {"quotation": text if states else None, "url": url, "title": title}
        return {"source": source, "pattern": pattern, **quoted, "premises": []}

    return {fact: [row(**each) for each in own] for fact, own in citations.items()}


def shareable(view: View, rows: Iterable[Row]) -> list[Row]:
    """Evidence or patterns with no path of this machine."""
    cut = view.without_folders
    return [
        row | {column: cut(row[column]) for column in ("pattern", "url") if column in row} for row in rows
    ]
