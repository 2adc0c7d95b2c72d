"""What keeps a fact out. Where the run cannot know, it says so."""

from ontology.agreement import STATED
from ontology.fact import Fact
from reader.kb.candidates import are_all_kept
from reader.kb.database import Row
from reader.kb.lookup import Found, near_names, offered
from reader.kb.obstacles import obstacles
from reader.kb.view import View


def reason(name: str, detail: str, other: Row | None = None) -> Row:
    """`other` is a fact that the detail names, spelled."""
    return {"reason": name, "detail": detail, "other": other}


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
            "rejected by another name": f"You rejected {named}, which is the same under another name.",
            "acceptance undone": "You took back the acceptance that it rested on.",
            "needs a lost belief": f"It cannot hold without {named}.",
            "clashes": f"It clashes with {named}, which you accepted or which follows from that.",
            "lost its premise": f"It rested on {named}.",
            "lost its patterns": "Too little evidence is left without the patterns that were withdrawn.",
        }
        return {"reason": row["reason"], "detail": details[row["reason"]], "cause": cause}
    return None


def why_not(view: View, found: Found, iteration: int | None, refusal: Row | None) -> list[Row]:
    fact, is_present = found.fact, iteration is None
    if is_present and view.fact_verdicts().get(fact) is False:
        return [reason("rejected", "You rejected it, so it will not be promoted.")]
    if is_present and (named := view.rejected_by_alias().get(fact)):
        detail = f"You rejected {view.write(named)}, which is the same under another name."
        return [reason("rejected", detail, view.spelled(named))]
    reasons = []
    if amended := amendment(view, fact) if is_present else None:
        reasons.append(
            reason(amended["reason"], amended["detail"], amended["cause"] and view.spelled(amended["cause"]))
        )
    number = view.or_last(iteration)
    if retracted := _retraction(view, fact, 0, number):
        reasons.append(reason("retracted", retracted))
    # A verdict since then may have changed what the refusal speaks of.
    is_dated = is_present and view.value("SELECT 1 FROM verdicts WHERE after = ?", [number])
    when = f"In iteration {number}, before your latest verdicts: " if is_dated else ""
    if refusal and not any(refusal["detail"] in own["detail"] for own in reasons):
        reasons.append(reason(refusal["reason"], when + refusal["detail"]))
    if not is_present:
        return reasons or [reason("not promoted", f"It had not been promoted by iteration {iteration}.")]
    if fact.predicate not in view.predicates.names():
        return [*reasons, reason("removed", f"The ontology no longer has {fact.predicate}.")]
    reasons = (
        reasons
        or _never_seen(view, found)
        or _through_others(view, fact, when)
        or [_no_candidate(view, fact)]
    )
    for obstacle in obstacles(view, view.predicates.implied(fact)):
        reasons.append(reason("blocked", obstacle.detail, obstacle.rival and view.spelled(obstacle.rival)))
    if _types_first(view) and not (refusal or amended):
        reasons += [
            reason(
                "argument type",
                f"It needs {view.write(needed)}, which is not believed.",
                view.spelled(needed),
            )
            for needed in view.predicates.entailments.argument_types(fact)
            if not view.belief(needed)
        ]
    return reasons + _other_values(view, fact)


def loss_of(view: View, fact: Fact, start: int, end: int | None) -> str:
    """Why a belief of one iteration is missing from a later one, or from the present."""
    amended = amendment(view, fact) if end is None else None
    return amended["detail"] if amended else _retraction(view, fact, start, view.or_last(end))


def _retraction(view: View, fact: Fact, start: int, end: int) -> str:
    sql = """SELECT iteration, reason, detail FROM retractions
        WHERE fact = ? AND iteration > ? AND iteration <= ? ORDER BY iteration DESC LIMIT 1"""
    rows = view.execute(sql, [view.fact_id(fact), start, end])
    return "Retracted in iteration {} ({}). {}".format(*rows[0]).strip() if rows else ""


def _types_first(view: View) -> bool:
    """Whether a pair needs its arguments' categories believed beforehand, as in the paper's loop."""
    return not (view.get_meta("agreement") or {}).get("restatements")


def _never_seen(view: View, found: Found) -> list[Row]:
    reasons = []
    for key in found.unknown:
        if view.index:
            detail = f"'{key}' does not occur in the corpus as a name of its own."
        else:
            detail = f"The run has kept nothing on '{key}', and the index is gone or has changed."
        reasons.append(reason("never seen", f"{detail} {offered(view, near_names(view, key))}".strip()))
    return reasons


def _through_others(view: View, fact: Fact, when: str) -> list[Row]:
    """The refusals of what it would follow from: a narrower predicate, or the same pair turned round."""
    turned = (fact[1:], fact[:0:-1]) if fact.object else (fact[1:],)
    others = (Fact(name, *names) for name in view.predicates.names() for names in turned)
    return [
        reason(
            own["reason"],
            f"It would follow from {view.write(other)}. {when}{own['detail']}",
            view.spelled(other),
        )
        for other in others
        if other != fact and fact in view.predicates.implied(other) and (own := view.refusal(other))
    ]


def _no_candidate(view: View, fact: Fact) -> Row:
    if not view.last_iteration:
        return reason("no evidence", "It is not a seed, and the run has no iteration beyond its seeds yet.")
    if not are_all_kept(view):
        return reason(
            "not known",
            "It is not among the best refused candidates. Whether it was a weaker one is not known: all are "
            "kept only for the iteration that a `run` command ends with. Run one more to see.",
        )
    if fact.object and not _types_first(view):
        return reason("no evidence", "No passage was read as stating it, so it is not a candidate.")
    return reason("no evidence", "No source puts it among its candidates.")


def _other_values(view: View, fact: Fact) -> list[Row]:
    """1879 is no belief where 1879-03-14 is."""
    if not view.predicates[fact.predicate].value_type:
        return []
    rows = view.execute(
        "SELECT object FROM facts WHERE (subject, predicate) = (?, ?)", [fact.subject, fact.predicate]
    )
    return [
        reason("other value", f"The run holds {view.write(other)}.", view.spelled(other))
        for other in (fact._replace(object=value) for (value,) in rows)
        if view.belief(other) or view.held(other, STATED)
    ]
