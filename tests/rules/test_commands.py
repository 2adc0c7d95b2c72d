import csv
import gzip
import json

import polars as pl
import pytest
from typer.testing import CliRunner

from ontology.errors import InputError
from ontology.yaml_format import to_yaml
from reader.cli.rules import commands
from reader.kb.record import IterationRecord
from reader.kb.store import Store
from reader.mining.infer import infer_facts, rank_answers
from reader.mining.mine import mine_rules
from reader.mining.triples import read_triples
from rules.graph import Graph
from rules.ranking import Ranker
from tests.rules.worlds import CHAIN, SPORTS, TEAMS, YANKEES, believed, closed_league, league

HEADER = {"rule", "support", "body_size", "confidence", "pca_confidence", "head_coverage"}


@pytest.fixture
def triples(tmp_path):
    path = tmp_path / "league.tsv"
    path.write_text("".join(f"{subject}\t{name}\t{object_}\n" for name, subject, object_ in league()))
    return path


def run(*arguments):
    return CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)


def written(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path / name


def test_mine_writes_the_contracted_table(triples, tmp_path):
    result = run("mine", triples, "--out", tmp_path / "rules.tsv")
    rows = list(csv.DictReader((tmp_path / "rules.tsv").read_text().splitlines(), delimiter="\t"))
    assert set(rows[0]) >= HEADER
    assert (rows[0]["rule"], rows[0]["support"], rows[0]["body_size"]) == (CHAIN, "44", "48")
    assert not result.stdout and "Mining" in result.stderr


def test_mine_shows_examples_counter_examples_and_predictions(triples):
    triples.write_text(
        triples.read_text().replace("Yankees 1\tplaysSport\tbaseball", "Yankees 1\tplaysSport\tchess")
    )
    rules = json.loads(run("mine", triples, "--examples", 1, "--json").stdout)
    rule = next(rule for rule in rules if rule["rule"] == YANKEES)
    assert [rule[kind] for kind in ("examples", "counter_examples", "predictions")] == [
        [f'playsSport("Yankees {number}",baseball)'] for number in (10, 1, 0)
    ]
    assert "counter-examples: " in run("mine", triples, "--examples", 1).stdout


def test_other_files_of_the_same_facts_give_the_same_rules(triples, tmp_path):
    rows = ["Relation;Head;Tail", *(";".join(fact) for fact in league())]
    (tmp_path / "league.csv.gz").write_bytes(gzip.compress("\r\n".join(rows).encode("utf-16")))
    statements = (f"<{s}> <{p}> <{o}> .".replace("<", "<http://example.org/") for p, s, o in league())
    turtle = written(
        tmp_path,
        "league.ttl",
        "\n".join(text.replace(" ", "%20").replace(">%20", "> ") for text in statements),
    )
    expected = mine_rules(triples).table
    assert mine_rules(tmp_path / "league.csv.gz").table.equals(expected)
    assert mine_rules(turtle).table.equals(expected)


def test_rdf_types_are_categories_and_alike_names_stay_apart(tmp_path):
    text = """@prefix : <http://a.example/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
        :City a rdfs:Class .
        :Paris a :City ; rdfs:label "Paris" ; :near <http://b.example/Paris> ; :size 2 ."""
    assert set(read_triples(written(tmp_path, "a.ttl", text)).facts.drop("confidence").rows()) == {
        ("City", "http://a.example/Paris", ""),
        ("near", "http://a.example/Paris", "http://b.example/Paris"),
        ("size", "http://a.example/Paris", "2"),
    }


@pytest.mark.parametrize("suffix", [".tsv", ".csv", ".json"])
def test_infer_applies_what_mine_wrote(triples, tmp_path, suffix):
    mine_rules(triples, tmp_path / f"rules{suffix}")
    result = run("infer", triples, "--rules", tmp_path / f"rules{suffix}", "--min-confidence", 0.7, "--json")
    facts = json.loads(result.stdout)
    assert facts == infer_facts(triples).table.to_dicts()
    assert {(fact["subject"], fact["object"]) for fact in facts} == {
        (f"{team} 0", TEAMS[team]) for team in TEAMS
    }
    assert facts[0]["premises"] == ['playsFor("Bruins 0",Bruins)', "teamPlaysSport(Bruins,hockey)"]


def test_infer_applies_a_users_rules_and_names_what_the_facts_lack(triples, tmp_path):
    text = """# My rules

        0.9 skater(?x) :- playsFor(?x,bruins)
        rich(?x) :- playsFor(?x,"Red Sox").
        old(?x) :- playsFr(?x,?y)"""
    result = infer_facts(triples, written(tmp_path, "rules.txt", text))
    assert result.table.group_by("predicate", "confidence").len().sort("predicate").rows() == [
        ("rich", 1, 12),
        ("skater", 0.9, 12),
    ]
    assert "Did you mean 'playsFor'?" in result.remarks[0]


def test_predict_ranks_unknown_answers(triples):
    assert (
        run("predict", triples, "playsSport", "--subject", "bruins 0")
        .stdout.splitlines()[1]
        .startswith("hockey")
    )
    assert rank_answers(triples, "playsSport", object="hockey").table["subject"][0] == "Bruins 0"


def test_a_rejected_rule_ranks_no_answer():
    graph = Graph(believed(league()))

    def rules(*rejected):
        ranker = Ranker(graph, rejected=rejected)
        return {str(ranker.clause(rule)) for rule in range(ranker.table.height)}

    assert rules() - rules(YANKEES) == {YANKEES}


def test_a_run_is_mined_with_its_ontology_and_without_its_inferences(tmp_path):
    beliefs = pl.concat(
        [believed(closed_league()), believed([("playsSport", "Bruins 0", "hockey")], ["cbl", "rules"])]
    )
    keys = sorted({*beliefs["subject"]})
    store = Store.create(tmp_path / "run")
    store.set_meta("ontology", to_yaml(SPORTS))
    store.record(
        IterationRecord(0, beliefs, pl.DataFrame({"key": keys, "spelling": [key.upper() for key in keys]}))
    )
    store.close()
    support = dict(mine_rules(tmp_path / "run").table.select("rule", "support").rows())
    assert support[CHAIN] == 44 and "memberOf(?x,?y) :- playsFor(?x,?y)" not in support
    inferred = infer_facts(tmp_path / "run").table.select("subject", "object").rows()
    assert ("YANKEES 0", "BASEBALL") in inferred and ("BRUINS 0", "HOCKEY") not in inferred


def test_a_spreadsheet_gets_text_not_formulas(tmp_path):
    rules = written(tmp_path, "rules.txt", "q(?y,?x) :- p(?x,?y)")
    infer_facts(written(tmp_path, "a.tsv", "a\tp\t=1+1\n"), rules, tmp_path / "new.csv")
    assert "q,'=1+1,a," in (tmp_path / "new.csv").read_text("utf-8")
    assert read_triples(tmp_path / "new.csv").facts["subject"].to_list() == ["=1+1"]


def test_an_empty_result_says_why(triples):
    assert (
        "a relation of 100 facts, and the largest has 48" in run("mine", triples, "--preset", "amie").stderr
    )
    assert "support of 999" in run("mine", triples, "--min-support", 999).stderr
    assert "Nothing new follows" in run("infer", triples, "--min-confidence", 1).stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"preset": "fast"}, "Choose default or amie"),
        ({"max_body": 9}, "1 to 5 atoms"),
        ({"min_confidence": 70}, "between 0 and 1"),
        ({"time_limit": 0}, "more than 0 seconds"),
        ({"heads": ["playssport"]}, "Did you mean 'playsSport'"),
        ({"out": "rules.xlsx"}, "Use one of"),
    ],
)
def test_wrong_options_are_refused(triples, options, message):
    with pytest.raises(InputError, match=message):
        mine_rules(triples, **options)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no facts"),
        ("a\tp\tb\nc\tp\n", "line 2: no object"),
        ("a\tp\tb\t1999\n", "line 1: the confidence"),
    ],
)
def test_wrong_triples_are_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        mine_rules(written(tmp_path, "a.tsv", text))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", "\na(?x) :-\n", "line 2: Cannot read"),
        ("a.txt", "90% a(?x) :- b(?x)", "from 0 to 1"),
        ("a.txt", "a(?x) :- playsFor(?x)", "takes two arguments"),
        ("a.json", '{"rule": 1}', "not a JSON list"),
        ("a.pl", "a(X) :- b(X).", "export only"),
    ],
)
def test_wrong_rules_are_refused(triples, tmp_path, name, text, message):
    with pytest.raises(InputError, match=message):
        infer_facts(triples, written(tmp_path, name, text))


def test_the_input_is_never_overwritten(triples):
    before = triples.read_text()
    with pytest.raises(InputError, match="overwrite"):
        mine_rules(triples, triples)
    assert triples.read_text() == before


@pytest.mark.parametrize("command", [mine_rules, infer_facts])
def test_the_output_replaces_no_file_that_the_input_refers_to(tmp_path, command):
    context = written(tmp_path, "context.json", text := '{"@context": {"@vocab": "http://example.org/"}}')
    facts = written(tmp_path, "a.jsonld", '{"@context": "context.json", "@id": "http://a.org/a", "p": "b"}')
    with pytest.raises(InputError, match="overwrite an input"):
        command(facts, out=context)
    assert context.read_text() == text
