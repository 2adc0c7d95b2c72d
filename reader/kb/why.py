"""Why a fact is believed, or why not."""

import json

from ontology.agreement import BELIEF, STATED
from ontology.fact import Fact
from reader.kb.database import NOW, Row
from reader.kb.obstacles import obstacles
from reader.kb.quotations import forms_of_fact
from reader.kb.view import VERDICT_WORDS, View, written
from reader.kb.workings import NO_WORKINGS, workings


def explain(view: View, fact: Fact, iteration: int | None = None) -> Row:
    """The workings and the reasons for refusals are kept for the last iteration only."""
    snapshot = view.snapshot(iteration)
    belief, found = view.belief(fact, snapshot), evidence(view, fact, iteration)
    stated = view.held(fact, STATED, snapshot)
    latest = iteration in (None, view.last_iteration)
    refusal = view.refusal(fact) if latest else None
    is_weighed = latest and not (belief and belief["sources"] in (["seed"], ["user"]))
    return {
        **_standing(view, fact, iteration),
        **(
            belief
            or stated
            or {"confidence": refusal and refusal["confidence"], "iteration": None, "sources": []}
        ),
        "verdict": VERDICT_WORDS[view.fact_verdicts().get(fact)],
        "reasons": _why(view, fact, belief, found, snapshot)
        if belief
        else _why_stated(found, refusal)
        if stated
        else _why_not(view, fact, iteration, refusal),
        **(workings(view, fact, (belief or stated or {}).get("confidence")) if is_weighed else NO_WORKINGS),
        "forms": forms_of_fact(view, fact),
        "evidence": found,
        "chain": _chain(view, fact, iteration) if belief else [],
        "history": view.rows(
            """SELECT iteration, confidence FROM iterations CROSS JOIN beliefs
            ON iteration = number AND fact = ? ORDER BY number""",
            [view.fact_id(fact)],
        ),
    }


def evidence(view: View, fact: Fact, iteration: int | None = None) -> list[Row]:
    """The stored evidence, source by source and strongest first."""
    rows = view.rows(
        """SELECT e.id, source, pattern, quotation, url, title FROM evidence e
        LEFT JOIN passages p ON p.id = passage
        WHERE fact = ?1 AND since <= ?2 AND (until IS NULL OR until > ?2)
        ORDER BY source, weight DESC, e.id""",
        [view.fact_id(fact), view.last_iteration if iteration is None else iteration],
    )
    for row in rows:
        premises = view.execute("SELECT premise FROM premises WHERE evidence = ?", [row.pop("id")])
        row["premises"] = [_standing(view, view.fact(premise), iteration) for (premise,) in premises]
    return rows


def best_quotations(view: View, iteration: int | None) -> dict[Fact, tuple[str, ...]]:
    """The pattern, quotation, title and URL of each fact's strongest passage. Hearst evidence comes first."""
    rows = view.execute(
        """SELECT predicate, subject, object, pattern, quotation, coalesce(title, ''), coalesce(url, '')
        FROM evidence e CROSS JOIN facts f ON f.id = fact CROSS JOIN passages p ON p.id = passage
        WHERE since <= ?1 AND (until IS NULL OR until > ?1) AND quotation IS NOT NULL
        ORDER BY source = 'syphon', weight, e.id DESC""",
        [view.last_iteration if iteration is None else iteration],
    )
    return {Fact(*row[:3]): tuple(row[3:]) for row in rows}


def amendment(view: View, fact: Fact) -> Row | None:
    """What the user's verdicts have done to the fact since the last iteration."""
    sql = """SELECT reason, cause FROM amendments WHERE fact = ?1
        UNION ALL SELECT reason, cause FROM withheld WHERE fact = ?1"""
    for row in view.rows(sql, [view.fact_id(fact)]):
        cause = view.fact(row["cause"]) if row["cause"] else None
        named = view.write(cause) if cause else ""
        details = {
            "accepted": "You accepted it.",
            "entailed": f"It follows from {named}, which you accepted.",
            "rejected": "You rejected it.",
            "acceptance undone": "You took back the acceptance that it rested on.",
            "needs a lost belief": f"It cannot hold without {named}.",
            "clashes": f"It clashes with {named}, which you accepted.",
            "lost its premise": f"It rested on {named}.",
            "lost its patterns": "Too little evidence is left without the patterns that were withdrawn.",
        }
        return {"reason": row["reason"], "detail": details[row["reason"]], "cause": cause}
    return None


def _standing(view: View, fact: Fact, iteration: int | None) -> Row:
    belief = view.belief(fact, view.snapshot(iteration))
    stated = view.held(fact, STATED, view.snapshot(iteration))
    standing = BELIEF if belief else STATED if stated else None
    return {
        **view.spelled(fact),
        "believed": belief is not None,
        "standing": standing,
        **(belief or stated or {}),
    }


