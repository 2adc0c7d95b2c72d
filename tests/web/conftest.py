from tests.kb.sample import run, sample_bytes, view  # noqa: F401
