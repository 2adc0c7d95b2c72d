"""The user's verdicts on facts, patterns, rules and aliases: giving them and taking them back."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

from ontology.errors import InputError
from ontology.fact import Fact
from ontology.mistakes import did_you_mean, raise_together, some
from reader.kb.amendments import amend
from reader.kb.database import Row, fold
from reader.kb.obstacles import obstacles
from reader.kb.view import VERDICT_WORDS, View, written
from reader.kb.why import amendment
from reader.output.tables import unguarded
from reader.text.names import name_key

_DESCRIPTION = """(SELECT pattern FROM patterns WHERE kind = 'pattern'
    AND (predicate, feature) = (v.predicate, v.subject) ORDER BY id DESC LIMIT 1)"""


class Verdict(NamedTuple):
    kind: Literal["fact", "pattern", "alias"]
    about: Fact
    """A pattern's identity, or an alias, stands as the subject."""
    accepted: bool
    line: int | None = None


def verdicts_on(
    view: View,
    accepted: bool,
    predicate: str = "",
    subject: str = "",
    object_: str = "",
    *,
    pattern: str = "",
    alias: str = "",
    force: bool = False,
) -> list[Verdict]:
    """The verdict on the one fact or alias that was typed, or on each pattern or rule that reads so."""
    view.snapshot(None)
    if sum(map(bool, (subject, pattern, alias))) != 1 or (subject and not predicate):
        raise InputError(
            "Name one thing to judge: a fact (predicate, subject, object), a pattern or an alias."
        )
    if pattern:
        return [Verdict("pattern", feature, accepted) for feature in _find_features(view, predicate, pattern)]
    if alias:
        return [Verdict("alias", Fact("", _find_alias(view, alias)), accepted)]
    fact = view.find_fact(predicate, subject, object_)
    if fact.predicate not in view.predicates.names():
        raise InputError(
            f"The ontology no longer has {fact.predicate}. Put it back and continue the run first."
        )
    for key in view.predicates.names_in(fact):
        if not (force or view.knows(key)) and (near := view.near_name(key)) and not view.occurrences(key):
            raise InputError(f"This run has not met '{key}'. {near} To keep it as typed, add --force.")
    return [Verdict("fact", fact, accepted)]


def _find_features(view: View, predicate: str, typed: str) -> list[Fact]:
    rows = view.execute(
        "SELECT DISTINCT predicate, pattern FROM patterns WHERE ?1 IS NULL OR predicate = ?1",
        [view.find_predicate(predicate) if predicate else None],
    )
    plain = "".join(typed.casefold().split())
    found = [row for row in rows if row[1] == typed] or [
        row for row in rows if "".join(row[1].casefold().split()) == plain
    ]
    if not found:
        remedy = (
            "`macroreader show RUN --patterns` lists them; a new one goes into the ontology's `patterns`."
        )
        near = did_you_mean(typed, (text for _, text in rows), remedy)
        raise InputError(f"{predicate or 'This run'} has no pattern or rule '{typed}'. {near}")
    if len(found) > 1:
        options = "; ".join(f"{name} '{text}'" for name, text in found)
        raise InputError(f"Several patterns read so: {options}. Give the predicate and the exact text.")
    sql = "SELECT DISTINCT predicate, feature FROM patterns WHERE (predicate, pattern) = (?, ?) ORDER BY 2"
    return [Fact(*row) for row in view.execute(sql, found[0])]


def _find_alias(view: View, typed: str) -> str:
    aliases = [alias for (alias,) in view.execute("SELECT alias FROM aliases")] + list(view.alias_verdicts())
    by_form = {fold(alias): alias for alias in aliases} | {alias: alias for alias in aliases}
    for form in (typed, name_key(typed), fold(typed), fold(name_key(typed.lower()))):
        if form in by_form:
            return by_form[form]
    remedy = "`macroreader show RUN --entity NAME` lists a name's aliases."
    raise InputError(f"'{typed}' is not an alias in this run. {did_you_mean(typed, aliases, remedy)}")


