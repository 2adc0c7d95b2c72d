import json
from xml.etree import ElementTree

import polars as pl
import pytest
from typer.testing import CliRunner

from ontology.errors import InputError
from ontology.facts import BELIEFS
from ontology.yaml_format import from_yaml, to_yaml
from reader.cli.syphon import commands
from reader.evaluation.files import evaluate
from reader.kb.record import IterationRecord
from reader.kb.store import Store
from tests.syphon.conftest import ONTOLOGY

RESULT = (
    "instance\tclass\tscore\notters\tmammal\t0.9\nswan\tanimal\t0.8\nleather\tanimal\t0.7\nwren\tbird\t0.1\n"
)
GOLD = "instance,class\nOtter,mammal\nswans,bird\nvole,mammal\nheron,bird\nleather,\n"


@pytest.fixture
def write(tmp_path):
    def written(name, text, encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding)
        return tmp_path / name

    return written


def test_the_measures(write):
    summary = evaluate(write("found.tsv", RESULT), write("gold.csv", GOLD), from_yaml(ONTOLOGY)).summary
    assert summary == pytest.approx(
        {
            "gold": 4,
            "answers": 4,
            "correct": 1,
            "sensible": 2,
            "precision": 0.25,
            "recall": 0.25,
            "sensible_recall": 0.5,
            "learning_accuracy": (1 + 2 / 3) / 4,
            "learning_accuracy_at_half_recall": 1,
        }
    )


def test_a_sample_of_judgements_leaves_out_the_unjudged(write):
    scored = evaluate(
        write("found.tsv", RESULT), write("gold.csv", GOLD), from_yaml(ONTOLOGY), judged_only=True
    )
    assert scored.answers["subject"].to_list() == ["otters", "swan", "leather"]


def test_a_gold_file_as_a_spreadsheet_saves_it_scores_the_same(write):
    result, ontology = write("found.tsv", RESULT), from_yaml(ONTOLOGY)
    saved = write("saved.csv", "My animals\n\n" + GOLD.upper().replace(",", ";"), "utf-16")
    assert (
        evaluate(result, saved, ontology).summary
        == evaluate(result, write("gold.csv", GOLD), ontology).summary
    )


def test_a_run_is_scored_without_its_seeds_its_entailments_or_what_gold_does_not_cover(write, tmp_path):
    ontology = from_yaml(ONTOLOGY + "  city: {}\nrelations:\n  eats: {domain: animal, range: animal}\n")
    facts = [
        *(("mammal", "vole", "", "seed"), ("animal", "vole", "", "seed")),
        *(("mammal", "otter", "", "cbl"), ("animal", "otter", "", "cbl"), ("bird", "otter", "", "cbl")),
        *(("animal", "swan", "", "cbl"), ("animal", "newt", "", "cbl"), ("city", "Porto", "", "cbl")),
        ("eats", "otter", "vole", "cbl"),
    ]
    beliefs = pl.DataFrame([(*fact, 0.9, 0, [source]) for *fact, source in facts], BELIEFS, orient="row")
    store = Store.create(tmp_path / "run")
    store.set_meta("ontology", to_yaml(ontology))
    store.record(IterationRecord(0, beliefs))
    store.close()
    gold = write(
        "gold.csv", "instance,class,object\notter,mammal\nvole,mammal\nswan,bird\notter,eats,voles\n"
    )
    scored = evaluate(tmp_path / "run", gold)
    assert set(scored.answers.select("predicate", "subject", "correct", "sensible").rows()) == {
        ("mammal", "otter", True, True),
        ("bird", "otter", False, False),
        ("animal", "swan", False, True),
        ("eats", "otter", True, True),
    }
    assert scored.summary["sensible_recall"] == 1


@pytest.mark.parametrize(
    ("result", "gold", "message"),
    [
        (RESULT, "instance,class\notter,mamal\n", "no class 'mamal'.*mammal"),
        (RESULT, "otter\nswan\n", "no instance a class"),
        (RESULT.replace("0.8", "high"), GOLD, "line 3.*'high'"),
        ("instance\tclass\tscore\n", GOLD, "Nothing to score"),
    ],
)
def test_mistakes_are_named(write, result, gold, message):
    with pytest.raises(InputError, match=message):
        evaluate(write("found.tsv", result), write("gold.csv", gold), from_yaml(ONTOLOGY))


def test_the_command_prints_the_measures_and_draws_the_curve(write, ontology_file, tmp_path):
    files = [write("found.tsv", RESULT), "--gold", write("gold.csv", GOLD), "--ontology", ontology_file]
    arguments = ["evaluate", *files, "--plot", tmp_path / "curve.svg", "--json"]
    printed = json.loads(CliRunner().invoke(commands, list(map(str, arguments))).stdout)
    assert [point["sensible"] for point in printed["curve"]] == [1, 2, 2, 2]
    assert len(ElementTree.parse(tmp_path / "curve.svg").findall("{*}polyline")) == 2


def test_a_run_without_an_iteration_is_explained(tmp_path):
    Store.create(tmp_path / "run").close()
    (tmp_path / "gold.csv").write_text(GOLD)
    with pytest.raises(InputError, match="no iteration yet"):
        evaluate(tmp_path / "run", tmp_path / "gold.csv")
