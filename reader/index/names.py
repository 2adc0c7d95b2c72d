"""The merge's work on names: how often each occurs, how it is usually spelled, and its number."""

import numpy as np
import polars as pl

from ontology.arrays import changes
from ontology.notes import DOCUMENT_SHIFT
from reader.index.arrays import count_in_runs, looked_up, rank_hashes, tally
from reader.index.casing import resolved_forms
from reader.index.plan import Merge

COUNTS = ["mentions", "phrases", "plurals", "documents", "fields", "titles"]
# "A and B" is one thing if it holds this share of the occurrences of A or of B.
BOUND_SHARE = 0.3
# A name is a fragment if one longer name holds this share of its occurrences.
FRAGMENT_SHARE = 0.9
LEAST_NESTINGS = 3


def offer_names(merge: Merge, shard: int, places: pl.Series, fields: pl.DataFrame) -> None:
    """Count the shard's names in the passages that stay."""
    folder, stays = merge.shards[shard], places.is_not_null().to_numpy()

    def notes(table: str, *columns: str) -> pl.DataFrame:
        rows = folder.read_table(table, [*columns, "passage"])
        return rows.filter(stays.take(rows["passage"]))

    keys = merge.take_up("keys", shard)
    forms = resolved_forms(merge, shard, keys.height)
    mentions, nestings = notes("mentions", "name", "phrase", "plural"), notes("nestings", "name", "outer")
    documents = folder.read_table("documents", ["subject", "qualifier"])
    documents = documents.filter(merge.document_numbers(shard).is_not_null())
    aliases = notes("aliases", "name", "alias")
    uses = [mentions["name"], fields["name"], *documents, aliases["name"], aliases["alias"]]
    forms = forms.with_columns(uses=tally(pl.concat(uses).drop_nulls(), forms.height))
    mentions = looked_up(mentions, name=forms["key"])
    occurrences = _occurrences(mentions, places)
    counted = {
        "mentions": mentions["name"],
        "phrases": mentions["name"].filter(mentions["phrase"]),
        "plurals": mentions["name"].filter(mentions["plural"]),
        "documents": occurrences["name"],
        "fields": forms["key"].gather(fields["name"].filter(fields["in_markup"])),
        "titles": forms["key"].gather(documents["subject"].drop_nulls()),
    }
    names = keys.with_row_index("row").with_columns(
        **{column: tally(rows, keys.height) for column, rows in counted.items()},
        uses=tally(forms["key"], keys.height, forms["uses"]),
        shard=pl.lit(shard, pl.UInt32),
    )
    hashes = keys["hash"].gather(forms["key"])
    respelled = forms.select("spelling", "uses", hash=hashes).drop_nulls().filter(pl.col.uses > 0)
    nestings = looked_up(nestings, name=hashes, outer=hashes).select("outer", hash="name")
    merge.to_partitions.send_by_hash("names", shard, names.filter(pl.col.uses > 0))
    merge.to_partitions.send_by_hash("spellings", shard, respelled)
    merge.to_partitions.send_by_hash("nestings", shard, nestings)
    merge.set_aside("forms", shard, forms.select("key"))
    merge.set_aside("occurrences", shard, occurrences)


def count_names(merge: Merge, partition: int) -> int:
    """Add up a partition's names, tell the shards their ranks in it, and return how many there are."""
    rows = merge.to_partitions.receive("names", partition)
    ranks, examples = rank_hashes(rows["hash"])
    sums = {count: tally(ranks, len(examples), rows[count]) for count in [*COUNTS, "uses"]}
    names = rows.select("hash", "key")[examples].with_columns(**sums)
    replies = rows.select("row", rank=ranks, partition=pl.lit(partition, pl.UInt32))
    merge.to_shards.send("ranks", partition, replies, rows["shard"])
    nestings = merge.to_partitions.receive("nestings", partition).group_by("hash", "outer").len()
    nestings = nestings.filter(pl.col.len >= LEAST_NESTINGS)
    inner = names[names["hash"].search_sorted(nestings["hash"])]
    shares = nestings.with_columns(share=pl.col.len / (inner["phrases"] + inner["fields"]))
    bound = shares.filter(pl.col.share >= BOUND_SHARE).select(hash="outer")
    merge.among_partitions.send_by_hash("bound", partition, bound)
    fragments = shares.filter(pl.col.share >= FRAGMENT_SHARE)["hash"]
    spellings = _usual_spellings(names, merge.to_partitions.receive("spellings", partition))
    names = names.with_columns(spelling=spellings, fragment=pl.col.hash.is_in(fragments.implode()))
    merge.set_aside("names", partition, names)
    return names.height


def publish_names(merge: Merge, partition: int) -> None:
    bound = merge.among_partitions.receive("bound", partition)["hash"]
    stands_alone = pl.col.hash.is_in(bound.implode()) | (pl.col.fields > pl.col.mentions)
    two_things = pl.col.key.str.contains(" and ", literal=True) & ~stands_alone
    names = merge.take_up("names", partition).with_row_index("name")
    names = names.with_columns(
        proper=pl.col.key.str.contains(r"\p{Lu}"),
        whole=(pl.col.titles > 0) | ~(two_things | pl.col.fragment),
    )
    merge.publish("names", partition, names.select("name", "key", "spelling", "proper", *COUNTS, "whole"))


def name_numbers(merge: Merge, shard: int, first_numbers: list[int]) -> tuple[pl.Series, pl.Series]:
    """The index's number for each of the shard's keys, and for each of its forms, where they are in use."""
    ranks, keys = merge.to_shards.receive("ranks", shard), merge.take_up("forms", shard)["key"]
    numbers = np.zeros(keys.to_numpy().max(initial=0) + 1, np.uint32)
    numbers[ranks["row"]] = (
        np.array(first_numbers, np.uint32).take(ranks["partition"]) + ranks["rank"].to_numpy()
    )
    return pl.Series(numbers), pl.Series(numbers.take(keys))


def _occurrences(mentions: pl.DataFrame, places: pl.Series) -> pl.DataFrame:
    """For each name and document, how many sentences mention it, and the first of them."""
    packed = mentions["name"].to_numpy().astype(np.uint64) << 32 | mentions["passage"].to_numpy()
    packed.sort()
    names = (packed >> 32).astype(np.uint32)
    found = places.fill_null(0).to_numpy().take(packed.astype(np.uint32))
    starts = np.flatnonzero(changes(names, found >> DOCUMENT_SHIFT))
    counts = count_in_runs(changes(packed), starts)
    return pl.DataFrame({"name": names.take(starts), "count": counts, "place": found.take(starts)})


def _usual_spellings(names: pl.DataFrame, respelled: pl.DataFrame) -> pl.Series:
    """Null where no spelling is commoner than the key. `respelled` counts those that differ from it."""
    respelled = respelled.with_columns(
        name=names["hash"].to_numpy().searchsorted(respelled["hash"].to_numpy())
    )
    as_key = names["uses"] - tally(respelled["name"], names.height, respelled["uses"])
    rivals = respelled.group_by("name", "spelling").agg(pl.col.uses.sum())
    rivals = rivals.filter(pl.col.uses > as_key.gather(rivals["name"]))
    best = rivals.sort("name", -pl.col.uses.cast(pl.Int64), "spelling").filter(
        pl.col.name.is_first_distinct()
    )
    return pl.repeat(None, names.height, dtype=pl.String, eager=True).scatter(best["name"], best["spelling"])
