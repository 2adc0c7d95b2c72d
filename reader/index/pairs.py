"""The contexts of pairs. Few runs ask for them, so they are worked out from the tokens when one does."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from cbl.notes import note_pairs
from ontology.arrays import rows_of
from ontology.hashing import hash_texts
from ontology.notes import DOCUMENT_SHIFT, Notes
from reader.index.checksums import finish
from reader.index.contexts import OF_PAIRS, count_contexts, in_hash_order, offer_contexts
from reader.index.folder import Folder
from reader.index.layout import GROUP_ROWS
from reader.index.plan import Merge
from reader.text.analysis import find_mentions
from reader.text.sentences import Sentences

_Notes = tuple[pl.DataFrame, pl.DataFrame]


def write_pairs(
    index: Notes,
    sentences: Callable[[Callable[[Sentences], _Notes]], Iterable[_Notes]],
    parts: int,
    tables: Folder,
) -> None:
    """Write `pairs` and `pair_texts` among the `tables`, in so many parts."""
    noter = _PairNoter(index)
    with TemporaryDirectory() as temporary:
        scratch, folders = replace(Folder.at(temporary), lasting=False), []
        for shard, (rows, texts) in enumerate(sentences(noter.notes)):
            folders.append(folder := scratch / str(shard))
            folder.write_table(OF_PAIRS.table, rows)
            folder.write_table(OF_PAIRS.texts, texts, group_rows=GROUP_ROWS["context_texts"])
        merge = Merge(folders, parts, len(noter.subjects), scratch, tables)
        for shard, folder in enumerate(folders):
            offer_contexts(merge, shard, OF_PAIRS, folder.read_table(OF_PAIRS.table))
        for partition in range(parts):
            count_contexts(merge, partition, OF_PAIRS)
    finish(tables / OF_PAIRS.table)
    finish(tables / OF_PAIRS.texts)


class _PairNoter:
    def __init__(self, index: Notes) -> None:
        names = index.table("names").select("key", "mentions").collect()  # in the order of their hashes
        self._hashes, self._mentions = hash_texts(names["key"]), np.append(names["mentions"], 0)
        self.subjects = index.table("documents").select("subject").collect().to_series()

    def notes(self, sentences: Sentences) -> _Notes:
        sentences = Sentences.joined([sentences, Sentences.full_stop()])
        words, tags = sentences.tokens()
        tokens, mentions, forms = find_mentions(words, tags)
        own, common = (rows_of(self._hashes, hash_texts(forms[key])) for key in ("key", "common_key"))
        name = np.where(self._mentions[common] > self._mentions[own], common, own)[mentions["name"]]
        document, passage = np.divmod(sentences.places.astype(np.int64), 2**DOCUMENT_SHIFT)
        subjects = pl.DataFrame({"subject": self.subjects.gather(document), "position": passage - 1})
        notes = note_pairs(
            words.vocabulary, tokens, mentions.with_columns(name=name).filter(name >= 0), subjects
        )
        rows, texts = in_hash_order(*notes, by="sentence")
        return rows.drop("sentence").with_columns(place=sentences.places[rows["sentence"]]), texts
