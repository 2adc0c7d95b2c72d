import errno
import itertools
import json
import os
import signal

import psutil
import pytest

from ontology.errors import InputError
from reader.index import shard
from reader.index.build import build_index
from reader.index.folder import Folder
from reader.index.store import Index
from reader.output.files import UNFINISHED
from tests.index.corpora import contents, records, write_corpus, write_records
from tests.index.killing import kill_at_random_moments, start


def test_killed_at_random_moments(tmp_path):
    corpus = write_corpus(tmp_path / "corpus", files=2, documents=15)
    expected = contents(build_index([corpus], tmp_path / "whole"))
    outputs = kill_at_random_moments(lambda number: ["index", corpus, "--out", tmp_path / str(number)])
    for number in range(outputs):
        assert contents(Index.open(tmp_path / str(number))) == expected
        assert not list((tmp_path / str(number)).rglob(f"*{UNFINISHED}"))


def test_a_full_disk_during_growth_leaves_the_old_index_whole(corpus, expected, tmp_path, monkeypatch):
    old = contents(build_index([corpus / "0.jsonl"], tmp_path))
    replace = os.replace
    for room in itertools.count(0, 11):
        writes = itertools.count()

        def fill_up(draft, path, writes=writes, room=room):
            if next(writes) >= room:
                raise OSError(errno.ENOSPC, "No space left on device")
            replace(draft, path)

        monkeypatch.setattr(os, "replace", fill_up)
        try:
            grown = build_index([corpus], tmp_path)
            break
        except OSError as error:
            assert error.errno == errno.ENOSPC
            monkeypatch.undo()
            assert contents(Index.open(tmp_path)) in (old, expected)
    monkeypatch.undo()
    assert room > 20 and contents(grown) == expected


@pytest.mark.usefixtures("small_shards")
def test_a_dead_worker_is_replaced(corpus, expected, tmp_path):
    others, killed = set(psutil.Process().children()), []

    def kill_one(stage, done, total):
        if stage == "Tagging" and done == 1 and not killed:
            ours = set(psutil.Process().children()) - others
            killed.append(next(child for child in ours if "LokyProcess" in " ".join(child.cmdline())))
            killed[0].kill()

    assert contents(build_index([corpus], tmp_path, workers=2, progress=kill_one)) == expected
    assert killed


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_workers_end_with_their_parent(corpus, expected, tmp_path, ending):
    prelude = "reader.index.batches.SHARD_BYTES = 5_000"
    process = start("index", corpus, "--out", tmp_path, "--workers", 1, prelude=prelude)
    next(line for line in process.stderr if line.startswith("Tagging") and " 0 of" not in line)
    children = psutil.Process(process.pid).children()
    # A terminal sends Ctrl-C to the whole group.
    (os.killpg if ending == signal.SIGINT else os.kill)(process.pid, ending)
    _, errors = process.communicate(timeout=30)  # The pipes close when the last process has ended.
    assert children and process.returncode != 0 and "Traceback" not in errors
    assert contents(build_index([corpus], tmp_path)) == expected


def test_a_second_writer_is_told(corpus, expected, tmp_path):
    refusals = []

    def intrude(stage, done, total):
        with pytest.raises(InputError, match="Another process is writing") as refusal:
            build_index([corpus], tmp_path)
        refusals.append(refusal)

    assert contents(build_index([corpus], tmp_path, progress=intrude)) == expected
    assert refusals


@pytest.mark.parametrize("name", ["notes.txt", "manifest.json", "shards"])
def test_out_never_overwrites_what_is_not_an_index(corpus, tmp_path, name):
    (tmp_path / name).write_text('{"mine": true}')
    for out in tmp_path, tmp_path / name:
        with pytest.raises(InputError, match="new or empty folder"):
            build_index([corpus], out)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, '{"mine": true}')]


def test_an_index_inside_its_corpus_is_not_read(expected, tmp_path):
    write_corpus(tmp_path)
    for out in "index", "index", "another":
        assert contents(build_index([tmp_path], tmp_path / out)) == expected
    with pytest.raises(InputError, match="no files"):
        build_index([tmp_path], tmp_path)


def test_a_newer_format_is_refused_by_name(corpus, tmp_path):
    Folder.at(tmp_path).write_json("manifest.json", {"format": "macroreader index", "version": 3})
    for attempt in lambda: Index.open(tmp_path), lambda: build_index([corpus], tmp_path):
        with pytest.raises(InputError, match="index format 3"):
            attempt()


def test_nothing_readable_is_an_error_that_says_why(tmp_path):
    write_records(tmp_path / "corpus" / "a.jsonl", [{"story": "Rain fell."}, {"text": " "}])
    with pytest.raises(InputError, match=r"(?s)Nothing in the corpus.*--text-field; found story.*empty: 1"):
        build_index([tmp_path / "corpus"], tmp_path / "index")
    with pytest.raises(InputError, match="unfinished"):
        Index.open(tmp_path / "index")
    assert (
        build_index([tmp_path / "corpus"], tmp_path / "index", text_field="story").summary["documents"] == 1
    )


def test_a_document_that_breaks_a_note_taker_is_skipped_alone(index_of, tmp_path, monkeypatch):
    def note_contexts(vocabulary, *others, original=shard.note_contexts):
        if "poison" in vocabulary:
            raise IndexError("planted")
        return original(vocabulary, *others)

    monkeypatch.setattr(shard, "note_contexts", note_contexts)
    assert index_of(*records(3), "It is poison.", *records(2, seed=1)).summary["documents"] == 5
    assert json.loads((tmp_path / "index" / "skipped.jsonl").read_text()) == {
        "location": "page-3",
        "reason": "could not be analysed",
        "detail": "IndexError('planted')",
    }
