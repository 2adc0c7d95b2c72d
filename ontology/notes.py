"""The index as the sources see it. docs/index-format.md describes its tables."""

from collections.abc import Callable, Iterator, Sequence
from typing import Protocol, TypeVar

import polars as pl

# A place is a document's number in its high half and a passage's in its low half. Passage 0 is the title.
DOCUMENT_SHIFT = 32
DOCUMENT_OF_PLACE = (pl.col.place // 2**DOCUMENT_SHIFT).cast(pl.UInt32)
TITLE_OF_DOCUMENT = pl.col.document.cast(pl.UInt64) * 2**DOCUMENT_SHIFT

Result = TypeVar("Result")


class Notes(Protocol):
    corpora: list[str]

    def table(self, name: str) -> pl.LazyFrame: ...

    def parts(self, name: str, task: Callable[[pl.LazyFrame], Result]) -> Iterator[Result]:
        """The task's result for each part of a table. Tables in the order of documents are cut alike."""

    def quote(self, places: pl.Series) -> pl.DataFrame: ...

    def pages(self, places: pl.Series) -> Iterator[pl.DataFrame]: ...

    def find(self, spellings: Sequence[str]) -> list[str]: ...
