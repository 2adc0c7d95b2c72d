"""What the markup source sees: the lists and tables that hold a name, and the records that hold two."""

from functools import cached_property

import numpy as np
import polars as pl

from ontology.arrays import NO_VALUES, Floats, Ints, Values, number
from ontology.features import ONCE, Arguments, Features, FeatureSource
from ontology.model import Category, Relation
from seal.ranking import extract
from seal.walk import walk
from seal.wording import PARTS, WORDING, form, wrapper_parts
from seal.wrappers import Wrappers

MOST_FIELDS_IN_RECORD = 30  # a longer record is a list, and its pairs would grow with the square
FAINT_WALK = 0.05  # a name that is reached this seldom is only a neighbour's neighbour

_FIRST_FIELD = form(pl.col("left"), "_1", pl.col("right"))
_SECOND_FIELD = form(pl.col("left_second"), "_2", pl.col("right_second"))
_HEADING_UNLESS_HEADER = pl.when(header="").then("heading")


class MarkupFeatures(FeatureSource):
    name = "seal"

    def name_features(self) -> dict[str, Features]:
        wrappers = self._wrappers
        fields = pl.DataFrame({"item": wrappers.name, "feature": wrappers.slot, "place": wrappers.place})
        fields = self.names.only_usable(fields, "item").with_columns(ONCE)
        distinct = fields.filter(pl.struct("item", "feature").is_first_distinct())
        return {
            "lists": Features(distinct, wrappers.parts, WORDING),
            "headers": _across_pages(fields, wrappers.slots),
        }

    def pair_features(self, arguments: Arguments) -> dict[str, Features]:
        records = self._records(arguments)
        both: dict[str, pl.Expr | str] = {
            "form": _FIRST_FIELD,
            "header": "header",
            "form_second": _SECOND_FIELD,
            "header_second": "header_second",
        }
        of_subjects = arguments.only(self._fields.drop_nulls("subject"), "subject", "name")
        labelled_row = wrapper_parts(
            form=form("[_1] " + pl.col("left"), "_2", pl.col("right")),
            header="header",
            heading=_HEADING_UNLESS_HEADER,
        )
        tables = (
            records.with_columns(wrapper_parts(**both, heading="heading", page="url")),
            records.with_columns(wrapper_parts(**both)),
            of_subjects.with_columns(*labelled_row, first="subject", second="name"),
            arguments.only(self._qualified, "first", "second").with_columns(wrapper_parts(form="form")),
        )
        rows = pl.concat(table.select("first", "second", "place", ONCE, *PARTS) for table in tables)
        return {"records": Features.of_parts(rows, WORDING)}

    def assess(
        self, predicate: Category | Relation, items: Ints, believed: Ints, verdicts: dict[str, bool]
    ) -> dict[str, Floats]:
        """SEAL's walk. Each name is reached from the half of the beliefs that it would not be in."""
        if isinstance(predicate, Relation):
            return {}
        from_even, from_odd = (
            self._reached(believed[believed % 2 == half], verdicts).at(items) for half in (0, 1)
        )
        return {"walk": np.log1p(np.where(items % 2, from_even, from_odd) / FAINT_WALK)}

    def _reached(self, known: Ints, verdicts: dict[str, bool]) -> Values:
        found, _ = extract(self._wrappers, known, verdicts)
        if not len(found.wrapper):
            return NO_VALUES
        (wrapper, wrappers), (instance, instances) = number(found.wrapper), number(found.instance)
        document, _ = number(self._wrappers.document(found.wrapper[wrappers]))
        scores, _ = walk(wrapper, instance, document, np.isin(found.instance[instances], known))
        return Values.highest(found.instance[instances], scores)

    @cached_property
    def _wrappers(self) -> Wrappers:
        fields, slots, documents = (
            self.index.table(name).collect() for name in ("fields", "slots", "documents")
        )
        return Wrappers(fields, slots, documents, len(self.names))

    def _records(self, arguments: Arguments) -> pl.DataFrame:
        """Each two fields of a record."""
        fields = arguments.only(self._fields, "name")
        fields = fields.filter(pl.len().over("place").is_between(2, MOST_FIELDS_IN_RECORD))
        seconds = fields.select("place", "slot", "name", "left", "right", "header")
        joined = fields.join(seconds, on="place", suffix="_second", maintain_order="left_right")
        return joined.filter(pl.col("slot") < pl.col("slot_second")).with_columns(
            first="name", second="name_second"
        )

    @cached_property
    def _fields(self) -> pl.DataFrame:
        """The fields of markup, each with the columns of its slot and the url and subject of its page."""
        documents = self.index.table("documents").select("document", "url", "subject")
        slots = self.index.table("slots").filter(pl.col("kind") != "run").drop("block", "kind", "size")
        fields = self.index.table("fields").join(slots, on="slot", maintain_order="left")
        return self.names.only_usable(
            fields.join(documents, on="document", maintain_order="left").collect(), "name"
        )

    @cached_property
    def _qualified(self) -> pl.DataFrame:
        """Titles such as "Paris, Texas", and links to them."""
        titles = self.index.table("documents").select(first="subject", second="qualifier", place="place")
        links = self.index.table("aliases").filter(pl.col("pattern") == "link").collect()
        qualifier = self.names.keys.gather(links["alias"]).str.extract(r", ([^,]+)$")
        links = links.select(
            first="name", second=self.names.numbers(qualifier).cast(pl.UInt32), place="place"
        )
        return pl.concat(
            [
                titles.collect().with_columns(form=pl.lit("<title>_1, _2</title>")),
                links.with_columns(form=pl.lit('<a title="…, _2">_1</a>')),
            ]
        ).drop_nulls()


def _across_pages(fields: pl.DataFrame, slots: pl.DataFrame) -> Features:
    """Wrappers that hold on several pages: a column's header, a row's label or a list's heading."""
    parts = wrapper_parts(
        form=form(pl.col("left"), "_", pl.col("right")), header="header", heading=_HEADING_UNLESS_HEADER
    )
    is_named = (pl.col("header") != "") | (pl.col("heading") != "")
    slots = slots.with_columns(feature=pl.row_index().cast(pl.Int64)).filter(
        pl.col("kind") != "run", is_named
    )
    slots = slots.select("feature", "document", *parts).filter(pl.col("document").n_unique().over(PARTS) > 1)
    rows = fields.join(slots.drop("document"), on="feature", maintain_order="left").drop("feature")
    return Features.of_parts(rows, WORDING).merged()
