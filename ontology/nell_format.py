"""NELL's two spreadsheets, one of categories and one of relations."""

import io
import re
from pathlib import Path

from ontology.defaults import label_of
from ontology.draft import Draft
from ontology.errors import InputError, missing_extra
from ontology.files import read_bytes, tidy
from ontology.validation import find_contests

_ITEM = re.compile(r'["“”]([^"“”]*)["“”]|([^\s,"“”]+)')
_LONGEST_LABEL = 2  # a longer phrase describes the category rather than names it

Row = dict[str, str]


def read_nell(path: Path) -> Draft:
    """Read either sheet, and the other one from the file whose name has the other word in it."""
    sheets = dict([_read_sheet(path)])
    own, other = ("categories", "relations") if "categoryName" in sheets else ("relations", "categories")
    partner = path.with_name(path.name.replace(own, other))
    draft = Draft(str(path))
    if partner != path and partner.exists():
        sheets |= [_read_sheet(partner)]
        draft.other_files.append(partner)
    if len(sheets) == 1:
        message = (
            f"NELL's {other} are not beside {path}. Name the two files like categories.xls and relations.xls."
        )
        if other == "categories":
            raise InputError(message)
        draft.warnings.append(message)

    categories, relations = sheets["categoryName"], sheets.get("relationName", {})
    for name, row in categories.items():
        phrase = re.search(r"\{(.+)\}", row.get("humanFormat", ""))
        short = phrase and len(phrase[1].split()) <= _LONGEST_LABEL and phrase[1] != "something"
        draft.categories[name] = {
            "labels": (label_of(phrase[1] if phrase and short else name),),
            "nouns": kind if (kind := row.get("instanceType")) in ("proper", "common") else "any",
            "parents": _predicates(row, "generalizations", categories),
            "overlaps": _predicates(row, "mutexExceptions", categories),
            "seeds": _distinct_names(row, "seedInstances"),
            "negatives": _distinct_names(row, "knownNegatives"),
            "patterns": _patterns(row),
            "learn": row.get("populate") != "0",
        }
    for name, row in relations.items():
        # Most inverses are only names, with no row of their own.
        inverse = next(iter(_predicates(row, "inverse", relations)), None)
        draft.relations[name] = {
            **{
                side: next(iter(_predicates(row, side, categories)), row.get(side, ""))
                for side in ("domain", "range")
            },
            "parents": _predicates(row, "generalizations", relations),
            "functional": row.get("nrOfValues") == "1",
            "inverse_functional": row.get("nrOfInverseValues") == "1",
            "antisymmetric": row.get("antisymmetric") == "1" and inverse != name,
            "inverse": inverse,
            "seeds": _pairs(row, "seedInstances"),
            "negatives": _pairs(row, "knownNegatives"),
            "patterns": _patterns(row),
            "learn": row.get("populate") != "0",
        }
    stated = draft.build()
    for name, entry in draft.categories.items():
        # An exception for an ancestor says nothing in NELL, but here it would free all the siblings.
        lineage = stated.above([name]) | stated.descendants(name)
        entry["overlaps"] = tuple(other for other in entry["overlaps"] if other not in lineage)
    # NELL lets one name be a seed of rival categories.
    seeds = {name: entry["seeds"] for name, entry in draft.categories.items()}
    draft.settings["two_senses"] = tuple(seed for seed, _, _ in find_contests(draft.build(), seeds))
    return draft


def _read_sheet(path: Path) -> tuple[str, dict[str, Row]]:
    """The header of the first column, and the rows by their first cell."""
    try:
        import xlrd
    except ImportError:
        raise missing_extra("nell", "Reading NELL's spreadsheets") from None
    content = read_bytes(path)
    try:
        sheet = xlrd.open_workbook(file_contents=content, logfile=io.StringIO()).sheet_by_index(0)
        header, *rows = ([_text(cell) for cell in sheet.row_values(number)] for number in range(sheet.nrows))
    except Exception as error:  # xlrd raises errors of every kind on a damaged file
        raise InputError(
            f"{path} is not a readable .xls workbook ({error}). Save it as Excel 97-2003."
        ) from error
    if header[0] not in ("categoryName", "relationName"):
        raise InputError(
            f"{path} is not one of NELL's sheets, which start with categoryName or relationName."
        )
    return header[0], {row[0]: dict(zip(header, row, strict=True)) for row in rows if row[0]}


def _text(cell: str | float) -> str:
    return tidy(cell) if isinstance(cell, str) else f"{cell:g}"


def _predicates(row: Row, column: str, known: dict[str, Row]) -> tuple[str, ...]:
    """The predicates in a cell, which NELL spells in any case."""
    folded = {name.lower(): name for name in known}
    words = re.findall(r"\w+", row.get(column, "").lower())
    return tuple(dict.fromkeys(folded[word] for word in words if word in folded))


def _items(cell: str) -> list[str]:
    """The quoted or bare items of a cell, with the spaces that NELL's tokeniser put in taken out."""
    items = (quoted or bare for quoted, bare in _ITEM.findall(cell))
    joined = (re.sub(r" ?' s\b", "'s", re.sub(r" ([.,])", r"\1", tidy(item))) for item in items)
    return [re.sub(r"\b([A-Z]\.) (?=[A-Z]\.)", r"\1", item) for item in joined if item]


def _names(cell: str) -> list[str]:
    return [name for item in _items(cell) if (name := tidy(item.replace("_", " ")))]


def _distinct_names(row: Row, column: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_names(row.get(column, ""))))


def _pairs(row: Row, column: str) -> tuple[tuple[str, ...], ...]:
    groups = (tuple(_names(group)) for group in re.findall(r"\{([^{}]*)\}", row.get(column, "")))
    return tuple(dict.fromkeys(group for group in groups if len(group) == 2))


def _patterns(row: Row) -> tuple[str, ...]:
    items = _items(row.get("seedExtractionPatterns", ""))
    return tuple(dict.fromkeys(re.sub(r"\barg([12])\b", r"_\1", item) for item in items))
