"""Each finished folder of tables lists its files' sizes and hashes, so that damage never goes unseen."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl
import pyarrow as pa
from xxhash import xxh3_64_hexdigest

from ontology.errors import InputError
from reader.index.folder import Folder

CHECKSUMS = "checksums.json"


def finish(folder: Folder) -> None:
    folder.write_json(CHECKSUMS, {name: _checksum(folder, name) for name in _tables(folder)})


def is_sound(folder: Folder) -> bool:
    """Whether it was finished, and still is as it was then."""
    listed = _listed(folder)
    if not listed or sorted(listed) != _tables(folder):
        return False
    return all(_agree(own, _checksum(folder, name)) for name, own in listed.items())


@dataclass(frozen=True)
class CheckedFolder(Folder):
    """Checks each file when it is first read."""

    def reading(self, name: str) -> Any:
        self._check(name)
        return super().reading(name)

    def scan_table(self, name: str) -> pl.LazyFrame:
        self._check(f"{name}.parquet")
        return super().scan_table(name)

    @cached_property
    def _checked(self) -> set[str]:
        return set()

    def _check(self, name: str) -> None:
        if name in self._checked:
            return
        plain = Folder(self.fs, self.path)
        try:
            if listed := _listed(plain):
                is_whole = _agree(listed.get(name), _checksum(plain, name))
            else:  # release 0.1.0 wrote none
                is_whole = plain.read_arrow(name.removesuffix(".parquet")).validate(full=True) is None
        except (OSError, pa.ArrowException):
            is_whole = False
        if not is_whole:
            raise InputError(
                f"The index is damaged: {self}/{name} is missing or has changed. "
                "Run the same `macroreader index` command again, which repairs it."
            )
        self._checked.add(name)


def _listed(folder: Folder) -> dict[str, Any]:
    try:
        listed = folder.read_json(CHECKSUMS)
    except (FileNotFoundError, ValueError):
        return {}
    return listed if isinstance(listed, dict) else {}


def _tables(folder: Folder) -> list[str]:
    return [name for name in folder.names() if name.endswith(".parquet")]


def _checksum(folder: Folder, name: str) -> list[Any]:
    """The size and, of a local file, the hash. To hash one in an object store would be to download it."""
    size = folder.fs.size(folder.file(name))
    if not (folder.is_local and size):
        return [size]
    with folder.reading(name) as file:
        return [size, xxh3_64_hexdigest(file.read_buffer())]


def _agree(listed: Any, found: list[Any]) -> bool:
    """An index may have been copied to or from an object store, so either may lack the hash."""
    if not isinstance(listed, list) or not listed:
        return False
    return listed[: len(found)] == found[: len(listed)]
