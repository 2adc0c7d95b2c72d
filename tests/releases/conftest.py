import tarfile

import pytest


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def stored(request):
    """Unpacks what the test module's RELEASE wrote."""
    with tarfile.open(request.module.RELEASE / "stored.tar.xz") as archive:
        archive.extractall(filter="data")
