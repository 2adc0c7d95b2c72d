"""The merge's work on names: which reading a form has, how often a name occurs, and its number."""

import numpy as np
import polars as pl

from reader.index.plan import PLACES_PER_DOCUMENT, Merge, looked_up

COUNTS = ["mentions", "phrases", "plurals", "documents", "fields", "titles"]
# "A and B" is one thing if it holds this share of the occurrences of A or of B.
BOUND_SHARE = 0.3
# A name is a fragment if one longer name holds this share of its occurrences.
FRAGMENT_SHARE = 0.9
LEAST_NESTINGS = 3


def offer_case_evidence(merge: Merge, shard: int) -> None:
    """Count the mid-sentence mentions of each key, and ask for those of both readings of doubtful forms."""
    folder = merge.shards[shard]
    forms = folder.read_table("forms", ["hash", "common_hash", "case_known"]).with_row_index("form")
    documents = merge.document_numbers(shard).gather(folder.read_table("passages", ["document"])["document"])
    mentions = folder.read_table("mentions", ["name", "passage"])
    counted = mentions["name"].filter(documents.is_not_null().gather(mentions["passage"]))
    evidence = forms.with_columns(count=_tally(counted, forms.height)).filter("case_known", pl.col.count > 0)
    doubtful = forms.drop_nulls("common_hash").with_columns(shard=pl.lit(shard, pl.UInt32))
    questions = pl.concat(
        doubtful.select("shard", "form", hash=reading, sign=pl.lit(sign, pl.Int8))
        for reading, sign in (("common_hash", 1), ("hash", -1))
    )
    merge.to_partitions.send_by_hash("case-evidence", shard, evidence.select("hash", "count"))
    merge.to_partitions.send_by_hash("case-questions", shard, questions)


def answer_case_questions(merge: Merge, partition: int) -> None:
    questions = merge.to_partitions.receive("case-questions", partition)
    evidence = merge.to_partitions.receive("case-evidence", partition).join(questions, on="hash", how="semi")
    answers = questions.join(evidence.group_by("hash").sum(), on="hash")
    votes = answers.select("form", votes=pl.col.count.cast(pl.Int64) * pl.col.sign)
    merge.to_shards.send("case-answers", partition, votes, answers["shard"])


def offer_names(merge: Merge, shard: int, places: pl.Series, fields: pl.DataFrame) -> None:
    folder = merge.shards[shard]
    forms = _resolved_forms(merge, shard)
    hashes, first_form, local = np.unique(forms["hash"].to_numpy(), return_index=True, return_inverse=True)
    name_of_form, size = pl.Series(local, dtype=pl.UInt32), len(hashes)
    mentions = folder.read_table("mentions")
    mentions = mentions.filter(places.is_not_null().gather(mentions["passage"]))
    documents = folder.read_table("documents", ["subject", "qualifier"])
    documents = documents.filter(merge.document_numbers(shard).is_not_null())
    aliases = looked_up(
        folder.read_table("aliases", ["name", "alias", "passage"]), passage=places
    ).drop_nulls()
    noted = looked_up(folder.read_table("hearst", ["name", "passage"]), passage=places).drop_nulls()
    uses = [mentions["name"], fields["name"], *documents, aliases["name"], aliases["alias"], noted["name"]]
    forms = forms.with_columns(name=name_of_form, uses=_tally(pl.concat(uses), forms.height))
    mentions = looked_up(mentions, name=name_of_form)
    occurrences = _occurrences(mentions, places)
    names = (
        pl.DataFrame(
            {
                "hash": hashes,
                "key": forms["key"].gather(first_form),
                "mentions": _tally(mentions["name"], size),
                "phrases": _tally(mentions["name"].filter(mentions["phrase"]), size),
                "plurals": _tally(mentions["name"].filter(mentions["plural"]), size),
                "propers": _tally(mentions["name"].filter(mentions["proper"]), size),
                "documents": _tally(occurrences["name"], size),
                "fields": _tally(name_of_form.gather(fields["name"]), size),
                "titles": _tally(name_of_form.gather(documents["subject"]), size),
                "uses": np.bincount(local, forms["uses"].to_numpy(), size).astype(np.uint32),
            }
        )
        .with_row_index("local")
        .with_columns(shard=pl.lit(shard, pl.UInt32))
    )
    respelled = forms.filter(pl.col.spelling != pl.col.key, pl.col.uses > 0).select(
        "hash", "spelling", "uses"
    )
    nestings = looked_up(
        folder.read_table("nestings"), passage=places, name=forms["hash"], outer=forms["hash"]
    )
    merge.to_partitions.send_by_hash("names", shard, names.filter(pl.col.uses > 0))
    merge.to_partitions.send_by_hash("spellings", shard, respelled)
    merge.to_partitions.send_by_hash("nestings", shard, nestings.drop_nulls().select("outer", hash="name"))
    merge.set_aside("forms", shard, forms.select("name"))
    merge.set_aside("occurrences", shard, looked_up(occurrences, name=pl.Series(first_form, dtype=pl.UInt32)))


