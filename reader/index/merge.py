"""From shards to the index's tables, in rounds of tasks that each see one shard or one partition.

Numbers follow the order of content hashes, so the tables do not depend on how documents fell into shards.
"""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate

from reader.index import contexts, documents, names, repeats
from reader.index.plan import Merge
from reader.index.workers import Workers


def merge_shards(merge: Merge, workers: Workers) -> None:
    shards, partitions = range(len(merge.shards)), range(merge.partitions)
    workers.map("Finding repeats", partial(_offer_evidence, merge), shards)
    workers.map("Finding repeats", partial(_weigh_evidence, merge), partitions)
    workers.map("Counting names", partial(_offer_names, merge), shards)
    first_names = _firsts(workers.map("Counting names", partial(names.count_names, merge), partitions))
    workers.map("Counting contexts", partial(_offer_notes, merge, first_names), shards)
    sizes = workers.map("Counting contexts", partial(_count_notes, merge), partitions)
    firsts = [first_names, *map(_firsts, zip(*sizes, strict=True))]
    workers.map("Writing tables", partial(_publish, merge, firsts), partitions)


def _firsts(sizes: Sequence[int]) -> list[int]:
    return list(accumulate(sizes, initial=0))


def _offer_evidence(merge: Merge, shard: int) -> None:
    repeats.offer_passages(merge, shard)
    names.offer_case_evidence(merge, shard)


def _weigh_evidence(merge: Merge, partition: int) -> None:
    repeats.find_repeats(merge, partition)
    names.answer_case_questions(merge, partition)


def _offer_names(merge: Merge, shard: int) -> None:
    places, fields = repeats.drop_repeats(merge, shard)
    merge.publish("places", shard, places.to_frame("place"))
    merge.set_aside("fields", shard, fields)
    names.offer_names(merge, shard, places, fields)


def _offer_notes(merge: Merge, first_names: list[int], shard: int) -> None:
    numbers = names.name_numbers(merge, shard, first_names)
    places = (merge.tables / "places").read_table(str(shard))["place"]
    documents.offer_documents(merge, shard, numbers, places)
    for kind in contexts.CONTEXT_KINDS:
        contexts.offer_contexts(merge, shard, kind, numbers, places)


def _count_notes(merge: Merge, partition: int) -> list[int]:
    slots = documents.gather_documents(merge, partition)
    return [slots, *(contexts.count_contexts(merge, partition, kind) for kind in contexts.CONTEXT_KINDS)]


def _publish(merge: Merge, firsts: list[list[int]], partition: int) -> None:
    first_name, first_slot, *first_contexts = (numbers[partition] for numbers in firsts)
    names.publish_names(merge, partition, first_name)
    documents.publish_slots(merge, partition, first_slot)
    for kind, first in zip(contexts.CONTEXT_KINDS, first_contexts, strict=True):
        contexts.publish_contexts(merge, partition, kind, first)
