"""The command, on inputs that are tiny, empty, seedless or mistaken."""

import json
import sys
from pathlib import Path

import pytest

import macroreader
from ontology.facts import Fact
from reader.cli.app import main
from tests.loop.helpers import Scripted, believed, learned

CITIES = """
categories: {city: {seeds: [Paris, Lyon]}, country: {seeds: [France]}}
relations: {lies_in: {domain: city, range: country, seeds: [[Paris, France]]}}
"""


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Gives the exit status and all that was printed. Any other exception fails the test."""
    monkeypatch.chdir(tmp_path)

    def command(ontology, *arguments):
        Path("ontology.yaml").write_text(ontology)
        monkeypatch.setattr(sys, "argv", ["macroreader", "run", "ontology.yaml", "--out", "run", *arguments])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, "".join(capsys.readouterr())

    return command


@pytest.mark.parametrize("preset", ["default", "paper"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("one.txt", "Paris is a city in France."),
        ("other.txt", "The cat sat on the mat, and then it slept."),
        ("nameless.txt", "It is as it was, and so it will be."),
        ("list.html", "<ul><li>Paris</li><li>Lyon</li><li>Nice</li></ul>"),
    ],
)
def test_a_tiny_corpus_teaches_nothing_and_the_run_says_why(run, name, content, preset):
    Path(name).write_text(content)
    status, printed = run(CITIES, "--corpus", name, "--iterations", "2", "--preset", preset)
    assert status == 0, printed
    kb = macroreader.KnowledgeBase("run")
    assert not learned(kb) and Fact("city", "Paris") in believed(kb)
    assert all(stopped and stopped[:20] in printed for stopped in kb.predicates()["stopped"])


@pytest.mark.parametrize("content", [None, "", "\n\n"])
def test_an_empty_corpus_is_refused(run, content):
    Path("pages").mkdir()
    if content is not None:
        Path("pages/empty.txt").write_text(content)
    status, printed = run(CITIES, "--corpus", "pages")
    assert status == 2 and "Error:" in printed


@pytest.mark.parametrize(
    ("ontology", "arguments", "remedy"),
    [
        ("", [], "categories"),
        ("categories: {city: {}}", [], "--auto-seed"),
        ("categories: {spaceship: {}}", ["--auto-seed"], "--seeds"),
        (CITIES, ["--preset", "best"], "default or paper"),
        (CITIES, ["--sources", "cbl,seel"], "seal"),
        (CITIES, ["--sources", ","], "Choose from"),
        (CITIES, ["--preset", "paper", "--sources", "rules"], "cbl, seal"),
        (CITIES, ["--corpus", "pages"], "not both"),
        (CITIES, ["--iterations", "-1"], "--iterations"),
    ],
)
def test_a_mistake_gets_a_remedy_and_leaves_no_run(run, bare_index, ontology, arguments, remedy):
    status, printed = run(ontology, "--index", bare_index.path, *arguments)
    assert status == 2 and remedy in printed
    assert not Path("run").exists()


def test_another_folder_is_left_alone(run, bare_index):
    Path("run").mkdir()
    Path("run/notes.txt").write_text("mine")
    assert run(CITIES, "--index", bare_index.path)[0] == 2
    assert [path.name for path in Path("run").iterdir()] == ["notes.txt"]


def test_auto_seed_starts_categories_from_their_labels(run, demo):
    ontology = "categories: {bird: {}, composer: {}, spaceship: {}, fruit: {seeds: [apple, pear]}}"
    status, printed = run(ontology, "--index", demo.index.path, "--auto-seed", "--iterations", "2")
    kb = macroreader.KnowledgeBase("run")
    assert status == 0 and "No seeds" in printed
    assert Fact("composer", "Mozart") in believed(kb) and kb.beliefs("bird").height > 10
    assert {fact.subject for fact in believed(kb, 0) if fact.predicate == "fruit"} == {"apple", "pear"}


def test_json_is_all_that_goes_to_standard_output(run, bare_index, monkeypatch):
    monkeypatch.setattr(sys, "stderr", sys.__stderr__)
    status, printed = run(CITIES, "--index", bare_index.path, "--iterations", "1", "--json")
    assert status == 0 and json.loads(printed)


@pytest.mark.parametrize("name", ["cbl", "seed", "a,b", ""])
def test_a_source_cannot_take_a_name_that_would_be_misread(demo, tmp_path, name):
    with pytest.raises(macroreader.InputError, match="unused name"):
        demo.run(tmp_path, 1, extra_sources=[Scripted(name, {})])
