"""Fits the weights of reader/learn/weights.json to the benchmarks' gold, and validates the method.

What a run proposes depends on its weights. So each round runs every task with the weights so far, labels the
candidates by gold, and fits again to the candidates of all rounds. Only the weights leave this script.
"""

import argparse
import json
import os
import statistics
import sys
import tempfile
from concurrent.futures import Executor, ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from itertools import repeat
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import polars as pl
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from tasks import Task, tasks

from macroreader import KnowledgeBase
from ontology.agreement import Agreement
from ontology.facts import FACT, Fact
from reader.learn.model import Model
from reader.learn.settings import AGREEING_EVIDENCE
from reader.loop.run import run_loop

WEIGHTS = Path(__file__).parents[1] / "reader/learn/weights.json"
ITERATIONS, SAMPLED_ITERATIONS = 10, (1, 2, 4, 10)
LEAST_CONFIDENCE = 0.1  # of the candidates fitted to: the far more numerous hopeless ones decide nothing
UNPROMOTABLE_STEP = 3
SMALL_PREDICATE = 1000  # predicates weigh alike, unless they have far fewer labelled candidates than this
UNLABELLED_SHARE = 0.2  # the first task without its labels is there only for the weights that it alone shows
PENALTY = 400  # on how far a kind of feature's weight is from that of the other kinds
FREE = 20  # a column scaled by this is hardly penalised
EITHER_SIGN = ("category", "relation", "unguarded")
ABOUT = ["task", *FACT, "true"]


@dataclass
class Watched(Model):
    """Keeps the likelier candidates that it last weighed. Some predicates may have their `own` weights."""

    own: dict[str, Model] = field(default_factory=dict)

    def log_odds(self, facts: pl.DataFrame, terms: pl.DataFrame) -> np.ndarray:
        log_odds = super().log_odds(facts, terms)
        for predicate, model in self.own.items():
            rows = (facts["predicate"] == predicate).to_numpy()
            log_odds[rows] = model.log_odds(facts.filter(rows), terms.filter(rows))
        self.latest = facts.hstack(terms).filter(log_odds > logit(LEAST_CONFIDENCE))
        return log_odds


def run(task: Task, model: Watched) -> tuple[pl.DataFrame, dict[str, tuple[int, int]]]:
    """The terms of the candidates that gold can judge, and the run's score."""
    samples = []
    with tempfile.TemporaryDirectory(dir=task.out) as folder:
        run_loop(
            task.ontology,
            task.index(),
            Path(folder, "run"),
            ITERATIONS,
            model=model,
            progress=lambda done: done.number in SAMPLED_ITERATIONS and samples.append(model.latest),
        )
        with KnowledgeBase(Path(folder, "run")) as kb:
            kb.export(export := Path(folder, "beliefs.tsv"))
            seeds, scores = kb.beliefs(iteration=0), task.score(export)
    candidates = pl.concat(samples, how="diagonal").join(seeds, on=FACT, how="anti")
    candidates = candidates.filter(pl.col("predicate").is_in(list(task.ontology.learned)))
    candidates = thinned(candidates.fill_null(0))
    truth = cache(task.truth())
    true = pl.Series([truth(Fact(*fact)) for fact in candidates.select(FACT).iter_rows()], dtype=pl.Boolean)
    return candidates.with_columns(task=pl.lit(task.name), true=true).drop_nulls("true"), scores


def thinned(candidates: pl.DataFrame) -> pl.DataFrame:
    """With only some of the names that no two sources speak for, which no confidence would promote."""
    evidence = [name for name in candidates.columns if ", " in name]
    votes = sum(
        pl.sum_horizontal(name for name in evidence if name.startswith(f"{source}: ")) > AGREEING_EVIDENCE
        for source in {name.partition(": ")[0] for name in evidence}
    )
    is_promotable = (votes >= Agreement().sources) | (pl.col("object") != "")
    return candidates.filter(is_promotable | (pl.row_index() % UNPROMOTABLE_STEP == 0))


