"""Train reader/text/tagger.npz on what spaCy's en_core_web_sm says of the benchmark corpus.

python bench/train_tagger.py [SHARED] [CACHE.parquet]

The teacher is the slow part, so its tags are kept in the cache. The treebank is never read here.
"""

import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import polars as pl
from fastwarc.warc import ArchiveIterator, WarcRecordType
from selectolax.lexbor import LexborHTMLParser

from reader.text.network import MODEL_FILE
from reader.text.spacy_tagger import READINGS, SpacyTagger, align
from reader.text.tokens import tokenise
from reader.text.training import train

ARTICLE_PARAGRAPHS = 36_000
SPOKEN_PARAGRAPHS = 5_000
EPOCHS = 8
SPOKEN = re.compile(r"\b(?:you|your|my|me|I'm|I've|don't|didn't|can't)\b")


def web_paragraphs(archive: Path) -> Iterator[str]:
    with archive.open("rb") as stream:
        for record in ArchiveIterator(stream, record_types=WarcRecordType.response):
            page = LexborHTMLParser(record.reader.read().decode(errors="replace"))
            page.strip_tags(["script", "style"])
            for node in page.css("p, li, h1, h2, h3, blockquote, dd"):
                if node.tag == "p" or len(node.css("p, li")) <= (node.tag == "li"):
                    yield " ".join(node.text().split())


def article_paragraphs(folder: Path) -> Iterator[str]:
    for path in sorted(folder.glob("*.jsonl.zst")):
        for text in pl.read_ndjson(path)["text"]:
            yield from text.split("\n")


def choose_text(corpus: Path) -> tuple[list[str], list[str]]:
    """Formal paragraphs from articles; informal ones from web pages and from the articles' quotations."""
    chance = random.Random(0)
    articles = [text for text in article_paragraphs(corpus / "text") if 20 < len(text) < 3000]
    formal = [text for text in articles if chance.random() < 0.1]
    chance.shuffle(formal)
    spoken = [text for text in articles if len(text) < 500 and SPOKEN.search(text)]
    web = [text for text in web_paragraphs(corpus / "web/many-sites.warc.gz") if 20 < len(text) < 3000]
    return formal[:ARTICLE_PARAGRAPHS], list(dict.fromkeys(web)) + spoken[:SPOKEN_PARAGRAPHS]


def teach(paragraphs: list[str], cache: Path) -> pl.DataFrame:
    wanted = pl.DataFrame({"text": paragraphs})
    known = pl.read_parquet(cache) if cache.exists() else READINGS.to_frame()
    missing = wanted.join(known, on="text", how="anti", maintain_order="left")["text"]
    if len(missing):
        known = pl.concat([known, SpacyTagger("en_core_web_sm").read(missing)]).unique("text", keep="first")
        known.write_parquet(cache)
    return wanted.join(known, on="text", maintain_order="left")


def recased(readings: pl.DataFrame, text: pl.Expr) -> pl.DataFrame:
    """Copies in another case that keep the teacher's tags."""
    return readings.filter(text.str.len_chars() == pl.col("text").str.len_chars()).with_columns(text)


def main(shared: Path = Path("../shared"), cache: Path = Path("runs/teacher.parquet")) -> None:
    formal, informal = (teach(paragraphs, cache) for paragraphs in choose_text(shared / "corpus"))
    text = pl.col("text")
    readings = pl.concat(
        [
            formal,
            informal,
            recased(informal.gather_every(3), text.str.to_lowercase()),
            recased(informal.gather_every(40), text.str.to_uppercase()),
        ]
    )
    tokens, _ = tokenise(readings["text"])
    print(f"{len(tokens.word):,} tokens")
    tagger = train(tokens, align(tokens, readings), EPOCHS, lambda epoch, right: print(epoch, f"{right:.2%}"))
    tagger.save(MODEL_FILE)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
