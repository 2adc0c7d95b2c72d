"""How often an index holds each seed and seed pattern."""

import polars as pl

from ontology.identity import turned
from ontology.model import Ontology
from reader.index.store import Index

OCCURRENCES = pl.col("mentions").cast(pl.Int64) + pl.col("fields")


def count_seeds(ontology: Ontology, index: Index) -> pl.DataFrame:
    """category, seed (as typed), key, name (null if absent), proper, mentions, fields and occurrences.

    The arguments of the relations' seeds count as seeds of their categories.
    """
    rows = [(category, seed) for category in ontology.categories for seed in ontology.members(category)]
    seeds = pl.DataFrame(rows, schema={"category": pl.String, "seed": pl.String}, orient="row")
    seeds = seeds.with_columns(key=pl.Series(index.find(seeds["seed"].to_list()), dtype=pl.String))
    names = index.table("names").select("key", "name", "proper", "mentions", "fields")
    found = names.filter(pl.col("key").is_in(seeds["key"].implode())).collect()
    return (
        seeds.join(found, on="key", how="left", maintain_order="left")
        .with_columns(pl.col("mentions", "fields").fill_null(0))
        .with_columns(occurrences=OCCURRENCES)
    )


def count_pairs(ontology: Ontology, index: Index, seeds: pl.DataFrame) -> pl.DataFrame:
    """relation, subject, object, and how often they stand together in text (mentions) and markup (fields)."""
    numbers = dict(seeds.select("seed", "name").rows())
    pairs = pl.DataFrame(
        [
            (name, subject, object, numbers[subject], numbers[object])
            for name, relation in ontology.relations.items()
            for subject, object in relation.seeds
        ],
        schema={
            **dict.fromkeys(("relation", "subject", "object"), pl.String),
            "first": pl.UInt32,
            "second": pl.UInt32,
        },
        orient="row",
    )
    ends = ["first", "second"]
    wanted = pl.concat([pairs["first"], pairs["second"]]).drop_nulls().unique().implode()
    starting = index.table("pairs").filter(pl.col("first").is_in(wanted)).select(*ends, "count").collect()
    in_text = starting.filter(pl.col("second").is_in(wanted))
    in_text = pl.concat([in_text, in_text.select(first="second", second="first", count="count")])

    fields = (
        index.table("fields").filter(pl.col("name").is_in(wanted)).select("place", "name").unique().collect()
    )
    # A page's subject is the unwritten first field of each of its records.
    subjects = index.table("documents").filter(pl.col("subject").is_in(wanted)).select("document", "subject")
    implied = fields.select("place", document=pl.Series(index.documents_of(fields["place"])))
    implied = implied.join(subjects.collect(), on="document").select("place", name="subject")
    fields = pl.concat([fields, implied]).unique()
    in_markup = fields.rename({"name": "first"}).join(fields.rename({"name": "second"}), on="place")
    for counts in (
        in_text.group_by(ends).agg(mentions=pl.col("count").sum()),
        in_markup.group_by(ends).agg(fields=pl.len()),
    ):
        pairs = pairs.join(counts, on=ends, how="left", maintain_order="left")
    return pairs.drop(ends).fill_null(0).with_columns(occurrences=OCCURRENCES)


def absent_patterns(ontology: Ontology, index: Index) -> list[str]:
    absent = []
    for table, predicates in (("context_texts", ontology.categories), ("pair_texts", ontology.relations)):
        if given := sorted({pattern for predicate in predicates.values() for pattern in predicate.patterns}):
            # The index calls the earlier name of a pair _1, whichever is the subject.
            patterns = pl.DataFrame({"text": given})
            patterns = patterns.with_columns(swapped=turned(pl.col("text")))
            wanted = pl.col("text").is_in(pl.concat(patterns.get_columns()).implode())
            noted = set(index.table(table).select("text").filter(wanted).collect()["text"])
            absent += [text for text, swapped in patterns.rows() if noted.isdisjoint((text, swapped))]
    return absent
