"""The merge's work on the tables that are kept in the order of their documents."""

import polars as pl

from ontology.arrays import changes, stable_order
from ontology.notes import DOCUMENT_OF_PLACE, TITLE_OF_DOCUMENT
from reader.index.arrays import looked_up, tally
from reader.index.plan import Merge


def offer_documents(
    merge: Merge, shard: int, key_names: pl.Series, form_names: pl.Series, places: pl.Series
) -> None:
    folder, numbers = merge.shards[shard], merge.document_numbers(shard)
    documents = folder.read_table("documents", ["url", "title", "subject", "qualifier"])
    documents = looked_up(documents, subject=form_names, qualifier=form_names)
    hearst = looked_up(folder.read_table("hearst"), name=form_names, passage=places)
    aliases = looked_up(folder.read_table("aliases"), name=form_names, alias=form_names, passage=places)
    fields = looked_up(merge.take_up("fields", shard).drop("in_markup"), name=form_names)
    slots = looked_up(folder.read_table("slots"), document=numbers).with_row_index("slot")
    members = fields.select("slot", "name")[stable_order(fields["slot"], fields["name"])]
    sizes = tally(members["slot"], slots.height, changes(*(column.to_numpy() for column in members)))
    on_places = {
        "hearst": hearst.rename({"passage": "place"}),
        "aliases": aliases.filter(pl.col.name != pl.col.alias).rename({"passage": "place"}),
        "fields": fields,
        "occurrences": looked_up(merge.take_up("occurrences", shard), name=key_names),
    }
    tables = {table: rows.with_columns(document=DOCUMENT_OF_PLACE) for table, rows in on_places.items()}
    tables["documents"] = documents.with_columns(document=numbers, shard=pl.lit(shard, pl.UInt32))
    tables["slots"] = slots.with_columns(size=sizes).filter(pl.col.size > 0)
    for table, rows in tables.items():
        rows = rows.drop_nulls("document")
        partitions = rows["document"].cast(pl.UInt64) * merge.partitions // merge.documents
        merge.to_partitions.send(table, shard, rows, partitions)


def publish_documents(merge: Merge, partition: int) -> int:
    """Returns how many slots the partition has."""

    def received(table: str, *then_by: str | pl.Expr) -> pl.DataFrame:
        rows = merge.to_partitions.receive(table, partition)
        return rows[stable_order(*rows.select("document", *then_by))]

    documents, slots, fields = received("documents"), received("slots"), received("fields", "slot")
    slot_numbers = changes(fields["document"].to_numpy(), fields["slot"].to_numpy()).cumsum(dtype="u4") - 1
    occurrences = received("occurrences", pl.col.place - TITLE_OF_DOCUMENT, "name")
    tables = {
        "documents": documents.select(
            "document", "url", "title", "subject", "qualifier", place=TITLE_OF_DOCUMENT
        ),
        "homes": documents.select("shard"),
        "occurrences": occurrences.select("name", "document", "count", "place"),
        "hearst": received("hearst").select("name", "label", "pattern", "place", "document"),
        "aliases": received("aliases").select("name", "alias", "pattern", "place"),
        "slots": slots.drop("slot").with_row_index("slot"),
        "fields": fields.select(slot=slot_numbers, name="name", place="place"),
    }
    for table, rows in tables.items():
        merge.publish(table, partition, rows)
    return slots.height
