import random
import tracemalloc
from dataclasses import replace
from pathlib import Path

import pytest

from bench.rules_amie import compare
from ontology.errors import InputError
from rules.clauses import Rule, parse_clause
from rules.constraints import restates
from rules.graph import Graph
from rules.inference import infer
from rules.mining import mine
from rules.ranking import Ranker
from rules.search import PRESETS, Settings
from tests.rules.worlds import CHAIN, SPORTS, YANKEES, closed_league, frame, league

FAMILY = Path(__file__).parents[3] / "shared/kb/family/amie-rules.tsv.gz"


def mined(facts, ontology=None, **settings):
    return {
        str(rule.clause): rule
        for rule in mine(Graph(frame(facts)), Settings(**settings), ontology=ontology).rules
    }


def test_finds_the_rules_of_the_paper_with_their_measures():
    rules = mined(league())
    chain = rules[CHAIN]
    assert (chain.support, chain.body_size, chain.pca_confidence, chain.head_coverage) == (44, 48, 1, 1)
    assert chain.score == pytest.approx(44 / (44 + 0.4 + 2))
    assert (rules[YANKEES].support, rules[YANKEES].body_size) == (11, 12)
    assert "teamPlaysSport(?x,?y) :- playsFor(?z,?x), playsSport(?z,?y)" in rules
    scores = [rule.score for rule in rules.values()]
    assert scores == sorted(scores, reverse=True)


def test_a_second_atom_is_kept_only_if_it_helps():
    facts = [("parent", f"p{number}", f"c{number}") for number in range(40)]
    facts += [("father", f"p{number}", f"c{number}") for number in range(20)]
    facts += [("male", f"p{number}") for number in range(20)]
    facts += [("tall", f"p{number}") for number in range(0, 40, 2)]
    rules = mined(facts)
    assert "father(?x,?y) :- parent(?x,?y), male(?x)" in rules
    assert "parent(?x,?y) :- father(?x,?y)" in rules
    assert "parent(?x,?y) :- father(?x,?y), male(?x)" not in rules
    assert "father(?x,?y) :- parent(?x,?y), tall(?x)" not in rules


def test_a_general_rule_is_not_repeated_for_each_constant():
    facts = [("in", f"town{number}", f"land{number % 4}") for number in range(16)]
    facts += [("speaks", f"land{number}", "Latin" if number < 3 else "Greek") for number in range(4)]
    for number in range(64):
        facts += [("born", f"p{number}", f"town{number % 16}")]
        facts += [
            (name, f"p{number}", f"land{number % 4}") for name in ("citizen", "lives")[: 1 + (number > 3)]
        ]
    rules = mined(facts, heads=("citizen",))
    assert "citizen(?x,?y) :- born(?x,?z), in(?z,?y)" in rules
    assert not [rule for rule in rules if rule.startswith("citizen(?x,land") and "(?z," in rule]


def test_a_constant_head_must_beat_its_base_rate():
    facts = [("speaks", f"p{number}", "English") for number in range(30)]
    assert not mined(facts + [("owns", f"p{number}", "hat") for number in range(0, 30, 3)], heads=("speaks",))


def test_a_symmetric_relation_is_said_once_and_used_one_way():
    couples = [(f"a{number}", f"b{number}") for number in range(10)]
    facts = [("married", *pair) for couple in couples for pair in (couple, couple[::-1])]
    facts += [
        ("lives", person, f"house{number}") for number, couple in enumerate(couples) for person in couple
    ]
    assert set(mined(facts)) == {
        "married(?x,?y) :- married(?y,?x)",
        "married(?x,?y) :- lives(?x,?z), lives(?y,?z)",
        "lives(?x,?y) :- married(?x,?z), lives(?z,?y)",
    }


def test_rules_that_the_ontology_states_are_left_out():
    stated = {
        "memberOf(?x,?y) :- playsFor(?x,?y)",
        "playsFor(?x,?y) :- memberOf(?x,?y)",
        "sport(?x) :- playsSport(?z,?x)",
    }
    assert stated <= set(mined(closed_league()))
    assert not stated & set(mined(closed_league(), SPORTS))


@pytest.mark.parametrize(
    ("condition", "is_known"), [("teamPlaysSport(?y,hockey)", True), ("professional(?x)", False)]
)
def test_only_a_category_makes_news_of_a_converse(condition, is_known):
    assert restates(parse_clause(f"playsFor(?x,?y) :- memberOf(?x,?y), {condition}"), SPORTS) == is_known


