"""Time the commands that inspect a run, whole, and each page of the web app. The best of three counts."""

import argparse
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

from reader.kb import browse
from reader.kb.feedback import undo
from reader.kb.patterns import patterns
from reader.kb.view import View
from reader.web.app import create_app


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def report(label: str, *actions: Callable[[], object]) -> None:
    """Only the first action is timed; the others put things back."""
    timings = []
    for _ in range(3):
        start = cpu_seconds()
        actions[0]()
        timings.append(cpu_seconds() - start)
        for action in actions[1:]:
            action()
    print(f"{min(timings) * 1000:6.0f} CPU ms  {label[:100]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="it is not changed")
    with tempfile.TemporaryDirectory() as run:
        shutil.copy(parser.parse_args().run / "kb.sqlite", run)
        view = View.open(run)
        fact = browse.Beliefs(view).rows("iteration", descending=True, limit=1)[0]["keys"]
        hub = view.value("SELECT object FROM facts WHERE object != '' GROUP BY object ORDER BY count(*) DESC")
        largest = max(browse.predicates(view), key=lambda row: row["beliefs"])["predicate"]
        pattern = patterns(view)[0]

        program = Path(sys.executable).with_name("macroreader")
        for command in (
            ["--help"],
            ["show", run],
            ["show", run, "--predicate", largest],
            ["show", run, "--entity", hub],
            ["why", run, *filter(None, fact)],
            ["why", run, largest, "Nowhereville"],
            ["diff", run],
        ):
            label = " ".join(command).replace(run, "RUN")
            report(label, partial(subprocess.run, [program, *command], capture_output=True, check=True))

        client = create_app(Path(run)).test_client()

        def get(address: str) -> None:
            assert client.get(address).status_code == 200, address

        for address in (
            *("/", "/changes", "/changes?iteration=1", "/patterns", "/rules", "/review", "/corrections"),
            *("/beliefs", "/beliefs?q=an", "/beliefs?sort=subject&page=200", f"/beliefs?predicate={largest}"),
            *("/near-misses", "/compare", "/patterns?iteration=2", "/beliefs?q=nowhereville"),
            "/entity?" + urlencode({"name": hub}),
            "/why?" + urlencode(fact._asdict()),
            "/pattern?" + urlencode({key: pattern[key] for key in ("predicate", "pattern")}),
        ):
            report(address, partial(get, address))
        post = partial(client.post, headers={"Origin": "http://localhost"})
        verdict = {"verdict": "reject", **fact._asdict()}
        report("a rejection", partial(post, "/judge", data=verdict), partial(undo, view))


if __name__ == "__main__":
    main()
