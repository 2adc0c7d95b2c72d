import re
from pathlib import Path

import pytest
import typer

from reader.cli.app import app
from reader.demo.web import write_demo
from tests.docs.examples import PAGES, ROOT, blocks, commands, follow

COMMANDS = typer.main.get_command(app).commands
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_tutorial_goes_as_it_says():
    printed = dict(follow(ROOT / "docs/tutorial.md"))
    assert "is not believed" in printed["why runs/world capital_of Sydney Australia"]
    assert "Lisbon" in list(printed.values())[-1]
    beliefs = Path("beliefs.csv").read_text("utf-8")
    assert "\ncity,Timbuktu," in beliefs and "\nlanguage,Haskell," not in beliefs


def test_the_page_of_commands_shows_each_at_work():
    printed = follow(ROOT / "docs/commands.md")
    assert {command.split()[0] for command, _ in printed} == COMMANDS.keys() - {"serve", "gather"}


def test_the_readme_works_on_a_folder_of_pages():
    write_demo(Path("pages")).ontology.unlink()
    assert any(command.startswith("run") for command, _ in follow(ROOT / "README.md"))


def test_the_changelog_has_the_version(cli):
    assert f"## {cli('--version').split()[-1]}\n" in (ROOT / "CHANGELOG.md").read_text("utf-8")


@each_page
def test_commands_and_options_exist(page):
    for name, *arguments in (arguments for block in blocks(page) for arguments in commands(block)):
        known = {option for each in COMMANDS[name].params for option in (*each.opts, *each.secondary_opts)}
        assert {word.partition("=")[0] for word in arguments if word.startswith("--")} <= known | {"--help"}


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)(?:#([^)]*))?\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
