"""Walks through the graph: those that connect known pairs, and where given paths lead.

A *path* is a sequence of steps, packed into one integer with a digit for each step.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ontology.arrays import changes, locate, spread
from rules.blocks import blocks, incidence, row_sizes, runs, spread_in_blocks, spread_numbered
from rules.graph import Graph

MOST_SIMPLE_WALKS = 1_000_000  # of one row, which cannot be cut into blocks


def unpack(graph: Graph, paths: np.ndarray, length: int) -> np.ndarray:
    """One row of steps for each path."""
    return paths[:, None] // graph.step_count ** np.arange(length) % graph.step_count


class _Walks(NamedTuple):
    pair: np.ndarray
    path: np.ndarray
    simple: np.ndarray


class _Ends(NamedTuple):
    """Walks that grow from both entities of a pair towards each other."""

    pair: np.ndarray
    left: np.ndarray
    right: np.ndarray
    path: np.ndarray
    left_digit: np.ndarray
    """The place value, in `path`, of the next step from the left."""
    simple: np.ndarray
    """No entity has been visited twice."""


class Connections(NamedTuple):
    paths: np.ndarray
    support: np.ndarray
    """How many of the pairs each path connects."""
    simple_support: np.ndarray
    """How many it connects without visiting an entity twice."""


def count_connections(
    graph: Graph, left: np.ndarray, right: np.ndarray, length: int, tick: Callable[[], None]
) -> Connections:
    """The paths of this length that lead from some `left` to its `right`."""
    pairs, pair_bits = np.arange(len(left)), len(left).bit_length()
    start = _Ends(pairs, left, right, np.zeros_like(pairs), np.ones_like(pairs), left != right)
    held = np.zeros(0, np.int64)
    totals = Connections(held, held, held)
    for walks in _connect(graph, start, [left, right], length, tick):
        keys = np.concatenate([held, (walks.path << pair_bits | walks.pair) << 1 | ~walks.simple])
        keys.sort()
        keys = keys[changes(keys >> 1)]
        # Walks come in the order of their pairs, so only a block's last pair can go on in the next.
        is_open = (keys >> 1) & (2**pair_bits - 1) >= walks.pair.max(initial=0)
        held, totals = keys[is_open], _add_walks(totals, keys[~is_open], pair_bits)
    return _add_walks(totals, held, pair_bits)


def _add_walks(totals: Connections, keys: np.ndarray, pair_bits: int) -> Connections:
    paths, bounds = runs(keys >> (pair_bits + 1))
    support = np.diff(bounds)
    simple_support = support - np.add.reduceat(keys & 1, bounds[:-1])
    paths, rows = np.unique(np.r_[totals.paths, paths], return_inverse=True)
    sums = (np.r_[totals.support, support], np.r_[totals.simple_support, simple_support])
    return Connections(paths, *(np.bincount(rows, column).astype(np.int64) for column in sums))


def _connect(
    graph: Graph, ends: _Ends, visited: list[np.ndarray], remaining: int, tick: Callable[[], None]
) -> Iterator[_Walks]:
    links = graph.links
    if remaining == 1:
        for rows, steps in _steps_between(graph, ends.left * graph.node_count + ends.right):
            yield _Walks(ends.pair[rows], steps, ends.simple[rows])
        return

    def degrees(nodes: np.ndarray) -> np.ndarray:
        return links.node_bounds[nodes + 1] - links.node_bounds[nodes]

    # Growing the end with fewer edges keeps walks from fanning out of hubs.
    from_left = degrees(ends.left) <= degrees(ends.right)
    near, far = np.where(from_left, ends.left, ends.right), np.where(from_left, ends.right, ends.left)
    near_digit = ends.left_digit * np.where(from_left, 1, graph.step_count ** (remaining - 1))
    left_digit = ends.left_digit * np.where(from_left, graph.step_count, 1)

    def path_over(rows: np.ndarray, edges: np.ndarray) -> np.ndarray:
        return ends.path[rows] + (links.steps[edges] ^ ~from_left[rows]) * near_digit[rows]

    def is_simple(rows: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        return ends.simple[rows] & _is_new(nodes, [column[rows] for column in visited])

    for rows, edges in spread_in_blocks(links.node_bounds[near], degrees(near)):
        tick()
        nodes = links.targets.take(edges)
        if remaining == 2:
            # Asked from the far end, one pair's keys ascend, so that the search stays within the cache.
            for closed, steps in _steps_between(graph, (far * graph.node_count).take(rows) + nodes):
                own = rows[closed]
                path = path_over(own, edges[closed]) + (steps ^ from_left[own]) * left_digit[own]
                yield _Walks(ends.pair[own], path, is_simple(own, nodes[closed]))
            continue
        grown = _Ends(
            ends.pair[rows],
            np.where(from_left[rows], nodes, far[rows]),
            np.where(from_left[rows], far[rows], nodes),
            path_over(rows, edges),
            left_digit[rows],
            is_simple(rows, nodes),
        )
        yield from _connect(graph, grown, [*(column[rows] for column in visited), nodes], remaining - 1, tick)


def _steps_between(graph: Graph, pairs: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Rows of `pairs`, which are keys as in Links, each with a step from its source to its target."""
    links = graph.links
    likely = np.flatnonzero(links.sieve.take(pairs & (len(links.sieve) - 1)))
    found, which = locate(links.pairs, pairs[likely])
    starts, linked = links.pair_bounds[found], likely[which]
    for rows, edges in spread_in_blocks(starts, links.pair_bounds[found + 1] - starts):
        yield linked[rows], links.steps[edges]


