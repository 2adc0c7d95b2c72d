"""What a real run says of its facts is true, of the present and of the past."""

import json
import math
import random
from itertools import product
from pathlib import Path

import polars as pl
import pytest

import macroreader
from ontology.facts import Fact
from ontology.yaml_format import from_yaml
from reader.kb.export import FORMATS
from reader.kb.patterns import pattern_card
from reader.kb.store import Store
from reader.loop.integrator import Integrator
from tests.index.corpora import records
from tests.loop.helpers import CASES, agreeing, indexed, reasons

PLACES = from_yaml("categories: {place: {seeds: [Paris, Rome]}, pet: {seeds: [dogs, cats]}}")


@pytest.fixture(scope="module")
def sparing(demo, tmp_path_factory):
    """A run that stores few of its refusals as rows, as a large one does; and its last candidates."""
    judged, judge = [], Integrator.judge
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("reader.learn.settings.FEWEST_REFUSALS_KEPT", -1000)
        patch.setattr(Integrator, "judge", lambda *arguments: judged.append(judge(*arguments)) or judged[-1])
        return demo.run(tmp_path_factory.mktemp("run"), 2), judged[-1].candidates


@pytest.fixture(scope="module")
def places(tmp_path_factory):
    folder = tmp_path_factory.mktemp("places")
    names = [
        "Paul McCartney",
        "Hogwarts",
        "the Netherlands",
        "Łódź",
        "Leon",
        "León",
        "St. Louis",
        "Winston-Salem",
    ]
    index = indexed(
        folder, " ".join(f"They wrote about {name} again." for name in names) + " We fed the geese."
    )
    sources = agreeing({Fact("place", "León"): 0.99})
    return macroreader.run(PLACES, index, folder / "run", iterations=1, sources=[], extra_sources=sources)


def test_why_not_gives_the_scores_the_bar_and_the_passages_of_any_candidate(sparing):
    kb, candidates = sparing
    refused = candidates.filter(pl.col("reason").is_not_null(), pl.col("sources").list.contains("cbl"))
    answers = [(row, kb.why(*[*row.values()][:3])) for row in random.Random(0).sample(refused.to_dicts(), 25)]
    unheld = [(row, answer) for row, answer in answers if not (answer["standing"] or answer["substitutions"])]
    assert len(unheld) > 10
    for row, answer in unheld:
        assert (answer["confidence"], answer["bar"]) == (row["confidence"], row["bar"])
        assert answer["reasons"][0]["reason"] != "no evidence"
        assert 1 / (1 + math.exp(-answer["log_odds"])) == pytest.approx(row["confidence"], abs=0.001)
        quoted = " ".join(f"{own['quotation']} {own['title']}" for own in answer["evidence"])
        assert row["subject"].lower()[:4] in quoted.lower()


def test_why_not_knows_the_last_of_many_refused_candidates(tmp_path):
    names = ["".join(letters).title() + "ton" for letters in product("bcdfghklm", "aeiou", "lnrst", "aeiou")]
    index = indexed(tmp_path, " ".join(f"They wrote about {name} again." for name in names))
    scores = {Fact("place", name): 0.6 - number / 10_000 for number, name in enumerate(names)}
    sources = agreeing(scores, count=1)
    kb = macroreader.run(PLACES, index, tmp_path / "run", iterations=1, sources=[], extra_sources=sources)
    assert "no evidence" not in reasons(kb, "place", names[-1])
    assert kb.why("place", names[-1])["confidence"] > 0


def test_near_misses_are_listed_and_exported(cli, sparing):
    kb, candidates = sparing
    held = pl.concat([kb.beliefs(), kb.stated()])
    listed = json.loads(cli("show", kb.folder, "--near-misses", "--json"))
    exported = [
        *map(
            json.loads,
            cli("export", kb.folder, "--near-misses", "--evidence", "--format", "jsonl").splitlines(),
        )
    ]
    assert len(listed) == len(exported) == kb.near_misses().height > 0
    assert all(row["confidence"] >= 0.5 and row["detail"] for row in listed)
    assert any(row["quotation"] for row in exported)
    assert kb.near_misses().join(held, on=["predicate", "subject", "object"]).is_empty()
    assert "tables only" in cli("export", kb.folder, "--near-misses", "--format", "ttl", status=2)


