"""Leaving out the rules that tell a reader nothing new."""

import numpy as np
import polars as pl

from rules.blocks import row_sizes
from rules.search import NONE, Search

MARGIN = 0.1
"""How much more confident a rule must be than each shorter rule that it refines."""


class Redundancy:
    """Filters tables of rules. It must see those of one body atom first."""

    def __init__(self, search: Search) -> None:
        self.search, self.graph = search, search.graph
        self.shortest = pl.DataFrame(
            schema={"head": pl.Int64, "constant": pl.Int64, "atom": pl.Int64, "score": pl.Float64}
        )
        # Of steps with the very same edges (a symmetric relation, a pair of inverses), bodies use the first.
        first: dict[bytes, int] = {}
        edges = (np.concatenate(self.graph.edges_of(step)).tobytes() for step in range(self.graph.step_count))
        self.originals = np.array([first.setdefault(key, step) for step, key in enumerate(edges)])
        self.is_copy = self.originals != np.arange(self.graph.step_count)

    def filter(self, rules: pl.DataFrame) -> pl.DataFrame:
        graph, settings = self.graph, self.search.settings
        head, constant, length, path, parallel, start, end, score = (
            rules[name].to_numpy()
            for name in ("head", "constant", "length", "path", "parallel", "start", "end", "score")
        )
        steps, constants, _, sizes = graph.conditions
        has_constant = constant != NONE
        is_shortest = length + (parallel != NONE) + (start != NONE) + (end != NONE) == 1
        first_atom = np.where(has_constant, np.where(length == 0, start, len(graph.slot_steps) + path), path)
        second_atom = np.where(has_constant & (length == 0), end, parallel)

        base_rate = sizes[graph.slots(head ^ 1, constant)] / row_sizes(graph.owners)[head]
        bars = [
            np.where(has_constant, base_rate, 0),
            self._scores(head, constant, np.where(is_shortest | (length > 1), NONE, first_atom)),
            self._scores(head, constant, second_atom),
        ]
        for condition in (start, np.where(length == 0, end, NONE)):
            # h(?x,c) :- p(?x,c) is a case of h(?x,?y) :- p(?x,?y).
            is_case = has_constant & (condition != NONE) & (constants[condition] == constant)
            bars.append(
                self._scores(head, np.full_like(head, NONE), np.where(is_case, steps[condition], NONE))
            )
        bar = np.max(bars, axis=0)

        seen = pl.DataFrame({"head": head, "constant": constant, "atom": first_atom, "score": score})
        self.shortest = pl.concat([self.shortest, seen.filter(is_shortest).cast(dict(self.shortest.schema))])
        uses_copy = (parallel != NONE) & self.is_copy[parallel]
        for condition in (start, end):
            uses_copy |= (condition != NONE) & self.is_copy[steps[condition]]
        for position in range(length.max(initial=0)):
            step = path // graph.step_count**position % graph.step_count
            states_copy = is_shortest & (self.originals[step] == self.originals[head])
            uses_copy |= (position < length) & self.is_copy[step] & ~states_copy
        return rules.filter(
            (score >= np.maximum(settings.min_confidence, bar + MARGIN * (bar > 0)))
            & (rules["simple_support"].to_numpy() >= settings.min_support)
            & ~uses_copy
        )

    def _scores(self, head: np.ndarray, constant: np.ndarray, atom: np.ndarray) -> np.ndarray:
        """The score of each rule of one atom; 0 if there is none."""
        wanted = pl.DataFrame({"head": head, "constant": constant, "atom": atom}).cast(pl.Int64)
        found = wanted.join(self.shortest, on=wanted.columns, how="left", maintain_order="left")
        return found["score"].fill_null(0).to_numpy()
