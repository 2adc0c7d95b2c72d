import sys

import pytest

from reader.cli.app import main
from reader.knowledge_base import KnowledgeBase
from tests.kb.sample import run, sample_bytes, view  # noqa: F401


@pytest.fixture
def kb(run):  # noqa: F811
    with KnowledgeBase(run) as knowledge_base:
        yield knowledge_base


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs the command and returns its output: standard output, or standard error if it is to fail."""

    def invoke(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["macroreader", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        captured = capsys.readouterr()
        assert stop.value.code == status, captured.err
        invoke.errors = captured.err
        return captured.err if status else captured.out

    return invoke
