"""Seeds that are kept in CSV files."""

import re
from pathlib import Path

from ontology.defaults import match_name
from ontology.draft import Draft, Position
from ontology.mistakes import did_you_mean

_SUBJECT_COLUMNS = ["id|identifier|iri|uri", "aliases|alias|synonyms|other names"]


def add_own_seeds(draft: Draft, predicate: str, path: Path) -> None:
    """Read a `seeds_from` file: one column for a category, two for a relation."""
    from ontology.tabular import OBJECT, SUBJECT, read_table  # Polars is slow to import

    if predicate in draft.categories:
        headers = [predicate, *draft.categories[predicate].get("labels", ())]
        plurals = [header.removesuffix("y") + ending for header in headers for ending in ("ies", "es")]
        columns = ["|".join([SUBJECT, *headers, *plurals])]
    else:
        domain, range = (draft.relations[predicate][key] for key in ("domain", "range"))
        columns = [f"{SUBJECT}|{domain}", f"{OBJECT}|{range}|{predicate}"]
    draft.other_files.append(path)
    table = read_table(path, columns, named=_SUBJECT_COLUMNS)
    for seed, *_, identity, aliases, _ in table.rows():
        _add_id_and_aliases(draft, predicate, seed, identity, aliases)
    draft.add(
        predicate,
        "seeds",
        ((row[:2] if len(columns) == 2 else row[0], Position(str(path), row[-1])) for row in table.rows()),
    )


def _add_id_and_aliases(draft: Draft, predicate: str, seed: str, identity: str, aliases: str) -> None:
    draft.add_aliases(
        seed, map(str.strip, re.split(r"[;|]" if re.search(r"[;|]", aliases) else ",", aliases))
    )
    category = draft.relations[predicate].get("domain") if predicate in draft.relations else predicate
    if identity and category in draft.categories:
        draft.ids.setdefault(category, {})[seed] = identity


def add_seed_table(draft: Draft, path: Path) -> None:
    """Read a table of predicate, subject and, for a relation, object."""
    from ontology.tabular import OBJECT, PREDICATE, SUBJECT, read_table

    seeds: dict[str, list[tuple[str | tuple[str, str], Position]]] = {}
    table = read_table(path, [PREDICATE, SUBJECT], [OBJECT], named=_SUBJECT_COLUMNS)
    if table.is_empty():
        draft.mistakes.append((Position(str(path), 1), "there are no seeds. Write rows like 'city,Paris'."))
    for typed, subject, object, *_, line in table.rows():
        seeds.setdefault(typed, []).append(
            ((subject, object) if object else subject, Position(str(path), line))
        )
    for typed, placed in seeds.items():
        if predicate := find_predicate(draft, typed, placed[0][1]):
            for row in table.filter(predicate=typed).select("subject", "id", "aliases").rows():
                _add_id_and_aliases(draft, predicate, *row)
            shape, remedy = (str, "one name") if predicate in draft.categories else (tuple, "two names")
            draft.add(predicate, "seeds", (pair for pair in placed if isinstance(pair[0], shape)))
            for seed, position in placed:
                if not isinstance(seed, shape):
                    draft.mistakes.append((position, f"a seed of {predicate} is {remedy}. Correct the row."))


def find_predicate(draft: Draft, typed: str, position: Position) -> str | None:
    names = [*draft.categories, *draft.relations]
    if found := match_name(typed, names):
        return found
    remedy = did_you_mean(typed, names, "Name one that the ontology defines.")
    draft.mistakes.append((position, f"there is no category or relation '{typed}'. {remedy}"))
    return None
