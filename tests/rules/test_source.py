import polars as pl
import pytest

from ontology.facts import EVIDENCE, FACT, PATTERNS, PROPOSALS, Fact, Knowledge
from ontology.model import Category, Ontology, Relation
from rules.source import Rules
from tests.rules.worlds import CHAIN, SPORTS, TEAMS, YANKEES, believed, closed_league, frame

ROOKIE = Fact("playsSport", "Yankees 0", "baseball")


def propose(beliefs=None, ontology=SPORTS, **knowledge):
    return Rules(ontology).propose(
        Knowledge(believed(closed_league()) if beliefs is None else beliefs, **knowledge)
    )


def facts_of(table):
    return set(table.select(FACT).iter_rows())


def pattern(findings, text):
    return findings.patterns.row(by_predicate=pl.col("pattern") == text, named=True)


def test_proposes_the_missing_facts_with_rule_and_premises():
    findings = propose()
    missing = {("playsSport", f"{team} 0", sport) for team, sport in TEAMS.items()}
    assert {fact for fact in facts_of(findings.proposals) if fact[1] != "fan"} == missing
    evidence = findings.explain(frame([ROOKIE]))
    assert (evidence.schema, findings.proposals.schema, findings.patterns.schema) == (
        EVIDENCE,
        PROPOSALS,
        PATTERNS,
    )
    best = evidence.row(0, named=True)
    assert (best["pattern"], best["place"]) == (CHAIN, None)
    assert [Fact(**premise) for premise in best["premises"]] == [
        ("playsFor", "Yankees 0", "Yankees"),
        ("teamPlaysSport", "Yankees", "baseball"),
    ]


def test_leaves_out_what_the_ontology_states_and_its_converse():
    heads = set(propose().patterns["predicate"])
    assert "playsSport" in heads
    assert not heads & {"person", "team", "sport"}
    assert (
        not propose().patterns["pattern"].str.contains(r"^playsFor\(\?x,\?y\) :- memberOf\(\?x,\?y\)").any()
    )


def test_no_beliefs_give_empty_findings():
    findings = propose(believed([]))
    assert findings.proposals.is_empty() and findings.patterns.is_empty() and findings.objections.is_empty()
    assert findings.explain(frame([ROOKIE])).schema == EVIDENCE


def test_an_inferred_belief_is_proposed_again_but_adds_no_support():
    findings = propose(pl.concat([believed(closed_league()), believed([ROOKIE], ["cbl", "rules"])]))
    assert ROOKIE in facts_of(findings.proposals)
    assert pattern(findings, CHAIN)["support"] == pattern(propose(), CHAIN)["support"] == 44


def test_a_belief_does_not_support_itself_round_a_cycle():
    beliefs = pl.concat([believed(closed_league()), believed([ROOKIE], ["cbl", "rules"])])
    signing, middle = Fact("playsFor", "Yankees 0", "Yankees"), Fact("athlete", "Yankees 0")
    premises = {Fact("memberOf", *signing[1:]): {signing}, signing: {middle}, middle: {ROOKIE}}
    assert ROOKIE not in facts_of(propose(beliefs, premises=premises).proposals)


def test_an_inference_falls_with_its_premise():
    beliefs = believed([fact for fact in closed_league() if fact[1:] != ("Yankees 0", "Yankees")])
    assert ROOKIE not in facts_of(propose(beliefs).proposals)


def test_objects_to_candidates_that_a_confident_rule_contradicts():
    wrong = [("playsSport", "Yankees 0", "hockey")]
    candidates = frame([*wrong, ROOKIE, ("playsSport", "stranger", "hockey")]).with_columns(score=0.7)
    objections = propose(candidates=candidates).objections
    assert facts_of(objections) == set(wrong)
    assert objections["score"].item() > 0.9


@pytest.mark.parametrize(("source", "count"), [("cbl", 1), ("seed", 0), ("user", 0)])
def test_objects_to_beliefs_unless_the_user_gave_them(source, count):
    beliefs = pl.concat(
        [believed(closed_league()), believed([("playsSport", "Yankees 0", "hockey")], [source])]
    )
    assert len(propose(beliefs).objections) == count


def test_objects_by_exclusion_and_antisymmetry():
    relations = {
        "above": Relation("above", "thing", "thing", antisymmetric=True, excludes=("beside",)),
        "beside": Relation("beside", "thing", "thing", excludes=("above",)),
        "on": Relation("on", "thing", "thing"),
    }
    facts = [(name, f"a{number}", f"b{number}") for name in ("on", "above") for number in range(20)]
    wrong = [("beside", "cup", "desk"), ("above", "desk", "cup")]
    findings = propose(
        believed([*facts, ("on", "cup", "desk")]),
        Ontology({"thing": Category("thing")}, relations),
        candidates=frame(wrong).with_columns(score=0.7),
    )
    assert facts_of(findings.objections) == set(wrong)


def test_honours_verdicts_on_rules():
    own = "playsSport(?x,chess) :- playsFor(?x,Bruins)"
    verdicts = {("playsSport", YANKEES): False, ("playsSport", own): True, ("team", "the _ won"): True}
    findings = propose(verdicts=verdicts)
    assert YANKEES in propose().patterns["pattern"]
    assert YANKEES not in findings.patterns["pattern"]
    assert ("playsSport", "Bruins 3", "chess") in facts_of(findings.proposals)


def test_a_rejected_fact_is_not_proposed_and_weakens_its_rules():
    findings = propose(negatives=frame([ROOKIE]))
    assert ROOKIE not in facts_of(findings.proposals)
    assert pattern(findings, YANKEES)["score"] < pattern(propose(), YANKEES)["score"]


def test_the_order_of_beliefs_does_not_matter():
    shuffled = propose(believed(closed_league()).sample(fraction=1, shuffle=True, seed=1))
    assert shuffled.proposals.equals(propose().proposals)
    assert shuffled.patterns.equals(propose().patterns)
