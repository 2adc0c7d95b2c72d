"""Small generated corpora, and a way to compare whole indexes."""

import json
import random

import polars as pl

from reader.index.store import TABLES

PLACES = ["Lisbon", "Porto", "Madrid", "Seville", "Lyon", "Turin", "Ghent", "Basel", "Graz", "Cork", "Turkey"]
THINGS = ["apples", "pears", "olives", "lemons", "onions", "turkeys"]
SENTENCES = [
    "The mayor of {0} spoke to {number} farmers.",
    "Cities such as {0}, {1} and {2} sold {number} boxes of {thing}.",
    "{0} lies {number} miles north of {1}.",
    "{Thing} were grown near {0} in {number}.",
    "The University of {0} (UO{initial}) has {number} students.",
    "Everyone agrees that travel is pleasant.",
]


def records(count, seed=0):
    chance = random.Random(seed)
    for number in range(count):
        sentences = []
        for sentence in chance.choices(SENTENCES, k=8):
            places, thing = chance.sample(PLACES, 3), chance.choice(THINGS)
            details = {"thing": thing, "Thing": thing.title(), "initial": places[0][0]}
            sentences.append(sentence.format(*places, number=chance.randrange(2, 2000), **details))
        record = {"url": f"https://example.org/{seed}/{number}", "title": chance.choice(PLACES)}
        if number % 3:
            yield record | {"text": " ".join(sentences)}
        else:
            items = "".join(f"<li>{place}</li>" for place in chance.sample(PLACES, 4))
            yield record | {"html": f"<p>{' '.join(sentences)}</p><h2>Places</h2><ul>{items}</ul>"}


def write_records(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def write_corpus(folder, files=4, documents=30):
    for file in range(files):
        write_records(folder / f"{file}.jsonl", records(documents, seed=file))
    return folder


def contents(index):
    tables = {name: index.table(name) for name in TABLES}
    keys, paths = tables.pop("link_forms").collect()["key"], tables.pop("link_paths").collect()["text"]
    ends = (pl.lit(keys).gather(pl.col(side)).alias(side) for side in ("first", "second"))
    tables["links"] = (
        tables["links"].collect().with_columns(*ends, path=pl.lit(paths).gather(pl.col.path)).lazy()
    )
    for name in "passages", "tokens", "links", "cells", "pages":  # These come shard by shard.
        tables[name] = tables[name].sort("place", maintain_order=True)
    return {"fingerprint": index.fingerprint} | {name: rows.collect().rows() for name, rows in tables.items()}


def holding(folder, text):
    """The files that have the text, packed or not."""

    def content(path):
        return str(pl.read_parquet(path).rows()).encode() if path.suffix == ".parquet" else path.read_bytes()

    return [path for path in folder.rglob("*") if path.is_file() and text.encode() in content(path)]
