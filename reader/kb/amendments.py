"""What the user's verdicts do to the last iteration's beliefs.

The present is always worked out afresh from those two, so that undoing a verdict restores it exactly.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ontology.agreement import Agreement, Citation
from ontology.fact import Fact
from reader.kb.database import NOW, TABLES, Database
from reader.kb.predicates import Predicates
from reader.kb.withholding import ABOUT_NAMES, rejection, withhold_stated


def restart_present(database: Database) -> None:
    """Work out the present from scratch, after an iteration was added, removed or changed."""
    database.execute("DELETE FROM amendments")
    database.execute("DELETE FROM withheld")
    for table in TABLES.values():
        database.execute(f"DELETE FROM {table} WHERE iteration = {NOW}")
        database.execute(
            f"""INSERT INTO {table} SELECT {NOW}, fact, confidence, promoted, sources FROM {table}
            WHERE iteration = ?""",
            [database.last_iteration],
        )
    amend(database)


def amend(database: Database) -> None:
    """Make the present the last iteration plus what was accepted, less what was rejected or rested on it."""
    last = database.last_iteration or 0
    amended = "fact IN (SELECT fact FROM amendments)"
    database.execute(f"DELETE FROM beliefs WHERE iteration = {NOW} AND {amended}")
    database.execute(
        f"""INSERT INTO beliefs SELECT {NOW}, fact, confidence, promoted, sources FROM beliefs
        WHERE iteration = ? AND {amended}""",
        [last],
    )
    database.execute("DELETE FROM amendments")
    database.execute("UPDATE patterns SET withdrawn = NULL WHERE withdrawn IS NOT NULL AND dropped IS NULL")

    predicates = Predicates(database)
    verdicts = database.fact_verdicts()
    active = set(predicates.names())
    accepted = [fact for fact, verdict in verdicts.items() if verdict and fact.predicate in active]
    granted = {needed: fact for fact in accepted for needed in sorted(predicates.required(fact))}
    granted |= {fact: fact for fact in accepted}
    new = [fact for fact, cause in granted.items() if _grant(database, fact, cause, last)]
    # The last iteration may also have let a second sense stand beside one, by a verdict that is gone.
    new += sorted(granted.keys() & database.allowed_rivals(ever=True))
    cascade = _Cascade(database, predicates, set(granted))
    rejected = {fact: None for fact, verdict in verdicts.items() if not verdict}
    rejected_too = cascade.unprotected(database.rejected_by_alias())
    cascade.run(rejected | rejected_too, new)
    withhold_stated(database, predicates, rejected | rejected_too, cascade.lost_patterns)


def _grant(database: Database, fact: Fact, cause: Fact, last: int) -> bool:
    """Believe a fact because `cause` is accepted. True if it is new, and so may clash with other beliefs."""
    fact_id = database.numbered(fact)
    held = database.rows(f"SELECT * FROM beliefs WHERE iteration = {NOW} AND fact = ?", [fact_id])
    if held and (fact != cause or held[0]["sources"] == "seed"):
        return False
    promoted = held[0]["promoted"] if held else max(last, 1)  # 0 is kept for seeds
    database.execute(f"INSERT OR REPLACE INTO beliefs VALUES ({NOW}, ?, 1.0, ?, 'user')", [fact_id, promoted])
    reason, cause_id = ("accepted", None) if fact == cause else ("entailed", database.numbered(cause))
    database.execute("INSERT INTO amendments VALUES (?, 1, ?, ?)", [fact_id, reason, cause_id])
    return not held


@dataclass(frozen=True)
class _Belief:
    id: int
    fact: Fact
    sources: str


class _Cascade:
    """Withdraws rejected beliefs and patterns, then whatever cannot stand without them."""

    def __init__(self, database: Database, predicates: Predicates, granted: set[Fact]) -> None:
        self.database, self.predicates, self.granted = database, predicates, granted
        self.pattern_verdicts = database.pattern_verdicts()
        self.lost_patterns = {pattern for pattern, accepted in self.pattern_verdicts.items() if not accepted}
        self.agreement = Agreement(**database.get_meta("agreement") or {})
        self.lost: dict[int, _Belief] = {}

    def unprotected(self, rejected: dict[Fact, Fact]) -> dict[Fact, Fact]:
        """Without the seeds and what is accepted, which no verdict on another name can touch."""
        seeds = {belief.fact for belief in self._believed(rejected) if belief.sources == "seed"}
        return {
            fact: cause for fact, cause in rejected.items() if fact not in seeds and fact not in self.granted
        }

    def run(self, rejected: Mapping[Fact, Fact | None], new: list[Fact]) -> None:
        """`rejected` gives the verdict's own fact, where that is another. `new` is what verdicts added."""
        for pattern in self.lost_patterns:
            self._withdraw_pattern(pattern, "rejected")
        for belief in self._believed(rejected):
            self._withdraw(belief, rejection(rejected[belief.fact]), rejected[belief.fact])
        for belief in self._believed(self._no_longer_accepted()):
            if belief.sources == "user":
                self._withdraw(belief, "acceptance undone")
        added = self.predicates.constraints(new)
        allowed = self.database.allowed_rivals()
        for belief in self._about(name for fact in new for name in fact[1:]):
            if belief.fact not in allowed and (conflict := next(added.clashes(belief.fact), None)):
                self._withdraw(belief, "clashes", conflict.other)
        # A rejected fact that is not believed may still be required by one that is.
        facts = {*rejected, *(belief.fact for belief in self.lost.values())}
        patterns = set(self.lost_patterns)
        while facts or patterns:
            before = set(self.lost)
            self._follow(facts, patterns)
            facts = {self.lost[number].fact for number in self.lost.keys() - before}
            patterns = self._unsupported_patterns() if self.lost else set()

    def _follow(self, facts: set[Fact], patterns: set[tuple[str, str]]) -> None:
        for belief in self._about(fact.subject for fact in facts):
            if missing := self.predicates.required(belief.fact) & facts:
                self._withdraw(belief, "needs a lost belief", min(missing))
        ids = {fact: self.database.fact_id(fact) for fact in sorted(facts)}
        shaken: dict[_Belief, Fact | None] = {}
        if patterns:
            where = """f.id IN (SELECT fact FROM evidence WHERE until IS NULL
                AND feature IN (SELECT value FROM json_each(?)))"""
            features = json.dumps([feature for _, feature in patterns])
            shaken |= dict.fromkeys(self._select(where, features))
        for fact, number in ids.items():
            if number in self.lost:
                where = """f.id IN (SELECT fact FROM premises JOIN evidence e ON e.id = evidence
                    WHERE premise = ? AND until IS NULL)"""
                # What only a verdict held up was no reason for anything that was learned.
                lent = () if self.lost[number].sources == "user" else self.predicates.required(fact)
                resting = self._select(where, number) + self._believed(lent)
                shaken |= dict.fromkeys(resting, fact)
        for belief, cause in shaken.items():
            if not self._stands(belief):
                self._withdraw(belief, "lost its patterns" if cause is None else "lost its premise", cause)

    def _stands(self, belief: _Belief) -> bool:
        """Whether the belief, or one that implies it, still has enough evidence of its own."""
        kin = self._select(
            "f.subject IN (?1, ?2) AND f.object IN (?1, ?2)", belief.fact.subject, belief.fact.object
        )
        follows = self.predicates.implied
        if self.agreement.restatements and not belief.fact.object:  # then a relation types its arguments
            kin, follows = self._about([belief.fact.subject]), self.predicates.required
        return any(belief.fact in follows(other.fact) and self._stands_alone(other) for other in kin)

    def _stands_alone(self, belief: _Belief) -> bool:
        if self._is_protected(belief):
            return True
        sql = """SELECT source, passage, quotation IS NOT NULL, json_array(url, title), feature,
                (SELECT json_group_array(premise) FROM premises WHERE evidence = e.id)
            FROM evidence e LEFT JOIN passages p ON p.id = passage
            WHERE fact = ? AND until IS NULL AND source != 'ontology'"""
        citations = [
            Citation(source, passage, states, document, feature if belief.fact.object else None)
            for source, passage, states, document, feature, premises in self.database.execute(
                sql, [belief.id]
            )
            if (belief.fact.predicate, feature) not in self.lost_patterns
            and self.lost.keys().isdisjoint(json.loads(premises))
        ]
        return self.agreement.obstacle(citations) is None

    def _is_protected(self, belief: _Belief) -> bool:
        return belief.sources == "seed" or belief.fact in self.granted

    def _withdraw(self, belief: _Belief, reason: str, cause: Fact | None = None) -> None:
        if not self._is_protected(belief):
            self.lost[belief.id] = belief
            self.database.execute(f"DELETE FROM beliefs WHERE iteration = {NOW} AND fact = ?", [belief.id])
            row = [belief.id, reason, cause and self.database.numbered(cause)]
            self.database.execute("INSERT INTO amendments VALUES (?, 0, ?, ?)", row)

    def _withdraw_pattern(self, pattern: tuple[str, str], reason: str) -> None:
        self.database.execute(
            "UPDATE patterns SET withdrawn = ? WHERE predicate = ? AND feature = ? AND dropped IS NULL",
            [reason, *pattern],
        )

    def _unsupported_patterns(self) -> set[tuple[str, str]]:
        """Withdraw the patterns whose every supporter is known and lost."""
        rows = self.database.execute(
            """SELECT predicate, feature FROM patterns
            WHERE dropped IS NULL AND withdrawn IS NULL AND support > 0
                AND json_extract(supporters, '$[0]') IN (SELECT fact FROM amendments WHERE NOT believed)
                AND support <= (SELECT count(*) FROM json_each(supporters)
                    WHERE value IN (SELECT fact FROM amendments WHERE NOT believed))"""
        )
        patterns = set(rows) - set(self.pattern_verdicts)
        for pattern in patterns:
            self._withdraw_pattern(pattern, "every belief that taught it is gone")
        self.lost_patterns |= patterns
        return patterns

    def _no_longer_accepted(self) -> set[Fact]:
        sql = "SELECT predicate, subject, object FROM verdicts WHERE kind = 'fact' AND accepted"
        once = {
            needed for row in self.database.execute(sql) for needed in self.predicates.required(Fact(*row))
        }
        return once - self.granted

    def _believed(self, facts: Iterable[Fact]) -> list[_Belief]:
        where = "(f.predicate, f.subject, f.object) = (?, ?, ?)"
        return [belief for fact in sorted(facts) for belief in self._select(where, *fact)]

    def _about(self, names: Iterable[str]) -> list[_Belief]:
        return self._select(ABOUT_NAMES, json.dumps(sorted(set(names))))

    def _select(self, where: str, *parameters: object) -> list[_Belief]:
        sql = f"""SELECT f.id, predicate, subject, object, sources
            FROM facts f CROSS JOIN beliefs b ON b.iteration = {NOW} AND b.fact = f.id
            WHERE {where} ORDER BY f.id"""
        return [_Belief(row[0], Fact(*row[1:4]), row[4]) for row in self.database.execute(sql, parameters)]
