"""From shards to the index's tables, in rounds of tasks that each see one shard or one partition.

Numbers follow the order of content hashes, so the tables do not depend on how documents fell into shards.
"""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate

from reader.index import casing, contexts, documents, names, repeats
from reader.index.plan import Merge
from reader.index.workers import Workers


def merge_shards(merge: Merge, workers: Workers) -> dict[str, list[int]]:
    """Write the tables. For each that counts rows, returns the number of every part's first row."""
    shards, partitions = range(len(merge.shards)), range(merge.partitions)
    workers.map("Finding repeats", partial(_offer_evidence, merge), shards)
    workers.map("Dropping repeats", partial(_weigh_evidence, merge), partitions)
    workers.map("Counting names", partial(_offer_names, merge), shards)
    first_names = _firsts(workers.map("Numbering names", partial(names.count_names, merge), partitions))
    workers.map("Sorting notes", partial(_offer_notes, merge, first_names), shards)
    sizes = workers.map("Writing tables", partial(_publish, merge), partitions)
    return {"names": first_names} | {table: _firsts([part[table] for part in sizes]) for table in sizes[0]}


def _firsts(sizes: Sequence[int]) -> list[int]:
    return list(accumulate(sizes[:-1], initial=0))


def _offer_evidence(merge: Merge, shard: int) -> None:
    repeats.offer_passages(merge, shard)
    casing.offer_case_evidence(merge, shard)


def _weigh_evidence(merge: Merge, partition: int) -> None:
    repeats.find_repeats(merge, partition)
    casing.weigh_case_evidence(merge, partition)


def _offer_names(merge: Merge, shard: int) -> None:
    places, fields = repeats.drop_repeats(merge, shard)
    merge.publish("places", shard, places.to_frame("place"))
    merge.set_aside("fields", shard, fields)
    names.offer_names(merge, shard, places, fields)


def _offer_notes(merge: Merge, first_names: list[int], shard: int) -> None:
    key_names, form_names = names.name_numbers(merge, shard, first_names)
    places = (merge.tables / "places").read_table(str(shard))["place"]
    documents.offer_documents(merge, shard, key_names, form_names, places)
    contexts.offer_name_contexts(merge, shard, form_names, places)


def _publish(merge: Merge, partition: int) -> dict[str, int]:
    names.publish_names(merge, partition)
    return {
        "context_texts": contexts.count_contexts(merge, partition, contexts.OF_NAMES),
        "slots": documents.publish_documents(merge, partition),
    }
