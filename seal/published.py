"""SEAL as published (`--preset paper`): wrappers induced from beliefs, coupled, ranked by a random walk."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
import polars as pl

from ontology.arrays import Flags, Ints, gathered, halves, marked
from ontology.facts import EVIDENCE, FACT, PATTERNS, PROPOSALS, Findings, Knowledge, with_identity
from ontology.model import Category, Ontology, Relation
from ontology.names import Names
from seal.pairs import LabelWrappers, RecordWrappers
from seal.ranking import Inducer, Ranking, extract, rank
from seal.wrappers import Extractions, Wrappers

KNOWN_PER_RIVAL = 3  # coupling: a wrapper needs this many known instances for each of a rival's
MOST_PATTERNS = 50  # reported for each predicate
MOST_SUPPORTERS = 5  # reported for each wrapper
MOST_EVIDENCE = 5  # reported for each fact


class _Beliefs:
    """The beliefs and negatives whose names the index has, as instances. The earliest come first."""

    def __init__(self, knowledge: Knowledge, seal: "Seal") -> None:
        self._true = seal.names.items_by_predicate(knowledge.beliefs.sort("iteration", *FACT))
        self._false = seal.names.items_by_predicate(knowledge.negatives)
        self._ontology, self._names = seal.ontology, len(seal.names)

    def of(self, predicates: Iterable[str], true: bool = True) -> Ints:
        return gathered(self._true if true else self._false, predicates)

    def against(self, predicate: str) -> Ints:
        negatives = self.of(self._ontology.above([predicate]), true=False)
        return np.concatenate([self.of(self._ontology.rivals(predicate)), negatives])

    def standing(self, category: str) -> np.ndarray:
        """For each name: 1 if it is believed in the category, else -1 if it is excluded from it, else 0."""
        standing = np.zeros(self._names, np.int8)
        standing[self.against(category)] = -1
        standing[self.of([category])] = 1
        return standing


class Seal:
    """The tables are the index's: `names` (key, proper, whole), `fields`, `slots` and `documents`."""

    name = "seal"

    def __init__(
        self,
        ontology: Ontology,
        names: pl.LazyFrame | pl.DataFrame,
        fields: pl.LazyFrame | pl.DataFrame,
        slots: pl.LazyFrame | pl.DataFrame,
        documents: pl.LazyFrame | pl.DataFrame,
    ) -> None:
        self.ontology = ontology
        table = names.lazy().select("key", "proper", "whole").collect().rechunk()
        anything = np.ones(table.height, bool)
        self.names = Names(table["key"], table["proper"].to_numpy(), anything, np.ones(table.height))
        self._whole = table["whole"].to_numpy()
        self._documents = documents.lazy().select("document", "url", "subject").collect()
        self._wrappers = Wrappers(
            fields.lazy().collect(), slots.lazy().collect(), self._documents, table.height
        )

    @cached_property
    def _pair_inducers(self) -> tuple[RecordWrappers, LabelWrappers]:
        names = len(self.names)
        return RecordWrappers(self._wrappers, names), LabelWrappers(self._wrappers, self._documents, names)

    def propose(self, knowledge: Knowledge) -> Findings:
        beliefs = _Beliefs(knowledge, self)
        rankings: dict[str, Ranking] = {}
        proposals, patterns = [PROPOSALS.to_frame()], [with_identity(PATTERNS.to_frame())]
        for name, predicate in self.ontology.predicates.items():
            known = beliefs.of([name])
            if name not in self.ontology.learned or not len(known):
                continue
            verdicts = knowledge.verdicts_of(name)
            if isinstance(predicate, Category):
                ranking = self._rank_names(predicate, beliefs, verdicts)
            else:
                ranking = self._rank_pairs(predicate, beliefs, verdicts)
            if ranking:
                rankings[name] = ranking
                proposals.append(self._facts(name, ranking.instances).with_columns(score=ranking.scores))
                patterns.append(self._patterns(name, ranking, known))
        return Findings(
            pl.concat(proposals), lambda facts: self._explain(rankings, facts), pl.concat(patterns)
        )

    def _rank_names(self, category: Category, beliefs: _Beliefs, verdicts: dict[str, bool]) -> Ranking | None:
        known = beliefs.of([category.name])
        found, accepted = extract(self._wrappers, known, verdicts)
        standing = beliefs.standing(category.name)[found.instance]
        coupled = found.count(standing > 0) >= KNOWN_PER_RIVAL * found.count(standing < 0)
        kept = found[accepted | coupled]
        return rank([(self._wrappers, kept)], known, lambda names: self._may_be(category.name, names))

    def _rank_pairs(self, relation: Relation, beliefs: _Beliefs, verdicts: dict[str, bool]) -> Ranking | None:
        if relation.value_type:  # the paper has none
            return None
        known, excluded = beliefs.of([relation.name]), beliefs.against(relation.name)
        types = beliefs.standing(relation.domain), beliefs.standing(relation.range)
        kept: list[tuple[Inducer, Extractions]] = []
        for inducer in self._pair_inducers:
            found, accepted = extract(inducer, known, verdicts)
            typed = [standing[names] for standing, names in zip(types, halves(found.instance), strict=True)]
            if isinstance(inducer, LabelWrappers):
                # "Country" labels a row on pages about albums too: only the pages about the right type count.
                about = np.where(found.wrapper % 2, typed[1], typed[0]) > 0
                found, accepted, typed = found[about], accepted[about], [side[about] for side in typed]
            right = np.isin(found.instance, known)
            wrong = np.isin(found.instance, excluded)
            single = relation.functional, relation.inverse_functional
            for only_one, names, taken in zip(single, halves(found.instance), halves(known), strict=True):
                wrong |= only_one & np.isin(names, taken) & ~right
            coupled = found.count(right) >= KNOWN_PER_RIVAL * found.count(wrong)
            for side in typed:
                coupled &= found.count(side > 0) >= KNOWN_PER_RIVAL * found.count(side < 0)
            kept.append((inducer, found[(accepted | coupled) & (typed[0] >= 0) & (typed[1] >= 0)]))

        def allowed(pairs: Ints) -> Flags:
            subjects, objects = halves(pairs)
            return self._may_be(relation.domain, subjects) & self._may_be(relation.range, objects)

        return rank(kept, known, allowed)

    def _may_be(self, category: str, names: Ints) -> Flags:
        return self._whole[names] & self.names.fit(self.ontology.categories[category], names)

    def _facts(self, predicate: str, instances: Ints) -> pl.DataFrame:
        items = pl.DataFrame({"item": instances}).with_columns(predicate=pl.lit(predicate))
        return self.names.with_facts(items).select(FACT)

    def _patterns(self, predicate: str, ranking: Ranking, known: Ints) -> pl.DataFrame:
        """The wrappers that bracket the most known instances, scored by the share that those are."""
        found = ranking.found
        believed = np.isin(found.instance, known)
        support, size = np.bincount(found.wrapper, believed), np.bincount(found.wrapper)
        best = np.argsort(-support, kind="stable")[:MOST_PATTERNS]
        best = best[support[best] > 0]
        found = found[believed & marked(len(size), best)[found.wrapper]]
        order = np.argsort(known)
        age = order[known.searchsorted(found.instance, sorter=order)]
        found = found[np.argsort(age, kind="stable")]
        supporters = self._facts(predicate, found.instance).group_by(pl.Series("wrapper", found.wrapper))
        table = (
            ranking.named(best)
            .with_columns(wrapper=best)
            .join(
                supporters.agg(supporters=pl.struct(FACT).head(MOST_SUPPORTERS)),
                on="wrapper",
                maintain_order="left",
            )
        )
        table = table.with_columns(
            predicate=pl.lit(predicate), score=support[best] / size[best], support=support[best]
        )
        return (
            table.select(*PATTERNS, "feature")
            .cast(PATTERNS)
            .unique("feature", keep="first", maintain_order=True)
        )

    def _explain(self, rankings: dict[str, Ranking], facts: pl.DataFrame) -> pl.DataFrame:
        evidence = [with_identity(EVIDENCE.to_frame())]
        asked = self.names.with_items(facts.select(FACT).filter(pl.col("predicate").is_in(list(rankings))))
        for part in asked.partition_by("predicate"):
            predicate = part["predicate"][0]
            ranking = rankings[predicate]
            rows = np.flatnonzero(np.isin(ranking.found.instance, part["item"].to_numpy()))
            rows = rows[ranking.weights[rows] > 0]
            table = pl.DataFrame({**vars(ranking.found[rows]), "weight": ranking.weights[rows]})
            table = table.sort("weight", descending=True, maintain_order=True)
            table = table.filter(pl.struct("instance", "place").is_first_distinct())
            table = table.filter(pl.int_range(pl.len()).over("instance") < MOST_EVIDENCE)
            evidence.append(
                self._facts(predicate, table["instance"].to_numpy()).with_columns(
                    *ranking.named(table["wrapper"].to_numpy()),
                    weight=table["weight"],
                    place=table["place"].cast(pl.UInt64),
                    premises=pl.lit([], EVIDENCE["premises"]),
                )
            )
        return pl.concat(evidence, how="diagonal")
