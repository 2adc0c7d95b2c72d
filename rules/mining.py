"""The miner: searches each form of rule in turn, the shortest first."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from ontology.errors import InputError
from ontology.model import Ontology
from rules.clauses import Atom, Clause, MinedRule, Variable
from rules.conjunction_rules import ConjunctionRules
from rules.constant_rules import ConstantRules
from rules.constraints import restates
from rules.graph import ANYTHING, Graph
from rules.path_rules import path_rules
from rules.readable import readable
from rules.search import NONE, RULE_TABLE, OutOfTime, Progress, Search, Settings

SHAPE = ["head", "constant", "length", "path", "parallel", "start", "end"]
MAX_RULES = 1_500_000
MAX_CANDIDATES = 12_000_000
_X, _Y, *_MIDDLES = map(Variable, "xyzwvu")


@dataclass(frozen=True)
class Mined:
    rules: list[MinedRule]
    """The best first."""
    unfinished: str | None
    """The form of rule that the search had come to when time ran out; None if it finished."""


def mine(
    graph: Graph,
    settings: Settings,
    *,
    ontology: Ontology | None = None,
    time_limit: float | None = None,
    progress: Progress | None = None,
) -> Mined:
    search = Search(graph, settings, time_limit, progress)
    table, unfinished = mine_table(search)
    if settings.readable and len(table):
        table = readable(search, table)
    if len(table) > MAX_RULES:
        raise _too_many(MAX_RULES)
    table = table.sort("score", "support", *SHAPE, descending=[True, True] + [False] * len(SHAPE))
    measures = table.select("score", "support", "body_size", "pca_body_size", "head_size").iter_rows()
    shapes = table.select(SHAPE).iter_rows()
    rules = [MinedRule(clause_of(graph, *shape), *row) for shape, row in zip(shapes, measures, strict=True)]
    if ontology and settings.readable:
        rules = [rule for rule in rules if not restates(rule.clause, ontology)]
    return Mined(rules, unfinished)


def mine_table(search: Search) -> tuple[pl.DataFrame, str | None]:
    """The rules as a table (see rules.search), and the form at which time ran out."""
    tables = [np.empty(0, RULE_TABLE)]
    found = 0
    for form, results in _searches(search):
        search.report(f"Mining {form} ({found:,} candidates so far)")
        try:
            for table in results:
                tables.append(table)
                found += len(table)
                if found > MAX_CANDIDATES:
                    raise _too_many(MAX_CANDIDATES)
        except OutOfTime:
            return pl.DataFrame(np.concatenate(tables)), form
    return pl.DataFrame(np.concatenate(tables)), None


def _too_many(limit: int) -> InputError:
    return InputError(f"There are more than {limit:,} rules. Raise the least support or confidence.")


def _searches(search: Search) -> Iterator[tuple[str, Iterator[np.ndarray]]]:
    settings = search.settings
    with_constants = ConstantRules(search) if len(search.conditions) else None
    yield "rules of one atom", path_rules(search, 1)
    if with_constants:
        yield "rules of one atom with constants or categories", with_constants.of_one_condition()
    if settings.max_body >= 2:
        yield "paths of 2 atoms", path_rules(search, 2)
    if settings.max_body >= 2 and not settings.sample:
        yield "conjunctions", iter(ConjunctionRules(search))
        if with_constants:
            yield "conjunctions with constants or categories", with_constants.of_two_conditions()
            yield "paths to constants or categories", with_constants.of_step_and_condition()
    for length in range(3, settings.max_body + 1):
        yield f"paths of {length} atoms", path_rules(search, length)


def clause_of(
    graph: Graph, head: int, constant: int, length: int, path: int, parallel: int, start: int, end: int
) -> Clause:
    """The clause of a row of a rule table. Its text does not depend on how the graph is numbered."""
    is_reversed = constant == NONE and head % 2 == 1
    if constant == NONE:
        variables = [_X, *_MIDDLES[: length - 1], _Y][:: -1 if is_reversed else 1]
    else:
        variables = [_X, *_MIDDLES[:length]]
    first, last = variables[0], variables[-1]
    steps = [path // graph.step_count**position % graph.step_count for position in range(length)]
    body = list(map(graph.atom, steps, variables, variables[1:]))[:: -1 if is_reversed else 1]
    if parallel != NONE:
        body.append(graph.atom(parallel, first, last))
    body += [_condition(graph, number, on) for number, on in ((start, first), (end, last)) if number != NONE]
    if parallel != NONE or length == 0:
        body.sort(key=str)
    return Clause(graph.atom(head, first, last if constant == NONE else constant), tuple(body))


def _condition(graph: Graph, number: int, variable: Variable) -> Atom:
    constant = int(graph.conditions.constants[number])
    return graph.atom(
        int(graph.conditions.steps[number]), variable, _MIDDLES[0] if constant == ANYTHING else constant
    )
