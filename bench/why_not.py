"""Asks `why` about random names and pairs of a run's index, typed sloppily, and checks each statement.

The truth comes from elsewhere: the index's own tables, the export, and the last iteration learned again.

    python bench/why_not.py RUN [--count 500] [--seed 0]
"""

import argparse
import random
import re
import shutil
import time
import unicodedata
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import polars as pl

import macroreader
from ontology.facts import FACT, Fact
from ontology.yaml_format import from_yaml
from reader.kb.store import Store
from reader.loop.integrator import Integrator


def last_candidates(run: Path) -> pl.DataFrame:
    judged, judge = [], Integrator.judge
    with (
        TemporaryDirectory() as folder,
        patch.object(Integrator, "judge", lambda *given: judged.append(judge(*given)) or judged[-1]),
        patch("reader.loop.run.train_micro_reader"),
    ):
        copy = Store.open(shutil.copytree(run, Path(folder) / "run"))
        last = copy.last_iteration
        copy.rewind(last - 1)
        ontology = from_yaml(copy.get_meta("ontology"))
        macroreader.run(ontology, copy.get_meta("index"), copy.folder, iterations=last)
    return judged[-1].candidates


def sloppy(name: str, chance: random.Random) -> str:
    slips = (
        str.lower,
        str.upper,
        lambda text: "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c)),
        lambda text: f" the  {text}" if not text.lower().strip().startswith("the ") else text,
        lambda text: text.replace(".", "").replace("-", " "),
    )
    for slip in (chance.choice(slips[:2]), *chance.sample(slips[2:], chance.randint(0, 2))):
        name = slip(name)
    return name


def questions(store: Store, candidates: pl.DataFrame, count: int, chance: random.Random) -> list[Fact]:
    """In equal parts: any name, any two names of one document, and candidates of each kind."""
    index, predicates = store.index, [store.predicates[name] for name in store.predicates.names()]
    keys, seen = index.table("names").collect()["key"], index.table("occurrences").collect()
    categories = [own.name for own in predicates if not own.is_relation]
    relations = [own.name for own in predicates if own.is_relation and not own.value_type]
    asked = []
    for _ in range(count // 4):
        page = seen.filter(document=seen["document"][chance.randrange(seen.height)])["name"]
        asked.append(Fact(chance.choice(categories), keys[chance.randrange(len(keys))]))
        asked.append(Fact(chance.choice(relations), *(keys[chance.choice(page)] for _ in range(2))))
    for kind in pl.col("object") == "", pl.col("predicate").is_in(relations):
        asked += map(Fact._make, chance.sample(candidates.filter(kind).select(FACT).rows(), count // 4))
    return asked


def falsehoods(answer: dict, typed: list[str], truth: dict) -> list[str]:
    fact, said = answer["keys"], " ".join(answer["substitutions"])
    names = {reason["reason"] for reason in answer["reasons"]}
    details = " ".join(reason["detail"] for reason in answer["reasons"])
    candidate = truth["candidates"].get(fact)
    is_refused = candidate and not answer["standing"]
    held = re.findall(r"(\w+\((?:(?! is needed).)*?\)) is (believed|stated)", details)
    checks = {
        "standing": answer["standing"] == truth["standings"].get(fact),
        "denies a name of the corpus": "never seen" not in names,
        "names what the corpus lacks": set(filter(None, fact[1:])) <= truth["keys"],
        "denies a candidate": not (is_refused and names & {"no evidence", "not known"}),
        "confidence": not is_refused or answer["confidence"] == candidate["confidence"],
        "bar": not is_refused or answer["bar"] == candidate["bar"],
        "scores a fact that was no candidate": bool(
            candidate or answer["standing"] or not answer["confidence"]
        ),
        "silent substitution": all(
            own in (answer[side], key) or f"'{own}'" in said
            for own, side, key in zip(
                (" ".join(text.split()) for text in typed), FACT[1:], fact[1:], strict=True
            )
        ),
        "a rival's standing": all(truth["written"].get(other) == standing for other, standing in held),
    }
    return [name for name, holds in checks.items() if not holds]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    store, kb = Store.open(arguments.run), macroreader.KnowledgeBase(arguments.run)
    candidates, chance = last_candidates(arguments.run), random.Random(arguments.seed)
    tables = {"belief": store.current_beliefs(), "stated": store.current_stated()}
    standings = {Fact(*row): name for name, table in tables.items() for row in table.select(FACT).rows()}
    spellings = dict(store.index.table("names").select("key", "spelling").collect().rows())
    truth = {
        "standings": standings,
        "written": {
            write(fact): standing.replace("belief", "believed")
            for fact, standing in standings.items()
            for write in (str, store.write)
        },
        "candidates": {Fact(*map(row.get, FACT)): row for row in candidates.to_dicts()},
        "keys": set(spellings)
        | {key for fact in (*standings, *candidates.select(FACT).rows()) for key in fact[1:]},
    }
    counts, seconds = Counter(), []
    for fact in questions(store, candidates, arguments.count, chance):
        typed = [key and sloppy(spellings.get(key, key), chance) for key in fact[1:]]
        start = time.perf_counter()
        answer = kb.why(fact.predicate, *typed)
        seconds.append(time.perf_counter() - start)
        found = falsehoods(answer, typed, truth)
        is_refused = answer["keys"] in truth["candidates"] and not answer["standing"]
        counts.update(
            {
                "asked": 1,
                "answered about the very names that were drawn": answer["keys"] == fact,
                "refused candidates": is_refused,
                "of those, with a passage": is_refused and any(row["url"] for row in answer["evidence"]),
                "with a false statement": bool(found),
            }
        )
        if found:
            print(found, fact, typed, answer["keys"], [own["detail"] for own in answer["reasons"] if found])
    print(*(f"{count:5}  {name}" for name, count in counts.items()), sep="\n")
    print(f"Seconds for an answer: median {sorted(seconds)[len(seconds) // 2]:.2f}, most {max(seconds):.2f}")


if __name__ == "__main__":
    main()
