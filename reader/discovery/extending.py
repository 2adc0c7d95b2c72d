"""What a run's ontology lacks: subclasses, rivals for what its categories drift into, and relations."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import islice

import polars as pl

from ontology.facts import IS_GIVEN
from ontology.mistakes import some
from ontology.model import Category, Ontology
from reader.discovery import settings
from reader.discovery.kinds import Kinds
from reader.discovery.members import main_kinds, members, seeded
from reader.discovery.proposals import Proposal
from reader.discovery.relations import find_relations
from reader.discovery.terms import read_hits
from reader.index.store import Index
from reader.kb.store import Store


def propose_extension(
    index: Index,
    store: Store,
    ontology: Ontology,
    taken: Collection[str],
    most_categories: int,
    most_relations: int,
) -> list[Proposal]:
    """With names that are not `taken`."""
    beliefs = store.current_beliefs().filter(pl.col("predicate").is_in(list(ontology.predicates)))
    believed = beliefs.filter(object="").select(
        "confidence", key="subject", category="predicate", is_given=IS_GIVEN
    )
    typed = [
        name for own in ontology.categories.values() for name in (*ontology.members(own.name), *own.negatives)
    ]
    ruled_on = {*index.find(typed), *(fact.subject for fact in store.fact_verdicts() if not fact.object)}
    categories = _categories(index, ontology, believed, ruled_on, taken, most_categories)
    depth = pl.col("category").replace_strict(
        {name: len(ontology.ancestors(name)) for name in ontology.categories}
    )
    narrowest = believed.sort(depth, "confidence", "category", descending=True).unique("key", keep="first")
    names = narrowest.join(store.spellings().select("key", "spelling"), on="key")
    taken = {*taken, *(own.predicate.name for own in categories)}
    relations = islice(find_relations(index, ontology, names, beliefs, taken), most_relations)
    return [*categories, *(replace(own, reason="A new relation.") for own in relations)]


def _categories(
    index: Index,
    ontology: Ontology,
    believed: pl.DataFrame,
    ruled_on: set[str],
    taken: Collection[str],
    most: int,
) -> list[Proposal[Category]]:
    """The rivals first. The names that the user has `ruled_on` become no seeds."""
    hits = read_hits(index)
    kinds = Kinds(index, hits, ontology, taken)
    considered = kinds.arranged([*kinds.found.values()])
    table = members(index, hits, kinds.hits, considered)
    offered = seeded(table.filter(~pl.col("key").is_in(list(ruled_on))), considered)
    subclasses = {
        name: own
        for name, own in kinds.found.items()
        if any(kinds.is_under(name, other) for other in ontology.categories)
    }
    rivals, reasons = {}, {}
    for name, category, drifted in _drift(kinds, believed, main_kinds(table)):
        parents = ontology.categories[category].parents
        # With --root, the run would not see a sibling of the root.
        if name not in subclasses and name not in rivals and (parents or not ontology.options.get("root")):
            rivals[name] = replace(kinds.found[name], parents=parents, excludes=(category,))
            reasons[name] = f"A rival for {category}, which believes {some(drifted)}."
    chosen = [
        replace(own, seeds=offered[name].predicate.seeds)
        for name, own in (rivals | subclasses).items()
        if name in offered
    ][:most]
    arranged = kinds.arranged(chosen, apart=rivals).categories
    return [
        replace(
            offered[own.name],
            predicate=own,
            reason=reasons.get(own.name) or f"A subclass of {own.parents[0]}.",
        )
        for own in (arranged[own.name] for own in chosen)
    ]


def _drift(kinds: Kinds, believed: pl.DataFrame, main: pl.DataFrame) -> Iterator[tuple[str, str, list[str]]]:
    """A kind, a category that has little to do with it, and those of its beliefs that are of that kind.

    The largest first. A category whose own labels are incoherent cannot show what is foreign to it.
    """
    rows = believed.join(main.select("key", "spelling", "times", "typicality", kind="category"), on="key")
    is_plain = pl.col("typicality") >= settings.DRIFTED_TYPICALITY
    groups = (
        rows.sort("times", "key", descending=True)
        .group_by("kind", "category")
        .agg(pl.col("spelling").filter(is_plain), has_seed=pl.col("is_given").any(), size=is_plain.sum())
        .filter(~pl.col("has_seed"), pl.col("size") >= settings.FEWEST_DRIFTED)
        .sort("size", "kind", "category", descending=True)
    )
    for kind, category, names in groups.select("kind", "category", "spelling").iter_rows():
        is_foreign = kind in kinds.found and kinds.kinship(kind, category) < settings.OVERLAP
        if is_foreign and category in kinds.given.learned and kinds.is_coherent(category):
            yield kind, category, names
