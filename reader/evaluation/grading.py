"""The measures of the OntoSyphon paper's section 4: precision, recall, sensible recall, Learning Accuracy."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from ontology.errors import InputError
from reader.output.charts import line_chart
from reader.syphon.taxonomy import Taxonomy
from reader.text.names import name_key

Thing = tuple[str, str]
"""A folded subject and object; the object is empty for an instance of a class."""

Gold = Mapping[Thing, set[str]]
"""Each judged thing's most specific right predicates; none if it was judged to be no instance."""

_CURVE_POINTS = 200


class Answer(NamedTuple):
    predicate: str
    subject: str
    object: str
    score: float

    @property
    def thing(self) -> Thing:
        return fold(self.subject), fold(self.object)


@dataclass(frozen=True)
class Evaluation:
    answers: pl.DataFrame
    """Each Answer, best first, with `correct`, `sensible` and `learning_accuracy`."""

    curve: pl.DataFrame
    """For each `threshold`, the measures of the answers that score at least so much."""

    gold_size: int

    @property
    def summary(self) -> dict[str, float]:
        whole = self.curve.drop("threshold").row(-1, named=True)
        half = self.curve.filter(pl.col("sensible") >= whole["sensible"] / 2)["learning_accuracy"][0]
        return {"gold": self.gold_size, **whole, "learning_accuracy_at_half_recall": half}

    def plot(self) -> str:
        """Learning Accuracy and precision against sensible recall, as an SVG image."""
        points = self.curve.reverse().gather_every(self.curve.height // _CURVE_POINTS + 1).reverse()
        measures = {"Learning Accuracy": "learning_accuracy", "precision": "precision"}
        lines = {name: points.select("sensible", column).rows() for name, column in measures.items()}
        return line_chart(lines, x_label="sensible recall (instances)", y_label="accuracy", y_max=1)


def fold(name: str) -> str:
    """The name without its letter case, hyphens, article and plural."""
    return name_key(name.casefold().replace("-", " "))


def grade(answers: Iterable[Answer], gold: Gold, taxonomy: Taxonomy) -> Evaluation:
    """Spellings of one answer count once. A thing with several right answers is recalled once."""
    distinct: dict[tuple[str, Thing], Answer] = {}
    for answer in sorted(answers, key=lambda answer: -answer.score):
        distinct.setdefault((answer.predicate, answer.thing), answer)
    if not distinct:
        raise InputError(
            "Nothing to score: the result has no answer, seeds apart, for what the gold file judges. "
            "Check that both are about the same classes."
        )
    cases = [(chosen, gold.get(thing, set())) for chosen, thing in distinct]
    graded = pl.DataFrame(list(distinct.values()), orient="row").with_columns(
        correct=pl.Series(chosen in right for chosen, right in cases),
        sensible=pl.Series(any(chosen in taxonomy.lineage(r) for r in right) for chosen, right in cases),
        learning_accuracy=pl.Series(taxonomy.learning_accuracy(chosen, right) for chosen, right in cases),
    )
    things = pl.lit(pl.Series("\t".join(thing) for _, thing in distinct))
    correct, sensible = (
        (pl.col(measure) & pl.when(measure).then(things).is_first_distinct()).cum_sum()
        for measure in ("correct", "sensible")
    )
    gold_size, count = sum(map(bool, gold.values())), pl.int_range(1, pl.len() + 1)
    curve = graded.select(
        threshold="score",
        answers=count,
        correct=correct,
        sensible=sensible,
        precision=pl.col("correct").cum_sum() / count,
        recall=correct / max(gold_size, 1),
        sensible_recall=sensible / max(gold_size, 1),
        learning_accuracy=pl.col("learning_accuracy").cum_sum() / count,
    )
    return Evaluation(graded, curve.unique("threshold", keep="last", maintain_order=True), gold_size)
