"""What the topic source sees: the value that dominates the pages around a name, or the lists that hold it.

A feature is a band of how clearly the value leads. The learner finds out how precise each band is.
"""

from functools import cached_property, lru_cache
from itertools import chain

import polars as pl

from ontology.arrays import Ints, halves, pair
from ontology.features import ONCE, Arguments, Features, FeatureSource
from ontology.identity import FORM, swapped
from ontology.model import Ontology, Relation
from ontology.names import Names
from ontology.notes import DOCUMENT_OF_PLACE, TITLE_OF_DOCUMENT, Notes
from ontology.spilling import spooled_numbers

TITLE_MENTIONS = 10  # a page's subject is mostly "it", so it counts as this many further mentions
LEAST_PAGE_SHARE = 0.15  # of a page's mentions of values; less is a passing remark
LEAST_LIST_SHARE = 0.3  # of a list's known values; less is a mixed list
UNSEEN_VOTES = 0.1  # against each value, so that one faint vote is no clear lead
_VOTE_STEPS = 1000  # votes are summed as whole numbers, whose sum does not depend on the order

# The least of each band, and what it is called.
SHARES = {0.75: "nearly always", 0.5: "mostly", 0.25: "often", 0.1: "sometimes", 0: "seldom"}
LEADS = {0.8: "nearly always", 0.65: "mostly", 0.5: "most often", 0.3: "often", 0: "seldom"}
VOTES = {1.5: "repeatedly", 0.6: "clearly", 0: "weakly"}


class TopicFeatures(FeatureSource):
    name = "topic"
    quotes_passages = False

    def __init__(self, ontology: Ontology, index: Notes, names: Names) -> None:
        super().__init__(ontology, index, names)
        self._of_arguments = lru_cache(1)(self._only_arguments)

    def relation_features(
        self, relation: Relation, arguments: Arguments, believed: Ints, by_object: bool
    ) -> dict[str, Features]:
        step = -1 if by_object else 1
        own, other = (relation.domain, relation.range)[::step]
        mentions, fields = self._of_arguments(arguments)
        known = pl.DataFrame(dict(zip(("name", "value")[::step], halves(believed), strict=True)))
        seen = {
            "pages": _of_pages(*(arguments.within(side, mentions, "name") for side in (own, other))),
            "neighbours": _of_lists(arguments.within(own, fields, "name"), known.cast(pl.UInt32)),
        }
        features = {}
        for kind, rows in seen.items():
            items = pair(*(rows["name"], rows["value"])[::step])
            rows = rows.with_columns(ONCE, item=items, place=TITLE_OF_DOCUMENT, form=pl.lit("_1 _2"))
            rows = swapped(rows.drop("name", "value", "document"), by_object)
            features[kind] = Features.of_parts(rows, _WORDING)
        return features

    def _only_arguments(self, arguments: Arguments) -> tuple[pl.DataFrame, pl.DataFrame]:
        mentions = arguments.only(self._mentions, "name").group_by("name", "document", maintain_order=True)
        return (
            mentions.agg(pl.col("count").sum(), pl.col("is_subject").any()),
            arguments.only(self._fields, "name").filter(pl.struct("slot", "name").is_first_distinct()),
        )

    @cached_property
    def _fields(self) -> pl.DataFrame:
        columns = "slot", "name", DOCUMENT_OF_PLACE.alias("document")
        return spooled_numbers(self.names.usable_rows(self.index, "fields", *columns))

    @cached_property
    def _mentions(self) -> pl.DataFrame:
        def counted(count: pl.Expr, is_subject: bool = False) -> list[pl.Expr]:
            return [
                pl.col("name", "document"),
                count.cast(pl.UInt32).alias("count"),
                pl.lit(is_subject).alias("is_subject"),
            ]

        in_text = self.names.usable_rows(self.index, "occurrences", *counted(pl.col("count")))
        is_markup = self.index.table("slots").select(pl.col("kind") != "run").collect().to_series()
        in_markup = self._fields.filter(is_markup.gather(self._fields["slot"])).select(counted(pl.lit(1)))
        titles = self.index.table("documents").select("document", name="subject").drop_nulls().collect()
        titles = self.names.only_usable(titles, "name").select(
            counted(pl.lit(TITLE_MENTIONS), is_subject=True)
        )
        return spooled_numbers(chain(in_text, [in_markup, titles]))


