"""From what the user typed (files, folders, globs, URLs) to the files of a corpus."""

import glob
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from posixpath import basename
from typing import Any

from fsspec import AbstractFileSystem, url_to_fs
from fsspec.implementations.local import LocalFileSystem, make_path_posix
from fsspec.utils import tokenize

from ontology.errors import InputError, missing_extra
from reader.output.inputs import RUN_FILE, RUN_LOCK
from reader.output.paths import fixed_part

Location = str | os.PathLike[str]

# What the local, S3, Google, Azure and HTTP file systems tell of a file's version.
_VERSION_MARKS = ("mtime", "created", "ETag", "etag", "LastModified", "Last-Modified", "modify")


@dataclass(frozen=True)
class CorpusFile:
    fs: AbstractFileSystem
    path: str
    size: int
    stamp: str  # changes when the file does
    is_regular: bool

    @property
    def location(self) -> str:
        return spelled(self.fs, self.path)


def locate(location: Location) -> tuple[AbstractFileSystem, str]:
    location = os.fspath(location)
    if "://" not in location:
        return LocalFileSystem(), make_path_posix(os.path.abspath(os.path.expanduser(location)))
    try:
        # Workers write behind this process's back, so a cached listing would be wrong.
        fs, path = url_to_fs(location, use_listings_cache=False)
        with suppress(FileNotFoundError):
            fs.info(path)
    except Exception as error:  # Each file system has errors of its own, for credentials and connections.
        if isinstance(error, ImportError) and location.startswith("s3://"):
            raise missing_extra("s3", f"Opening {location}") from error
        raise InputError(
            f"Cannot open {location}: {error}. Check the address and your access to it."
        ) from error
    return fs, path


def spelled(fs: AbstractFileSystem, path: str) -> str:
    return path if isinstance(fs, LocalFileSystem) else fs.unstrip_protocol(path)


def list_files(corpora: Iterable[Location]) -> list[CorpusFile]:
    """Each file once, sorted within each corpus. Runs, and what is hidden in a folder, are passed over."""
    found = {}
    seen: set[str] = set()
    for corpus in corpora:
        fs, path = locate(lasting_name(corpus))
        matches = {path: fs.info(path)} if fs.exists(path) else _matches(fs, path)
        if not matches or not os.fspath(corpus):
            raise InputError(f"Nothing is at '{corpus}'. Give a file, a folder, a quoted glob or a URL.")
        for _, match in sorted(matches.items()):
            for entry in _files_at(fs, match, seen):
                stamp = tokenize(entry["size"], *map(entry.get, _VERSION_MARKS))
                file = CorpusFile(fs, entry["name"], entry["size"] or 0, stamp, entry["type"] == "file")
                found[file.location] = file
    return [*found.values()]


def lasting_name(corpus: Location) -> str:
    """The corpus as an absolute path, glob or URL. Wildcards in the working folder's name are escaped."""
    typed = os.path.expanduser(corpus)
    if "://" in typed or os.path.isabs(typed) or os.path.lexists(typed):
        return spelled(*locate(typed))
    return make_path_posix(os.path.normpath(os.path.join(glob.escape(os.getcwd()), typed)))


def _matches(fs: AbstractFileSystem, pattern: str) -> dict[str, dict[str, Any]]:
    """As in a shell, a wildcard passes over what is hidden."""
    if any("**" in part and part != "**" for part in pattern.split("/")):
        raise InputError(f"In '{pattern}', ** must stand alone between slashes, as in pages/**/*.txt.")
    if isinstance(fs, LocalFileSystem):
        return {path: fs.info(path) for path in map(make_path_posix, glob.glob(pattern, recursive=True))}
    start = fixed_part(pattern)
    return {
        path: own
        for path, own in fs.glob(pattern, detail=True).items()
        if not is_hidden(path.removeprefix(start))
    }


def is_hidden(relative_path: str) -> bool:
    parts = relative_path.split("/")
    return any(part == "__MACOSX" or (part.startswith(".") and part not in (".", "..")) for part in parts)


def _files_at(fs: AbstractFileSystem, entry: dict[str, Any], seen: set[str]) -> Iterator[dict[str, Any]]:
    path = entry["name"]
    real_path = os.path.realpath(path) if isinstance(fs, LocalFileSystem) else spelled(fs, path)
    if real_path in seen:
        return
    seen.add(real_path)
    if entry.get("islink") and os.path.exists(path):
        entry = fs.info(real_path) | {"name": path}
    if entry["type"] == "directory":
        entries = sorted(fs.ls(path, detail=True), key=lambda inner: inner["name"])
        if any(basename(inner["name"]) in (RUN_FILE, RUN_LOCK) for inner in entries):
            return
        for inner in entries:
            if not is_hidden(inner["name"].removeprefix(path)):
                yield from _files_at(fs, inner, seen)
    else:
        yield entry
