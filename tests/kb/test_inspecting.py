import json
import subprocess
import sys

import pytest

from reader.kb.quotations import excerpt, split_at_names
from reader.kb.store import Store
from tests.kb.sample import RULE, write_sample


def test_show_sums_up_the_run(cli, run):
    text = cli("show", run)
    assert "after iteration 2" in text and "no candidate is left" in text
    assert "Lima -> Peru" in text and "Atlantis [doubted]" in text and "gates of _" in text
    totals = json.loads(cli("show", run, "--json"))["iterations"]
    assert totals[2]["beliefs"] == totals[1]["beliefs"] + totals[2]["promoted"] - totals[2]["retracted"]
    assert totals[2]["retracted"] == 2


def test_show_gives_the_knowledge_base_as_of_any_iteration(cli, run):
    def cities(*options):
        return {
            row["subject"]
            for row in json.loads(cli("show", run, "--predicate", "Cities", "--json", *options))
        }

    cli("reject", run, "city", "Lima")
    assert cities("--iteration", 0) == {"Paris", "Osaka"}
    assert cities("--iteration", 1) - cities() == {"Atlantis", "Lima"}
    assert "Gondor" not in cli("show", run, "--iteration", 1)


def test_an_entitys_card(cli, run):
    lines = [" ".join(line.split()) for line in cli("show", run, "--entity", "city of kings").splitlines()]
    assert lines[:3] == ["Lima", "also called: City of Kings", "is a: city (0.97), place (0.97)"]
    assert "capital_of: Peru (0.97)" in lines and "has_capital (as object): Peru" in lines


@pytest.mark.parametrize(
    ("typed", "keys"),
    [
        (("CITY", "sao paulo"), ["city", "São Paulo", ""]),
        (("pets", "The Guinea Pigs"), ["pet", "guinea pig", ""]),
        (("pet", "Turkeys"), ["pet", "turkey", ""]),
        (("country", "turkey"), ["country", "Turkey", ""]),
        (("capitalOf", "the City of Kings", " PERU"), ["capital_of", "Lima", "Peru"]),
    ],
)
def test_names_may_be_typed_in_any_form(cli, run, typed, keys):
    answer = json.loads(cli("why", run, *typed, "--json"))
    assert answer["believed"] and answer["keys"] == keys


def test_why_gives_scores_quotations_and_the_chain_to_the_seeds(cli, run):
    text = cli("why", run, "city", "Lima")
    assert "cbl (score 0.800)" in text and "They wrote of Lima" in text and "https://example.org/Lima" in text
    assert "city(Paris), a seed" in text and "\x1b" not in text


def test_why_gives_a_rule_with_its_premises(cli, run):
    text = cli("why", run, "borders", "Peru", "Chile")
    assert RULE in text and "given city_in(Lima, Peru)" in text
    assert "it follows from borders(Peru, Chile)" in cli("why", run, "borders", "Chile", "Peru")


@pytest.mark.parametrize(
    ("fact", "reason", "detail"),
    [
        (("city", "Narnia"), "one source", "Only seal"),
        (("city", "Atlantis"), "retracted", "in iteration 2 (doubted). Its confidence fell."),
        (("city", "Peru"), "blocked", "country excludes city"),
        (("capital_of", "Lima", "Chile"), "blocked", "functional"),
        (("city", "Europe"), "blocked", "negatives"),
        (("city_in", "Narnia", "Peru"), "argument type", "city(Narnia)"),
        (("city", "Babilon"), "never seen", "Did you mean 'Babylon'?"),
        (("island", "Troy"), "no evidence", "No source"),
    ],
)
def test_why_not(kb, fact, reason, detail):
    answer = kb.why(*fact)
    assert not answer["believed"]
    assert any(each["reason"] == reason and detail in each["detail"] for each in answer["reasons"])


def test_diff_compares_iterations_and_runs(cli, run, tmp_path):
    def changes(*arguments):
        rows = json.loads(cli("diff", *arguments, "--predicate", "city", "--json"))
        return {(row["change"], row["subject"]) for row in rows}

    expected = {("removed", "Atlantis"), ("added", "Gondor"), ("added", "Troy"), ("added", "Babylon")}
    assert changes(run) == changes(run, "--from", 1, "--to", 2) == expected
    assert changes(write_sample(tmp_path / "shorter", 1), run) == expected
    assert cli("diff", run, run) == "" and "same beliefs" in cli.errors


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        (("show", "--predicate", "contry"), "Did you mean 'country'?"),
        (("show", "--entity", "Singapur"), "Did you mean 'Singapore'?"),
        (("show", "--iteration", 3), "0 (the seeds) to 2"),
        (("show", "--iteration", -1), "0 (the seeds) to 2"),
        (("why", "capital_of", "Lima"), "give two names"),
        (("why", "city", "Sao", "Paulo"), "in quotes"),
        (("reject",), "Name one thing"),
        (("reject", "city", "--pattern", "gate of _"), "Did you mean 'gates of _'?"),
        (("reject", "--alias", "Lima"), "not an alias"),
        (("export", "--min-confidence", 90), "between 0 and 1"),
        (("export", "--format", "xls"), "one of: tsv"),
        (("query", "SELECT WHAT"), "not a SPARQL query"),
        (("query", "ASK { ?x foo:bar ?y }"), "PREFIX"),
    ],
)
def test_a_mistake_is_answered_with_its_remedy(cli, run, arguments, remedy):
    assert remedy in cli(arguments[0], run, *arguments[1:], status=2)


@pytest.mark.parametrize("command", [("show",), ("why", "city", "Lima"), ("export",), ("diff",), ("report",)])
def test_a_missing_or_unstarted_run_is_explained(cli, tmp_path, command):
    assert "is not a run" in cli(command[0], tmp_path, *command[1:], status=2)
    Store.create(tmp_path)
    assert "no iteration yet" in cli(command[0], tmp_path, *command[1:], status=2)


@pytest.mark.parametrize(
    "command",
    [
        ("why", "city", "K\udcf6ln"),
        ("accept", "city", "K\udcf6ln", "--force"),
        ("query", 'ASK { ?x rdfs:label "K\udcf6ln" }'),
        ("export", "--format", "nt", "--base", "urn:K\udcf6ln:"),
    ],
)
def test_an_argument_in_another_encoding_is_explained(cli, run, command):
    assert "is not UTF-8" in cli(command[0], run, *command[1:], status=2)


def test_quick_commands_load_nothing_heavy(run):
    script = """
import sys
from reader.cli.app import app
for command in "show", "why city Lima", "why city Narnia", "reject city Troy", "undo", "diff", "export":
    name, *rest = command.split()
    app([name, sys.argv[1], *rest], standalone_mode=False)
sys.exit(" ".join({"polars", "numpy", "sklearn", "networkx", "rdflib"} & set(sys.modules)) or 0)
"""
    result = subprocess.run([sys.executable, "-c", script, run], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_an_excerpt_keeps_the_names_and_drops_what_is_far_from_them():
    text = excerpt("word " * 100 + "Lima" + " word" * 200 + " Peru" + " word" * 100, ["Lima", "Peru"])
    assert "word Lima word" in text and "word Peru word" in text and text.count("…") == 3
    assert split_at_names("Limassol, LIMA and C++.", ["Lima", "C++"])[1::2] == ["LIMA", "C++"]
    assert split_at_names("At Baden–Baden’s\u00a0Spa", ["Baden-Baden's Spa"])[1] == "Baden–Baden’s\u00a0Spa"
