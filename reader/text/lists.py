"""Lists in running text: "Lyon, Nice and Lille"."""

import numpy as np
import polars as pl

from ontology.arrays import Flags, Ints, latest, soonest
from reader.text.analysis import TaggedText
from reader.text.phrases import Chunks, stretches

FINITE_VERBS = "VBZ VBP VBD MD"


class Lists(Chunks):
    """Chunks, with the phrases that commas and conjunctions link."""

    def __init__(self, text: TaggedText) -> None:
        super().__init__(text)
        self.rows = np.flatnonzero(self.is_phrase)
        self._number = np.cumsum(self.is_phrase) - 1
        self.sentence_start = latest(self.opens_sentence)
        commas = self.find(",")
        first_comma = np.ones(len(commas), bool)
        first_comma[1:] = self.sentence[commas[1:]] != self.sentence[commas[:-1]]
        opening = self.sentence_start[commas]
        introductory = self.is_tagged(opening, "IN TO VBG VBN WRB")
        self.ends_introduction = np.zeros(len(self.word), bool)
        self.ends_introduction[commas[first_comma & introductory]] = True
        self._link_lists()

    def _link_lists(self) -> None:
        rows = self.rows
        gap = np.diff(rows, append=0)
        comma = self.says(rows + 1, ",")
        conjoined = ((gap == 2) | ((gap == 3) & comma)) & self.says(rows + gap - 1, "and", "or", "&")
        linked = conjoined | ((gap == 2) & comma)
        linked &= (self.sentence[rows] == np.roll(self.sentence[rows], -1)) & ~np.roll(
            self.says_other[rows], -1
        )
        # A list ends with the phrase after its "and", except in "A, Trinidad and Tobago, B and C".
        may_be_one_name = self.joined_name[rows] != self.name[rows]
        self._closes_list = np.roll(conjoined & linked, 1)
        goes_on = np.roll(linked, -1) & may_be_one_name
        linked &= ~self._closes_list | goes_on | conjoined
        self._first, self._last = latest(~np.roll(linked, 1)), soonest(~linked)

    def list_from(self, rows: Ints) -> tuple[Ints, Ints]:
        """The phrases of the list that each row opens, each with the position of that row."""
        first = self._number[rows]
        last = self._last[first]
        end = self.rows[last]
        new_clause = self.is_tagged(end + 1, FINITE_VERBS) & (
            ~self._closes_list[last] | (self.says(end - 2, ",") & (last - first == 1))
        )
        numbers, owner = stretches(first, np.where(new_clause & (last > first), last - 1, last))
        return self.rows[numbers], owner

    def list_until(self, rows: Ints) -> tuple[Ints, Ints]:
        """The phrases of the list that each row closes, each with the position of that row."""
        last = self._number[rows]
        first = self._first[last]
        introduction = self.ends_introduction.take(self.rows[first] + 1, mode="clip") & (last - first == 1)
        numbers, owner = stretches(first + introduction, last)
        return self.rows[numbers], owner

    def list_goes_on(self, rows: Ints) -> Flags:
        return self._last[self._number[rows]] > self._number[rows]

    def listed(self) -> pl.DataFrame:
        """The phrases of all lists: list, name, sentence, proper, and `conjoined` if one follows "and"."""
        rows, owner = self.list_from(self.rows[self._first == np.arange(len(self.rows))])
        columns = {
            "list": owner,
            "name": self.name[rows].astype(np.uint32),
            "sentence": self.sentence[rows],
            "proper": self.proper[rows],
            "conjoined": self._closes_list[self._number[rows]],
        }
        return pl.DataFrame(columns).filter(np.bincount(owner)[owner] > 1)
