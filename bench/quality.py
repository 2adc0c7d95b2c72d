"""Precision and yield on the benchmark task: the default run, then its ablations and variations.

Prints Markdown tables and redraws the plots in docs/. Runs that are already in --out are continued or
reused, so remove it after a change to the learning.
"""

import argparse
import csv
import os
import random
import runpy
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import yaml
from cost import macroreader

from ontology.load import load_ontology
from ontology.model import Ontology
from ontology.yaml_format import to_yaml
from reader.loop.presets import FEATURE_SOURCES, SOURCES
from reader.output.charts import line_chart

KINDS = ("categories", "relations")
LONG_RUN = 30
BANDS = (0.0, 0.8, 0.85, 0.9, 0.95, 0.98, 1.0)


@dataclass(frozen=True)
class Variant:
    title: str
    ontology: Path
    index: Path
    options: tuple[str, ...] = ()


class Bench:
    def __init__(self, shared: Path, out: Path) -> None:
        self.out, self.task = out, shared / "bench" / "ontology.yaml"
        scorer = runpy.run_path(str(shared / "bench" / "score.py"))
        self._score = scorer["score"]
        self.gold = scorer["Gold"](shared / "bench" / "gold")
        self._task_seeds = self.gold.seeds

    def run(self, variant: Variant, folder: Path | None = None, iterations: int = 10) -> Path:
        folder = folder or self.out / "variants" / "-".join(variant.title.split())
        where = ("--index", variant.index, "--out", folder)
        macroreader("run", variant.ontology, *where, "--iterations", iterations, *variant.options)
        return folder

    def beliefs(self, run: Path, *options: object) -> list[dict[str, str]]:
        file = self.out / "beliefs.tsv"
        macroreader("export", run, "--format", "tsv", "--out", file, *options)
        with file.open(encoding="utf-8", newline="") as lines:
            return list(csv.DictReader(lines, delimiter="\t"))

    def score(self, beliefs: list[dict[str, str]], own_seeds: bool = False) -> tuple[dict, dict]:
        seeds = [
            (row["predicate"], row["subject"], row["object"]) for row in beliefs if row["iteration"] == "0"
        ]
        scored = {*self.gold.members, *self.gold.values}
        self.gold.seeds = [seed for seed in seeds if seed[0] in scored] if own_seeds else self._task_seeds
        return self._score(beliefs, self.gold)

    def saved(self, name: str, ontology: Ontology) -> Path:
        file = self.out / "variants" / f"{name}.yaml"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(to_yaml(ontology), "utf-8")
        return file


def uncoupled(ontology: Ontology) -> Ontology:
    """No exclusion, hierarchy or functional relations. Arguments keep their types, which relations need."""
    categories = {
        name: replace(c, parents=(), overlaps=()) for name, c in ontology.categories.items() if c.seeds
    }
    relations = {name: replace(r, parents=(), functional=False) for name, r in ontology.relations.items()}
    return Ontology(categories, relations, exclusive=False)


def with_drawn_seeds(task: Ontology, chance: random.Random) -> Ontology:
    pools = yaml.safe_load(Path(__file__).with_name("seed_pools.yaml").read_text("utf-8"))
    categories, relations = dict(task.categories), dict(task.relations)
    for name, pool in pools.items():
        seeds = chance.sample(pool.split("; "), 10)
        if name in categories:
            categories[name] = replace(categories[name], seeds=tuple(seeds))
        else:
            relations[name] = replace(
                relations[name], seeds=tuple(tuple(seed.split(" > ")) for seed in seeds)
            )
    return Ontology(categories, relations)


def variants(bench: Bench, default: Variant, text_index: Path) -> list[Variant]:
    task, sources = load_ontology(bench.task), SOURCES["default"]
    draws = [with_drawn_seeds(task, random.Random(number)) for number in range(3)]
    quoting = [source.name for source in FEATURE_SOURCES if source.quotes_passages]
    without = {name: ",".join(other for other in sources if other != name) for name in sources}
    return [
        replace(default, title="the paper's preset", options=("--preset", "paper")),
        replace(default, title="text only", index=text_index),
        *(
            replace(default, title=f"seed draw {number}", ontology=bench.saved(f"draw-{number}", drawn))
            for number, drawn in enumerate(draws, 1)
        ),
        replace(default, title="no coupling", ontology=bench.saved("uncoupled", uncoupled(task))),
        *(
            replace(default, title=f"without {name}", options=("--sources", without[name]))
            for name in sources
        ),
        *(replace(default, title=f"{name} alone", options=("--sources", name)) for name in quoting),
    ]


