"""Leaving out the rules that tell a reader nothing new."""

import numpy as np
import polars as pl

from rules.blocks import row_sizes
from rules.search import NONE, Search
from rules.walks import unpack

MARGIN = 0.1
DOUBT_SHARE = 0.4
"""A rule must beat each shorter one that it refines by the MARGIN, or remove this share of its doubt."""

_HEAD = ["head", "constant"]
_HAS_CONSTANT = pl.col("constant") != NONE
_HAS_CONDITION = (pl.col("start") != NONE) | (pl.col("end") != NONE)
_IS_SHORTEST = pl.col("length") + pl.sum_horizontal(pl.col("parallel", "start", "end") != NONE) == 1


def readable(search: Search, rules: pl.DataFrame) -> pl.DataFrame:
    """The rules of a table that are sure enough, and no mere variant of another."""
    general = rules.filter(_IS_SHORTEST | (pl.col("length") == 2))
    rules = rules.filter(
        pl.col("score") >= search.settings.min_confidence,
        pl.col("simple_support") >= search.settings.min_support,
    )
    rules = rules.filter(~_uses_copy(search, rules) & ~_conditions_itself(search, rules))
    rules = rules.filter(rules["score"].to_numpy() >= _bar(search, rules, general))
    # Conditions that give the same counts nearly always pick out the same entities.
    counts = pl.struct(*_HEAD, "path", "support", "body_size", "pca_body_size")
    rules = rules.sort("start", "end", maintain_order=True).filter(
        _IS_SHORTEST | ~_HAS_CONDITION | counts.is_first_distinct()
    )
    return _undominated(rules)


def _bar(search: Search, rules: pl.DataFrame, general: pl.DataFrame) -> np.ndarray:
    """The score that each rule needs to improve on its generalisations."""
    graph = search.graph
    steps, constants, _, sizes = graph.conditions
    constant, length, start, end, path = map(pl.col, ("constant", "length", "start", "end", "path"))
    # One number names a general body: its condition, its step, or its path of two past all the steps.
    body = pl.when(_HAS_CONSTANT).then(start).otherwise(path + (length - 1) * graph.step_count)
    known = general.select(*_HEAD, "score", body=body)

    def score(applies: pl.Expr, body: pl.Expr, constant: pl.Expr) -> pl.Series:
        wanted = rules.select("head", constant=constant, body=pl.when(applies).then(body).cast(pl.Int64))
        return wanted.join(known, on=wanted.columns, how="left", maintain_order="left")["score"]

    any_target = path + len(graph.slot_steps)
    scores = [
        score(
            ~_IS_SHORTEST & (length == 1), pl.when(_HAS_CONSTANT).then(any_target).otherwise(path), constant
        ),
        score(~_HAS_CONSTANT, pl.col("parallel"), constant),
        *(score(~_IS_SHORTEST & (length == 0), condition, constant) for condition in (start, end)),
    ]
    for condition in (rules["start"].to_numpy(), rules["end"].to_numpy()):
        # A rule with the same constant in head and body is a case of the rule with ?y in its place.
        is_case = _HAS_CONSTANT & (constant == pl.Series(constants[condition]))
        step = pl.lit(pl.Series(steps[condition]))
        body = pl.when(length == 0).then(step).otherwise(path + (step + 1) * graph.step_count)
        scores.append(score(is_case, body, pl.lit(NONE, pl.Int32)))
    heads, nodes = rules["head"].to_numpy(), rules["constant"].to_numpy()
    base_rates = sizes[graph.slots(heads ^ 1, np.maximum(nodes, 0))] / row_sizes(graph.owners)[heads]
    bar = np.fmax.reduce(
        [np.where(nodes == NONE, np.nan, base_rates), *(column.to_numpy() for column in scores)]
    )
    return np.nan_to_num(bar + np.minimum(MARGIN, DOUBT_SHARE * (1 - bar)))


def _uses_copy(search: Search, rules: pl.DataFrame) -> np.ndarray:
    """Of steps with the very same edges (a symmetric relation, a pair of inverses), bodies use the first.

    A step that mostly leads back to where it started is a copy of taking no step.
    """
    graph = search.graph
    first: dict[bytes, int] = {}
    edges = (np.concatenate(graph.edges_of(step)).tobytes() for step in range(graph.step_count))
    originals = np.array([first.setdefault(key, step) for step, key in enumerate(edges)])
    is_copy = np.append(
        (originals != np.arange(graph.step_count)) | (2 * graph.loop_counts > graph.step_sizes), False
    )
    longest = search.settings.max_body
    steps = unpack(graph, rules["path"].to_numpy(), longest)
    steps[np.arange(longest) >= rules["length"].to_numpy()[:, None]] = NONE
    steps = np.column_stack([steps, rules["parallel"], *_condition_steps(search, rules)])
    says_so = rules.select(_IS_SHORTEST & ~_HAS_CONSTANT).to_series().to_numpy()
    return is_copy[steps].any(axis=1) & ~(says_so & (originals[steps[:, 0]] == originals[rules["head"]]))


def _conditions_itself(search: Search, rules: pl.DataFrame) -> np.ndarray:
    """`h(?x,?y) :- p(?x,?y), p(?x,c)` mostly says `h(?x,c) :- p(?x,c)`. So does a condition on `h`."""
    head, path, constant = (rules[name].to_numpy() for name in ("head", "path", "constant"))
    start, end = _condition_steps(search, rules)
    return (constant == NONE) & ((start == head) | (start == path) | (end == head ^ 1) | (end == path ^ 1))


def _condition_steps(search: Search, rules: pl.DataFrame) -> list[np.ndarray]:
    steps = np.append(search.graph.conditions.steps, NONE)
    return [steps[rules[name].to_numpy()] for name in ("start", "end")]


def _undominated(rules: pl.DataFrame) -> pl.DataFrame:
    """Without the longer rules for a constant head that a shortest one matches in both support and score."""
    best_first = rules.sort("score", _IS_SHORTEST, descending=True, maintain_order=True)
    widest = (pl.col("support") * _IS_SHORTEST).cum_max().over(_HEAD)
    return best_first.filter(_IS_SHORTEST | ~_HAS_CONSTANT | (pl.col("support") > widest))
