"""Measures what docs/seal.md reports: SEAL's ranking from the seeds, and `expand`.

python bench/markup.py INDEX [SHARED]
"""

import importlib
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl
from cost import macroreader

from ontology.facts import BELIEFS, FACT, Knowledge
from ontology.load import load_ontology
from ontology.model import Ontology
from reader.expansion import expand
from reader.index.store import Index
from seal.published import Seal


def cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def seeds_of(ontology: Ontology, index: Index) -> Knowledge:
    facts = [(name, key, "") for name in ontology.categories for key in index.find(ontology.members(name))]
    for name, relation in ontology.relations.items():
        subjects, objects = (index.find([pair[side] for pair in relation.seeds]) for side in (0, 1))
        facts += [(name, *pair) for pair in zip(subjects, objects, strict=True)]
    closed = sorted({(above, *names) for name, *names in facts for above in ontology.above([name])})
    return Knowledge(pl.DataFrame([(*fact, 1.0, 0, ["seed"]) for fact in closed], BELIEFS, orient="row"))


def score_source(ontology: Ontology, index: Index, gold: Any, scored: list[str]) -> None:
    source = Seal(ontology, *map(index.table, ("names", "fields", "slots", "documents")))
    knowledge = seeds_of(ontology, index)
    new = source.propose(knowledge).proposals.join(knowledge.beliefs, FACT, "anti", maintain_order="left")
    print(f"one iteration from the seeds: {cpu_seconds(partial(source.propose, knowledge)):.2f} CPU s")
    for kind in ("categories", "relations"):
        for top in (20, 100):
            names = [name for name in getattr(ontology, kind) if name in scored]
            best = pl.concat(new.filter(predicate=name).head(top) for name in names)
            verdicts = [gold.matches(*fact) for fact in best.select(FACT).rows()]
            right, judged = sum(map(bool, verdicts)), sum(verdict is not None for verdict in verdicts)
            print(f"{len(names)} {kind}, top {top}: {right} right of {judged} ({right / judged:.2f})")


def score_expansion(ontology: Ontology, index: Index, gold: Any, scored: list[str]) -> None:
    right = queries = 0
    for name, category in ontology.categories.items():
        for start in (0, 3, 6) if name in scored else ():
            found = expand(index, category.seeds[start : start + 3])
            right += sum(bool(gold.matches(name, spelling, "")) for spelling in found["name"])
            queries += 1
    print(f"expand, {queries} queries of three seeds: precision at 20 is {right / queries / 20:.2f}")
    seconds = macroreader("expand", "United States", "France", "Germany", "--index", index.path).cpu
    print(f"expand as a command: {seconds:.2f} CPU s")


def main(index_path: str, shared: str = "../shared") -> None:
    bench = Path(shared, "bench")
    sys.path.append(str(bench))
    scorer = importlib.import_module("score")
    gold, ontology = scorer.Gold(bench / "gold"), load_ontology(bench / "ontology.yaml")
    scored = [name for name in (*gold.members, *gold.values) if name not in scorer.PARTIAL]
    index = Index.open(index_path)
    score_expansion(ontology, index, gold, scored)
    score_source(ontology, index, gold, scored)


if __name__ == "__main__":
    main(*sys.argv[1:])
