"""What release 0.2.0 wrote and documented keeps working. `store.py` wrote `0.2.0/` with that release."""

import json
import shutil
from pathlib import Path

import pytest

import macroreader
from ontology.facts import Fact
from reader.demo.web import write_demo
from tests.docs.examples import ROOT, examples, follow
from tests.loop.helpers import believed, learned
from tests.releases.store import RUNS, SENTENCE, describe

RELEASE = Path(__file__).with_name("0.2.0")


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def marks(annotations):
    (annotation,) = annotations
    entities = [(own["category"], own["name"]) for own in annotation["entities"]]
    return entities, [own["predicate"] for own in annotation["relations"]]


@pytest.mark.parametrize("name", [name for name, *_ in RUNS])
def test_a_run_gives_the_same_exports_and_annotations_without_its_index(stored, name):
    shutil.rmtree("index")
    kb = macroreader.KnowledgeBase(name)
    describe(kb, Path("now"))
    assert contents("now") == contents(Path("exports", name))
    released = marks(json.loads(Path("exports", f"{name}-annotated.json").read_text("utf-8")))
    assert released[0] and marks(kb.annotate(SENTENCE)) == released


@pytest.mark.parametrize(("name", "preset", "last"), RUNS)
def test_a_run_continues_on_its_index_and_keeps_its_verdicts(stored, name, preset, last):
    kb = macroreader.KnowledgeBase(name)
    before = learned(kb)
    macroreader.run("ontology.yaml", "index", name, iterations=last + 1)
    assert len(learned(kb).keys() & before.keys()) > 0.9 * len(before)
    assert Fact("country", "Norway") not in believed(kb)
    assert believed(kb)[Fact("bird", "phoenix")]["sources"] == ["user"]


def test_corrections_can_still_be_undone_and_iterations_rewound(stored):
    kb = macroreader.KnowledgeBase("run")
    second = believed(kb, 2)
    for _ in range(3):
        kb.undo()
    assert Fact("country", "Norway") in believed(kb) and believed(kb) == believed(kb, 3)
    kb.rewind(2)
    assert believed(kb) == second


def skip_if_current(page):
    if examples(RELEASE / f"{page}.md") == examples(ROOT / f"docs/{page}.md"):
        pytest.skip("the manual still has these examples, and its own tests run them")


@pytest.mark.parametrize("page", ["commands", "tutorial"])
def test_the_documented_commands_run(page):
    skip_if_current(page)
    assert len(follow(RELEASE / f"{page}.md")) > 10


def test_the_documented_python_runs():
    skip_if_current("python")
    write_demo(Path())
    follow(RELEASE / "python.md")
    assert Path("annotated.jsonl").exists()


def test_the_documented_reading_of_an_index_runs(stored, capsys):
    shutil.copytree("index", "runs/index")
    for page in ("index-format", "language"):
        follow(RELEASE / f"{page}.md")
    assert "Lisbon" in capsys.readouterr().out
