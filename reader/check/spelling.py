"""Names in the index that a missing or rare seed may have been meant as."""

import polars as pl
from rapidfuzz import process
from rapidfuzz.distance import OSA

from ontology.model import Ontology
from reader.check.counts import OCCURRENCES
from reader.index.store import Index
from reader.text.names import name_key

_RARE = 3  # a seed with fewer occurrences teaches next to nothing
_DOUBTFUL = 50  # even misspellings occur a few times in a large corpus
_TIMES_AS_FREQUENT_AS_RARE, _TIMES_AS_FREQUENT = 20, 100  # a match, than a rare seed and than any other
_KEY, _FOLDED = pl.col("key"), pl.col("folded")


def near_matches(ontology: Ontology, index: Index, seeds: pl.DataFrame) -> dict[str, str]:
    """For seeds that the corpus (almost) lacks, a much more frequent name that is spelled nearly alike."""
    doubtful = seeds.filter(pl.col("occurrences") < _DOUBTFUL).unique(
        "seed", keep="first", maintain_order=True
    )
    if doubtful.is_empty():
        return {}
    relabellings = {
        seed: _relabellings(seed, ontology.categories[category].labels) if occurrences < _RARE else []
        for seed, category, occurrences in doubtful.select("seed", "category", "occurrences").rows()
    }
    # Few misspellings touch the first letter, or both the second and the last.
    ends = [
        (_KEY.str.head(1) + other).str.to_lowercase() for other in (_KEY.str.slice(1, 1), _KEY.str.tail(1))
    ]
    is_comparable = pl.any_horizontal(end.is_in(doubtful.select(end)["key"].implode()) for end in ends)
    relabelled = pl.Series([key for keys in relabellings.values() for key in keys], dtype=pl.String)
    names = (
        index.table("names")
        .filter(OCCURRENCES >= _RARE, "whole")
        .select("key", "proper", occurrences=OCCURRENCES)
        .collect()  # first, so that the work on strings meets only the frequent names
        .filter(is_comparable | _KEY.is_in(relabelled.implode()))
        .with_columns(folded=_folded(_KEY))
        .with_columns(initial=_FOLDED.str.head(1), length=_FOLDED.str.len_chars())
    )
    by_initial = names.partition_by("initial", as_dict=True)
    with_label = names.filter(_KEY.is_in(relabelled.implode()))
    matches = {}
    for seed in doubtful.with_columns(folded=_folded(_KEY)).iter_rows(named=True):
        folded, rare = seed["folded"], seed["occurrences"] < _RARE
        most_edits = _most_edits(len(folded), rare)
        fewest = (_TIMES_AS_FREQUENT_AS_RARE if rare else _TIMES_AS_FREQUENT) * seed["occurrences"]
        alike = by_initial.get((folded[:1],), names.clear())
        alike = alike.filter(pl.col("length").is_between(len(folded) - most_edits, len(folded) + most_edits))
        found = process.extract(
            folded, alike["folded"].to_list(), scorer=OSA.distance, score_cutoff=most_edits, limit=None
        )
        candidates = [(edits, alike.row(row, named=True)) for _, edits, row in found]
        candidates += [
            (0, name) for name in with_label.filter(_KEY.is_in(relabellings[seed["seed"]])).to_dicts()
        ]
        ranked = sorted(
            (edits, -name["occurrences"], name["key"])
            for edits, name in candidates
            if name["occurrences"] >= fewest and ontology.categories[seed["category"]].admits(name["proper"])
        )
        if ranked:
            matches[seed["seed"]] = ranked[0][2]
    return matches


def _most_edits(letters: int, is_rare: bool) -> int:
    """Short names lie close together, and a seed that does occur is less likely to be misspelled."""
    return (letters > 3) + (letters > 8) if is_rare else int(letters > 5)


def _folded(keys: pl.Expr) -> pl.Expr:
    """Without case, accents, spaces or punctuation."""
    return keys.str.to_lowercase().str.normalize("NFKD").str.replace_all(r"[^\p{L}\p{N}+#]", "")


def _relabellings(seed: str, labels: tuple[str, ...]) -> list[str]:
    """The keys of the seed with a label dropped or added: "Nile" for "Nile River", "Lake Erie" for "Erie"."""
    bare = " ".join(word for word in seed.split() if word.lower() not in (*labels, "the")) or seed
    labelled = (form for label in labels for form in (f"{bare} {label.title()}", f"{label.title()} {bare}"))
    return [name_key(form) for form in (bare, *labelled)]
