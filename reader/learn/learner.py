"""What all feature sources share: their matrices, the weak labels, and each iteration's training set."""

from collections.abc import Sequence
from functools import cache, cached_property, partial

import numpy as np
import polars as pl

from ontology.arrays import Floats, Ints
from ontology.facts import FACT, Knowledge
from ontology.features import Features, FeatureSource
from ontology.model import Category, Ontology, Relation
from ontology.names import Names
from reader.learn.matrix import FeatureMatrix
from reader.learn.precision import FeaturePrecision, Scale
from reader.learn.relations import FEWEST_SEEDS, HALF_ATTESTED, Functionality, functionality, pair_reliance
from reader.learn.training import TrainingSet
from reader.learn.weak_labels import WeakLabels, knownness

STATED = Scale(weight=1.5, even=0.5, convincing=0.35, smoothing=1)
SCALES = {
    "contexts": Scale(weight=2, even=0.4, half_amount=3, noise=0.0005, smoothing=3),
    "lists": Scale(weight=2, even=0.3, half_amount=1.5, noise=0.005, smoothing=0.7),
    "headers": Scale(weight=0.7, even=0.4, smoothing=3),
    "labels": Scale(weight=1.5, even=0.3, smoothing=3),
    "affixes": Scale(weight=1.2, even=0.4, half_amount=0.5, least=0.3, most=4, noise=0.07),
    **dict.fromkeys(("pages", "neighbours"), Scale(weight=1.2, even=0.5, convincing=0.35, half_amount=0.5)),
}

LABELLED_STANDING = 0.75  # of a name's standing, the part that comes from the text saying what it is


class Learner:
    """Holds what does not change from one iteration to the next."""

    def __init__(self, ontology: Ontology, names: Names, sources: Sequence[FeatureSource]) -> None:
        self.ontology, self.names, self.sources = ontology, names, sources
        self.weak_labels: WeakLabels | None = None
        self.name_matrices = cache(self._name_matrices)
        self._round: Round | None = None

    def round(self, knowledge: Knowledge) -> "Round":
        """Every source is asked with the same beliefs, and gets the same round."""
        if self._round is None or self._round.training.knowledge.beliefs is not knowledge.beliefs:
            if self._labels and self.weak_labels is None:
                like_seeds = partial(self._like_seeds, TrainingSet(self.ontology, self.names, knowledge))
                hits = pl.concat(self._labels.values())
                self.weak_labels = WeakLabels(self.ontology, self.names, hits, self._known, like_seeds)
            training = TrainingSet(self.ontology, self.names, knowledge, self.weak_labels, self.labellers)
            self._round = Round(self, training)
        return self._round

    @property
    def labellers(self) -> tuple[str, ...]:
        return tuple(self._labels)

    @cached_property
    def _labels(self) -> dict[str, pl.DataFrame]:
        return {source.name: hits for source in self.sources if (hits := source.labels()) is not None}

    @cached_property
    def _known(self) -> Floats:
        return knownness(self.names, pl.concat(self._labels.values()))

    def _like_seeds(self, training: TrainingSet, category: str) -> FeaturePrecision | None:
        """How like the seeds names are, by the kind of feature that is seen most."""
        matrices = {
            kind: matrix for source in self.sources for kind, matrix in self.name_matrices(source).items()
        }
        seeds = training.seed_examples(category)
        if not matrices or len(seeds.items) < FEWEST_SEEDS:
            return None
        kind = max(matrices, key=lambda kind: len(matrices[kind].feature))
        return FeaturePrecision(matrices[kind], SCALES[kind], seeds, {})

    def _name_matrices(self, source: FeatureSource) -> dict[str, FeatureMatrix]:
        return {
            kind: FeatureMatrix(features, self._name_reliance, SCALES[kind].smoothing)
            for kind, features in source.name_features().items()
            if features.rows.height
        }

    def _name_reliance(self, names: Ints) -> Floats:
        attested = self.names.attested[names]
        frequent = attested / (attested + np.float32(HALF_ATTESTED))
        if not self._labels:
            return frequent
        return LABELLED_STANDING * self._known[names] + (1 - LABELLED_STANDING) * frequent


class Round:
    """One iteration's learning. The relations' features change with the types that are believed."""

    def __init__(self, learner: Learner, training: TrainingSet) -> None:
        self._learner, self.training = learner, training
        self._pair_features: dict[str, dict[str, Features]] = {}
        self._functionality: dict[str, Functionality] = {}
        self._grouped: tuple[pl.DataFrame | None, dict[str, pl.DataFrame]] = None, {}

    def grouped(self, facts: pl.DataFrame) -> dict[str, pl.DataFrame]:
        """The `row` and `item` of these facts, by predicate. Every source is asked about the same table."""
        if self._grouped[0] is not facts:
            rows = self._learner.names.with_items(facts.select(FACT).with_row_index("row"))
            parts = rows.select("predicate", "row", "item").sort("item").partition_by("predicate")
            self._grouped = facts, {part["predicate"][0]: part for part in parts}
        return self._grouped[1]

    def precisions(
        self, source: FeatureSource, predicate: Category | Relation
    ) -> dict[str, FeaturePrecision]:
        """What each kind of the source's features says of the predicate."""
        if isinstance(predicate, Category):
            matrices = self._learner.name_matrices(source)
        else:
            matrices = self._pair_matrices(source, predicate)
        examples = self.training.examples(predicate.name)
        verdicts = source.verdicts(predicate) | self.training.knowledge.verdicts_of(predicate.name)
        return {
            kind: FeaturePrecision(matrix, SCALES.get(kind, STATED), examples, verdicts)
            for kind, matrix in matrices.items()
        }

    def functionality(self, relation: Relation) -> Functionality:
        def stated() -> list[Features]:
            quoting = (source for source in self._learner.sources if source.quotes_passages)
            return [features for source in quoting for features in self._oriented(source, relation).values()]

        if relation.name not in self._functionality:
            seeds = self.training.seeds(relation.name)
            self._functionality[relation.name] = functionality(
                self._learner.ontology, relation, seeds, cache(stated)
            )
        return self._functionality[relation.name]

    def _pair_matrices(self, source: FeatureSource, relation: Relation) -> dict[str, FeatureMatrix]:
        training, sides = self.training, self.functionality(relation)
        own = source.relation_features(
            relation, training.arguments, training.believed(relation.name), sides.is_by_object
        )
        reliance = partial(pair_reliance, self._learner.names, training, relation.name, sides)
        return {
            kind: FeatureMatrix(features.merged(), reliance, SCALES.get(kind, STATED).smoothing)
            for kind, features in (self._oriented(source, relation) | own).items()
            if features.rows.height
        }

    def _oriented(self, source: FeatureSource, relation: Relation) -> dict[str, Features]:
        arguments = self.training.arguments
        if source.name not in self._pair_features:
            self._pair_features[source.name] = source.pair_features(arguments)
        return {
            kind: pairs.oriented(relation, arguments)
            for kind, pairs in self._pair_features[source.name].items()
        }
