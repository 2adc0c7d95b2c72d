"""Files of rules and of inferred facts."""

import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import polars as pl

from ontology.errors import InputError
from ontology.files import read_text, suffix_of, tidy
from ontology.mistakes import raise_together
from ontology.tabular import read_table
from reader.mining.triples import probabilities
from reader.output.files import check_out
from reader.output.tables import unguarded
from rules.clauses import Rule, parse_clause

TABLE_SUFFIXES = (".tsv", ".csv", ".json")
PROLOG_SUFFIXES = (".pl", ".pro", ".prolog")
_SCORE_COLUMNS = ("smoothed_confidence", "pca_confidence", "confidence")  # the first that is there counts
_SCORED_LINE = re.compile(r"(?:([-+]?[\d.,]+%?)(?:\s*::\s*|\s+))?(.*)")


def check_destination(out: Path, suffixes: Sequence[str], inputs: Iterable[str | Path | None]) -> None:
    check_out(out, inputs)
    if out.suffix.lower() not in suffixes:
        raise InputError(f"The suffix of {out} chooses its format. Use one of: {', '.join(suffixes)}.")


def read_rules(path: Path) -> list[Rule]:
    """A table that `mine` wrote, or text with a rule a line, each after an optional confidence."""
    suffix = suffix_of(path)
    if suffix in PROLOG_SUFFIXES:
        raise InputError(
            f"{path}: Prolog is for export only. Give the rules as TSV, CSV, JSON or a .txt file."
        )
    if suffix in (".tsv", ".csv"):
        scores = [*_SCORE_COLUMNS[:-1], "confidence|std_confidence|score|probability"]
        table = read_table(path, ["rule|clause"], scores, decisive=["confidence"])
        score = pl.coalesce(*(pl.col(name).replace("", None) for name in _SCORE_COLUMNS), pl.lit(""))
        rows = table.select("line", score.alias("score"), "rule").rows()
    else:
        rows = _json_rows(path) if suffix == ".json" else _text_rows(path)
    table = pl.DataFrame(rows, {"line": pl.Int64, "score": pl.String, "rule": pl.String}, orient="row")
    rules, mistakes = [], []
    for (line, _, text), number in zip(rows, probabilities(table, "score", path), strict=True):
        try:
            rules.append(Rule(parse_clause(unguarded(text)), number))
        except InputError as error:
            mistakes.append(f"{'rule' if suffix == '.json' else 'line'} {line}: {error}")
    raise_together(str(path), mistakes)
    return rules


def _text_rows(path: Path) -> list[tuple[int, str, str]]:
    lines = enumerate(map(tidy, read_text(path).splitlines()), start=1)
    matches = ((number, _SCORED_LINE.match(line)) for number, line in lines if line and line[0] not in "#%")
    return [(number, match[1] or "", match[2]) for number, match in matches if match]


def _json_rows(path: Path) -> list[tuple[int, str, str]]:
    try:
        return [
            (
                number,
                next((str(entry[name]) for name in _SCORE_COLUMNS if name in entry), ""),
                str(entry["rule"]),
            )
            for number, entry in enumerate(json.loads(read_text(path)), start=1)
        ]
    except (json.JSONDecodeError, RecursionError, KeyError, TypeError) as error:
        raise InputError(
            f'{path} is not a JSON list of objects with a "rule" each ({error}). `mine --out` writes one.'
        ) from error
