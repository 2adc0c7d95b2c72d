"""Measure the built-in tagger beside spaCy: accuracy on the English Web Treebank, and words a CPU second.

POLARS_MAX_THREADS=1 OMP_NUM_THREADS=1 python bench/tagger.py [SHARED]
"""

import gzip
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
import spacy
from spacy.tokens import Doc

from ontology.arrays import marked
from reader.text.analysis import analyse
from reader.text.arrays import encode
from reader.text.tagger import load_tagger
from reader.text.tags import TAGS
from reader.text.tokens import Tokens

# The twelve universal classes of Petrov, Das and McDonald, but with proper nouns apart: names depend on them.
CLASSES = {
    "noun": "NN NNS",
    "proper noun": "NNP NNPS",
    "verb": "VB VBD VBG VBN VBP VBZ MD",
    "adjective": "JJ JJR JJS",
    "adverb": "RB RBR RBS WRB",
    "pronoun": "PRP PRP$ WP WP$",
    "determiner": "DT PDT WDT EX",
    "adposition": "IN",
    "number": "CD",
    "conjunction": "CC",
    "particle": "RP TO POS",
    "punctuation": ". , : `` '' -LRB- -RRB- HYPH NFP $",
}
COARSE = {tag: name for name, tags in CLASSES.items() for tag in tags.split()}


def read_treebank(path: Path) -> tuple[list[list[str]], list[str]]:
    """The sentences' words, and every word's Penn tag."""
    sentences, tags = [], []
    for block in gzip.decompress(path.read_bytes()).decode().strip().split("\n\n"):
        rows = [row for line in block.split("\n") if (row := line.split("\t"))[0].isdigit()]
        sentences.append([row[1] for row in rows])
        tags += [row[4] for row in rows]
    return sentences, tags


def builtin_tags(sentences: list[list[str]]) -> list[str]:
    words = [word for sentence in sentences for word in sentence]
    word, vocabulary = encode(pa.array(words))
    opens = marked(len(words), np.cumsum([0, *map(len, sentences[:-1])]))
    offset = np.cumsum([0, *(len(word.encode()) for word in words[:-1])])
    tokens = Tokens(vocabulary, word, opens, pl.Series(["".join(words)]), offset)
    return [TAGS[tag] for tag in load_tagger("builtin").tag(tokens)]


def accuracy(found: list[str], gold: list[str]) -> str:
    coarse = np.mean([COARSE.get(a) == COARSE.get(b) for a, b in zip(found, gold, strict=True)])
    return f"coarse {coarse:.2%}, fine {np.mean(np.array(found) == np.array(gold)):.2%}"


def words_a_second(work: Callable[[pl.Series], object], paragraphs: pl.Series) -> float:
    work(paragraphs.head(20))  # Loading is not timed.
    started = time.process_time()
    work(paragraphs)
    return int(paragraphs.str.count_matches(r"\S+").sum()) / (time.process_time() - started)


def main(shared: Path) -> None:
    pipeline = spacy.load("en_core_web_sm", enable=["tok2vec", "tagger"])
    sentences, gold = read_treebank(shared / "bench/ewt-test.conllu.gz")
    documents = pipeline.pipe(Doc(pipeline.vocab, words) for words in sentences)
    print("spaCy   ", accuracy([token.tag_ for document in documents for token in document], gold))
    print("built-in", accuracy(builtin_tags(sentences), gold))

    articles = pl.read_ndjson(min(shared.glob("corpus/text/*.jsonl.zst")))
    paragraphs = articles["text"].str.split("\n").explode().drop_nulls()
    paragraphs = paragraphs.filter(paragraphs.str.count_matches(r"\S+").cum_sum() <= 1_500_000)
    theirs = words_a_second(lambda texts: list(pipeline.pipe(texts, batch_size=64)), paragraphs.head(1500))
    ours = words_a_second(lambda texts: analyse(texts, load_tagger("builtin")), paragraphs)
    print(f"spaCy, tagging only: {theirs:,.0f} words a CPU second")
    print(f"built-in, tokens to names: {ours:,.0f} words a CPU second ({ours / theirs:.0f} times)")


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "../shared"))
