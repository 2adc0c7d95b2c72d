"""The knowledge base as the loop sees it: iterations go in, the corrected present comes out."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

import polars as pl
from filelock import FileLock, Timeout

from ontology.agreement import BELIEF, STATED
from ontology.errors import InputError
from ontology.fact import Fact
from ontology.facts import BELIEFS, FACT, FACT_LIST
from reader.kb.database import NOW, TABLES, Database
from reader.kb.history import cut_back
from reader.kb.record import ALIASES, LAPSES, REFUSALS, SOURCE_PATTERNS, IterationRecord
from reader.kb.recording import read_facts, read_frame, write_iteration
from reader.kb.view import ALIASES_IN_USE, View
from reader.output.inputs import RUN_LOCK

if TYPE_CHECKING:
    from ontology.model import Ontology


class Store(View):
    @contextmanager
    def writing(self) -> Iterator[None]:
        """Keep other runs out. Readers and corrections need no lock, and a killed run leaves none held."""
        lock = FileLock(self.folder / RUN_LOCK)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise InputError(
                f"Another run is writing to {self.folder}. Wait for it to end, or choose another folder."
            ) from None
        try:
            yield
        finally:
            lock.release()

    def record(self, record: IterationRecord, meta: Mapping[str, object] | None = None) -> None:
        """Store an iteration whole or not at all. Verdicts given while it ran still take effect."""
        write_iteration(self, record, meta or {})

    def rewind(self, iteration: int) -> int:
        """Return to an iteration, with all the verdicts. Gives the number of iterations removed."""
        with self.writing(), self.transaction():
            self.snapshot(iteration)
            if removed := (self.last_iteration or 0) - iteration:
                cut_back(self, iteration)
        self.forget()
        return removed

    def ontology(self) -> "Ontology":
        """The one that the last iteration ran with."""
        from ontology.yaml_format import from_yaml

        self.snapshot(None)
        return from_yaml(self.get_meta("ontology"))

    def micro_reader(self) -> bytes | None:
        return self.value("SELECT arrays FROM micro_reader")

    def keep_micro_reader(self, arrays: bytes, iteration: int | None) -> None:
        """Unless the run has gone on from the iteration that it was trained after."""
        with self.transaction():
            if self.last_iteration == iteration:
                self.execute("DELETE FROM micro_reader")
                self.execute("INSERT INTO micro_reader VALUES (?)", [arrays])

    def usual_spellings(self) -> dict[str, str]:
        return dict(self.execute("SELECT key, spelling FROM names"))

    def spellings(self) -> pl.DataFrame:
        """Each `key` with its `spelling` and with each `alias` in use, which it is of itself too."""
        sql = f"""SELECT key, key, spelling FROM names WHERE key NOT IN (SELECT alias FROM {ALIASES_IN_USE})
            UNION ALL SELECT key, alias, spelling FROM {ALIASES_IN_USE} JOIN names USING (key)"""
        return read_frame(self, sql, dict.fromkeys(("key", "alias", "spelling"), pl.String))

    def copy_verdicts(self, other: Database) -> None:
        for row in other.execute("SELECT * FROM standing_verdicts"):
            self.execute(f"INSERT INTO verdicts VALUES ({', '.join('?' * len(row))})", row)

    def current_beliefs(self) -> pl.DataFrame:
        """BELIEFS after the user's corrections, sorted by fact."""
        return self._current(BELIEF)

    def current_stated(self) -> pl.DataFrame:
        return self._current(STATED)

    def learned_beliefs(self) -> pl.DataFrame:
        """The present BELIEFS that the last iteration held on their evidence, even if accepted since."""
        where = f"""iteration = {self.last_iteration} AND sources NOT IN ('seed', 'user')
            AND fact IN (SELECT fact FROM beliefs WHERE iteration = {NOW})"""
        return self._current(BELIEF, where)

    def _current(self, standing: str, where: str = f"iteration = {NOW}") -> pl.DataFrame:
        sql = f"""SELECT predicate, subject, object, confidence, promoted, sources
            FROM {TABLES[standing]} JOIN facts ON id = fact WHERE {where}"""
        held = read_frame(self, sql, {**BELIEFS, "sources": pl.String})
        return held.with_columns(pl.col("sources").str.extract_all("[^,]+")).sort(FACT)

    def lapses(self) -> pl.DataFrame:
        return read_frame(self, f"SELECT {', '.join(LAPSES)} FROM lapses", LAPSES)

    def origins(self) -> pl.DataFrame:
        """ORIGINS: each current fact that only follows from another by the ontology."""
        sql = f"""SELECT f.predicate, f.subject, f.object, p.predicate, p.subject, p.object
            FROM premises CROSS JOIN evidence e ON e.id = evidence
            CROSS JOIN facts f ON f.id = e.fact CROSS JOIN facts p ON p.id = premise
            WHERE until IS NULL AND source = 'ontology'
                AND ((SELECT 1 FROM stated WHERE iteration = {NOW} AND fact = f.id)
                    OR (SELECT 1 FROM beliefs WHERE iteration = {NOW} AND fact = f.id))"""
        rows = read_frame(self, sql, dict.fromkeys([*FACT, *map(str.upper, FACT)], pl.String))
        return rows.select(*FACT, origin=pl.struct(pl.col(name.upper()).alias(name) for name in FACT))

    def current_patterns(self) -> pl.DataFrame:
        """SOURCE_PATTERNS after the user's corrections, sorted by predicate, pattern and source."""
        sql = f"""SELECT {", ".join(SOURCE_PATTERNS)} FROM patterns
            WHERE dropped IS NULL AND withdrawn IS NULL ORDER BY predicate, pattern, source, feature"""
        patterns = read_frame(self, sql, {**SOURCE_PATTERNS, "supporters": pl.String}).with_row_index("row")
        supporters = (
            patterns.select("row", fact=pl.col("supporters").str.json_decode(pl.List(pl.Int64)))
            .explode("fact")
            .join(read_facts(self), on="fact", maintain_order="left")
            .group_by("row")
            .agg(supporters=pl.struct(FACT))
        )
        return (
            patterns.drop("supporters")
            .join(supporters, on="row", how="left", maintain_order="left")
            .with_columns(pl.col("supporters").fill_null(pl.lit([], FACT_LIST)))
            .select(*SOURCE_PATTERNS)
        )

    def current_aliases(self) -> pl.DataFrame:
        """ALIASES as the last iteration recorded them."""
        return read_frame(self, f"SELECT {', '.join(ALIASES)} FROM aliases ORDER BY alias", ALIASES)

    def current_refusals(self) -> pl.DataFrame:
        """REFUSALS as the last iteration recorded them."""
        sql = f"SELECT {', '.join(REFUSALS)} FROM refusals WHERE teaches"
        return read_frame(self, sql, REFUSALS).sort(FACT)

    def premises(self) -> dict[Fact, set[Fact]]:
        """For each current belief that rests on others, those beliefs."""
        rows = self.execute(
            f"""SELECT f.predicate, f.subject, f.object, p.predicate, p.subject, p.object FROM (
                SELECT fact, premise FROM premises JOIN evidence e ON e.id = evidence WHERE until IS NULL
                UNION SELECT fact, cause FROM amendments WHERE believed
            ) JOIN beliefs USING (fact) JOIN facts f ON f.id = fact JOIN facts p ON p.id = premise
            WHERE iteration = {NOW}"""
        )
        premises = defaultdict(set)
        for row in rows:
            premises[Fact(*row[:3])].add(Fact(*row[3:]))
        return dict(premises)
