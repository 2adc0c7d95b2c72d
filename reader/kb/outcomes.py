"""What a correction changed, as rows and in words."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from ontology.mistakes import some
from reader.kb.database import Row
from reader.kb.view import View, written
from reader.kb.why_not import amendment

_MOST_SAID = 10
_DONE = {"accepted": "accepted", "rejected": "rejected", "withdrawn": "withdrew the verdict on"}


@contextmanager
def changing(view: View) -> Iterator[Row]:
    """A transaction that ends by noting which beliefs and patterns it added and removed."""

    def state() -> tuple[set[int], set[int], set[int], set[tuple[str, str]]]:
        """The beliefs that the present adds and lacks, and the stated facts and patterns that it lacks."""
        patterns = "SELECT predicate, pattern FROM patterns WHERE withdrawn IS NOT NULL AND dropped IS NULL"
        differing = """SELECT fact FROM amendments a WHERE believed = ?1 AND believed !=
            EXISTS (SELECT 1 FROM beliefs WHERE iteration = ?2 AND fact = a.fact)"""
        added, lost = (
            {row[0] for row in view.execute(differing, [held, view.last_iteration])} for held in (1, 0)
        )
        withheld = {fact for (fact,) in view.execute("SELECT fact FROM withheld WHERE reason != 'accepted'")}
        return added, lost, withheld, set(view.execute(patterns))

    def rows(ids: set[int]) -> list[Row]:
        facts = sorted(map(view.fact, ids))
        return [
            view.spelled(fact) | {"detail": (amendment(view, fact) or {}).get("detail", "")} for fact in facts
        ]

    def pattern_rows(patterns: set[tuple[str, str]]) -> list[Row]:
        return [{"predicate": predicate, "pattern": pattern} for predicate, pattern in sorted(patterns)]

    outcome: Row = {}
    with view.transaction():
        added_before, lost_before, withheld_before, withdrawn_before = state()
        yield outcome
        view.forget()
        added, lost, withheld, withdrawn = state()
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
    first, said = verdicts[0], outcome.get("substitutions", [])
    said = (
        [*said[:_MOST_SAID], f"{len(said) - _MOST_SAID:,} more names differ."]
        if len(said) > _MOST_SAID
        else said
    )
    if len(verdicts) == 1:
        done = f"{_DONE[first['verdict']]} {describe(first)}"
    else:
        counts = Counter(verdict["verdict"] for verdict in verdicts)
        done = " and ".join(f"{_DONE[word]} {count:,}" for word, count in counts.items())
    if outcome.get("repeated"):
        return " ".join([*said, f"Nothing changes: you have already {done}."])
    sentences = [*said, f"Undone: {done}." if undone else f"{done[0].upper()}{done[1:]}."]
    effects = {
        "added": ("belief", "restored" if undone or first["verdict"] == "withdrawn" else "added"),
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
    if outcome["is_dated"]:
        sentences.append("The run has gone on since, so the next iteration judges this afresh.")
    return " ".join(sentences)
