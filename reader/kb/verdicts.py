"""What a verdict is about, from what the user typed or put in a file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from ontology.errors import InputError
from ontology.fact import Fact
from ontology.mistakes import did_you_mean, raise_together
from reader.kb.lookup import find_fact, near_names, offered
from reader.kb.view import View
from reader.output.tables import unguarded
from reader.text.names import fold, name_key


class Verdict(NamedTuple):
    kind: Literal["fact", "pattern", "alias"]
    about: Fact
    """A pattern's identity, or an alias, stands as the subject."""
    accepted: bool | None
    """None withdraws the verdict that stands."""
    substitutions: tuple[str, ...] = ()
    line: int | None = None


class RefusedVerdict(InputError):
    def __init__(self, message: str, rivals: Sequence[Fact] = (), can_force: bool = False) -> None:
        """`rivals` are the beliefs in its way."""
        super().__init__(message)
        self.rivals, self.can_force = rivals, can_force


def verdicts_on(
    view: View,
    accepted: bool | None,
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
    found = find_fact(view, predicate, subject, object_)
    if accepted is not None and found.fact.predicate not in view.predicates.names():
        raise InputError(
            f"The ontology no longer has {found.fact.predicate}. Put it back and continue the run first."
        )
    for key in () if force else found.unknown:
        if near := offered(view, near_names(view, key)):
            raise RefusedVerdict(
                f"This run has not met '{key}'. {near} To keep it as typed, add --force.", can_force=True
            )
    held = (
        [] if view.belief(found.fact) else [view.write(own) for own in found.suggestions if view.belief(own)]
    )
    said = [*found.substitutions, *(f"{other}, which is believed, is another fact." for other in held)]
    return [Verdict("fact", found.fact, accepted, tuple(said))]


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