def read_verdicts(view: View, path: Path, accepted: bool, *, force: bool = False) -> list[Verdict]:
    """A file's verdicts. If it has a `verdict` column, that decides, and a blank there is skipped."""
    from ontology.tabular import ANSWERS, OBJECT, PREDICATE, SUBJECT, read_table

    optional = [SUBJECT, OBJECT, "verdict|decision|judgement|judgment|correct|right|true", "pattern|rule"]
    table = read_table(path, [PREDICATE], optional, absent=None, decisive=["verdict"])
    verdicts, mistakes = [], []
    for row in table.iter_rows(named=True):
        cells = [unguarded(row[column] or "") for column in ("predicate", "subject", "object", "pattern")]
        if row["verdict"] == "":
            continue
        try:
            answer = ANSWERS.get(row["verdict"].casefold()) if row["verdict"] else accepted
            if answer is None:
                raise InputError(f"'{row['verdict']}' is not a verdict. Write accept or reject, or nothing.")
            if not (row["subject"] or row["pattern"]):
                raise InputError("no subject or pattern. Fill one in, under a column of that name.")
            # Beside a subject, a pattern is only its evidence, as in an export.
            found = verdicts_on(view, answer, *cells[:3], pattern="" if cells[1] else cells[3], force=force)
            verdicts += [verdict._replace(line=row["line"]) for verdict in found]
        except InputError as error:
            mistakes.append(f"line {row['line']}: {error}")
    raise_together(str(path), mistakes)
    if not verdicts:
        raise InputError(f"{path} holds no verdict. Give rows of predicate, subject, object and verdict.")
    return verdicts


def judge(view: View, verdicts: Sequence[Verdict], *, force: bool = False, source: str = "") -> Row:
    """Give the verdicts, all or none, as one step that `undo` takes back. Returns what changed."""
    with _changing(view) as outcome:
        batch = (view.value("SELECT max(batch) FROM verdicts") or 0) + 1
        needed = {
            verdict: {fact for fact in view.predicates.required(verdict.about) if not view.belief(fact)}
            for verdict in verdicts
            if verdict.kind == "fact" and verdict.accepted
        }
        view.execute_many(
            """INSERT INTO verdicts (batch, after, kind, predicate, subject, object, accepted)
            VALUES (?, ?, ?, ?, ?, ?, ?)""",
            [(batch, view.last_iteration, v.kind, *v.about, v.accepted) for v in verdicts],
        )
        amend(view)
        mistakes = [
            f"line {verdict.line}: {objection}" if source else objection
            for verdict in verdicts
            if verdict.kind == "fact" and (objection := _objection(view, verdict, needed.get(verdict), force))
        ]
        if mistakes and not source:
            raise InputError("\n".join(mistakes))
        raise_together(source, mistakes)
        names = {
            key
            for verdict in verdicts
            if verdict.kind == "fact"
            for key in view.predicates.names_in(verdict.about)
        }
        outcome["new_names"] = new = sorted(key for key in names if not view.knows(key))
        view.execute_many("INSERT INTO names VALUES (?1, ?1, ?2)", [(key, fold(key)) for key in new])
        outcome["verdicts"] = corrections(view, batch)
    return outcome


def _objection(view: View, verdict: Verdict, needed: set[Fact] | None, force: bool) -> str | None:
    """Why a verdict that has been applied on trial cannot stand."""
    fact = verdict.about
    if needed is not None:
        found = [each for each in obstacles(view, needed) if not (force and each.allows_senses)]
        if not found:
            return None
        remedy = "Reject the other belief first" if all(each.rival for each in found) else "Change that first"
        senses = ", or add --force if the name stands for two things" * all(e.allows_senses for e in found)
        return (
            f"Cannot accept {view.write(fact)}. {' '.join(each.detail for each in found)} {remedy}{senses}."
        )
    if not (belief := view.belief(fact)):
        return None
    if belief["sources"] == ["seed"]:
        return (
            f"{view.write(fact)} is a seed, or follows from one. "
            "Take the seed out of the ontology file and continue the run."
        )
    accepted = [other for other, answer in view.fact_verdicts().items() if answer]
    needing = ", ".join(view.write(other) for other in accepted if fact in view.predicates.required(other))
    return f"Cannot reject {view.write(fact)}: you accepted {needing}, which needs it. Reject that first."


def undo(view: View) -> Row:
    """Take back the latest `judge` that still stands. Returns what changed."""
    with _changing(view) as outcome:
        batch = view.value("SELECT max(batch) FROM verdicts WHERE NOT undone")
        if batch is None:
            raise InputError("There is nothing to undo: this run has no corrections.")
        outcome["verdicts"] = corrections(view, batch)
        view.execute("UPDATE verdicts SET undone = 1 WHERE batch = ?", [batch])
        amend(view)
    return outcome


