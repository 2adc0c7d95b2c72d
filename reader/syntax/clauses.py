"""Whom each verb or predicate noun is about, and which phrases depend on it."""

import numpy as np

from ontology.arrays import Flags, Ints, counted, latest, soonest
from reader.syntax.constituents import BE, SUBJECT_PRONOUNS, Kind
from reader.syntax.noun_groups import NounGroups
from reader.text.arrays import after, before

_COPULAS = BE | {"became", "becomes", "remains", "remained"}


class Clauses:
    """Columns have a row for each constituent that the noun groups leave, and hold such a row or -1."""

    def __init__(self, groups: NounGroups) -> None:
        self.groups, self.rows, text = groups, groups.rows, groups.text
        self.kind = kind = text.kind[self.rows]
        self.here = np.arange(len(kind))
        self.segment = latest(kind == Kind.EDGE)
        self.verb, self.finite, self.nominal = kind == Kind.VERB, groups.at(text.finite), kind < Kind.VERB
        self.appositive = groups.at(groups.is_appositive)
        is_subject = groups.at(text.says(SUBJECT_PRONOUNS)) | (before(self.verb) & after(self.finite))
        self.has_preposition = self.nominal & before(kind == Kind.PREPOSITION) & ~is_subject
        self.is_object = self.nominal & before(self.verb) & ~is_subject
        self.is_free = self.nominal & ~self.has_preposition & ~self.is_object & ~self.appositive
        self.is_free &= kind != Kind.VALUE
        self.is_of = self.has_preposition & before(groups.at(text.says(["of"])))
        self.subject = self._subjects()
        """Of each verb."""
        self.far_subject = self._attach_participles()
        """For a participle, whom else it may be about: "a film by X, starring Y"."""
        self.hedged = groups.at(text.hedged | text.conditional)
        self.is_predicate_noun = self._equate()
        self.predicate, self.distance = self._predicates()
        """For a dependent phrase, its verb or predicate noun, and how many phrases lie between."""

    def previous(self, flags: Flags, stops: Flags | None = None) -> Ints:
        """The last flagged row before each, in its segment and with no stop between."""
        found = before(latest(flags | (self.kind == Kind.EDGE) | (False if stops is None else stops)))
        return np.where(flags[found], found, -1)

    def following(self, flags: Flags, stops: Flags) -> Ints:
        found = after(soonest(flags | (self.kind == Kind.EDGE) | stops))
        return np.where(flags[found], found, -1)

    def _neighbour(self) -> Ints:
        """The phrase before each row, perhaps with a comma between."""
        row = self.here - 1 - before(self.kind == Kind.COMMA)
        return np.where(self.nominal[row], row, -1)

    def _subjects(self) -> Ints:
        kind, finite = self.kind, self.finite
        is_relative = finite & before(kind == Kind.RELATIVE)
        is_conjoined = finite & before((kind == Kind.AND) | self.groups.at(self.groups.text.says(["but"])))
        opening = finite | np.isin(kind, (Kind.EDGE, Kind.BREAK, Kind.RELATIVE, Kind.COLON))
        first_free = self.following(self.is_free, opening)[before(latest(opening))]
        own = np.where(finite & ~is_conjoined & (first_free < self.here), first_free, -1)
        own = np.where((own >= 0) & before(self.is_free), self.here - 1, own)
        own = np.where(is_relative, before(self._neighbour()), own)
        # A verb with no subject of its own goes on about an earlier one.
        is_main = (own >= 0) & ~is_relative
        earlier = np.where(
            is_conjoined & ~before(kind == Kind.COMMA, 2), self.previous(own >= 0), self.previous(is_main)
        )
        opener = self.following(self.is_free, finite)[self.segment]
        inherited = np.where(earlier >= 0, own[earlier], np.where(opener < self.here, opener, -1))
        return np.where(finite & (own < 0) & ~is_relative, inherited, own)

    def _attach_participles(self) -> Ints:
        is_participle = self.verb & ~self.finite
        near = self._neighbour()
        self.subject[is_participle] = near[is_participle]
        # One that opens its sentence is about the subject to come, and others go on from the verb before.
        is_settled = self.verb & (self.finite | (near >= 0))
        earlier = self.previous(is_settled, self.kind == Kind.BREAK)
        is_open = is_participle & (near < 0)
        is_first = self.previous(self.is_free) < 0
        coming = np.where(is_first, self.following(self.finite, self.kind == Kind.BREAK), -1)
        source = np.where(earlier >= 0, earlier, coming)
        self.subject[is_open] = np.append(self.subject, -1)[source[is_open]]
        main = self.previous(self.finite, self.kind == Kind.BREAK)
        far = np.append(self.subject, -1)[np.where(main >= 0, main, coming)]
        is_object = before(self.is_object) | (before(self.appositive))
        return np.where(is_participle & (far != self.subject) & ~is_object, far, -1)

    def _equate(self) -> Flags:
        """Makes "a city" stand for Ulm in "Ulm is a city", and "his wife" for Mary in "his wife was Mary"."""
        groups, rows = self.groups, self.rows
        common, name = self.kind == Kind.COMMON, self.kind == Kind.NAME
        copula = groups.at(groups.text.says(_COPULAS)) & self.verb
        subject = before(self.subject)
        is_equated = self.is_object & before(copula & ~self.hedged) & (subject >= 0) & ~self.hedged
        is_named = is_equated & name & common[subject] & ~groups.at(groups.possessor >= 0)
        groups.referent[rows[subject[is_named]]] = rows[is_named]
        is_noun = is_equated & common
        groups.referent[rows[is_noun]] = rows[subject[is_noun]]
        # "The son of Ann, Bob was born"
        later = self.following(self.finite, self.kind == Kind.BREAK) - 1
        is_fronted = common & before(self.kind == Kind.EDGE) & after(self.is_of, 2)
        is_fronted &= groups.at(groups.determined & ~groups.text.plural) & (later > self.here)
        is_fronted &= (self.is_free & ~common & before(self.kind == Kind.COMMA))[later]
        groups.referent[rows[is_fronted]] = rows[later[is_fronted]]
        # "the son of A and the father of B"
        is_further = common & self.is_free & after(self.is_of, 2) & ~after(self.finite, 3)
        is_further &= before(np.isin(self.kind, (Kind.AND, Kind.COMMA)))
        first = self.previous(is_noun | self.appositive, self.verb | (self.kind == Kind.BREAK))
        is_further &= first >= 0
        groups.referent[rows[is_further]] = groups.referent[rows[first[is_further]]]
        self.is_free &= ~is_further
        lead, member = groups.listed_with(rows[is_noun | is_further])
        groups.referent[member] = groups.referent[rows[is_noun | is_further]][lead]
        self.tense = np.where(is_noun, before(groups.text.word[rows]), -1)
        """For a predicate noun, the word of its copula: "is" or "was"."""
        return is_noun | is_further

    def _predicates(self) -> tuple[Ints, Ints]:
        stops = self.is_free | np.isin(self.kind, (Kind.BREAK, Kind.RELATIVE, Kind.COLON, Kind.DASH))
        predicate = self.previous(self.verb | self.is_predicate_noun, stops)
        is_dependent = self.has_preposition | self.is_object
        distance = counted(is_dependent & ~self.is_of & ~self.is_predicate_noun, latest(self.verb))
        # "In 1950 he married"
        is_fronted = self.has_preposition & (self.previous(self.verb | self.is_free) < 0)
        predicate = np.where(is_fronted, self.following(self.finite, self.kind == Kind.BREAK), predicate)
        is_attached = is_dependent & ~self.is_predicate_noun & ~(self.is_of & before(self.nominal, 2))
        return np.where(is_attached, predicate, -1), np.where(is_fronted, -1, distance)
