"""The same input gives the same knowledge base, however the work was divided or interrupted."""

import gc
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest.mock import Mock

import pytest
from polars.testing import assert_frame_equal
from threadpoolctl import threadpool_info, threadpool_limits

import macroreader
from ontology import blocks, spilling
from ontology.facts import Findings, Knowledge
from reader.kb.store import Store
from reader.learn import settings
from reader.learn.learner import Round
from reader.learn.statements import Statements
from tests.loop.helpers import Scripted, exported, learned

PRESETS = ["default", "paper"]


@pytest.mark.parametrize("preset", PRESETS)
def test_two_and_two_iterations_equal_four(demo, finished, own_run, preset):
    parts, whole = demo.run(own_run(2, preset).folder, 4, preset=preset), finished(4, preset)
    assert len(learned(whole)) > 100
    assert exported(parts) == exported(whole)
    assert parts.patterns().equals(whole.patterns()) and parts.iterations().equals(whole.iterations())


@pytest.mark.parametrize("preset", PRESETS)
def test_threads_and_hash_seeds_change_nothing(demo, finished, tmp_path, preset):
    limits = dict.fromkeys(("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "4")
    command = [Path(sys.executable).with_name("macroreader"), "run", demo.files.ontology, "--iterations", "2"]
    command += ["--index", demo.index.path, "--preset", preset, "--out", tmp_path / "run"]
    environment = {**os.environ, **limits, "PYTHONHASHSEED": "2"}
    subprocess.run(command, env=environment, check=True, capture_output=True)
    theirs, ours = macroreader.KnowledgeBase(tmp_path / "run"), finished(2, preset)
    assert exported(theirs) == exported(ours) and theirs.patterns().equals(ours.patterns())
    for fact in list(learned(ours))[::50]:
        assert theirs.why(*fact)["evidence"] == ours.why(*fact)["evidence"]


def test_tables_on_disk_and_small_blocks_change_nothing_and_leave_no_file(
    demo, finished, tmp_path, monkeypatch
):
    ours = finished(2, "default")
    files = Mock(wraps=tempfile.TemporaryFile)
    monkeypatch.setattr(tempfile, "TemporaryFile", files)
    monkeypatch.setattr(spilling, "FEWEST_BYTES", 1)
    monkeypatch.setattr(blocks, "BLOCK_ROWS", 300)
    monkeypatch.setattr(settings, "EXPLAINED_AT_ONCE", 300)
    theirs = demo.run(tmp_path / "run", 2)
    assert files.call_count > 50 and {call.kwargs["dir"] for call in files.mock_calls} == {
        str(tmp_path / "run")
    }
    assert exported(theirs) == exported(ours)
    assert_frame_equal(theirs.patterns(), ours.patterns())
    assert all(path.name.startswith("kb.") for path in theirs.folder.iterdir())


def test_an_iteration_leaves_no_tables_to_the_garbage_collector(demo, tmp_path):
    """It comes too seldom in a large run, whose memory would grow with every iteration."""
    left = []

    def collect(_):
        gc.collect()
        left.extend(own for own in gc.garbage if isinstance(own, Round | Knowledge | Statements | Findings))

    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        demo.run(tmp_path / "run", 2, progress=collect)
    finally:
        gc.set_debug(0)
        gc.garbage.clear()
    assert not left


def test_linear_algebra_has_one_thread_while_the_sources_learn(demo, tmp_path):
    """Only on matrices far larger than the demo's would its sums come out otherwise."""
    threads = set()
    source = Scripted("mine", lambda _: threads.update(own["num_threads"] for own in threadpool_info()) or {})
    with threadpool_limits(2):
        demo.run(tmp_path / "run", 1, sources=[], extra_sources=[source])
    assert threads == {1}


def test_a_second_writer_is_refused_and_a_reader_is_not(demo, own_run):
    kb = own_run()
    before = exported(kb)
    with Store.open(kb.folder).writing():
        with pytest.raises(macroreader.InputError, match="[Aa]nother"):
            demo.run(kb.folder, 3)
        assert exported(kb) == before
    assert demo.run(kb.folder, 3).iterations()["iteration"].max() == 3
