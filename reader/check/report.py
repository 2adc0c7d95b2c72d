"""Checking an ontology, by itself and against an index."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import polars as pl

from ontology.mistakes import some
from ontology.model import Ontology, Relation
from reader.check.breadth import BELIEVED_SHARES, broad_labels, labelled_names
from reader.check.counts import absent_patterns, count_pairs, count_seeds
from reader.check.seed_links import seed_links, seed_pairs, suggest_labels
from reader.check.senses import outliers, rival_senses
from reader.check.spelling import near_matches
from reader.check.suggestions import suggest_seeds
from reader.index.store import Index

_FEWEST_SEEDS = 3  # that occur in the corpus; a pattern or wrapper needs two supporters and more to test on
_MOST_ALIKE = 8  # warnings of one kind before a run


@dataclass(frozen=True)
class Report:
    predicates: pl.DataFrame
    """predicate, kind, parents, about and seeds (how many); with an index also `found` (how many occur), and
    for a category how many beliefs may be `expected`."""

    warnings: list[str]

    seeds: pl.DataFrame = field(default_factory=pl.DataFrame)
    """With an index: predicate, subject, object, mentions (in text) and fields (in lists and tables)."""

    suggestions: dict[str, list[str]] = field(default_factory=dict)
    """More seeds for each category."""

    labels: dict[str, list[str]] = field(default_factory=dict)
    """More labels for each relation."""

    outlook: str = ""
    """With an index: how much the corpus can be expected to give."""


def check_ontology(ontology: Ontology, index: Index | None = None) -> Report:
    warnings = [*ontology.warnings, *_seedless(ontology)]
    if index is None:
        return Report(_describe(ontology), warnings)
    seeds = count_seeds(ontology, index)
    pairs = seed_pairs(ontology, seeds)
    links = seed_links(index, pairs)
    counts = _all_counts(seeds, count_pairs(ontology, index, pairs, links))
    warnings += [*_starved(ontology, counts), *_missing(seeds, near_matches(ontology, index, seeds))]
    warnings += [*_ambiguous(ontology, index, seeds), *_idle_patterns(ontology, index)]
    called = labelled_names(ontology, index)
    warnings += _too_broad(called, seeds)
    sizes = (
        called.filter(pl.col("category").is_in(list(ontology.learned)))
        .group_by("category")
        .agg(pl.col("name").n_unique())
    )
    expected = pl.col("predicate").replace_strict(
        sizes["category"], sizes["name"] * BELIEVED_SHARES[1], default=None
    )
    found = pl.col("predicate").replace_strict(_found(counts), default=0, return_dtype=pl.Int64)
    predicates = _describe(ontology).insert_column(3, found.alias("found"))
    predicates = predicates.insert_column(
        4, expected.round_sig_figs(2).ceil().cast(pl.Int64).alias("expected")
    )
    return Report(
        predicates,
        warnings,
        counts.drop("occurrences"),
        suggest_seeds(ontology, index, seeds),
        suggest_labels(ontology, index, links),
        _outlook(index, int(sizes["name"].sum())),
    )


def quick_warnings(ontology: Ontology, index: Index) -> list[str]:
    """What most needs saying before a run: the ontology's warnings, and what of it the corpus lacks."""
    seeds = count_seeds(ontology, index)
    pairs = seed_pairs(ontology, seeds)
    counts = _all_counts(seeds, count_pairs(ontology, index, pairs, seed_links(index, pairs)))
    warnings = [*ontology.warnings, *_seedless(ontology), *_idle_patterns(ontology, index)]
    starved = list(_starved(ontology, counts))
    warnings += starved[:_MOST_ALIKE]
    if len(starved) > _MOST_ALIKE:
        warnings.append(
            f"{len(starved) - _MOST_ALIKE} more predicates are starved; `check --index` lists them."
        )
    absent = seeds.filter(pl.col("name").is_null()).unique("seed", keep="first", maintain_order=True)
    if not absent.is_empty():
        matches = near_matches(ontology, index, absent.head(_MOST_ALIKE))
        names = (f"'{s}' (did you mean {matches[s]}?)" if s in matches else f"'{s}'" for s in absent["seed"])
        warnings.append(f"Seeds that are not in the corpus: {some(names, _MOST_ALIKE)}. See `check --index`.")
    return warnings


