"""The share of a run's beliefs that are true by the model-labelled judgements in bench/judged/.

The gold lists miss true things, so a model also judged 30 facts of each predicate, from general knowledge
and, where in doubt, their evidence. The sample is fixed by a hash, so most of it survives a change to the
learning. Sampled beliefs with no label yet are printed for judging.
"""

import argparse
import csv
import zlib
from collections import defaultdict
from pathlib import Path

import macroreader
from ontology.yaml_format import from_yaml
from reader.kb.view import View

SAMPLE = 30


def sample(run: Path, stated: bool) -> dict[str, list[tuple[str, str]]]:
    knowledge = macroreader.KnowledgeBase(run)
    seeded = {
        name
        for name, predicate in from_yaml(View.open(run).get_meta("ontology")).predicates.items()
        if predicate.seeds
    }
    facts = defaultdict(list)
    for belief in (knowledge.stated() if stated else knowledge.beliefs()).iter_rows(named=True):
        if belief["iteration"] and belief["predicate"] in seeded and not (stated and belief["object"]):
            facts[belief["predicate"]].append((belief["subject"], belief["object"] or ""))
    return {
        predicate: sorted(found, key=lambda names: zlib.crc32("\t".join(names).encode()))[:SAMPLE]
        for predicate, found in sorted(facts.items())
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument(
        "labels", type=Path, nargs="?", default=Path(__file__).parent / "judged/benchmark.tsv"
    )
    parser.add_argument("--stated", action="store_true", help="judge the stated facts of categories instead")
    arguments = parser.parse_args()
    with arguments.labels.open(encoding="utf-8", newline="") as lines:
        rows = csv.DictReader(lines, delimiter="\t")
        labels = {(row["predicate"], row["subject"], row["object"]): row["true"] == "1" for row in rows}
    verdicts = defaultdict(list)
    for predicate, facts in sample(arguments.run, arguments.stated).items():
        for subject, value in facts:
            if (verdict := labels.get((predicate, subject, value))) is None:
                print("unjudged", predicate, subject, value, sep="\t")
            else:
                verdicts[predicate].append(verdict)
                verdicts["all relations" if value else "all categories"].append(verdict)
    for name, own in sorted(verdicts.items()):
        print(f"{name:24}{sum(own):4} of {len(own):4}  {sum(own) / len(own):.3f}")


if __name__ == "__main__":
    main()
