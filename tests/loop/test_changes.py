"""Continuing a run after the user has corrected it, edited its ontology or changed its corpus."""

import json

import polars as pl
import pytest
import yaml

import macroreader
from ontology.facts import Fact
from ontology.yaml_format import from_yaml
from tests.index.corpora import write_records
from tests.loop.constraints import violations
from tests.loop.helpers import agreeing, believed, indexed, learned

PRESETS = ["default", "paper"]
NORWAY = Fact("country", "Norway")


def mentioning(name, facts):
    return {fact for fact in facts if name in fact[1:]}


@pytest.fixture
def draft(demo):
    return yaml.safe_load(demo.files.ontology.read_text("utf-8"))


@pytest.mark.parametrize("preset", PRESETS)
def test_a_rejected_fact_is_never_promoted_again_and_an_accepted_one_stays(demo, own_run, preset):
    kb = own_run(2, preset)
    assert NORWAY in learned(kb)
    kb.reject(*NORWAY)
    kb.accept("bird", "phoenix")
    demo.run(kb.folder, 4, preset=preset)
    for iteration in (3, 4):
        beliefs = believed(kb, iteration)
        assert NORWAY not in beliefs
        assert not any(fact.object for fact in mentioning("Norway", beliefs))
        assert beliefs[Fact("bird", "phoenix")]["sources"] == ["user"]


def test_an_undone_rejection_leaves_no_trace(demo, own_run, finished):
    kb = own_run()
    kb.reject(*NORWAY)
    kb.undo()
    assert believed(demo.run(kb.folder, 3)) == believed(finished(3, "default"))


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("source", ["cbl", "seal"])
def test_a_rejected_pattern_is_used_no_more(demo, own_run, preset, source):
    kb = own_run(2, preset)
    pattern = kb.patterns("city", source=source)["pattern"][0]
    kb.reject("city", pattern=pattern)
    demo.run(kb.folder, 3, preset=preset)
    patterns = kb.patterns("city", source=source)["pattern"]
    assert len(patterns) and pattern not in patterns
    # The paper's loop never looks at an old belief again.
    cities = kb.beliefs("city").filter(preset == "default" or pl.col("iteration") == 3)["subject"]
    assert pattern not in {row["pattern"] for city in cities for row in kb.why("city", city)["evidence"]}


@pytest.mark.parametrize(("confidence", "is_merged"), [(0.6, True), (0.1, False)])
def test_a_members_abbreviation_need_only_be_likely(tmp_path, confidence, is_merged):
    index = indexed(tmp_path, "We wrote to the World Health Organization (WHO) in May. They praised Oxfam.")
    ontology = from_yaml("categories: {body: {seeds: [Oxfam, World Health Organization]}}")
    options = {"sources": [], "extra_sources": agreeing({Fact("body", "WHO"): confidence})}
    kb = macroreader.run(ontology, index, tmp_path / "run", iterations=1, **options)
    assert kb.why("body", "WHO")["believed"] == is_merged


def test_a_name_with_a_label_is_not_merged_with_another_kind_of_thing(tmp_path):
    text = "We saw countries such as Mexico and rivers such as the Nile. I saw Mexico City, the Nile River."
    ontology = from_yaml("categories: {place: {labels: [city, country, river], seeds: [Peru]}}")
    found = {Fact("place", name): 0.99 for name in ("Mexico", "Mexico City", "Nile", "Nile River")}
    options = {"sources": [], "extra_sources": agreeing(found)}
    kb = macroreader.run(ontology, indexed(tmp_path, text), tmp_path / "run", iterations=1, **options)
    assert {fact.subject for fact in learned(kb)} == {"Mexico", "Mexico City", "Nile"}


def test_an_alias_is_merged_until_it_is_rejected(tmp_path):
    index = indexed(tmp_path, "We wrote to the World Health Organization (WHO) in May. They praised Oxfam.")
    ontology = from_yaml("categories: {body: {seeds: [Oxfam]}}")
    long, short = Fact("body", "World Health Organization"), Fact("body", "WHO")
    options = {"sources": [], "extra_sources": agreeing({long: 0.99, short: 0.99})}
    kb = macroreader.run(ontology, index, tmp_path / "run", iterations=1, **options)
    assert learned(kb).keys() == {long} and kb.why(*short)["believed"]
    kb.reject(alias="WHO")
    assert learned(macroreader.run(ontology, index, kb.folder, iterations=2, **options)).keys() == {
        long,
        short,
    }


@pytest.mark.parametrize("preset", PRESETS)
def test_an_edited_ontology_holds_from_the_next_iteration(demo, own_run, draft, preset):
    kb = own_run(2, preset)
    before, categories, relations = believed(kb), draft["categories"], draft["relations"]
    del categories["fruit"], relations["flows_through"]
    categories["composer"]["seeds"].append("Hildegard")
    categories["country"]["negatives"] = ["Norway"]
    categories["animal"], categories["bird"]["parents"] = {}, ["animal"]
    categories["metal"] = {"seeds": ["iron", "tin"]}
    relations["official_language"]["functional"] = True
    edited = from_yaml(yaml.safe_dump(draft))
    after = believed(demo.run(kb.folder, 3, edited, preset=preset))
    assert {fact.predicate for fact in after} == edited.predicates.keys()
    assert after[Fact("composer", "Hildegard")]["sources"] == ["seed"] and NORWAY not in after
    assert list(violations(edited, after, second_senses=preset == "default")) == []
    assert believed(kb, 2) == before


def test_a_seed_that_is_taken_out_is_believed_no_more(demo, draft, tmp_path):
    draft["categories"]["composer"]["seeds"].append("Hildegard")
    assert Fact("composer", "Hildegard") in believed(demo.run(tmp_path, 1, from_yaml(yaml.safe_dump(draft))))
    assert not mentioning("Hildegard", believed(demo.run(tmp_path, 2)))


def test_beliefs_come_and_go_with_the_pages_that_state_them(demo, tmp_path):
    pages = [json.loads(line) for line in demo.files.corpus.read_text("utf-8").splitlines()]
    corpus = tmp_path / "corpus"
    write_records(corpus / "most.jsonl", (page for page in pages if "Norway" not in page["html"]))

    def run(iterations):
        index = macroreader.build_index([corpus], tmp_path / "index")
        return macroreader.run(demo.ontology, index, tmp_path / "run", iterations=iterations)

    assert not mentioning("Norway", believed(run(1)))
    added = write_records(corpus / "norway.jsonl", (page for page in pages if "Norway" in page["html"]))
    assert NORWAY in believed(run(3))
    added.unlink()
    kb = run(4)
    assert not mentioning("Norway", believed(kb)) and Fact("country", "Sweden") in believed(kb)
    assert any("Norway" in (row["quotation"] or "") for row in kb.why(*NORWAY, iteration=3)["evidence"])


def test_a_run_keeps_its_preset(demo, own_run):
    with pytest.raises(macroreader.InputError, match="--preset default"):
        demo.run(own_run().folder, 3, preset="paper")
