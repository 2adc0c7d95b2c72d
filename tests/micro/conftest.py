import pytest

from tests.loop.conftest import demo, finished, own_run  # noqa: F401


@pytest.fixture(scope="module")
def micro_reader_training():
    """A run ends with it, as it does for users."""


@pytest.fixture(scope="session")
def kb(finished):  # noqa: F811
    return finished(3, "default")
