"""Fits reader/micro/weights.json to the tasks' dev documents, and scores `annotate`.

It makes the runs that --out lacks. Only the weights leave this script.
"""

import argparse
import json
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression
from tasks import Task

import macroreader
from reader.kb.store import Store
from reader.loop.micro_reader import open_micro_reader
from reader.micro.documents import Documents
from reader.micro.segmentation import Lattice
from reader.micro.text import Spans
from reader.micro.weights import Weights

WEIGHTS = Path(__file__).parents[1] / "reader/micro/weights.json"
TASKS = ("medicine", "abstracts", "encyclopedia", "science")
PENALTY, BINS = 1e-4, 10


@dataclass
class Watched(Weights):
    """Keeps what it last weighed."""

    def of_mentions(
        self, terms: dict[str, np.ndarray], documents: Documents, spans: Spans, categories: pl.Series
    ) -> np.ndarray:
        places = (
            documents.text.document[spans.start],
            documents.start[spans.start],
            documents.end[spans.end - 1],
        )
        self.mentions = (
            pl.DataFrame(terms).cast(pl.Float32),
            spans,
            [*zip(*(own.tolist() for own in places), categories, strict=True)],
        )
        self.documents = documents
        return super().of_mentions(terms, documents, spans, categories)

    def of_relations(self, terms: dict[str, np.ndarray], readings: pl.DataFrame) -> np.ndarray:
        self.readings = pl.DataFrame(terms).cast(pl.Float64), readings
        return super().of_relations(terms, readings)


class Labelled:
    """One split of a task's documents, with the run that reads them."""

    def __init__(self, task: Task, split: str) -> None:
        self.task, self.scorer = task, task.scorer("tasks/score_documents.py")
        file = task.folder / f"{split}.jsonl.gz"
        self.gold = self.scorer["read_lines"](str(file if file.exists() else task.folder / "dev.jsonl.gz"))
        self.categories = {entity["category"] for own in self.gold for entity in own["entities"]} - {""}
        self.predicates = {relation["predicate"] for own in self.gold for relation in own["relations"]}
        self._run = task.out / task.name
        macroreader.run(task.ontology, task.index(), self._run)

    @cached_property
    def _titles(self) -> pl.Series:
        titles = dict(pl.read_ndjson(self.task.folder / "corpus/*.jsonl.gz").select("url", "title").rows())
        return pl.Series([titles[document["url"]] for document in self.gold])

    def annotate(self, weights: Weights) -> list[dict]:
        texts = pl.Series([document["text"] for document in self.gold])
        return open_micro_reader(Store.open(self._run), weights).annotate(texts, self._titles).to_dicts()

    @cached_property
    def mentions(self) -> set[tuple]:
        return {
            (number, entity["start"], entity["end"], entity["category"])
            for number, document in enumerate(self.gold)
            for entity in document["entities"]
            if entity["category"]
        }

    def is_true(self, number: int, predicate: str, *spans: dict) -> bool:
        gold, relation = self.gold[number], {"predicate": predicate, "subject": 0, "object": 1}
        wanted = {self.scorer["fact"](*map(own.get, relation)) for own in gold["relations"]}
        return (
            next(self.scorer["found_facts"](gold, {"entities": spans, "relations": [relation]}, wanted))
            in wanted
        )

    def spans(self) -> tuple[pl.DataFrame, np.ndarray, Lattice]:
        """The terms of the candidates that gold can judge, which are right, and how they overlap."""
        self.annotate(watched := Watched(**vars(Weights.fitted())))
        terms, spans, keys = watched.mentions
        is_judged = np.array([key[-1] in self.categories for key in keys])
        is_right = np.array([key in self.mentions for key in keys])
        return terms.filter(is_judged), is_right[is_judged], Lattice(spans[is_judged])

    def readings(self, mention: dict[str, float]) -> pl.DataFrame:
        self.annotate(watched := Watched(mention, {}))
        (terms, readings), documents = watched.readings, watched.documents

        def span(row: dict, side: str) -> dict:
            return {
                "start": documents.start[row[f"{side}_start"]],
                "end": documents.end[row[f"{side}_end"] - 1],
            }

        true = [
            self.is_true(row["document"], row["predicate"], span(row, "subject"), span(row, "object"))
            for row in readings.to_dicts()
        ]
        return terms.with_columns(true=pl.Series(true)).filter(readings["predicate"].is_in(self.predicates))


