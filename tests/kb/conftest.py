import pytest

from reader.knowledge_base import KnowledgeBase
from tests.kb.sample import run, sample_bytes, view  # noqa: F401


@pytest.fixture
def kb(run):  # noqa: F811
    with KnowledgeBase(run) as knowledge_base:
        yield knowledge_base
