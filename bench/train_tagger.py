"""Train reader/text/tagger.npz on what spaCy's en_core_web_sm says of the benchmark corpus.

python bench/train_tagger.py [SHARED] [CACHE.parquet]

The teacher is the slow part, so its tags are kept in the cache. The treebank is never read here.
"""

import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from fastwarc.warc import ArchiveIterator, WarcRecordType
from selectolax.lexbor import LexborHTMLParser

from reader.text.arrays import after, before
from reader.text.network import MODEL_FILE
from reader.text.plurals import singular
from reader.text.spacy_tagger import READINGS, SpacyTagger, align
from reader.text.tags import TAGS, Tags, tagged
from reader.text.tokens import Tokens, tokenise
from reader.text.training import train
from reader.text.words import AUXILIARIES, UNCLASSIFYING

ARTICLE_PARAGRAPHS = 36_000
SPOKEN_PARAGRAPHS = 5_000
EPOCHS = 7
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


def correct_teacher(tokens: Tokens, tags: Tags) -> Tags:
    """spaCy takes some nouns for adjectives or adverbs ("mammal", "hydroxide"). Their plurals betray them."""
    counts = pl.DataFrame({"word": tokens.vocabulary, "count": np.bincount(tokens.word)})
    plurals = tokens.vocabulary.gather(tokens.word[tagged(tags, "NNS")]).alias("word").value_counts()
    plurals = plurals.filter(pl.col("word").str.contains(r"^[a-z]+s$"))
    plurals = plurals.with_columns(pl.col("word").map_elements(singular, pl.String))
    nouns = counts.join(plurals, on="word").filter(pl.col("count_right") > 0.08 * pl.col("count"))["word"]
    doubted = tagged(tags, "JJ") | (tagged(tags, "RB") & tokens.matching(r"^[a-z]{6,}[^dy]$"))
    modifies = tagged(tags, "NN NNS NNP NNPS JJ")
    modifies = after(modifies) | (after(tagged(tags, ", CC")) & after(tagged(tags, "JJ"), 2))
    predicate = before(tokens.among(AUXILIARIES) | tagged(tags, "RB RBR RBS CC VBZ VBD VBN VB"))
    wrong = doubted & tokens.among(set(nouns) - UNCLASSIFYING) & ~modifies & ~predicate
    return np.where(wrong, np.uint8(TAGS.index("NN")), tags)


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
    tags = correct_teacher(tokens, align(tokens, readings))
    tagger = train(tokens, tags, EPOCHS, lambda epoch, right: print(epoch, f"{right:.2%}"))
    tagger.save(MODEL_FILE)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
