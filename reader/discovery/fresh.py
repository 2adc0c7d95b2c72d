"""A whole ontology for a corpus."""

from dataclasses import replace
from itertools import islice

import polars as pl

from ontology.facts import FACTS
from ontology.model import Category, Ontology
from ontology.notes import Notes
from reader.discovery import settings
from reader.discovery.kinds import Kinds
from reader.discovery.members import distinct_seeds, main_kinds, members, seeded
from reader.discovery.people import PERSON, people, personal_kinds, read_pronouns
from reader.discovery.proposals import Proposal
from reader.discovery.relations import find_relations
from reader.discovery.terms import read_hits


def propose_ontology(index: Notes, most_categories: int, most_relations: int) -> list[Proposal]:
    hits, pronouns = read_hits(index), read_pronouns(index)
    kinds = Kinds(index, hits, Ontology({}), taken=[PERSON])
    considered = kinds.arranged([*kinds.found.values()][: max(settings.CONSIDERED, 2 * most_categories)])
    table = members(index, hits, kinds.hits, considered)
    proposals, typed = seeded(table, considered), main_kinds(table).select("key", "spelling", "category")
    chosen = [replace(kinds.found[name], seeds=own.predicate.seeds) for name, own in proposals.items()]
    personal = personal_kinds(pronouns, typed)
    everyone = people(pronouns).join(
        typed.filter(~pl.col("category").is_in(personal)), on="key", how="anti", maintain_order="left"
    )
    if len(seeds := distinct_seeds(everyone["key"])) >= settings.FEWEST_SEEDS:
        person = Category(PERSON, (PERSON,), seeds=seeds)
        proposals[PERSON] = Proposal(person, everyone.height, everyone["place"].head(len(seeds)).to_list())
        chosen = [
            person,
            *(replace(own, parents=(PERSON,)) if own.name in personal else own for own in chosen),
        ]
        others = everyone.join(typed, on="key", how="anti")
        typed = pl.concat([typed, others.select("key", spelling="key", category=pl.lit(PERSON))])
    ontology = kinds.arranged(chosen[:most_categories], apart=personal)
    # A kind that was left out gives its names to the nearest above it.
    heirs = dict.fromkeys(personal | {PERSON} if PERSON in ontology.categories else (), PERSON)
    for name in considered.categories:
        if above := considered.above([name]) & ontology.categories.keys():
            heirs[name] = max(above, key=lambda own: len(considered.ancestors(own)))
    typed = typed.filter(pl.col("category").is_in(list(heirs))).with_columns(
        pl.col("category").replace(heirs)
    )
    relations = find_relations(index, ontology, typed, FACTS.to_frame(), taken=ontology.categories)
    categories = (replace(proposals[name], predicate=own) for name, own in ontology.categories.items())
    return [*categories, *islice(relations, most_relations)]
