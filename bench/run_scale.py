"""Measure how the cost of a run grows with the corpus.

python bench/run_scale.py FOLDER [--times 10] [--iterations 10]

The larger corpus adds copies of the benchmark's with their names rewritten, so that the vocabulary grows.
They show cost, and say nothing of quality. FOLDER keeps the copies and the indexes for the next time.
"""

import argparse
import calendar
import json
import re
import shutil
from collections import Counter
from functools import cache
from pathlib import Path
from string import ascii_lowercase

import fsspec
from cost import macroreader

CAPITALISED = re.compile(r"\b[A-Z][a-z]{2,}")
ORDINARY_WORDS = 5000


def write_copy(corpus: Path, folder: Path, number: int) -> None:
    """In the third copy, Lisbon is Lodisbon. A word that is common in lower case stays, as do the months."""
    files = sorted(corpus.rglob("*.jsonl.zst"))
    with fsspec.open(files[-1], "rt", compression="zstd", encoding="utf-8") as file:
        counts = Counter(re.findall(r"\b[a-z]+", file.read()))
    ordinary = {word.title() for word, _ in counts.most_common(ORDINARY_WORDS)} | {*calendar.month_name}
    mark = "aeiou"[number % 5] + ascii_lowercase[number % 26]
    rewritten = cache(lambda word: word if word in ordinary else word[0] + mark + word[1:])
    for path in files:
        with (
            fsspec.open(path, compression="zstd") as file,
            fsspec.open(folder / path.name, "wb", compression="zstd") as copy,
        ):
            for record in map(json.loads, file.read().splitlines()):
                for field in record.keys() & {"title", "text", "html"}:
                    record[field] = CAPITALISED.sub(lambda found: rewritten(found[0]), record[field])
                record["url"] = record["url"].replace("://", f"://copy{number}.", 1)
                copy.write(json.dumps(record).encode() + b"\n")


def corpora_of(corpus: Path, folder: Path, times: int) -> list[Path]:
    copies = [folder / f"copy-{number}" for number in range(1, times)]
    for number, copy in enumerate(copies, 1):
        if not copy.exists():
            write_copy(corpus, draft := copy.with_suffix(".draft"), number)
            draft.rename(copy)
    return [corpus, *copies]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--times", type=int, default=10)
    parser.add_argument("--iterations", type=int, default=10)
    given, seconds = parser.parse_args(), []
    for times in (1, given.times):
        index, run = given.folder / f"index-{times}", given.folder / f"run-{times}"
        corpora = corpora_of(given.shared / "corpus", given.folder, times)
        tokens = json.loads(macroreader("index", *corpora, "--out", index, "--json").output)["tokens"]
        shutil.rmtree(run, ignore_errors=True)
        ontology = given.shared / "bench/ontology.yaml"
        cost = macroreader("run", ontology, "--index", index, "--iterations", given.iterations, "--out", run)
        print(f"{times} times: {tokens:,} tokens, {cost.cpu:.0f} CPU s, {cost.gigabytes:.2f} GB", flush=True)
        seconds.append(cost.cpu)
    print(f"{seconds[1] / seconds[0]:.1f} times the CPU")


if __name__ == "__main__":
    main()
