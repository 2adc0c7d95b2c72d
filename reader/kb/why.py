"""Why a fact is believed, or why not: its standing, its reasons and its line of descent."""

from ontology.agreement import STATED
from ontology.fact import Fact
from reader.kb.database import NOW, Row
from reader.kb.evidence import cited_for, evidence, standing_of
from reader.kb.glossary import source_name
from reader.kb.lookup import Found, find_fact
from reader.kb.patterns import pattern_periods
from reader.kb.quotations import forms_of_fact
from reader.kb.view import VERDICT_WORDS, View, written
from reader.kb.why_not import amendment, reason, why_not
from reader.kb.workings import NO_WORKINGS, workings

_GIVEN_PATTERN_AGE = 0.5  # the ontology's patterns are as old as the seeds, but a seed says more


def ask(view: View, predicate: str, subject: str, object_: str = "", iteration: int | None = None) -> Row:
    """`explain` for a fact as it was typed."""
    with view.transaction(write=False):
        return explain(view, find_fact(view, predicate, subject, object_, iteration), iteration)


def explain(view: View, found: Found, iteration: int | None = None) -> Row:
    """The workings are kept for the last iteration only."""
    fact, snapshot = found.fact, view.snapshot(iteration)
    belief, stated = view.belief(fact, snapshot), view.held(fact, STATED, snapshot)
    refusal = None if belief else view.refusal(fact, iteration)
    cited, is_latest = evidence(view, fact, iteration), not view.is_past(iteration)
    if refusal and is_latest and not stated and not _is_fresh(view, fact):
        now = cited_for(view, [fact]).get(fact, [])
        cited = now if view.index or not cited else cited
    if belief:
        reasons = _why(view, fact, belief, cited, snapshot)
    else:
        reasons = _why_stated(cited, refusal) if stated else why_not(view, found, iteration, refusal)
    if refusal and is_latest and not any(row["url"] for row in cited) and view.index is None:
        reasons.append(reason("no index", "Its passages are in the index, which is gone or has changed."))
    is_weighed = is_latest and not (belief and belief["sources"] in (["seed"], ["user"]))
    unheld: Row = {"confidence": refusal and refusal["confidence"], "iteration": None, "sources": []}
    return {
        **standing_of(view, fact, iteration),
        **(belief or stated or unheld),
        "substitutions": found.substitutions,
        "suggestions": [standing_of(view, other, iteration) for other in found.suggestions],
        "verdict": VERDICT_WORDS[view.fact_verdicts().get(fact)],
        "reasons": reasons,
        **(workings(view, fact, (belief or stated or {}).get("confidence")) if is_weighed else NO_WORKINGS),
        "forms": forms_of_fact(view, fact),
        "evidence": cited,
        "chain": _chain(view, fact, iteration) if belief else [],
        "history": view.rows(
            """SELECT iteration, confidence FROM iterations CROSS JOIN beliefs
            ON iteration = number AND fact = ? WHERE number <= coalesce(?, number) ORDER BY number""",
            [view.fact_id(fact), iteration],
        ),
    }


def _is_fresh(view: View, fact: Fact) -> bool:
    """Whether the last iteration stored its evidence."""
    sql = "SELECT 1 FROM evidence WHERE fact = ? AND since = ?"
    return bool(view.value(sql, [view.fact_id(fact), view.last_iteration]))


def _why(view: View, fact: Fact, belief: Row, found: list[Row], snapshot: int) -> list[Row]:
    if snapshot == NOW and (amended := amendment(view, fact)):
        return [reason(amended["reason"], amended["detail"])]
    if belief["sources"] == ["seed"]:
        return [reason("seed", "It is a seed of the ontology, or follows from one.")]
    if belief["sources"] == ["user"]:
        return [reason("accepted", "You accepted it, or something that it follows from.")]
    if entailed := _entailed(found):
        return entailed
    sources = ", ".join(map(source_name, belief["sources"]))
    when = view.last_iteration if snapshot == NOW else snapshot
    detail = (
        f"Promoted in iteration {belief['iteration']}. In iteration {when} it has support from {sources}."
    )
    return [reason("promoted", detail)]


def _entailed(found: list[Row]) -> list[Row]:
    origins = [written(each) for row in found if row["source"] == "ontology" for each in row["premises"]]
    return (
        [reason("entailed", f"By the ontology, it follows from {' and '.join(origins)}.")] if origins else []
    )


def _why_stated(found: list[Row], refusal: Row | None) -> list[Row]:
    said = _entailed(found) or [
        reason("stated", "A passage says it, and nothing that is believed stands against it.")
    ]
    if refusal:
        return [*said, reason(refusal["reason"], f"It is not a belief. {refusal['detail']}")]
    return [
        *said,
        reason("unconfirmed", "It lacks the independent support, or the confidence, of a belief."),
    ]


def _chain(view: View, fact: Fact, iteration: int | None) -> list[Row]:
    """One line of descent: each step goes to the earliest belief that taught a pattern or was a premise."""
    step = standing_of(view, fact, iteration)
    chain: list[Row] = []
    while step["sources"] not in (["seed"], ["user"]):
        met = {step["keys"], *(earlier["keys"] for earlier in chain)}
        links = [
            (teacher, link)
            for teacher, link in _teachers(view, step["keys"], iteration)
            if teacher is None
            or (
                teacher["believed"]
                and teacher["keys"] not in met
                and teacher["iteration"] <= step["iteration"]
            )
        ]
        if not links:
            break
        teacher, link = min(links, key=lambda pair: pair[0]["iteration"] if pair[0] else _GIVEN_PATTERN_AGE)
        chain.append(step | link)
        if teacher is None:
            return chain
        step = teacher
    return [*chain, step | {"source": None, "pattern": None, "link": None}] if chain else []


def _teachers(view: View, fact: Fact, iteration: int | None) -> list[tuple[Row | None, Row]]:
    teachers: list[tuple[Row | None, Row]] = []
    for row in evidence(view, fact, iteration):
        link = {"source": row["source"], "pattern": row["pattern"]}
        teachers += [(premise, link | {"link": "from"}) for premise in row["premises"]]
        periods = pattern_periods(view, fact.predicate, row["pattern"], iteration)
        for period in [own for own in periods if own["source"] == row["source"]][-1:]:
            support, supporters = period["support"], period["supporters"]
            if support == 0 and not row["premises"]:
                teachers.append((None, link | {"link": "given by the ontology"}))
            for supporter in supporters:
                teachers.append(
                    (standing_of(view, view.fact(supporter), iteration), link | {"link": "learned from"})
                )
    return teachers
