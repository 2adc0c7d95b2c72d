"""The share of a run's relation facts that their quotations say, by the labels in bench/judged/.

A model labelled 30 beliefs and 30 stated facts of each relation, from the best quotation and its page's title
alone. A fact counts only if both arguments are whole names of the right types. The sample is fixed by a hash.
Sampled facts with no label yet are printed for judging.
"""

import argparse
import tempfile
import zlib
from pathlib import Path

import polars as pl
from judged import SAMPLE

import macroreader
from ontology.facts import FACT


def learned_pairs(run: Path) -> pl.DataFrame:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "facts.parquet"
        macroreader.KnowledgeBase(run).export(file, include="stated", evidence=True)
        return pl.read_parquet(file).filter(pl.col("iteration") > 0, pl.col("object") != "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("labels", type=Path, help="such as bench/judged/encyclopedia.tsv")
    parser.add_argument("--sample", type=int, default=SAMPLE)
    arguments = parser.parse_args()
    pairs, group = learned_pairs(arguments.run), ("predicate", "standing")
    order = [zlib.crc32("\t".join(fact).encode()) for fact in pairs.select(FACT).rows()]
    pairs = pairs.with_columns(order=pl.Series(order), facts=pl.len().over(group)).sort(*group, "order")
    labels = pl.read_csv(arguments.labels, separator="\t", infer_schema=False, quote_char=None)
    sample = pairs.group_by(group, maintain_order=True).head(arguments.sample)
    sample = sample.join(labels, on=FACT, how="left", maintain_order="left")
    for row in sample.filter(pl.col("said").is_null()).select(*FACT, "standing", "title", "quotation").rows():
        print("unjudged", *row, sep="\t")
    counts = {"said": (pl.col("said") == "1").sum(), "judged": pl.col("said").count()}
    print(sample.group_by(*group, "facts", maintain_order=True).agg(**counts).write_csv(separator="\t"))
    print(sample.group_by("standing", maintain_order=True).agg(**counts).write_csv(separator="\t"))


if __name__ == "__main__":
    main()
