"""The demo's files."""

import json
from pathlib import Path
from typing import NamedTuple

from reader.demo.pages import Author
from reader.demo.world import demo_file, load_world


class DemoFiles(NamedTuple):
    corpus: Path
    ontology: Path

    @classmethod
    def within(cls, folder: Path) -> "DemoFiles":
        return cls(folder / "generated-web.jsonl", folder / "ontology.yaml")


def write_demo(folder: Path, seed: int = 0) -> DemoFiles:
    """Write the generated web and its ontology into the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    written = DemoFiles.within(folder)
    pages = Author(load_world(), seed).pages()
    written.corpus.write_text("".join(json.dumps(page) + "\n" for page in pages), encoding="utf-8")
    written.ontology.write_text(demo_file("ontology.yaml"), encoding="utf-8")
    return written
