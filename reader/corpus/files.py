"""From what the user typed (files, folders, globs, URLs) to the files of a corpus."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from fsspec import AbstractFileSystem, url_to_fs
from fsspec.implementations.local import LocalFileSystem
from fsspec.utils import tokenize

from ontology.errors import InputError, missing_extra

Location = str | os.PathLike[str]


@dataclass(frozen=True)
class CorpusFile:
    fs: AbstractFileSystem
    path: str
    size: int
    stamp: str  # changes when the file does

    @property
    def location(self) -> str:
        return spelled(self.fs, self.path)


def locate(location: Location) -> tuple[AbstractFileSystem, str]:
    location = os.fspath(location)
    if "://" not in location:
        return LocalFileSystem(), LocalFileSystem._strip_protocol(
            os.path.abspath(os.path.expanduser(location))
        )
    try:
        # Workers write behind this process's back, so a cached listing would be wrong.
        return url_to_fs(location, use_listings_cache=False)
    except (ImportError, ValueError) as error:
        if location.startswith("s3://"):
            raise missing_extra("s3", f"Opening {location}") from error
        raise InputError(f"Cannot open {location}: {error}") from error


def spelled(fs: AbstractFileSystem, path: str) -> str:
    return path if isinstance(fs, LocalFileSystem) else fs.unstrip_protocol(path)


def list_files(corpora: Iterable[Location]) -> list[CorpusFile]:
    """Each file once, sorted. Hidden files and folders inside a given folder are passed over."""
    found = {}
    for corpus in corpora:
        fs, path = locate(corpus)
        matches = {path: fs.info(path)} if fs.exists(path) else fs.glob(path, detail=True)
        if not matches or not os.fspath(corpus):
            raise InputError(f"Nothing is at '{corpus}'. Give a file, a folder, a quoted glob or a URL.")
        for match, info in matches.items():
            for entry in _inside(fs, match) if info["type"] == "directory" else [info]:
                file = CorpusFile(fs, entry["name"], entry["size"] or 0, tokenize(sorted(entry.items())))
                found[file.location] = file
    return [found[location] for location in sorted(found)]


def is_hidden(relative_path: str) -> bool:
    parts = relative_path.split("/")
    return any(part == "__MACOSX" or (part.startswith(".") and part not in (".", "..")) for part in parts)


def _inside(fs: AbstractFileSystem, folder: str) -> list[dict[str, Any]]:
    entries = fs.find(folder, detail=True, on_error="raise")
    return [info for path, info in entries.items() if not is_hidden(path.removeprefix(folder))]
