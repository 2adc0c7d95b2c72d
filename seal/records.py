"""The links in markup: between two fields of a record, and from a page's subject to a labelled field."""

from collections.abc import Collection, Iterator
from itertools import chain

import polars as pl

from ontology.arrays import number
from ontology.links import Links
from ontology.names import Names
from ontology.notes import DOCUMENT_OF_PLACE, Notes
from ontology.spilling import Spool, spilled
from ontology.values import DATE, KEY_FORMS, TEXT
from seal.wording import HEADING_UNLESS_HEADER, PARTS, WORDING, form, wrapper_parts

MOST_FIELDS_IN_RECORD = 30  # a longer record is a list, and its pairs would grow with the square

_SLOT = ["kind", "left", "right", "header", "heading"]
_SLOT_PAIR = ["slot", "slot_right"]
_LINK = ["first", "second", "place"]
_AFTER_ALL_SLOTS = pl.lit(2**32, pl.Int64)  # in a record, the values come after the names


def record_links(index: Notes, names: Names, value_types: Collection[str]) -> Links:
    """Their forms are the index's names, and then the values."""
    cells, forms = _cells(index, names, value_types)
    rows, paths, first = Spool(), Spool(), 0
    for links, own in chain(_in_markup(index, cells, len(names)), [_qualified(index, names)]):
        rows.add(links.select(*_LINK, pl.col("path") + first).cast({pl.Int64: pl.UInt32}))
        paths.add(_with_cores(own))
        first += own.height
    return Links(rows.joined(), forms, paths.joined(), WORDING)


def _in_markup(
    index: Notes, cells: pl.DataFrame, name_count: int
) -> Iterator[tuple[pl.DataFrame, pl.DataFrame]]:
    """Links and their paths, for one range of documents after another."""
    parts = (index.parts(table, pl.LazyFrame.collect) for table in ("fields", "slots", "documents"))
    for named, slots, documents in zip(*parts, strict=True):
        named = named.join(slots.filter(pl.col("kind") != "run"), on="slot", maintain_order="left")
        # A field's `name` is a row of the forms, and its `order` is that in its record.
        named = named.select("name", "place", *_SLOT, "document", order=pl.col("slot").cast(pl.Int64))
        fields = pl.concat(
            [named, cells.filter(pl.col("document").is_in(documents["document"].implode()))], how="diagonal"
        )
        slot, examples = number(fields.select(*_SLOT, "document").hash_rows().to_numpy())
        slots = fields[examples].join(
            documents.select("document", "url", "subject"), on="document", maintain_order="left"
        )
        fields = fields.select("name", "place", "order", "is_amount", slot=slot)
        yield _in_records(fields, slots, name_count)
        yield _of_subjects(fields, slots)


def _with_cores(paths: pl.DataFrame) -> pl.DataFrame:
    """Paths share a `core` if they have the same two headers, or else the same markup."""
    paths = paths.select(*PARTS, "label", other_label=pl.when(pl.col("form_second") != "").then("header"))
    shape = pl.concat_str("form", "form_second", "header", "header_second", separator="\t")
    named = pl.concat_str(pl.col("header", "header_second").str.to_lowercase(), separator="\t")
    is_named = (pl.col("label") != "") & (pl.col("header") != "")
    core = pl.when(is_named).then(named).when(page="").then(shape + pl.col("heading")).otherwise(shape)
    return paths.with_columns(core=core)


def _cells(index: Notes, names: Names, value_types: Collection[str]) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The fields that hold the values which are wanted, and the forms."""
    forms = names.keys.to_frame("key").with_columns(is_value=False)
    if not value_types:
        return pl.DataFrame(schema={"document": pl.UInt32, "is_amount": pl.Boolean}), forms
    cells = index.table("cells").filter(pl.col("is_value") | (TEXT in value_types)).collect()
    value, examples = number(cells.select("key", "is_value").hash_rows().to_numpy())
    values = cells.select(
        "place",
        *_SLOT,
        document=DOCUMENT_OF_PLACE,
        name=value + len(names),
        order=_AFTER_ALL_SLOTS,
        is_amount=pl.col("is_value") & ~pl.col("key").str.contains(KEY_FORMS[DATE]),
    )
    return spilled(values.cast({"name": pl.UInt32})), pl.concat(
        [forms, cells[examples].select("key", is_value=True)]
    )


def _in_records(
    fields: pl.DataFrame, slots: pl.DataFrame, name_count: int
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each two fields of a record. Their path holds on one page, and their core on all."""
    fields = fields.filter(pl.len().over("place").is_between(2, MOST_FIELDS_IN_RECORD))
    joined = fields.filter(pl.col("name") < name_count).join(fields, on="place", maintain_order="left_right")
    joined = joined.filter(pl.col("order") < pl.col("order_right"), pl.col("name") != pl.col("name_right"))
    joined = joined.join(_grouping(joined), on=_SLOT_PAIR, how="anti", maintain_order="left")
    path, examples = number(joined.select(_SLOT_PAIR).hash_rows().to_numpy())
    first, second = (slots[joined[side].gather(examples)] for side in _SLOT_PAIR)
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


def _grouping(pairs: pl.DataFrame) -> pl.DataFrame:
    """The pairs of slots in which a name has more than two amounts on average, each in its own record.

    Such names only group the records, as regions do a table of towns, so the amounts are not theirs.
    A date is left alone: it says when of the whole record.
    """
    with_amounts = pairs.join(pairs.filter("is_amount_right"), on=_SLOT_PAIR, how="semi")
    amounts = pl.min_horizontal(pl.col("name_right", "place").filter("is_amount_right").n_unique())
    slots = with_amounts.group_by(_SLOT_PAIR).agg(groups=amounts > 2 * pl.col("name").n_unique())
    return slots.filter("groups")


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
