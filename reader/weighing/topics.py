"""What surrounds a name says which value is its own: the pages that mention it, and the lists that hold it.

No passage states such a fact, so this evidence can only second what another source has read.
"""

from functools import cached_property

import polars as pl

from ontology.model import Relation
from reader.index.plan import DOCUMENT_SHIFT
from reader.index.store import Index
from reader.weighing.name_sightings import ONCE
from reader.weighing.names import Names, halves, pair
from reader.weighing.pair_sightings import SWAPPED, typed
from reader.weighing.teaching import Teaching

TITLE_MENTIONS = 10  # a page's subject counts as this many further mentions
LEAST_SHARE = 0.3
_PAGE = (pl.col("document").cast(pl.UInt64) * 2 ** int(DOCUMENT_SHIFT)).alias("place")


class Topics:
    def __init__(self, index: Index, names: Names) -> None:
        self._index, self._names = index, names
        self._teaching: Teaching | None = None

    def around(self, teaching: Teaching, relation: Relation, from_value: bool) -> list[pl.DataFrame]:
        """Sightings around each subject, or around each value where that is the side with few partners."""
        self._keep_typed(teaching)
        step = -1 if from_value else 1
        own, other = (relation.domain, relation.range)[::step]
        known = pl.DataFrame(
            dict(zip(("name", "value")[::step], halves(teaching.believed(relation.name)), strict=True))
        )
        seen = self._of_pages(teaching, own, other), self._of_lists(teaching, own, known.cast(pl.UInt32))
        item = pair(*(pl.col("name"), pl.col("value"))[::step])
        return [rows.with_columns(ONCE, SWAPPED if from_value else "pattern", item=item) for rows in seen]

    def _of_pages(self, teaching: Teaching, own: str, other: str) -> pl.DataFrame:
        subjects, values = (_among(self._typed_mentions, teaching, side) for side in (own, other))
        # The first mention may be the very sentence that another source cites.
        values = values.select(
            "document", value="name", vote=(pl.col("count") - 1) / pl.col("count").sum().over("document")
        )
        votes = subjects.join(
            values.filter(pl.col("vote") >= LEAST_SHARE / 2), on="document", maintain_order="left_right"
        )
        on_page = votes.filter("is_subject").select(
            "name",
            "value",
            _PAGE,
            pattern=pl.format("the page on _1 {} names _2", _how_often(pl.col("vote"))),
        )
        return pl.concat([on_page, _verdicts(votes, "pages that mention _1 {} name _2 ({})")])

    def _of_lists(self, teaching: Teaching, own: str, known: pl.DataFrame) -> pl.DataFrame:
        fields = _among(self._typed_fields, teaching, own)
        valued = fields.join(known, on="name", maintain_order="left_right")
        counts = valued.group_by("slot", "value", maintain_order=True).len("same")
        counts = counts.with_columns(valued=pl.col("same").sum().over("slot"))
        votes = fields.join(
            counts.filter(pl.col("same") >= LEAST_SHARE * pl.col("valued")),
            on="slot",
            maintain_order="left_right",
        )
        is_own = pair(pl.col("name"), pl.col("value")).is_in(
            pl.Series(pair(known["name"], known["value"])).implode()
        )
        has_value = pl.col("name").is_in(known["name"].implode())
        votes = votes.with_columns(vote=(pl.col("same") - is_own) / (pl.col("valued") - has_value + 1))
        return _verdicts(votes.filter(pl.col("vote") > 0), "those listed with _1 {} have _2 ({})")

    def _keep_typed(self, teaching: Teaching) -> None:
        if teaching is not self._teaching:
            rows = typed(self._mentions, teaching, "name").group_by("name", "document", maintain_order=True)
            self._typed_mentions = rows.agg(pl.col("count").sum(), pl.col("is_subject").any())
            fields = typed(self._fields, teaching, "name")
            self._teaching, self._typed_fields = (
                teaching,
                fields.filter(pl.struct("slot", "name").is_first_distinct()),
            )

    @cached_property
    def _fields(self) -> pl.DataFrame:
        fields = self._index.table("fields").select(
            "slot", "name", document=pl.col("place") // 2 ** int(DOCUMENT_SHIFT)
        )
        return self._names.only_usable(fields.cast(pl.UInt32).collect(), "name")

    @cached_property
    def _mentions(self) -> pl.DataFrame:
        in_text = self._index.table("occurrences").select("name", "document", "count", is_subject=False)
        markup = self._index.table("slots").filter(pl.col("kind") != "run").select("slot", "document")
        in_markup = self._index.table("fields").join(markup, on="slot", maintain_order="left")
        in_markup = in_markup.select("name", "document", count=1, is_subject=False)
        titles = self._index.table("documents").drop_nulls("subject")
        titles = titles.select(name="subject", document="document", count=TITLE_MENTIONS, is_subject=True)
        return self._names.only_usable(
            pl.concat([in_text, in_markup, titles], how="vertical_relaxed").collect(), "name"
        )


def _among(table: pl.DataFrame, teaching: Teaching, category: str) -> pl.DataFrame:
    return table.filter(teaching.may_be(category, table["name"]))


def _verdicts(votes: pl.DataFrame, wording: str) -> pl.DataFrame:
    """For each name and value, how the value's votes stand against the name's best other value, in words."""
    totals = (
        votes.filter(pl.col("name") != pl.col("value"))
        .sort("vote", descending=True, maintain_order=True)
        .group_by("name", "value", maintain_order=True)
        .agg(pl.col("document").first(), votes=(pl.col("vote") * 1000).cast(pl.Int64).sum() / 1000)
    )
    best, second = (
        pl.col("votes").top_k(2).sort(descending=True).get(n, null_on_oob=True).over("name") for n in (0, 1)
    )
    rival = pl.when(pl.col("votes") == best).then(second.fill_null(0)).otherwise(best)
    lead = pl.col("votes") / (pl.col("votes") + rival + 0.1)
    often = _in_words(
        lead, {0.8: "nearly always", 0.65: "mostly", 0.5: "most often", 0.3: "often", 0: "seldom"}
    )
    amount = _in_words(pl.col("votes"), {1.5: "repeatedly", 0.6: "clearly", 0: "weakly"})
    return totals.select("name", "value", _PAGE, pattern=pl.format(wording, often, amount))


def _how_often(share: pl.Expr) -> pl.Expr:
    return _in_words(
        share, {0.75: "nearly always", 0.5: "mostly", 0.25: "often", 0.1: "sometimes", 0: "seldom"}
    )


def _in_words(number: pl.Expr, words: dict[float, str]) -> pl.Expr:
    return pl.coalesce(pl.when(number >= least).then(pl.lit(word)) for least, word in words.items())
