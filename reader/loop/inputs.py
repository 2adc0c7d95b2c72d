"""The index of a run: one that exists, or one built inside the run's folder."""

from collections.abc import Callable, Sequence
from pathlib import Path

from ontology.errors import InputError
from reader.index.store import Index
from reader.kb.store import Store


def index_for(
    out: str | Path,
    index: str | Path | None,
    corpus: Sequence[str | Path] | None,
    progress: Callable[[str, int, int], None] | None = None,
) -> Index:
    if index is not None and not corpus:
        return Index.open(index)
    if index is not None or not corpus:
        raise InputError(
            "Give either an index (--index) or a corpus to index first (--corpus), and not both."
        )
    from reader.index.build import build_index

    Store.check_folder(out)
    return build_index(corpus, Path(out) / "index", progress=progress)