def test_why_not_says_when_it_cannot_know(own_run):
    kb = own_run(3)
    assert "no evidence" in reasons(kb, "flows_through", "Nile", "Japan")
    kb.rewind(2)
    assert "not known" in reasons(kb, "flows_through", "Nile", "Japan")


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("paul mccartney", "Paul McCartney"),
        ("hogwarts", "Hogwarts"),
        ("the netherlands", "Netherlands"),
        ("lodz", "Łódź"),
        ("ST LOUIS", "St. Louis"),
        ("winston salem", "Winston-Salem"),
        ("leon", "León"),
    ],
)
def test_a_typed_name_is_found_and_the_substitution_said(places, typed, name):
    answer = places.why("place", typed)
    assert answer["subject"] == name and answer["substitutions"] == [f"'{typed}' is taken as {name}."]
    assert "never seen" not in reasons(places, "place", typed)
    assert places.entity(typed)["name"] == name
    assert places.reject("place", typed)["verdicts"][0]["subject"] == name
    places.undo()


def test_an_exact_match_comes_first_and_an_unknown_name_stays_as_typed(places):
    answer = places.why("place", "Leon")
    assert (answer["subject"], answer["substitutions"]) == ("Leon", [])
    assert [(own["subject"], own["believed"]) for own in answer["suggestions"]] == [("León", True)]
    assert places.why("pet", "Geese")["keys"].subject == "goose"
    assert "'narnias' does not occur" in places.why("place", "narnias")["reasons"][0]["detail"]


def test_a_reason_has_the_labels_and_the_numbers(sparing):
    kb, candidates = sparing
    for row in candidates.filter(pl.col("purity") < 0.9, predicate="football_club").head(3).to_dicts():
        meanings = " ".join(term["meaning"] for term in kb.why("football_club", row["subject"])["terms"])
        assert f"“football club” or “club” {row['purity']:.0%} as often" in meanings
    drifted = candidates.filter(reason="drift").row(0, named=True)
    detail = Store.open(kb.folder).refusal(Fact(drifted["predicate"], drifted["subject"]))["detail"]
    assert "“" in detail and "% as often" in detail and f"it needs {drifted['bar']}" in detail


def test_a_past_iteration_shows_its_own_sources_patterns_and_supporters(finished):
    then, now = finished(2, "default"), finished(3, "default")
    assert now.patterns(iteration=2).rows() == then.patterns().rows() != now.patterns().rows()
    for fact in then.beliefs("city").rows()[::8]:
        past, expected = now.why(*fact[:2], iteration=2), then.why(*fact[:2])
        for part in "sources", "reasons", "evidence", "chain", "history":
            assert past[part] == expected[part]
    for text in then.patterns("city")["pattern"][:10]:
        past, expected = (pattern_card(Store.open(kb.folder), "city", text, 2) for kb in (now, then))
        assert (past["supporters"], past["cited"]) == (expected["supporters"], expected["cited"])


def test_exports_and_reports_hold_no_local_path(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for number, record in enumerate(records(40)):
        path = Path("site", "a b", f"{number}.{'html' if 'html' in record else 'txt'}")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(record.get("html") or record["text"])
    Path("o.yaml").write_text("categories: {city: {seeds: [Lisbon, Porto, Madrid, Lyon]}}")
    cli("run", "o.yaml", "--corpus", "site", "--out", "run", "--iterations", 2)
    cli("report", "run", "--out", "out.html")
    cli("syphon", "o.yaml", "--index", "run/index", "--out", "out.syphon.tsv")
    for format in set(FORMATS) - {"spacy", "parquet", "graphml", "neo4j"}:  # the graphs quote only relations
        cli("export", "run", "--evidence", *["--provenance"] * (format == "jsonl"), "--out", f"out.{format}")
    for path in Path().glob("out.*"):
        assert "site/a b/" in path.read_text() and tmp_path.name not in path.read_text(), path


def test_columns_under_other_names_are_followed_or_refused(cli, own_run):
    kb = own_run()
    cli("reject", kb.folder, "--file", CASES / "misc" / "verdict-other-header.csv")
    assert kb.corrections().filter(verdict="rejected")["subject"].to_list() == ["Hamburg"]
    assert "'target'" in cli("evaluate", kb.folder, "--gold", CASES / "misc" / "gold-target.csv", status=2)
