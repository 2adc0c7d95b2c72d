import shutil
import signal
import sqlite3
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from polars.testing import assert_frame_equal

from ontology.errors import InputError
from ontology.facts import FACT, Fact
from reader.kb.store import Store
from reader.kb.why import evidence
from tests.kb.sample import RULE, make_record, write_sample


def test_the_last_record_comes_back_exactly(run):
    store, record = Store.open(run), make_record(2)
    assert store.last_iteration == 2
    assert_frame_equal(store.current_beliefs(), record.beliefs.sort(FACT), check_exact=True)
    assert_frame_equal(store.current_patterns(), record.patterns.sort("predicate", "pattern"))
    assert_frame_equal(store.current_aliases(), record.aliases)
    assert store.premises()[Fact("borders", "Peru", "Chile")] == {Fact("city_in", "Lima", "Peru")}
    assert Fact("place", "Atlantis") not in store.premises()


def test_a_new_store_is_empty(tmp_path):
    store = Store.create(tmp_path / "a" / "run")
    assert store.last_iteration is None and store.get_meta("settings") is None
    assert store.current_beliefs().is_empty() and store.current_patterns().is_empty()


def test_new_evidence_replaces_the_old_from_its_iteration_on(run, view):
    lima = make_record(1).evidence.filter(predicate="city", subject="Lima").head(1)
    Store.open(run).record(replace(make_record(3), evidence=lima))
    assert len(evidence(view, Fact("city", "Lima"))) == 1
    assert len(evidence(view, Fact("city", "Lima"), 2)) == 2


def test_a_pattern_that_returns_has_two_periods(run, view):
    store = Store.open(run)
    store.record(replace(make_record(3), patterns=make_record(1).patterns))
    store.record(make_record(4))
    assert view.execute("SELECT learned, dropped FROM patterns WHERE pattern = ?", [RULE]) == [
        (2, 3),
        (4, None),
    ]


@pytest.mark.parametrize("content", ["notes.txt", "kb.sqlite"])
def test_a_folder_of_the_users_is_left_alone(tmp_path, content):
    (tmp_path / content).write_text("my notes " * 50)
    with pytest.raises(InputError, match="not a run|not a knowledge base"):
        Store.create(tmp_path)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(content, "my notes " * 50)]


def test_another_programs_database_is_refused(tmp_path):
    sqlite3.connect(tmp_path / "kb.sqlite").execute("CREATE TABLE theirs (x)").connection.close()
    with pytest.raises(InputError, match="not a macroreader"):
        Store.create(tmp_path)


def test_a_newer_format_is_refused_by_name(run, view):
    view.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="run format 99"):
        Store.open(run)


def test_only_one_run_writes(run):
    with Store.open(run).writing(), pytest.raises(InputError, match="Another run"), Store.open(run).writing():
        pass
    with Store.open(run).writing():
        assert Store.open(run).last_iteration == 2


def test_readers_see_the_last_whole_iteration_while_one_is_written(run):
    writer = Store.open(run)
    with writer.transaction():
        writer.record(make_record(3))
        assert Store.open(run).last_iteration == 2
    assert Store.open(run).last_iteration == 3


def test_a_full_disk_loses_only_the_iteration_in_hand(tmp_path):
    store = Store.open(write_sample(tmp_path, 0))
    before = store.current_beliefs()
    store.execute(f"PRAGMA max_page_count = {store.value('PRAGMA page_count')}")
    with pytest.raises(OSError, match="full"):
        store.record(make_record(1))
    assert store.last_iteration == 0 and store.current_beliefs().equals(before)
    Store.open(tmp_path).record(make_record(1))
    assert store.last_iteration == 1


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs kill -9")
def test_a_killed_run_keeps_its_whole_iterations_and_frees_the_lock(run):
    script = """
import os, signal, sys
from reader.kb.store import Store
from tests.kb.sample import make_record
store = Store.open(sys.argv[1])
store.execute("PRAGMA cache_spill = 1")  # half-written pages reach the file, as in a commit
store.execute("PRAGMA cache_size = 1")
with store.writing(), store.transaction():
    store.record(make_record(3))
    os.kill(os.getpid(), signal.SIGKILL)
"""
    killed = subprocess.run([sys.executable, "-c", script, run], cwd=Path(__file__).parents[2])
    assert killed.returncode == -signal.SIGKILL and (run / "kb.sqlite-journal").exists()
    store = Store.open(run)
    assert store.last_iteration == 2 and store.value("PRAGMA integrity_check") == "ok"
    with store.writing():
        store.record(make_record(3))


def test_the_one_file_is_the_whole_run(run, tmp_path, cli):
    (tmp_path / "copy").mkdir()
    shutil.copy(run / "kb.sqlite", tmp_path / "copy")
    assert "They wrote of Lima" in cli("why", tmp_path / "copy", "city", "Lima")
