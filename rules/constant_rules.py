"""Rules whose head has one variable: a category, or a relation with a constant.

Heads and bodies are both sets of entities, so one matrix product counts the support of every pair of them.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from rules.blocks import blocks, product_in_blocks, row_sizes
from rules.graph import ANYTHING
from rules.search import Search
from rules.walks import reach


class ConstantRules:
    def __init__(self, search: Search) -> None:
        self.search, self.graph = search, search.graph
        steps, constants, members, sizes = self.graph.conditions
        heads = search.conditions
        is_category = steps[heads] == self.graph.category_step
        head_sizes = np.where(is_category, sizes[heads], self.graph.step_sizes[steps[heads]])
        least = search.least_support(head_sizes)
        kept = np.isin(steps[heads], search.head_steps) & (constants[heads] != ANYTHING)
        kept |= np.isin(constants[heads], search.head_categories)
        kept &= sizes[heads] >= np.maximum(least, search.settings.min_head_size)
        self.heads, self.head_sizes, self.least_support = heads[kept], head_sizes[kept], least[kept]
        self.smallest_body = self.least_support.min(initial=self.graph.node_count + 1)
        self.node_heads = members[self.heads].T.tocsr()
        self.node_steps = self.graph.owners.T.tocsr()

    def of_one_condition(self) -> Iterator[np.ndarray]:
        """`h(?x,c) :- p(?x,d)`"""
        conditions = self._large(self.search.conditions)
        yield from self._score(self.graph.conditions.members[conditions], start=conditions)

    def of_two_conditions(self) -> Iterator[np.ndarray]:
        """`h(?x,c) :- p(?x,d), q(?x,e)`"""
        conditions = self._large(self.search.refining_conditions)
        members = self.graph.conditions.members[conditions]
        sizes = row_sizes(members)
        for rows, shared in product_in_blocks(members, members.T.tocsr()):
            pairs = shared.tocoo()
            kept = (pairs.data >= self.smallest_body) & (pairs.row + rows.start < pairs.col)
            first, second = pairs.row[kept] + rows.start, pairs.col[kept]
            for block in blocks(sizes[first] + sizes[second]):
                bodies = members[first[block]].multiply(members[second[block]])
                yield from self._score(bodies, start=conditions[first[block]], end=conditions[second[block]])

    def of_step_and_condition(self) -> Iterator[np.ndarray]:
        """`h(?x,c) :- p(?x,?z), q(?z,d)`"""
        graph, conditions = self.graph, self.search.refining_conditions
        members = graph.conditions.members[conditions]
        sizes = row_sizes(members)
        # Through a single ?z, this is a rule of one condition in disguise.
        least_middles = self.search.settings.min_support if self.search.settings.readable else 1
        for rows, middles in product_in_blocks(members, self.node_steps):
            pairs = middles.tocoo()
            kept = (pairs.data >= least_middles) & (pairs.col < graph.category_step)
            ends, steps_back = pairs.row[kept] + rows.start, pairs.col[kept].astype(np.int64)
            for block in blocks(sizes[ends]):
                starts = members[ends[block]].tocoo()
                for found, bodies in reach(graph, steps_back[block, None], starts.row, starts.col):
                    path, end = steps_back[block][found] ^ 1, conditions[ends[block][found]]
                    yield from self._score(bodies, length=np.ones_like(path), path=path, end=end)

    def _large(self, conditions: np.ndarray) -> np.ndarray:
        return conditions[self.graph.conditions.sizes[conditions] >= self.smallest_body]

    def _score(self, bodies: csr_array, **atoms: np.ndarray) -> Iterator[np.ndarray]:
        """The rules from each body, a row of entities that `atoms` describes, to every head."""
        steps, constants, _, _ = self.graph.conditions
        sizes = row_sizes(bodies)
        for rows, product in product_in_blocks(bodies, self.node_heads):
            self.search.tick()
            support = product.tocoo()
            kept = np.flatnonzero(support.data >= self.least_support[support.col])
            body, head = support.row[kept] + rows.start, self.heads[support.col[kept]]
            is_informative = ~self._repeats_head(head, {name: column[body] for name, column in atoms.items()})
            kept, body, head = kept[is_informative], body[is_informative], head[is_informative]
            if not len(kept):
                continue
            judged = bodies[rows] @ self.node_steps
            judged.sort_indices()
            yield self.search.table(
                head=steps[head],
                constant=constants[head],
                support=support.data[kept],
                body_size=sizes[body],
                pca_body_size=judged[support.row[kept], steps[head]],
                head_size=self.head_sizes[support.col[kept]],
                **{name: column[body] for name, column in atoms.items()},
            )

    def _repeats_head(self, heads: np.ndarray, atoms: dict[str, np.ndarray]) -> np.ndarray:
        """Whether the head itself satisfies a body atom."""
        steps, constants, _, _ = self.graph.conditions
        if "path" in atoms:
            is_member = (
                self.graph.fact_rows(steps[atoms["end"]], constants[heads], constants[atoms["end"]]) >= 0
            )
            # If ?z can be the head's constant, the body is `p(?x,c)` in disguise.
            return is_member & (self.search.settings.readable | (atoms["path"] == steps[heads]))
        return np.logical_or.reduce(
            [
                (atom == heads) | (steps[atom] == steps[heads]) & (constants[atom] == ANYTHING)
                for atom in atoms.values()
            ]
        )
