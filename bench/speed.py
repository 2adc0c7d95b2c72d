"""Time each command, with its Python and web equivalents, on the demo and on the benchmark.

Prints Markdown tables. In full it takes some two hours, and the clock's figures need two idle cores.
"""

import argparse
import json
import os
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlencode

from cost import Cost, macroreader, measure

PARTS = ("small", "large", "peers", "annotate", "workers", "nell")
THREADS = ("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS")
ITERATIONS = 10
NELL_ITERATIONS = 2
SIMILAR = ["France", "Germany", "Japan"]
SENTENCE = "Lisbon is the capital of Portugal."

# Prints the CPU seconds of one statement, without the imports and what is opened before it.
_TIMER = """
import os, macroreader as m
{setup}
before = sum(os.times()[:4])
{statement}
print(sum(os.times()[:4]) - before)
"""
_PYTHON = """
index, ontology, kb = m.Index.open({index!r}), m.load_ontology({ontology!r}), m.KnowledgeBase({run!r})
"""
_WEB = """
from pathlib import Path
from reader.web.app import create_app
web = create_app(Path({run!r})).test_client()
"""


@dataclass(frozen=True)
class Task:
    corpus: Path
    ontology: Path
    index: Path
    run: Path

    @classmethod
    def within(cls, folder: Path, corpus: Path, ontology: Path) -> "Task":
        return cls(corpus, ontology, folder / "index", folder / "run")

    def index_cost(self, workers: int = 1) -> Cost:
        return macroreader("index", self.corpus, "--out", self.index, "--workers", workers)

    def run_cost(self, iterations: int = ITERATIONS) -> Cost:
        inputs = (self.ontology, "--index", self.index)
        return macroreader("run", *inputs, "--iterations", iterations, "--out", self.run)

    def timed(self, setup: str, statement: str) -> Cost:
        setup = setup.format(**{name: str(path) for name, path in vars(self).items()})
        cost = measure(sys.executable, "-c", _TIMER.format(setup=setup, statement=statement))
        return replace(cost, cpu=float(cost.output.split()[-1]))


def heading(title: str, *columns: str) -> None:
    print(f"\n## {title}\n\n| {' | '.join(columns)} |\n|---{'|---:' * (len(columns) - 1)}|")


def row(*cells: object) -> None:
    print(
        f"| {' | '.join(f'{cell:,.2f}' if isinstance(cell, float) else str(cell) for cell in cells)} |",
        flush=True,
    )


def job_row(label: str, command: Cost, python: Cost | None = None, web: Cost | None = None) -> None:
    others = (
        figure for cost in (python, web) for figure in ((cost.cpu, cost.gigabytes) if cost else ("", ""))
    )
    row(label, command.cpu, command.gigabytes, *others)


def jobs_heading(title: str) -> None:
    heading(title, "job", "command, CPU s", "GB", "Python, CPU s", "GB", "web, CPU s", "GB")


