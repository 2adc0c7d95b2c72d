"""No output replaces an input, and a write that fails is reported."""

import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pytest

import macroreader
from tests.index.corpora import records, write_records

COMMANDS = [("export", "--format", "jsonl"), ("report",), ("mine",), ("annotate", "other.txt")]
INPUTS = ["pages/web.json", "ontology.txt", "cities.csv", "more.csv", "index/skipped.jsonl"]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    write_records(folder / "pages" / "web.json", records(5))
    (folder / "other.txt").write_text("Lisbon is a city.")
    (folder / "ontology.txt").write_text("categories: {city: {seeds_from: cities.csv}}")
    (folder / "cities.csv").write_text("Lisbon\nPorto\n")
    (folder / "more.csv").write_text("city,Lyon\n")
    ontology = macroreader.load_ontology(folder / "ontology.txt", seeds=folder / "more.csv")
    index = macroreader.build_index([folder / "pages"], folder / "index")
    macroreader.run(ontology, index, folder / "run", iterations=0)
    return folder


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("is_copy", [False, True])
def test_no_command_replaces_an_input_of_the_run_or_its_index(
    cli, project, tmp_path, monkeypatch, command, is_copy
):
    monkeypatch.chdir(shutil.copytree(project, tmp_path / "copy") if is_copy else project)
    (tmp_path / "link.csv").symlink_to(Path("cities.csv").resolve())
    for out in (*map(Path, INPUTS), tmp_path / "link.csv"):
        before = out.read_bytes()
        assert "would overwrite" in cli(command[0], "run", *command[1:], "--out", out, status=2)
        assert out.read_bytes() == before


def test_syphon_leaves_its_index_s_corpus_and_its_seeds_alone(cli, project, monkeypatch):
    monkeypatch.chdir(project)
    for out in "pages/web.json", "cities.csv":
        assert "would overwrite" in cli("syphon", "ontology.txt", "--index", "index", "--out", out, status=2)


def test_a_run_that_did_not_note_its_ontology_replaces_none(cli, run, tmp_path):
    (tmp_path / "ontology.yaml").write_text("categories: {}")
    assert "would overwrite" in cli("report", run, "--out", tmp_path / "ontology.yaml", status=2)


def test_a_replaced_file_keeps_its_mode(kb, tmp_path):
    (out := tmp_path / "private.tsv").touch(0o600)
    kb.export(out)
    assert stat.S_IMODE(out.stat().st_mode) == 0o600 and "Lima" in out.read_text()


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("command", ["export", "show"])
def test_a_full_disk_under_standard_output_is_a_failure(run, tmp_path, command, unbuffered):
    script = """import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
from reader.cli.app import main; main()"""
    with (tmp_path / "out").open("wb") as out:
        done = subprocess.run(
            [sys.executable, "-B", "-c", script, command, run],
            stdout=out,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered},
        )
    assert done.returncode == 2 and done.stderr.count("File too large") == 1