def corrections(view: View, batch: int | None = None) -> list[Row]:
    """The verdicts that stand, the latest first."""
    rows = view.execute(
        f"""SELECT kind, predicate, coalesce({_DESCRIPTION}, subject) AS said, object, accepted, after
        FROM standing_verdicts v WHERE ?1 IS NULL OR batch = ?1
        GROUP BY batch, kind, predicate, said, object ORDER BY batch DESC, min(id)""",
        [batch],
    )
    return [
        {"verdict": VERDICT_WORDS[accepted], "kind": kind}
        | view.spelled(Fact(*about))
        | {"after_iteration": after}
        for kind, *about, accepted, after in rows
    ]


@contextmanager
def _changing(view: View) -> Iterator[Row]:
    """A transaction that ends by noting which beliefs and patterns it added and removed."""

    def state() -> tuple[set[int], set[int], set[tuple[str, str]], set[int]]:
        patterns = "SELECT predicate, pattern FROM patterns WHERE withdrawn IS NOT NULL AND dropped IS NULL"
        differing = """SELECT fact FROM amendments a WHERE believed = ?1 AND believed !=
            EXISTS (SELECT 1 FROM beliefs WHERE iteration = ?2 AND fact = a.fact)"""
        added, lost = (
            {row[0] for row in view.execute(differing, [held, view.last_iteration])} for held in (1, 0)
        )
        withheld = {fact for (fact,) in view.execute("SELECT fact FROM withheld WHERE reason != 'accepted'")}
        return added, lost, set(view.execute(patterns)), withheld

    def rows(ids: set[int]) -> list[Row]:
        facts = sorted(map(view.fact, ids))
        return [
            view.spelled(fact) | {"detail": (amendment(view, fact) or {}).get("detail", "")} for fact in facts
        ]

    def pattern_rows(patterns: set[tuple[str, str]]) -> list[Row]:
        return [{"predicate": predicate, "pattern": pattern} for predicate, pattern in sorted(patterns)]

    outcome: Row = {}
    with view.transaction():
        added_before, lost_before, withdrawn_before, withheld_before = state()
        yield outcome
        added, lost, withdrawn, withheld = state()
        outcome |= {
            "added": rows((added - added_before) | (lost_before - lost)),
            "removed": rows((lost - lost_before) | (added_before - added)),
            "stated_removed": rows(withheld - withheld_before),
            "stated_restored": rows(withheld_before - withheld),
            "patterns_removed": pattern_rows(withdrawn - withdrawn_before),
            "patterns_restored": pattern_rows(withdrawn_before - withdrawn),
            "last_iteration": view.last_iteration,
        }


def describe(verdict: Row) -> str:
    """What a row of `corrections` is about, in words."""
    if verdict["kind"] == "pattern":
        return f"the pattern '{verdict['subject']}' of {verdict['predicate']}"
    return f"the alias '{verdict['subject']}'" if verdict["kind"] == "alias" else written(verdict)


def summarise(outcome: Row, undone: bool = False) -> str:
    """What `judge` or `undo` did, in a sentence or two."""
    verdicts = outcome["verdicts"]
    first = verdicts[0]
    if len(verdicts) == 1:
        done = f"{first['verdict']} {describe(first)}"
    else:
        counts = Counter(verdict["verdict"] for verdict in verdicts)
        done = " and ".join(f"{word} {count:,}" for word, count in counts.items())
    sentences = [f"Undone: {done}." if undone else f"{done[0].upper()}{done[1:]}."]
    effects = {
        "added": ("belief", "restored" if undone else "added"),
        "removed": ("belief", "removed"),
        "stated_removed": ("stated fact", "removed"),
        "stated_restored": ("stated fact", "restored"),
        "patterns_removed": ("pattern", "withdrawn"),
        "patterns_restored": ("pattern", "restored"),
    }
    counted = [
        f"{len(outcome[key]):,} {noun}{'s' * (len(outcome[key]) > 1)} {verb}"
        for key, (noun, verb) in effects.items()
        if outcome[key]
    ]
    if first["kind"] == "alias":
        sentences.append("The names' beliefs are merged or parted when the run continues.")
    elif counted:
        sentences.append(f"{', '.join(counted)}.")
    elif not undone and first["verdict"] == "rejected":
        sentences.append("No belief changes now; the verdict holds for all later iterations.")
    if outcome.get("new_names"):
        sentences.append(f"New to this run, so check the spelling: {some(outcome['new_names'])}.")
    if undone and first["after_iteration"] < outcome["last_iteration"]:
        sentences.append("The run has gone on since, so the next iteration judges this afresh.")
    return " ".join(sentences)
