"""What a source hands over, and what becomes of it."""

import math

import polars as pl
import pytest

import macroreader
import seal.features
from ontology.arrays import pair
from ontology.features import NOWHERE, ONCE, Arguments, Features, FeatureSource
from ontology.model import Relation
from reader.cli.listings import print_explanation
from reader.loop import presets
from reader.web.app import create_app
from tests.loop.helpers import learned


def test_the_terms_of_every_belief_add_up_to_its_confidence(finished):
    kb, checked = finished(2, "default"), 0
    for fact, belief in learned(kb).items():
        answer = kb.why(*fact)
        if "promoted" in {reason["reason"] for reason in answer["reasons"]}:
            own = 1 / (1 + math.exp(-sum(term["adds"] for term in answer["terms"])))
            assert own >= answer["bar"]
            assert own == pytest.approx(belief["confidence"], abs=1e-3) or "reported as" in answer["sum"]
            checked += "reported as" not in answer["sum"]
    assert checked > 200


def test_why_shows_the_terms_and_the_bar(finished, capsys):
    kb = finished(2, "default")
    answer = kb.why("country", "Norway")
    print_explanation(answer)
    client = create_app(kb.folder).test_client()
    for text in (capsys.readouterr().out, client.get("/why?predicate=country&subject=Norway").text):
        assert "cbl: contexts, likeness" in text and "seal: walk" in text and "syphon: class picking" in text
        assert f"The bar is {answer['bar']}." in text
    assert kb.why("country", "France")["terms"] == []


def test_a_verdict_outlives_the_wording_of_its_pattern(demo, own_run, monkeypatch):
    kb = own_run()
    rejected, kept = kb.patterns("city", source="seal")["pattern"][:2]
    kb.reject("city", pattern=rejected)
    monkeypatch.setattr(seal.features, "WORDING", "reworded: " + seal.features.WORDING)
    in_use = demo.run(kb.folder, 3).patterns("city", source="seal")["pattern"]
    assert f"reworded: {kept}" in in_use and f"reworded: {rejected}" not in in_use


def test_turning_a_pair_round_swaps_only_its_blanks():
    rows = pl.DataFrame({"first": [0], "second": [1], "form": ["_1 in _2"], "page": ["list_1990_2"]})
    arguments = Arguments(pl.Series([0, 1]).to_numpy(), {"land": [1], "town": [0]})
    turned = Features.of_parts(rows.with_columns(ONCE, NOWHERE)).oriented(
        Relation("has", "land", "town"), arguments
    )
    assert turned.rows["item"].to_list() == pair([1], [0]).tolist()
    assert turned.identities(turned.rows["feature"].to_numpy()).to_list() == ["_2 in _1\tpage=list_1990_2"]


def test_a_built_in_source_is_one_class_and_one_line(demo, tmp_path, monkeypatch):
    class Pages(FeatureSource):
        name, quotes_passages = "pages", False

        def name_features(self):
            rows = self.index.table("occurrences").join(self.index.table("documents"), on="document")
            rows = rows.select(ONCE, "place", item="name", form="url").sort("item", "form").collect()
            return {"pages": Features.of_parts(self.names.only_usable(rows, "item"))}

    monkeypatch.setattr(presets, "FEATURE_SOURCES", [*presets.FEATURE_SOURCES, Pages])
    monkeypatch.setitem(presets.SOURCES, "default", (*presets.SOURCES["default"], Pages.name))
    kb = macroreader.run(demo.ontology, demo.index, tmp_path / "run", iterations=2)
    seconded = next(
        fact for fact, row in learned(kb).items() if "pages" in row["sources"] and fact.predicate == "city"
    )
    assert "pages: pages, likeness" in {term["term"] for term in kb.why(*seconded)["terms"]}
