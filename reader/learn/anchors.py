"""The paths with one of a relation's labels: taken to state it, until the facts say otherwise."""

from functools import cached_property

import numpy as np
import polars as pl

from ontology.arrays import Ints, unique
from ontology.model import Ontology, Relation
from ontology.spilling import spilled
from ontology.values import DATE
from reader.learn.links import LinkTable
from reader.text.stems import stems
from reader.text.words import AUXILIARIES, PREPOSITIONS

_PLAIN_ROLES = ("", "by", "of", "to")  # "married X", "married to X", "wife of X"


class Anchors:
    def __init__(self, ontology: Ontology, links: LinkTable) -> None:
        self._ontology, self._links = ontology, links

    def of(self, relation: Relation) -> Ints:
        """The paths that have one of the relation's labels."""
        paths, found = self._links.paths, []
        for *front, word, preposition in self._labels(relation):
            roles = [preposition, ""] if preposition else list(_PLAIN_ROLES)
            if relation.value_type:
                roles += ["in"] if relation.value_type == DATE and preposition in ("", "on") else []
            heads = [f"{word} {role}".strip() for role in roles] + [f"_2 {word}"] * (not preposition)
            whole = [" ".join([*front, head]) for head in heads]
            is_found = self._heads.is_in(heads + whole)
            if preposition and not relation.value_type:
                # A row may say "Born" for "born in", but "born Mary Smith" in a sentence gives no place.
                is_found &= paths["label"].is_not_null() | self._heads.str.ends_with(f" {preposition}")
            rows = np.flatnonzero(is_found.fill_null(False))
            words = _stemmed(
                paths[rows]
                .select(pl.concat_str("form", "label", separator=" ", ignore_nulls=True))
                .to_series()
            )
            has_front = [
                (" " + words + " ").str.contains(f" {other} ", literal=True).to_numpy() for other in front
            ]
            found.append(rows[np.logical_and.reduce([np.ones(len(rows), bool), *has_front])])
        rows = np.concatenate([np.zeros(0, int), *found])
        # Of a table's other columns, only one that is called by the subject's type surely holds the subject.
        other = _stemmed(paths["other_label"].gather(rows)).str.split(" ").list.last()
        return unique(rows[other.is_in(self._type_words(relation.domain)).fill_null(True).to_numpy()])

    def naming_types(self, relation: Relation) -> Ints:
        """The paths whose one word only says what an argument is: "Wilder's film", "a film by Wilder"."""
        words = self._type_words(relation.domain) | self._type_words(relation.range)
        words -= {word for label in self._labels(relation) for word in label}
        cores = [form.format(word) for word in words for form in ("{} of", "{} by", "_2 {}")]
        return np.flatnonzero(self._heads.is_in(cores).fill_null(False))

    @cached_property
    def _heads(self) -> pl.Series:
        paths = self._links.paths
        labels = paths["label"].drop_nulls().unique()
        return spilled(paths["label"].replace(labels, _stemmed(labels)).fill_null(paths["core"]))

    def _labels(self, relation: Relation) -> list[list[str]]:
        """Each as the stems of its words, and then its preposition or "".

        "team plays sport" is also "team plays" and "plays", since the arguments stand for their types.
        """
        domain, range_ = (self._type_words(name) for name in (relation.domain, relation.range))
        labels = []
        for label in _stemmed(pl.Series(relation.labels)).str.split(" ").to_list():
            forms = [label, label[:-1]] if len(label) > 2 and label[-1] in range_ else [label]
            # What follows a preposition is no label: "team in city" does not mean "city of".
            forms += [form[1:] for form in forms if form[0] in domain and PREPOSITIONS.isdisjoint(form[1:2])]
            for form in forms:
                words = [word for word in form if word not in PREPOSITIONS | AUXILIARIES | {"a", "an", "the"}]
                if words:
                    labels.append([*words, form[-1] if form[-1] in PREPOSITIONS else ""])
        return labels

    def _type_words(self, name: str) -> set[str]:
        category = self._ontology.categories.get(name)
        texts = pl.Series([name, *(category.labels if category else ())])
        return set(_stemmed(texts.str.replace_all("_", " ")).str.split(" ").explode())


def _stemmed(texts: pl.Series) -> pl.Series:
    words = texts.str.to_lowercase().str.replace_all(r"\(s\)", "").str.extract_all(r"\w+")
    distinct = words.explode(empty_as_null=False).drop_nulls().unique()
    return words.list.eval(pl.element().replace(distinct, stems(distinct))).list.join(" ")
