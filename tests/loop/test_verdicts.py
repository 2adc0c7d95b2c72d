"""Verdicts across iterations: each holds, takes nothing else with it, and can be taken back."""

import random
from contextlib import suppress
from itertools import product

import pytest

import macroreader
from ontology.errors import InputError
from ontology.facts import Fact
from ontology.yaml_format import from_yaml
from reader.kb.store import Store
from tests.loop.constraints import adversaries, random_draft, valid, violations
from tests.loop.helpers import CASES, Scripted, agreeing, believed, indexed, learned

NAMES = ["Ann", "Bob", "Cyd", "Dee"]
CAPITALS = from_yaml("""
    categories: {city: {seeds: [Ann]}, country: {seeds: [Bob]}}
    relations: {capital_of: {domain: city, range: country, inverse_functional: true, seeds: [[Ann, Bob]]}}
""")
BODIES = from_yaml("categories: {body: {seeds: [Oxfam]}}")
LONG, SHORT = Fact("body", "World Health Organization"), Fact("body", "WHO")


@pytest.fixture
def bodies(tmp_path):
    """Runs on a page that makes WHO an alias, with sources that propose the given facts."""
    index = indexed(tmp_path, "We wrote to the World Health Organization (WHO) in May. They praised Oxfam.")

    def run(iterations, *facts):
        sources = agreeing(dict.fromkeys(facts, 0.99))
        return macroreader.run(
            BODIES, index, tmp_path / "run", iterations=iterations, sources=[], extra_sources=sources
        )

    return run


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_undoing_an_acceptance_after_an_iteration_takes_only_what_it_added(demo, own_run, finished, preset):
    kb, invented = own_run(2, preset), Fact("official_language", "Norway", "Klingon")
    known = next(fact for fact in learned(kb) if fact.predicate == "capital_of")
    kb.accept(*invented, force=True)
    kb.accept(*known)
    after = believed(demo.run(kb.folder, 3))
    assert after[known]["sources"] == ["user"] and after[Fact("country", "Norway")]["sources"] != ["user"]
    assert kb.undo()["removed"] == [] and known in learned(kb)
    assert {row["keys"] for row in kb.undo()["removed"]} == {invented, Fact("language", "Klingon")}


def test_an_accepted_stated_fact_is_stated_again_when_that_is_undone(demo, own_run):
    kb = own_run(3)
    fact = kb.stated("born_on").row(0)[:3]
    kb.accept(*fact)
    demo.run(kb.folder, 4)
    assert fact not in [row[:3] for row in kb.stated().rows() + kb.stated(iteration=4).rows()]
    kb.undo()
    assert kb.why(*fact)["standing"] == "stated"


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_a_forced_sense_leaves_the_other_and_its_relations(demo, own_run, preset):
    kb = own_run(3, preset)
    porto = {fact for fact in believed(kb) if "Porto" in fact}
    assert Fact("city", "Porto") in porto
    kb.accept("football_club", "Porto", force=True)
    assert believed(demo.run(kb.folder, 5)).keys() >= porto | {Fact("football_club", "Porto")}
    kb.undo()
    assert believed(kb).keys() >= porto and Fact("football_club", "Porto") not in believed(kb)


@pytest.mark.parametrize(("before", "after"), [((LONG, SHORT), (SHORT,)), ((SHORT,), (LONG, SHORT))])
def test_a_rejected_fact_does_not_return_under_its_other_name(bodies, before, after):
    bodies(1, *before).reject(*SHORT)
    kb = bodies(2, *after)
    assert not learned(kb)
    assert {kb.why(*fact)["reasons"][0]["reason"] for fact in (LONG, SHORT)} == {"rejected"}


def test_a_rejected_city_stays_out_when_the_pages_of_its_short_name_go(demo, tmp_path):
    def run(iterations, *names):
        files = [demo.files.corpus, *(CASES / "misc" / f"alias-{name}.jsonl" for name in names)]
        index = macroreader.build_index(files, tmp_path / "index")
        return macroreader.run(demo.ontology, index, tmp_path / "run", iterations=iterations)

    assert run(3, "long", "short").reject("city", "Zorvia City")["removed"]
    assert not run(4, "long").why("city", "Zorvia City")["standing"]


