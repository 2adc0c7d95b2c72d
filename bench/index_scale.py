"""Measure how the cost of `macroreader index` grows with the corpus, and what adding to an index costs.

python bench/index_scale.py [SHARED]

It takes about four minutes and 10 GB of temporary files.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import fsspec
from cost import Cost, macroreader
from peers import lines_of


def index(label: str, corpora: list[Path], out: Path) -> Cost:
    cost = macroreader("index", *corpora, "--out", out, "--workers", 1, "--json")
    size = sum(path.stat().st_size for path in out.rglob("*"))
    print(
        f"{label}: {json.loads(cost.output)['documents']:,} documents, {cost.cpu:.1f} CPU s, "
        f"largest process {cost.gigabytes:.2f} GB, index {size / 2**30:.2f} GB",
        flush=True,
    )
    return cost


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


def main(corpus: Path, folder: Path) -> None:
    out = folder / "index"
    write_parts(corpus, folder)
    tenth = index("a tenth", [folder / "tenth.jsonl.zst"], out)
    shutil.rmtree(out)
    one = index("all", [corpus], out)
    growth = index("1% more", [corpus, folder / "hundredth.jsonl.zst"], out)
    print(f"ten times the documents: {one.cpu / tenth.cpu:.1f} times the CPU")
    print(f"1% more: {growth.cpu / one.cpu:.1%} of a full build")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if len(sys.argv) > 1 else "../shared") / "corpus", Path(scratch))