def _occurrences(mentions: pl.DataFrame, places: pl.Series) -> pl.DataFrame:
    """For each name and document, how many sentences mention it, and the first of them."""
    packed = np.sort(mentions["name"].to_numpy().astype(np.uint64) << 32 | mentions["passage"].to_numpy())
    packed = packed[_run_starts(packed)]
    names, found = (packed >> 32).astype(np.uint32), places.fill_null(0).to_numpy()[packed.astype(np.uint32)]
    starts = np.flatnonzero(_run_starts(names) | _run_starts(found // PLACES_PER_DOCUMENT))
    counts = np.diff(starts, append=len(names)).astype(np.uint32)
    return pl.DataFrame({"name": names[starts], "count": counts, "place": found[starts]})


def _run_starts(values: np.ndarray) -> np.ndarray:
    starts = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=starts[1:])
    return starts


def count_names(merge: Merge, partition: int) -> int:
    """Add up a partition's names, tell the shards their ranks in it, and return how many there are."""
    rows = merge.to_partitions.receive("names", partition)
    hashes, first_row, ranks = np.unique(rows["hash"].to_numpy(), return_index=True, return_inverse=True)
    sums = {
        count: np.bincount(ranks, rows[count].to_numpy()).astype(np.uint32)
        for count in [*COUNTS, "propers", "uses"]
    }
    names = pl.DataFrame({"hash": hashes, "key": rows["key"].gather(first_row), **sums})
    replies = rows.select("local", rank=ranks.astype(np.uint32), partition=pl.lit(partition, pl.UInt32))
    merge.to_shards.send("ranks", partition, replies, rows["shard"])
    nestings = merge.to_partitions.receive("nestings", partition).group_by("hash", "outer").len()
    shares = (
        nestings.filter(pl.col.len >= LEAST_NESTINGS)
        .join(names, on="hash")
        .select("hash", "outer", share=pl.col.len / (pl.col.phrases + pl.col.fields))
    )
    bound = shares.filter(pl.col.share >= BOUND_SHARE).select(hash="outer")
    merge.among_partitions.send_by_hash("bound", partition, bound)
    fragments = shares.filter(pl.col.share >= FRAGMENT_SHARE)["hash"]
    names = _with_usual_spelling(names, merge.to_partitions.receive("spellings", partition))
    merge.set_aside("names", partition, names.with_columns(fragment=pl.col.hash.is_in(fragments.implode())))
    return names.height


def publish_names(merge: Merge, partition: int, first_number: int) -> None:
    bound = merge.among_partitions.receive("bound", partition)["hash"]
    proper = pl.col.key != pl.col.key.str.to_lowercase()
    stands_alone = pl.col.hash.is_in(bound.implode()) | (pl.col.fields > pl.col.mentions)
    two_things = pl.col.key.str.contains(" and ", literal=True) & ~stands_alone
    names = merge.take_up("names", partition).with_row_index("name", first_number)
    whole = (pl.col.titles > 0) | ~(two_things | pl.col.fragment)
    merge.publish(
        "names",
        partition,
        names.select("name", "key", "spelling", proper.alias("proper"), *COUNTS, whole=whole),
    )


def name_numbers(merge: Merge, shard: int, first_numbers: list[int]) -> pl.Series:
    """The index's number for the name of each of the shard's forms."""
    ranks = merge.to_shards.receive("ranks", shard)
    name_of_form = merge.take_up("forms", shard)["name"]
    numbers = pl.Series(first_numbers, dtype=pl.UInt32).gather(ranks["partition"]) + ranks["rank"]
    unknown = pl.repeat(None, len(name_of_form), dtype=pl.UInt32, eager=True)
    return unknown.scatter(ranks["local"], numbers).gather(name_of_form)


def _resolved_forms(merge: Merge, shard: int) -> pl.DataFrame:
    """A doubtful form takes its common reading only if that is the commoner one in mid-sentence."""
    forms = merge.shards[shard].read_table("forms")
    answers = merge.to_shards.receive("case-answers", shard)
    votes = np.bincount(answers["form"].to_numpy(), answers["votes"].to_numpy(), forms.height)
    is_common = pl.when(pl.Series(votes > 0))
    return forms.select(
        hash=is_common.then("common_hash").otherwise("hash"),
        key=is_common.then("common_key").otherwise("key"),
        spelling=is_common.then("common_key").otherwise("spelling"),
    )


def _with_usual_spelling(names: pl.DataFrame, respelled: pl.DataFrame) -> pl.DataFrame:
    """`respelled` counts the spellings that differ from the key; the key has the name's other uses."""
    rivals = (
        respelled.group_by("hash", "spelling")
        .sum()
        .sort("uses", "spelling", descending=[True, False])
        .group_by("hash")
        .agg(pl.col.spelling.first(), best=pl.col.uses.first(), all=pl.col.uses.sum())
    )
    usual = pl.when(pl.col.best > pl.col.uses - pl.col("all")).then("spelling").otherwise("key")
    joined = names.join(rivals, on="hash", how="left", maintain_order="left")
    return joined.select(*names.columns, spelling=usual)


def _tally(rows: pl.Series, size: int) -> np.ndarray:
    return np.bincount(rows.drop_nulls().to_numpy().astype(np.intp), minlength=size).astype(np.uint32)
