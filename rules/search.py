"""What to look for, and the state that the searches for each form of rule share.

A search yields tables of rules, in the numbers of a Graph:

| column | meaning |
|---|---|
| head, constant | the head's step from ?x, and the node that it leads to; NONE for ?y |
| length, path | the steps that lead from ?x to ?y or, under a constant head, to ?z |
| parallel | one more step from ?x to ?y, or NONE |
| start, end | a condition on ?x and one on the end of the path, or NONE |
| support, simple_support, body_size, pca_body_size, head_size, score | the measures |
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ontology.errors import InputError
from ontology.mistakes import did_you_mean, some
from rules.graph import ANYTHING, Graph

Progress = Callable[[str], None]
_PROGRESS_SECONDS = 5
NONE = -1
LONGEST_BODY = 5
RULE_TABLE = np.dtype(
    [(name, np.int32) for name in ("head", "constant", "length", "parallel", "start", "end")]
    + [(name, np.int32) for name in ("support", "simple_support", "head_size")]
    + [(name, np.int64) for name in ("path", "body_size", "pca_body_size")]
    + [("score", np.float64)]
)
"""A search yields thousands of small tables, and NumPy's cost far less to make than those of Polars."""

# The smoothed confidence starts every rule with this many counter-examples,
PRIOR_COUNTER_EXAMPLES = 2
# and counts a prediction that the facts neither confirm nor contradict as this much of one.
UNKNOWN_WEIGHT = 0.1


@dataclass(frozen=True)
class Settings:
    max_body: int = 2
    """Body atoms. Only paths have more than two."""
    constants: bool = True
    heads: tuple[str, ...] = ()
    """The predicates to learn rules for; all if empty."""
    min_support: int = 3
    min_head_coverage: float = 0.002
    min_confidence: float = 0.3
    """Of the PCA confidence and, if `readable`, of the smoothed confidence."""
    min_head_size: int = 1
    """The facts of a head relation, or of a head with its constant."""
    max_conditions: int | None = 300
    """Bodies of two atoms use only this many of the commonest atoms with a constant, and all categories."""
    readable: bool = True
    """Leave out what a person would not want to read."""
    closed: bool = False
    """Every variable must occur twice, which rules out `p(?x,c) :- q(?x,?z)`."""
    sample: int | None = None
    """Learn to rank answers: mine each relation in both directions, judge a path on at most this many
    subjects and only by its simple walks, and leave out the other forms of two body atoms."""

    def __post_init__(self) -> None:
        if not 1 <= self.max_body <= LONGEST_BODY:
            raise InputError(f"A rule's body has 1 to {LONGEST_BODY} atoms, not {self.max_body}.")
        if self.min_support < 1:
            raise InputError(f"The least support must be 1 or more, not {self.min_support}.")
        for name, share in (("confidence", self.min_confidence), ("head coverage", self.min_head_coverage)):
            if not 0 <= share <= 1:
                raise InputError(f"The least {name} must be between 0 and 1, not {share}.")


PRESETS = {
    "default": Settings(),
    "amie": Settings(
        constants=False,
        min_support=1,
        min_head_coverage=0.01,
        min_confidence=0.1,
        min_head_size=100,
        max_conditions=None,
        readable=False,
        closed=True,
    ),
}


class OutOfTime(Exception):
    pass


class Search:
    def __init__(
        self, graph: Graph, settings: Settings, seconds: float | None = None, progress: Progress | None = None
    ) -> None:
        if seconds is not None and not seconds > 0:
            raise InputError(f"The time limit must be more than 0 seconds, not {seconds}.")
        if graph.step_count**settings.max_body * len(graph.steps) >= 2**62:
            raise InputError(
                f"{len(graph.relations):,} relations are too many for such long paths. Ask for fewer atoms."
            )
        predicates = [*graph.relations, *graph.category_numbers]
        for head in settings.heads:
            if head not in predicates:
                remedy = did_you_mean(head, predicates, f"There are {some(predicates)}.")
                raise InputError(f"No fact has the predicate '{head}'. {remedy}")
        self.graph, self.settings, self._progress = graph, settings, progress
        self._started = self._reported = time.monotonic()
        self._deadline = self._started + (seconds or np.inf)

    def report(self, text: str) -> None:
        self._reported = time.monotonic()
        if self._progress:
            self._progress(text)

    def tick(self) -> None:
        """Called between blocks of work."""
        now = time.monotonic()
        if now > self._deadline:
            raise OutOfTime
        if now > self._reported + _PROGRESS_SECONDS:
            self.report(f"  still mining after {now - self._started:.0f} s")

    def least_support(self, head_sizes: np.ndarray | int) -> np.ndarray:
        covering = np.ceil(np.round(self.settings.min_head_coverage * head_sizes, 9))
        return np.maximum(self.settings.min_support, covering)

    @cached_property
    def head_steps(self) -> np.ndarray:
        graph = self.graph
        steps = np.arange(graph.category_step) if self.settings.sample else graph.functional_steps
        if self.settings.heads:
            steps = steps[np.isin(graph.relations, self.settings.heads)[steps // 2]]
        return steps[graph.step_sizes[steps] >= max(self.settings.min_head_size, self.settings.min_support)]

    @cached_property
    def head_categories(self) -> list[int]:
        heads = self.settings.heads
        return [node for name, node in self.graph.category_numbers.items() if not heads or name in heads]

    @cached_property
    def conditions(self) -> np.ndarray:
        """The conditions that a body may use."""
        steps, constants, _, _ = self.graph.conditions
        is_open = constants == ANYTHING
        on_relation = (steps < self.graph.category_step) & self.settings.constants
        on_category = (steps == self.graph.category_step) & ~is_open
        return np.flatnonzero(on_category | on_relation & ~(is_open & self.settings.closed))

    @cached_property
    def refining_conditions(self) -> np.ndarray:
        """The conditions that a body of two atoms may use."""
        steps, constants, _, sizes = self.graph.conditions
        chosen = self.conditions[constants[self.conditions] != ANYTHING]
        is_category = steps[chosen] == self.graph.category_step
        others = chosen[~is_category]
        commonest = others[np.argsort(-sizes[others], kind="stable")[: self.settings.max_conditions]]
        return np.sort(np.r_[chosen[is_category], commonest])

    def table(self, **columns: np.ndarray | int) -> np.ndarray:
        """The table of those rules that are confident enough."""
        support, body, pca_body = (
            np.asarray(columns[name]) for name in ("support", "body_size", "pca_body_size")
        )
        kept = support / pca_body >= self.settings.min_confidence
        columns = {"length": 0, "simple_support": support, **columns}
        # A fact that a path reaches only by visiting an entity twice tends to be its own premise.
        simple = columns["simple_support"]
        against = pca_body - support + UNKNOWN_WEIGHT * (body - pca_body) + PRIOR_COUNTER_EXAMPLES
        columns["score"] = simple / (simple + against)
        table = np.empty(np.count_nonzero(kept), RULE_TABLE)
        for name in RULE_TABLE.names or ():
            column = columns.get(name, NONE)
            table[name] = np.asarray(column)[kept] if np.ndim(column) else column
        return table
