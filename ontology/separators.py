"""Which separator a CSV or TSV file uses."""

import csv

SEPARATORS = "\t,;|"


def splits(line: str) -> dict[str, list[str]]:
    """The line's cells by each separator, the one that gives the most first."""
    cells = {
        separator: next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
        for separator in SEPARATORS
    }
    return dict(sorted(cells.items(), key=lambda split: -len(split[1])))
