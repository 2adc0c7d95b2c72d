"""The user's verdicts on facts, patterns, rules and aliases: giving them and taking them back."""

import json
from collections.abc import Sequence

from ontology.errors import InputError
from ontology.fact import Fact
from ontology.mistakes import raise_together
from reader.kb.amendments import amend
from reader.kb.database import Row
from reader.kb.obstacles import Obstacle, clashes, obstacles
from reader.kb.outcomes import changing
from reader.kb.verdicts import RefusedVerdict, Verdict
from reader.kb.view import VERDICT_WORDS, View
from reader.text.names import fold

_DESCRIPTION = """(SELECT pattern FROM patterns WHERE kind = 'pattern'
    AND (predicate, feature) = (v.predicate, v.subject) ORDER BY id DESC LIMIT 1)"""
_ABOUT = "kind, predicate, subject, object"


def judge(view: View, verdicts: Sequence[Verdict], *, force: bool = False, source: str = "") -> Row:
    """Give the verdicts, all or none, as one `step` that `undo` takes back. Returns what changed.

    A verdict that stands already is not given again.
    """
    with changing(view) as outcome:
        standing = _standing(view)
        latest = {verdict[:2]: verdict for verdict in verdicts}
        new = [
            own for about, own in latest.items() if standing.get(about, {}).get("accepted") != own.accepted
        ]
        outcome["substitutions"] = [*dict.fromkeys(said for own in verdicts for said in own.substitutions)]
        earlier = [standing[about] for about in latest if about in standing]
        if not new and not earlier:
            raise InputError("No verdict stands on that. `macroreader show RUN --corrections` lists them.")
        if not new:
            outcome |= {"repeated": True, "is_dated": False, "step": max(row["batch"] for row in earlier)}
            outcome["verdicts"] = _described(view, [row["id"] for row in earlier])
            return outcome
        outcome["step"] = step = (view.value("SELECT max(batch) FROM verdicts") or 0) + 1
        # The rejections go first, since they may clear the way.
        _store(view, step, [(own, []) for own in new if not _is_acceptance(own)])
        rivals = {own: _rivals(view, own.about) for own in new if _is_acceptance(own)}
        needed = {own: _lacking(view, own.about) for own in rivals}
        _store(view, step, list(rivals.items()))
        _check(view, new, needed, force, source)
        names = {key for own in new if own.kind == "fact" for key in view.predicates.names_in(own.about)}
        outcome["new_names"] = unknown = sorted(key for key in names if not view.knows(key))
        view.execute_many("INSERT INTO names VALUES (?1, ?1, ?2)", [(key, fold(key)) for key in unknown])
        outcome["verdicts"] = _described(view, _ids(view, step))
        withdrawn = [row["after"] for row in earlier if any(own.accepted is None for own in new)]
        outcome["is_dated"] = any(after < view.last_iteration for after in withdrawn)
    return outcome


def undo(view: View, step: int | None = None) -> Row:
    """Take back a step of `judge`, by default the latest that stands. Returns what changed."""
    with changing(view) as outcome:
        if (step := step or latest_step(view)) is None:
            raise InputError("There is nothing to undo: this run has no corrections.")
        if not (ids := _ids(view, step)):
            raise InputError("That verdict has been undone already.")
        own = f"(SELECT {_ABOUT} FROM verdicts WHERE batch = ?1)"
        if view.value(
            f"SELECT 1 FROM verdicts WHERE batch > ?1 AND NOT undone AND ({_ABOUT}) IN {own}", [step]
        ):
            raise InputError("You have given another verdict on that since. Undo or withdraw that one.")
        outcome["verdicts"] = _described(view, ids)
        outcome["is_dated"] = outcome["verdicts"][0]["after_iteration"] < view.last_iteration
        view.execute("UPDATE verdicts SET undone = 1 WHERE batch = ?", [step])
        amend(view)
        sql = f"SELECT {_ABOUT}, accepted FROM standing_verdicts WHERE kind = 'fact' AND ({_ABOUT}) IN {own}"
        _check_revived(view, {Fact(*row[1:-1]): row[-1] for row in view.execute(sql, [step])})
    return outcome


def latest_step(view: View) -> int | None:
    return view.value("SELECT max(batch) FROM verdicts WHERE NOT undone")


def corrections(view: View) -> list[Row]:
    """The verdicts that stand, the latest first."""
    return _described(view, [row["id"] for row in _standing(view).values()])


def _standing(view: View) -> dict[tuple[str, Fact], Row]:
    rows = view.rows(f"SELECT id, batch, after, {_ABOUT}, accepted FROM standing_verdicts")
    return {(row["kind"], Fact(row["predicate"], row["subject"], row["object"])): row for row in rows}


def _ids(view: View, step: int) -> list[int]:
    return [own for (own,) in view.execute("SELECT id FROM verdicts WHERE batch = ? AND NOT undone", [step])]


