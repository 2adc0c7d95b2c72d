"""What it takes to be promoted, and to stay."""

import pytest

import macroreader
from ontology.facts import Fact
from ontology.yaml_format import from_yaml
from reader.learn import settings
from reader.learn.model import Model
from reader.learn.settings import SECOND_SENSE_SOURCES
from reader.loop.run import run_loop
from tests.index.corpora import write_records
from tests.loop.helpers import Scripted, agreeing, believed, indexed, learned, reasons

PEOPLE = from_yaml("""
    categories: {poet: {seeds: [Ann]}, town: {seeds: [Eve]}}
    relations: {born_in: {domain: poet, range: town, functional: true, seeds: [[Ann, Eve]]}}
""")
CITIES = from_yaml(
    "categories: {city: {seeds: [Paris, Lyon, Nice, Lille, Metz, Caen]}, river: {seeds: [Seine, Loire]}}"
)
NAMES = [first + last for first in ("Ann", "Mar", "Jul", "Ros", "Kar") for last in ("a", "ie", "ina", "etta")]
BOB, CYD = Fact("poet", "Bob"), Fact("poet", "Cyd")


@pytest.fixture
def run(bare_index, tmp_path):
    def with_only(sources, iterations=1, **options):
        out = tmp_path / "run"
        return macroreader.run(
            PEOPLE, bare_index, out, iterations=iterations, sources=[], extra_sources=sources, **options
        )

    return with_only


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_one_source_of_two_is_not_enough(run, preset):
    kb = run([Scripted("one", {BOB: 0.99, CYD: 0.99}), Scripted("two", {BOB: 0.99})], preset=preset)
    assert learned(kb).keys() == {BOB} and sorted(learned(kb)[BOB]["sources"]) == ["one", "two"]
    assert "one source" in reasons(kb, *CYD)


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_a_lone_source_promotes_by_itself(run, preset):
    assert learned(run([Scripted("one", {BOB: 0.998})], preset=preset)).keys() == {BOB}


@pytest.mark.parametrize("preset", ["default", "paper"])
@pytest.mark.parametrize("source", ["cbl", "seal"])
def test_each_of_the_papers_sources_learns_alone(demo, tmp_path, preset, source):
    found = learned(demo.run(tmp_path / "run", 2, preset=preset, sources=[source]))
    assert len(found) > 20 and {tuple(row["sources"]) for row in found.values()} == {(source,)}


def test_the_hearst_source_learns_alone(demo, tmp_path):
    found = learned(demo.run(tmp_path / "run", 1, sources=["syphon"]))
    assert len(found) > 20 and {tuple(row["sources"]) for row in found.values()} == {("syphon",)}


@pytest.mark.parametrize("source", ["spelling", "topic", "rules"])
def test_a_source_that_quotes_nothing_seconds_others(demo, tmp_path, source):
    found = learned(demo.run(tmp_path / "run", 4, sources=["cbl", "seal", source]))
    seconded = [row["sources"] for row in found.values() if source in row["sources"]]
    assert seconded and all(len(sources) > 1 for sources in seconded)


def test_sources_that_cite_no_passage_state_nothing(run):
    kb = run(agreeing({BOB: 0.99, CYD: 0.99}, places={CYD: None}))
    assert learned(kb).keys() == {BOB} and reasons(kb, *CYD) == {"never stated"}


def test_a_source_that_declares_so_only_seconds_others(run):
    sources = [*agreeing({BOB: 0.99, CYD: 0.99}), Scripted("reader2", {BOB: 0.99})]
    sources[0].quotes_passages = sources[1].quotes_passages = False
    kb = run(sources)
    assert learned(kb).keys() == {BOB} and reasons(kb, *CYD) == {"never stated"}
    assert [row["source"] for row in kb.why(*BOB)["evidence"] if row["quotation"]] == ["reader2"]


@pytest.mark.parametrize(("places", "stays"), [((2, 3), True), ((None, None), False), ((2, 2), False)])
def test_a_correction_keeps_only_what_could_be_promoted(run, places, stays):
    def script(beliefs):
        return {BOB: 0.99} | ({CYD: 0.99} if BOB in beliefs else {})

    others = [Scripted(f"other{number}", script, places={CYD: place}) for number, place in enumerate(places)]
    kb = run([Scripted("first4", script, premises={CYD: [BOB]}, places={CYD: 5}), *others], iterations=2)
    assert learned(kb).keys() == {BOB, CYD}
    kb.reject(*BOB)
    assert (CYD in learned(kb)) == stays


def test_the_papers_preset_needs_both(finished):
    found = learned(finished(2, "paper"))
    assert any(fact.object for fact in found) and Fact("country", "Norway") in found
    assert {tuple(row["sources"]) for row in found.values()} == {("cbl", "seal")}


def test_sources_that_read_the_same_passage_count_once(run):
    one = Scripted("one", {BOB: 0.99, CYD: 0.99}, places={BOB: 1, CYD: 1})
    two = Scripted("two", {BOB: 0.99, CYD: 0.99}, places={BOB: 1, CYD: 2})
    assert learned(run([one, two])).keys() == {CYD}


