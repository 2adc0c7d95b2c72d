import shlex

import pytest
from typer.testing import CliRunner

from ontology.errors import InputError
from ontology.facts import FACT
from ontology.values import date_key
from reader.cli.app import app
from reader.demo.tour import marked_beliefs
from reader.demo.world import load_world
from reader.knowledge_base import KnowledgeBase


def command(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    out = tmp_path_factory.mktemp("runs") / "my demo"
    return out, command("demo", "--out", out, "--iterations", 3).stdout


def test_the_demo_learns_every_predicate_and_mostly_the_truth(demo):
    out, printed = demo
    beliefs = marked_beliefs(out)
    assert "generates" in printed and "Iteration 3:" in printed
    assert beliefs["predicate"].n_unique() == 18
    assert beliefs.height > 400 and beliefs["true"].mean() > 0.9


def test_pairs_that_are_only_named_together_are_neither_believed_nor_stated(demo):
    kb, links = KnowledgeBase(demo[0]), load_world().links
    held = {*kb.beliefs().select(FACT).rows(), *kb.stated().select(FACT).rows()}
    unrelated = [(name, x, date_key(y) or y) for name, link in links.items() for x, y in link.unrelated]
    assert len(unrelated) > 10
    assert held.isdisjoint(unrelated) and held.isdisjoint((name, y, x) for name, x, y in unrelated)
    assert {("born_on", "Haydn", "1732-03-31"), ("studied_with", "Webern", "Schoenberg")} <= held


def test_a_second_demo_keeps_what_the_user_changed(demo):
    out, _ = demo
    edited = (out / "ontology.yaml").read_text() + "# my note\n"
    (out / "ontology.yaml").write_text(edited)
    assert "capital_of" in command("demo", "--out", out, "--iterations", 3).stdout
    assert (out / "ontology.yaml").read_text() == edited


def test_the_suggested_commands_work(demo):
    suggested = [shlex.split(line)[1:] for line in demo[1].splitlines() if line.startswith("  macroreader")]
    assert {"show", "why", "serve"} <= {arguments[0] for arguments in suggested}
    for arguments in suggested:
        if arguments[0] in ("show", "why", "init"):
            result = command(*arguments)
            assert result.exit_code == 0 and result.stdout


def test_the_demo_leaves_other_folders_alone(tmp_path):
    (tmp_path / "ontology.yaml").write_text("mine")
    with pytest.raises(InputError, match="is not a demo"):
        command("demo", "--out", tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
