"""A weighed source: the lessons of one kind of evidence, as proposals, judgements and explanations."""

import numpy as np
import polars as pl
from scipy.special import expit

from ontology.facts import EVIDENCE, FACT, PATTERNS, PROPOSALS, Findings, Knowledge
from reader.weighing.learner import Learner
from reader.weighing.lesson import Lesson
from reader.weighing.tally import Values
from reader.weighing.teaching import Teaching
from seal.arrays import Ints

SHORTLIST = 1000  # and four more for each known member
MOST_EVIDENCE = 3
MOST_SUPPORTERS = 5
_CITED = pl.Schema({**EVIDENCE, **PATTERNS})


class WeighedSource:
    def __init__(self, name: str, learner: Learner) -> None:
        self.name, self._learner = name, learner

    def propose(self, knowledge: Knowledge) -> Findings:
        lessons = {predicate: some for predicate, some in self._learner.lessons(self.name, knowledge) if some}
        answer = _Answer(self._learner, self._learner.teaching(knowledge), lessons)
        return Findings(answer.proposals(), answer.explain, judge=answer.judge)


class _Answer:
    def __init__(self, learner: Learner, teaching: Teaching, lessons: dict[str, list[Lesson]]) -> None:
        self._ontology, self._names, self._grouped = learner.ontology, learner.names, learner.grouped
        self._teaching, self._lessons = teaching, lessons

    def proposals(self) -> pl.DataFrame:
        parts = []
        for predicate, lessons in self._lessons.items():
            most = SHORTLIST + 4 * int(np.maximum(self._teaching.members(predicate).values, 0).sum())
            shortlists = [lesson.shortlist(most) for lesson in lessons]
            best = Values.highest(
                *map(np.concatenate, zip(*((s.items, s.values) for s in shortlists), strict=True))
            )
            table = pl.DataFrame({"item": best.items, "score": expit(best.values.astype(float))})
            if category := self._ontology.categories.get(predicate):
                table = table.filter(self._names.fit(category, best.items))
            parts.append(table.with_columns(predicate=pl.lit(predicate)))
        return self._names.with_facts(pl.concat(parts)).select(*PROPOSALS) if parts else PROPOSALS.to_frame()

    def judge(self, facts: pl.DataFrame) -> pl.Series:
        scores = np.full(facts.height, 0.5)
        for predicate, rows in self._asked(facts):
            scores[rows["row"].to_numpy()] = self._scores(predicate, rows["item"].to_numpy())
        return pl.Series(scores)

    def explain(self, facts: pl.DataFrame) -> pl.DataFrame:
        parts = [
            self._cite(predicate, lesson, rows["item"].to_numpy())
            for predicate, rows in self._asked(facts)
            for lesson in self._lessons[predicate]
        ]
        if not parts:
            return _CITED.to_frame()
        best = _best_few(pl.concat(parts), ["predicate", "item"])
        return self._names.with_facts(best).with_columns(premises=[]).select(*_CITED).cast(_CITED)

    def _asked(self, facts: pl.DataFrame) -> list[tuple[str, pl.DataFrame]]:
        return [(name, rows) for name, rows in self._grouped(facts).items() if name in self._lessons]

    def _scores(self, predicate: str, items: Ints) -> np.ndarray:
        return expit(
            np.sum([lesson.evidence(items) for lesson in self._lessons[predicate]], axis=0, dtype=float)
        )

    def _cite(self, predicate: str, lesson: Lesson, items: Ints) -> pl.DataFrame:
        """The best few sightings of each item, each with its pattern and the beliefs that taught it."""
        reasons = lesson.reasons(items)
        reasons = _best_few(
            reasons.with_columns(place=lesson.tally.place.gather(reasons["entry"])), ["position"]
        )
        features = reasons["feature"].unique().sort().to_numpy()
        patterns = pl.DataFrame(
            {
                "feature": features,
                "pattern": lesson.tally.describe(features),
                "score": lesson.precisions(features),
            }
        ).join(self._supporters(predicate, lesson, features), on="feature", how="left")
        return reasons.join(patterns, on="feature", maintain_order="left").select(
            "pattern",
            "place",
            "supporters",
            pl.col("weight", "score").clip(0, 1).cast(pl.Float64),
            pl.col("support").fill_null(0),
            predicate=pl.lit(predicate),
            item=pl.lit(pl.Series(items)).gather(pl.col("position")),
        )

    def _supporters(self, predicate: str, lesson: Lesson, features: Ints) -> pl.DataFrame:
        believed = self._teaching.believed(predicate)
        sightings = lesson.sightings_of(believed, features)
        counts = sightings.group_by("feature").len("support")
        earliest = sightings.filter(pl.int_range(pl.len()).over("feature") < MOST_SUPPORTERS)
        facts = self._names.with_facts(earliest.with_columns(predicate=pl.lit(predicate)))
        return counts.join(facts.group_by("feature").agg(supporters=pl.struct(FACT)), on="feature")


def _best_few(rows: pl.DataFrame, of: list[str]) -> pl.DataFrame:
    rows = rows.sort("weight", descending=True, maintain_order=True)
    rows = rows.filter(pl.struct(*of, "place").is_first_distinct())
    return rows.filter(pl.int_range(pl.len()).over(of) < MOST_EVIDENCE)
