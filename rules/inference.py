"""Applying rules of any shape to facts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from ontology.errors import InputError
from ontology.facts import FACT, FACT_LIST, FACTS
from ontology.model import Ontology
from rules.blocks import spread_in_blocks
from rules.clauses import Atom, Clause, Rule, Term, Variable
from rules.constraints import contradicted
from rules.graph import Graph

MAX_CONCLUSIONS = 5_000_000
MAX_BODY_ATOMS = 20
CONCLUSIONS = pl.Schema(
    {**FACTS, "rule": pl.Int64(), "confidence": pl.Float64(), "premises": pl.List(pl.Int64)}
)
INFERENCES = pl.Schema({**FACTS, "confidence": pl.Float64(), "rule": pl.String(), "premises": FACT_LIST})


class _Pattern(NamedTuple):
    """An atom in the numbers of a graph. An end is a variable or a node."""

    step: int
    source: Variable | int
    target: Variable | int


Bindings = dict[Variable | int, np.ndarray]
"""A column of nodes for each end of the patterns that are matched so far."""


class _Derivations(NamedTuple):
    ends: np.ndarray
    """A row of nodes for the head's variables."""
    premises: np.ndarray
    """A row of `graph.facts` for each body atom."""
    trust: np.ndarray
    """The product of the premises' confidences."""


def conclusions(graph: Graph, rules: Sequence[Rule]) -> pl.DataFrame:
    """Each fact that each rule gives, known or new, by its surest premises.

    In CONCLUSIONS, `rule` is a position in `rules`, `confidence` is the rule's score times the premises'
    confidences, and `premises` are rows of `graph.facts`.
    """
    confidences = graph.facts["confidence"].to_numpy()
    parts, count = [], 0
    for rule in rules:
        parts.append(_derive(graph, rule.clause, confidences))
        count += len(parts[-1].trust)
        _check_count(count, rule.clause)
    if not count:
        return CONCLUSIONS.to_frame()
    numbers = np.repeat(np.arange(len(rules)), [len(part.trust) for part in parts])
    width = max(part.premises.shape[1] for part in parts)
    premises = np.full((count, width), -1)
    for part, start in zip(parts, numbers.searchsorted(np.arange(len(parts))), strict=True):
        premises[start : start + len(part.trust), : part.premises.shape[1]] = part.premises
    heads = [rule.clause.head for rule in rules]

    def argument(position: int) -> pl.Series:
        terms = [(*head.terms, "")[position] for head in heads]
        constants = pl.Series(
            [None if isinstance(term, Variable) else term for term in terms], dtype=pl.String
        )
        nodes = np.concatenate([part.ends[:, -position] for part in parts])
        return constants.gather(numbers).fill_null(graph.names.gather(nodes))

    return pl.DataFrame(
        {
            "predicate": pl.Series([head.predicate for head in heads]).gather(numbers),
            "subject": argument(0),
            "object": argument(1),
            "rule": numbers,
            "confidence": np.concatenate(
                [rule.score * part.trust for rule, part in zip(rules, parts, strict=True)]
            ),
            "premises": pl.Series(premises).arr.to_list().list.filter(pl.element() >= 0),
        }
    )


def describe(graph: Graph, rules: Sequence[Rule], concluded: pl.DataFrame) -> pl.DataFrame:
    """CONCLUSIONS as INFERENCES: with the rule's text, and facts for premises."""
    if concluded.is_empty():
        return INFERENCES.to_frame()
    rows = concluded.select("premises").with_row_index().explode("premises")
    facts = graph.facts.select(FACT)[rows["premises"]].to_struct("premises")
    premises = rows.with_columns(facts).group_by("index", maintain_order=True).agg("premises")["premises"]
    texts = {number: str(rules[number].clause) for number in concluded["rule"].unique()}
    return concluded.with_columns(pl.col("rule").replace_strict(texts), premises).select(*INFERENCES)


def novel(graph: Graph, concluded: pl.DataFrame) -> pl.DataFrame:
    """The conclusions that are not known. Only a relation that does so already links a thing to itself."""
    reflexive = [name for name, step in graph.step_numbers.items() if graph.loop_counts[step]]
    unknown = concluded.join(graph.facts, on=FACT, how="anti", maintain_order="left")
    return unknown.filter((pl.col("subject") != pl.col("object")) | pl.col("predicate").is_in(reflexive))


def best_first(concluded: pl.DataFrame) -> pl.DataFrame:
    return concluded.sort("confidence", *FACT, "rule", descending=[True, False, False, False, False])


