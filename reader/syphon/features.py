"""What the Hearst source sees: what the text says a name is."""

from functools import cached_property

import numpy as np
import polars as pl

from ontology.arrays import Floats, Ints, Values
from ontology.features import NOWHERE, ONCE, Features, FeatureSource
from ontology.identity import part_of
from ontology.model import Category, Relation
from ontology.spilling import spilled
from reader.syphon.assessment import Assessor
from reader.syphon.corpus import HIT_RELIABILITY, Corpus, class_terms
from reader.syphon.method import Method
from reader.syphon.namings import namings
from reader.syphon.patterns import PATTERN_SETS
from reader.syphon.picking import PAIR
from reader.syphon.taxonomy import Taxonomy
from reader.text.labels import label_keys, last_word

USUAL_HIT = 1.5  # the root of the odds that a pattern of middling reliability is right
DOCUMENTS_PER_HIT = 10  # about as often as the text says what a name is
LEAST_BORNE_OUT = 0.25  # of the names that hold a label, the share that the text must call by it too

_METHOD = Method.preset("paper", patterns="reliable")  # picks by Urns-CNorm, scores by Str-INorm-Thresh
_UNLABELLED = "_"  # the form of being mentioned without a label, which only ever counts against a name
_LABEL = pl.col("label")
_ARTICLE = pl.when(_LABEL.str.contains("^[aeio]")).then(pl.lit("an")).otherwise(pl.lit("a"))
_WORDING = (
    pl.when(form="_ is")
    .then(pl.format("_ is {} {}", _ARTICLE, _LABEL))
    .when(form="of _")
    .then(pl.format("the {} of _", _LABEL))
    .otherwise(pl.lit("_ is often mentioned"))
)


class HearstFeatures(FeatureSource):
    name = "syphon"
    states_categories = True

    def name_features(self) -> dict[str, Features]:
        names = self.names
        # "The city of Lyon" names a kind and "the history of Lyon" does not, so these are weighed apart.
        form = pl.when("is_of").then(pl.lit("of _")).otherwise(pl.lit("_ is"))
        labelled = self._hits.select("item", "weight", "place", form=form, label=last_word("label"))
        frequent = np.flatnonzero(names.usable & (names.attested >= DOCUMENTS_PER_HIT / 2))
        mentioned = pl.DataFrame({"item": frequent, "weight": names.attested[frequent] / DOCUMENTS_PER_HIT})
        mentioned = mentioned.filter(~pl.col("item").is_in(self._labels_in_names["item"].implode()))
        rows = [labelled, mentioned.with_columns(NOWHERE, form=pl.lit(_UNLABELLED), label=pl.lit(""))]
        return {"labels": Features.of_parts(pl.concat(rows, how="vertical_relaxed"), _WORDING).merged()}

    def assess(
        self, predicate: Category | Relation, items: Ints, believed: Ints, verdicts: dict[str, bool]
    ) -> dict[str, Floats]:
        """OntoSyphon's Strength, and whether it picks this class for the name or a rival."""
        if isinstance(predicate, Relation):
            return {}
        rejected = pl.Series([feature for feature, right in verdicts.items() if not right], dtype=pl.String)
        hits, category = self._assessed, pl.col("category")
        own = hits.filter(
            category.is_in(list(self.ontology.below([predicate.name]))),
            ~_LABEL.is_in(part_of(rejected, "label").drop_nulls().implode()),
        )
        rival = hits.filter("picked", category.is_in(list(self.ontology.rivals(predicate.name))))
        rival = rival.filter(
            ~pl.col("item").is_in(self._namings.filter(category=predicate.name)["item"].implode())
        )

        def at(rows: pl.DataFrame, column: str) -> Floats:
            return Values.highest(rows["item"].to_numpy(), rows[column].cast(pl.Float32).to_numpy()).at(items)

        return {
            "strength": np.sqrt(at(own, "score")),
            "class picking": at(own, "picked") - at(rival, "picked"),
        }

    @cached_property
    def _assessed(self) -> pl.DataFrame:
        """item, category and label of the hits for the ontology's classes, with `score` and `picked`."""
        corpus = Corpus(self.index, PATTERN_SETS[_METHOD.patterns])
        assessor = Assessor(corpus, corpus, class_terms(self.ontology))
        hits = assessor.found.select(*PAIR, item="name", label=last_word("label")).unique(maintain_order=True)
        if hits.is_empty():
            return hits.with_columns(score=0.0, picked=False)
        picked = assessor.pick(_METHOD, Taxonomy.of(self.ontology)).with_columns(picked=True)
        scored = hits.join(assessor.rank(hits.select(PAIR), _METHOD.rank_metric), on=PAIR)
        return scored.join(picked, on=PAIR, how="left").with_columns(pl.col("picked").fill_null(False))

    def verdicts(self, predicate: Category | Relation) -> dict[str, bool]:
        return {_UNLABELLED: False} if isinstance(predicate, Category) else {}

    def labels(self) -> pl.DataFrame:
        return pl.concat([self._hits.select("item", "label", "weight"), self._labels_in_names])

    def namings(self) -> pl.DataFrame:
        return self._namings

    @cached_property
    def _namings(self) -> pl.DataFrame:
        called = self.names.only_usable(namings(self.ontology, self.index.table("hearst")), "name")
        senses = called.select("name", "category").unique()
        pairs = senses.join(senses, on="name", suffix="_other").filter(
            pl.col("category") != pl.col("category_other")
        )
        proper, categories = self.names.proper[pairs["name"]], self.ontology.categories
        are_two = [
            other in self.ontology.rivals(one)
            and categories[one].admits(kind)
            and categories[other].admits(kind)
            for (_, one, other), kind in zip(pairs.rows(), proper.tolist(), strict=True)
        ]
        two = pairs.filter(pl.Series(are_two, dtype=pl.Boolean))
        return called.join(two, on=["name", "category"], how="semi", maintain_order="left").rename(
            {"name": "item"}
        )

    @cached_property
    def _hits(self) -> pl.DataFrame:
        """item, label, place, and a weight by how reliable the hit's pattern is."""
        hits = self.index.table("hearst").select(
            "label",
            "place",
            item=pl.col("name").cast(pl.Int64),
            weight=(HIT_RELIABILITY / (1 - HIT_RELIABILITY)).sqrt() / USUAL_HIT,
            is_of=pl.col("pattern") == "the X of Y",
        )
        return spilled(self.names.only_usable(hits.collect(), "item"))

    @cached_property
    def _labels_in_names(self) -> pl.DataFrame:
        """Proper names that hold their own label: "Wabash River", "University of Leeds".

        A label counts only if the text bears it out. It calls most "… Town" a club.
        """
        proper = np.flatnonzero(self.names.usable & self.names.proper)
        table = pl.DataFrame({"item": proper, "key": self.names.keys.gather(proper)})
        terms = label_keys(self.ontology.categories)["term"].implode()
        called = self._hits.select("item", said=last_word("label"))
        parts = []
        for head in (r"^(\w+) of ", r" (\w+)$"):
            named = table.select("item", label=pl.col("key").str.extract(head).str.to_lowercase())
            named = named.filter(_LABEL.is_in(terms))
            agree = (
                named.join(called, on="item")
                .group_by("label", "item")
                .agg(agrees=(pl.col("said") == _LABEL).any())
            )
            borne_out = agree.filter(pl.col("agrees").mean().over("label") >= LEAST_BORNE_OUT)
            parts.append(named.join(borne_out, on="label", how="semi", maintain_order="left"))
        return pl.concat(parts).with_columns(ONCE)