@pytest.mark.parametrize("copies", [1, 20])
def test_a_sentence_that_is_pattern_label_and_list_at_once_promotes_nothing(tmp_path, monkeypatch, copies):
    sentence = "We toured cities such as Brest, Metz, Caen, Paris, Lyon, Nice and Lille."
    pages = [f"{sentence} The trip took {days + 2} days, and it rained." for days in range(copies)]
    others = [f"Then {name} left. We thanked {name} for it." for name in NAMES]
    index = indexed(
        tmp_path,
        *pages,
        *others,
        "They sailed on the Seine.",
        "The Loire is wide.",
        "Nobody mentioned Brest again.",
    )
    sure = Model(Model.fitted().weights | {"category": 20})
    run_loop(CITIES, index, tmp_path / "all", 3, model=sure)
    assert not learned(macroreader.KnowledgeBase(tmp_path / "all"))
    # Without thresholds, only the rule for promotion can refuse it.
    monkeypatch.setattr(settings, "AGREEING_EVIDENCE", 0)
    run_loop(CITIES, index, tmp_path / "run", 3, model=sure, sources=["cbl", "seal", "syphon"])
    kb = macroreader.KnowledgeBase(tmp_path / "run")
    assert not learned(kb) and reasons(kb, "city", "Brest") == {"shared evidence", "stated"}


def test_a_name_that_one_sentence_defines_and_that_looks_like_the_members_is_believed(demo, tmp_path):
    topic = (
        "The oak, the elm, a hedge, a nest, an egg, a wing, a beak, a feather, a worm and a seed were there."
    )
    birds = [
        f"They saw the {name} on day {n}. {topic}" for n, name in enumerate(demo.ontology.members("bird"))
    ]
    once = f"They watched birds such as the Quorrin heron. {topic}"
    more = write_records(tmp_path / "more.jsonl", [{"text": text} for text in (*birds, once)])
    index = macroreader.build_index([demo.files.corpus, more], tmp_path / "index")
    run_loop(
        demo.ontology, index, tmp_path / "run", 3, model=Model(Model.fitted().weights | {"attestation": 0})
    )
    answer = macroreader.KnowledgeBase(tmp_path / "run").why("bird", "Quorrin heron")
    assert answer["believed"] and {"syphon", "usage"} <= set(answer["sources"])


def test_a_relation_types_its_arguments_unless_they_are_something_else(run):
    town = Fact("town", "Bob")
    mistyped, untyped = Fact("born_in", "Bob", "Eve"), Fact("born_in", "Cyd", "Eve")
    kb = run(agreeing({town: 0.99, mistyped: 0.99, untyped: 0.99}))
    assert learned(kb).keys() == {town, untyped, CYD}
    assert "argument type" in reasons(kb, *mistyped) and reasons(kb, *CYD[:2]) == {"entailed"}
    kb.reject(*untyped)
    assert learned(kb).keys() == {town}


def test_of_two_rivals_the_likelier_wins(run):
    assert learned(run(agreeing({BOB: 0.98, Fact("town", "Bob"): 0.99}))).keys() == {Fact("town", "Bob")}


@pytest.mark.parametrize("sources", [SECOND_SENSE_SOURCES - 1, SECOND_SENSE_SOURCES])
def test_a_second_sense_needs_strong_evidence(run, sources):
    found = believed(run(agreeing({Fact("poet", "Eve"): 0.998}, sources)))
    assert Fact("town", "Eve") in found
    assert (Fact("poet", "Eve") in found) == (sources == SECOND_SENSE_SOURCES)


def test_a_belief_is_retracted_when_its_sources_drop_it(run):
    run(agreeing({BOB: 0.99, CYD: 0.99}))
    kb = run(agreeing({CYD: 0.99}), iterations=2)
    assert learned(kb, 1).keys() == {BOB, CYD} and learned(kb).keys() == {CYD}
    assert learned(kb)[CYD]["iteration"] == 1


def test_the_papers_preset_never_takes_a_belief_back(run):
    run(agreeing({BOB: 0.6}), preset="paper")
    assert learned(run(agreeing({Fact("town", "Bob"): 0.99}), iterations=2, preset="paper")).keys() == {BOB}


def test_the_papers_preset_promotes_the_best_hundred_at_a_time(run):
    scores = {Fact("poet", f"Poet{number}"): 0.9 - number / 1000 for number in range(150)}
    kb = run(agreeing(scores), iterations=2, preset="paper")
    assert learned(kb, 1).keys() == set(list(scores)[:100]) and learned(kb).keys() == scores.keys()


def test_an_inferred_belief_falls_with_its_premise(run):
    def script(beliefs):
        return {BOB: 0.99} | ({CYD: 0.99} if BOB in beliefs else {})

    sources = agreeing(script, premises={CYD: [BOB]})
    kb = run(sources, iterations=2)
    assert learned(kb).keys() == {BOB, CYD}
    kb.reject(*BOB)
    assert not learned(kb) and not learned(run(sources, iterations=3))
    assert reasons(kb, *CYD) >= {"retracted"}
