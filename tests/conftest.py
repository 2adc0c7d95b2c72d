import gc
import sys

import pytest

from reader.cli.app import main


def pytest_collection_finish():
    gc.freeze()  # the collector would otherwise walk through all the libraries again and again


def pytest_make_parametrize_id(val, argname):
    # Compressed bytes hold the time, and parallel workers must give each test the same name.
    return argname if isinstance(val, bytes) else None


@pytest.fixture(scope="module", autouse=True)
def micro_reader_training():
    """It takes as long as two iterations, so it waits until a test annotates."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("reader.loop.run.train_micro_reader", lambda *arguments: None)
        yield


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
