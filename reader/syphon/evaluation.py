"""Scoring a run or a syphon result against a gold file, by the measures of the paper's section 4."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from ontology.errors import InputError
from ontology.mistakes import did_you_mean, raise_together
from ontology.model import Ontology
from ontology.seed_files import match_name
from ontology.tabular import OBJECT, PREDICATE, SUBJECT, read_table
from ontology.yaml_format import from_yaml
from reader.kb.store import Store
from reader.syphon.taxonomy import Taxonomy
from reader.text.names import name_key
from reader.web.charts import line_chart

Gold = Mapping[tuple[str, str], set[str]]
"""The most specific right predicates of each (subject, object), both folded. None: judged to be no instance."""

_ANSWERS = pl.Schema({"predicate": pl.String, "subject": pl.String, "object": pl.String, "score": pl.Float64})
_CURVE_POINTS = 200


@dataclass(frozen=True)
class Evaluation:
    answers: pl.DataFrame
    """Best first: `predicate`, `subject`, `object`, `score`, `correct`, `sensible` and `learning_accuracy`."""

    curve: pl.DataFrame
    """The measures of the answers that score at least `threshold`, for each threshold."""

    gold_size: int

    @property
    def summary(self) -> dict[str, float]:
        whole = self.curve.row(-1, named=True)
        half = self.curve.filter(pl.col("sensible") >= whole["sensible"] / 2).row(0, named=True)
        return {
            "gold": self.gold_size,
            **{measure: value for measure, value in whole.items() if measure != "threshold"},
            "learning_accuracy_at_half_recall": half["learning_accuracy"],
        }

    def plot(self) -> str:
        """Learning Accuracy and precision against sensible recall, as an SVG image."""
        points = self.curve.reverse().gather_every(self.curve.height // _CURVE_POINTS + 1).reverse()
        measures = {"Learning Accuracy": "learning_accuracy", "precision": "precision"}
        lines = {name: points.select("sensible", column).rows() for name, column in measures.items()}
        return line_chart(lines, x_label="sensible recall (instances)", y_label="accuracy", y_max=1)


def evaluate(
    result: str | Path, gold: str | Path, ontology: Ontology | None = None, *, judged_only: bool = False
) -> Evaluation:
    """Score a run folder or a file of `syphon` against `gold`, a table of instance, class and object.

    A run brings its own ontology. Without one for a file, the classes are taken to be unrelated.
    An answer that gold does not list is wrong, or with `judged_only` is left out.
    """
    result, gold = Path(result), Path(gold)
    is_run = result.is_dir()
    answers, own_ontology = _read_run(result) if is_run else (_read_result(result), None)
    rows = read_table(gold, [SUBJECT], [PREDICATE, OBJECT])
    if not (rows["predicate"] != "").any():
        raise InputError(f"{gold} gives no instance a class. It needs the columns instance and class.")
    if ontology := ontology or own_ontology:
        taxonomy = Taxonomy.of(ontology)
        answers = _with_known_predicates(answers, taxonomy, result)
    else:
        names = set(answers["predicate"])
        others = {name for name in rows["predicate"] if name and not match_name(name, sorted(names))}
        taxonomy = Taxonomy(dict.fromkeys(names | others, ()))
    truth: dict[tuple[str, str], set[str]] = defaultdict(set)
    for subject, predicate, object_, _ in _with_known_predicates(rows, taxonomy, gold).iter_rows():
        truth[fold(subject), fold(object_)] |= {predicate} - {""}
    if is_run:
        answers, truth = _comparable(answers, truth, taxonomy)
    return grade(answers, truth, taxonomy, judged_only=judged_only)


def fold(name: str) -> str:
    """The name without its letter case, hyphens, article and plural."""
    return name and name_key(name.casefold().replace("-", " ").removeprefix("the "))


def grade(answers: pl.DataFrame, gold: Gold, taxonomy: Taxonomy, *, judged_only: bool = False) -> Evaluation:
    """Grade `predicate`, `subject`, `object` and `score` rows. Each thing counts once, by its best row."""
    best = _folded(answers).sort("score", descending=True, maintain_order=True)
    best = best.unique("thing", keep="first", maintain_order=True)
    things = [tuple(thing) for thing in best["thing"].to_list()]
    if judged_only:
        best, things = best.filter([thing in gold for thing in things]), [t for t in things if t in gold]
    if best.is_empty():
        raise InputError(
            "Nothing to score: the result has no answer, seeds apart, for what the gold file judges. "
            "Check that both are about the same classes."
        )
    cases = [
        (chosen, gold.get(thing, set())) for chosen, thing in zip(best["predicate"], things, strict=True)
    ]
    graded = best.select(_ANSWERS.names()).with_columns(
        correct=pl.Series([chosen in right for chosen, right in cases]),
        sensible=pl.Series([any(chosen in taxonomy.lineage(r) for r in right) for chosen, right in cases]),
        learning_accuracy=pl.Series([taxonomy.learning_accuracy(chosen, right) for chosen, right in cases]),
    )
    gold_size, count = sum(map(bool, gold.values())), pl.int_range(1, pl.len() + 1)
    correct, sensible = pl.col("correct").cum_sum(), pl.col("sensible").cum_sum()
    curve = graded.select(
        threshold="score",
        answers=count,
        correct=correct,
        sensible=sensible,
        precision=correct / count,
        recall=correct / max(gold_size, 1),
        sensible_recall=sensible / max(gold_size, 1),
        learning_accuracy=pl.col("learning_accuracy").cum_sum() / count,
    )
    return Evaluation(graded, curve.unique("threshold", keep="last", maintain_order=True), gold_size)


def _folded(answers: pl.DataFrame) -> pl.DataFrame:
    things = [
        [fold(subject), fold(object_)] for subject, object_ in answers.select("subject", "object").rows()
    ]
    return answers.with_columns(thing=pl.Series(things, dtype=pl.List(pl.String)))


def _read_result(path: Path) -> pl.DataFrame:
    rows = read_table(path, [SUBJECT, PREDICATE, "score|confidence"], [OBJECT])
    scores = rows["score"].str.replace(",", ".").cast(pl.Float64, strict=False).fill_nan(None)
    unread = rows.filter(scores.is_null()).select("line", "score").rows()
    raise_together(str(path), [f"line {line}: the score '{text}' is not a number." for line, text in unread])
    return rows.with_columns(score=scores)


def _read_run(folder: Path) -> tuple[pl.DataFrame, Ontology]:
    store = Store.open(folder)
    try:
        spellings = dict(store.execute("SELECT key, spelling FROM names").fetchall())
        beliefs, ontology = store.current_beliefs(), from_yaml(store.get_meta("ontology"))
    finally:
        store.close()
    given = pl.col("sources").list.contains("seed") | pl.col("sources").list.contains("user")
    names = pl.col("subject", "object").replace(spellings)
    return beliefs.select("predicate", names, score="confidence", given=given), ontology


def _with_known_predicates(rows: pl.DataFrame, taxonomy: Taxonomy, source: Path) -> pl.DataFrame:
    known = list(taxonomy.parents)
    matches = {typed: match_name(typed, known) for typed in rows["predicate"].unique().sort() if typed}
    remedy = "Check its spelling, the ontology and --root."
    mistakes = [
        f"the ontology has no class '{typed}'. {did_you_mean(typed, known, remedy)}"
        for typed, match in matches.items()
        if match is None
    ]
    raise_together(str(source), mistakes)
    return rows.with_columns(pl.col("predicate").replace(matches))


def _comparable(beliefs: pl.DataFrame, gold: Gold, taxonomy: Taxonomy) -> tuple[pl.DataFrame, Gold]:
    """A run's most specific beliefs among the predicates that gold covers, and both without the seeds."""
    covered = set().union(*gold.values())
    broader = {name for predicate in covered for name in taxonomy.lineage(predicate)}
    rows = _folded(beliefs).select("predicate", "thing", "given").rows()
    believed = [(predicate, (subject, object_), given) for predicate, (subject, object_), given in rows]
    seeds = {thing for predicate, thing, given in believed if given and predicate in covered}
    entailed = {
        (above, thing)
        for predicate, thing, _ in believed
        if predicate in covered or (predicate in broader and thing in gold)
        for above in taxonomy.lineage(predicate)
        if above != predicate
    }
    kept = [
        (predicate in covered or (predicate in broader and thing in gold))
        and (predicate, thing) not in entailed
        and thing not in seeds
        for predicate, thing, _ in believed
    ]
    return beliefs.filter(kept), {thing: right for thing, right in gold.items() if thing not in seeds}
