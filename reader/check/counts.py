"""How often an index holds each seed and seed pattern."""

import polars as pl

from ontology.identity import turned
from ontology.model import Ontology
from reader.index.store import Index
from reader.sites.arguments import Argument
from reader.sites.pages import SitePages

OCCURRENCES = pl.col("mentions").cast(pl.Int64) + pl.col("fields")


def count_seeds(ontology: Ontology, index: Index) -> pl.DataFrame:
    """category, seed (as typed), key, name (null if absent), proper, mentions, fields and occurrences.

    The arguments of the relations' seeds count as seeds of their categories.
    """
    rows = [(category, seed) for category in ontology.categories for seed in ontology.members(category)]
    seeds = pl.DataFrame(rows, schema={"category": pl.String, "seed": pl.String}, orient="row")
    seeds = seeds.with_columns(key=pl.Series(index.find(seeds["seed"].to_list()), dtype=pl.String))
    names = index.table("names").select(
        "key", "name", "proper", "mentions", fields=pl.col("fields") + pl.col("titles")
    )
    found = names.filter(pl.col("key").is_in(seeds["key"].implode())).collect()
    return (
        seeds.join(found, on="key", how="left", maintain_order="left")
        .with_columns(pl.col("mentions", "fields").fill_null(0))
        .with_columns(occurrences=OCCURRENCES)
    )


def count_pairs(ontology: Ontology, index: Index, pairs: pl.DataFrame, links: pl.DataFrame) -> pl.DataFrame:
    """relation, subject, object, and how often they stand together in text (mentions) and markup (fields).

    `pairs` and `links` are those of seed_links.py.
    """
    seed, ends = ["relation", "subject", "object"], ["first", "second"]
    is_wanted = pl.col("key").is_in(pl.concat([pairs["first"], pairs["second"]]).implode())
    names = index.table("names").select("name", "key").filter(is_wanted).collect().lazy()
    fields = index.table("fields").join(names, on="name").select("place", "key").collect()
    if not pairs["second"].is_in(names.collect()["key"].implode()).all():
        fields = pl.concat([fields, index.table("cells").select("place", "key").filter(is_wanted).collect()])
    # A page's subject is the unwritten first field of each of its records.
    subjects = (
        index.table("documents").join(names, left_on="subject", right_on="name").select("document", "key")
    )
    implied = fields.select("place", document=pl.Series(index.documents_of(fields["place"])))
    implied = implied.join(subjects.collect(), on="document").select("place", "key")
    fields = pl.concat([fields, implied]).unique()
    in_markup = fields.rename({"key": "first"}).join(fields.rename({"key": "second"}), on="place")
    pairs = pairs.join(
        links.group_by(seed).agg(mentions=pl.col("place").n_unique()),
        on=seed,
        how="left",
        maintain_order="left",
    )
    pairs = pairs.join(
        in_markup.group_by(ends).agg(fields=pl.len()), on=ends, how="left", maintain_order="left"
    )
    pairs = pairs.fill_null(0).with_columns(occurrences=OCCURRENCES)
    on_pages = _on_own_pages(ontology, index, pairs.with_row_index("row").filter(occurrences=0))
    pairs = pairs.with_columns(pl.col("fields") + pl.row_index().is_in(on_pages))
    return pairs.drop(ends).with_columns(occurrences=OCCURRENCES)


def _on_own_pages(ontology: Ontology, index: Index, pairs: pl.DataFrame) -> list[int]:
    """The rows of the pairs whose object is somewhere on a page about their subject, for a site wrapper."""
    if pairs.is_empty():
        return []
    pages = SitePages(index)
    rows = pairs.join(pages.naming(pairs["subject"]), left_on="subject", right_on="name")
    texts, found = pages.texts(rows["place"]), []
    for row, relation, name, key, place in rows.select("row", "relation", "object", "second", "place").rows():
        _, argument = Argument.both(ontology, ontology.relations[relation])
        found += [row] * argument.is_on(texts[place], [key if argument.value_type else name])
    return found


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
