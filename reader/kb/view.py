"""A run opened for people: it spells keys as the corpus does, and knows each fact's standing."""

import os
import weakref
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeGuard

from ontology.agreement import BELIEF
from ontology.errors import InputError
from ontology.fact import Fact
from ontology.mistakes import did_you_mean
from reader.kb.candidates import candidates_like
from reader.kb.database import NOW, TABLES, Database, Row
from reader.kb.history import recalled
from reader.kb.predicates import Predicates
from reader.output.inputs import RUN_INDEX
from reader.output.paths import without_folders
from reader.text.names import fold, name_key

if TYPE_CHECKING:
    import polars as pl

    from reader.index.store import Index

VERDICT_WORDS = {True: "accepted", False: "rejected", None: None}
ALIASES_IN_USE = """(SELECT * FROM aliases WHERE alias NOT IN
    (SELECT subject FROM standing_verdicts WHERE kind = 'alias' AND NOT accepted))"""


def written(row: Row) -> str:
    """A row's fact as the papers write it: capital_of(Paris, France)."""
    return str(Fact(row["predicate"], row["subject"], row["object"]))


class View(Database):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.forget()

    @cached_property
    def predicates(self) -> Predicates:
        return Predicates(self)

    def forget(self) -> None:
        """Read the ontology and whatever else is cached afresh when it is next needed."""
        for cached in ("predicates", "corpus_names", "without_folders"):
            vars(self).pop(cached, None)
        own = weakref.proxy(self)  # a cycle would keep the file open
        self.recall = cache(partial(recalled, own))
        self.candidates_like = lru_cache(maxsize=8)(partial(candidates_like, own))
        self.keys_of_aliases = cache(
            lambda iteration: {row["alias"]: row["key"] for row in own.aliases(iteration)}
        )
        self._former_spellings = cache(partial(View._respelled_since, own))
        self._by_key = cache(partial(View._aliases_by_key, own))

    def snapshot(self, iteration: int | None) -> int:
        """The number under which an iteration's beliefs are kept; None stands for the present."""
        last = self.last_iteration
        if last is None:
            raise InputError(
                f"{self.folder} holds no iteration yet. Start or continue it with `macroreader run`."
            )
        if iteration is not None and not 0 <= iteration <= last:
            raise InputError(
                f"There is no iteration {iteration}: this run has iterations 0 (the seeds) to {last}."
            )
        return NOW if iteration is None else iteration

    def or_last(self, iteration: int | None) -> int:
        """The iteration, or for the present the last one."""
        return (self.last_iteration or 0) if iteration is None else iteration

    def spell(self, key: str, iteration: int | None = None) -> str:
        if iteration is not None and (former := self._former_spellings(iteration).get(key)):
            return former
        return key and (self.value("SELECT spelling FROM names WHERE key = ?", [key]) or key)

    def _respelled_since(self, iteration: int) -> dict[str, str]:
        later = reversed(range(iteration, self.last_iteration or 0))
        return {key: spelling for number in later for key, spelling in self.recall(number, "names") or ()}

    def knows(self, key: str) -> bool:
        """Whether a name was ever in a belief or a candidate."""
        return bool(self.value("SELECT 1 FROM names WHERE key = ?", [key]))

    def knows_spelling(self, spelling: str) -> bool:
        folded = [fold(spelling), fold(name_key(spelling))]
        return bool(self.value("SELECT 1 FROM names WHERE folded IN (?, ?)", folded))

    def spelled(self, fact: Fact, iteration: int | None = None) -> Row:
        """The start of every row about a fact: its names as people read them, and its `keys`."""
        subject, object_ = self.spell(fact.subject, iteration), self.spell(fact.object, iteration)
        return {"predicate": fact.predicate, "subject": subject, "object": object_, "keys": fact}

    def write(self, fact: Fact) -> str:
        return written(self.spelled(fact))

    def fact(self, fact_id: int) -> Fact:
        return Fact(*self.execute("SELECT predicate, subject, object FROM facts WHERE id = ?", [fact_id])[0])

    def belief(self, fact: Fact, snapshot: int = NOW) -> Row | None:
        return self.held(fact, BELIEF, snapshot)

    def held(self, fact: Fact, standing: str, snapshot: int = NOW) -> Row | None:
        sql = f"""SELECT confidence, promoted AS iteration, sources FROM {TABLES[standing]}
            WHERE iteration = ? AND fact = ?"""
        rows = self.rows(sql, [snapshot, self.fact_id(fact)])
        return {**rows[0], "sources": rows[0]["sources"].split(",")} if rows else None

    def is_past(self, iteration: int | None) -> TypeGuard[int]:
        return iteration is not None and iteration != self.last_iteration

    def refusals(self, iteration: int, subject: str) -> dict[Fact, Row]:
        """Those about a subject that a past iteration kept."""
        return {
            Fact(predicate, own, value): dict(zip(("confidence", "reason", "detail"), rest, strict=False))
            for own, predicate, value, *rest in self.recall(iteration, "refusals") or ()
            if own == subject
        }

    def refusal(self, fact: Fact, iteration: int | None = None) -> Row | None:
        """Its `confidence`, `reason` and `detail`, if it was a candidate and that was kept."""
        if self.is_past(iteration):
            return self.refusals(iteration, fact.subject).get(fact)
        sql = "SELECT confidence, reason, detail FROM refusals WHERE (predicate, subject, object) = (?, ?, ?)"
        return next(iter(self.rows(sql, fact)), None) or self.candidates_like(fold(fact.subject)).get(fact)

    def aliases(self, iteration: int | None = None) -> list[Row]:
        """Those in use: `alias`, `key`, `pattern`, `quotation` and `url`."""
        if not self.is_past(iteration):
            return self.rows(
                f"SELECT * FROM {ALIASES_IN_USE if iteration is None else 'aliases'} ORDER BY alias"
            )
        columns = ("alias", "key", "pattern", "quotation", "url")
        return [
            dict(zip(columns, row, strict=True)) for row in sorted(self.recall(iteration, "aliases") or ())
        ]

    def aliases_of(self, key: str, iteration: int | None = None) -> list[Row]:
        return [{**row, "spelling": self.spell(row["alias"])} for row in self._by_key(iteration).get(key, ())]

    def _aliases_by_key(self, iteration: int | None) -> dict[str, list[Row]]:
        found = defaultdict(list)
        for row in self.aliases(iteration):
            found[row["key"]].append(row)
        return found

    @property
    def index_path(self) -> str | None:
        """An index inside the run's folder has moved with it."""
        own, recorded = self.folder / RUN_INDEX, self.get_meta("index")
        earlier = self.get_meta("folder")
        is_own = own.is_dir() and (
            not earlier or os.path.realpath(recorded) == os.path.join(earlier, RUN_INDEX)
        )
        return str(own) if is_own else recorded

    @property
    def index(self) -> "Index | None":
        """The index that the run read, if it is there and unchanged. To keep it would keep its old tables."""
        for path in dict.fromkeys(filter(None, (self.index_path, self.get_meta("index")))):
            from reader.index.store import Index

            with suppress(InputError):
                if (index := Index.open(path)).fingerprint == self.get_meta("fingerprint"):
                    return index
        return None

    @cached_property
    def corpus_names(self) -> "pl.DataFrame | None":
        """The index's `key`, `spelling` and `count` of each."""
        if (index := self.index) is None:
            return None
        import polars as pl

        count = pl.sum_horizontal("mentions", "fields", "titles")
        return index.table("names").select("key", "spelling", count=count).collect()

    @cached_property
    def without_folders(self) -> Callable[[str | None], str | None]:
        """For the addresses and patterns in whatever is handed to others."""
        return without_folders(self.get_meta("corpora") or ())

    def find_predicate(self, typed: str) -> str:
        def plain(name: str) -> str:
            return "".join(filter(str.isalnum, fold(name)))

        names = [name for (name,) in self.execute("SELECT name FROM predicates ORDER BY active, name")]
        by_plain = {plain(name): name for name in names}
        if typed in names:
            return typed
        for form in (typed, name_key(typed.lower())):
            if plain(form) in by_plain:
                return by_plain[plain(form)]
        self.snapshot(None)
        remedy = did_you_mean(typed, names, "`macroreader show RUN` lists them.")
        raise InputError(f"This run has no predicate '{typed}'. {remedy}")
