"""A run, from Python."""

from collections.abc import Iterable
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any, Self

import polars as pl

from ontology.agreement import STATED
from reader.kb import browse, feedback
from reader.kb.browse import standings_for
from reader.kb.cards import entity_card
from reader.kb.database import Row
from reader.kb.erasing import erase_removed
from reader.kb.export import DEFAULT_BASE, NEAR_MISS_COLUMNS, QUERY_SECONDS, belief_frame, export
from reader.kb.patterns import patterns
from reader.kb.review import review_queue
from reader.kb.store import Store
from reader.kb.verdicts import read_verdicts, verdicts_on
from reader.kb.why import ask

if TYPE_CHECKING:
    from rdflib import Graph


def _frame(rows: list[Row], columns: str) -> pl.DataFrame:
    """The columns are named so that an empty result has them too."""
    return pl.DataFrame({column: [row[column] for row in rows] for column in columns.split()})


class KnowledgeBase:
    """The beliefs in a run folder. Names may be typed in any case, in the plural or as an alias.

    Wherever there is an `iteration`, None means the present: the last iteration with the corrections since.
    """

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        self._view = Store.open(folder)

    def __repr__(self) -> str:
        return f"KnowledgeBase({str(self.folder)!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: type[BaseException] | BaseException | TracebackType | None) -> None:
        self._view.close()

    @property
    def _current(self) -> Store:
        self._view.forget()  # the run may have continued, with another ontology or index
        return self._view

    def beliefs(
        self, predicate: str | None = None, *, iteration: int | None = None, min_confidence: float = 0
    ) -> pl.DataFrame:
        """One row a belief, with the columns of `export`."""
        chosen = browse.Beliefs(self._current, iteration, predicate=predicate, min_confidence=min_confidence)
        return belief_frame(chosen.rows())

    def stated(
        self, predicate: str | None = None, *, iteration: int | None = None, min_confidence: float = 0
    ) -> pl.DataFrame:
        """Likewise the facts that a passage says, but nothing independent confirms."""
        chosen = browse.Beliefs(
            self._current, iteration, predicate=predicate, min_confidence=min_confidence, standings=[STATED]
        )
        return belief_frame(chosen.rows())

    def near_misses(self, predicate: str | None = None, *, min_confidence: float = 0) -> pl.DataFrame:
        """The refused candidates that are likelier than not, each with its `reason` and `detail`."""
        chosen = browse.Beliefs(
            self._current, predicate=predicate, min_confidence=min_confidence, standings=[browse.CANDIDATE]
        )
        return belief_frame(chosen.rows(), NEAR_MISS_COLUMNS)

    def iterations(self) -> pl.DataFrame:
        rows = browse.iterations(self._current)
        return _frame(rows, "iteration beliefs promoted retracted confidence new_patterns")

    def predicates(self, *, iteration: int | None = None) -> pl.DataFrame:
        """Each predicate's totals, and in `stopped` why it promoted nothing."""
        rows = browse.predicates(self._current, iteration)
        return _frame(rows, "predicate beliefs seeds confidence promoted retracted stopped stated")

    def patterns(
        self, predicate: str | None = None, *, source: str | None = None, iteration: int | None = None
    ) -> pl.DataFrame:
        """The text patterns, wrappers and rules in use."""
        rows = patterns(self._current, iteration, predicate=predicate, source=source)
        return _frame(rows, "predicate source pattern score support iteration")

    def entity(self, name: str, *, iteration: int | None = None) -> dict[str, Any]:
        """A name's categories, relations, aliases, stated facts and refused candidates."""
        return entity_card(self._current, name, iteration)

    def why(
        self, predicate: str, subject: str, object: str = "", *, iteration: int | None = None
    ) -> dict[str, Any]:
        """A fact's `standing`, `believed`, `reasons`, `terms`, `scores`, `evidence` and `chain`.

        `substitutions` says where a name is not the one that was typed, and `suggestions` has other facts.
        """
        return ask(self._current, predicate, subject, object, iteration)

    def diff(
        self, other: "KnowledgeBase | None" = None, *, start: int | None = None, end: int | None = None
    ) -> pl.DataFrame:
        """What was added and removed from this run at `start` to `other` (or this run) at `end`."""
        rows = browse.differences(self._current, other._current if other else None, start, end)
        return _frame(rows, "change predicate subject object confidence iteration sources")

    def review_queue(self, limit: int = 50, *, predicate: str | None = None) -> pl.DataFrame:
        """The beliefs on which a verdict would teach most."""
        return belief_frame(review_queue(self._current, limit, predicate))

    def accept(
        self,
        predicate: str = "",
        subject: str = "",
        object: str = "",
        *,
        pattern: str = "",
        alias: str = "",
        force: bool = False,
    ) -> dict[str, Any]:
        """Accept a fact, a pattern or rule, or an alias. `force` allows a second sense of a name."""
        verdicts = verdicts_on(
            self._current, True, predicate, subject, object, pattern=pattern, alias=alias, force=force
        )
        return feedback.judge(self._view, verdicts, force=force)

    def reject(
        self,
        predicate: str = "",
        subject: str = "",
        object: str = "",
        *,
        pattern: str = "",
        alias: str = "",
        force: bool = False,
    ) -> dict[str, Any]:
        """Reject a fact, a pattern or rule, or an alias, and with it whatever rested on it alone."""
        verdicts = verdicts_on(
            self._current, False, predicate, subject, object, pattern=pattern, alias=alias, force=force
        )
        return feedback.judge(self._view, verdicts)

    def judge_file(self, path: str | Path, *, accept: bool, force: bool = False) -> dict[str, Any]:
        """Give a CSV file's verdicts as one step. `accept` decides if the file has no verdict column."""
        verdicts = read_verdicts(self._current, Path(path), accept, force=force)
        return feedback.judge(self._view, verdicts, force=force, source=str(path))

    def withdraw(
        self, predicate: str = "", subject: str = "", object: str = "", *, pattern: str = "", alias: str = ""
    ) -> dict[str, Any]:
        """Take back your verdict on one fact, pattern or alias, whenever you gave it."""
        verdicts = verdicts_on(self._current, None, predicate, subject, object, pattern=pattern, alias=alias)
        return feedback.judge(self._view, verdicts)

    def rewind(self, to: int) -> None:
        """Remove the iterations after `to`. The verdicts stay."""
        self._current.rewind(to)

    def erase(self) -> dict[str, int]:
        """Erase the quotations and names that the corpus no longer has. Gives their numbers."""
        return erase_removed(self._current)

    def undo(self) -> dict[str, Any]:
        return feedback.undo(self._current)

    def corrections(self) -> pl.DataFrame:
        rows = feedback.corrections(self._current)
        return _frame(rows, "verdict kind predicate subject object after_iteration")

    def export(
        self,
        out: str | Path,
        format: str | None = None,
        *,
        iteration: int | None = None,
        min_confidence: float = 0,
        predicate: str | None = None,
        confidence: bool = False,
        provenance: bool = False,
        base: str = DEFAULT_BASE,
        include: str | None = None,
        evidence: bool = False,
        near_misses: bool = False,
    ) -> None:
        """Write a file, as `macroreader export` does. The format defaults to the file's suffix."""
        chosen = browse.Beliefs(
            self._current,
            iteration,
            predicate=predicate,
            min_confidence=min_confidence,
            standings=standings_for(include, near_misses),
        )
        export(
            chosen,
            Path(out),
            format,
            confidence=confidence,
            provenance=provenance,
            quoted=evidence,
            base=base,
        )

    def graph(
        self,
        *,
        iteration: int | None = None,
        min_confidence: float = 0,
        confidence: bool = False,
        provenance: bool = False,
        base: str = DEFAULT_BASE,
        include: str | None = None,
    ) -> "Graph":
        """The triples of the RDF exports."""
        from reader.kb.rdf import graph_of, triples_of

        chosen = browse.Beliefs(
            self._current, iteration, min_confidence=min_confidence, standings=standings_for(include)
        )
        return graph_of(triples_of(chosen, confidence=confidence, provenance=provenance, base=base), base)

    def query(
        self,
        sparql: str,
        *,
        iteration: int | None = None,
        min_confidence: float = 0,
        include: str | None = None,
        time_limit: float = QUERY_SECONDS,
    ) -> "pl.DataFrame | bool | Graph":
        """A data frame for SELECT, a truth value for ASK, a graph for CONSTRUCT and DESCRIBE."""
        from reader.kb.sparql import answer

        found = answer(
            browse.Beliefs(
                self._current, iteration, min_confidence=min_confidence, standings=standings_for(include)
            ),
            sparql,
            seconds=time_limit,
        )
        return pl.DataFrame(found, strict=False) if isinstance(found, dict) else found

    def annotate(self, texts: str | Iterable[str]) -> list[dict[str, Any]]:
        """For each plain text, its `text`, `entities` and `relations`, as the command writes them."""
        from reader.annotation.batches import annotate_texts
        from reader.annotation.current import current_reader

        return [*annotate_texts(current_reader(self.folder), [texts] if isinstance(texts, str) else texts)]

    def report(self, out: str | Path) -> None:
        """Write a summary as one HTML file."""
        from reader.web.report import write_report

        write_report(self._current, Path(out))
