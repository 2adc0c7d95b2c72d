import shutil

import pytest

from reader.index.build import build_index
from reader.index.store import Index
from tests.index.corpora import contents, records, write_corpus, write_records


def shards(out):
    return {path.name for path in (out / "shards").iterdir()}


@pytest.mark.usefixtures("small_shards")
def test_neither_shards_nor_workers_change_the_tables(corpus, expected, tmp_path):
    assert contents(build_index([corpus], tmp_path, workers=2)) == expected
    assert len(shards(tmp_path)) > 6


def test_new_and_changed_files_are_read_and_removed_ones_are_dropped(expected, tmp_path):
    corpus, out = write_corpus(tmp_path / "corpus", files=3), tmp_path / "index"
    write_records(corpus / "1.jsonl", records(5, seed=7))
    write_records(corpus / "gone.jsonl", [{"text": "The mayor of Atlantis spoke."}])
    first = build_index([corpus], out)
    assert first.find(["atlantis"]) == ["Atlantis"]
    for file in 1, 3:
        write_records(corpus / f"{file}.jsonl", records(30, seed=file))
    (corpus / "gone.jsonl").unlink()
    grown = build_index([corpus], out)
    assert [grown.summary[count] for count in ("files", "files_read", "files_dropped")] == [
        4,
        4,
        1,
    ]  # they shared a shard
    assert contents(grown) == expected
    del first
    assert len(list((out / "tables").iterdir())) == 1


def test_an_unchanged_corpus_costs_no_task(corpus, expected, tmp_path):
    build_index([corpus], tmp_path)
    stages = []
    assert contents(build_index([corpus], tmp_path, progress=lambda *stage: stages.append(stage))) == expected
    assert not stages


@pytest.mark.usefixtures("small_shards")
def test_appending_to_a_file_tags_only_its_end(tmp_path):
    file, out = write_records(tmp_path / "a.jsonl", records(100)), tmp_path / "index"
    build_index([file], out)
    before = shards(out)
    build_index([write_records(file, records(102))], out)
    assert len(before) > 3 and len(shards(out) - before) == 1


def test_a_copy_takes_over_when_its_original_is_removed(tmp_path):
    for name in "a", "b":
        write_records(tmp_path / "corpus" / f"{name}.jsonl", [{"url": name, "text": "The Nile is a river."}])
    for url in "a", "b":
        index = build_index([tmp_path / "corpus"], tmp_path / "index")
        assert index.table("documents").collect()["url"].to_list() == [url]
        (tmp_path / "corpus" / f"{url}.jsonl").unlink()


def test_an_index_can_be_moved(corpus, expected, tmp_path):
    build_index([corpus], tmp_path / "old")
    shutil.move(tmp_path / "old", tmp_path / "new [1] a=b")
    assert contents(Index.open(tmp_path / "new [1] a=b")) == expected
