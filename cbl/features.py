"""What the text source sees: the words beside a name, and the words that link two things."""

import polars as pl

from ontology.features import Features, FeatureSource
from ontology.identity import FORM, turned
from ontology.links import Links
from ontology.model import Category, Relation
from ontology.spilling import spilled, spooled, spooled_numbers


class TextFeatures(FeatureSource):
    name = "cbl"

    def name_features(self) -> dict[str, Features]:
        columns = {"item": "name", "feature": "context", "weight": "count", "place": "place"}
        rows = self.names.usable_rows(
            self.index, "contexts", *(pl.col(own).alias(name) for name, own in columns.items())
        )
        texts = spilled(self.index.table("context_texts").select(form="text").collect())
        return {"contexts": Features(spooled_numbers(rows), texts.__getitem__, FORM)}

    def links(self) -> list[Links]:
        rows, forms, paths = (
            spooled(self.index.parts(name, pl.LazyFrame.collect))
            for name in ("links", "link_forms", "link_paths")
        )
        return [Links(rows, forms, paths.rename({"text": "form"}), FORM), *self._of_given_patterns()]

    def verdicts(self, predicate: Category | Relation) -> dict[str, bool]:
        return dict.fromkeys(predicate.patterns, True)

    def _of_given_patterns(self) -> list[Links]:
        """A relation's `patterns` are matched word for word."""
        given = [pattern for relation in self.ontology.relations.values() for pattern in relation.patterns]
        if not given:
            return []
        texts = self.index.table("pair_texts").select("context", form="text")
        paths = texts.filter(FORM.is_in(given) | turned(FORM).is_in(given)).collect().with_row_index("path")
        pairs = self.index.table("pairs").join(paths.lazy(), on="context", maintain_order="left")
        rows = pairs.select("first", "second", "path", "place").collect()
        return [Links(rows, self.names.keys.to_frame("key"), paths.select("form", core="form"), FORM)]
