import pytest

from tests.search.servers import Site


@pytest.fixture(autouse=True)
def alone(monkeypatch, tmp_path):
    """No proxy, no cache of the user's, and short waits."""
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr("reader.syphon.populate.user_cache_path", lambda name: tmp_path / "cache")
    monkeypatch.setattr("reader.search.client.BACK_OFF", 0.01)


@pytest.fixture
def site():
    yield (own := Site())
    own.close()


@pytest.fixture
def other_host():
    yield (own := Site("127.0.0.2"))
    own.close()
