"""An index loses nothing by mistake, keeps nothing that was removed, and never gives damaged tables."""

import json
import os
import shutil
from pathlib import Path

import pytest

from ontology.errors import InputError
from reader.index.build import build_index
from reader.index.store import Index
from tests.index.corpora import contents, holding, records, write_corpus, write_records
from tests.loop.helpers import CASES

SECRET = {"url": "secret", "text": "The mayor of Quuxville hid the ledger."}


@pytest.fixture
def pages(tmp_path):
    """A corpus, of which a small part lies on another disk."""
    folder = write_corpus(tmp_path / "pages", files=2, documents=10)
    write_records(tmp_path / "disk" / "far.jsonl", records(2, seed=8))
    return folder


def dangle_a_file(pages, disk):
    (pages / "far.jsonl").symlink_to(disk / "far.jsonl")
    yield
    disk.rename(disk.with_name("away"))


def dangle_a_folder(pages, disk):
    (pages / "far").symlink_to(disk)
    yield
    disk.rename(disk.with_name("away"))


def unmount(pages, disk):
    shutil.copytree(disk, pages / "mount")
    yield
    (pages / "mount" / "far.jsonl").unlink()


def truncate(pages, disk):
    archive = Path(shutil.make_archive(pages / "far", "zip", disk))
    yield
    archive.write_bytes(archive.read_bytes()[:50])


def rename_the_field(pages, disk):
    file = Path(shutil.copy(disk / "far.jsonl", pages))
    yield
    write_records(file, [{"story": "Rain fell."}])


@pytest.mark.parametrize("mishap", [dangle_a_file, dangle_a_folder, unmount, truncate, rename_the_field])
def test_what_cannot_be_read_stays_until_that_is_forced(cli, pages, tmp_path, mishap):
    out, steps = tmp_path / "index", mishap(pages, tmp_path / "disk")
    next(steps)
    assert "22 documents" in cli("index", pages, "--out", out)
    next(steps, None)
    write_records(pages / "0.jsonl", records(11))
    for _ in range(2):
        printed = cli("index", pages, "--out", out)
        assert "23 documents" in printed and "Could not read" in printed and "--force" in printed
    assert "21 documents" in cli("index", pages, "--out", out, "--force")


def test_an_index_remembers_its_text_field(tmp_path):
    file = write_records(tmp_path / "a.jsonl", [{"story": "Rain fell on Lyon.", "body": "A teaser."}])
    first = contents(build_index([file], tmp_path / "index", text_field="story"))
    assert contents(build_index([file], tmp_path / "index")) == first
    assert contents(build_index([file], tmp_path / "index", text_field="")) != first


def test_a_large_loss_stops_first(cli, pages, tmp_path):
    out = tmp_path / "index"
    before = contents(build_index([pages], out))
    message = cli("index", pages / "0.jsonl", "--out", out, status=2)
    assert "10 of the 20 documents" in message and "1.jsonl" in message and "--force" in message
    assert contents(Index.open(out)) == before
    assert "10 documents" in cli("index", pages / "0.jsonl", "--out", out, "--force")


def test_documents_that_only_moved_or_were_edited_are_no_loss(pages, tmp_path):
    build_index([pages], tmp_path / "index")
    moved = pages.rename(tmp_path / "moved")
    write_records(moved / "0.jsonl", (row | {"title": "Edited"} for row in records(10)))
    assert build_index([moved], tmp_path / "index").summary["documents"] == 20


def test_removed_text_leaves_the_index_with_its_last_reader(pages, tmp_path):
    out, secret = tmp_path / "index", write_records(pages / "secret.jsonl", [SECRET])
    expected = contents(build_index([pages], out))
    reader = Index.open(out)
    secret.unlink()
    for _ in range(2):
        assert build_index([pages], out).summary["documents"] == 20
    assert contents(reader) == expected and holding(out, "Quuxville")
    del reader
    assert not holding(out, "Quuxville")
    assert contents(Index.open(out)) == contents(build_index([pages], tmp_path / "fresh"))


def test_all_that_stays_is_on_the_disk_before_the_manifest(pages, tmp_path, monkeypatch):
    synced = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append(os.fstat(descriptor).st_ino))
    out = Path(build_index([pages], tmp_path / "index").path)
    manifest = len(synced) - synced[::-1].index((out / "manifest.json").stat().st_ino)
    needed = [*(out / "shards").rglob("*"), *(out / "tables").rglob("*"), out / "shards", out / "tables"]
    assert {path.stat().st_ino for path in needed} <= set(synced[:manifest])
    assert out.stat().st_ino in synced[manifest:]


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 3] ^= 1
    path.write_bytes(content)


def halve(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


@pytest.mark.parametrize(
    ("part", "damage"),
    [
        ("tables/*/contexts/0.parquet", flip_a_bit),
        ("tables/*/names/0.parquet", Path.unlink),
        ("shards/*/quotes.parquet", halve),
        ("shards/*/documents.parquet", halve),
        ("manifest.json", halve),
        ("receipts/all.json", halve),
    ],
)
def test_damage_is_detected_and_repaired(pages, tmp_path, part, damage):
    out = tmp_path / "index"
    expected = contents(build_index([pages], out))
    damage(next(out.glob(part)))
    if not part.endswith(("all.json", "documents.parquet")):  # no reader needs those
        with pytest.raises(InputError, match="damaged.*`macroreader index`"):
            contents(Index.open(out))
    assert contents(build_index([pages], out)) == expected


def test_damage_to_an_index_without_checksums_is_no_traceback(pages, tmp_path):
    build_index([pages], tmp_path / "index")
    for path in tmp_path.rglob("checksums.json"):
        path.unlink()
    halve(next(tmp_path.glob("index/tables/*/names/0.parquet")))
    with pytest.raises(InputError, match="damaged"):
        Index.open(tmp_path / "index").find(["Lyon"])


def test_pages_of_one_title_are_noted_alike_together_and_apart(tmp_path):
    files = [CASES / "misc" / f"same-title-{letter}.jsonl" for letter in "ab"]
    build_index(files[:1], tmp_path / "grown")
    grown = contents(build_index(files, tmp_path / "grown"))
    assert grown == contents(build_index(files, tmp_path / "fresh")) and len(grown["hearst"]) >= 4


def test_a_run_and_its_report_are_no_corpus(cli, pages, tmp_path):
    (tmp_path / "o.yaml").write_text("categories: {city: {seeds: [Lisbon, Porto]}}")
    run = ("run", tmp_path / "o.yaml", "--corpus", pages, "--iterations", 0, "--out", pages / "run")
    cli(*run)
    before = Index.open(pages / "run" / "index").fingerprint
    write_records(pages / "run" / "annotated.jsonl", [SECRET])
    for _ in range(2):
        cli("report", pages / "run", "--out", pages / "report.html")
        cli(*run)
    assert Index.open(pages / "run" / "index").fingerprint == before
    assert json.loads((pages / "run/index/skipped.jsonl").read_text())["reason"] == "a run's report"
