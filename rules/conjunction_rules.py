"""Rules `h(?x,?y) :- p(?x,?y)` with a second atom: `q(?x,?y)`, or a condition on ?x or on ?y."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array, hstack

from ontology.arrays import rows_of, spread
from rules.blocks import incidence
from rules.search import NONE, Search


class ConjunctionRules:
    def __init__(self, search: Search) -> None:
        self.search, self.graph, self.links = search, search.graph, search.graph.links
        conditions, steps = search.refining_conditions, np.arange(self.graph.step_count)
        self.link_pairs = np.repeat(np.arange(len(self.links.pairs)), np.diff(self.links.pair_bounds))
        self.pair_steps = incidence(self.link_pairs, self.links.steps, (len(self.links.pairs), len(steps)))
        self.node_conditions = self.graph.conditions.members[conditions].T.tocsr()
        # For each column of `_count`, the kind of second atom and its step or condition.
        self.kinds = np.repeat(["parallel", "start", "end"], [len(steps), len(conditions), len(conditions)])
        self.second_atoms = np.r_[steps, conditions, conditions]
        self.body_sizes = self._count(np.arange(len(self.links.steps))).sorted_indices()

    def __iter__(self) -> Iterator[np.ndarray]:
        graph, links = self.graph, self.links
        for head in self.search.head_steps:
            self.search.tick()
            sources, targets = graph.edges_of(head)
            least = self.search.least_support(len(sources))
            supporting = _within(
                links.pair_bounds, rows_of(links.pairs, sources * graph.node_count + targets)
            )
            is_frequent = np.bincount(links.steps[supporting], minlength=graph.step_count) >= least
            is_frequent[head] = False
            if not is_frequent.any():
                continue
            supporting = supporting[is_frequent[links.steps[supporting]]]
            support = self._count(supporting).tocoo()
            kept = (support.data >= least) & (support.col > support.row) & (support.col != head)
            if self.search.settings.readable and support.nnz:
                # A condition that only picks out the links of a hub or two is a constant in disguise.
                variety = self._count(supporting, self._shares(supporting))[support.row, support.col]
                kept &= (variety.round(6) >= self.search.settings.min_support) | (
                    support.col < graph.step_count
                )
            if not kept.any():
                continue
            first, second = support.row[kept], support.col[kept]
            judged = _within(links.node_bounds, graph.owners_of(head))
            kinds, atoms = self.kinds[second], self.second_atoms[second]
            yield self.search.table(
                head=head,
                length=1,
                path=first,
                support=support.data[kept],
                body_size=self.body_sizes[first, second],
                pca_body_size=self._count(judged[is_frequent[links.steps[judged]]])[first, second],
                head_size=len(sources),
                **{kind: np.where(kinds == kind, atoms, NONE) for kind in np.unique(kinds)},
            )

    def _count(self, links: np.ndarray, weights: np.ndarray | None = None) -> csr_array:
        """For each first and second atom, how many of these links satisfy both."""
        parts = zip(
            self._places(links), (self.pair_steps, self.node_conditions, self.node_conditions), strict=True
        )
        steps, step_count = self.links.steps[links], self.graph.step_count
        counts = [
            incidence(steps, rows, (step_count, atoms.shape[0]), weights) @ atoms
            for rows, atoms in parts
            if atoms.shape[1]
        ]
        return hstack(counts, format="csr")

    def _shares(self, links: np.ndarray) -> np.ndarray:
        """Weights under which the links of one step that meet in one entity count once in all."""
        slots = (self.links.steps[links] * self.graph.node_count + nodes for nodes in self._places(links)[1:])
        crowds = [counts[rows] for _, _, rows, counts in map(np.unique_all, slots)]
        return 1 / np.maximum(*crowds)

    def _places(self, links: np.ndarray) -> tuple[np.ndarray, ...]:
        """The pair, the start and the end of each link."""
        pairs = self.link_pairs[links]
        return pairs, *np.divmod(self.links.pairs[pairs], self.graph.node_count)


def _within(bounds: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """All the rows of these groups, given the `bounds` between groups."""
    return spread(bounds[groups], bounds[groups + 1] - bounds[groups])
