"""The constructions by which a sentence links two things. A negated or hypothetical one makes no arc."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ontology.arrays import Flags, Ints, unique
from ontology.links import Attachment, Reference
from ontology.values import DATE, KEY_FORMS
from reader.syntax.arcs import MARK, Arcs, Shape
from reader.syntax.clauses import Clauses
from reader.syntax.constituents import Kind
from reader.syntax.references import References
from reader.text.arrays import after, before

_HAVE = ("has", "have", "had")


class Grammar:
    """Its columns have a row for each constituent."""

    def __init__(self, clauses: Clauses, references: References) -> None:
        self._clauses, self._groups, self._host = clauses, clauses.groups, references.host
        self._text = text = clauses.groups.text
        self._rows, self._word = np.append(clauses.rows, -1), np.append(text.word[clauses.rows], -1)
        referent = self._groups.referent
        self.referent: Ints = referent[referent[referent]]
        is_common, is_resolved = text.is_a(Kind.COMMON), references.manner != Reference.NAMED
        self._is_plain = (is_common & ~is_resolved)[self.referent]
        """A common phrase that stands for nothing else."""
        self._is_noun = is_common & (is_resolved | (self.referent != np.arange(len(referent))))
        """One that does."""
        self._complement = np.full(len(referent), -1)
        self._complement[before(clauses.rows, 2)[clauses.is_of]] = clauses.rows[clauses.is_of]
        self.is_date = self._values_like(KEY_FORMS[DATE])

    def _values_like(self, pattern: str) -> Flags:
        forms = self._text.forms
        return np.append(forms["key"].str.contains(pattern) & forms["is_value"], False)[self._text.form]

    def arcs(self) -> Arcs:
        governed = Arcs.joined(*self._of_verbs(), self._of_nouns(), self._of_owned_nouns())
        arcs = Arcs.joined(governed, *self._further(governed), *self._within_groups(), self._of_asides())
        return self._with_lists(self._with_lists(arcs, "first"), "second")

    def _with_lists(self, arcs: Arcs, side: str) -> Arcs:
        """ "starring A, B and C" """
        groups = self._groups
        position, member = groups.listed_with(getattr(arcs, side))
        is_listed = np.arange(len(member)) >= len(arcs.first)
        is_left_out = (arcs.inner >= 0)[position]
        if side == "first":  # "Ann's house and Bob's car"
            is_owned = np.isin(arcs.shape, (Shape.POSSESSED, Shape.SUFFIXED))[position]
            owner = np.maximum(groups.possessor, groups.suffix)
            has_owner = (owner[member] >= 0) | groups.is_described_apart[member]
            is_left_out = (arcs.is_alone[position] > 0) | (is_owned & has_owner)
        kept = np.flatnonzero(~(is_listed & is_left_out))
        arcs = replace(arcs[position[kept]], **{side: member[kept]})
        return replace(arcs, attachment=np.maximum(arcs.attachment, is_listed[kept] * Attachment.LISTED))

    def _verbs_and_dependants(self) -> tuple[Ints, Ints]:
        clauses = self._clauses
        own = np.flatnonzero((clauses.predicate >= 0) & clauses.verb[clauses.predicate])
        dependant, verb = own, clauses.predicate[own]
        # "written and directed by"
        shares = (
            before(np.isin(clauses.kind, (Kind.AND, Kind.COMMA))) & before(clauses.verb, 2) & clauses.verb
        )
        last = verb
        while (shared := shares[last]).any():
            own, last = own[shared], last[shared] - 2
            dependant, verb = np.append(dependant, own), np.append(verb, last)
        is_stated = ~(
            clauses.hedged[verb] | clauses.hedged[dependant] | clauses.hedged[clauses.predicate[dependant]]
        )
        return verb[is_stated], dependant[is_stated]

    def _of_verbs(self) -> Iterator[Arcs]:
        clauses, text, rows = self._clauses, self._text, self._rows
        verb, dependant = self._verbs_and_dependants()
        second, is_direct, is_passive = (
            rows[dependant],
            clauses.is_object[dependant],
            text.passive[rows[verb]],
        )
        is_active = is_direct & ~is_passive
        following = clauses.predicate[dependant] + 1
        has_object = clauses.is_object[following] & ~is_direct & (clauses.kind[following] != Kind.VALUE)
        direct, distance = rows[following], clauses.distance[dependant] - has_object
        attachment = np.select(
            [clauses.distance[dependant] < 0, distance == 1, distance > 1],
            [Attachment.FRONTED, Attachment.SECOND, Attachment.DISTANT],
        )
        is_when = is_direct & is_passive & self.is_date[second]  # "born 1879"
        words = {
            "trigger": self._word[verb],
            "auxiliary": text.auxiliary[rows[verb]],
            "preposition": np.select([is_when, is_direct], [MARK["in"], -1], self._word[dependant - 1]),
        }
        object_word = np.select([~has_object, self._is_plain[direct]], [-1, text.word[direct]], MARK["…"])
        own = clauses.subject[verb]
        # A participle after a list is about the last of it, and one in brackets about what they follow.
        is_next = ~clauses.finite[verb] & (own >= verb - 2) & (own < verb)
        host, is_alone = self._host[rows[clauses.segment[verb]]], is_next | (own < 0)
        near = np.select([own < 0, is_next], [host, self._groups.last[rows[own]]], rows[own])
        for subject, least in ((near, 0), (rows[clauses.far_subject[verb]], Attachment.LOOSE)):
            reach = np.maximum(attachment, least)
            first = np.where(is_active, -1, subject)
            yield Arcs.of(
                Shape.VERB, first, second, object=object_word, attachment=reach, is_alone=is_alone, **words
            )
            yield Arcs.of(Shape.ACTIVE, np.where(is_active, second, -1), subject, attachment=reach, **words)
        words["attachment"] = attachment
        # "Its headquarters are in Basel"
        owner = np.maximum(self._groups.possessor[near], self._complement[near])
        owner = np.where((near >= 0) & self._is_plain[near] & ~has_object, owner, -1)
        yield Arcs.of(Shape.OWNED_SUBJECT, owner, second, object=text.word[near], **words)
        # "founded Acme in 1975"
        yield Arcs.of(
            Shape.OF_OBJECT, np.where(has_object & ~self._is_plain[direct], direct, -1), second, **words
        )
        # "had a son, John" says what "his son John" does.
        noun = np.where(is_active & text.says(_HAVE)[rows[verb]], self._groups.description[second], -1)
        owned = np.where(noun >= 0, second, -1)
        yield Arcs.of(Shape.POSSESSED, owned, near, trigger=text.word[noun], attribute=text.attribute[noun])

    def _of_nouns(self) -> Arcs:
        """A preposition after a noun phrase, or after the phrases that follow a predicate noun."""
        clauses, text, rows = self._clauses, self._text, self._rows
        is_stated = clauses.has_preposition & ~text.conditional[clauses.rows]
        next_to = np.flatnonzero(is_stated & before(clauses.nominal, 2))
        is_further = (clauses.predicate >= 0) & clauses.is_predicate_noun[clauses.predicate]
        further = np.flatnonzero(is_stated & is_further & (clauses.predicate != clauses.here - 2))
        dependant, noun = np.append(next_to, further), np.append(next_to - 2, clauses.predicate[further])
        reach = np.where(clauses.distance[further] > 1, Attachment.DISTANT, Attachment.SECOND)
        attachment = np.append(np.zeros_like(next_to), reach)
        # "is the capital and largest city of" goes for both, but "A and B of" only for B.
        position, head = self._groups.listed_with(rows[noun])
        is_own = self._is_noun[head] | (head == self._groups.last[rows[noun]][position])
        position, head = position[is_own], head[is_own]
        description, is_noun = self._groups.description[head], self._is_noun[head]
        trigger, tense = np.where(is_noun, head, description), clauses.tense[noun[position]]
        return Arcs.of(
            np.where(description >= 0, Shape.DESCRIBED, Shape.NOUN),
            np.where(is_noun, self.referent[head], head),
            rows[dependant[position]],
            trigger=text.word[trigger],
            attribute=text.attribute[trigger],
            auxiliary=np.select([~is_noun, tense >= 0], [-1, tense], MARK[","]),
            preposition=self._word[dependant[position] - 1],
            attachment=attachment[position],
            is_alone=tense < 0,
        )

    def _of_owned_nouns(self) -> Arcs:
        """ "Its release in 1994" says what "it was released in 1994" does."""
        clauses, text, rows = self._clauses, self._text, self._rows
        # In "introduced his wife to Tom", the phrase goes with the verb.
        follows_noun = before(clauses.nominal & ~clauses.is_object, 2)
        own = np.flatnonzero(clauses.has_preposition & ~clauses.is_of & follows_noun)
        noun = rows[own - 2]
        is_stated = self._is_plain[noun] & ~text.conditional[noun]
        return Arcs.of(
            Shape.OWNED_NOUN,
            np.where(is_stated, self._groups.possessor[noun], -1),
            rows[own],
            trigger=text.word[noun],
            attribute=text.attribute[noun],
            preposition=self._word[own - 1],
        )

    def _further(self, arcs: Arcs) -> Iterator[Arcs]:
        """ "born in the village of X", "caused an increase of X", "has 300 employees", "a city in X, Y"."""
        arcs = arcs[(arcs.via == -1) & (arcs.trigger >= 0) & (arcs.shape != Shape.OWNED_SUBJECT)]
        is_active = arcs.shape == Shape.ACTIVE
        near, other = (
            np.where(is_active, arcs.first, arcs.second),
            np.where(is_active, arcs.second, arcs.first),
        )
        words = {name: own for name, own in vars(arcs).items() if name not in ("first", "second", "shape")}
        noun = words | {"via": self._text.word[near]}
        beyond = np.where(self._is_plain[near], self._complement[near], -1)
        ends = np.where(is_active, beyond, other), np.where(is_active, other, beyond)
        yield Arcs.of(arcs.shape, *ends, **noun | {"joint": MARK["of"]})
        count = np.where(self._is_plain[near] & (arcs.shape != Shape.OF_OBJECT), self._groups.value[near], -1)
        yield Arcs.of(Shape.COUNTED, other, count, **noun)
        inner, outer, steps = self._groups.addresses
        for step in unique(steps):
            around = np.full(len(self._is_plain), -1)
            around[inner[steps == step]] = outer[steps == step]
            second = np.where(is_active, -1, around[near])
            yield Arcs.of(arcs.shape, other, second, **words | {"via": MARK["…"], "joint": MARK[","]})

    def _within_groups(self) -> Iterator[Arcs]:
        groups, text = self._groups, self._text
        head = np.flatnonzero((groups.possessor >= 0) & text.nominal & ~text.conditional)
        trigger, attribute = (
            np.where(self._is_noun[head], own[head], -1) for own in (text.word, text.attribute)
        )
        yield Arcs.of(
            Shape.POSSESSED, self.referent[head], groups.possessor[head], trigger=trigger, attribute=attribute
        )
        head = np.flatnonzero((groups.suffix >= 0) & ~text.conditional)
        suffix = groups.suffix[head]
        yield Arcs.of(
            Shape.SUFFIXED, self.referent[head], groups.possessor[suffix], trigger=text.word[suffix]
        )
        # "a 1994 film", "a Boston hockey team"
        head = np.flatnonzero(self._is_noun & ~text.conditional)
        words = {"trigger": text.word[head], "auxiliary": MARK["is"], "is_alone": ~text.plural[head]}
        yield Arcs.of(Shape.MODIFIED, self.referent[head], groups.value[head], **words)
        for inner in text.modifiers:
            whole = np.where(inner[head] >= 0, head, -1)
            yield Arcs.of(Shape.MODIFIED, self.referent[head], whole, inner=inner[head], **words)
        first, second, steps = groups.addresses
        yield Arcs.of(Shape.ADDRESS, first, second, object=np.where(steps > 1, MARK["…"], -1))

    def _of_asides(self) -> Arcs:
        """Phrases in brackets that no verb governs: "(14 March 1879 in Ulm – 18 April 1955)"."""
        clauses, rows, kind = self._clauses, self._clauses.rows, self._clauses.kind
        is_dash, is_date, is_year = kind == Kind.DASH, self.is_date[rows], self._values_like(r"^-?\d+$")[rows]
        earlier, later = clauses.previous(is_dash), clauses.following(is_dash, kind == Kind.BREAK)
        start, end = clauses.previous(is_date)[earlier], clauses.following(is_date, is_dash)[later]
        has_cue = np.isin(before(kind), (Kind.PREPOSITION, Kind.COMMON, Kind.OTHER, Kind.VERB))
        is_first = np.isin(before(kind), (Kind.EDGE, Kind.BREAK)) & after(kind != Kind.COLON)
        in_range = (is_date | clauses.has_preposition) & ((earlier >= 0) | (later >= 0))
        is_ungoverned = (clauses.predicate < 0) & (is_first | (is_date & has_cue))
        host = self._host[rows[clauses.segment]]
        own = np.flatnonzero((host >= 0) & clauses.nominal & (in_range | is_ungoverned))

        def other_end(date: Ints, as_date: str, as_year: str) -> Ints:
            return np.select([date[own] < 0, is_year[date[own]]], [MARK["–"], MARK[as_year]], MARK[as_date])

        return Arcs.of(
            Shape.ASIDE,
            host[own],
            rows[own],
            object=np.where(earlier[own] >= 0, other_end(start, "<date> –", "<year> –"), -1),
            preposition=np.where(has_cue[own], self._word[own - 1], -1),
            via=np.where((later[own] >= 0) & (earlier[own] < 0), other_end(end, "– <date>", "– <year>"), -1),
            is_alone=True,
        )
