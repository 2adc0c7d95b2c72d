"""What the markup source sees: the lists and tables that hold a name, and the records that hold two."""

from functools import cached_property

import numpy as np
import polars as pl

from ontology.arrays import NO_VALUES, Floats, Ints, Values, number
from ontology.features import ONCE, Features, FeatureSource
from ontology.links import Links
from ontology.model import Category, Relation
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
        fields = pl.DataFrame({"item": wrappers.name, "feature": wrappers.slot, "place": wrappers.place})
        fields = self.names.only_usable(fields, "item").with_columns(ONCE)
        distinct = fields.filter(pl.struct("item", "feature").is_first_distinct())
        return {
            "lists": Features(distinct, wrappers.parts, WORDING),
            "headers": _across_pages(fields, wrappers.slots),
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
        fields, slots, documents = (
            self.index.table(name).collect() for name in ("fields", "slots", "documents")
        )
        return Wrappers(fields, slots, documents, len(self.names))


def _across_pages(fields: pl.DataFrame, slots: pl.DataFrame) -> Features:
    """Wrappers that hold on several pages: a column's header, a row's label or a list's heading."""
    parts = wrapper_parts(
        form=form(pl.col("left"), "_", pl.col("right")), header="header", heading=HEADING_UNLESS_HEADER
    )
    is_named = (pl.col("header") != "") | (pl.col("heading") != "")
    slots = slots.with_columns(feature=pl.row_index().cast(pl.Int64)).filter(
        pl.col("kind") != "run", is_named
    )
    slots = slots.select("feature", "document", *parts).filter(pl.col("document").n_unique().over(PARTS) > 1)
    rows = fields.join(slots.drop("document"), on="feature", maintain_order="left").drop("feature")
    return Features.of_parts(rows, WORDING).merged()