def test_a_verdict_on_a_rejected_alias_is_on_that_name(bodies):
    kb = bodies(1, LONG, SHORT)
    assert "another name for World Health" in kb.why(*SHORT)["substitutions"][0]
    kb.reject(alias="WHO")
    assert kb.reject(*SHORT)["verdicts"][0]["keys"] == SHORT
    assert learned(kb).keys() == learned(bodies(2, LONG, SHORT)).keys() == {LONG}


def test_a_verdict_given_during_an_iteration_leaves_one_capital(bare_index, tmp_path):
    mine, theirs = Fact("capital_of", "Cyd", "Eve"), Fact("capital_of", "Dee", "Eve")

    def script(_):
        macroreader.KnowledgeBase(tmp_path / "run").accept(*mine)
        return {theirs: 0.99}

    sources = [Scripted("mine0", script), Scripted("mine1", {theirs: 0.99})]
    with pytest.MonkeyPatch.context() as patch:
        # Too late for the iteration to see it.
        patch.setattr("reader.loop.givens.Givens.amended", lambda seeds, *arguments: seeds)
        kb = macroreader.run(
            CAPITALS, bare_index, tmp_path / "run", iterations=1, sources=[], extra_sources=sources
        )
    assert theirs in believed(kb, 1) and theirs not in believed(kb) and mine in believed(kb)


@pytest.mark.parametrize("seed", range(4))
def test_any_sequence_keeps_the_constraints_and_the_verdicts_and_undo_restores_the_export(
    bare_index, tmp_path, seed
):
    chance, preset = random.Random(seed), "paper" if seed % 4 == 3 else "default"
    ontology = valid(lambda: random_draft(chance, NAMES))
    facts = [
        Fact(*fact)
        for fact in (*product(ontology.categories, NAMES), *product(ontology.relations, NAMES, NAMES))
    ]
    options = {"preset": preset, "sources": [], "extra_sources": adversaries(ontology, NAMES, seed, count=2)}
    kb = macroreader.run(ontology, bare_index, tmp_path / "run", iterations=1, **options)
    store, exports, played, forced = Store.open(kb.folder), [], set(), set()

    def export():
        kb.export(tmp_path / "all.tsv", include="stated")
        return (tmp_path / "all.tsv").read_text()

    def play(move):
        fact = chance.choice([*store.fact_verdicts()] * 8 + [*learned(kb)] * 2 + facts)
        if move == "run":
            macroreader.run(ontology, bare_index, kb.folder, iterations=store.last_iteration + 1, **options)
            exports.clear()
        elif move == "rewind":
            kb.rewind(chance.randint(0, store.last_iteration))
            exports.clear()
        elif move == "undo":
            kb.undo()
            assert not exports or export() == exports.pop()
        else:
            before = export()
            outcome = kb.accept(*fact, force=True) if move == "force" else getattr(kb, move)(*fact)
            forced.update([fact] * (move == "force"))
            exports.extend([] if outcome.get("repeated") else [before])
        played.add(move)

    moves = ["run", "rewind", *["accept", "reject", "force", "undo", "withdraw"] * 3, "run"]
    for move in chance.sample(moves * 3, len(moves) * 3):
        with suppress(InputError):
            play(move)
        beliefs, verdicts = believed(kb), store.fact_verdicts()
        assert {fact: fact in beliefs for fact in verdicts} == verdicts
        required, rivals = ontology.entailments.required, store.allowed_rivals()
        accepted = set().union(*(required(fact) for fact in verdicts if verdicts[fact]))
        senses = {fact for fact in beliefs if rivals & {*ontology.entailments.of(fact)}}
        two_senses = {*product(accepted, senses)}
        two_senses.update(*(product(required(fact), repeat=2) for fact in forced if verdicts.get(fact)))
        assert list(violations(ontology, beliefs, preset == "default", two_senses)) == []
    assert played >= {"run", "rewind", "undo"} and len(played) > 4
