"""Facts as sparse matrices.

A *node* is an entity or a category. A *step* is a relation in one direction: step `2r` leads from the
subjects of relation `r` to its objects and `step ^ 1` leads back. One more step leads from an entity to its
categories, so that `city(?x)` is counted like `playsFor(?x,yankees)`. A *slot* is a node with a step that
leaves it.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.sparse import csr_array, vstack

from ontology.arrays import rows_of, stable_order
from ontology.facts import FACT
from rules.blocks import incidence, row_sizes, runs
from rules.clauses import Atom, Term

ANYTHING = -1
MAX_SLOT_TABLE = 32_000_000
"""Up to this many steps times nodes, slots are looked up in a table instead of searched for."""
_SIEVE_CELLS_PER_LINK = 16  # so at most one unlinked pair in so many passes the sieve


class Links(NamedTuple):
    """The edges between entities, by source and then target."""

    steps: np.ndarray
    targets: np.ndarray
    node_bounds: np.ndarray
    pairs: np.ndarray
    """`source * nodes + target` of each linked pair."""
    pair_bounds: np.ndarray
    sieve: np.ndarray
    """True at the low bits of every linked pair, and of few others. Its length is a power of two."""


class Conditions(NamedTuple):
    """The atoms of one variable: a step that leads to a constant, or to ANYTHING.

    Condition number `slot` holds of that slot's targets. Those that lead to ANYTHING follow, one a step.
    """

    steps: np.ndarray
    constants: np.ndarray
    members: csr_array
    sizes: np.ndarray


class Graph:
    def __init__(self, facts: pl.DataFrame) -> None:
        """`facts` has the columns of FACTS, and may have a `confidence`."""
        if "confidence" not in facts.columns:
            facts = facts.with_columns(confidence=pl.lit(1.0))
        self.facts = facts.select(*FACT, "confidence").unique(FACT, keep="first", maintain_order=True)
        predicates, subjects, objects = (self.facts[column] for column in FACT)
        is_relation = objects != ""
        entities = pl.concat([subjects, objects.filter(is_relation)]).unique().sort()
        relations = predicates.filter(is_relation).unique().sort()
        categories = predicates.filter(~is_relation).unique().sort()

        self.names = pl.concat([entities, categories.alias(entities.name)])
        self.relations: list[str] = relations.to_list()
        self.entity_count, self.node_count = len(entities), len(self.names)
        self.category_step = 2 * len(relations)
        self.step_count = self.category_step + 2

        binary = is_relation.to_numpy()
        forward = np.where(binary, 2 * _numbers(predicates, relations), self.category_step)
        first = _numbers(subjects, entities)
        second = np.where(
            binary, _numbers(objects, entities), len(entities) + _numbers(predicates, categories)
        )
        steps, sources, targets = np.r_[forward, forward ^ 1], np.r_[first, second], np.r_[second, first]
        order = stable_order(steps, sources, targets)
        self.steps, self.sources, self.targets = steps[order], sources[order], targets[order]
        self._edges = self._edge_keys(self.steps, self.sources, self.targets)
        self._edge_facts = order % max(len(self.facts), 1)
        self.step_bounds = self.steps.searchsorted(np.arange(self.step_count + 1))

        self._slots, self.slot_bounds = runs(self.steps * self.node_count + self.sources)
        self.slot_steps, self.slot_nodes = np.divmod(self._slots, max(self.node_count, 1))
        self.slot_sizes = np.append(np.diff(self.slot_bounds), 0)  # so that the missing slot, -1, is empty
        edge_slots = np.repeat(np.arange(len(self._slots)), self.slot_sizes[:-1])
        self.adjacency = incidence(edge_slots, self.targets, (len(self._slots), self.node_count))
        self.owners = incidence(self.slot_steps, self.slot_nodes, (self.step_count, self.node_count))

    def _edge_keys(self, steps: np.ndarray | int, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return (np.int64(self.node_count) * steps + sources) * self.node_count + targets

    def slots(self, steps: np.ndarray | int, nodes: np.ndarray) -> np.ndarray:
        """The number of each slot, or -1 where the step does not leave the node."""
        keys = np.int64(self.node_count) * steps + nodes
        if self.step_count * self.node_count > MAX_SLOT_TABLE:
            return rows_of(self._slots, keys)
        return self._slot_table[keys] - 1

    @cached_property
    def _slot_table(self) -> np.ndarray:
        table = np.zeros(self.step_count * self.node_count, np.int32)
        table[self._slots] = np.arange(1, len(self._slots) + 1)
        return table

    def fact_rows(self, steps: np.ndarray | int, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """The row of `facts` that makes each edge, or -1."""
        edges = rows_of(self._edges, self._edge_keys(steps, sources, targets))
        return np.where(edges >= 0, self._edge_facts[edges], -1)

    def edges_of(self, step: int) -> tuple[np.ndarray, np.ndarray]:
        edges = slice(*self.step_bounds[step : step + 2])
        return self.sources[edges], self.targets[edges]

    def owners_of(self, step: int) -> np.ndarray:
        """The nodes that the step leaves."""
        return self.slot_nodes[slice(*self.owners.indptr[step : step + 2])]

    @cached_property
    def step_sizes(self) -> np.ndarray:
        return np.diff(self.step_bounds)

    @cached_property
    def functional_steps(self) -> np.ndarray:
        """Each relation's step from its functional argument: the one with more distinct values (AMIE)."""
        subjects, objects = row_sizes(self.owners)[: self.category_step].reshape(-1, 2).T
        return 2 * np.arange(len(subjects)) + (subjects < objects)

    @cached_property
    def loop_counts(self) -> np.ndarray:
        """How often each step leads from an entity to itself."""
        return np.bincount(self.steps[self.sources == self.targets], minlength=self.step_count)

    @cached_property
    def links(self) -> Links:
        edges = slice(self.step_bounds[self.category_step])
        keys = self.sources[edges] * self.node_count + self.targets[edges]
        order = stable_order(self.sources[edges], self.targets[edges])
        node_bounds = self.sources[order].searchsorted(np.arange(self.node_count + 1))
        sieve = np.zeros(2 ** (_SIEVE_CELLS_PER_LINK * len(keys)).bit_length(), bool)
        sieve[keys & (len(sieve) - 1)] = True
        return Links(self.steps[order], self.targets[order], node_bounds, *runs(keys[order]), sieve)

    @cached_property
    def conditions(self) -> Conditions:
        members = vstack([self.adjacency, self.owners], format="csr")
        steps = np.r_[self.slot_steps ^ 1, np.arange(self.step_count)]
        constants = np.r_[self.slot_nodes, np.full(self.step_count, ANYTHING)]
        return Conditions(steps, constants, members, row_sizes(members))

    @cached_property
    def _node_names(self) -> list[str]:
        return self.names.to_list()

    @cached_property
    def entity_numbers(self) -> dict[str, int]:
        return {name: node for node, name in enumerate(self._node_names[: self.entity_count])}

    @cached_property
    def category_numbers(self) -> dict[str, int]:
        return {self._node_names[node]: node for node in range(self.entity_count, self.node_count)}

    @cached_property
    def step_numbers(self) -> dict[str, int]:
        return {name: 2 * number for number, name in enumerate(self.relations)}

    def atom(self, step: int, source: Term, target: Term | int) -> Atom:
        """The atom that takes a step from `source` to a term or a node."""
        term = self._node_names[target] if isinstance(target, int) else target
        if step == self.category_step:
            return Atom(str(term), (source,))
        return Atom(self.relations[step // 2], (term, source) if step % 2 else (source, term))


def _numbers(names: pl.Series, vocabulary: pl.Series) -> np.ndarray:
    """Each name's position in the vocabulary; 0 if it is absent."""
    numbered = vocabulary.to_frame("name").with_row_index()
    found = names.to_frame("name").join(numbered, on="name", how="left", maintain_order="left")
    return found["index"].fill_null(0).cast(pl.Int64).to_numpy()
