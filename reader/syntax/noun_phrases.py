"""The noun phrases that become constituents, and the forms of the names in them."""

import numpy as np
import polars as pl

from ontology.arrays import Ints, changes, marked, spread
from reader.syntax.literals import Literals
from reader.text.analysis import name_spans
from reader.text.arrays import before
from reader.text.chunks import POSSESSIVES, ROLES, Classes, classify, ends_title, find_spans
from reader.text.forms import MOST_WORDS
from reader.text.tokens import Words


class NounPhrases:
    """The longest noun phrases that do not overlap. Each column has a phrase's value at its first token."""

    forms: pl.DataFrame

    def __init__(self, literals: Literals) -> None:
        tokens, size = literals.tokens, len(literals.tags)
        classes = classify(tokens, literals.tags)
        start, end, role = find_spans(tokens, literals.tags, classes)
        # "Parkinson's disease" may be a name, but its clause reads it as it does "Turing's wife".
        is_eponym = (role == ROLES.index("joined")) & classes.noun[end - 1]
        first, last = _longest(tokens, start[~is_eponym], end[~is_eponym], role[~is_eponym])
        # "Prime Minister" only leads up to "Robert Walpole", as an article would.
        is_title = (titles := ends_title(tokens, classes.name))[last - 1]
        self.is_title = titles | marked(size, spread(first[is_title], (last - first)[is_title]))
        first, last = first[~is_title], last[~is_title]
        name_start = np.full(size + 1, size)
        name_start[end[is_eponym]] = start[is_eponym]
        name_start = np.minimum(name_start[last], first)
        self.end = np.zeros(size, np.int64)
        self.end[first] = last
        self.is_inside = marked(size, spread(first + 1, last - first - 1))
        self.is_name = marked(size, first[classes.name[first] & ~classes.noun[last - 1]])
        is_common = ~self.is_name[first]
        is_modifier = (role == ROLES.index("modifier")) & (self.end[start] > end)
        compound = np.flatnonzero(is_common & (last - first > 1) & classes.noun[last - 2])
        head_start = np.zeros(size + 1, np.int64)
        head_start[last] = first
        head_start[end[role == ROLES.index("head")]] = start[role == ROLES.index("head")]
        headed = np.flatnonzero(is_common & (head_start[last] > name_start))
        spans = [
            (first, name_start, last),
            (start[is_modifier], start[is_modifier], end[is_modifier]),
            (first[compound], last[compound] - 2, last[compound] - 1),
            (first[headed], head_start[last[headed]], last[headed]),
        ]
        self.form, self.name_within, self.noun_within, head = self._named(literals, classes, spans)
        heads = np.full(self.forms.height, -1)
        has_head = (head >= 0) & (self.form >= 0)
        heads[self.form[has_head]] = head[has_head]
        self.forms = self.forms.with_columns(head=heads)
        self.form = np.where(literals.form >= 0, literals.form, self.form)

    def _named(
        self, literals: Literals, classes: Classes, spans: list[tuple[Ints, Ints, Ints]]
    ) -> list[Ints]:
        """A column of forms for each (token, start, end)."""
        _, start, end = map(np.concatenate, zip(*spans, strict=True))
        form, forms = name_spans(literals.tokens, classes, start, end)
        forms = forms.select("key", "common_key", is_value=False)
        self.forms = pl.concat([literals.forms, forms], how="diagonal")
        form = np.where(form < 0, -1, form + literals.forms.height)
        columns: list[Ints] = [np.full(len(literals.tags), -1, np.int32) for _ in spans]
        parts = np.split(form, np.cumsum([len(token) for token, _, _ in spans])[:-1])
        for column, (token, _, _), part in zip(columns, spans, parts, strict=True):
            column[token] = part
        return columns


def _longest(tokens: Words, start: Ints, end: Ints, role: Ints) -> tuple[Ints, Ints]:
    """Names joined by "and", "at" or a comma stay two, as they mostly are, but for "of Arts and Sciences"."""
    joints = np.cumsum(tokens.among({"and", "at", ","}))
    is_pair = before(tokens.among({"of", "for"}), 3) & before(tokens.among({"and"}))
    is_whole = (role == ROLES.index("joined")) & (joints[end - 1] - joints[start] == is_pair[end - 1])
    is_whole &= ~tokens.among(POSSESSIVES)[end - 1]
    rows = np.flatnonzero((is_whole | (role == ROLES.index("phrase"))) & (end - start <= MOST_WORDS))
    rows = rows[np.argsort((start * (MOST_WORDS + 1) - (end - start))[rows], kind="stable")]
    rows = rows[changes(start[rows])]
    rows = rows[start[rows] >= before(np.maximum.accumulate(end[rows]))]
    return start[rows], end[rows]
