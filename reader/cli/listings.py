"""How `show`, `why` and `diff` lay out their answers."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from ontology.agreement import BELIEF, STATED
from ontology.mistakes import some
from reader.cli.output import print_json, print_table, say, tell
from reader.kb import browse
from reader.kb.cards import entity_card
from reader.kb.database import Row
from reader.kb.feedback import corrections
from reader.kb.glossary import SOURCES
from reader.kb.patterns import patterns
from reader.kb.quotations import excerpt
from reader.kb.review import review_queue
from reader.kb.view import View, written

# How much is shown without --limit.
_ROWS, _STATED_ROWS = 50, 10
_NAMES_A_LINE, _RETRACTIONS_A_LINE, _PATTERNS_A_PREDICATE = 6, 3, 2


def _names(row: Row) -> str:
    return f"{row['subject']} -> {row['object']}" if row["object"] else row["subject"]


def _grouped(rows: Iterable[Row], text: Callable[[Row], str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row["predicate"]].append(text(row))
    return groups


@dataclass
class Listing:
    view: View
    iteration: int | None
    predicate: str | None
    limit: int | None
    as_json: bool
    _is_cut: bool = False

    def summary(self) -> None:
        number = self.view.or_last(self.iteration)
        iterations = browse.iterations(self.view)[: number + 1]
        predicates = browse.predicates(self.view, self.iteration)
        changes = browse.changes(self.view, number)
        if self.as_json:
            print_json({"iterations": iterations, "predicates": predicates, "changes": changes})
            return
        verdicts = len(corrections(self.view)) if self.iteration is None else 0
        corrected = f" and {verdicts:,} correction{'s' * (verdicts > 1)}" if verdicts else ""
        beliefs, stated = (sum(row[column] for row in predicates) for column in ("beliefs", "stated"))
        also = f", and {stated:,} stated fact{'s' * (stated > 1)}" if stated else ""
        say(f"{beliefs:,} beliefs after iteration {number}{corrected}{also}\n")
        print_table(iterations)
        say()
        stopped = {row["predicate"]: [why] for row in predicates if (why := row.pop("stopped"))}
        print_table(predicates)
        self._changes(changes)
        if stopped:
            say(f"\nNothing promoted in iteration {number}")
            self._lines(stopped)
        self._point_to_the_rest()

    def beliefs(self, standings: Sequence[str]) -> None:
        """On screen the stated facts always follow. JSON has them only on request."""

        def rows(*wanted: str) -> list[Row]:
            return browse.Beliefs(
                self.view, self.iteration, predicate=self.predicate, standings=wanted
            ).rows()

        self._table(rows(*standings) if self.as_json else rows(BELIEF), f"{self.predicate} has no beliefs.")
        if not self.as_json:
            if stated := [row for row in rows(STATED) if row.pop("standing")]:
                say("\nStated by a passage, but not confirmed")
                self._table(stated, "", _ROWS if STATED in standings else _STATED_ROWS)
            for row in browse.predicates(self.view, self.iteration):
                if row["predicate"] == self.predicate and row["stopped"]:
                    tell(f"The iteration promoted nothing for {self.predicate}: {row['stopped']}")
            if self.iteration:
                self._changes(browse.changes(self.view, self.iteration, self.predicate))
                self._point_to_the_rest()

    def patterns(self) -> None:
        rows = patterns(self.view, self.iteration, predicate=self.predicate)
        for row in rows:
            row["pattern"] = row.pop("pattern")  # last, or a long wrapper would push the other columns apart
        self._table(rows, "No pattern is in use. `macroreader check --index` shows whether the seeds occur.")

    def near_misses(self) -> None:
        chosen = browse.Beliefs(
            self.view, self.iteration, predicate=self.predicate, standings=[browse.CANDIDATE]
        )
        self._table(chosen.rows("confidence", descending=True), "No refused candidate is likelier than not.")

    def review(self) -> None:
        rows = review_queue(self.view, _ROWS if self.limit is None else self.limit or None, self.predicate)
        self._table(rows, "Nothing to review: every belief is a seed or has your verdict.")

    def corrections(self) -> None:
        rows = [row for row in corrections(self.view) if self.predicate in (None, row["predicate"])]
        self._table(rows, "You have accepted and rejected nothing.")

    def entity(self, name: str) -> None:
        card = entity_card(self.view, name, self.iteration)
        for part in ("categories", "relations", "incoming", "stated", "refused"):
            card[part] = [row for row in card[part] if self.predicate in (None, row["predicate"])]
        if self.as_json:
            print_json(card)
            return
        lines = {
            "also called": [alias["spelling"] for alias in card["aliases"]],
            "is a": [f"{row['predicate']} ({row['confidence']:.2f})" for row in card["categories"]],
            "senses": [" and ".join(sense) for sense in card["senses"]] if len(card["senses"]) > 1 else [],
            **_grouped(card["relations"], lambda row: f"{row['object']} ({row['confidence']:.2f})"),
            **{
                f"{predicate} (as object)": names
                for predicate, names in _grouped(card["incoming"], lambda row: row["subject"]).items()
            },
            "stated": [f"{written(row)} ({row['confidence']:.2f})" for row in card["stated"]],
            "not believed": [f"{written(row)} [{row['reason']}]" for row in card["refused"]],
            "see also": card["namesakes"],
        }
        say(card["name"])
        self._lines(lines)
        for sentence in card["substitutions"]:
            say(f"  {sentence}")
        self._point_to_the_rest()
        if not (card["categories"] or card["relations"] or card["incoming"]):
            say("  Nothing is believed about it.")

    def differences(self, rows: list[Row]) -> None:
        self._table(rows, "The two hold the same beliefs.")
        if rows and not self.as_json:
            counts = Counter(row["change"] for row in rows)
            say(f"\n{counts['added']:,} added, {counts['removed']:,} removed")

    def _changes(self, changes: Row) -> None:
        def lines(part: str, text: Callable[[Row], str]) -> dict[str, list[str]]:
            return _grouped((row for change in changes["predicates"].values() for row in change[part]), text)

        when = f"in iteration {changes['iteration']}"
        if promoted := lines("promoted", _names):
            say(f"\nPromoted {when}")
            self._lines(promoted)
        if retracted := lines("retracted", lambda row: f"{_names(row)} [{row['reason']}]"):
            say(f"\nRetracted {when}")
            self._lines(retracted, _RETRACTIONS_A_LINE)
        if learned := lines("learned", lambda row: row["pattern"]):
            say(f"\nPatterns and wrappers learned {when}")
            most = _NAMES_A_LINE if self.predicate else _PATTERNS_A_PREDICATE
            for predicate, texts in learned.items():
                say(f"  {predicate} ({len(texts):,})")
                for pattern in texts[: self._most(most, texts)]:
                    say(f"    {pattern}")

    def _most(self, usual: int, items: list[str]) -> int:
        most = usual if self.limit is None else self.limit or len(items)
        self._is_cut |= most < len(items)
        return most

    def _point_to_the_rest(self) -> None:
        if self._is_cut:
            tell("Some lists are cut; --limit 0 shows all.")

    def _lines(self, lines: dict[str, list[str]], most: int = _NAMES_A_LINE) -> None:
        width = max((len(label) for label, items in lines.items() if items), default=0) + 1
        for label, items in lines.items():
            if items:
                say(f"  {label + ':':{width}} {some(items, self._most(most, items))}")

    def _table(self, rows: list[Row], if_empty: str, usual: int = _ROWS) -> None:
        limit = self.limit if self.limit is not None or self.as_json else usual
        shown = browse.public(rows[: limit or None])
        if not self.as_json and not any(row.get("object") for row in shown):
            shown = [{column: value for column, value in row.items() if column != "object"} for row in shown]
        print_table(shown, self.as_json)
        if not rows:
            tell(if_empty)
        elif len(shown) < len(rows):
            tell(f"{len(shown):,} of {len(rows):,} rows; --limit 0 shows all.")


def print_explanation(answer: Row) -> None:
    if answer["believed"]:
        say(f"{written(answer)} is believed, with confidence {answer['confidence']:.3f}.")
    elif answer["standing"]:
        say(f"{written(answer)} is stated, with confidence {answer['confidence']:.3f}.")
    else:
        say(f"{written(answer)} is not believed.")
    for sentence in (*answer["substitutions"], *(reason["detail"] for reason in answer["reasons"])):
        say(f"  {sentence}")
    for other in answer["suggestions"]:
        say(
            f"  See also {written(other)}"
            + {BELIEF: ", which is believed.", STATED: ", which is stated."}.get(other["standing"], ".")
        )
    if answer["terms"]:
        say()
        print_table([{name: term[name] for name in ("adds", "term", "meaning")} for term in answer["terms"]])
        say(answer["sum"])
    evidence = {source: list(rows) for source, rows in groupby(answer["evidence"], lambda row: row["source"])}
    for source in answer["scores"] | evidence:
        score = answer["scores"].get(source)
        said = f": {SOURCES[source][0]}" if source in SOURCES else ""
        say(f"\n{source}" + ("" if score is None else f" (score {score:.3f})") + said)
        for row in evidence.get(source, ()):
            say(f"  {row['pattern']}")
            if row["quotation"] is not None:
                say(f'    "{excerpt(row["quotation"], answer["forms"])}"')
            if row["url"] or row["title"]:
                say(f"    {' - '.join(filter(None, (row['title'], row['url'])))}")
            for premise in row["premises"]:
                say(f"    given {written(premise)}" + ("" if premise["standing"] else ", no longer believed"))
    if answer["chain"]:
        say("\nBack to the seeds")
    for step in answer["chain"]:
        origin = {"seed": "a seed", "user": "accepted by you"}.get(step["sources"][0])
        say(f"  {written(step)}, {origin or 'iteration ' + str(step['iteration'])}")
        if step["link"]:
            say(f'    by {step["source"]} "{step["pattern"]}", {step["link"]}')
