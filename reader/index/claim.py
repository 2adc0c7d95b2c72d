"""Takes an index folder for one writer, and only if it is empty or already an index."""

import os
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from ontology.errors import InputError
from reader.index.folder import Folder
from reader.index.layout import Layout
from reader.output.files import UNFINISHED

_LOCK = ".lock"
HEARTBEAT_SECONDS = 2.0


@contextmanager
def claimed(layout: Layout) -> Iterator[None]:
    root = layout.root
    foreign = [name for name in root.names() if name != _LOCK and not name.endswith(UNFINISHED)]
    if root.fs.isfile(root.path) or (foreign and layout.read_manifest() is None):
        raise InputError(f"{root} holds something other than an index. Give --out a new or empty folder.")
    with _file_lock(root) if root.is_local else _lease(root):
        if not layout.read_manifest():
            layout.write_manifest()
        yield


@contextmanager
def _file_lock(root: Folder) -> Iterator[None]:
    os.makedirs(root.path, exist_ok=True)
    try:
        lock = FileLock(root.file(_LOCK)).acquire(blocking=False)
    except Timeout:
        raise _busy(root) from None
    with lock:
        for draft in Path(root.path).rglob(f"*{UNFINISHED}"):
            draft.unlink(missing_ok=True)
        yield


@contextmanager
def _lease(root: Folder) -> Iterator[None]:
    """Object stores have no locks. A living writer keeps changing a file; a dead one's stays the same."""
    with suppress(FileNotFoundError):
        before = root.read_json(_LOCK)
        time.sleep(3 * HEARTBEAT_SECONDS)
        if root.read_json(_LOCK) != before:
            raise _busy(root)
    # Of two that start together, the later one's mark stays.
    root.write_json(_LOCK, mark := uuid.uuid4().hex)
    time.sleep(HEARTBEAT_SECONDS / 2)
    if root.read_json(_LOCK) != mark:
        raise _busy(root)
    finished = threading.Event()

    def beat() -> None:
        while not finished.wait(HEARTBEAT_SECONDS):
            root.write_json(_LOCK, uuid.uuid4().hex)

    heart = threading.Thread(target=beat, daemon=True)
    heart.start()
    try:
        yield
    finally:
        finished.set()
        heart.join()
        root.remove(_LOCK)


def _busy(root: Folder) -> InputError:
    return InputError(f"Another process is writing to {root}. Wait for it to end, or give another --out.")
