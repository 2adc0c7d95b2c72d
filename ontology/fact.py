"""One fact. It stands apart from the tables of facts so that quick commands need not load Polars."""

from typing import NamedTuple


class Fact(NamedTuple):
    predicate: str
    subject: str
    object: str = ""

    def __str__(self) -> str:
        return f"{self.predicate}({', '.join(filter(None, self[1:]))})"
