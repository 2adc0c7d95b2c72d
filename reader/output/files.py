"""Writing a command's result to the file that --out names."""

import os
from collections.abc import Iterable
from pathlib import Path

from ontology.errors import InputError

RUN_FILE, RUN_LOCK = "kb.sqlite", "kb.lock"


def check_out(out: Path, inputs: Iterable[str | Path | None] = ()) -> None:
    """Refuse a folder, a run's own files, an input file, and anything inside an input folder."""
    if out.is_dir():
        raise InputError(f"{out} is a folder. Give the name of a file to write.")
    target = out.resolve()
    if target.name.startswith((RUN_FILE, RUN_LOCK)) or any(
        target.is_relative_to(Path(path).resolve()) for path in inputs if path
    ):
        raise InputError(f"Writing {out} would overwrite an input or a part of a run. Choose another file.")


def write_out(out: Path, content: bytes | Iterable[bytes], inputs: Iterable[str | Path | None] = ()) -> None:
    """The file appears whole or not at all; an earlier one survives a failure."""
    check_out(out, inputs)
    parts = [content] if isinstance(content, bytes) else content
    if out.exists() and not out.is_file():  # a pipe or a device
        _write(out, parts)
        return
    target = out.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        _write(draft, parts)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _write(path: Path, parts: Iterable[bytes]) -> None:
    with path.open("wb") as file:
        file.writelines(parts)