def time_jobs(task: Task, folder: Path) -> None:
    """All that starts from an index or a finished run. It leaves the run's beliefs as they were."""
    run, index, ontology = task.run, task.index, task.ontology
    last = json.loads(
        macroreader("export", run, "--format", "jsonl", "--predicate", "capital_of").output.splitlines()[-1]
    )
    fact = {key: last[key] for key in ("predicate", "subject", "object")}
    names, sparql = tuple(fact.values()), "SELECT (COUNT(*) AS ?n) WHERE { ?x a :city }"
    tsv, ttl, html = (str(folder / name) for name in ("out.tsv", "out.ttl", "out.html"))

    def job(label: str, arguments: list[object], python: str, address: str = "") -> None:
        web = task.timed(_WEB, f"assert web.get({address!r}).status_code == 200") if address else None
        job_row(label, macroreader(*arguments), task.timed(_PYTHON, python), web)

    job("check", ["check", ontology, "--index", index], "m.check_ontology(ontology, index)")
    job("expand", ["expand", *SIMILAR, "--index", index], f"m.expand(index, {SIMILAR})")
    job("syphon", ["syphon", ontology, "--index", index, "--out", tsv], "m.syphon(ontology, index)")
    job("show", ["show", run], "kb.iterations(), kb.predicates()", "/")
    job(
        "show --predicate",
        ["show", run, "--predicate", "city"],
        "kb.beliefs('city')",
        "/beliefs?predicate=city",
    )
    job("show --entity", ["show", run, "--entity", "France"], "kb.entity('France')", "/entity?name=France")
    job("show --review", ["show", run, "--review"], "kb.review_queue()", "/review")
    job("why", ["why", run, *names], f"kb.why{names}", f"/why?{urlencode(fact)}")
    job("diff", ["diff", run], "kb.diff()", "/changes")
    job("export, TSV", ["export", run, "--out", tsv], f"kb.export({tsv!r})")
    job("export, Turtle", ["export", run, "--out", ttl], f"kb.export({ttl!r})")
    job("query", ["query", run, sparql], f"kb.query({sparql!r})")
    job("report", ["report", run, "--out", html], f"kb.report({html!r})")
    job("mine", ["mine", run, "--out", tsv], "m.mine_rules(kb.folder)")
    job("infer", ["infer", run, "--out", tsv], "m.infer_facts(kb.folder)")

    draft = str(folder / "draft.yaml")
    job("discover", ["discover", "--index", index, "--out", draft], "m.discover(index)")
    Path(draft).unlink()

    def post(address: str, **data: object) -> Cost:
        request = f"web.post({address!r}, data={data}, headers={{'Origin': 'http://localhost'}})"
        return task.timed(_WEB, f"assert {request}.status_code < 400")

    def last_step() -> int:
        with closing(sqlite3.connect(run / "kb.sqlite")) as database:
            return database.execute("SELECT max(batch) FROM standing_verdicts").fetchone()[0]

    (sentence := folder / "sentence.txt").write_text(SENTENCE, "utf-8")
    job_row(
        "annotate, a sentence",
        macroreader("annotate", run, sentence, "--out", folder / "annotated.jsonl"),
        task.timed(_PYTHON, f"kb.annotate({SENTENCE!r})"),
        post("/annotate", text=SENTENCE),
    )
    pairs = [
        (macroreader("reject", run, *names), macroreader("undo", run)),
        (task.timed(_PYTHON, f"kb.reject{names}"), task.timed(_PYTHON, "kb.undo()")),
        (post("/judge", verdict="reject", **fact), post("/undo", step=last_step())),
    ]
    for label, costs in zip(("reject", "undo"), zip(*pairs, strict=True), strict=True):
        job_row(label, *costs)


def time_small(folder: Path) -> None:
    jobs_heading("Small: the demo's web")
    job_row("--help", macroreader("--help"))
    job_row("demo", macroreader("demo", "--out", folder / "demo"))
    task = Task.within(folder, folder / "demo/generated-web.jsonl", folder / "demo/ontology.yaml")
    again = Task.within(folder / "python", task.corpus, task.ontology)
    job_row(
        "index",
        task.index_cost(),
        again.timed("corpus, out = {corpus!r}, {index!r}", "m.build_index([corpus], out, workers=1)"),
    )
    job_row(
        f"run, {ITERATIONS} iterations",
        task.run_cost(),
        again.timed("paths = {ontology!r}, {index!r}, {run!r}", f"m.run(*paths, iterations={ITERATIONS})"),
    )
    time_jobs(task, folder)


def time_peers(corpus: Path, folder: Path, whole: float | None) -> None:
    """`whole` is the CPU time of indexing everything and running the benchmark, if it was measured."""
    heading("Beside the peers", "job", "macroreader, CPU s", "GB", "peer, CPU s", "GB", "times as fast")
    for part, peer, label in (
        ("html", "soup", "Indexing {:,} bytes of HTML; BeautifulSoup with lxml only parses it"),
        ("text", "spacy", "Indexing {:,} words of text; spaCy only tags them"),
    ):
        if peer == "spacy" and not find_spec("en_core_web_sm"):
            print("\nspaCy's model is missing. Install it with: python -m spacy download en_core_web_sm")
            return
        theirs = measure(sys.executable, Path(__file__).with_name("peers.py"), peer, corpus / part)
        size, seconds = json.loads(theirs.output)
        ours = macroreader("index", corpus / part, "--out", folder / part, "--workers", 1)
        shutil.rmtree(folder / part)
        row(label.format(size), ours.cpu, ours.gigabytes, seconds, theirs.gigabytes, seconds / ours.cpu)
    if whole:
        label = f"Indexing everything and {ITERATIONS} iterations; spaCy only tags the text"
        row(label, whole, "", seconds, "", seconds / whole)


