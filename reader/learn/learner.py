"""What all feature sources share: their matrices, the weak labels, and each iteration's training set."""

from collections.abc import Sequence
from functools import cache, cached_property, partial

import numpy as np
import polars as pl

from ontology.arrays import Floats, Ints
from ontology.facts import FACT, Knowledge
from ontology.features import Features, FeatureSource
from ontology.model import Category, Ontology, Relation
from ontology.notes import Notes
from ontology.spilling import spilled
from reader.learn import settings
from reader.learn.links import LinkTable
from reader.learn.matrix import FeatureMatrix
from reader.learn.names import JudgedNames
from reader.learn.precision import FeaturePrecision
from reader.learn.relations import Functionality, PairExamples
from reader.learn.resemblance import Resemblance, VectorSpace, in_drawn_order
from reader.learn.senses import Senses
from reader.learn.statement_reader import StatementReader
from reader.learn.statements import PATHS, STATEMENTS, Statements
from reader.learn.training import TrainingSet
from reader.learn.weak_labels import WeakLabels, label_weights


class Learner:
    """Holds what does not change from one iteration to the next."""

    def __init__(
        self, ontology: Ontology, index: Notes, names: JudgedNames, sources: Sequence[FeatureSource]
    ) -> None:
        self._index = index
        self.ontology, self.names, self.sources = ontology, names, sources
        self.weak_labels: WeakLabels | None = None
        self.name_matrices = cache(self._name_matrices)
        self.vector_spaces = cache(
            lambda source: {kind: VectorSpace(names, own) for kind, own in source.name_vectors().items()}
        )
        self._round: Round | None = None

    def round(self, knowledge: Knowledge) -> "Round":
        """Every source is asked with the same beliefs, and gets the same round."""
        if self._round is None or self._round.training.knowledge.beliefs is not knowledge.beliefs:
            self.forget_round()
            if self._labels and self.weak_labels is None:
                like_seeds = partial(self._like_seeds, TrainingSet(self.ontology, self.names, knowledge))
                self.weak_labels = WeakLabels(self.ontology, self.names, self.hits, like_seeds, self.senses)
            training = TrainingSet(self.ontology, self.names, knowledge, self.weak_labels)
            self._round = Round(self, training)
        return self._round

    def forget_round(self) -> None:
        """Frees the memory of the last round."""
        self._round = None

    @cached_property
    def statement_reader(self) -> StatementReader | None:
        """None if there is no relation to learn, or no passage that could state one."""
        if self.ontology.learned.keys().isdisjoint(self.ontology.relations):
            return None
        links = {source.name: own for source in self.sources if (own := source.links())}
        if not links or not len((table := LinkTable(self.ontology, self.names, links)).path):
            return None
        del links  # larger than the table
        return StatementReader(self.ontology, table, self.hits, self.senses)

    @cached_property
    def drawn_order(self) -> Ints:
        return in_drawn_order(self.names)

    @cached_property
    def senses(self) -> Senses:
        return Senses(
            self._index, self.names, [own for source in self.sources if (own := source.namings()) is not None]
        )

    @property
    def labellers(self) -> tuple[str, ...]:
        """The names of the sources that give weak labels."""
        return tuple(self._labels)

    @cached_property
    def _labels(self) -> dict[str, pl.DataFrame]:
        return {
            source.name: spilled(hits) for source in self.sources if (hits := source.labels()) is not None
        }

    @cached_property
    def hits(self) -> pl.DataFrame:
        """All that the text calls names: `item`, `label` and `weight`."""
        none = pl.DataFrame(schema={"item": pl.Int64, "label": pl.String, "weight": pl.Float64})
        return spilled(pl.concat([none, *self._labels.values()], how="vertical_relaxed"))

    @cached_property
    def described(self) -> Floats:
        """For each name, how much the text says of what it is, from 0 to 1. Without labels, a guess."""
        if not self._labels:
            return self.frequent
        total = label_weights(self.names, self.hits)
        return spilled((total / (total + settings.HALF_DESCRIBED)).astype(np.float32))

    @cached_property
    def kinds(self) -> pl.DataFrame:
        """Each `label`, with the `weight` of all that the text calls by it."""
        return spilled(self.hits.group_by("label").agg(pl.col("weight").sum()))

    @cached_property
    def frequent(self) -> Floats:
        """For each name, how well the corpus attests it, from 0 to 1."""
        return spilled(self.names.attested / (self.names.attested + np.float32(settings.HALF_ATTESTED)))

    def _like_seeds(self, training: TrainingSet, category: str) -> FeaturePrecision | None:
        """How like the seeds names are, by the kind of feature that is seen most."""
        matrices = {
            kind: matrix for source in self.sources for kind, matrix in self.name_matrices(source).items()
        }
        seeds = training.seed_examples(category)
        if not matrices or len(seeds.items) < settings.FEWEST_SEEDS:
            return None
        kind = max(matrices, key=lambda kind: len(matrices[kind].feature))
        return FeaturePrecision(matrices[kind], seeds, {})

    def _name_matrices(self, source: FeatureSource) -> dict[str, FeatureMatrix]:
        population = float(self._name_reliance(np.flatnonzero(self.names.usable)).sum())
        return {
            kind: FeatureMatrix(features, self._name_reliance, population)
            for kind, features in source.name_features().items()
            if features.rows.height
        }

    def _name_reliance(self, names: Ints) -> Floats:
        share = settings.DESCRIBED_SHARE
        return share * self.described[names] + (1 - share) * self.frequent[names]


