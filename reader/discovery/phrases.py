"""The links between names of known types, and the phrases that make them."""

import polars as pl

from ontology.links import Attachment, Reference
from ontology.notes import DOCUMENT_OF_PLACE, Notes
from ontology.values import DATE, KEY_FORMS, NUMBER, QUANTITY
from reader.text.stems import stems
from reader.text.words import LIGHT_WORDS

TYPES = ["domain", "range"]
PHRASE = ["core", *TYPES]
PAIR = ["subject", "object"]


def typed_links(index: Notes, types: pl.DataFrame) -> pl.DataFrame:
    """PHRASE, PAIR, `text`, `place`, `document` and `is_plain`. `types` has each name's `key` and `type`."""
    key = pl.col("key")
    forms = index.table("link_forms").with_row_index("form")
    value_type = pl.coalesce(
        pl.when(key.str.contains(KEY_FORMS[own])).then(pl.lit(own)) for own in (DATE, QUANTITY, NUMBER)
    )
    values = forms.filter("is_value").select("form", key, type=value_type).drop_nulls()
    named = pl.concat(
        forms.filter(~pl.col("is_value")).select("form", key=column).join(types.lazy(), on="key")
        for column in ("key", "common_key")
    ).unique("form", keep="first")
    named, values = (own.lazy() for own in pl.collect_all([named, values]))
    links = index.table("links").filter(pl.col("attachment") <= Attachment.SECOND)
    rows = (
        links.join(named.select(first="form", subject=key, domain="type"), on="first")
        .join(pl.concat([named, values]).select(second="form", object=key, range="type"), on="second")
        .join(index.table("link_paths").with_row_index("path"), on="path")
    )
    is_plain = (pl.col("attachment") == Attachment.ADJACENT) & (pl.col("reference") < Reference.CONTESTED)
    rows = rows.filter(pl.col("subject") != pl.col("object"))
    return rows.select(
        *PHRASE, *PAIR, "text", "place", document=DOCUMENT_OF_PLACE, is_plain=is_plain
    ).collect()


def label_of(core: str, text: str) -> str | None:
    """The words of a path that its core keeps. None if marks or light words are all that join its names."""
    words, kept = text.split(), core.split()
    if not all(word[0].isalpha() for word in kept):
        return None
    stemmed = zip(words, stems(pl.Series(words)), strict=True)
    label = [word for word, stem in stemmed if stem in kept or word in kept]
    if kept[-1] == "in" and label[-1:] != ["in"] and "on" in words:  # a date's core has "in" for both
        label.append("on")
    return " ".join(label) if set(label) - LIGHT_WORDS else None
