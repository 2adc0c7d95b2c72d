"""Rules whose body is a path from ?x to ?y. Support is counted first, so that few bodies need counting."""

from collections.abc import Iterator

import numpy as np

from rules.blocks import blocks, row_sizes, spread_numbered
from rules.search import Search
from rules.walks import count_connections, count_ends, reach, unpack

# Paths are followed from a growing number of subjects, so that the hopeless ones are dropped early.
FIRST_SUBJECTS, SUBJECT_GROWTH = 32, 6
# When sampling, a path that has made this many predictions is not followed from further subjects.
ENOUGH_PREDICTIONS = 5_000


def path_rules(search: Search, length: int) -> Iterator[np.ndarray]:
    """`h(?x,?y) :- p(?x,?z), q(?z,?y)`, with `length` atoms in either direction each."""
    graph, sample = search.graph, search.settings.sample
    body_sizes: dict[int, int] = {}
    for head in search.head_steps:
        search.tick()
        subjects = np.random.default_rng(0).permutation(graph.owners_of(head))[:sample]
        sources, targets = graph.edges_of(head)
        sampled = np.isin(sources, subjects) if sample else slice(None)
        head_size = len(sources[sampled])
        paths, support, simple_support = count_connections(
            graph, sources[sampled], targets[sampled], length, search.tick
        )
        support = simple_support if sample else support
        kept = (support >= search.least_support(head_size)) & ((paths != head) | (length > 1))
        paths, support, simple_support = paths[kept], support[kept], simple_support[kept]

        if not len(paths):
            continue

        pca_body = _pca_body_sizes(search, unpack(graph, paths, length), support, subjects)
        kept = support / pca_body >= search.settings.min_confidence
        if not sample:
            uncounted = np.array([path for path in paths[kept] if path not in body_sizes], dtype=np.int64)
            body_sizes.update(
                zip(uncounted, _body_sizes(search, unpack(graph, uncounted, length)), strict=True)
            )
        yield search.table(
            head=head,
            length=length,
            path=paths[kept],
            support=support[kept],
            simple_support=simple_support[kept],
            body_size=pca_body[kept] if sample else np.array([body_sizes[path] for path in paths[kept]]),
            pca_body_size=pca_body[kept],
            head_size=head_size,
        )


def _pca_body_sizes(
    search: Search, steps: np.ndarray, support: np.ndarray, subjects: np.ndarray
) -> np.ndarray:
    """The pairs that each path makes from the subjects. Counting stops once it cannot be confident enough."""
    sizes = np.zeros(len(steps))
    active = np.arange(len(steps))
    with np.errstate(divide="ignore"):
        most, done = (support + 1) / search.settings.min_confidence, 0
    while done < len(subjects) and len(active):
        batch = np.sort(subjects[done : max(FIRST_SUBJECTS, SUBJECT_GROWTH * done)])
        done += len(batch)
        for block in blocks(np.full(len(active), len(batch))):
            paths = active[block]
            starts = np.tile(batch, len(paths))
            sizes += _count_pairs(search, steps, np.repeat(paths, len(batch)), starts, most - sizes)
        active = active[sizes[active] <= most[active]]
        if search.settings.sample:
            is_enough = sizes[active] >= ENOUGH_PREDICTIONS
            sizes[active[is_enough]] *= len(subjects) / done
            active = active[~is_enough]
    return np.maximum(sizes, support).astype(np.int64)


def _body_sizes(search: Search, steps: np.ndarray) -> np.ndarray:
    graph = search.graph
    starts, counts = graph.owners.indptr[steps[:, 0]], row_sizes(graph.owners)[steps[:, 0]]
    sizes = np.zeros(len(steps))
    for block in blocks(counts):
        paths, slots = spread_numbered(starts[block], counts[block])
        sizes += _count_pairs(search, steps, paths + block.start, graph.slot_nodes[slots], np.inf)
    return sizes.astype(np.int64)


def _count_pairs(
    search: Search, steps: np.ndarray, paths: np.ndarray, starts: np.ndarray, most: np.ndarray | float
) -> np.ndarray:
    """As `count_ends`. When sampling, only simple walks count."""
    search.tick()
    if not search.settings.sample:
        return count_ends(search.graph, steps, paths, starts, most, search.tick)
    sizes = np.zeros(len(steps))
    for rows, reached in reach(search.graph, steps[paths], np.arange(len(paths)), starts, simple=True):
        search.tick()
        sizes += np.bincount(paths[rows], row_sizes(reached), len(steps))
    return sizes
