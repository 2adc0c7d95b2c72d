"""Keeps what the present version writes and documents, for later ones to be tested against.

Run `python -m tests.releases.store` once for each release.
"""

import json
import tarfile
import tempfile
from contextlib import chdir
from importlib.metadata import version
from pathlib import Path

import macroreader
from reader.demo.web import write_demo
from tests.docs.examples import ROOT, examples

RUNS = [("run", "default", 3), ("paper", "paper", 2)]
PAGES = ("commands", "tutorial", "python", "index-format", "language")
SENTENCE = "Lisbon is the capital of Portugal."


def describe(kb, folder):
    """Write what a user can get out of the run."""
    folder.mkdir(parents=True)
    for iteration in (None, *kb.iterations()["iteration"]):
        name = "present" if iteration is None else iteration
        kb.export(folder / f"{name}.tsv", iteration=iteration, include="stated", evidence=True)
    kb.export(folder / "present.jsonl", provenance=True)
    tables = {"patterns": kb.patterns(), "corrections": kb.corrections(), "near-misses": kb.near_misses()}
    for name, table in tables.items():
        table.write_ndjson(folder / f"{name}.jsonl")


def correct(kb):
    kb.reject("country", "Norway")
    kb.reject("city", pattern=kb.patterns("city", source="cbl")["pattern"][0])
    kb.accept("bird", "phoenix")


def write_runs():
    files = write_demo(Path())
    files.corpus.write_text("".join(files.corpus.read_text("utf-8").splitlines(True)[::2]), "utf-8")
    macroreader.build_index([files.corpus], "index")
    files.corpus.unlink()
    for name, preset, last in RUNS:
        with macroreader.run(files.ontology, "index", name, iterations=last, preset=preset) as kb:
            correct(kb)
            describe(kb, Path("exports", name))
            Path("exports", f"{name}-annotated.json").write_text(json.dumps(kb.annotate(SENTENCE)), "utf-8")


def without_owner(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


def main():
    release = Path(__file__).resolve().with_name(version("macroreader"))
    release.mkdir()
    for page in PAGES:
        title = f"The examples of docs/{page}.md in release {release.name}."
        text = "\n\n".join([title, *examples(ROOT / f"docs/{page}.md")])
        (release / f"{page}.md").write_text(f"{text}\n", "utf-8")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        write_runs()
        with tarfile.open(release / "stored.tar.xz", "w:xz") as archive:
            for path in sorted(Path().iterdir()):
                archive.add(path, filter=without_owner)


if __name__ == "__main__":
    main()
