"""A feature source as the loop sees it: its features' precisions as proposals, scores and evidence."""

from collections.abc import Callable, Iterator

import numpy as np
import polars as pl
from scipy.special import expit

from ontology.arrays import Floats, Values
from ontology.facts import PROPOSALS, Findings, Knowledge, Terms, with_identity
from ontology.features import FeatureSource
from ontology.model import Category
from reader.learn import settings
from reader.learn.citing import OfFeatures, OfVectors, cite
from reader.learn.learner import Learner
from reader.learn.model import TermColumns
from reader.learn.stating import stated_findings


class WeighedSource:
    def __init__(
        self,
        source: FeatureSource,
        learner: Learner,
        more: Callable[[Knowledge], Findings | None] | None = None,
    ) -> None:
        """`more` gives findings that rest on the same passages, and so count as this source's."""
        self._more = more
        self.name, self.quotes_passages = source.name, source.quotes_passages
        self.states_categories, self.overlaps = source.states_categories, source.overlaps
        self._source, self._learner = source, learner

    def propose(self, knowledge: Knowledge) -> Findings:
        answer = _Answer(self._source, self._learner, knowledge)
        seen = Findings(answer.proposals(), answer.explain, terms=answer.terms)
        statements = self._learner.round(knowledge).statements.filter(source=self.name)
        found = _together(seen, stated_findings(statements)) if statements.height else seen
        return _together(found, more) if self._more and (more := self._more(knowledge)) else found


def _together(seen: Findings, stated: Findings) -> Findings:
    # Keeping the findings themselves would keep their proposals in memory.
    scorers, explainers = (seen.terms, stated.terms), (seen.explain, stated.explain)

    def terms(facts: pl.DataFrame) -> Terms:
        one, other = (score(facts) for score in scorers if score)
        return Terms({**one.evidence, **other.evidence}, one.assessments)

    def explain(facts: pl.DataFrame) -> pl.DataFrame:
        return pl.concat([own(facts) for own in explainers], how="diagonal")

    patterns = pl.concat([with_identity(found.patterns) for found in (seen, stated)], how="diagonal")
    proposals = pl.concat([seen.proposals, stated.proposals])
    return Findings(proposals, explain, patterns, terms=terms, spellings=stated.spellings)


class _Answer:
    """What one source's features and vectors say in one iteration."""

    def __init__(self, source: FeatureSource, learner: Learner, knowledge: Knowledge) -> None:
        self._ontology, self._names, self._round = learner.ontology, learner.names, learner.round(knowledge)
        self._source, self._training = source, self._round.training
        self._resemblances = self._round.resemblances(source)
        self._precisions = {
            name: kinds
            for name, predicate in self._ontology.learned.items()
            if len(self._training.believed(name)) and (kinds := self._round.precisions(source, predicate))
        }

    def proposals(self) -> pl.DataFrame:
        """Of names only. A pair needs a statement, which features can but second."""
        parts = []
        for predicate, kinds in self._precisions.items():
            if not (category := self._ontology.categories.get(predicate)):
                continue
            most = settings.SHORTLIST + settings.SHORTLIST_PER_MEMBER * int(
                np.maximum(self._training.examples(predicate).values, 0).sum()
            )
            shortlists = [precision.shortlist(most) for precision in kinds.values()]
            best = Values.highest(
                *map(np.concatenate, zip(*((s.items, s.values) for s in shortlists), strict=True))
            )
            fits = self._names.fit(category, best.items)
            scores = expit(best.values[fits].astype(float))
            parts.append(
                pl.DataFrame({"item": best.items[fits], "score": scores}).with_columns(
                    predicate=pl.lit(predicate)
                )
            )
        return self._names.with_facts(pl.concat(parts)).select(*PROPOSALS) if parts else PROPOSALS.to_frame()

    def terms(self, facts: pl.DataFrame) -> Terms:
        cited, assessed = TermColumns(facts.height), TermColumns(facts.height)
        for name, rows in self._asked(facts):
            row, items = rows["row"].to_numpy(), rows["item"].to_numpy()
            for kind, precision in self._precisions[name].items():
                cited.fill(row, precision.terms(items), f"{kind}, ")
            believed, verdicts = self._training.believed(name), self._training.knowledge.verdicts_of(name)
            assessed.fill(
                row, self._source.assess(self._ontology.predicates[name], items, believed, verdicts)
            )
        for term, rows, likeness in self._resembling(facts):
            cited.fill(rows["row"].to_numpy(), {term: likeness})
        return Terms(cited, assessed)

    def explain(self, facts: pl.DataFrame) -> pl.DataFrame:
        features = [
            OfFeatures(name, rows["item"].to_numpy(), precision, self._training.believed(name))
            for name, rows in self._asked(facts)
            for precision in self._precisions[name].values()
        ]
        vectors = [
            OfVectors(
                rows["predicate"][0],
                rows["item"].to_numpy()[likeness > 0],
                expit(likeness[likeness > 0]),
                self._resemblances[term].space.wording,
            )
            for term, rows, likeness in self._resembling(facts)
        ]
        return cite(self._names, features, vectors)

    def _asked(self, facts: pl.DataFrame) -> list[tuple[str, pl.DataFrame]]:
        return [(name, rows) for name, rows in self._round.grouped(facts).items() if name in self._precisions]

    def _resembling(self, facts: pl.DataFrame) -> Iterator[tuple[str, pl.DataFrame, Floats]]:
        """For each category and term, its rows of the facts and their likeness."""
        for name, rows in self._round.grouped(facts).items() if self._resemblances else ():
            if isinstance(self._ontology.learned.get(name), Category):
                for term, resemblance in self._resemblances.items():
                    yield term, rows, resemblance.likeness(name, rows["item"].to_numpy())
