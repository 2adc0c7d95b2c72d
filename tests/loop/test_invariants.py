"""What must hold after every iteration, whatever the ontology and whatever the sources say."""

import random

import pytest
import yaml

import macroreader
from ontology.facts import Fact
from ontology.yaml_format import from_yaml
from tests.loop.constraints import FLAGS, adversaries, random_draft, valid, violations
from tests.loop.helpers import believed, exported, learned

NAMES = ["Ann", "Bob", "Cyd", "Dee", "Eve", "Fay", "Unheard"]
PRESETS = ["default", "paper"]


def check_every_iteration(kb, ontology, iterations, preset):
    seeds = believed(kb, 0)
    for iteration in range(1, iterations + 1):
        beliefs = believed(kb, iteration)
        assert list(violations(ontology, beliefs, second_senses=preset == "default")) == []
        assert {fact: row for fact, row in beliefs.items() if row["iteration"] == 0} == seeds
        assert all(0 <= row["confidence"] <= 1 and row["iteration"] <= iteration for row in beliefs.values())


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("seed", range(10))
def test_adversaries_break_no_constraint_and_change_no_seed(bare_index, tmp_path, seed, preset):
    chance = random.Random(seed)
    ontology = valid(lambda: random_draft(chance, NAMES))
    sources = adversaries(ontology, NAMES, seed, count=2 + seed % 2)
    kb = macroreader.run(
        ontology, bare_index, tmp_path / "run", iterations=3, preset=preset, sources=[], extra_sources=sources
    )
    assert learned(kb)
    check_every_iteration(kb, ontology, 3, preset)


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("seed", range(2))
def test_the_real_sources_keep_to_constraints_that_the_corpus_does_not(demo, tmp_path, seed, preset):
    chance = random.Random(seed)

    def draft():
        changed = yaml.safe_load(demo.files.ontology.read_text("utf-8"))
        for relation in changed["relations"].values():
            relation["seeds"] = chance.sample(relation["seeds"], 4)
            relation |= {flag: chance.random() < 0.3 for flag in FLAGS[:2]}
        changed["categories"]["city"]["negatives"] = chance.sample(["Oslo", "Porto", "Kyoto", "Graz"], 2)
        return changed

    ontology = valid(draft)
    extra = adversaries(ontology, ["Oslo", "Norway", "Porto", "Ajax", "Elbe"], seed, count=seed)
    kb = demo.run(
        tmp_path / "run", 3, ontology, preset=preset, extra_sources=extra if preset == "default" else ()
    )
    assert len(learned(kb)) > 50
    check_every_iteration(kb, ontology, 3, preset)


def test_the_check_itself_sees_each_kind_of_violation():
    ontology = from_yaml("""
        categories: {thing: {}, a: {parents: [thing], seeds: [X], negatives: [N]}, b: {}}
        relations: {r: {domain: a, range: a, functional: true, antisymmetric: true}}
    """)
    facts = [("a", "N"), ("b", "N"), ("r", "N", "N"), ("r", "N", "Z")]
    beliefs = {Fact(*fact): {"sources": ["cbl", "seal"], "confidence": 0.9} for fact in facts}
    found = list(violations(ontology, beliefs, second_senses=True))
    kinds = ["without thing(N)", "without a(Z)", "is a negative", "both ways", "b(N): two", "Z): two"]
    assert [kind for kind in kinds if not any(kind in each for each in found)] == []


@pytest.mark.parametrize("preset", PRESETS)
def test_zero_iterations_change_nothing(demo, own_run, tmp_path, preset):
    fresh = demo.run(tmp_path / "fresh", 0, preset=preset)
    assert Fact("place", "Paris") in believed(fresh) and not learned(fresh)
    kb = own_run(2, preset)
    before = exported(kb)
    assert believed(kb, 0) == believed(fresh)
    for iterations in (0, 2):
        assert exported(demo.run(kb.folder, iterations, preset=preset)) == before
