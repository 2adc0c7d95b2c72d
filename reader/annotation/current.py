"""A run's micro-reader, kept open for as long as the run stays as it is."""

from contextlib import closing
from functools import lru_cache
from pathlib import Path

from reader.kb.store import Store
from reader.loop.micro_reader import open_micro_reader
from reader.micro.reader import MicroReader


def current_reader(run: str | Path) -> MicroReader:
    with closing(Store.open(run)) as store:
        # A file's time is too coarse to show every change.
        changes = store.value("SELECT count(*) + total(undone) FROM verdicts"), store.last_iteration
        return _opened(store.folder.resolve(), (store.path.stat().st_mtime_ns, changes))


@lru_cache(maxsize=2)
def _opened(run: Path, version: object) -> MicroReader:
    with closing(Store.open(run)) as store:
        return open_micro_reader(store)
