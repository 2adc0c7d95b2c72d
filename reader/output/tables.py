"""Tables as TSV, CSV and JSON."""

import csv
import io
import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from ontology.files import suffix_of

if TYPE_CHECKING:
    import polars as pl

# A spreadsheet runs a cell that starts like this as a formula; a leading apostrophe makes it text.
_FORMULA = r"'*\s*[=+\-@]"


def guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and re.match(_FORMULA, cell) else cell


def unguarded(cell: str) -> str:
    return re.sub(f"^'(?={_FORMULA})", "", cell)


def delimited(header: Iterable[str], rows: Iterable[Iterable[object]], spreadsheet: bool) -> bytes:
    """Exact TSV, or CSV that is safe to open in a spreadsheet."""
    text = io.StringIO()
    writer = csv.writer(text) if spreadsheet else csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerow(header)
    writer.writerows((map(guarded, row) for row in rows) if spreadsheet else rows)
    # Excel reads a CSV file as UTF-8 only if it starts with a byte order mark.
    return text.getvalue().encode("utf-8-sig" if spreadsheet else "utf-8")


def table_bytes(table: "pl.DataFrame", out: Path) -> bytes:
    import polars as pl  # slow to load, and `delimited` needs none

    if suffix_of(out) == ".json":
        return (json.dumps(table.to_dicts(), indent=2, ensure_ascii=False) + "\n").encode()
    flat = table.with_columns(pl.col(pl.List(pl.String)).list.join("; "))
    return delimited(table.columns, flat.iter_rows(), suffix_of(out) == ".csv")