def infer(
    graph: Graph,
    rules: Sequence[Rule],
    *,
    min_confidence: float = 0.0,
    rounds: int = 1,
    negatives: pl.DataFrame | None = None,
    ontology: Ontology | None = None,
) -> pl.DataFrame:
    """New facts as INFERENCES, each by its surest derivation, but for those that the ontology forbids.

    Each round may use what the earlier ones inferred.
    """
    rules = [rule for rule in rules if rule.score >= min_confidence]
    inferred = INFERENCES.to_frame()
    for number in range(rounds):
        if number:
            graph = Graph(pl.concat([graph.facts, inferred.select(graph.facts.columns)]))
        new = novel(graph, conclusions(graph, rules)).filter(pl.col("confidence") >= min_confidence)
        if negatives is not None:
            new = new.join(negatives, on=FACT, how="anti")
        if ontology:
            new = new.join(contradicted(new, graph.facts, ontology), on=FACT, how="anti")
        if new.is_empty():
            break
        surest = best_first(new).unique(FACT, keep="first", maintain_order=True)
        inferred = pl.concat([inferred, describe(graph, rules, surest)])
    return best_first(inferred)


def _derive(graph: Graph, clause: Clause, confidences: np.ndarray) -> _Derivations:
    if len(clause.body) > MAX_BODY_ATOMS:
        raise InputError(f"The rule for {clause.head} has more than {MAX_BODY_ATOMS} body atoms. Split it.")
    found = _Derivations(np.zeros((0, 2), int), np.zeros((0, len(clause.body)), int), np.zeros(0))
    patterns = [pattern for atom in clause.body if (pattern := _pattern(graph, atom))]
    if len(patterns) < len(clause.body):
        return found
    constants: Bindings = {
        end: np.array([end]) for _, *ends in patterns for end in ends if isinstance(end, int)
    }
    first, last = clause.head.variables[0], clause.head.variables[-1]
    for bindings in _match(graph, patterns, constants, 1):
        premises = np.column_stack(
            [graph.fact_rows(step, bindings[a], bindings[b]) for step, a, b in patterns]
        )
        more = (
            np.column_stack([bindings[first], bindings[last]]),
            premises,
            confidences[premises].prod(axis=1),
        )
        ends, premises, trust = map(np.concatenate, zip(found, more, strict=True))
        keys = ends[:, 0] * graph.node_count + ends[:, 1]
        order = np.lexsort((-trust, keys))
        surest = order[np.diff(keys[order], prepend=-1) != 0]
        found = _Derivations(ends[surest], premises[surest], trust[surest])
        _check_count(len(surest), clause)
    return found


def _check_count(count: int, clause: Clause) -> None:
    if count > MAX_CONCLUSIONS:
        raise InputError(
            f"The rules give more than {MAX_CONCLUSIONS:,} conclusions, the last of them by {clause}. "
            "Raise the least confidence, or apply fewer or narrower rules."
        )


def _pattern(graph: Graph, atom: Atom) -> _Pattern | None:
    """None if the graph lacks the atom's predicate or a constant of it."""

    def end(term: Term) -> Variable | int | None:
        return term if isinstance(term, Variable) else graph.entity_numbers.get(term)

    is_category, source = len(atom.terms) == 1, end(atom.terms[0])
    step = graph.category_step if is_category else graph.step_numbers.get(atom.predicate)
    target = graph.category_numbers.get(atom.predicate) if is_category else end(atom.terms[1])
    return None if step is None or source is None or target is None else _Pattern(step, source, target)


def _match(graph: Graph, patterns: list[_Pattern], bindings: Bindings, count: int) -> Iterator[Bindings]:
    """Extends the `count` rows of `bindings` in every way that satisfies the patterns."""
    if not patterns:
        yield bindings
        return

    def boundness(pattern: _Pattern) -> tuple[int, int]:
        bound = [end for end in pattern[1:] if end in bindings]
        return len(bound), sum(isinstance(end, Variable) for end in bound)

    chosen = max(patterns, key=boundness)
    rest = [pattern for pattern in patterns if pattern is not chosen]
    step, source, target = chosen
    if source not in bindings:
        step, source, target = step ^ 1, target, source
    if target in bindings:
        rows = np.flatnonzero(graph.fact_rows(step, bindings[source], bindings[target]) >= 0)
        yield from _match(graph, rest, {end: nodes[rows] for end, nodes in bindings.items()}, len(rows))
        return
    if source in bindings:
        slots = graph.slots(step, bindings[source])
        starts, sizes = graph.slot_bounds[slots], graph.slot_sizes[slots]
    else:
        starts, sizes = np.full(count, graph.step_bounds[step]), np.full(count, graph.step_sizes[step])
    for rows, edges in spread_in_blocks(starts, sizes):
        if source == target:
            is_loop = graph.sources[edges] == graph.targets[edges]
            rows, edges = rows[is_loop], edges[is_loop]
        extended = {end: nodes[rows] for end, nodes in bindings.items()}
        extended |= {source: graph.sources[edges], target: graph.targets[edges]}
        yield from _match(graph, rest, extended, len(rows))
