"""Filtered link prediction with mined rules: MRR and hits over the top 100, in both directions.

Usage: python bench/rules_ranking.py [--kb ../shared/kb] [--split valid] [--sample N] [DATA_SET...]
"""

import argparse
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from ontology.facts import FACT
from reader.mining.triples import read_triples
from rules.graph import Graph
from rules.ranking import SETTINGS, Ranker

TOP = 100
# Chosen on the valid splits. The other data sets take the settings of `macroreader predict`.
TUNED = {
    "wn18rr": replace(SETTINGS, max_body=4, min_confidence=0.002),
    "fb15k-237": replace(SETTINGS, min_support=3, min_confidence=0.02),
}
DATA_SETS = ["umls", "kinship", "family", "wn18rr", "nell-995", "fb15k-237"]

Queries = dict[tuple[str, bool, str], list[str]]


def queries(facts: pl.DataFrame) -> Queries:
    """The answers to each (relation, whether the object is given, the given entity)."""
    answers = defaultdict(list)
    for relation, subject, object_ in facts.select(FACT).iter_rows():
        answers[relation, False, subject].append(object_)
        answers[relation, True, object_].append(subject)
    return answers


def ranks(ranker: Ranker, asked: Queries, true: Queries) -> np.ndarray:
    """Other true answers are passed over, ties share their mean rank, and an answer not given has none."""
    nodes_of, steps = ranker.graph.entity_numbers, ranker.graph.step_numbers
    found = []
    for query, answers in asked.items():
        relation, is_backward, entity = query
        if relation not in steps:
            found += [np.inf] * len(answers)
            continue
        nodes, scores, _ = ranker.answers(steps[relation] + is_backward, nodes_of.get(entity))
        wrong = scores[~np.isin(nodes, [nodes_of.get(name, -1) for name in true[query]])]
        for answer in answers:
            own = scores[nodes == nodes_of.get(answer, -1)]
            found.append(1 + (wrong > own[0]).sum() + (wrong == own[0]).sum() / 2 if len(own) else np.inf)
    return np.array(found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kb", type=Path, default=Path("../shared/kb"))
    parser.add_argument("--split", choices=["valid", "test"], default="test")
    parser.add_argument("--sample", type=int, help="score only so many facts of the split")
    parser.add_argument("data_sets", nargs="*", default=DATA_SETS)
    arguments = parser.parse_args()
    for name in arguments.data_sets:
        splits = {
            split: read_triples(arguments.kb / name / f"{split}.tsv.gz").facts
            for split in ("train", "valid", "test")
        }
        started = time.process_time()
        ranker = Ranker(Graph(splits["train"]), TUNED.get(name, SETTINGS))
        learnt = time.process_time()
        held_out = splits[arguments.split]
        held_out = held_out.sample(min(arguments.sample or len(held_out), len(held_out)), seed=0)
        found = ranks(ranker, queries(held_out), queries(pl.concat(splits.values())))
        print(
            f"{name} {arguments.split}: MRR {np.mean((found <= TOP) / found):.3f}, "
            f"hits@1 {np.mean(found <= 1):.3f}, hits@10 {np.mean(found <= 10):.3f}; "
            f"{len(ranker.table):,} rules learnt in {learnt - started:.1f} CPU s; "
            f"{len(found):,} queries in {time.process_time() - learnt:.1f} CPU s",
            flush=True,
        )


if __name__ == "__main__":
    main()
