"""A run remembers its options, takes in changes, loses nothing unasked, and can be rewound and erased."""

import gc
import json
import shutil
import sqlite3
import zlib
from pathlib import Path

import pytest

import macroreader
from ontology.facts import Fact
from ontology.yaml_format import from_yaml
from reader.kb.store import Store
from tests.index.corpora import holding, records, write_corpus, write_records
from tests.loop.helpers import CASES, Scripted, believed, exported, learned

ONTOLOGY = """
categories:
  place: {}
  city: {parents: [place], seeds: [Lisbon, Porto, Madrid]}
  crop: {seeds: [apples, pears]}
"""


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_corpus(Path("pages"), files=1)
    Path("o.yaml").write_text(ONTOLOGY)


def test_a_run_remembers_its_options(cli, desk, monkeypatch):
    Path("more.csv").write_text("city,Timbuktu\n")
    options = ("--corpus", "pages", "--root", "place", "--seeds", "more.csv", "--sources", "cbl,syphon")
    for out, iterations in ("whole", 3), ("run", 1):
        cli("run", "o.yaml", *options, "--out", out, "--iterations", iterations)
    cli("run", "o.yaml", "--corpus", "pages", "--out", "run", "--iterations", 2)
    assert "--sources cbl,syphon" in cli.errors
    monkeypatch.chdir("pages")
    cli("run", "--out", "../run", "--iterations", 3)
    assert cli("export", "../run") == cli("export", "../whole") and "Timbuktu" in cli("export", "../run")
    cli("run", "--out", "../run", "--iterations", 4, "--seeds", "", "--root", "", "--sources", "all")
    after = cli("export", "../run")
    assert "Timbuktu" not in after and "apples" in after


def test_from_python_forgotten_seeds_and_sources_stop_the_run(desk):
    Path("more.csv").write_text("city,Timbuktu\n")
    index, mine = macroreader.build_index(["pages"], "index"), [Scripted("mine", {})]
    ontology = macroreader.load_ontology("o.yaml", seeds="more.csv")
    macroreader.run(ontology, index, "run", iterations=1, extra_sources=mine)
    with pytest.raises(macroreader.InputError, match="mine.*more.csv.*--force"):
        macroreader.run(macroreader.load_ontology("o.yaml"), index, "run", iterations=2)
    kb = macroreader.run("o.yaml", index, "run", iterations=2, extra_sources=mine)
    assert Fact("city", "Timbuktu") in believed(kb)


@pytest.mark.parametrize("mistake", ["ontology", "root", "index"])
def test_a_change_that_would_lose_much_stops_first(cli, demo, own_run, bare_index, tmp_path, mistake):
    kb = own_run()
    before = exported(kb)
    (tmp_path / "o.yaml").write_text("categories: {city: {seeds: [Paris, Rome]}}")
    command = [
        "run",
        tmp_path / "o.yaml" if mistake == "ontology" else demo.files.ontology,
        "--out",
        kb.folder,
    ]
    command += ["--index", (bare_index if mistake == "index" else demo.index).path, "--iterations", 3]
    command += ["--root", "person"] * (mistake == "root")
    message = cli(*command, status=2)
    assert (
        f"of its {len(believed(kb)):,} beliefs" in message
        and "city_in_country (" in message
        and "--force" in message
    )
    assert exported(kb) == before
    cli(*command, "--force")
    assert len(exported(kb)) < len(before) / 2
    cli("rewind", kb.folder, "--to", 2)
    assert exported(kb) == before
    cli("run", "--out", kb.folder, "--iterations", 2)
    assert "No iteration ran" in cli.errors


def test_renaming_a_predicate_does_not_free_what_was_rejected(cli, desk):
    cli("run", "o.yaml", "--corpus", "pages", "--out", "run", "--iterations", 1)
    cli("reject", "run", "crop", "turkey")
    Path("o.yaml").write_text(ONTOLOGY.replace("crop", "produce"))
    message = cli("run", "--out", "run", "--iterations", 2, status=2)
    assert "1 of your verdicts" in message and "crop (1)" in message and "--force" in message


