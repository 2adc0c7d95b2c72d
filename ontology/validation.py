"""What can be wrong with an ontology, whichever file it came from."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from typing import Any, NamedTuple

import networkx as nx

from ontology.entailment import trait
from ontology.mistakes import did_you_mean, some
from ontology.model import Category, Ontology, Relation
from ontology.values import EXAMPLES, VALUE_TYPES, value_key


class Mistake(NamedTuple):
    """One value of one key of one predicate. Taking that value away mends it."""

    predicate: str
    key: str
    value: Any
    message: str


def find_mistakes(ontology: Ontology) -> list[Mistake]:
    mistakes: list[Mistake] = []
    # Each check may rely on what the ones before it have taken away.
    for check in (
        _unknown_names,
        _cycles,
        _bad_patterns,
        _empty_predicates,
        _bad_values,
        _bad_traits,
        _contested_seeds,
        _denied_seeds,
        _mirrored_seeds,
    ):
        if found := list(check(ontology)):
            mistakes += found
            ontology = without(ontology, found)
    return mistakes


def without(ontology: Ontology, mistakes: list[Mistake]) -> Ontology:
    """The ontology less the mistaken values, and less the relations that lack an argument type."""
    predicates: dict[str, Any] = dict(ontology.predicates)
    untyped = {mistake.predicate for mistake in mistakes if mistake.key in ("domain", "range")}
    for name, key, value, _ in mistakes:
        old = getattr(predicates[name], key)
        if isinstance(old, tuple):
            new: Any = tuple(item for item in old if item != value)
        else:
            new = False if isinstance(old, bool) else None
        predicates[name] = replace(predicates[name], **{key: new})
    mended = replace(
        ontology,
        categories={name: predicates[name] for name in ontology.categories},
        relations={name: predicates[name] for name in ontology.relations if name not in untyped},
    )
    return without(mended, list(_unknown_names(mended))) if untyped else mended


def find_warnings(ontology: Ontology) -> Iterator[str]:
    """Names that the seeds make into several things, which is allowed but may not be meant."""
    members = {name: ontology.members(name) for name in ontology.categories}
    cases = [f"'{seed}' ({first} and {second})" for seed, first, second in find_contests(ontology, members)]
    for relation in ontology.relations.values():
        for side, single in enumerate((relation.functional, relation.inverse_functional)):
            counts = Counter(pair[side] for pair in relation.seeds if single)
            repeated = (
                name for name, count in counts.items() if count > 1 and name not in ontology.two_senses
            )
            cases += (f"'{name}' ({counts[name]} values of {relation.name})" for name in repeated)
    if cases:
        yield (
            f"By the relations' seeds, more than one thing is called {some(cases)}. "
            "Correct the seeds, or list the name under two_senses."
        )


def _unknown_names(ontology: Ontology) -> Iterator[Mistake]:
    for name, predicate in ontology.predicates.items():
        for key in ("parents", "overlaps", "excludes", "inverse", "domain", "range"):
            values = (
                None if key == "range" and trait(predicate, "value_type") else getattr(predicate, key, None)
            )
            of_category = isinstance(predicate, Category) or key in ("domain", "range")
            kind, known = (
                ("category", ontology.categories) if of_category else ("relation", ontology.relations)
            )
            for value in [values] if isinstance(values, str) else values or ():
                if value not in known:
                    types = VALUE_TYPES if key == "range" else ()
                    others = f" A range may also be {', '.join(types)}." if types else ""
                    remedy = did_you_mean(
                        value, [*known, *types], f"Name a {kind}, or define this one.{others}"
                    )
                    yield Mistake(name, key, value, f"there is no {kind} '{value}'. {remedy}")


def _cycles(ontology: Ontology) -> Iterator[Mistake]:
    hierarchy = ontology.hierarchy
    for knot in nx.strongly_connected_components(hierarchy):
        start = min(knot)
        if len(knot) > 1 or hierarchy.has_edge(start, start):
            edges = nx.find_cycle(
                nx.DiGraph({name: sorted(knot & set(hierarchy[name])) for name in sorted(knot)})
            )
            path = " > ".join([child for child, _ in edges] + [edges[0][0]])
            child, parent = edges[-1]
            yield Mistake(child, "parents", parent, f"the parents form a cycle ({path}). Remove one of them.")


def _bad_patterns(ontology: Ontology) -> Iterator[Mistake]:
    for name, predicate in ontology.predicates.items():
        blanks, example = (
            (["_"], "mayor of _") if name in ontology.categories else (["_1", "_2"], "_1 lies in _2")
        )
        for pattern in predicate.patterns:
            found = re.findall(r"(?<!\w)_\d*(?!\w)", pattern)
            if sorted(found) != blanks or "".join(pattern.split()) == "".join(found):
                message = (
                    f"'{pattern}' needs words and {' and '.join(blanks)} once. Write it like '{example}'."
                )
                yield Mistake(name, "patterns", pattern, message)


def _bad_values(ontology: Ontology) -> Iterator[Mistake]:
    for name, relation in ontology.relations.items():
        for parent in relation.parents:
            if (other := ontology.relations[parent]).value_type != relation.value_type:
                message = (
                    f"its range is {relation.range}, and that of {parent} is {other.range}. Make them agree."
                )
                yield Mistake(name, "parents", parent, message)
        turned = [relation, *filter(None, [ontology.relations.get(relation.inverse or "")])]
        for key in ("symmetric", "inverse"):
            if getattr(relation, key) and any(own.value_type for own in turned):
                message = (
                    "a value cannot be a subject, so a relation to values has no reverse. Remove this key."
                )
                yield Mistake(name, key, getattr(relation, key), message)
        if kind := relation.value_type:
            for key in ("seeds", "negatives"):
                for pair in getattr(relation, key):
                    if value_key(kind, pair[1]) is None:
                        message = f"'{pair[1]}' is not a {kind}. Write it like {EXAMPLES[kind]}."
                        yield Mistake(name, key, pair, message)


def _bad_traits(ontology: Ontology) -> Iterator[Mistake]:
    inverses: dict[str, str] = {}
    for name, relation in ontology.relations.items():
        symmetric = relation.symmetric or relation.inverse == name
        if symmetric and relation.antisymmetric:
            yield Mistake(name, "antisymmetric", True, "it is symmetric too. Keep one of the two.")
        if relation.symmetric and relation.range in ontology.rivals(relation.domain):
            message = f"{relation.domain} and {relation.range} exclude each other. Use one category for both."
            yield Mistake(name, "symmetric", True, message)
        for parent in relation.parents:
            if clash := _type_clash(ontology, ontology.relations[parent], relation.domain, relation.range):
                yield Mistake(name, "parents", parent, clash)
        if other := relation.inverse:
            if inverses.get(name, other) != other or inverses.get(other, name) != name:
                taken = name if inverses.get(name, other) != other else other
                yield Mistake(
                    name, "inverse", other, f"{taken} already has the inverse {inverses[taken]}. Keep one."
                )
            elif clash := _type_clash(ontology, ontology.relations[other], relation.range, relation.domain):
                yield Mistake(name, "inverse", other, clash)
            else:
                inverses |= {name: other, other: name}


def _type_clash(ontology: Ontology, other: Relation, domain: str, range: str) -> str | None:
    if other.domain in ontology.rivals(domain) or (
        not other.value_type and other.range in ontology.rivals(range)
    ):
        return (
            f"{other.name} joins {other.domain} to {other.range}, which rules out {domain} to {range}. "
            "Correct a domain or range, or let the categories overlap."
        )
    return None


def _empty_predicates(ontology: Ontology) -> Iterator[Mistake]:
    for name, predicate in ontology.predicates.items():
        for other in predicate.excludes:
            if both := ontology.below([name]) & ontology.below([other]):
                message = f"{min(both)} lies under both {name} and {other}, so nothing could be in it."
                yield Mistake(name, "excludes", other, f"{message} Remove the exclusion or a parent.")


def find_contests(ontology: Ontology, seeds: dict[str, Any]) -> Iterator[tuple[Any, str, str]]:
    """Each seed that two rival predicates claim, with the two."""
    claims = defaultdict(list)
    for name, own in seeds.items():
        for seed in own:
            claims[seed].append(name)
    for seed, names in claims.items():
        rivals = (pair for pair in combinations(names, 2) if pair[1] in ontology.rivals(pair[0]))
        if seed not in ontology.two_senses and (pair := next(rivals, None)):
            yield seed, *pair


def _contested_seeds(ontology: Ontology) -> Iterator[Mistake]:
    for seed, first, second in find_contests(
        ontology, {name: p.seeds for name, p in ontology.predicates.items()}
    ):
        remedy = "Remove one."
        if first in ontology.categories:
            remedy = (
                f"Remove one; or, if it names two things, write 'two_senses: [{seed}]' at the top; "
                f"or, if one thing can be both, add 'overlaps: [{first}]'."
            )
        yield Mistake(second, "seeds", seed, f"{_shown(seed)} is also a seed of its rival {first}. {remedy}")


def _denied_seeds(ontology: Ontology) -> Iterator[Mistake]:
    for name, predicate in ontology.predicates.items():
        for other in sorted(ontology.below([name])) if predicate.negatives else ():
            seeds = set(
                ontology.members(other) if other in ontology.categories else ontology.relations[other].seeds
            )
            for negative in predicate.negatives:
                if negative in seeds:
                    message = (
                        f"the seeds make {_shown(negative)} an instance of {other}. Remove one of the two."
                    )
                    yield Mistake(name, "negatives", negative, message)


def _mirrored_seeds(ontology: Ontology) -> Iterator[Mistake]:
    for name, relation in ontology.relations.items():
        seeds = set(relation.seeds if relation.antisymmetric else ())
        for pair in relation.seeds:
            if pair[0] > pair[1] and pair[::-1] in seeds:
                message = f"it is antisymmetric, yet has {_shown(pair)} both ways round. Remove one."
                yield Mistake(name, "seeds", pair, message)


def _shown(seed: str | tuple[str, str]) -> str:
    return f"'{seed}'" if isinstance(seed, str) else f"[{', '.join(seed)}]"
