"""Link prediction: ranking the answers to `relation(entity, ?)` by all the rules that give them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from rules.blocks import row_sizes, runs, spread
from rules.clauses import Clause
from rules.graph import Graph
from rules.mining import SHAPE, Progress, clause_of, mine_table
from rules.search import NONE, Search, Settings
from rules.walks import reach, unpack

SETTINGS = Settings(min_support=2, min_head_coverage=0, min_confidence=0.01, readable=False, sample=3000)

RULES_PER_CONSTANT = 300
# Rules overlap, so in the noisy-or each further rule for an answer counts this much of the one before.
DECAY = 0.6


class Answers(NamedTuple):
    """The best first."""

    nodes: np.ndarray
    scores: np.ndarray
    rules: np.ndarray
    """The best rule for each; `Ranker.clause` writes it out."""


class _Lookup:
    """Finds the rules that are filed under a number and a head step, the best first."""

    def __init__(self, rules: pl.DataFrame, number: str, step_count: int) -> None:
        key = pl.col(number).cast(pl.Int64) * step_count + pl.col("head")
        filed = rules.select("index", key=key).sort("key", maintain_order=True)
        self.rules, self.keys, self.step_count = (
            filed["index"].to_numpy(),
            filed["key"].to_numpy(),
            step_count,
        )

    def find(self, numbers: np.ndarray, head: int) -> np.ndarray:
        keys = numbers.astype(np.int64) * self.step_count + head
        starts = self.keys.searchsorted(keys)
        return self.rules[spread(starts, self.keys.searchsorted(keys, side="right") - starts)[1]]


class Ranker:
    def __init__(
        self,
        graph: Graph,
        settings: Settings = SETTINGS,
        time_limit: float | None = None,
        progress: Progress | None = None,
    ) -> None:
        table, self.unfinished = mine_table(Search.within(graph, settings, time_limit), progress)
        # A rule's number is its rank.
        self.graph, self.table = (
            graph,
            table.select(*SHAPE, "score").sort("score", descending=True, maintain_order=True),
        )
        self._columns = {column.name: column.to_numpy() for column in self.table}
        numbered, has_constant = self.table.with_row_index(), pl.col("constant") != NONE
        self._paths = _Lookup(numbered.filter(~has_constant), "length", graph.step_count)
        self._by_condition = _Lookup(numbered.filter(has_constant), "start", graph.step_count)
        self._by_constant = _Lookup(numbered.filter(has_constant), "constant", graph.step_count)
        self._node_conditions = graph.conditions.members.T.tocsr()
        self._longest = settings.max_body

    def clause(self, rule: int) -> Clause:
        return clause_of(self.graph, *self.table.select(SHAPE).row(rule))

    def answers(self, step: int, entity: int) -> Answers:
        """Where the step may lead from the entity, known answers included."""
        count = max(len(self.table), 1)
        keys = np.concatenate(
            [nodes.astype(np.int64) * count + rules for rules, nodes in self._fire(step, entity)]
        )
        keys.sort()
        nodes, rules = np.divmod(keys, count)
        nodes, bounds = runs(nodes)
        answers, places = spread(np.zeros_like(nodes), np.diff(bounds))
        evidence = -np.log1p(-self._columns["score"][rules]) * np.exp(np.log(DECAY) * np.minimum(places, 50))
        scores = -np.expm1(-np.bincount(answers, evidence, len(nodes)))
        order = np.argsort(-scores, kind="stable")
        if not self.graph.loop_counts[step]:
            order = order[nodes[order] != entity]
        return Answers(nodes[order], scores[order], rules[bounds[order]])

    def _fire(self, step: int, entity: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Rules, each beside an answer that it gives."""
        graph, columns = self.graph, self._columns
        for length in range(1, self._longest + 1):
            rules = self._paths.find(np.array([length]), step)
            steps = unpack(graph, columns["path"][rules], length)
            for rows, reached in reach(
                graph, steps, np.arange(len(rules)), np.full(len(rules), entity), True
            ):
                yield np.repeat(rules[rows], row_sizes(reached)), reached.indices

        held = self._node_conditions.indices[slice(*self._node_conditions.indptr[entity : entity + 2])]
        rules = self._by_condition.find(held, step)
        yield rules, columns["constant"][rules]

        rules = self._by_constant.find(np.array([entity]), step ^ 1)[:RULES_PER_CONSTANT]
        members = graph.conditions.members[columns["start"][rules]]
        yield np.repeat(rules, row_sizes(members)), members.indices