def _is_new(nodes: np.ndarray, trail: list[np.ndarray]) -> np.ndarray:
    return np.logical_and.reduce([nodes != earlier for earlier in trail])


def reach(
    graph: Graph, steps: np.ndarray, rows: np.ndarray, nodes: np.ndarray, simple: bool = False
) -> Iterator[tuple[np.ndarray, csr_array]]:
    """Follows the path `steps[row]` from each (row, node), with `rows` sorted.

    Yields some rows at a time with the matrix of the nodes that they reach. `simple` leaves out the walks
    that visit an entity twice, and those of one row past MOST_SIMPLE_WALKS.
    """
    return _advance(graph, steps, rows, [nodes], simple)


def _advance(
    graph: Graph, steps: np.ndarray, rows: np.ndarray, trail: list[np.ndarray], simple: bool
) -> Iterator[tuple[np.ndarray, csr_array]]:
    slots = graph.slots(steps[rows, 0], trail[-1])
    alive = np.flatnonzero(slots >= 0)
    if not len(alive):
        return
    numbers, bounds = runs(rows[alive])
    for block in blocks(np.add.reduceat(graph.slot_sizes[slots[alive]], bounds[:-1])):
        walks = alive[bounds[block.start] : bounds[block.stop]]
        if simple and steps.shape[1] > 1:
            walks = walks[: max(1, np.sum(graph.slot_sizes[slots[walks]].cumsum() <= MOST_SIMPLE_WALKS))]
            origins, edges = spread_numbered(graph.slot_bounds[slots[walks]], graph.slot_sizes[slots[walks]])
            earlier, nodes = [column[walks[origins]] for column in trail], graph.targets[edges]
            new = _is_new(nodes, earlier)
            longer = [column[new] for column in (*earlier, nodes)]
            yield from _advance(graph, steps[:, 1:], rows[walks[origins[new]]], longer, simple)
            continue
        offsets = bounds[block.start : block.stop + 1] - bounds[block.start]
        reached = _targets(graph, slots[walks], offsets)
        if steps.shape[1] > 1:
            onward = np.repeat(numbers[block], row_sizes(reached))
            yield from _advance(graph, steps[:, 1:], onward, [reached.indices], simple)
            continue
        if simple:
            local = np.tile(np.repeat(np.arange(len(offsets) - 1), np.diff(offsets)), len(trail))
            earlier_nodes = np.concatenate([column[walks] for column in trail])
            last_steps, last_nodes = (
                np.tile(part, len(trail)) for part in (steps[rows[walks], 0], trail[-1][walks])
            )
            returning = graph.fact_rows(last_steps, last_nodes, earlier_nodes) >= 0
            reached = reached - incidence(local[returning], earlier_nodes[returning], reached.shape)
        reached.data[:] = 1
        yield numbers[block], reached


def count_ends(
    graph: Graph,
    steps: np.ndarray,
    paths: np.ndarray,
    starts: np.ndarray,
    most: np.ndarray | float,
    tick: Callable[[], None],
) -> np.ndarray:
    """For each path, the distinct ends that it reaches, added up over its starts.

    A sum that passes the path's `most` may be too low, but still passes it.
    """
    if steps.shape[1] == 1:
        return np.bincount(paths, graph.slot_sizes[graph.slots(steps[paths, 0], starts)], len(steps))
    sums = np.zeros(len(steps))
    for rows, reached in reach(graph, steps[paths, :-1], np.arange(len(paths)), starts):
        tick()
        rows = rows.repeat(row_sizes(reached))
        slots = graph.slots(steps[paths[rows], -1], reached.indices)
        rows, bounds = runs(rows[slots >= 0])
        slots, own, counts = slots[slots >= 0], paths[rows], np.diff(bounds)
        # A start reaches at least the targets of its largest slot, which settles most paths through hubs.
        sizes = graph.slot_sizes[slots]
        least = np.maximum.reduceat(sizes, bounds[:-1])
        sums += np.bincount(own, least, len(steps))
        unsure = np.flatnonzero((counts > 1) & (sums <= most)[own])
        for block in blocks(np.add.reduceat(sizes, bounds[:-1])[unsure]):
            tick()
            some = unsure[block]
            chosen = slots[spread(bounds[some], counts[some])]
            ends = row_sizes(_targets(graph, chosen, np.append(0, counts[some].cumsum())))
            sums += np.bincount(own[some], ends - least[some], len(steps))
    return sums


def _targets(graph: Graph, slots: np.ndarray, bounds: np.ndarray) -> csr_array:
    """A row for each group of slots, with the nodes that they lead to."""
    if len(slots) == len(bounds) - 1:
        return graph.adjacency[slots]
    groups = np.ones(len(slots), np.int32), slots.astype(np.int32), bounds.astype(np.int32)
    return csr_array(groups, (len(bounds) - 1, graph.adjacency.shape[0])) @ graph.adjacency
