"""Decides whether a capital that may be due to position ("Turkey" opening a sentence) marks a proper name.

The form takes its common reading only if, over the whole corpus, that one is commoner in mid-sentence.
"""

import numpy as np
import polars as pl

from ontology.hashing import hash_texts
from reader.index.arrays import rank_hashes, tally
from reader.index.plan import Merge


def offer_case_evidence(merge: Merge, shard: int) -> None:
    """Send each key's mentions in mid-sentence, and ask for the totals of doubtful forms' keys."""
    folder = merge.shards[shard]
    keys, forms = folder.read_table("keys"), folder.read_table("forms", ["case_known", "key", "common_key"])
    keys = keys.with_columns(hash=hash_texts(keys["key"]))
    merge.set_aside("keys", shard, keys)
    documents = folder.read_table("passages", ["document"])["document"]
    in_index = merge.document_numbers(shard).is_not_null().gather(documents).to_numpy()
    mentions = folder.read_table("mentions", ["name", "passage"])
    counts = tally(mentions["name"].filter(in_index.take(mentions["passage"])), forms.height)
    doubtful = forms.filter(pl.col.key != pl.col.common_key)
    evidence = (
        keys.select("hash")
        .with_row_index("key")
        .with_columns(
            count=tally(forms["key"], keys.height, counts * forms["case_known"].to_numpy()),
            asked=tally(pl.concat([doubtful["key"], doubtful["common_key"]]), keys.height) > 0,
            shard=pl.lit(shard, pl.UInt32),
        )
    )
    merge.to_partitions.send_by_hash("case", shard, evidence.filter(pl.col.asked | (pl.col.count > 0)))


def weigh_case_evidence(merge: Merge, partition: int) -> None:
    evidence = merge.to_partitions.receive("case", partition)
    ranks, examples = rank_hashes(evidence["hash"])
    totals = evidence.with_columns(count=tally(ranks, len(examples), evidence["count"]).take(ranks))
    answers = totals.filter("asked", pl.col.count > 0)
    merge.to_shards.send("case", partition, answers.select("key", "count"), answers["shard"])


def resolved_forms(merge: Merge, shard: int, keys: int) -> pl.DataFrame:
    """Each form's `key` (one of the shard's `keys` rows), and its `spelling` where that differs."""
    forms, answers = merge.shards[shard].read_table("forms"), merge.to_shards.receive("case", shard)
    totals: np.ndarray = tally(answers["key"], keys, answers["count"])
    is_common = pl.Series(
        totals.take(forms["common_key"].fill_null(forms["key"])) > totals.take(forms["key"])
    )
    return forms.select(
        key=pl.when(is_common).then("common_key").otherwise("key"),
        spelling=pl.when(~is_common).then("spelling"),
    )
