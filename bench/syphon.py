"""OntoSyphon on the paper's three domains, and our version of its Table 4.

    python bench/syphon.py INDEX [--shared ../shared] [--quarter FOLDER]

Table 4 needs an index of every fourth document, which is built in FOLDER if it is not there.
"""

import argparse
import io
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product
from pathlib import Path

import polars as pl
import zstandard
from syphon_gold import animal_gold

from ontology.load import load_ontology
from ontology.model import Ontology
from reader.cli.output import print_table
from reader.evaluation.files import evaluate
from reader.evaluation.grading import Answer, Evaluation, Gold, fold, grade
from reader.index.build import build_index
from reader.index.store import Index
from reader.syphon.assessment import Assessor
from reader.syphon.corpus import Corpus
from reader.syphon.method import SUPPORT, Method
from reader.syphon.metrics import METRICS
from reader.syphon.patterns import PATTERN_SETS
from reader.syphon.populate import populate
from reader.syphon.taxonomy import Taxonomy
from reader.text.labels import label_keys

DATA = Path(__file__).parent / "syphon_data"
SMALL = ("Strength", "Str-CNorm", "Urns", "Urns-INorm", "Urns-CNorm", SUPPORT)
LARGE = ("Strength", "Str-CNorm", "PMI-Base", "PMI-Unify", "PMI-Unify-Resample", SUPPORT)


def graded(rows: list[tuple], gold: Gold, ontology: Ontology) -> Evaluation:
    answers = (Answer(category, name, "", score) for name, category, score in rows)
    return grade(answers, gold, Taxonomy.of(ontology))


def animals(ontology: Ontology, index: Index, gold: Gold) -> Iterator[dict]:
    methods = {
        "default": Method(),
        "--no-narrow": Method(narrow=False),
        "--no-sub-labels": Method(sub_labels=False),
        "--patterns paper": Method(patterns="paper"),
        "--preset paper": Method.preset("paper"),
        **{f"--rank-metric {metric}": Method(rank_metric=metric) for metric in METRICS},
    }
    for name, method in methods.items():
        started = time.process_time()
        found = populate(ontology, index, method).instances
        seconds = time.process_time() - started
        is_animal = [(name, "") in gold for name in dict.fromkeys(map(fold, found["instance"]))]
        summary = graded(found.select("instance", "class", "score").rows(), gold, ontology).summary
        yield {
            "method": name,
            "instances": found.height,
            "animals": sum(is_animal),
            **{f"top {top}": sum(is_animal[:top]) / top for top in (100, 400, 800)},
            "LA at half recall": summary["learning_accuracy_at_half_recall"],
            "CPU s": round(seconds, 1),
        }


def score_bands(ontology: Ontology, index: Index, gold: Gold) -> Iterator[dict]:
    found = populate(ontology, index).instances
    for low, high in ((0.5, 1), (0.2, 0.5), (0.05, 0.2), (0, 0.05)):
        names = found.filter(pl.col("score").is_between(low, high, closed="left"))["instance"]
        share = sum((fold(name), "") in gold for name in names) / len(names)
        yield {"score": f"{low} to {high}", "instances": len(names), "animals": share}


def table_4(ontology: Ontology, quarter: Index, index: Index, gold: Gold) -> Iterator[dict]:
    """As in the paper, only true animals that have hits for several classes are graded."""
    small, large = (Corpus(each, PATTERN_SETS["reliable"]) for each in (quarter, index))
    terms = label_keys(ontology.categories).with_columns(trust=1.0)
    alone, verified = Assessor(small, small, terms), Assessor(small, large, terms)
    classes = verified.verified.group_by("key").agg(pl.col("category").n_unique())
    several = classes.filter(pl.col("category") > 1).join(alone.found, on="key", how="semi")["key"]
    keys = [key for key in several if (fold(key), "") in gold]
    for size, assessor, metrics in (("Sml", alone, SMALL), ("Lrg", verified, LARGE)):
        for metric in metrics:
            row = {"metric": f"{size}-{metric}", "animals": len(keys)}
            for picker, adjust in product(("PickMax", "TreeAscent"), (False, True)):
                method = replace(Method(), pick_metric=metric, picker=picker, struct_adjust=adjust)
                picked = assessor.pick(method, Taxonomy.of(ontology)).filter(pl.col("key").is_in(keys))
                summary = graded(picked.with_columns(score=1.0).rows(), gold, ontology).summary
                row[picker + " SA" * adjust] = (
                    f"{summary['learning_accuracy']:.2f} {summary['precision']:.1%}"
                )
            yield row


def quarter_index(corpus: Path, folder: Path) -> Index:
    if not (folder / "index").exists():
        folder.mkdir(parents=True, exist_ok=True)
        with (folder / "corpus.jsonl").open("w", encoding="utf-8") as sample:
            for path in sorted(corpus.glob("*/*.jsonl.zst")):
                with io.TextIOWrapper(zstandard.open(path), encoding="utf-8") as lines:
                    sample.writelines(islice(lines, 0, None, 4))
        build_index([folder / "corpus.jsonl"], folder / "index", workers=1)
    return Index.open(folder / "index")


def judged(domain: str, ontology: Ontology, index: Index) -> dict:
    """The results that have a model-labelled judgement; the file's first line says how they were drawn."""
    population = populate(ontology, index)
    with tempfile.TemporaryDirectory() as folder:
        population.write(result := Path(folder) / "result.tsv")
        scored = evaluate(result, DATA / f"{domain}_judgements.tsv", ontology, judged_only=True)
    return {
        "domain": domain,
        "instances": population.instances.height,
        "judged": scored.answers.height,
        "in the domain": (scored.answers["learning_accuracy"] > 0).sum(),
        "sensible": scored.summary["sensible"],
        "correct": scored.summary["correct"],
        "LA": scored.summary["learning_accuracy"],
        "ambiguous": [warning.split()[0] for warning in population.warnings],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("index")
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--quarter", type=Path)
    arguments = parser.parse_args()
    index, ontologies, gold = Index.open(arguments.index), arguments.shared / "ontologies", animal_gold()
    biosphere = load_ontology(ontologies / "biosphere.owl", root="Animal")
    print_table(list(animals(biosphere, index, gold)))
    print_table(list(score_bands(biosphere, index, gold)))
    food = load_ontology(ontologies / "food.rdf", root="EdibleThing")
    musicians = load_ontology(DATA / "musicians.yaml")
    print_table([judged("food", food, index), judged("musicians", musicians, index)])
    if arguments.quarter:
        quarter = quarter_index(arguments.shared / "corpus", arguments.quarter)
        print_table(list(table_4(biosphere, quarter, index, gold)))


if __name__ == "__main__":
    main()
