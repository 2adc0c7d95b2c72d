"""The index of a run: one that exists, or one built inside the run's folder."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from ontology.errors import InputError
from reader.index.store import Index
from reader.kb.store import Store
from reader.output.inputs import RUN_FILE, RUN_INDEX


def index_for(
    out: str | Path,
    index: str | Path | None,
    corpus: Sequence[str | Path] | None = None,
    progress: Callable[[str, int, int], None] | None = None,
    *,
    text_field: str | None = None,
    force: bool = False,
    scheduler: str | None = None,
) -> tuple[Index, bool]:
    """The index, and whether it was just brought up to date. With no index or corpus, it is the run's own."""
    if index is not None and corpus:
        raise InputError(
            "Give either an index (--index) or a corpus to index first (--corpus), and not both."
        )
    if index is not None:
        return Index.open(index), False
    Store.check_folder(out)
    own = Path(out) / RUN_INDEX
    with ExitStack() as stack:
        if (Path(out) / RUN_FILE).exists():
            store = stack.enter_context(closing(Store.create(out)))
            stack.enter_context(store.writing())
            if not corpus and (path := store.index_path):
                earlier = Index.open(path)
                if path != str(own) or not earlier.corpora:
                    return earlier, False
                corpus = earlier.corpora
                del earlier  # or it would keep its tables
        if not corpus:
            raise InputError("Give either an index (--index) or a corpus to index first (--corpus).")
        from reader.index.build import build_index

        return build_index(
            corpus, own, text_field=text_field, force=force, scheduler=scheduler, progress=progress
        ), True
