"""What is known of the links whatever the beliefs: their labels, their values and their names' senses."""

from functools import cache, cached_property

import numpy as np
import polars as pl

from ontology.arrays import NO_ITEMS, Flags, Floats, Ints, halves, marked, pair
from ontology.model import Ontology
from ontology.notes import DOCUMENT_SHIFT
from ontology.spilling import spilled
from ontology.values import DATE, NUMBER, QUANTITY
from reader.learn.anchors import Anchors
from reader.learn.argument_types import ArgumentTypes
from reader.learn.likeness import Likeness
from reader.learn.links import LinkTable
from reader.learn.senses import Senses
from reader.text.labels import last_word


class StatementReader:
    """The part of reading statements that does not change from one iteration to the next."""

    def __init__(self, ontology: Ontology, links: LinkTable, labels: pl.DataFrame, senses: Senses) -> None:
        self._senses, self.meant = senses, cache(self._meant)
        self.ontology, self.links = ontology, links
        self.types = ArgumentTypes(links, Likeness(links, labels))
        anchors = Anchors(ontology, links)
        self.labelled, self.naming_types = cache(anchors.of), cache(anchors.naming_types)
        # A row's label says nothing of its page's subject.
        in_words = links.paths["label"].is_null().to_numpy()
        self.vouching = cache(
            lambda relation: np.flatnonzero(
                (marked(len(in_words), self.labelled(relation)) & in_words)[links.path]
            )
        )
        """The links whose sentence has one of a relation's labels, and so vouches for their types."""
        self.value_ends = cache(lambda kind: spilled(links.are_values(kind)[links.ends.argument]))
        """For each end of a link, whether it is a value of a type."""

    def _meant(self, category: str) -> tuple[Ints, Floats]:
        """The ends whose name has two senses, with the probability that their document means this one."""
        links, name = self.links, self.links.arguments["name"].to_numpy()
        meant = [
            self._senses.meant(own)
            for own in sorted(self.ontology.below([category]))
            if len(self._senses.of(own))
        ]
        if not meant:
            return NO_ITEMS, np.zeros(0)
        is_ambiguous = np.isin(name, np.concatenate([halves(own.items)[0] for own in meant]))
        ends = np.flatnonzero(is_ambiguous[links.ends.argument])
        keys = pair(name[links.ends.argument[ends]], links.place[ends % len(links.place)] >> DOCUMENT_SHIFT)
        return ends, np.sum([own.at(keys) for own in meant], axis=0)

    @cached_property
    def is_day(self) -> Flags:
        return self.links.are_values(DATE) & self.links.arguments["key"].str.contains(r"\d-\d+-").to_numpy()

    @cached_property
    def years(self) -> Ints:
        """For each argument, the first with its year if it is a date, and otherwise itself."""
        return self._first_alike(self.links.are_values(DATE), pl.col("key").str.extract(r"^(-?\d+)"))

    @cached_property
    def magnitudes(self) -> Ints:
        """For each argument, the first with its unit, sign and nearest power of two, if it is an amount."""
        amount, unit = (pl.col("key").str.splitn(" ", 2).struct[part] for part in (0, 1))
        amount = amount.cast(pl.Float64)
        magnitude = pl.struct(unit=unit, is_negative=amount < 0, power=amount.abs().log(2).round())
        return self._first_alike(self.links.are_values(NUMBER) | self.links.are_values(QUANTITY), magnitude)

    def _first_alike(self, is_chosen: Flags, trait: pl.Expr) -> Ints:
        """For each chosen argument, the first such with its `trait`. For the others, themselves."""
        chosen, first = np.flatnonzero(is_chosen), np.arange(len(is_chosen), dtype=np.int32)
        table = self.links.arguments[chosen].select(trait=trait, row=chosen)
        first[chosen] = table.select(pl.col("row").min().over("trait")).to_series()
        return first

    @cached_property
    def heads(self) -> Ints:
        """For each argument, the row of its last word if it is a common name, or else -1."""
        is_common = ~pl.col("proper") & ~pl.col("is_value")
        heads = self.links.arguments.select(pl.when(is_common).then(last_word("key"))).to_series()
        return spilled(self.links.numbers(heads))
