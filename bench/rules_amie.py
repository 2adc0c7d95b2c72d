"""Compare `macroreader mine --preset amie` with the rules that AMIE mined, and time it.

Usage: python bench/rules_amie.py [--kb ../shared/kb] [DATA_SET...]
"""

import argparse
import csv
import gzip
import sys
import tempfile
from pathlib import Path

from cost import macroreader

from rules.clauses import Atom, Clause, Variable, parse_clause

MEASURES = ("support", "body_size", "pca_body_size")
RATIOS = {
    "confidence": "std_confidence",
    "pca_confidence": "pca_confidence",
    "head_coverage": "head_coverage",
}
YANKEES = (
    "concept:athleteplayssport(?x,concept_sport_baseball) :- "
    "concept:athleteplaysforteam(?x,concept_sportsteam_yankees)"
)

Shape = tuple[Atom, frozenset[Atom]]
Rows = dict[Shape, dict[str, str]]


def shape(clause: Clause) -> Shape:
    """The clause without its order of atoms and its names of variables."""
    numbers = {variable: Variable(str(number)) for number, variable in enumerate(clause.head.variables)}
    head, *body = (
        Atom(
            name,
            tuple(numbers.get(term, Variable("z")) if isinstance(term, Variable) else term for term in terms),
        )
        for name, terms in (clause.head, *clause.body)
    )
    return head, frozenset(body)


def amie_atom(text: str) -> Atom:
    first, predicate, second = text.split(" ")
    return Atom(
        predicate, tuple(Variable(term) if term.startswith("?") else term for term in (first, second))
    )


def amie_rules(path: Path) -> Rows:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    bodies = [tuple(amie_atom(row[name]) for name in ("body1", "body2") if row[name]) for row in rows]
    return {shape(Clause(amie_atom(row["head"]), body)): row for row, body in zip(rows, bodies, strict=True)}


def mine(triples: Path, *options: str) -> tuple[list[dict[str, str]], str]:
    """The command's rules, and what the whole process took."""
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "rules.tsv")
        cost = macroreader("mine", triples, "--out", out, *options)
        with out.open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file, delimiter="\t"))
    return rows, f"{cost.cpu:.1f} CPU s, {cost.gigabytes:.2f} GB"


def compare(reference: Path, *options: str) -> bool:
    rows, cost = mine(reference.with_name("train.tsv.gz"), "--preset", "amie", *options)
    ours, theirs = {shape(parse_clause(row["rule"])): row for row in rows}, amie_rules(reference)
    same = sum(
        all(ours[rule][name] == row[name] for name in MEASURES)
        and all(abs(float(ours[rule][own]) - float(row[other])) < 2e-6 for own, other in RATIOS.items())
        for rule, row in theirs.items()
        if rule in ours
    )
    perfect = {rule for rule, row in ours.items() if row["support"] == row["pca_body_size"]}
    extra = ours.keys() - theirs.keys()
    pruned = sum(
        any((head, frozenset([atom])) in perfect for atom in body) and len(body) > 1 for head, body in extra
    )
    print(
        f"{' '.join([reference.parent.name, *options])}: {same} of AMIE's {len(theirs)} rules are the same, "
        f"{pruned} refinements of perfect rules, {len(extra) - pruned} others; {cost}",
        flush=True,
    )
    return same == len(theirs) and pruned == len(extra)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kb", type=Path, default=Path("../shared/kb"))
    parser.add_argument("data_sets", nargs="*")
    arguments = parser.parse_args()
    names = arguments.data_sets or sorted(path.parent.name for path in arguments.kb.glob("*/train.tsv.gz"))
    agreements = [compare(arguments.kb / name / "amie-rules.tsv.gz") for name in names]
    if "nell-995" in names:
        nell = arguments.kb / "nell-995"
        agreements.append(compare(nell / "amie-rules-const.tsv.gz", "--constants", "--max-body", "1"))
        for options in (["--preset", "default"], ["--preset", "amie", "--constants"]):
            rows, cost = mine(nell / "train.tsv.gz", *options)
            found = any(row["rule"] == YANKEES for row in rows)
            print(f"nell-995 {' '.join(options)}: {len(rows)} rules, the Yankees rule: {found}; {cost}")
    if not agreements or not all(agreements):
        sys.exit("The rules differ from AMIE's." if agreements else f"No data set in {arguments.kb}.")


if __name__ == "__main__":
    main()
