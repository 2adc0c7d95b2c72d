"""What the user has settled: seeds, negatives and verdicts, as facts over the index's keys."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, groupby

import polars as pl

from ontology.fact import Fact
from ontology.model import Category, Ontology
from ontology.values import value_key
from reader.index.store import Index
from reader.kb.database import Database


@dataclass(frozen=True)
class Givens:
    true: dict[Fact, str]
    """Each with its source, "seed" or "user"."""
    false: set[Fact]
    typed: dict[str, str]
    """How the ontology spells its seeds and aliases, by their keys."""
    aliases: dict[str, str]
    """The keys of the ontology's aliases, each with the key of its name."""
    rivals: frozenset[Fact] = frozenset()
    """What the user's facts may stand beside, as another sense of a name."""

    @classmethod
    def of(cls, ontology: Ontology, index: Index) -> "Givens":
        seeds, negatives = listed_facts(ontology, "seeds"), listed_facts(ontology, "negatives")
        value_types = {name: relation.value_type for name, relation in ontology.relations.items()}

        def names_in(facts: list[Fact]) -> list[str]:
            """Their arguments, but for values."""
            sides = ((fact.subject, "" if value_types.get(fact.predicate) else fact.object) for fact in facts)
            return [name for name in chain.from_iterable(sides) if name]

        keys = _keys_by_spelling(ontology, index, names_in(seeds + negatives))
        listed = [seed for category in ontology.categories.values() for seed in category.seeds]
        distinct = {keys[name] for name in (*listed, *ontology.aliases)}
        aliases = {
            keys[alias]: keys[name]
            for name, others in ontology.aliases.items()
            for alias in others
            if keys[alias] not in distinct
        }

        def key_of(name: str) -> str:
            return aliases.get(keys[name], keys[name])

        true, false = ([keyed(ontology, fact, key_of) for fact in facts] for facts in (seeds, negatives))
        typed = {keys[spelling]: spelling for spelling in reversed(listed + names_in(seeds))}
        typed = {keys[name]: name for name in ontology.aliases} | typed
        typed = {keys[alias]: alias for others in ontology.aliases.values() for alias in others} | typed
        return cls(dict.fromkeys(_with_arguments(ontology, true), "seed"), set(false), typed, aliases)

    @property
    def keys(self) -> pl.Series:
        return pl.Series([key for fact in (*self.true, *self.false) for key in fact[1:]] + [*self.typed])

    def amended(
        self, ontology: Ontology, run: Database, aliases: Iterable[Sequence[str]] | None = None
    ) -> "Givens":
        """With the run's verdicts, which overrule the ontology's lists. `aliases` replace the run's own."""
        verdicts = {
            fact: right
            for fact, right in sorted(run.fact_verdicts().items())
            if fact.predicate in (ontology.relations if fact.object else ontology.categories)
        }
        accepted = _with_arguments(ontology, [fact for fact, right in verdicts.items() if right])
        rejected = {fact for fact, right in verdicts.items() if not right}
        true = {
            fact: source
            for fact, source in ({**dict.fromkeys(accepted, "user"), **self.true}).items()
            if rejected.isdisjoint(ontology.entailments.required(fact))
        }
        if renamed := set(run.rejected_by_alias(aliases)):
            rejected |= renamed.difference(*map(ontology.entailments.required, true))
        rivals = frozenset(fact for fact in run.allowed_rivals() if fact.predicate in ontology.predicates)
        return Givens(true, (self.false - set(accepted)) | rejected, self.typed, self.aliases, rivals)


def _keys_by_spelling(ontology: Ontology, index: Index, names: list[str]) -> dict[str, str]:
    """For these names, and for those in the ontology's aliases."""
    aliased = (own for name, others in ontology.aliases.items() for own in (name, *others))
    spellings = sorted({*names, *aliased})
    keys = {"": "", **dict(zip(spellings, index.find(spellings), strict=True))}
    for category in ontology.categories.values():
        # "cups" and "cup" share a key, but the user has listed two things.
        for key, alike in groupby(sorted(category.seeds, key=keys.__getitem__), keys.__getitem__):
            keys |= {seed: seed for seed in sorted(alike, key=lambda seed: seed != key)[1:]}
    return keys


def listed_facts(ontology: Ontology, field: str) -> list[Fact]:
    return [
        Fact(name, entry) if isinstance(predicate, Category) else Fact(name, *entry)
        for name, predicate in ontology.predicates.items()
        for entry in getattr(predicate, field)
    ]


def keyed(ontology: Ontology, fact: Fact, key_of: Callable[[str], str]) -> Fact:
    """A fact as typed, with the keys of its names and of its value."""
    if not fact.object:
        return Fact(fact.predicate, key_of(fact.subject))
    value_type = ontology.relations[fact.predicate].value_type
    value = value_key(value_type, fact.object) if value_type else key_of(fact.object)
    return Fact(fact.predicate, key_of(fact.subject), value or "")


def _with_arguments(ontology: Ontology, facts: list[Fact]) -> list[Fact]:
    entailed = chain.from_iterable(map(ontology.entailments.of, facts))
    return [*chain.from_iterable(map(ontology.entailments.argument_types, entailed)), *facts]
