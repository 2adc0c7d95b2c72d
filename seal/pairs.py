"""Wrappers for relations: two slots of one record, or a page's subject and a labelled row."""

import numpy as np
import polars as pl

from ontology.arrays import Ints, halves, number, pair, unique
from seal.wording import wrapper_parts
from seal.wrappers import FEWEST_KNOWN, Extractions, Groups, Wrappers, distinct, supported

MOST_FIELDS = 60  # in a record whose fields are paired


class RecordWrappers:
    """A wrapper is a pair of `Wrappers` numbers. Whatever lies between the two fields does not matter."""

    def __init__(self, wrappers: Wrappers, name_count: int) -> None:
        self._wrappers = wrappers
        positional = wrappers.slots["kind"].is_in(["list", "column", "lines"]).to_numpy()
        fields = np.flatnonzero(positional[wrappers.slot])
        record, first = number(wrappers.place[fields])
        size = np.bincount(record)[record]
        kept = (size > 1) & (size <= MOST_FIELDS)
        self._fields = fields[kept]
        self._record = np.full(len(wrappers.slot), len(first))
        self._record[self._fields] = record[kept]
        self._by_record = Groups(record[kept], len(first) + 1)
        self._by_name = Groups(wrappers.name[self._fields], name_count)

    def induce(self, known: Ints) -> Ints:
        every = self._wrappers
        _, rows = self._by_name[unique(halves(known)[0])]
        _, first, second = self._with_neighbours(self._fields[rows])
        shown = np.isin(pair(every.name[first], every.name[second]), known)
        first, second = first[shown], second[shown]
        one, other = every.slot[first], every.slot[second]
        return supported(
            pair(one, other),
            pair(every.family[one], every.family[other]),
            pair(every.name[first], every.name[second]),
            lambda families: np.minimum(*(every.breadth[half] for half in halves(families))),
        )

    def extract(self, wrappers: Ints) -> Extractions:
        every = self._wrappers
        ones, others = halves(wrappers)
        which, fields = every.fields_of(ones)
        row, first, second = self._with_neighbours(fields)
        which, slot = which[row], every.slot[second]
        found = Extractions(wrappers[which], pair(every.name[first], every.name[second]), every.place[first])
        return distinct(found[(slot == others[which]) | (every.family[slot] == others[which])])

    def document(self, wrappers: Ints) -> Ints:
        return self._wrappers.document(halves(wrappers)[0])

    def parts(self, wrappers: Ints) -> pl.DataFrame:
        ones, others = halves(wrappers)
        second = self._wrappers.parts(others, "_2")
        return self._wrappers.parts(ones, "_1").with_columns(
            form_second=second["form"], header_second=second["header"]
        )

    def on_pages(self, urls: pl.Series) -> Ints:
        every = self._wrappers
        _, fields = every.fields_of(every.on_pages(urls))
        _, first, second = self._with_neighbours(fields)
        one, other = every.slot[first], every.slot[second]
        return unique(pair(one, other), pair(every.family[one], every.family[other]))

    def _with_neighbours(self, fields: Ints) -> tuple[Ints, Ints, Ints]:
        """(position in `fields`, field, field of another slot and name in the same record)."""
        every = self._wrappers
        which, rows = self._by_record[self._record[fields]]
        first, second = fields[which], self._fields[rows]
        differ = (every.slot[first] != every.slot[second]) & (every.name[first] != every.name[second])
        return which[differ], first[differ], second[differ]


class LabelWrappers:
    """A page has one subject, so these are induced across pages: from rows with the same label and markup.

    Wrapper 2n has the page's subject as the relation's subject, and 2n + 1 has it as the object.
    """

    def __init__(self, wrappers: Wrappers, documents: pl.DataFrame, name_count: int) -> None:
        slots = wrappers.slots.with_columns(slot=pl.row_index()).filter(pl.col("kind") == "row")
        slots = slots.join(
            documents.select("document", "subject").drop_nulls(), on="document", maintain_order="left"
        )
        slots = slots.with_columns(
            pl.col("left").str.strip_suffix("<a>"), pl.col("header").str.to_lowercase()
        )
        label, first = number(slots.select("left", "header").hash_rows().to_numpy())
        self._labels = slots[first].select("left", "header")
        which, fields = wrappers.fields_of(slots["slot"].to_numpy())
        subject = slots["subject"].to_numpy()[which]
        kept = subject != wrappers.name[fields]
        self._label, self._subject = label[which[kept]], subject[kept]
        self._value, self._place = wrappers.name[fields[kept]], wrappers.place[fields[kept]]
        self._by_label, self._by_subject = Groups(self._label, len(first)), Groups(self._subject, name_count)

    def induce(self, known: Ints) -> Ints:
        induced = []
        for turned, pairs in enumerate((known, pair(*halves(known)[::-1]))):
            _, rows = self._by_subject[unique(halves(pairs)[0])]
            rows = rows[np.isin(pair(self._subject[rows], self._value[rows]), pairs)]
            labels, _ = halves(unique(pair(self._label[rows], self._subject[rows])))
            induced.append(2 * np.flatnonzero(np.bincount(labels) >= FEWEST_KNOWN) + turned)
        return np.concatenate(induced)

    def extract(self, wrappers: Ints) -> Extractions:
        which, rows = self._by_label[wrappers // 2]
        subject, value = self._subject[rows], self._value[rows]
        pairs = np.where(wrappers[which] % 2, pair(value, subject), pair(subject, value))
        return distinct(Extractions(wrappers[which], pairs, self._place[rows]))

    def document(self, wrappers: Ints) -> Ints:
        return -1 - wrappers  # as if each had a page of its own

    def parts(self, wrappers: Ints) -> pl.DataFrame:
        page, value = (pl.Series(blanks).gather(wrappers % 2) for blanks in (["_1", "_2"], ["_2", "_1"]))
        row = pl.format("[{}] {}{}", page, "left", value)
        return self._labels[wrappers // 2].select(wrapper_parts(form=row, header="header"))

    def on_pages(self, urls: pl.Series) -> Ints:
        return np.arange(2 * self._labels.height)
