"""Writing a file whole and for good, and never over an input."""

import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from ontology.errors import InputError
from reader.output.inputs import is_input

UNFINISHED = ".macroreader-draft"


def check_out(out: Path, inputs: Iterable[str | Path | None] = ()) -> None:
    """Refuse a folder and any input. A run or an index among `inputs` stands for its own inputs too."""
    if out.is_dir():
        raise InputError(f"{out} is a folder. Give the name of a file to write.")
    if is_input(out.resolve(), [Path(path).resolve() for path in inputs if path]):
        raise InputError(
            f"Writing {out} would overwrite an input, or a part of a run or an index. Choose another file."
        )
    if out.is_file() and not os.access(out, os.W_OK):
        raise InputError(f"{out} is write-protected. Choose another file.")


def write_out(out: Path, content: bytes | Iterable[bytes], inputs: Iterable[str | Path | None] = ()) -> None:
    check_out(out, inputs)
    is_stream = out.exists() and not out.is_file()  # a pipe or a device
    with out.open("wb") if is_stream else replacing(out.resolve()) as file:
        file.writelines([content] if isinstance(content, bytes) else content)


def write_new(out: Path, text: str, inputs: Iterable[str | Path | None] = ()) -> None:
    """People edit their ontologies by hand, so one that differs is never replaced."""
    if out.is_file() and (content := out.read_bytes()):
        if content != text.encode():
            raise InputError(f"{out} already exists. Remove it, or name another file with --out.")
    else:
        write_out(out, text.encode(), inputs)


@contextmanager
def replacing(path: Path, lasting: bool = True) -> Iterator[IO[bytes]]:
    """The file appears whole or not at all, with the mode of the one it replaces.

    A `lasting` one is on the disk by the end, so that it survives a power cut.
    """
    changed = [path.parent, *(folder.parent for folder in path.parents if not folder.exists())]
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}{UNFINISHED}")
    try:
        with draft.open("wb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            yield file
            if lasting:
                file.flush()
                os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)
    for folder in changed if lasting else ():
        sync_folder(folder)


def sync_folder(folder: Path) -> None:
    """A new name is on the disk only when its folder is. Windows cannot open a folder, and needs no help."""
    if os.name == "posix" and os.access(folder, os.R_OK):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
