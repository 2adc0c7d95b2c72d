"""What the markup source sees: the lists and tables that hold a name, and the records that hold two."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property, partial

import numpy as np
import polars as pl

from ontology.arrays import NO_VALUES, Floats, Ints, Values, number
from ontology.features import ONCE, Features, FeatureSource
from ontology.links import Links
from ontology.model import Category, Relation
from ontology.spilling import spooled, spooled_numbers
from seal.ranking import extract
from seal.records import record_links
from seal.walk import walk
from seal.wording import HEADING_UNLESS_HEADER, PARTS, WORDING, form, wrapper_parts
from seal.wrappers import Wrappers

FAINT_WALK = 0.05  # a name that is reached this seldom is only a neighbour's neighbour


class MarkupFeatures(FeatureSource):
    name = "seal"

    def name_features(self) -> dict[str, Features]:
        wrappers = self._wrappers
        columns = pl.col("name").alias("item"), pl.col("slot").alias("feature"), "place", ONCE
        fields = partial(self.names.usable_rows, self.index, "fields", *columns)
        is_first = pl.struct("item", "feature").is_first_distinct()
        return {
            "lists": Features(
                spooled_numbers(part.filter(is_first) for part in fields()), wrappers.parts, WORDING
            ),
            "headers": _across_pages(fields(), wrappers.slots),
        }

    def links(self) -> list[Links]:
        return [record_links(self.index, self.names, self.ontology.value_types)]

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
        fields, slots = (self.index.parts(name, pl.LazyFrame.collect) for name in ("fields", "slots"))
        urls = self.index.table("documents").select("url").collect()
        return Wrappers(spooled_numbers(fields), spooled(slots), urls, len(self.names))


def _across_pages(fields: Iterable[pl.DataFrame], slots: pl.DataFrame) -> Features:
    """Wrappers that hold on several pages: a column's header, a row's label or a list's heading."""
    parts = wrapper_parts(
        form=form(pl.col("left"), "_", pl.col("right")), header="header", heading=HEADING_UNLESS_HEADER
    )
    is_named = (pl.col("header") != "") | (pl.col("heading") != "")
    rows = slots.lazy().with_row_index("row").filter(pl.col("kind") != "run", is_named)
    named = (
        rows.select("row", "document", *parts).filter(pl.col("document").n_unique().over(PARTS) > 1).collect()
    )
    of_slots = Features.of_parts(named.select(PARTS), WORDING)
    feature = np.full(slots.height, -1, np.int32)
    feature[named["row"]] = of_slots.rows["feature"]
    seen = (
        part.with_columns(feature=feature[part["feature"]]).filter(pl.col("feature") >= 0) for part in fields
    )
    return replace(of_slots, rows=pl.concat(seen)).merged()
