"""Link prediction: ranking the answers to `relation(entity, ?)` by all the rules that give them."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from ontology.arrays import spread
from rules.blocks import row_sizes, runs, spread_numbered
from rules.clauses import Clause
from rules.graph import ANYTHING, Graph
from rules.mining import SHAPE, clause_of, mine_table
from rules.search import NONE, Progress, Search, Settings
from rules.walks import reach, unpack

SETTINGS = Settings(min_support=2, min_head_coverage=0, min_confidence=0.01, readable=False, sample=3000)

# Of the rules whose head has the question's entity as its constant, only the best so many fire.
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
        self.rules, self.keys = filed["index"].to_numpy(), filed["key"].to_numpy()
        self.step_count = step_count

    def find(self, numbers: np.ndarray, head: int) -> np.ndarray:
        keys = numbers.astype(np.int64) * self.step_count + head
        starts = self.keys.searchsorted(keys)
        return self.rules[spread(starts, self.keys.searchsorted(keys, side="right") - starts)]


def _base_rates(search: Search) -> pl.DataFrame:
    """The rules `h(?x,c) :- true`, which answer where no other does."""
    graph = search.graph
    steps, constants, _, sizes = graph.conditions
    heads = np.flatnonzero(np.isin(steps, search.head_steps) & (constants != ANYTHING))
    subjects = row_sizes(graph.owners)[steps[heads]]
    measures = {"support": sizes[heads], "body_size": subjects, "pca_body_size": subjects}
    return pl.DataFrame(search.table(head=steps[heads], constant=constants[heads], **measures))


class Ranker:
    def __init__(
        self,
        graph: Graph,
        settings: Settings = SETTINGS,
        time_limit: float | None = None,
        progress: Progress | None = None,
        rejected: Collection[str] = (),
    ) -> None:
        search = Search(graph, settings, time_limit, progress)
        table, self.unfinished = mine_table(search)
        if rejected:
            texts = (str(clause_of(graph, *shape)) for shape in table.select(SHAPE).iter_rows())
            table = table.filter(pl.Series([text not in rejected for text in texts], dtype=pl.Boolean))
        table = pl.concat([table, _base_rates(search)])
        self.graph = graph
        # A rule's number is its rank.
        self.table = table.select(*SHAPE, "score").sort("score", descending=True, maintain_order=True)
        self._columns = {column.name: column.to_numpy() for column in self.table}
        numbered, has_constant = self.table.with_row_index(), pl.col("constant") != NONE
        self._paths = _Lookup(numbered.filter(~has_constant), "length", graph.step_count)
        self._by_condition = _Lookup(numbered.filter(has_constant), "start", graph.step_count)
        self._by_constant = _Lookup(numbered.filter(pl.col("start") != NONE), "constant", graph.step_count)
        self._node_conditions = graph.conditions.members.T.tocsr()
        self._longest = settings.max_body

    def clause(self, rule: int) -> Clause:
        return clause_of(self.graph, *self.table.select(SHAPE).row(rule))

    def answers(self, step: int, entity: int | None) -> Answers:
        """Where the step may lead from the entity (None for a new one), known answers included."""
        count = max(len(self.table), 1)
        keys = np.concatenate(
            [nodes.astype(np.int64) * count + rules for rules, nodes in self._fire(step, entity)]
        )
        keys.sort()
        nodes, rules = np.divmod(keys, count)
        nodes, bounds = runs(nodes)
        answers, places = spread_numbered(np.zeros_like(nodes), np.diff(bounds))
        weights = DECAY ** np.arange(places.max(initial=0) + 1)
        evidence = -np.log1p(-self._columns["score"][rules]) * weights[places]
        scores = -np.expm1(-np.bincount(answers, evidence, len(nodes)))
        order = np.argsort(-scores, kind="stable")
        if not self.graph.loop_counts[step]:
            order = order[nodes[order] != entity]
        return Answers(nodes[order], scores[order], rules[bounds[order]])

    def _fire(self, step: int, entity: int | None) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Rules, each beside an answer that it gives."""
        graph, columns = self.graph, self._columns
        rules = self._by_condition.find(np.array([NONE]), step)
        yield rules, columns["constant"][rules]
        if entity is None:
            return

        for length in range(1, self._longest + 1):
            rules = self._paths.find(np.array([length]), step)
            steps = unpack(graph, columns["path"][rules], length)
            starts = np.full(len(rules), entity)
            for rows, reached in reach(graph, steps, np.arange(len(rules)), starts, simple=True):
                yield np.repeat(rules[rows], row_sizes(reached)), reached.indices

        held = self._node_conditions.indices[slice(*self._node_conditions.indptr[entity : entity + 2])]
        rules = self._by_condition.find(held, step)
        yield rules, columns["constant"][rules]

        rules = self._by_constant.find(np.array([entity]), step ^ 1)[:RULES_PER_CONSTANT]
        members = graph.conditions.members[columns["start"][rules]]
        yield np.repeat(rules, row_sizes(members)), members.indices
