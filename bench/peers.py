"""How fast the tools that one would otherwise take do a part of indexing, or of annotating.

python bench/peers.py spacy|entities|soup FOLDER prints the folder's size (words or bytes) and the CPU
seconds that the peer would need for it, estimated from an even sample.
"""

import json
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import fsspec

TEXT_STEP = 200
HTML_STEP = 10


def lines_of(folder: Path) -> Iterator[bytes]:
    for path in sorted(folder.rglob("*.jsonl.zst")):
        with fsspec.open(path, compression="zstd") as file:
            yield from file.read().splitlines(keepends=True)


def spacy(folder: Path, components: tuple[str, ...] = ("tok2vec", "tagger")) -> tuple[int, float]:
    """en_core_web_sm, with nothing but its tagger, or some other components."""
    from spacy import load

    pipeline = load("en_core_web_sm", enable=components)

    def tag(texts: list[str]) -> None:
        for _ in pipeline.pipe((line for text in texts for line in text.splitlines() if line), batch_size=64):
            pass

    return _estimate(folder, "text", TEXT_STEP, lambda text: len(text.split()), tag)


def soup(folder: Path) -> tuple[int, float]:
    """BeautifulSoup with lxml, parsing each page and taking its text."""
    from bs4 import BeautifulSoup

    def read(pages: list[str]) -> None:
        for page in pages:
            BeautifulSoup(page, "lxml").get_text()

    return _estimate(folder, "html", HTML_STEP, lambda page: len(page.encode()), read)


def _estimate(
    folder: Path, field: str, step: int, size: Callable[[str], int], work: Callable[[list[str]], None]
) -> tuple[int, float]:
    total, sample = 0, []
    for number, line in enumerate(lines_of(folder)):
        document = json.loads(line)[field]
        total += size(document)
        if number % step == 0:
            sample.append(document)
    started = time.process_time()
    work(sample)
    return total, (time.process_time() - started) * total / sum(map(size, sample))


if __name__ == "__main__":
    peers = {"spacy": spacy, "entities": partial(spacy, components=("ner",)), "soup": soup}
    print(json.dumps(peers[sys.argv[1]](Path(sys.argv[2]))))
