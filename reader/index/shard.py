"""The notes on one batch of documents, with row numbers that mean something only within the shard.

Passages are numbered sentences first, then markup records, then one title a document. A `name` is a row of
`forms`: a way of writing a name, which the merge resolves.
"""

import numpy as np
import polars as pl

from cbl.notes import note_contexts
from ontology.hashing import hash_texts
from reader.index.arrays import tally
from reader.index.contexts import in_hash_order
from reader.index.copies import signatures, text_signatures
from reader.index.forms import Forms
from reader.index.links import shard_links
from reader.index.markup import note_markup
from reader.index.prose import read_prose
from reader.index.titles import split_titles
from reader.syphon.notes import note_aliases, note_hearst
from reader.syphon.phrases import Phrases
from reader.text.analysis import analyse
from reader.text.tagger import Tagger
from reader.text.tags import TAGS
from seal.runs import note_runs

Tables = dict[str, pl.DataFrame]
_FAILURES = Exception, pl.exceptions.PanicException


def note_shard(batch: pl.DataFrame, tagger: Tagger) -> Tables:
    """The shard's tables. A document on which a note-taker fails is found by halving, and skipped."""
    try:
        return _notes(batch, tagger)
    except _FAILURES:
        errors = pl.Series(_errors(batch, tagger), dtype=pl.String)
    sound = pl.when(errors.is_null()).then(pl.col("title", "body")).fill_null("")
    tables = _notes(batch.with_columns(sound), tagger)
    reason = pl.when(errors.is_null()).then("skipped").otherwise(pl.lit("could not be analysed"))
    return tables | {"documents": tables["documents"].with_columns(skipped=reason, detail=errors)}


def _errors(batch: pl.DataFrame, tagger: Tagger) -> list[str | None]:
    try:
        _notes(batch, tagger)
        return [None] * batch.height
    except MemoryError:
        raise
    except _FAILURES as error:
        if batch.height == 1:
            return [repr(error)]
    middle = batch.height // 2
    return _errors(batch[:middle], tagger) + _errors(batch[middle:], tagger)


def _notes(batch: pl.DataFrame, tagger: Tagger) -> Tables:
    prose = read_prose(batch)
    text = analyse(prose.paragraphs["text"], tagger)
    forms = Forms(text.names)
    titled = split_titles(prose.documents["title"])
    documents = prose.documents.with_columns(
        subject=forms.add(titled["subject"]), qualifier=forms.add(titled["qualifier"])
    )
    sentences = text.sentences.select(
        "text",
        document=prose.paragraphs["document"].gather(text.sentences["paragraph"]),
        hash=hash_texts(text.sentences["text"]),
        tokens=tally(text.tokens["sentence"], text.sentences.height),
    )
    subjects = sentences.select(
        "document",
        subject=documents["subject"].gather(sentences["document"]),
        title=titled["subject"].gather(sentences["document"]),
        position=pl.int_range(pl.len(), dtype=pl.UInt32).over("document"),
    )
    phrases = Phrases(text)
    runs = note_runs(phrases.listed())
    markup = note_markup(prose.pages, runs, sentences, forms)
    contexts, context_texts = in_hash_order(
        *note_contexts(text.vocabulary, text.tokens, text.mentions), by="mention"
    )
    word_hashes = hash_texts(text.vocabulary).take(text.tokens["word"].to_numpy())
    word_documents = sentences["document"].to_numpy().repeat(sentences["tokens"].to_numpy())
    records = hash_texts(markup.records["text"]), markup.records["document"].to_numpy()
    passages = _passages(sentences, markup.records, documents)
    tables = {
        "passages": passages.drop("text"),
        "quotes": passages.select("text"),
        "vocabulary": text.vocabulary.to_frame("word"),
        "tokens": text.tokens.select(code=pl.col.word * len(TAGS) + pl.col.tag.to_physical()),
        **forms.tables(),
        "mentions": text.mentions.select(
            "name", "plural", passage="sentence", phrase=pl.col.role.is_in(["phrase", "joined"])
        ),
        "nestings": _nestings(text.mentions),
        "contexts": contexts,
        "context_texts": context_texts,
        "hearst": _on_passages(note_hearst(text, phrases, subjects)),
        "aliases": pl.concat([_on_passages(note_aliases(text)), markup.aliases], how="diagonal_relaxed"),
        "slots": markup.slots,
        "fields": markup.fields,
        "cells": markup.cells,
        # Which parts of a page matter shows only once a run has learned its site's template, so all is kept.
        "pages": batch.select(
            pl.col.fields.replace("", None), "is_html", markup=pl.when("is_html").then("body")
        ),
        "documents": documents.with_columns(
            has_fields=batch["fields"] != "",
            detail=pl.lit(None, pl.String),
            topic=pl.when(titled["subject"].is_not_null()).then(hash_texts(titled["subject"])),
            tokens=tally(sentences["document"], documents.height, sentences["tokens"]).astype(np.int64),
            text_signature=text_signatures(word_hashes, word_documents, documents.height),
            markup_signature=signatures(*records, documents.height),
        ),
    }
    return tables | shard_links(tables.__getitem__)


def _on_passages(notes: pl.DataFrame) -> pl.DataFrame:
    return notes.rename({"sentence": "passage"}).with_columns(pl.col("^pattern$").cast(pl.String))


def _passages(sentences: pl.DataFrame, records: pl.DataFrame, documents: pl.DataFrame) -> pl.DataFrame:
    titles = documents.select(text="title").with_row_index("document")
    passages = pl.concat([sentences, records, titles], how="diagonal")
    is_title = pl.int_range(pl.len()) >= pl.len() - titles.height
    number = pl.int_range(1, pl.len() + 1, dtype=pl.UInt32).over("document")
    return passages.with_columns(number=pl.when(is_title).then(0).otherwise(number))


def _nestings(mentions: pl.DataFrame) -> pl.DataFrame:
    """Each phrase that opens or closes a joined name: "Tobago" in "Trinidad and Tobago"."""
    joined = mentions.filter(pl.col.role == "joined").select("start", "end", outer="name")
    phrases = mentions.filter(pl.col.role == "phrase", "proper")
    nested = [phrases.join(joined, on=edge, maintain_order="left") for edge in ("start", "end")]
    return pl.concat(part.select("name", "outer", passage="sentence") for part in nested)