class Round:
    """One iteration's learning. The relations' features change with the types that are believed."""

    def __init__(self, learner: Learner, training: TrainingSet) -> None:
        self._learner, self.training = learner, training
        self._pair_features: dict[str, dict[str, Features]] = {}
        self._resemblances: dict[str, dict[str, Resemblance]] = {}
        self._pair_examples: dict[str, PairExamples] = {}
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
            matrices, examples = self._learner.name_matrices(source), self.training.examples(predicate.name)
        elif predicate.value_type or source.quotes_passages:
            return {}
        else:
            matrices, examples = self._pair_matrices(source, predicate), self.pair_examples(predicate).weights
        verdicts = source.verdicts(predicate) | self.training.knowledge.verdicts_of(predicate.name)
        return {kind: FeaturePrecision(matrix, examples, verdicts) for kind, matrix in matrices.items()}

    def resemblances(self, source: FeatureSource) -> dict[str, Resemblance]:
        """By the name of their term. The seeds' hold a category in place where its label has other senses."""
        if source.name not in self._resemblances:
            learner, training = self._learner, self.training
            self._resemblances[source.name] = {
                f"{kind}, {measure}": Resemblance(
                    space,
                    {name: examples(name) for name in learner.ontology.categories},
                    learner.drawn_order,
                    penalty,
                )
                for kind, space in learner.vector_spaces(source).items()
                for measure, examples, penalty in (
                    ("likeness", training.examples, settings.VECTOR_PENALTY),
                    ("like the seeds", training.seed_examples, settings.SEED_PENALTY),
                )
            }
        return self._resemblances[source.name]

    def unlikeness(self, category: str, items: Ints) -> Floats:
        """Below 0 for names whose vectors are unlike the members'."""
        resemblances = (own for source in self._learner.sources for own in self.resemblances(source).values())
        unlike = sum(np.minimum(own.likeness(category, items), 0) for own in resemblances)
        return unlike * self._learner.frequent[items]

    @cached_property
    def statements(self) -> pl.DataFrame:
        """The STATEMENTS that this round's beliefs give."""
        judged = self._judged()
        return spilled(judged.table) if judged else STATEMENTS.to_frame()

    def paths(self, least: float) -> pl.DataFrame:
        """The PATHS that are at least so precise."""
        judged = self._judged()
        return judged.paths(least) if judged else PATHS.to_frame()

    def _judged(self) -> Statements | None:
        learner, knowledge = self._learner, self.training.knowledge
        if learner.statement_reader is None:
            return None
        verdicts = {
            name: {
                feature: right
                for source in learner.sources
                for feature, right in source.verdicts(relation).items()
            }
            | knowledge.verdicts_of(name)
            for name, relation in learner.ontology.relations.items()
        }
        return Statements(learner.statement_reader, knowledge, verdicts)

    def sides(self, relation: Relation) -> Functionality:
        return Functionality.of(relation, self.statements.filter(predicate=relation.name, object_type=1))

    def pair_examples(self, relation: Relation) -> PairExamples:
        if (name := relation.name) not in self._pair_examples:
            self._pair_examples[name] = PairExamples(
                self._learner.names, self.training, name, self.sides(relation)
            )
        return self._pair_examples[name]

    def _pair_matrices(self, source: FeatureSource, relation: Relation) -> dict[str, FeatureMatrix]:
        training, examples = self.training, self.pair_examples(relation)
        own = source.relation_features(
            relation, training.arguments, training.believed(relation.name), examples.sides.is_by_object
        )
        return {
            kind: FeatureMatrix(features.merged(), examples.reliance)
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