def _describe(ontology: Ontology) -> pl.DataFrame:
    rows = []
    for name, predicate in ontology.predicates.items():
        if isinstance(predicate, Relation):
            traits = ("functional", "inverse_functional", "symmetric", "antisymmetric")
            about = [
                f"{predicate.domain} -> {predicate.range}",
                *(t for t in traits if getattr(predicate, t)),
            ]
            about += [f"inverse of {predicate.inverse}"] if predicate.inverse else []
            kind, seeds = "relation", len(predicate.seeds)
        else:
            about = [f"{predicate.nouns} nouns", some((f'"{label}"' for label in predicate.labels), 3)]
            kind, seeds = "category", len(ontology.members(name))
        about += [] if predicate.learn else ["not learned"]
        rows.append((name, kind, seeds, list(predicate.parents), ", ".join(about)))
    columns = ["predicate", "kind", "seeds", "parents", "about"]
    return pl.DataFrame(rows, columns, schema_overrides={"parents": pl.List(pl.String)}, orient="row")


def _all_counts(seeds: pl.DataFrame, pairs: pl.DataFrame) -> pl.DataFrame:
    singles = seeds.with_columns(predicate="category", subject="seed", object=pl.lit(""))
    columns = ["predicate", "subject", "object", "mentions", "fields", "occurrences"]
    tables = singles, pairs.rename({"relation": "predicate"})
    return pl.concat([table.select(columns) for table in tables], how="vertical_relaxed")


def _found(counts: pl.DataFrame) -> dict[str, int]:
    """For each predicate that has seeds, how many of them occur."""
    return dict(
        counts.group_by("predicate", maintain_order=True).agg((pl.col("occurrences") > 0).sum()).rows()
    )


def _seedless(ontology: Ontology) -> Iterator[str]:
    seeded = {name for name in ontology.categories if ontology.members(name)}
    seeded |= {name for name, relation in ontology.relations.items() if relation.seeds}
    seeded |= {
        relation.inverse
        for name, relation in ontology.relations.items()
        if name in seeded and relation.inverse
    }
    taught = ontology.above(seeded)
    for kind, predicates, remedy in (
        (
            "categories",
            ontology.categories,
            "Add seeds, or start them from their labels with `run --auto-seed`.",
        ),
        ("relations", ontology.relations, "Add pairs as seeds."),
    ):
        if bare := [name for name in predicates if name not in taught and predicates[name].learn]:
            yield f"No seeds for {len(bare)} of the {kind}: {some(bare)}. {remedy}"


def _starved(ontology: Ontology, counts: pl.DataFrame) -> Iterator[str]:
    found = _found(counts)
    for name in found:
        total = sum(found.get(member, 0) for member in ontology.below([name]))
        if total < _FEWEST_SEEDS and ontology.predicates[name].learn:
            what = "seed pairs in one phrase or row" if name in ontology.relations else "seeds"
            yield (
                f"{name} is starved: the corpus has {total} of its {what}, so little will be learned. "
                "Add better-known seeds, or documents on the subject."
            )


def _missing(seeds: pl.DataFrame, matches: dict[str, str]) -> Iterator[str]:
    for category, seed, occurrences in seeds.select("category", "seed", "occurrences").rows():
        problem = "is rare in the corpus" if occurrences else "is not in the corpus"
        if seed in matches:
            yield f"{category}: '{seed}' {problem}. Did you mean {matches[seed]}?"
        elif not occurrences:
            yield f"{category}: '{seed}' {problem}. Check its spelling, or replace it."


def _idle_patterns(ontology: Ontology, index: Index) -> Iterator[str]:
    if absent := absent_patterns(ontology, index):
        yield (
            f"Patterns that find nothing in the corpus: {some(map(repr, absent))}. A category's pattern ends "
            "at the nearest noun, verb or adjective, and a relation's holds only what is between the names."
        )


def _ambiguous(ontology: Ontology, index: Index, seeds: pl.DataFrame) -> Iterator[str]:
    reasons = dict.fromkeys(outliers(index, seeds).rows(), "the corpus mostly uses it unlike the other seeds")
    for category, seed, rival, documents in rival_senses(ontology, index, seeds).rows():
        reasons[category, seed] = f"{documents} documents give it a label of {rival}"
    for (category, seed), reason in sorted(reasons.items()):
        if seed not in ontology.two_senses:
            yield f"{category}: '{seed}' looks ambiguous: {reason}. A clearer seed is safer."


def _too_broad(called: pl.DataFrame, seeds: pl.DataFrame) -> Iterator[str]:
    for category, term, narrower, others in broad_labels(called, seeds).rows():
        yield (
            f"{category}: the label '{term}' is much broader than the seeds, which the text calls "
            f"'{narrower}'. It also covers {some(map(repr, others))}. Narrow it, or add rival categories."
        )


def _outlook(index: Index, called: int) -> str:
    size = f"The corpus has {index.summary['tokens']:,} tokens of text"
    if not called:
        return f"{size}, and calls no name by a category's label. Expect little, except from its lists."
    least, _, most = (round(share * called) for share in BELIEVED_SHARES)
    return (
        f"{size}, and calls {called:,} names by the categories' labels. Expect {least:,} to {most:,} beliefs "
        "in them. Most names need two passages, so more documents on the subject give more."
    )