def fit(candidates: pl.DataFrame) -> dict[str, float]:
    """A logistic regression in which more evidence never counts against a fact."""
    size = pl.len().over("task", "predicate")
    share = (
        SMALL_PREDICATE
        / (size + SMALL_PREDICATE)
        * pl.when(task="unlabelled").then(UNLABELLED_SHARE).otherwise(1)
    )
    rows = candidates.fill_null(0).with_columns(share=share)
    # A source's own score is too rare here to fit, and keeps the weight of unfitted terms.
    terms = sorted(n for n in rows.columns if n not in (*ABOUT, "share") and not n.endswith(": score"))
    terms = [name for name in terms if (rows[name] != 0).any()]
    groups = np.array([_group(name, rows) for name in terms])
    # Each parameter adds to the weights of some terms: those of a group, or one kind of feature's.
    spread = np.hstack([FREE * (groups[:, None] == np.unique(groups)), np.diag(groups != terms)])
    while True:
        regression = LogisticRegression(C=1 / PENALTY, fit_intercept=False, solver="newton-cholesky")
        regression.fit(rows.select(terms).to_numpy() @ spread, rows["true"], rows["share"].to_numpy())
        weights = spread @ regression.coef_[0]
        signed = weights * ~np.isin(terms, EITHER_SIGN)
        if signed.min() >= 0:
            break
        spread[signed.argmin()] = 0
    return dict(zip(terms, weights.round(3).tolist(), strict=True))


def _group(term: str, rows: pl.DataFrame) -> str:
    """The kinds of feature share a weight for each measure, apart for names and for pairs."""
    kind, _, measure = term.partition(", ")
    return f"{measure} {rows.filter(pl.col(term) != 0)['object'][0] == ''}" if measure else kind


def leaving_out_predicates(task: Task, candidates: pl.DataFrame) -> Watched:
    """Weighs each predicate by weights that were fitted without it, or its namesakes in other tasks."""
    judged = candidates.filter(task=task.name)["predicate"].unique().sort()
    own = {name: Model(fit(candidates.filter(pl.col("predicate") != name))) for name in judged}
    return Watched(fit(candidates), own)


def report(title: str, task: Task, scores: dict[str, tuple[int, int]]) -> None:
    for kind, names in (("categories", task.ontology.categories), ("relations", task.ontology.relations)):
        if counts := [counts for name, counts in scores.items() if name in names]:
            typical = statistics.geometric_mean(max(right, 1) for right, _ in counts)
            precision = statistics.mean(right / max(right + wrong, 1) for right, wrong in counts)
            print(f"| {title} | {task.name} | {kind} | {typical:.0f} | {precision:.3f} |")
    print("   ", json.dumps(scores), file=sys.stderr, flush=True)


def run_all(pool: Executor, title: str, every: list[Task], weights: dict[str, float]) -> list[pl.DataFrame]:
    samples = []
    for task, (labelled, scores) in zip(every, pool.map(run, every, repeat(Watched(weights))), strict=True):
        samples.append(labelled)
        report(title, task, scores)
    return samples


def validate(pool: Executor, every: list[Task], candidates: pl.DataFrame) -> None:
    first = every[0]
    by_predicate = pool.submit(run, first, leaving_out_predicates(first, candidates))
    others = ([other.name for other in every if other.folder != task.folder] for task in every)
    by_task = pool.map(
        run, every, [Watched(fit(candidates.filter(pl.col("task").is_in(names)))) for names in others]
    )
    report("predicate left out", first, by_predicate.result()[1])
    for task, (_, scores) in zip(every, by_task, strict=True):
        report("task left out", task, scores)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--out", type=Path, default=Path("runs"), help="where the indexes are, or are built")
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument(
        "--validate", action="store_true", help="leave out predicates and tasks; write nothing"
    )
    arguments = parser.parse_args()
    every, weights = tasks(arguments.shared, arguments.out), Model.fitted().weights
    for task in every:
        task.index()
    os.environ["POLARS_MAX_THREADS"] = "1"  # two runs go side by side
    print("| weights | task | predicates | typical yield | mean precision |\n|---|---|---|---:|---:|")
    with ProcessPoolExecutor(2, get_context("spawn"), max_tasks_per_child=1) as pool:
        samples = run_all(pool, "fitted to all", every, weights)
        if arguments.validate:
            validate(pool, every, pl.concat(samples, how="diagonal"))
            return
        for number in range(1, arguments.rounds + 1):
            weights = fit(pl.concat(samples, how="diagonal"))
            WEIGHTS.write_text(json.dumps(weights, indent=2) + "\n", "utf-8")
            samples += run_all(pool, f"round {number}", every, weights)


if __name__ == "__main__":
    main()