def _described(view: View, ids: list[int]) -> list[Row]:
    rows = view.execute(
        f"""SELECT kind, predicate, coalesce({_DESCRIPTION}, subject) AS said, object, accepted, after
        FROM verdicts v WHERE id IN (SELECT value FROM json_each(?))
        GROUP BY batch, kind, predicate, said, object ORDER BY batch DESC, min(id)""",
        [json.dumps(ids)],
    )
    return [
        {"verdict": VERDICT_WORDS[accepted] or "withdrawn", "kind": kind}
        | view.spelled(Fact(*about))
        | {"after_iteration": after}
        for kind, *about, accepted, after in rows
    ]


def _is_acceptance(verdict: Verdict) -> bool:
    return verdict.kind == "fact" and bool(verdict.accepted)


def _store(view: View, step: int, verdicts: list[tuple[Verdict, list[Fact]]]) -> None:
    """Store and apply the verdicts, each with the beliefs that it may stand beside."""
    for verdict, rivals in verdicts:
        names = verdict.about[1:] if (verdict.kind, verdict.accepted) == ("fact", False) else ()
        aliases = [(own["alias"], key) for key in names for own in view.aliases_of(key)]
        view.execute(
            f"""INSERT INTO verdicts (batch, after, {_ABOUT}, accepted, aliases, rivals)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)""",
            [
                step,
                view.last_iteration,
                verdict.kind,
                *verdict.about,
                verdict.accepted,
                *map(json.dumps, (aliases, rivals)),
            ],
        )
    if verdicts:
        amend(view)


def _lacking(view: View, fact: Fact) -> set[Fact]:
    return {own for own in view.predicates.required(fact) if not view.belief(own)}


def _rivals(view: View, fact: Fact) -> list[Fact]:
    return sorted({own.other for needed in view.predicates.required(fact) for own in clashes(view, needed)})


def _check(
    view: View, verdicts: list[Verdict], needed: dict[Verdict, set[Fact]], force: bool, source: str
) -> None:
    """Refuse those of the stored verdicts that cannot stand. `needed` has what each acceptance added."""
    refusals: dict[Verdict, RefusedVerdict] = {}
    for verdict in verdicts:
        if verdict in needed:
            found = [own for own in obstacles(view, needed[verdict]) if not (force and own.allows_senses)]
            refusals |= {verdict: _refused_acceptance(view, verdict.about, found)} if found else {}
        elif (verdict.kind, verdict.accepted) == ("fact", False) and view.belief(verdict.about):
            refusals[verdict] = _refused_rejection(view, verdict.about)
    if refusals and not source:
        raise next(iter(refusals.values()))
    raise_together(source, [f"line {verdict.line}: {refusal}" for verdict, refusal in refusals.items()])


def _check_revived(view: View, verdicts: dict[Fact, bool]) -> None:
    """A verdict that stands again may contradict one that was given in the meantime."""
    allowed, standing = view.allowed_rivals(), view.fact_verdicts()
    granted = {own for fact, right in standing.items() if right for own in view.predicates.required(fact)}
    rejected = {fact for fact, right in standing.items() if not right}
    for fact, right in verdicts.items():
        required = view.predicates.required(fact) if right else {fact}
        others = (
            {own.other for needed in required - allowed for own in clashes(view, needed)} if right else set()
        )
        if against := (required & granted & rejected) | ((others & granted) - allowed):
            raise RefusedVerdict(
                f"That would bring back your earlier verdict on {view.write(fact)}, which contradicts a "
                f"later one that concerns {view.write(min(against))}. Withdraw the later one first."
            )


def _refused_acceptance(view: View, fact: Fact, found: list[Obstacle]) -> RefusedVerdict:
    rivals = [each.rival for each in found if each.rival]
    remedy = "Reject the other belief first" if len(rivals) == len(found) else "Change that first"
    can_force = all(each.allows_senses for each in found)
    senses = ", or add --force if the name stands for two things" * can_force
    details = " ".join(each.detail for each in found)
    return RefusedVerdict(f"Cannot accept {view.write(fact)}. {details} {remedy}{senses}.", rivals, can_force)


def _refused_rejection(view: View, fact: Fact) -> RefusedVerdict:
    if (view.belief(fact) or {})["sources"] == ["seed"]:
        return RefusedVerdict(
            f"{view.write(fact)} is a seed, or follows from one. "
            "Take the seed out of the ontology file and continue the run."
        )
    accepted = [other for other, answer in view.fact_verdicts().items() if answer]
    needing = [other for other in accepted if fact in view.predicates.required(other)]
    named = ", ".join(map(view.write, needing))
    return RefusedVerdict(
        f"Cannot reject {view.write(fact)}: you accepted {named}, which needs it. Reject that first.", needing
    )
