"""Measure `macroreader index`: speed on text beside spaCy, scaling with size and workers, and growth.

POLARS_MAX_THREADS=1 OMP_NUM_THREADS=1 python bench/index_scale.py [SHARED]

It takes about ten minutes and 10 GB of temporary files. The clock's figures need two idle cores.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import fsspec
import spacy

SPACY_STEP = 400


@dataclass(frozen=True)
class Cost:
    cpu: float
    clock: float


def index(label: str, corpora: list[Path], out: Path, workers: int = 1) -> Cost:
    command = [Path(sys.executable).with_name("macroreader"), "index", *corpora, "--out", out, "--json"]
    started = time.monotonic()
    with subprocess.Popen([*command, f"--workers={workers}"], stdout=subprocess.PIPE) as process:
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0 and process.stdout
        summary = json.load(process.stdout)
    cost = Cost(usage.ru_utime + usage.ru_stime, time.monotonic() - started)
    size = sum(path.stat().st_size for path in out.rglob("*"))
    print(
        f"{label}: {summary['documents']:,} documents, {cost.cpu:.1f} CPU s, clock {cost.clock:.1f} s, "
        f"largest process {usage.ru_maxrss / 2**20:.2f} GB, index {size / 2**30:.2f} GB",
        flush=True,
    )
    return cost


def lines_of(folder: Path) -> Iterator[bytes]:
    for path in sorted(folder.rglob("*.jsonl.zst")):
        with fsspec.open(path, compression="zstd") as file:
            yield from file.read().splitlines(keepends=True)


def write_parts(corpus: Path, folder: Path) -> None:
    """Every tenth document, and every hundredth in other words."""
    with (
        fsspec.open(folder / "tenth.jsonl.zst", "wb", compression="zstd") as tenth,
        fsspec.open(folder / "hundredth.jsonl.zst", "wb", compression="zstd") as hundredth,
    ):
        for number, line in enumerate(lines_of(corpus)):
            if number % 10 == 0:
                tenth.write(line)
            if number % 100 == 0:
                # Reworded, a document is as much work as a new one, and no copy.
                record = json.loads(line)
                field = "text" if "text" in record else "html"
                record[field] = record[field].replace(" the ", " this ").replace(" of ", " from ")
                hundredth.write(json.dumps(record).encode() + b"\n")


def spacy_speed(texts: list[str]) -> float:
    pipeline = spacy.load("en_core_web_sm", enable=["tok2vec", "tagger"])
    paragraphs = [line for text in texts for line in text.splitlines() if line]
    started = time.process_time()
    for _ in pipeline.pipe(paragraphs, batch_size=64):
        pass
    return sum(len(text.split()) for text in texts) / (time.process_time() - started)


def time_text(corpus: Path, out: Path) -> None:
    words, sample = 0, []
    for number, line in enumerate(lines_of(corpus)):
        text = json.loads(line)["text"]
        words += len(text.split())
        if number % SPACY_STEP == 0:
            sample.append(text)
    before = spacy_speed(sample)
    ours = words / index("text", [corpus], out).cpu
    theirs = (before + spacy_speed(sample)) / 2
    print(f"{words:,} words: {ours:,.0f} a CPU second; spaCy tags {theirs:,.0f}: {ours / theirs:.1f} times")


def main(corpus: Path, folder: Path) -> None:
    out = folder / "index"
    write_parts(corpus, folder)
    tenth = index("a tenth", [folder / "tenth.jsonl.zst"], out)
    shutil.rmtree(out)
    one = index("all, one worker", [corpus], out)
    growth = index("1% more", [corpus, folder / "hundredth.jsonl.zst"], out)
    shutil.rmtree(out)
    two = index("all, two workers", [corpus], out, workers=2)
    shutil.rmtree(out)
    print(f"ten times the documents: {one.cpu / tenth.cpu:.1f} times the CPU")
    print(f"1% more: {growth.cpu / one.cpu:.1%} of a full build")
    print(f"two workers: {one.clock / two.clock:.2f} times as fast as one")
    time_text(corpus / "text", out)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if len(sys.argv) > 1 else "../shared") / "corpus", Path(scratch))