def _reason(reason: str, detail: str) -> Row:
    return {"reason": reason, "detail": detail}


def _why(view: View, fact: Fact, belief: Row, found: list[Row], snapshot: int) -> list[Row]:
    if snapshot == NOW and (amended := amendment(view, fact)):
        return [_reason(amended["reason"], amended["detail"])]
    if belief["sources"] == ["seed"]:
        return [_reason("seed", "It is a seed of the ontology, or follows from one.")]
    if belief["sources"] == ["user"]:
        return [_reason("accepted", "You accepted it, or something that it follows from.")]
    if entailed := _entailed(found):
        return entailed
    detail = f"Promoted in iteration {belief['iteration']}, with support from {', '.join(belief['sources'])}."
    return [_reason("promoted", detail)]


def _entailed(found: list[Row]) -> list[Row]:
    origins = [written(each) for row in found if row["source"] == "ontology" for each in row["premises"]]
    return (
        [_reason("entailed", f"By the ontology, it follows from {' and '.join(origins)}.")] if origins else []
    )


def _why_stated(found: list[Row], refusal: Row | None) -> list[Row]:
    said = _entailed(found) or [
        _reason("stated", "A passage says it, and nothing that is believed stands against it.")
    ]
    if refusal:
        return [*said, _reason(refusal["reason"], f"It is not a belief: {refusal['detail']}")]
    return [
        *said,
        _reason("unconfirmed", "A belief needs two independent supports, and a higher confidence."),
    ]


def _why_not(view: View, fact: Fact, iteration: int | None, refusal: Row | None) -> list[Row]:
    if iteration is None and view.fact_verdicts().get(fact) is False:
        return [_reason("rejected", "You rejected it, so it will not be promoted.")]
    reasons = []
    if iteration is None and (amended := amendment(view, fact)):
        reasons.append(_reason(amended["reason"], amended["detail"]))
    retracted = view.rows(
        "SELECT * FROM retractions WHERE fact = ? AND iteration <= ? ORDER BY iteration DESC LIMIT 1",
        [view.fact_id(fact), view.last_iteration if iteration is None else iteration],
    )
    for row in retracted:
        detail = f"Retracted in iteration {row['iteration']} ({row['reason']}). {row['detail']}"
        reasons.append(_reason("retracted", detail.strip()))
    if refusal and not any(refusal["detail"] in reason["detail"] for reason in reasons):
        reasons.append(_reason(refusal["reason"], refusal["detail"]))
    if iteration is not None:
        return reasons or [_reason("not promoted", f"It had not been promoted by iteration {iteration}.")]
    if fact.predicate not in view.predicates.names():
        return [*reasons, _reason("removed", f"The ontology no longer has {fact.predicate}.")]
    types_first = not (view.get_meta("agreement") or {}).get("restatements")
    if not reasons:
        reasons = _never_seen(view, fact) or [
            _reason(
                "no evidence",
                "No passage clearly states it."
                if fact.object and not types_first
                else "No source puts it among its candidates.",
            )
        ]
    implied = view.predicates.implied(fact)
    reasons += [_reason("blocked", obstacle.detail) for obstacle in obstacles(view, implied)]
    for needed in (
        view.predicates.entailments.argument_types(fact) if types_first and not (refusal or amended) else ()
    ):
        if not view.belief(needed):
            reasons.append(_reason("argument type", f"It needs {view.write(needed)}, which is not believed."))
    return reasons


def _never_seen(view: View, fact: Fact) -> list[Row]:
    reasons = []
    for key in view.predicates.names_in(fact):
        if view.knows(key) or (count := view.occurrences(key)):
            continue
        where = (
            "in the corpus" if count == 0 else "among the run's candidates (the index is gone or has changed)"
        )
        reasons.append(
            _reason("never seen", f"'{key}' does not occur {where}. {view.near_name(key)}".strip())
        )
    return reasons


def _chain(view: View, fact: Fact, iteration: int | None) -> list[Row]:
    """One line of descent: each step goes to the earliest belief that taught a pattern or was a premise."""
    step = _standing(view, fact, iteration)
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
        # A pattern that the ontology gave is as old as a seed, but a seed says more.
        teacher, link = min(links, key=lambda pair: pair[0]["iteration"] if pair[0] else 0.5)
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
        sql = """SELECT support, supporters FROM patterns WHERE predicate = ? AND pattern = ? AND source = ?
            ORDER BY id DESC LIMIT 1"""
        for support, supporters in view.execute(sql, [fact.predicate, row["pattern"], row["source"]]):
            if not support and not row["premises"]:
                teachers.append((None, link | {"link": "given by the ontology"}))
            for supporter in json.loads(supporters):
                teachers.append(
                    (_standing(view, view.fact(supporter), iteration), link | {"link": "learned from"})
                )
    return teachers
