import pytest

from reader.index import batches
from reader.index.build import build_index
from tests.index.corpora import contents, write_corpus, write_records


@pytest.fixture
def small_shards(monkeypatch):
    monkeypatch.setattr(batches, "SHARD_BYTES", 12_000)


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("corpus"))


@pytest.fixture(scope="session")
def expected(corpus, tmp_path_factory):
    """The corpus's tables, from one shard built in this process."""
    return contents(build_index([corpus], tmp_path_factory.mktemp("index")))


@pytest.fixture
def index_of(tmp_path):
    """Indexes texts, or whole records."""

    def build(*documents):
        rows = [{"text": row} if isinstance(row, str) else row for row in documents]
        rows = [{"url": f"page-{number}"} | row for number, row in enumerate(rows)]
        return build_index([write_records(tmp_path / "pages.jsonl", rows)], tmp_path / "index")

    return build
