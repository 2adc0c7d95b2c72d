"""Does working through the review queue raise precision?

Two copies of a benchmark run go on for the same number of iterations. In one, the first 50 items of the
review queue that the gold lists call wrong are rejected beforehand. Those 50 count in neither score.
"""

import argparse
import runpy
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from reader.kb.browse import Beliefs
from reader.kb.feedback import judge
from reader.kb.review import review_queue
from reader.kb.verdicts import Verdict
from reader.kb.view import View


def run_on(run: Path, ontology: Path, iterations: int) -> None:
    view = View.open(run)
    total = (view.last_iteration or 0) + iterations
    command = [Path(sys.executable).with_name("macroreader"), "run", ontology, "--out", run]
    options = ["--index", view.get_meta("index"), "--iterations", str(total)]
    subprocess.run(command + options, check=True, stdout=subprocess.DEVNULL)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="a run of the benchmark; it is not changed")
    parser.add_argument("--bench", type=Path, default=Path("../shared/bench"))
    parser.add_argument("--iterations", type=int, default=2, help="how many more")
    parser.add_argument("--rejections", type=int, default=50)
    arguments = parser.parse_args()
    scorer = runpy.run_path(str(arguments.bench / "score.py"))
    gold = scorer["Gold"](arguments.bench / "gold")
    judged = {*gold.members, *gold.values} - scorer["PARTIAL"]

    with tempfile.TemporaryDirectory() as scratch:
        control, reviewed = Path(scratch, "untouched"), Path(scratch, "reviewed")
        for copy in (control, reviewed):
            copy.mkdir()
            shutil.copy(arguments.run / "kb.sqlite", copy)
        view = View.open(reviewed)
        rejected, read = set(), 0
        for row in review_queue(view, None):
            if (
                len(rejected) < arguments.rejections
                and row["predicate"] in judged
                and view.belief(row["keys"])
            ):
                read += 1
                if gold.matches(row["predicate"], row["subject"], row["object"]) == set():
                    judge(view, [Verdict("fact", row["keys"], accepted=False)])
                    rejected.add(row["keys"])
        print(f"Rejected {len(rejected)} of the first {read} items that the gold lists can judge.")

        for run in (control, reviewed):
            run_on(run, arguments.bench / "ontology.yaml", arguments.iterations)
            rows = [row for row in Beliefs(View.open(run)).rows() if row["keys"] not in rejected]
            table, totals = scorer["score"](rows, gold)
            wrong = sum(len(table[predicate].misses) for predicate in judged)
            figures = [
                f"{kind} {totals[kind]['yield']:,} at {totals[kind]['precision']:.3f}"
                for kind in ("categories", "relations")
            ]
            print(f"{run.name}: {', '.join(figures)}; {wrong:,} wrong")


if __name__ == "__main__":
    main()
