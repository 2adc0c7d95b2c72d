import json

import pytest
from typer.testing import CliRunner

from ontology.errors import InputError
from reader.cli.app import app
from reader.expansion import expand
from reader.index.build import build_index
from tests.seal.pages import listed, table

PAGES = {
    "ports": listed("Oslo", "Lima", "Baku", "Riga"),
    "seats": table(["Land", "Seat"], ["Norway", "Oslo"], ["Peru", "Lima"], ["Azerbaijan", "Baku"]),
    "trip": "<p>Last year we flew to Lima, Oslo, Baku and Tunis with our friends from Denmark.</p>",
    "music": listed("Jazz", "Funk", "Soul"),
}


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    corpus = tmp_path_factory.mktemp("corpus")
    for name, html in PAGES.items():
        (corpus / f"{name}.html").write_text(f"<html><body>{html}</body></html>")
    return build_index([corpus], tmp_path_factory.mktemp("out") / "index")


def command(index, *arguments):
    return CliRunner().invoke(app, ["expand", *arguments, "--index", index.path])


def test_lists_tables_and_sentences_all_count(index):
    found = expand(index, ["oslo", "Lima"])
    assert found.select("name", "lists").row(0) == ("Baku", 3)
    assert set(found["name"]) == {"Baku", "Riga", "Tunis"}
    assert found.filter(name="Riga")["url"].item().endswith("ports.html")


def test_the_command_prints_json_and_names_what_it_could_not_use(index):
    result = command(index, "Oslo", "Lima", "Atlantis", "--top", "1", "--json")
    assert [row["name"] for row in json.loads(result.stdout)] == ["Baku"]
    assert "'Atlantis' is not in the index" in result.stderr


@pytest.mark.parametrize(
    ("names", "reason"),
    [
        (["Denmark"], "'Denmark' occurs in the index, but in no list"),
        (["Mu", "Atlantis"], "'Mu' is not in the index"),
    ],
)
def test_an_empty_result_says_why(index, names, reason):
    result = command(index, *names)
    assert (result.exit_code, result.stdout) == (0, "")
    assert reason in result.stderr


def test_names_that_share_no_list_give_results_and_a_warning(index):
    result = command(index, "Riga", "Jazz")
    assert "Funk" in result.stdout
    assert "like only one of them" in result.stderr


@pytest.mark.parametrize("names", [[], "Oslo, Lima"])
def test_names_come_as_a_list(index, names):
    with pytest.raises(InputError, match="as a list"):
        expand(index, names)
