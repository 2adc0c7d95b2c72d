"""A run opened for people: it spells keys as the corpus does, and finds the keys for what is typed."""

import json
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING

from ontology.agreement import BELIEF
from ontology.errors import InputError
from ontology.fact import Fact
from ontology.mistakes import did_you_mean
from ontology.values import EXAMPLES, TEXT, value_key
from reader.kb.database import NOW, TABLES, Database, Row, fold
from reader.kb.predicates import Predicates
from reader.text.names import name_key

if TYPE_CHECKING:
    from reader.index.store import Index

VERDICT_WORDS = {True: "accepted", False: "rejected", None: None}
ALIASES_IN_USE = """(SELECT * FROM aliases WHERE alias NOT IN
    (SELECT subject FROM standing_verdicts WHERE kind = 'alias' AND NOT accepted))"""


def written(row: Row) -> str:
    """A row's fact as the papers write it: capital_of(Paris, France)."""
    return str(Fact(row["predicate"], row["subject"], row["object"]))


class View(Database):
    @cached_property
    def predicates(self) -> Predicates:
        return Predicates(self)

    def forget(self) -> None:
        """Read the ontology and the index afresh when they are next needed."""
        for cached in ("predicates", "index"):
            vars(self).pop(cached, None)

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

    def spell(self, key: str) -> str:
        return key and (self.value("SELECT spelling FROM names WHERE key = ?", [key]) or key)

    def knows(self, key: str) -> bool:
        """Whether a name was ever in a belief or a candidate."""
        return bool(self.value("SELECT 1 FROM names WHERE key = ?", [key]))

    def spelled(self, fact: Fact) -> Row:
        """The start of every row about a fact: its names as people read them, and its `keys`."""
        subject, object_ = self.spell(fact.subject), self.spell(fact.object)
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

    def refusal(self, fact: Fact) -> Row | None:
        sql = "SELECT confidence, reason, detail FROM refusals WHERE (predicate, subject, object) = (?, ?, ?)"
        return next(iter(self.rows(sql, fact)), None)

    def aliases_of(self, key: str) -> list[Row]:
        rows = self.rows(f"SELECT * FROM {ALIASES_IN_USE} WHERE key = ? ORDER BY alias", [key])
        return [{**row, "spelling": self.spell(row["alias"])} for row in rows]

    @property
    def index_paths(self) -> list[str]:
        return [path for path in (str(self.folder / "index"), self.get_meta("index")) if path]

    @cached_property
    def index(self) -> "Index | None":
        """The index that the run read, if it is still there and unchanged."""
        from reader.index.store import Index

        for path in self.index_paths:
            try:
                index = Index.open(path)
            except InputError:
                continue
            if index.fingerprint == self.get_meta("fingerprint"):
                return index
        return None

    def occurrences(self, key: str) -> int | None:
        """How often the corpus has a name; None if the index is gone."""
        if self.index is None:
            return None
        import polars as pl

        rows = self.index.table("names").filter(pl.col("key") == key)
        return int(rows.select(pl.sum_horizontal("mentions", "fields", "titles").sum()).collect().item())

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

    def find_keys(self, typed: str) -> list[str]:
        """The run's names that the text may stand for, likeliest first; an alias is followed by its name."""
        forms = [typed, name_key(typed), name_key(typed.lower())]
        rows = self.execute(
            """SELECT key, spelling FROM names WHERE folded IN (SELECT value FROM json_each(?))""",
            [json.dumps([fold(form) for form in forms])],
        )
        rows = rows or self.execute(
            "SELECT key, spelling FROM names WHERE spelling = ? COLLATE NOCASE", [typed]
        )
        rows.sort(key=lambda row: (row[0] != typed, row[0] != forms[1], row[1] != typed, row[0]))
        keys = []
        for key in [key for key, _ in rows] or forms:
            merged = self.value("SELECT key FROM aliases WHERE alias = ?", [key])
            keys += [merged] if merged else [key] * bool(rows)
        return list(dict.fromkeys(keys))

    def near_name(self, typed: str) -> str:
        """A sentence that offers a name a slip of the keyboard away, if the run has one."""
        rows = self.execute(
            """SELECT spelling FROM names WHERE abs(length(folded) - length(?1)) <= 2
            AND (substr(folded, 1, 2) = substr(?1, 1, 2) OR substr(folded, -2) = substr(?1, -2))""",
            [fold(typed)],
        )
        return did_you_mean(typed, (spelling for (spelling,) in rows), "")

    def find_fact(self, predicate: str, subject: str, object_: str = "") -> Fact:
        """The fact that the user most likely means, whether or not it is believed."""
        definition = self.predicates[self.find_predicate(predicate)]
        subject, object_ = " ".join(subject.split()), " ".join(object_.split())
        if not subject or definition.is_relation != bool(object_):
            raise InputError(
                f"{definition.name} is a relation: give two names ({definition.domain}, {definition.range})."
                if definition.is_relation
                else f"{definition.name} is a category: give one name, in quotes if it has spaces."
            )
        subjects, objects = self.find_keys(subject), self.find_keys(object_) if object_ else [""]
        if kind := definition.value_type:
            if not (value := value_key(kind, object_)):
                raise InputError(f"'{object_}' is not a {kind}. Write it like {EXAMPLES[kind]}.")
            objects = [value, *(objects if kind == TEXT else ())]
        facts = [Fact(definition.name, *keys) for keys in product(subjects, objects)]
        judged = self.fact_verdicts()
        known = [fact for fact in facts if fact in judged or self.fact_id(fact) or self.refusal(fact)]
        as_typed = [fact for fact in known if fact[1:] == (subject, object_)]
        believed = [fact for fact in known if self.belief(fact)]
        as_shown = [fact for fact in believed if tuple(map(self.spell, fact[1:])) == (subject, object_)]
        for choice in ([fact for fact in believed if fact in as_typed], as_shown, as_typed, believed, known):
            if choice:
                return choice[0]
        return Fact(
            definition.name,
            self._new_argument(subject, subjects, definition.domain or definition.name),
            self._new_argument(object_, objects, definition.range)
            if definition.range and not kind
            else objects[0],
        )

    def _new_argument(self, typed: str, keys: list[str], category: str) -> str:
        """Letter case tells Turkey from turkey, so another case is taken only if the category wants it."""
        nouns = self.predicates[category].nouns
        own = name_key(typed.lower() if nouns == "common" else typed) or typed
        for key in keys:
            if self.belief(Fact(category, key)):
                return key
        for key in keys:
            if nouns == ("common" if key.islower() else "proper") or key.islower() == own.islower():
                return key
        return self.index.find([own])[0] if self.index else own
