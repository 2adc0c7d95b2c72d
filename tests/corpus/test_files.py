import functools
import http.server
import os
import threading

import fsspec
import pytest

from ontology.errors import InputError
from reader.corpus.files import list_files
from reader.corpus.reading import read_file
from tests.corpus.samples import read, reasons


@pytest.fixture
def site(tmp_path):
    for name in "a.html", "b.txt", "deep/c.html", "[2020]/d.html", ".git/config", "deep/.DS_Store":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("Words.")
    return tmp_path


def names(site, *corpora):
    return [file.location.removeprefix(f"{site}/") for file in list_files(corpora)]


def test_a_folder_gives_its_files_but_not_the_hidden_ones(site):
    assert names(site, site) == ["[2020]/d.html", "a.html", "b.txt", "deep/c.html"]


def test_globs_and_overlaps(site):
    assert names(site, site / "*.html", site / "de*", site / "a.html") == ["a.html", "deep/c.html"]
    assert names(site, site / "[2020]") == ["[2020]/d.html"]


def test_links_to_files_and_folders_are_followed_once(site, tmp_path_factory):
    corpus = tmp_path_factory.mktemp("links")
    (corpus / "file.html").symlink_to(site / "a.html")
    (corpus / "folder").symlink_to(site / "deep")
    (corpus / "loop").symlink_to(corpus)
    assert names(corpus, corpus) == ["file.html", "folder/c.html"]


def test_a_stamp_changes_with_the_file(site):
    (before,) = list_files([site / "a.html"])
    assert list_files([site])[1].stamp == before.stamp
    (site / "a.html").write_text("Other words.")
    assert list_files([site / "a.html"])[0].stamp != before.stamp


def test_urls():
    fsspec.filesystem("memory").pipe("/listed/a.txt", b"Words.")
    (file,) = list_files(["memory://listed"])
    assert [document.body for document in read_file(file)] == ["Words."]


@pytest.mark.parametrize("corpus", ["missing", "missing/*.html", "", "nosuchprotocol://a"])
def test_a_place_without_files_is_an_error(corpus):
    with pytest.raises(InputError):
        list_files([corpus])


def test_pipes_and_broken_links_are_reported_without_waiting(tmp_path):
    os.mkfifo(tmp_path / "pipe.txt")
    (tmp_path / "link.txt").symlink_to(tmp_path / "gone")
    assert reasons(read(tmp_path)) == ["not a file"] * 2


def test_a_file_on_a_web_server(site):
    pytest.importorskip("aiohttp")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=site)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/b.txt"
        documents = read(url)
        server.shutdown()
    assert [(document.url, document.body) for document in documents] == [(url, "Words.")]
