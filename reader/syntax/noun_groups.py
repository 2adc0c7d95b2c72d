"""What belongs to a noun phrase: its possessor, its date, what it is called, and the rest of its list.

Each step takes the dependants out of the row of constituents, so that clauses see one phrase in their place.
"""

import numpy as np

from ontology.arrays import Flags, Ints, latest, marked, spread
from reader.syntax.constituents import SUBJECT_PRONOUNS, Constituents, Kind
from reader.text.arrays import after, before

_INTRODUCERS = ("including", "named", "called", "namely", "titled", "entitled")


class NounGroups:
    """Columns have a row for each constituent, and hold another's row or -1."""

    def __init__(self, text: Constituents) -> None:
        self.text, size = text, len(text.kind)
        self.rows: Ints = np.arange(size)
        """The constituents that remain."""
        self.possessor, self.value, self.suffix, self.description = np.full((4, size), -1)
        """`description` is the common noun that a name goes by: "his wife Mary"."""
        self.referent: Ints = np.arange(size)
        """What a phrase stands for, if the sentence says so, or else itself."""
        self.is_appositive, self.determined = np.zeros(size, bool), text.determined.copy()
        self._lead: Ints = np.arange(size)
        self._attach_premodifiers()
        self._attach_descriptions()
        self.addresses = self._join_lists()
        """Two names with only a comma between, or a third name too: first, second, and how far apart."""
        members = np.flatnonzero(self._lead != np.arange(size))
        self._sizes = np.bincount(self._lead[members], minlength=size)
        self._first_member = np.cumsum(self._sizes) - self._sizes
        self._members = members[np.argsort(self._lead[members], kind="stable")]
        self.last: Ints = np.arange(size)
        """Of the list that a phrase leads."""
        self.last[self._lead[members]] = members
        self.is_described_apart = self.description >= 0
        """Whether it has a description of its own, and not only that of its list."""
        shares = (self.description[members] < 0) & text.plural[self.description[self._lead[members]]]
        self.description[members[shares]] = self.description[self._lead[members[shares]]]

    def listed_with(self, leads: Ints) -> tuple[Ints, Ints]:
        """Each of these phrases, then the rest of their lists: the position of its lead, and its row."""
        sizes, positions = self._sizes[leads], np.arange(len(leads))
        members = self._members[spread(self._first_member[leads], sizes)]
        return np.append(positions, positions.repeat(sizes)), np.append(leads, members)

    def at(self, flags: Flags) -> Flags:
        return flags.take(self.rows, mode="wrap")

    def remove(self, flags: Flags) -> None:
        self.rows = self.rows[~flags]

    def _attach(self, column: Ints, is_dependant: Flags) -> None:
        """To the constituent after it, which also takes its determiner."""
        dependant, head = self.rows[is_dependant], self.rows[before(is_dependant)]
        column[head] = dependant
        self.determined[head] |= self.determined[dependant]
        self.remove(is_dependant)

    def _attach_premodifiers(self) -> None:
        text = self.text

        def precedes(*kinds: Kind) -> Flags:
            return after(self.at(text.is_a(*kinds) & ~self.determined))

        is_suffix = self.at(text.suffix) & before(self.at(text.nominal))
        self._attach(self.possessor, after(is_suffix))
        self._attach(self.suffix, self.at(text.suffix) & precedes(Kind.NAME, Kind.COMMON))
        is_dated = self.at(self.determined) | before(self.at(text.possessor))
        is_dated = precedes(Kind.COMMON) | (precedes(Kind.NAME) & is_dated)
        self._attach(self.value, self.at(text.is_a(Kind.VALUE)) & is_dated)
        # "an American rock band" may have been cut into several phrases.
        is_part = self.at(
            text.is_a(Kind.NAME, Kind.COMMON) & self.determined & ~text.possessor & ~text.plural
        )
        is_part &= precedes(Kind.COMMON)
        for column in (self.value, self.suffix):
            column[self.rows[before(is_part)]] = column[self.rows[is_part]]
        self._attach(np.empty_like(self.value), is_part)
        is_owner = self.at(text.possessor) & after(self.at(text.nominal))
        self._attach(self.possessor, is_owner)
        self.determined |= self.possessor >= 0

    def _attach_descriptions(self) -> None:
        text = self.text
        is_common, is_name = text.is_a(Kind.COMMON), text.is_a(Kind.NAME)
        is_close = self.at(is_common) & after(self.at(is_name & (~self.determined | text.quoted)))
        self._describe(is_close & ~(before(self._opens_introduction()) & after(self.at(text.finite), 2)))

        common, name, comma = self.at(is_common), self.at(is_name), self.at(text.is_a(Kind.COMMA))
        introducer = self.at(
            text.says(_INTRODUCERS) | text.is_a(Kind.COLON) | (text.says(["as"]) & text.exemplifies)
        )
        is_loose = common & self.at(self.determined | (self.value >= 0)) & after(comma) & after(name, 2)
        is_loose &= ~before(self._opens_introduction()) & ~after(self.at(text.finite), 3)
        is_loose &= ~(before(comma) & before(name, 2))
        is_short = (common & after(introducer) & after(name, 2)) | is_loose
        is_long = common & after(comma) & after(introducer, 2) & after(name, 3)
        described = marked(len(is_common), self.rows[is_short | is_long])
        self.remove(before(is_short | is_long) | before(is_long, 2))
        self._describe(self.at(described))

        common, name, comma = self.at(is_common), self.at(is_name), self.at(text.is_a(Kind.COMMA))
        # "aspirin, an analgesic", but not "in winter, a storm"
        is_term = common & ~self.at(self.determined) & ~before(self._opens_introduction())
        is_defined = before(name, 2) | (before(is_term, 2) & self.at(text.determined & ~text.definite))
        is_appositive = common & before(comma) & is_defined & ~after(self.at(text.finite))
        is_appositive &= self.at(self.determined) | after(self.at(text.says(["of"])))
        self.referent[self.rows[is_appositive]] = before(self.rows, 2)[is_appositive]
        self.is_appositive[self.rows[is_appositive]] = True
        # "John Smith, a lawyer, and Mary Jones" is still a list.
        is_aside = is_appositive & after(comma) & after(self.at(text.is_a(Kind.AND)), 2)
        self.remove(is_aside | after(is_aside) | before(is_aside))

    def _describe(self, is_description: Flags) -> None:
        self.referent[self.rows[is_description]] = self.rows[before(is_description)]
        self._attach(self.description, is_description)

    def _opens_introduction(self) -> Flags:
        """The prepositions before a segment's first finite verb."""
        text = self.text
        return self.at(text.is_a(Kind.PREPOSITION)) & self._is_before_verb()

    def _in_introduction(self) -> Flags:
        """In a clause that does not begin with a noun phrase."""
        return ~after(self.at(self.text.nominal))[latest(self.at(self.text.is_a(Kind.EDGE, Kind.BREAK)))]

    def _is_before_verb(self) -> Flags:
        finite = self.at(self.text.finite)
        return ~finite[latest(finite | self.at(self.text.is_a(Kind.EDGE, Kind.BREAK)))]

    def _join_lists(self) -> tuple[Ints, Ints, Ints]:
        text, rows = self.text, self.rows
        kind = text.kind[rows]
        comma, conjunction = kind == Kind.COMMA, kind == Kind.AND
        items = np.flatnonzero(self.at(text.nominal & ~self.is_appositive))
        gap = np.diff(items, prepend=0)
        conjoined = conjunction[items - 1] & ((gap == 2) | ((gap == 3) & comma[items - 2]))
        linked = (conjoined | ((gap == 2) & comma[items - 1])) & (kind[items] == before(kind[items]))
        linked &= ~text.says(SUBJECT_PRONOUNS)[rows[items]]
        linked &= conjoined | ~before(conjoined & linked)
        is_governed = np.isin(kind[items - 1], (Kind.PREPOSITION, Kind.VERB))[latest(~linked)]
        # Before a verb it opens a new clause, unless its own has yet to get one: "the son of A and B was".
        is_in_subject = conjoined & (self._is_before_verb() & ~self._in_introduction())[items]
        linked &= ~(is_governed & after(self.at(text.finite))[items]) | is_in_subject
        first = latest(~linked)
        is_closed = np.bincount(first, conjoined & linked, len(items))[first] > 0
        is_closed |= text.plural[self.description[rows[items[first]]]]
        self._lead[rows[items[is_closed]]] = rows[items[first[is_closed]]]
        is_address = linked & ~is_closed & (kind[items] == Kind.NAME)
        joined = linked & (is_closed | is_address)
        self.remove(marked(len(rows), spread(items[joined] - gap[joined] + 1, gap[joined])))
        near, far = np.flatnonzero(is_address), np.flatnonzero(is_address & before(is_address))
        steps = np.repeat([1, 2], [len(near), len(far)])
        second = np.append(near, far)
        return rows[items[second - steps]], rows[items[second]], steps
