"""The merge's work on the tables that are kept in the order of their documents."""

import polars as pl

from reader.index.plan import PLACES_PER_DOCUMENT, Merge, looked_up

_DOCUMENT_OF_PLACE = (pl.col.place // PLACES_PER_DOCUMENT).cast(pl.UInt32)


def offer_documents(merge: Merge, shard: int, names: pl.Series, places: pl.Series) -> None:
    folder, numbers = merge.shards[shard], merge.document_numbers(shard)
    documents = looked_up(
        folder.read_table("documents", ["url", "title", "subject", "qualifier"]),
        subject=names,
        qualifier=names,
    ).with_columns(document=numbers, shard=pl.lit(shard, pl.UInt32))
    hearst = looked_up(folder.read_table("hearst"), name=names, passage=places)
    aliases = looked_up(folder.read_table("aliases"), name=names, alias=names, passage=places)
    fields = looked_up(merge.take_up("fields", shard), name=names)
    sizes = fields.group_by("slot").agg(size=pl.col.name.n_unique())
    slots = looked_up(folder.read_table("slots"), document=numbers).with_row_index("slot")
    on_places = {
        "hearst": hearst.rename({"passage": "place"}),
        "aliases": aliases.filter(pl.col.name != pl.col.alias).rename({"passage": "place"}),
        "fields": fields,
        "occurrences": looked_up(merge.take_up("occurrences", shard), name=names),
    }
    tables = {table: rows.with_columns(document=_DOCUMENT_OF_PLACE) for table, rows in on_places.items()}
    tables |= {"documents": documents, "slots": slots.join(sizes, on="slot", maintain_order="left")}
    for table, rows in tables.items():
        rows = rows.drop_nulls("document")
        partitions = rows["document"].cast(pl.UInt64) * merge.partitions // merge.documents
        merge.to_partitions.send(table, shard, rows, partitions)


def gather_documents(merge: Merge, partition: int) -> int:
    """Publish what needs no further numbers, and return how many slots the partition has."""

    def received(table: str) -> pl.DataFrame:
        return merge.to_partitions.receive(table, partition).sort("document", maintain_order=True)

    documents = received("documents").with_columns(
        place=pl.col.document.cast(pl.UInt64) * PLACES_PER_DOCUMENT
    )
    merge.publish(
        "documents", partition, documents.select("document", "url", "title", "subject", "qualifier", "place")
    )
    merge.publish("homes", partition, documents.select("shard"))
    merge.publish(
        "hearst", partition, received("hearst").select("name", "label", "pattern", "place", "document")
    )
    merge.publish("aliases", partition, received("aliases").select("name", "alias", "pattern", "place"))
    merge.publish(
        "occurrences", partition, received("occurrences").select("name", "document", "count", "place")
    )
    slots = received("slots")
    fields = merge.to_partitions.receive("fields", partition).sort("document", "slot", maintain_order=True)
    merge.set_aside("slots", partition, slots.drop("slot"))
    merge.set_aside(
        "numbered-fields",
        partition,
        fields.select(slot=pl.struct("document", "slot").rle_id(), name="name", place="place"),
    )
    return slots.height


def publish_slots(merge: Merge, partition: int, first_number: int) -> None:
    merge.publish("slots", partition, merge.take_up("slots", partition).with_row_index("slot", first_number))
    fields = merge.take_up("numbered-fields", partition)
    merge.publish("fields", partition, fields.with_columns(pl.col.slot + first_number))