def fit_mentions(every: list[Labelled], spans: dict[str, tuple]) -> dict[str, float]:
    """Maximises the likelihood of the right spans. Each set of documents counts alike."""
    folders = [own.task.folder for own in every]
    parts = [
        (terms.to_numpy(), is_right, lattice, 1 / len(own.mentions) / folders.count(own.task.folder))
        for own in every
        for terms, is_right, lattice in [spans[own.task.name]]
    ]
    stacked = np.concatenate([terms for terms, *_ in parts]).astype(float)
    spread, axes = np.linalg.eigh(stacked.T @ stacked / len(stacked))
    axes /= np.sqrt(spread + 10 * PENALTY)  # so that L-BFGS needs few steps

    def loss(turned: np.ndarray) -> tuple[float, np.ndarray]:
        weights = axes @ turned
        total, slope = PENALTY * weights @ weights, 2 * PENALTY * weights
        for terms, is_right, lattice, share in parts:
            scores = terms @ weights
            marginals, normaliser = lattice.marginals(scores)
            total, slope = (
                total + share * (normaliser - scores[is_right].sum()),
                slope + share * (marginals - is_right) @ terms,
            )
        return total, axes.T @ slope

    found = minimize(loss, np.zeros(len(axes)), jac=True, method="L-BFGS-B", options={"ftol": 1e-6})
    return dict(zip(spans[every[0].task.name][0].columns, (axes @ found.x).round(3).tolist(), strict=True))


def fit(every: list[Labelled], spans: dict[str, tuple]) -> Weights:
    mention = fit_mentions(every, spans)
    readings = pl.concat(own.readings(mention) for own in every if own.predicates)
    terms = readings.drop("true")
    regression = LogisticRegression(fit_intercept=False, solver="newton-cholesky").fit(
        terms, readings["true"]
    )
    return Weights(mention, dict(zip(terms.columns, regression.coef_[0].round(3).tolist(), strict=True)))


def calibration_error(judged: list[tuple[float, bool]]) -> float:
    """The gap between confidence and precision, averaged over tenths of the confidence by their sizes."""
    confidence, is_right = np.array(judged).T
    return np.abs(
        np.bincount((confidence * BINS).astype(int).clip(max=BINS - 1), confidence - is_right)
    ).sum() / len(judged)


def report(title: str, labelled: Labelled, weights: Weights, errors: int) -> None:
    answers, judged = labelled.annotate(weights), defaultdict(list)
    for number, answer in enumerate(answers):
        entities = answer["entities"]
        for own in (own for own in entities if own["category"] in labelled.categories):
            key = number, own["start"], own["end"], own["category"]
            judged["mentions"].append((own["confidence"], key in labelled.mentions))
        for own in (own for own in answer["relations"] if own["predicate"] in labelled.predicates):
            is_true = labelled.is_true(
                number, own["predicate"], entities[own["subject"]], entities[own["object"]]
            )
            judged["relations"].append((own["confidence"], is_true))
    by_url = {document["url"]: answer for document, answer in zip(labelled.gold, answers, strict=True)}
    results = labelled.scorer["compare"](labelled.gold, by_url, labelled.categories, labelled.predicates)
    for kind, own in judged.items():
        total = labelled.scorer["measures"](
            *np.sum([[*map(len, row)] for row in results[kind].values()], axis=0)
        )
        figures = (*map(total.get, ("precision", "recall", "f1")), calibration_error(own))
        print(f"| {title} | {labelled.task.name} | {kind} |", *(f"{figure:.3f} |" for figure in figures))
        for name, (right, wrong, missed) in sorted(results[kind].items()) if errors else ():
            print(
                f"    {name}: {len(right)} right, {len(wrong)} wrong {wrong[:errors]},",
                f"{len(missed)} missed {missed[:errors]}",
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument(
        "--out", type=Path, default=Path("runs"), help="where the indexes and runs are, or are made"
    )
    parser.add_argument("--split", default="dev", help="to score; test where a task has it")
    parser.add_argument("--errors", type=int, default=0, help="show each predicate, with so many errors")
    parser.add_argument("--validate", action="store_true", help="leave out each task; write no weights")
    arguments = parser.parse_args()
    tasks = [Task(name, arguments.shared, arguments.out) for name in TASKS]
    every = [Labelled(task, "dev") for task in tasks]
    spans = {own.task.name: own.spans() for own in every}
    if arguments.validate:
        weights = Weights.fitted()
    else:
        weights = fit(every, spans)
        WEIGHTS.write_text(json.dumps(vars(weights), indent=2) + "\n", "utf-8")
    print("| weights | task | | precision | recall | F1 | calibration error |")
    print("|---|---|---|---:|---:|---:|---:|")
    for task in tasks:
        report("fitted", scored := Labelled(task, arguments.split), weights, arguments.errors)
        if arguments.validate:
            others = [own for own in every if own.task.folder != task.folder]
            report("task left out", scored, fit(others, spans), arguments.errors)


if __name__ == "__main__":
    main()