def _of_pages(subjects: pl.DataFrame, values: pl.DataFrame) -> pl.DataFrame:
    # The first mention may be the very sentence that another source cites.
    values = values.select(
        "document", value="name", vote=(pl.col("count") - 1) / pl.col("count").sum().over("document")
    )
    votes = subjects.join(
        values.filter(pl.col("vote") >= LEAST_PAGE_SHARE), on="document", maintain_order="left_right"
    )
    on_page = votes.filter("is_subject").select(
        "name",
        "value",
        "document",
        around=pl.lit("page"),
        lead=_band(pl.col("vote"), SHARES),
        votes=pl.lit(""),
    )
    return pl.concat([on_page, _leads(votes, "mentions")])


def _of_lists(fields: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    valued = fields.join(known, on="name", maintain_order="left_right")
    counts = valued.group_by("slot", "value", maintain_order=True).len("same")
    counts = counts.with_columns(valued=pl.col("same").sum().over("slot"))
    votes = fields.join(
        counts.filter(pl.col("same") >= LEAST_LIST_SHARE * pl.col("valued")),
        on="slot",
        maintain_order="left_right",
    )
    believed = pl.Series(pair(known["name"], known["value"])).implode()
    is_own = pl.Series(pair(votes["name"], votes["value"])).is_in(believed)
    has_value = pl.col("name").is_in(known["name"].implode())
    votes = votes.with_columns(vote=(pl.col("same") - is_own) / (pl.col("valued") - has_value + 1))
    return _leads(votes.filter(pl.col("vote") > 0), "lists")


def _leads(votes: pl.DataFrame, around: str) -> pl.DataFrame:
    """For each name and value, how the value's votes stand against the name's best other value."""
    totals = (
        votes.filter(pl.col("name") != pl.col("value"))
        .sort("vote", descending=True, maintain_order=True)
        .group_by("name", "value", maintain_order=True)
        .agg(
            pl.col("document").first(),
            votes=(pl.col("vote") * _VOTE_STEPS).cast(pl.Int64).sum() / _VOTE_STEPS,
        )
    )
    total = pl.col("votes")
    best, second = (
        total.top_k(2).sort(descending=True).get(n, null_on_oob=True).over("name") for n in (0, 1)
    )
    rival = pl.when(total == best).then(second.fill_null(0)).otherwise(best)
    lead = _band(total / (total + rival + UNSEEN_VOTES), LEADS)
    return totals.select(
        "name", "value", "document", around=pl.lit(around), lead=lead, votes=_band(total, VOTES)
    )


def _band(number: pl.Expr, bands: dict[float, str]) -> pl.Expr:
    return pl.coalesce(pl.when(number >= least).then(pl.lit(str(least))) for least in bands)


def _called(part: str, bands: dict[float, str]) -> pl.Expr:
    return pl.col(part).replace({str(least): word for least, word in bands.items()})


_NAME, _VALUE = FORM.str.head(len("_1")), FORM.str.tail(len("_2"))
_LEAD = _NAME, _called("lead", LEADS), _VALUE, _called("votes", VOTES)
_WORDING = (
    pl.when(around="page")
    .then(pl.format("the page on {} {} names {}", _NAME, _called("lead", SHARES), _VALUE))
    .when(around="mentions")
    .then(pl.format("pages that mention {} {} name {} ({})", *_LEAD))
    .otherwise(pl.format("those listed with {} {} have {} ({})", *_LEAD))
)
