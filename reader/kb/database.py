"""The run's SQLite file: opening it, reading it and changing it in transactions."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from importlib.resources import files
from itertools import product
from pathlib import Path
from typing import Any, Self

from ontology.agreement import BELIEF, STATED
from ontology.errors import InputError
from ontology.fact import Fact
from reader.kb.migrations import FORMAT_VERSION, migrate
from reader.output.files import sync_folder
from reader.output.inputs import RUN_FILE, RUN_INDEX, RUN_LOCK

NOW = -1  # the iteration under which the current beliefs are kept
TABLES = {BELIEF: "beliefs", STATED: "stated"}

_APPLICATION_ID = int.from_bytes(b"MRkb")
_BUSY_SECONDS = 120  # how long to wait for another process's transaction
_CACHE_KIB = 64_000

Row = dict[str, Any]
Parameters = Sequence[Any] | Mapping[str, Any]

PROPOSALS = "proposals"  # the key in `meta` of what `discover --run` last found


class Database:
    """With SQLite's rollback journal a run is one file, readable on a read-only or network disk too."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.path = folder / RUN_FILE
        with self._failures():
            self.connection = sqlite3.connect(self.path, timeout=_BUSY_SECONDS, isolation_level=None)
            # Changes wait in memory, so that readers are held up only for the moment of the commit.
            self.connection.execute("PRAGMA cache_spill = OFF")
            self.connection.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
            # A commit is the removal of the journal, which a power cut could otherwise take back.
            self.connection.execute("PRAGMA synchronous = EXTRA")

    @classmethod
    def create(cls, folder: str | Path) -> Self:
        """Start a run in a new or empty folder, or open the run that is there."""
        folder = Path(folder)
        cls.check_folder(folder)
        folder.mkdir(parents=True, exist_ok=True)
        sync_folder(folder.resolve().parent)
        database = cls(folder)
        with database.transaction():
            if not database.value("SELECT count(*) FROM sqlite_master"):
                for statement in files("reader.kb").joinpath("tables.sql").read_text("utf-8").split(";\n"):
                    database.execute(statement)
                database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        database._check_format()
        return database

    @staticmethod
    def check_folder(folder: str | Path) -> None:
        folder = Path(folder)
        contents = {path.name for path in folder.iterdir()} if folder.is_dir() else set()
        if folder.is_file() or (RUN_FILE not in contents and contents - {RUN_INDEX, RUN_LOCK}):
            raise InputError(f"{folder} exists and is not a run. Choose a new or empty folder for the run.")

    @classmethod
    def open(cls, folder: str | Path) -> Self:
        if not (Path(folder) / RUN_FILE).is_file():
            raise InputError(
                f"{folder} is not a run: it holds no {RUN_FILE}. "
                "Give the folder that `macroreader run --out` wrote."
            )
        database = cls(Path(folder))
        database._check_format()
        return database

    def _check_format(self) -> None:
        if self.value("PRAGMA application_id") != _APPLICATION_ID:
            raise InputError(f"{self.path} is not a macroreader knowledge base. Give another folder.")
        if (version := self.value("PRAGMA user_version")) > FORMAT_VERSION:
            raise InputError(
                f"{self.folder} has run format {version}, and this macroreader reads "
                f"format {FORMAT_VERSION}. Upgrade macroreader."
            )
        if version < FORMAT_VERSION:
            self._upgrade()

    def _upgrade(self) -> None:
        """In place, or for a run that cannot be written to, in a copy that refuses changes too."""
        try:
            with self.transaction(), self._failures():
                migrate(self.connection)
        except OSError:
            stored, self.connection = self.connection, sqlite3.connect(":memory:", isolation_level=None)
            with closing(stored), self._failures():
                stored.backup(self.connection)
            migrate(self.connection)
            self.execute("PRAGMA query_only = ON")

    def close(self) -> None:
        self.connection.close()

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            name = getattr(error, "sqlite_errorname", "")
            if name.startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT")):
                raise InputError(
                    f"{self.path} is damaged or is not a knowledge base ({error}). "
                    "Restore a copy, or run again into a new folder."
                ) from error
            if name.startswith(
                ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_BUSY")
            ):
                raise OSError(
                    f"Could not use {self.path}: {error}. The run is as it was before; check the free space "
                    "and the permissions, close other programs that hold the file, and repeat the command."
                ) from error
            raise

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[None]:
        """All of the changes or none; for a reader, one consistent state. An inner one joins the outer."""
        if self.connection.in_transaction:
            yield
            return
        self.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        try:
            yield
            self.execute("COMMIT")
        finally:
            self.connection.rollback()

    def execute(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        with self._failures():
            return self.connection.execute(sql, parameters).fetchall()

    def execute_many(self, sql: str, rows: Iterable[Parameters]) -> None:
        with self._failures():
            self.connection.executemany(sql, rows)

    def rows(self, sql: str, parameters: Parameters = ()) -> list[Row]:
        with self._failures():
            cursor = self.connection.execute(sql, parameters)
            columns = [column[0] for column in cursor.description]
            return [dict(zip(columns, row, strict=True)) for row in cursor]

    def value(self, sql: str, parameters: Parameters = ()) -> Any:
        """The first column of the first row, or None."""
        rows = self.execute(sql, parameters)
        return rows[0][0] if rows else None

    def get_meta(self, key: str) -> Any:
        return json.loads(self.value("SELECT value FROM meta WHERE key = ?", [key]) or "null")

    def set_meta(self, key: str, value: Any) -> None:
        self.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", [key, json.dumps(value)])

    @property
    def last_iteration(self) -> int | None:
        return self.value("SELECT max(number) FROM iterations")

    def fact_id(self, fact: Fact) -> int | None:
        return self.value("SELECT id FROM facts WHERE (predicate, subject, object) = (?, ?, ?)", fact)

    def numbered(self, fact: Fact) -> int | None:
        """Its id, which it is given if it has none."""
        self.execute("INSERT OR IGNORE INTO facts (predicate, subject, object) VALUES (?, ?, ?)", fact)
        return self.fact_id(fact)

    def fact_verdicts(self) -> dict[Fact, bool]:
        return {Fact(*about): accepted for about, accepted in self._verdicts("fact")}

    def allowed_rivals(self, ever: bool = False) -> set[Fact]:
        """What accepted facts may stand beside, as a name's other sense. `ever` counts past verdicts too."""
        sql = f"SELECT value FROM {'verdicts' if ever else 'standing_verdicts'}, json_each(rivals)"
        return {Fact(*json.loads(fact)) for (fact,) in self.execute(sql)}

    def rejected_by_alias(self, aliases: Iterable[Sequence[str]] | None = None) -> dict[Fact, Fact]:
        """Each other way to name a rejected fact, with that fact.

        By the [alias, key] pairs of when it was rejected, and by `aliases` or else the last iteration's.
        """
        sql = """SELECT predicate, subject, object, aliases FROM standing_verdicts
            WHERE kind = 'fact' AND NOT accepted ORDER BY id"""
        if not (rejected := self.execute(sql)):
            return {}
        parted = {alias for alias, right in self.alias_verdicts().items() if not right}

        def groups(pairs: Iterable[Sequence[str]]) -> dict[str, set[str]]:
            found: dict[str, set[str]] = {}
            for alias, key in pairs:
                if alias not in parted:
                    found[alias] = found.setdefault(key, {key})
                    found[alias].add(alias)
            return found

        now = groups(self.execute("SELECT alias, key FROM aliases") if aliases is None else aliases)
        others: dict[Fact, Fact] = {}
        for predicate, *names, earlier in rejected:
            then = groups(json.loads(earlier))
            ways = ({name, *now.get(name, ()), *then.get(name, ())} for name in names)
            others |= {Fact(predicate, *way): Fact(predicate, *names) for way in product(*ways)}
        judged = self.fact_verdicts()
        return {other: fact for other, fact in others.items() if other not in judged}

    def pattern_verdicts(self) -> dict[tuple[str, str], bool]:
        return {(about[0], about[1]): accepted for about, accepted in self._verdicts("pattern")}

    def alias_verdicts(self) -> dict[str, bool]:
        return {about[1]: accepted for about, accepted in self._verdicts("alias")}

    def _verdicts(self, kind: str) -> list[tuple[list[str], bool]]:
        sql = "SELECT predicate, subject, object, accepted FROM standing_verdicts WHERE kind = ? ORDER BY id"
        return [(about, bool(accepted)) for *about, accepted in self.execute(sql, [kind])]
