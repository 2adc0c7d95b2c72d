"""Reads test pages, and turns their notes into the tables that an index would hold."""

import polars as pl

from ontology.hashing import hash_texts
from seal.html.page import read_pages


def read(*html):
    return read_pages(pl.Series(html, dtype=pl.String))


def notes(pages):
    """One row a field, with its slot's columns and its record's text."""
    fields = pages.fields.with_columns(quote=pages.records["text"].gather(pages.fields["record"]))
    return fields.join(pages.slots.with_row_index("slot"), on="slot", maintain_order="left")


def slots(html, **wanted):
    """The texts of each slot of one page."""
    table = notes(read(html)).filter(True, **wanted)
    return table.group_by("slot", maintain_order=True).agg("text")["text"].to_list()


def listed(*items):
    return "<ul>" + "".join(f"<li>{item}</li>" for item in items) + "</ul>"


def table(header, *rows):
    head = "".join(f"<th>{cell}</th>" for cell in header)
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) for row in rows)
    return f"<table><tr>{head}</tr>{body}</table>"


def index_tables(*html):
    """names, fields, slots and documents, where each text is a name as written."""
    pages = read(*html)
    keys = pl.concat([pages.fields["text"], pages.titles]).unique()
    keys = keys.gather(hash_texts(keys).argsort())

    def numbers(texts):
        return texts.replace_strict(keys, range(len(keys)), return_dtype=pl.UInt32)

    names = pl.DataFrame({"key": keys}).with_columns(proper=pl.col("key").str.contains("^[A-Z]"), whole=True)
    page = pages.records["page"].gather(pages.fields["record"]).cast(pl.UInt64)
    fields = pages.fields.select(
        "slot", name=numbers(pages.fields["text"]), place=page * 2**32 + pl.col("record") + 1
    )
    documents = pl.DataFrame({"subject": numbers(pages.titles)}).with_row_index("document")
    documents = documents.with_columns(url=pl.format("page{}.html", "document"))
    return names, fields, pages.slots.rename({"page": "document"}).with_row_index("slot"), documents
