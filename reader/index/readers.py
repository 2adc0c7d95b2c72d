"""A reader keeps the tables that it opened. What an update replaced goes when its last reader has left."""

import os
import weakref
from contextlib import suppress
from typing import Any

from ontology.errors import InputError
from reader.index.claim import claimed
from reader.index.folder import Folder
from reader.index.layout import Layout

_SHARDS = "shards.json"


def hold(layout: Layout, tables: str, reader: object) -> None:
    """For as long as `reader` lives. It takes no right to write, and a killed reader holds nothing."""
    if _can_lock(layout.root):
        with suppress(OSError):
            descriptor = _lock(layout.tables / tables, shared=True)
            weakref.finalize(reader, _release, layout, tables, descriptor)


def retire(layout: Layout, manifest: dict[str, Any], successor: str) -> None:
    """Note the shards that go with the manifest's tables, before `successor` replaces those."""
    (layout.tables / successor).remove(_SHARDS)
    if manifest.get("tables", successor) != successor and layout.tables.has(manifest["tables"]):
        (layout.tables / manifest["tables"]).write_json(_SHARDS, manifest["shards"])


def sweep(layout: Layout, manifest: dict[str, Any], replaced: str | None = None) -> None:
    """Remove the tables and shards that neither the manifest nor a reader needs.

    Where there are no locks to show readers, the tables that were just `replaced` stay until the next update.
    """
    shards = set(manifest["shards"])
    for key in set(layout.tables.names()) - {manifest["tables"]}:
        folder = layout.tables / key
        if folder.has(_SHARDS) and (_is_held(folder) if _can_lock(folder) else key == replaced):
            shards.update(folder.read_json(_SHARDS))
        else:
            layout.tables.remove(key)
    layout.shards.keep_only(shards)


def _release(layout: Layout, tables: str, descriptor: int) -> None:
    os.close(descriptor)
    with suppress(InputError, OSError):  # a writer that is at work sweeps when it ends
        if (layout.tables / tables).has(_SHARDS):
            with claimed(layout):
                if "tables" in (manifest := layout.read_manifest() or {}):
                    sweep(layout, manifest)


def _can_lock(folder: Folder) -> bool:
    return folder.is_local and os.name == "posix"


def _is_held(folder: Folder) -> bool:
    try:
        os.close(_lock(folder, shared=False))
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


def _lock(folder: Folder, shared: bool) -> int:
    import fcntl  # not on Windows

    descriptor = os.open(folder.path, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_SH if shared else fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        os.close(descriptor)
        raise
    return descriptor