def time_annotating(corpus: Path, run: Path, folder: Path) -> None:
    heading("Annotating text", "words", "CPU s", "GB", "en_core_web_sm's entities, CPU s", "times as fast")
    words, seconds = json.loads(
        measure(sys.executable, Path(__file__).with_name("peers.py"), "entities", corpus).output
    )
    ours = macroreader("annotate", run, corpus, "--out", folder / "annotated.jsonl", "--workers", 1)
    row(words, ours.cpu, ours.gigabytes, seconds, seconds / ours.cpu)


def time_workers(task: Task, one: Cost | None) -> None:
    heading(
        "Indexing with more workers", "workers", "CPU s", "clock s", "GB, largest process", "times as fast"
    )
    one = one or replace(task, index=task.index.with_name("one")).index_cost()
    for workers, cost in enumerate((one, task.index_cost(workers=2)), start=1):
        row(workers, cost.cpu, cost.clock, cost.gigabytes, one.clock / cost.clock)


def time_ontologies(index: Path, ontologies: list[Path], folder: Path) -> None:
    heading(f"{NELL_ITERATIONS} iterations", "ontology", "predicates", "CPU s", "GB", "CPU s a predicate")
    for ontology in ontologies:
        count = f"import macroreader; print(len(macroreader.load_ontology({str(ontology)!r}).predicates))"
        predicates = int(measure(sys.executable, "-c", count).output)
        cost = Task(Path(), ontology, index, folder / ontology.stem).run_cost(NELL_ITERATIONS)
        row(ontology.name, predicates, cost.cpu, cost.gigabytes, cost.cpu / predicates)


def main(folder: Path) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--index", type=Path, help="the corpus's index, if it is not to be built and timed")
    parser.add_argument("--run", type=Path, help="likewise the benchmark's run; it is copied, not changed")
    options = parser.parse_args()
    parts, shared = set(options.only), options.shared
    if "annotate" in parts and not (options.run or "large" in parts):
        parser.error("annotate needs a run: give --run, or the part large too.")
    if parts != {"small"} and not (shared / "corpus").is_dir():
        parser.error(f"{shared} has no corpus. Name its folder with --shared, or give --only small.")
    print(
        " ".join(f"{name}={os.environ.setdefault(name, '1')}" for name in THREADS),
        f"on {os.cpu_count()} cores",
    )

    if "small" in parts:
        time_small(folder / "small")
    task = Task.within(folder, shared / "corpus", shared / "bench/ontology.yaml")
    task = replace(task, index=options.index or task.index)
    indexing = task.index_cost() if parts & {"large", "nell"} and not options.index else None
    running = None
    if "large" in parts:
        jobs_heading("Large: the benchmark")
        if indexing:
            job_row("index", indexing)
        if options.run:
            shutil.copytree(options.run, task.run, ignore=shutil.ignore_patterns("index"))
        else:
            job_row(f"run, {ITERATIONS} iterations", running := task.run_cost())
        time_jobs(task, folder)
    if "peers" in parts:
        time_peers(task.corpus, folder, indexing.cpu + running.cpu if indexing and running else None)
    if "annotate" in parts:
        time_annotating(task.corpus / "text", options.run or task.run, folder)
    if "workers" in parts:
        time_workers(replace(task, index=folder / "two"), indexing)
    if "nell" in parts:
        time_ontologies(task.index, [task.ontology, shared / "ontologies/nell-categories.xls"], folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