def test_repeating_the_command_takes_in_an_edit_or_says_that_nothing_ran(cli, desk):
    command = ("run", "o.yaml", "--corpus", "pages", "--out", "run", "--iterations")
    for iterations, seed in (0, "Tartu"), (1, "Narva"):
        cli(*command, iterations)
        cli(*command, iterations)
        assert "No iteration ran" in cli.errors
        Path("o.yaml").write_text(ONTOLOGY.replace("Madrid", f"Madrid, {seed}"))
        cli(*command, iterations)
        assert seed in cli("export", "run")
    assert macroreader.KnowledgeBase("run").iterations()["iteration"].to_list() == [0, 1, 2]


def test_text_that_joins_the_corpus_is_learned_and_text_that_leaves_can_be_erased(cli, demo, desk):
    shutil.copy(demo.files.corpus, "pages/0.jsonl")
    command = ("run", demo.files.ontology, "--corpus", "pages", "--out", "run", "--iterations", 2)
    cli(*command)
    extra = Path(shutil.copy(CASES / "rerun-after-corpus-change" / "extra.jsonl", "pages"))
    cli(*command)
    kb = macroreader.KnowledgeBase("run")
    assert "changed corpus" in cli.errors and Fact("country", "Zorvia") in believed(kb)
    extra.unlink()
    cli("index", "pages", "--out", "run/index")
    assert "Repeat your `macroreader run`" in cli("erase", "run", status=2)
    cli(*command)
    assert "Zorvia" not in exported(kb) and kb.why("country", "Zorvia", iteration=3)["evidence"]

    before = exported(kb)
    assert "Erased" in cli("erase", "run") and "Nothing to erase" in cli("erase", "run")
    sql = "SELECT content FROM checkpoints UNION ALL SELECT content FROM candidates"
    blobs = [blob for (blob,) in sqlite3.connect("run/kb.sqlite").execute(sql)]
    gc.collect()  # the earlier runs, in this process, still hold their tables
    for text in "Zorvia", "extra.example":
        assert not holding(Path("run"), text)
        assert not any(text.encode() in zlib.decompress(blob) for blob in blobs)
    assert exported(kb) == before
    kb.rewind(3)
    assert kb.why("country", "Norway")["chain"] and "Zorvia" not in exported(kb)


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_a_rewound_run_is_the_run_that_stopped_there(demo, own_run, finished, tmp_path, preset):
    def everything(kb):
        kb.export(tmp_path / "all.jsonl", provenance=True, include="stated")
        return (tmp_path / "all.jsonl").read_text(), kb.patterns().rows(), kb.iterations().rows()

    kb = own_run(3, preset)
    kb.rewind(2)
    assert everything(kb) == everything(finished(2, preset))
    assert everything(demo.run(kb.folder, 3)) == everything(finished(3, preset))
    kb.reject("country", "Norway")
    kb.accept("bird", "phoenix")
    kb.rewind(1)
    assert kb.corrections().height == 2 and Fact("bird", "phoenix") in believed(kb)
    assert Fact("country", "Norway") not in believed(kb) and learned(kb)


def test_a_second_run_is_refused_before_it_touches_the_index(cli, desk):
    command = ("run", "o.yaml", "--corpus", "pages", "--out", "run", "--iterations", 0)
    cli(*command)
    before = Path("run/index/manifest.json").read_text()
    write_records(Path("pages/new.jsonl"), records(3, seed=5))
    with Store.open("run").writing():
        assert "Another run" in cli(*command, status=2)
    assert Path("run/index/manifest.json").read_text() == before


def test_a_run_goes_on_while_its_index_is_updated(desk):
    def update(summary):
        write_records(Path("pages/0.jsonl"), records(31 + summary.number))
        macroreader.build_index(["pages"], "index")

    macroreader.build_index(["pages"], "index")
    undisturbed = macroreader.run(from_yaml(ONTOLOGY), "index", "calm", iterations=2)
    assert exported(macroreader.run("o.yaml", "index", "run", iterations=2, progress=update)) == exported(
        undisturbed
    )
    assert json.loads(Path("index/manifest.json").read_text())["summary"]["documents"] == 33
