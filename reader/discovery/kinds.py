"""The coherent kinds of a corpus, with their synonyms, and which of them include or overlap which."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial

import networkx as nx
import numpy as np
import polars as pl

from ontology.model import Category, Ontology
from ontology.notes import Notes
from reader.discovery import settings
from reader.discovery.naming import unused_name
from reader.discovery.terms import Agreement, common_terms, term_likeness
from reader.text.labels import label_keys, match_labels


class Kinds:
    """The `given` categories, and then the corpus's own kinds, the commonest first."""

    def __init__(self, index: Notes, hits: pl.DataFrame, given: Ontology, taken: Collection[str]) -> None:
        """No kind takes one of the names that are `taken`."""
        self.given, self.found = given, dict[str, Category]()
        of_terms, known = common_terms(hits), set(label_keys(given.categories)["term"])
        for labels in _synonyms(index, hits, of_terms):
            if known.isdisjoint(labels):
                name = unused_name([labels[0]], {*taken, *self.found})
                self.found[name] = Category(name, labels[: settings.MOST_LABELS])
        terms = label_keys(self.found).select("category", "term")
        own = of_terms.join(terms, on="term", maintain_order="left")
        self.hits = pl.concat([match_labels(hits, given.categories).select(own.columns), own])
        """The hits that call a name by one of these kinds, with its `category`."""
        self._group = {name: number for number, name in enumerate((*given.categories, *self.found))}
        grouped = self.hits.with_columns(
            group=pl.col("category").replace_strict(self._group, return_dtype=pl.UInt32)
        )
        self._agreement = Agreement.of(hits, grouped, len(self._group))
        self.found = {name: self.found[name] for name in sorted(self.found, key=self.repeated, reverse=True)}

    def repeated(self, name: str) -> int:
        """How many names two documents call so."""
        return int(self._agreement.repeated[self._group[name]])

    def inclusion(self, name: str, other: str) -> float:
        return float(self._agreement.inclusion[self._group[name], self._group[other]])

    def is_under(self, name: str, other: str) -> bool:
        least = max(settings.SUBCLASS, settings.LEAST_ASYMMETRY * self.inclusion(other, name))
        return name != other and self.inclusion(name, other) >= least

    def kinship(self, name: str, other: str) -> float:
        return max(self.inclusion(name, other), self.inclusion(other, name))

    def is_coherent(self, name: str) -> bool:
        return bool(self._agreement.coherence[self._group[name]] >= settings.LEAST_COHERENCE)

    def arranged(self, chosen: Sequence[Category], apart: Collection[str] = ()) -> Ontology:
        """The given ontology with these too, each under its narrowest parent if text shows one.

        Those that are `apart` have their parents among themselves.
        """
        categories = self.given.categories | {own.name: own for own in chosen}
        tree = nx.DiGraph({name: own.parents for name, own in categories.items()})
        compared = [name for name in categories if name in self._group]
        for name in (own for own in compared if own in self.found):
            others = (own for own in compared if (own in apart) == (name in apart))
            above = [own for own in others if self.is_under(name, own) and not nx.has_path(tree, own, name)]
            if narrowest := [own for own in above if not any(self.is_under(other, own) for other in above)]:
                parent = max(narrowest, key=partial(self.inclusion, name))
                tree.add_edge(name, parent)
                categories[name] = replace(categories[name], parents=(parent,))
        return self._with_overlaps(replace(self.given, categories=categories), compared)

    def _with_overlaps(self, ontology: Ontology, compared: list[str]) -> Ontology:
        """Each is written once: by the later category, and with the broadest of the others."""
        categories, given = dict(ontology.categories), self.given

        def may_overlap(name: str, other: str) -> bool:
            """Not if given categories above the two exclude each other, which an overlap would undo."""
            own, theirs = (ontology.above([each]) & given.categories.keys() for each in (name, other))
            are_given_rivals = any(given.rivals(each) & theirs for each in own)
            is_barred = are_given_rivals or not ontology.above([other]).isdisjoint(categories[name].excludes)
            return (
                other in ontology.rivals(name)
                and self.kinship(name, other) >= settings.OVERLAP
                and not is_barred
            )

        for position, name in enumerate(compared):
            if name in self.found:
                shared = [own for own in compared[:position] if may_overlap(name, own)]
                broadest = (own for own in shared if ontology.ancestors(own).isdisjoint(shared))
                categories[name] = replace(categories[name], overlaps=tuple(broadest))
        return replace(ontology, categories=categories)


def _synonyms(index: Notes, hits: pl.DataFrame, of_terms: pl.DataFrame) -> list[tuple[str, ...]]:
    """The labels of each coherent kind. A rarer term joins the kind that it is most like."""
    terms = of_terms["term"].unique().sort()
    agreement = Agreement.of(
        hits, of_terms.with_columns(group=terms.search_sorted(of_terms["term"])), len(terms)
    )
    mutual = np.minimum(agreement.inclusion, agreement.inclusion.T)
    synonymy = np.sqrt(mutual) * term_likeness(index, terms) * (mutual >= settings.MUTUAL_INCLUSION)
    labels: dict[int, list[str]] = {}
    for term in np.argsort(-agreement.repeated, kind="stable").tolist():
        nearest = max(labels, key=lambda first: synonymy[term, first], default=None)
        if nearest is not None and synonymy[term, nearest] >= settings.SYNONYMY:
            if agreement.coherence[term] >= settings.LEAST_LABEL_COHERENCE:
                labels[nearest].append(terms[term])
        elif agreement.coherence[term] >= settings.LEAST_COHERENCE:
            labels[term] = [terms[term]]
    return [*map(tuple, labels.values())]
