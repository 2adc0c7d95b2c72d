"""A real Dask cluster and a real S3 server, both on the loopback interface only."""

import json
import os
import subprocess
import sys
import time
from types import SimpleNamespace

import fsspec
import pytest

import macroreader
from macroreader import annotate
from ontology.errors import InputError
from ontology.yaml_format import from_yaml
from reader.index import claim
from reader.index.build import build_index
from reader.index.folder import Folder
from reader.index.layout import Layout
from reader.index.workers import Workers
from tests.index.corpora import contents, write_corpus
from tests.index.killing import ROOT
from tests.loop.conftest import demo, finished  # noqa: F401
from tests.loop.helpers import exported, learned
from tests.loop.test_continuing import ONTOLOGY
from tests.micro.conftest import micro_reader_training  # noqa: F401

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.usefixtures("small_shards")


@pytest.fixture(scope="module")
def s3():
    """A bucket's address. The settings are in the environment, where the workers find them too."""
    pytest.importorskip("s3fs")
    server = pytest.importorskip("moto.server").ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("AWS_", "FSSPEC_"))]:
            patch.delenv(name)
        server.start()
        settings = {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{server.get_host_and_port()[1]}",
            "AWS_ACCESS_KEY_ID": "dummy",
            "AWS_SECRET_ACCESS_KEY": "dummy",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_CONFIG_FILE": os.devnull,
            "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
            "no_proxy": "127.0.0.1",
        }
        for name, value in settings.items():
            patch.setenv(name, value)
        fsspec.filesystem("s3").mkdir("bucket")
        yield "s3://bucket"
        server.stop()


@pytest.fixture(scope="module")
def cluster(s3, tmp_path_factory):
    """A scheduler's address, and a function that starts one more worker."""
    folder, processes = tmp_path_factory.mktemp("dask"), []
    address_file = folder / "scheduler.json"

    def dask(*arguments):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *arguments, *local, "--scheduler-file", str(address_file)]
        processes.append(subprocess.Popen(command, cwd=ROOT, stderr=subprocess.DEVNULL))
        return processes[-1]

    def worker():
        return dask("worker", "--nthreads", "1", "--no-nanny", "--local-directory", str(folder))

    try:
        dask("scheduler", "--port", "0")
        worker()
        deadline = time.monotonic() + 60
        while not (address_file.exists() and address_file.read_text()) and time.monotonic() < deadline:
            time.sleep(0.1)
        yield json.loads(address_file.read_text())["address"], worker
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_two_workers_of_which_one_is_killed_midway(cluster, corpus, expected, tmp_path):
    address, start_worker = cluster
    doomed = start_worker()
    with distributed.Client(address) as client:
        client.wait_for_workers(2, timeout=60)

    def kill_midway(stage, done, total):
        if stage == "Tagging" and done == total // 2:
            doomed.kill()

    assert contents(build_index([corpus], tmp_path, scheduler=address, progress=kill_midway)) == expected
    assert doomed.poll() is not None


def test_a_run_on_two_workers_of_which_one_is_killed_midway(cluster, tmp_path, monkeypatch):
    address, start_worker = cluster
    doomed = start_worker()
    ontology = from_yaml(ONTOLOGY)
    path = build_index([write_corpus(tmp_path / "pages", files=2, documents=20)], tmp_path / "index").path
    stream, results = Workers.stream, []

    def kill_midway(*arguments):
        for result in stream(*arguments):
            results.append(result)
            if len(results) == 10:
                doomed.kill()
            yield result

    here = macroreader.run(ontology, path, tmp_path / "here", iterations=1)
    with distributed.Client(address) as client:
        client.wait_for_workers(2, timeout=60)
        monkeypatch.setattr(Workers, "stream", kill_midway)
        with distributed.get_task_stream(client) as tasks:
            there = macroreader.run(ontology, path, tmp_path / "there", iterations=1, scheduler=address)
    assert doomed.poll() is not None and len({task["worker"] for task in tasks.data}) == 2
    assert learned(here) and exported(there) == exported(here)
    assert there.annotate("The mayor of Graz spoke.") == here.annotate("The mayor of Graz spoke.")


def test_from_s3_to_s3_on_the_cluster(cluster, s3, corpus, expected, monkeypatch):
    monkeypatch.setattr("reader.index.batches.SHARD_BYTES", 45_000)
    fsspec.filesystem("s3").put(str(corpus), f"{s3}/corpus", recursive=True)
    index = build_index([f"{s3}/corpus"], f"{s3}/index", scheduler=cluster[0])
    assert contents(index) == expected
    assert index.quote([0])["text"].to_list() == [expected["documents"][0][2]]
    assert build_index([f"{s3}/corpus/*.jsonl"], f"{s3}/index").summary["files_read"] == 0


def test_on_s3_a_living_writer_keeps_others_out_and_a_dead_one_does_not(s3, monkeypatch):
    monkeypatch.setattr(claim, "HEARTBEAT_SECONDS", 0.5)
    layout = Layout(Folder.at(f"{s3}/contested"))
    layout.root.write_json(".lock", "left by a writer that was killed")
    with claim.claimed(layout), pytest.raises(InputError, match="Another process"), claim.claimed(layout):
        pass
    assert layout.root.names() == ["manifest.json"]


def test_on_s3_of_two_writers_that_start_together_one_goes_on(s3, monkeypatch):
    layout = Layout(Folder.at(f"{s3}/raced"))
    monkeypatch.setattr(
        claim, "time", SimpleNamespace(sleep=lambda _: layout.root.write_json(".lock", "other"))
    )
    with pytest.raises(InputError, match="Another process"), claim.claimed(layout):
        pass
    assert layout.root.read_json(".lock") == "other"


def test_annotating_on_the_cluster_gives_what_it_does_here(cluster, demo, finished, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.setattr("reader.annotation.batches.BATCH_CHARACTERS", 300_000)
    for name, scheduler in (("here", None), ("there", cluster[0])):
        annotate(finished(1, "default").folder, demo.files.corpus, tmp_path / name, scheduler=scheduler)
    assert (tmp_path / "here").read_bytes() == (tmp_path / "there").read_bytes()
