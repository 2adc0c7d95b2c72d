"""Limiting an ontology to one category and what lies under it."""

from dataclasses import replace

from ontology.defaults import match_name
from ontology.errors import InputError
from ontology.mistakes import did_you_mean, some
from ontology.model import Ontology


def find_category(ontology: Ontology, typed: str) -> str:
    """The category with this name, IRI or label."""
    if name := match_name(typed, list(ontology.categories)):
        return name
    matches = [
        name
        for name, category in ontology.categories.items()
        if typed == category.iri or typed.casefold() in map(str.casefold, category.labels)
    ]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise InputError(f"'{typed}' is a label of several categories. Name one of: {some(matches)}.")
    tops = (name for name, category in ontology.categories.items() if not category.parents)
    remedy = did_you_mean(typed, ontology.categories, f"The top categories are: {some(tops, 10)}.")
    raise InputError(f"The ontology has no category '{typed}'. {remedy}")


def subtree(ontology: Ontology, root: str) -> Ontology:
    """The root, its descendants and the relations among them, with the same rivals as before."""
    kept = ontology.below([find_category(ontology, root)])
    kept |= {
        name
        for name, relation in ontology.relations.items()
        if relation.domain in kept and (relation.value_type or relation.range in kept)
    }

    def inherited(name: str, key: str) -> tuple[str, ...]:
        # What an ancestor outside the subtree declared must now be said inside it.
        holders = [name, *sorted(ontology.ancestors(name) - kept)]
        linked = [other for holder in holders for other in getattr(ontology.predicates[holder], key)]
        reached = (
            [other] if other in kept else sorted(ontology.descendants(other) & kept) for other in linked
        )
        return tuple(dict.fromkeys(other for others in reached for other in others))

    def parents(name: str) -> tuple[str, ...]:
        direct = ontology.predicates[name].parents
        through = ontology.above(set(direct) - kept) & kept - ontology.above(set(direct) & kept)
        return (*(parent for parent in direct if parent in kept), *sorted(through))

    within = replace(ontology, relations={name: r for name, r in ontology.relations.items() if name in kept})

    def seeds(name: str) -> tuple[str, ...]:
        # The arguments of the relations that are left out stay, as plain seeds.
        still_given = set(within.members(name))
        return ontology.categories[name].seeds + tuple(
            s for s in ontology.members(name) if s not in still_given
        )

    categories = {
        name: replace(
            category,
            seeds=seeds(name),
            parents=parents(name),
            overlaps=inherited(name, "overlaps"),
            excludes=inherited(name, "excludes"),
        )
        for name, category in ontology.categories.items()
        if name in kept
    }
    relations = {
        name: replace(
            relation,
            parents=parents(name),
            excludes=inherited(name, "excludes"),
            inverse=relation.inverse if relation.inverse in kept else None,
        )
        for name, relation in ontology.relations.items()
        if name in kept
    }
    names = {seed for name in categories for seed in ontology.members(name)}
    return replace(
        ontology,
        categories=categories,
        relations=relations,
        two_senses=tuple(name for name in ontology.two_senses if name in names),
        iris={name: iri for name, iri in ontology.iris.items() if name in names},
    )
