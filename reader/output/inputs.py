"""Tells runs and indexes from other folders, and knows the files that they were made from."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

RUN_FILE, RUN_LOCK, RUN_INDEX = "kb.sqlite", "kb.lock", "index"
INDEX_FORMAT, MANIFEST, RECEIPTS = "macroreader index", "manifest.json", "receipts"


def is_input(target: Path, inputs: list[Path]) -> bool:
    """Whether it is among the `inputs`, or belongs to a run or an index that is or that holds it."""
    if target.name.startswith((RUN_FILE, RUN_LOCK)) or any(map(_manifest, target.parents)):
        return True
    runs = [folder for folder in (*inputs, *target.parents) if os.path.isfile(folder / RUN_FILE)]
    own = [path for path in inputs if path not in runs] + [run / RUN_INDEX for run in runs]
    if any(target.is_relative_to(path) for path in own):
        return True
    if not target.is_file():
        return False
    if runs and target.suffix.lower() in (".yaml", ".yml") and target.stat().st_size:
        return True  # release 0.1.0 did not note where a run's ontology lay
    recorded = {path for run in runs for path in _inputs_of_run(run)}
    corpora = (path for index in (*own, *recorded) for path in _inputs_of_index(index))
    return any(_is_same(target, path) for path in (*recorded, *corpora))


def _is_same(target: Path, path: Path) -> bool:
    return os.path.exists(path) and target.samefile(path)


def _inputs_of_run(run: Path) -> Iterator[Path]:
    meta = {}
    address = f"{(run / RUN_FILE).as_uri()}?mode=ro"
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(address, uri=True)) as connection:
        rows = connection.execute("SELECT key, value FROM meta WHERE key IN ('folder', 'index', 'files')")
        meta = {key: json.loads(value) for key, value in rows}
    return _wherever_moved(filter(None, [meta.get("index"), *meta.get("files", ())]), meta.get("folder"), run)


def _inputs_of_index(index: Path) -> Iterator[Path]:
    """The files that were named, and those that gave documents."""
    if not (manifest := _manifest(index)):
        return iter(())
    locations = list(manifest.get("corpora", ()))
    for path in (index / RECEIPTS).glob("*.json"):
        locations += [receipt["location"] for receipt in _json_object(path).values() if receipt["parts"]]
    return _wherever_moved(locations, manifest.get("folder"), index)


def _wherever_moved(locations: Iterable[str], earlier: str | None, folder: Path) -> Iterator[Path]:
    """Inputs may have been moved or copied along with a folder that was at `earlier`."""
    for location in locations:
        yield Path(location)
        if earlier and earlier != str(folder):
            yield folder / os.path.relpath(location, earlier)


def _manifest(folder: Path) -> dict[str, Any]:
    manifest = _json_object(folder / MANIFEST)
    return manifest if manifest.get("format") == INDEX_FORMAT else {}


def _json_object(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    return content if isinstance(content, dict) else {}