def test_paths_of_three_atoms_on_request_but_none_that_only_retraces_its_steps():
    facts = [
        (name, f"{first}{number}", f"{second}{number}")
        for name, first, second in ("pab", "qbc", "rcd", "had")
        for number in range(10)
    ]
    assert not mined(facts)
    assert set(mined(facts, max_body=3, heads=("h",))) == {"h(?x,?y) :- p(?x,?z), q(?z,?w), r(?w,?y)"}


def test_the_order_of_the_facts_does_not_matter():
    facts = closed_league()
    assert list(mined(random.Random(0).sample(facts, len(facts))).items()) == list(mined(facts).items())


def test_a_hub_is_counted_in_blocks(monkeypatch):
    monkeypatch.setattr("rules.blocks.BLOCK", 50_000)
    facts = [("in", f"n{number}", "hub") for number in range(3000)]
    facts += [("knows", f"n{number}", f"n{number + 1}") for number in range(2999)]
    graph = Graph(frame(facts))
    tracemalloc.start()
    rules = mine(graph, replace(PRESETS["amie"], min_confidence=0)).rules
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert max(rule.body_size for rule in rules) == 3000**2
    assert peak < 10_000_000


def test_out_of_time_gives_the_shorter_rules_and_says_so(monkeypatch):
    graph, steps = Graph(frame(league())), []
    monkeypatch.setattr("time.monotonic", lambda: 100 * any("paths" in step for step in steps))
    result = mine(graph, Settings(), time_limit=10, progress=steps.append)
    assert result.unfinished == "paths of 2 atoms"
    assert {len(rule.clause.body) for rule in result.rules} == {1}


def test_later_rounds_build_on_earlier_ones_and_multiply_confidences():
    graph = Graph(frame([("before", *pair) for pair in ("ab", "bc", "cd")]))
    rules = [Rule(parse_clause("before(?x,?y) :- before(?x,?z), before(?z,?y)"), 0.5)]
    assert len(infer(graph, rules)) == 2
    inferred = infer(graph, rules, rounds=9).select("subject", "object", "confidence")
    assert inferred.rows() == [("a", "c", 0.5), ("b", "d", 0.5), ("a", "d", 0.25)]


def test_nobody_is_inferred_to_be_their_own_sibling():
    graph = Graph(frame([("parent", "p", "a"), ("parent", "p", "b")]))
    rules = [Rule(parse_clause("sibling(?x,?y) :- parent(?z,?x), parent(?z,?y)"), 1)]
    assert infer(graph, rules).select("subject", "object").rows() == [("a", "b"), ("b", "a")]


def test_inference_keeps_to_the_ontology():
    graph, rules = (
        Graph(frame(league())),
        [Rule(parse_clause("playsSport(?x,chess) :- playsFor(?x,Bruins)"), 1)],
    )
    assert len(infer(graph, rules)) == 12
    assert infer(graph, rules, ontology=SPORTS)["subject"].to_list() == ["Bruins 0"]


def test_too_many_conclusions_are_refused(monkeypatch):
    monkeypatch.setattr("rules.inference.MAX_CONCLUSIONS", 100)
    with pytest.raises(InputError, match="more than 100 conclusions"):
        infer(Graph(frame(league())), [Rule(parse_clause("h(?x,?y) :- playsFor(?x,?z), playsFor(?y,?w)"), 1)])


def test_ranks_answers_in_both_directions():
    graph = Graph(frame(league()))
    ranker, step = Ranker(graph), graph.step_numbers["playsSport"]
    sports = ranker.answers(step, graph.entity_numbers["Celtics 0"])
    assert (graph.names[int(sports.nodes[0])], str(ranker.clause(sports.rules[0]))) == ("basketball", CHAIN)
    stranger = ranker.answers(step, None)
    assert str(ranker.clause(stranger.rules[0])) == "playsSport(?x,baseball) :- true"
    players = ranker.answers(step ^ 1, graph.entity_numbers["hockey"])
    assert set(graph.names.gather(players.nodes[:12])) == {f"Bruins {number}" for number in range(12)}


@pytest.mark.skipif(not FAMILY.exists(), reason="needs the benchmark data")
def test_the_amie_preset_gives_amies_rules():
    assert compare(FAMILY)
