"""The miner and the inference against plain enumeration, on small random graphs."""

import random
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest

from ontology.facts import FACT
from rules.clauses import Atom, Clause, Rule, Variable
from rules.graph import Graph
from rules.inference import conclusions
from rules.mining import mine
from rules.search import PRESETS, Search
from rules.walks import count_connections, reach, unpack
from tests.rules.worlds import frame

X, Y, Z, W = map(Variable, "xyzw")
ENTITIES, RELATIONS, CATEGORIES = "abcd", "pq", "CD"
EVERYTHING = replace(
    PRESETS["amie"], max_body=3, constants=True, closed=False, min_head_size=1, min_confidence=0
)


@pytest.fixture(params=range(12))
def facts(request, monkeypatch):
    """Every other graph is treated like a huge one."""
    if request.param % 2:
        monkeypatch.setattr("rules.blocks.BLOCK", 25)
        monkeypatch.setattr("rules.graph.MAX_SLOT_TABLE", 0)
    chance = random.Random(request.param)
    possible = [*product(RELATIONS, ENTITIES, ENTITIES), *product(CATEGORIES, ENTITIES)]
    return set(chance.sample(possible, chance.randint(3, 20)))


def ground(atom, binding):
    return (atom.predicate, *(binding.get(term, term) for term in atom.terms))


def predictions(clause, facts):
    bindings = [{}]
    for atom in clause.body:
        free = [variable for variable in atom.variables if bindings and variable not in bindings[0]]
        options = [dict(zip(free, values, strict=True)) for values in product(ENTITIES, repeat=len(free))]
        bindings = [old | new for old in bindings for new in options if ground(atom, old | new) in facts]
    return {ground(clause.head, binding) for binding in bindings}


def links(first, second):
    return [Atom(name, terms) for name in RELATIONS for terms in ((first, second), (second, first))]


def conditions(variable):
    constants = [atom for entity in ENTITIES for atom in links(variable, entity)]
    return constants + [Atom(name, (variable,)) for name in CATEGORIES]


def bodies_of_pairs():
    yield from product(links(X, Y))
    yield from product(links(X, Z), links(Z, Y))
    yield from product(links(X, Z), links(Z, W), links(W, Y))
    yield from combinations(links(X, Y), 2)
    yield from product(links(X, Y), conditions(X) + conditions(Y))


def bodies_of_entities():
    yield from product(conditions(X) + links(X, Z))
    yield from combinations(conditions(X), 2)
    yield from product(links(X, Z), conditions(Z))


def brute_force(facts, settings):
    found = {}
    for heads, bodies, variables in (
        ([Atom(name, (X, Y)) for name in RELATIONS], bodies_of_pairs(), (X, Y)),
        (conditions(X), bodies_of_entities(), (X,)),
    ):
        for body in bodies:
            if not (matches := predictions(Clause(Atom("", variables), body), facts)):
                continue
            for head in heads:
                predicted = {ground(head, dict(zip(variables, match[1:], strict=True))) for match in matches}
                measures = measure(head, predicted, facts, settings)
                if measures and not repeats_head(head, body, facts):
                    found[head, frozenset(body)] = measures
    return found


def measure(head, predicted, facts, settings):
    own = [fact for fact in facts if fact[0] == head.predicate]
    if len(head.terms) == 1:
        side, judged = 1, {fact[1] for fact in facts if len(fact) == 2}
    else:
        side = 1 if len({fact[1] for fact in own}) >= len({fact[2] for fact in own}) else 2
        judged = {fact[side] for fact in own}
    support, pca_body = len(predicted & facts), sum(fact[side] in judged for fact in predicted)
    if not isinstance(head.terms[side - 1], Variable) or support < settings.min_support:
        return None
    if support / pca_body < settings.min_confidence or support / len(own) < settings.min_head_coverage:
        return None
    return support, len(predicted), pca_body, len(own)


def repeats_head(head, body, facts):
    """The head is a body atom, or is one when ?z is its constant."""
    if head in body:
        return True
    for constant in ENTITIES if len(head.variables) == 1 else ():
        first, *rest = (ground(atom, {Z: constant}) for atom in body)
        if first == ground(head, {}) and set(rest) <= facts:
            return True
    return False


@pytest.mark.parametrize("limits", [{}, {"min_support": 2, "min_confidence": 0.5, "min_head_coverage": 0.3}])
def test_miner_finds_the_same_rules_and_counts(facts, limits):
    settings = replace(EVERYTHING, **limits)
    rules = mine(Graph(frame(sorted(facts))), settings).rules
    mined = {
        (rule.clause.head, frozenset(rule.clause.body)): (
            rule.support,
            rule.body_size,
            rule.pca_body_size,
            rule.head_size,
        )
        for rule in rules
    }
    assert len(mined) == len(rules)
    assert mined == brute_force(facts, settings)


def test_inference_draws_the_same_conclusions_from_true_premises(facts):
    chance = random.Random(len(facts))
    terms = [X, Y, Z, X, Y, "a", "nobody"]
    atoms = [Atom(name, pair) for name in RELATIONS for pair in product(terms, terms)]
    atoms += [Atom(name, (term,)) for name in CATEGORIES for term in terms]
    rules = []
    for _ in range(150):
        body = tuple(chance.sample(atoms, chance.randint(1, 3)))
        if variables := [variable for atom in body for variable in atom.variables]:
            arguments = [chance.choice(variables), chance.choice([*variables, "new"])][: chance.randint(1, 2)]
            rules.append(Rule(Clause(Atom("h", tuple(chance.sample(arguments, len(arguments)))), body), 1.0))
    graph = Graph(frame(sorted(facts)))
    concluded = conclusions(graph, rules)
    known = [tuple(filter(None, fact)) for fact in graph.facts.select(FACT).iter_rows()]
    drawn = []
    for *fact, number, premises in concluded.select(*FACT, "rule", "premises").iter_rows():
        drawn.append((number, tuple(filter(None, fact))))
        assert drawn[-1][1] in predictions(rules[number].clause, {known[row] for row in premises})
    expected = [
        (number, fact) for number, rule in enumerate(rules) for fact in predictions(rule.clause, facts)
    ]
    assert sorted(drawn) == sorted(expected)


@pytest.mark.parametrize("length", [1, 2, 3])
def test_simple_walks_visit_no_entity_twice(facts, length):
    graph = Graph(frame(sorted(facts)))
    edges = set(zip(graph.steps.tolist(), graph.sources.tolist(), graph.targets.tolist(), strict=True))
    nodes = range(graph.entity_count)
    pairs = np.array(list(product(nodes, nodes))).T
    found = count_connections(graph, *pairs, length, Search(graph, EVERYTHING).tick)
    for steps, support in zip(unpack(graph, found.paths, length), found.simple_support, strict=True):
        walks = (walk for walk in product(nodes, repeat=length + 1) if len(set(walk)) == len(walk))
        expected = {
            (walk[0], walk[-1]) for walk in walks if edges >= set(zip(steps, walk, walk[1:], strict=False))
        }
        starts = np.array(nodes)
        reached = reach(graph, np.tile(steps, (len(starts), 1)), starts, starts, simple=True)
        ends = {
            (rows[row], end) for rows, matrix in reached for row, end in zip(*matrix.nonzero(), strict=True)
        }
        assert (ends, support) == (expected, len(expected))
