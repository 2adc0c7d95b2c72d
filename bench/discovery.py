"""What `discover` costs and drafts, how much of that is right by the labels, and what grows when it runs."""

import argparse
import csv
import random
from pathlib import Path

from cost import macroreader as command

import macroreader
from ontology.model import Category

SAMPLED_SEEDS = 5  # of each predicate


def items(ontology: macroreader.Ontology) -> list[tuple[str, str, str]]:
    """What is to be labelled: each predicate, with no seed, and a sample of its seeds."""
    rows = []
    for name, own in ontology.predicates.items():
        kind = "category" if isinstance(own, Category) else "relation"
        what = name if isinstance(own, Category) else f"{own.labels[0]}({own.domain}, {own.range})"
        seeds = sorted(seed if isinstance(seed, str) else " > ".join(seed) for seed in own.seeds)
        sample = random.Random(what).sample(seeds, SAMPLED_SEEDS)
        rows += [(kind, what, ""), *((f"{kind} seed", what, seed) for seed in sample)]
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index")
    parser.add_argument(
        "labels", type=Path, help="A table in bench/judged: predicate, seed and right (1 or 0)."
    )
    parser.add_argument("--out", type=Path, default=Path("runs/discovery"))
    parser.add_argument("--iterations", type=int, default=3)
    options = parser.parse_args()
    (draft := options.out / "draft.yaml").unlink(missing_ok=True)
    cost = command("discover", "--index", options.index, "--out", draft)
    print(f"discover: {cost.cpu:.1f} CPU s, {cost.gigabytes:.1f} GB")
    with options.labels.open(encoding="utf-8") as file:
        labels = {
            (row["predicate"], row["seed"]): int(row["right"]) for row in csv.DictReader(file, delimiter="\t")
        }
    rows = items(ontology := macroreader.load_ontology(draft))
    for kind in dict.fromkeys(row[0] for row in rows):
        judged = [labels[row[1:]] for row in rows if row[0] == kind and row[1:] in labels]
        print(f"{kind}: {sum(judged)} right of {len(judged)}")
    for _, *unlabelled in (row for row in rows if row[1:] not in labels):
        print("not labelled:", *unlabelled, sep="\t")
    if options.iterations:
        kb = macroreader.run(
            draft, options.index, options.out / "run", iterations=options.iterations, force=True
        )
        totals = kb.predicates().to_dicts()
        for kind, own in ("categories", ontology.categories), ("relations", ontology.relations):
            grown = sum(row["beliefs"] > row["seeds"] for row in totals if row["predicate"] in own)
            print(f"{kind} that grew: {grown} of {len(own)}")


if __name__ == "__main__":
    main()
