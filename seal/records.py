"""The links in markup: between two fields of a record, and from a page's subject to a labelled field."""

from collections.abc import Collection

import polars as pl

from ontology.arrays import number
from ontology.links import Links
from ontology.names import Names
from ontology.notes import DOCUMENT_OF_PLACE, Notes
from ontology.spilling import spilled
from ontology.values import TEXT
from seal.wording import HEADING_UNLESS_HEADER, PARTS, WORDING, form, wrapper_parts

MOST_FIELDS_IN_RECORD = 30  # a longer record is a list, and its pairs would grow with the square

_SLOT = ["kind", "left", "right", "header", "heading"]
_LINK = ["first", "second", "place"]


def record_links(index: Notes, names: Names, value_types: Collection[str]) -> Links:
    """Their forms are the index's names, and then the values."""
    documents = index.table("documents").select("document", "url", "subject").collect()
    fields, forms = _fields(index, names, value_types)
    fields = fields.with_columns(document=DOCUMENT_OF_PLACE)
    slot, examples = number(fields.select(*_SLOT, "document").hash_rows().to_numpy())
    slots = fields[examples].join(documents, on="document", maintain_order="left")
    fields = fields.select("name", "place", "order", slot=slot)
    tables = [_in_records(fields, slots, len(names)), _of_subjects(fields, slots), _qualified(index, names)]
    rows, offset = [], 0
    for links, paths in tables:
        rows.append(links.select(*_LINK, pl.col("path") + offset).cast({pl.Int64: pl.UInt32}))
        offset += paths.height
    paths = pl.concat(
        paths.select(*PARTS, "label", other_label=pl.when(pl.col("form_second") != "").then("header"))
        for _, paths in tables
    )
    shape = pl.concat_str("form", "form_second", "header", "header_second", separator="\t")
    named = pl.concat_str(pl.col("header", "header_second").str.to_lowercase(), separator="\t")
    is_named = (pl.col("label") != "") & (pl.col("header") != "")
    core = pl.when(is_named).then(named).when(page="").then(shape + pl.col("heading")).otherwise(shape)
    return Links(pl.concat(rows), forms, spilled(paths.with_columns(core=core)), WORDING)


def _fields(index: Notes, names: Names, value_types: Collection[str]) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each field's `name` (a row of the forms), `place`, `order` in its record and slot; and the forms."""
    slots = index.table("slots").filter(pl.col("kind") != "run")
    named = index.table("fields").join(slots, on="slot", maintain_order="left")
    fields = named.select("name", "place", *_SLOT, order=pl.col("slot").cast(pl.Int64)).collect()
    forms = names.keys.to_frame("key").with_columns(is_value=False)
    if not value_types:
        return fields, forms
    cells = index.table("cells").filter(pl.col("is_value") | (TEXT in value_types)).collect()
    value, examples = number(cells.select("key", "is_value").hash_rows().to_numpy())
    values = cells.select("place", *_SLOT, name=value + len(names), order=pl.lit(2**32, pl.Int64))
    return (
        pl.concat([fields, values.cast({"name": pl.UInt32})], how="diagonal"),
        pl.concat([forms, cells[examples].select("key", is_value=True)]),
    )


def _in_records(fields: pl.DataFrame, slots: pl.DataFrame, names: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each two fields of a record. Their path holds on one page, and their core on all."""
    fields = fields.filter(pl.len().over("place").is_between(2, MOST_FIELDS_IN_RECORD))
    joined = fields.filter(pl.col("name") < names).join(fields, on="place", maintain_order="left_right")
    joined = joined.filter(pl.col("order") < pl.col("order_right"), pl.col("name") != pl.col("name_right"))
    path, examples = number(joined.select("slot", "slot_right").hash_rows().to_numpy())
    first, second = (slots[joined[side].gather(examples)] for side in ("slot", "slot_right"))
    paths = first.with_columns(
        second.select(form_second=form(pl.col("left"), "_2", pl.col("right")), label="header")
    )
    parts = wrapper_parts(
        form=form(pl.col("left"), "_1", pl.col("right")),
        header="header",
        form_second="form_second",
        header_second="label",
        heading="heading",
        page="url",
    )
    # Within one cell, the header says nothing of how its two names are related.
    in_one_cell = pl.col("header") == pl.col("label")
    paths = paths.with_columns(
        pl.when(in_one_cell).then(pl.lit("")).otherwise(name).alias(name) for name in ("header", "label")
    )
    return joined.select("place", first="name", second="name_right", path=path), paths.with_columns(parts)


def _of_subjects(fields: pl.DataFrame, slots: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    parts = wrapper_parts(
        form=form("[_1] " + pl.col("left"), "_2", pl.col("right")),
        header="header",
        heading=HEADING_UNLESS_HEADER,
    )
    links = fields.select("place", first=slots["subject"].gather(fields["slot"]), second="name", path="slot")
    # A column's header names its cells, which need not be about the page's subject.
    label = pl.when(kind="row").then("header").otherwise(pl.lit(""))
    return links.drop_nulls(), slots.with_columns(*parts, label=label)


def _qualified(index: Notes, names: Names) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Titles such as "Paris, Texas", and links to them."""
    titles = index.table("documents").select("place", first="subject", second="qualifier", path=0).collect()
    links = index.table("aliases").filter(pl.col("pattern") == "link").collect()
    qualifier = names.keys.gather(links["alias"]).str.extract(r", ([^,]+)$")
    links = links.select("place", first="name", second=names.numbers(qualifier).cast(pl.UInt32), path=1)
    paths = pl.DataFrame({"form": ["<title>_1, _2</title>", '<a title="…, _2">_1</a>'], "label": ""})
    rows = pl.concat([titles, links]).drop_nulls().cast({"path": pl.Int64})
    return rows, paths.with_columns(wrapper_parts(form="form"))