def heading(*columns: str) -> None:
    print("\n" + row(*columns) + "\n" + row(*["---"] * len(columns)))


def row(*cells: object) -> str:
    return (
        "| "
        + " | ".join(
            f"{c:.3f}" if isinstance(c, float) else f"{c:,}" if isinstance(c, int) else str(c) for c in cells
        )
        + " |"
    )


def totals_row(title: str, totals: dict) -> str:
    categories, relations = (totals[kind] for kind in KINDS)
    cells = [categories[key] for key in ("yield", "precision", "mean_precision", "typical_yield", "empty")]
    return row(title, *cells, *(relations[key] for key in ("yield", "precision", "empty")))


def totals_heading() -> None:
    heading(
        "run",
        "category yield",
        "precision",
        "mean precision",
        "typical yield",
        "empty",
        "relation yield",
        "precision",
        "empty",
    )


def report_default(bench: Bench, run: Path) -> None:
    beliefs = bench.beliefs(run)
    table, totals = bench.score(beliefs)
    totals_heading()
    print(totals_row("default", totals))
    heading("predicate", "yield", "precision")
    for name, tally in sorted(table.items(), key=lambda item: (item[0] in bench.gold.domains, item[0])):
        print(row(name, tally.right, tally.precision))
    heading("confidence", "category yield", "precision", "relation yield", "precision")
    for low, high in [*zip(BANDS, BANDS[1:], strict=False), (0.95, 1.0)]:
        _, band = bench.score([belief for belief in beliefs if low <= float(belief["confidence"]) < high])
        print(row(f"{low} to {high}", *(band[kind][key] for kind in KINDS for key in ("yield", "precision"))))
    print(f"\nCalibration error: {totals['calibration_error']}", flush=True)


def plot_iterations(bench: Bench, run: Path, docs: Path) -> dict:
    numbers = range(1, LONG_RUN + 1)
    totals = {number: bench.score(bench.beliefs(run, "--iteration", number))[1] for number in numbers}
    for key, limits in (("yield", {}), ("precision", {"y_min": 0.7, "y_max": 1})):
        series = {kind: [(number, totals[number][kind][key]) for number in numbers] for kind in KINDS}
        (docs / f"{key}.svg").write_text(
            line_chart(series, x_label="iteration", y_label=key, **limits), "utf-8"
        )
    return totals[LONG_RUN]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--out", type=Path, default=Path("runs"))
    parser.add_argument("--index", type=Path, help="an index of the whole corpus, instead of building one")
    parser.add_argument("--text-index", type=Path, help="likewise, of its text part")
    parser.add_argument("--quick", action="store_true", help="only the default run")
    arguments = parser.parse_args()
    bench = Bench(arguments.shared, arguments.out)

    def indexed(given: Path | None, corpus: str, name: str) -> Path:
        if not given:
            macroreader("index", arguments.shared / corpus, "--out", bench.out / name)
        return given or bench.out / name

    default = Variant("default", bench.task, indexed(arguments.index, "corpus", "index"))
    run = bench.run(default, bench.out / "bench")
    report_default(bench, run)
    if arguments.quick:
        return
    others = variants(bench, default, indexed(arguments.text_index, "corpus/text", "text-index"))
    long_run = bench.out / "variants" / "long"
    if not long_run.exists():
        shutil.copytree(run, long_run)
    os.environ["POLARS_MAX_THREADS"] = "1"  # two runs go side by side
    with ThreadPoolExecutor(2) as pool:
        longer = pool.submit(bench.run, default, long_run, LONG_RUN)
        totals_heading()
        for variant, folder in zip(others, pool.map(bench.run, others), strict=True):
            totals = bench.score(bench.beliefs(folder), own_seeds=variant.title.startswith("seed"))[1]
            print(totals_row(variant.title, totals), flush=True)
    docs = Path(__file__).parent.parent / "docs"
    print(totals_row(f"{LONG_RUN} iterations", plot_iterations(bench, longer.result(), docs)))
    bench.beliefs(run)  # leaves the default run's export in place


if __name__ == "__main__":
    main()
