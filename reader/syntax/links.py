"""What is noted at index time: each two things that a sentence links, with the words that do it.

A link's *path* is those words as people read them: "_1 was born in _2". Its *core* is what several paths
share: the stem of the verb or noun and its preposition. "_2 directed _1" has the core of "_1 directed by _2",
and "_2 's son _1" that of "_1 , son of _2".
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from ontology.arrays import Columns, Ints, marked, mix, number
from ontology.links import Attachment
from ontology.values import DATE, KEY_FORMS
from reader.syntax.clauses import Clauses
from reader.syntax.constituents import Kind, read_constituents
from reader.syntax.noun_groups import NounGroups
from reader.syntax.references import References
from reader.text.arrays import after, before
from reader.text.stems import stems
from reader.text.tags import Tags
from reader.text.tokens import Words

# Each has its path and its core. A word stands for that column of _Arcs.
_SHAPES = {
    "verb": ("_1 auxiliary trigger object preposition via joint _2", "trigger object preposition via joint"),
    "active": ("_2 auxiliary trigger via joint _1", "trigger by via joint"),
    "of object": ("trigger _1 preposition via joint _2", "trigger preposition via joint"),
    "owned subject": ("_1 's object auxiliary trigger preposition _2", "'s object trigger preposition"),
    "noun": ("_1 auxiliary attribute trigger preposition via joint _2", "trigger preposition via joint"),
    "described": ("attribute trigger _1 preposition via joint _2", "trigger preposition via joint"),
    "possessed": ("_2 's attribute trigger _1", "trigger of"),
    "modified": ("_1 auxiliary _2 trigger", "_2 trigger"),
    "counted": ("_1 auxiliary trigger preposition _2 via", "trigger preposition _2 via"),
    "suffixed": ("_2 - trigger _1", "trigger by"),
    "address": ("_1 , object _2", ", object"),
    "aside": ("_1 ( object preposition _2 via )", "( object preposition _2 via"),
}
_MARKS = ("…", ",", "–", "<date> –", "– <date>", "<year> –", "– <year>", "in", "of")


@dataclass(frozen=True)
class _Arcs(Columns):
    """`first` and `second` are constituents, and the others words."""

    first: Ints
    second: Ints
    shape: Ints
    attachment: Ints
    trigger: Ints
    auxiliary: Ints
    attribute: Ints
    object: Ints
    preposition: Ints
    via: Ints
    joint: Ints
    inner: Ints
    """The form within `second` that is the argument, or -1 if it is the whole."""


_WORD_COLUMNS = ("trigger", "auxiliary", "attribute", "object", "preposition", "via", "joint")


def note_links(tokens: Words, tags: Tags, documents: Ints, titles: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """`links`, with the `link_forms` and `link_paths` that they number. docs/index-format.md has the columns.

    `documents` has a row for each sentence, and `titles` the form of each document's subject.
    """
    return _Reading(Clauses(NounGroups(read_constituents(tokens, tags))), documents, titles).tables()


class _Reading:
    def __init__(self, clauses: Clauses, documents: Ints, titles: pl.DataFrame) -> None:
        self.clauses, self.groups, self.text = clauses, clauses.groups, clauses.groups.text
        self.references = References(clauses, documents, titles)
        self.rows, self.word = clauses.rows, np.append(self.text.word[clauses.rows], -1)
        self.vocabulary = pl.concat([self.text.vocabulary, pl.Series(_MARKS)])
        self.mark = {mark: len(self.text.vocabulary) + row for row, mark in enumerate(_MARKS)}
        referent = self.groups.referent
        self.referent = referent[referent[referent]]
        is_resolved = (self.references.manner > 0)[self.referent]
        self.is_plain = self.text.is_a(Kind.COMMON)[self.referent] & ~is_resolved
        """A common phrase that stands for nothing else."""
        self.is_noun = self.text.is_a(Kind.COMMON) & (self.referent != np.arange(len(referent)))
        self.is_noun |= self.text.is_a(Kind.COMMON) & is_resolved
        self.complement = np.full(len(referent), -1)
        """The phrase after each one's "of"."""
        self.complement[before(self.rows, 2)[clauses.is_of]] = self.rows[clauses.is_of]
        keys = self.references.forms["key"]
        is_date = (keys.str.contains(KEY_FORMS[DATE]) & self.references.forms["is_value"]).fill_null(False)
        self.is_date = np.append(is_date.to_numpy(), False)[self.text.form]
        self.is_year = np.append((keys.str.len_bytes() <= len("-0000")).fill_null(False).to_numpy(), False)[
            self.text.form
        ]

    def tables(self) -> dict[str, pl.DataFrame]:
        governed = _Arcs.joined(*self._of_verbs(), *self._of_nouns())
        arcs = _Arcs.joined(
            governed, *self._through_nouns(governed), *self._within_groups(), *self._of_asides()
        )
        for side in ("first", "second"):
            position, member = self.groups.listed_with(getattr(arcs, side))
            is_listed = np.arange(len(member)) >= len(arcs.first)
            arcs = replace(arcs[position], **{side: member})
            arcs.attachment[is_listed] = np.maximum(arcs.attachment[is_listed], Attachment.LISTED)
        form, manner = self.references.form[self.referent], self.references.manner[self.referent]
        first, second = form[arcs.first], np.where(arcs.inner >= 0, arcs.inner, form[arcs.second])
        is_value = self.text.is_a(Kind.VALUE)[self.referent]
        is_denied = self.text.hedged & self.text.nominal
        kept = (first >= 0) & (second >= 0) & (first != second) & ~is_value[arcs.first]
        kept &= ~is_denied[arcs.first] & ~is_denied[arcs.second]
        kept |= (
            (first >= 0)
            & (second >= 0)
            & is_value[arcs.first]
            & (arcs.shape == _shape("active"))
            & ~is_value[arcs.second]
        )
        arcs, first, second = arcs[kept], first[kept], second[kept]
        path, paths = self._paths(arcs)
        heads = self.references.forms["head"].to_numpy()
        used = np.append(first, second)
        is_used = marked(len(heads) + 1, np.append(used, heads[used]))[:-1]
        renumbered = np.append(np.cumsum(is_used) - 1, -1)
        columns = {"first": renumbered[first], "second": renumbered[second], "path": path}
        links = pl.DataFrame({**columns, "passage": self.text.sentence[arcs.second]}).cast(pl.UInt32)
        marks = self._marks()[self.referent]
        links = links.with_columns(
            reference=np.maximum(manner[arcs.first], manner[arcs.second] * (arcs.inner < 0)),
            attachment=arcs.attachment.astype(np.uint8),
            first_mark=marks[arcs.first],
            second_mark=marks[arcs.second] * (arcs.inner < 0),
        )
        forms = self.references.forms.filter(is_used).select(
            "key",
            "common_key",
            "is_value",
            head=pl.Series(renumbered[heads[is_used]]).replace(-1, None).cast(pl.UInt32),
        )
        return {"links": links, "link_forms": forms, "link_paths": paths}

    def _marks(self) -> Ints:
        """What a mention shows of its type."""
        text = self.text
        shown = [
            text.quoted,
            text.says(["he", "his", "him", "she", "her"]),
            text.says(["it", "its"]),
            text.definite,
        ]
        return np.select(shown, list(range(1, len(shown) + 1))).astype(np.uint8)

    def _paths(self, arcs: _Arcs) -> tuple[Ints, pl.DataFrame]:
        # A date takes "in", "on" or nothing, and they all mean the same.
        is_when = self.is_date[arcs.second] & (arcs.shape != _shape("aside")) & (arcs.preposition >= 0)
        is_when &= np.append(self.vocabulary.is_in(["in", "on"]).to_numpy(), False)[arcs.preposition]
        path, example = number(mix(arcs.shape, is_when, *(getattr(arcs, name) for name in _WORD_COLUMNS)))
        arcs, is_when = arcs[example], is_when[example]
        words = pl.concat([self.vocabulary, pl.Series([None], dtype=pl.String)])
        stemmed = pl.concat([stems(self.text.vocabulary), words[len(self.text.vocabulary) :]])
        in_cores = replace(arcs, preposition=np.where(is_when, self.mark["in"], arcs.preposition))
        parts = []
        for shape, (text, core) in enumerate(_SHAPES.values()):
            rows = np.flatnonzero(arcs.shape == shape)
            spelled = {
                "text": _spelled(text, arcs[rows], words),
                "core": _spelled(core, in_cores[rows], stemmed),
            }
            parts.append(pl.DataFrame({"row": rows, **spelled}))
        return path, pl.concat(parts).sort("row").drop("row")

    def _arcs(self, shape: str, first: Ints, second: Ints, **columns: Ints | int) -> _Arcs:
        given = (
            dict.fromkeys((*_WORD_COLUMNS, "inner"), -1) | {"attachment": 0, "shape": _shape(shape)} | columns
        )
        filled = {
            name: np.broadcast_to(values, len(first)).astype(np.int32) for name, values in given.items()
        }
        return _Arcs(first, second, **filled)[(first >= 0) & (second >= 0)]

    def _of_verbs(self) -> Iterator[_Arcs]:
        clauses, text, rows = self.clauses, self.text, np.append(self.rows, -1)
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
        is_stated = ~clauses.hedged[verb] & ~clauses.hedged[clauses.predicate[dependant]]
        dependant, verb = dependant[is_stated], verb[is_stated]
        main = clauses.predicate[dependant]
        is_direct = clauses.is_object[dependant]
        is_when = is_direct & self.is_date[rows[dependant]] & text.passive[rows[verb]]  # "born 1879"
        is_active = is_direct & ~text.passive[rows[verb]]
        has_object = clauses.is_object[main + 1] & ~is_direct & (clauses.kind[main + 1] != Kind.VALUE)
        direct = rows[main + 1]
        distance = clauses.distance[dependant] - has_object
        attachment = np.select(
            [clauses.distance[dependant] < 0, distance == 1, distance > 1],
            [Attachment.FRONTED, Attachment.SECOND, Attachment.DISTANT],
        )
        words = {
            "trigger": self.word[verb],
            "auxiliary": text.auxiliary[rows[verb]],
            "preposition": np.select([is_when, is_direct], [self.mark["in"], -1], self.word[dependant - 1]),
        }
        object_word = np.select([~has_object, self.is_plain[direct]], [-1, text.word[direct]], self.mark["…"])
        second = rows[dependant]
        host = self.references.host[rows[clauses.segment[verb]]]
        near = np.where(clauses.subject[verb] >= 0, rows[clauses.subject[verb]], host)
        for subject, least in ((near, 0), (rows[clauses.far_subject[verb]], Attachment.LOOSE)):
            reach = np.maximum(attachment, least)
            yield self._arcs(
                "verb",
                np.where(is_active, -1, subject),
                second,
                object=object_word,
                attachment=reach,
                **words,
            )
            yield self._arcs("active", np.where(is_active, second, -1), subject, attachment=reach, **words)
        # "Its headquarters are in"
        owner = np.maximum(self.groups.possessor[near], self.complement[near])
        owner = np.where((near >= 0) & self.is_plain[near] & ~has_object, owner, -1)
        yield self._arcs(
            "owned subject", owner, second, object=text.word[near], attachment=attachment, **words
        )
        yield self._arcs(
            "of object",
            np.where(has_object & ~self.is_plain[direct], direct, -1),
            second,
            attachment=attachment,
            **words,
        )
        # "had a son, John"
        description = self.groups.description[second]
        yield self._arcs(
            "verb",
            np.where(description >= 0, near, -1),
            second,
            via=text.word[description],
            attachment=attachment,
            **words,
        )

    def _of_nouns(self) -> Iterator[_Arcs]:
        """A preposition after a noun phrase, or after the phrases that follow a predicate noun."""
        clauses, text, rows = self.clauses, self.text, self.rows
        next_to = np.flatnonzero(clauses.has_preposition & before(clauses.nominal, 2))
        further = np.flatnonzero((clauses.predicate >= 0) & clauses.is_predicate_noun[clauses.predicate])
        further = further[(clauses.predicate[further] != further - 2) & clauses.has_preposition[further]]
        dependant, noun = np.append(next_to, further), np.append(next_to - 2, clauses.predicate[further])
        attachment = np.append(
            np.zeros(len(next_to)),
            np.where(clauses.distance[further] > 1, Attachment.DISTANT, Attachment.SECOND),
        )
        is_stated = ~text.conditional[rows[noun]]
        dependant, noun, attachment = dependant[is_stated], noun[is_stated], attachment[is_stated]
        position, head = self.groups.listed_with(rows[noun])
        shared = (position == np.arange(len(position))) | self.is_noun[head]
        position, head = position[shared], head[shared]
        dependant, noun = dependant[position], noun[position]
        description = self.groups.description[head]
        trigger = np.where(self.is_noun[head], head, description)
        tense = np.where(clauses.tense[noun] >= 0, clauses.tense[noun], self.mark[","])
        arcs = self._arcs(
            "noun",
            np.where(self.is_noun[head], self.referent[head], head),
            rows[dependant],
            trigger=text.word[trigger],
            attribute=text.attribute[trigger],
            auxiliary=np.where(self.is_noun[head], tense, -1),
            preposition=self.word[dependant - 1],
            attachment=attachment[position],
        )
        arcs.shape[description >= 0] = _shape("described")
        yield arcs

    def _through_nouns(self, arcs: _Arcs) -> Iterator[_Arcs]:
        """ "born in the village of X", "caused an increase of X" and "has 300 employees"."""
        is_active = arcs.shape == _shape("active")
        noun = np.where(is_active, arcs.first, arcs.second)
        is_open = (
            self.is_plain[noun]
            & (arcs.via < 0)
            & (arcs.trigger >= 0)
            & (arcs.shape != _shape("owned subject"))
        )
        arcs, noun, is_active = arcs[is_open], noun[is_open], is_active[is_open]
        arcs = replace(arcs, via=self.text.word[noun])
        beyond = self.complement[noun]
        reached = replace(
            arcs,
            first=np.where(is_active, beyond, arcs.first),
            second=np.where(is_active, arcs.second, beyond),
        )
        yield replace(reached, joint=np.full_like(arcs.via, self.mark["of"]))[beyond >= 0]
        count = self.groups.value[noun]
        counted = replace(
            arcs,
            first=np.where(is_active, arcs.second, arcs.first),
            second=count,
            shape=np.full_like(arcs.shape, _shape("counted")),
        )
        yield counted[(count >= 0) & (arcs.shape != _shape("of object"))]

    def _within_groups(self) -> Iterator[_Arcs]:
        groups, text = self.groups, self.text
        head = np.flatnonzero((groups.possessor >= 0) & text.nominal & ~text.conditional)
        is_noun = self.is_noun[head]
        words = {
            "trigger": np.where(is_noun, text.word[head], -1),
            "attribute": np.where(is_noun, text.attribute[head], -1),
        }
        yield self._arcs("possessed", self.referent[head], groups.possessor[head], **words)
        head = np.flatnonzero((groups.suffix >= 0) & ~text.conditional)
        suffix = groups.suffix[head]
        yield self._arcs("suffixed", self.referent[head], groups.possessor[suffix], trigger=text.word[suffix])
        head = np.flatnonzero(self.is_noun & ~text.conditional)
        first, words = (
            self.referent[head],
            {"trigger": text.word[head], "auxiliary": np.full(len(head), self.mark[","])},
        )
        yield self._arcs("modified", first, groups.value[head], **words)
        for inner in text.modifiers:
            yield self._arcs(
                "modified", first, np.where(inner[head] >= 0, head, -1), inner=inner[head], **words
            )
        first, second, steps = groups.addresses
        yield self._arcs("address", first, second, object=np.where(steps > 1, self.mark["…"], -1))

    def _of_asides(self) -> Iterator[_Arcs]:
        """Phrases in brackets that no verb governs: "(14 March 1879 in Ulm – 18 April 1955)"."""
        clauses, rows, mark = self.clauses, self.rows, self.mark
        host = self.references.host[rows[clauses.segment]]
        is_dash, is_date = clauses.kind == Kind.DASH, self.is_date[rows]
        earlier, later = clauses.previous(is_dash), clauses.following(is_dash, clauses.kind == Kind.BREAK)
        start, end = clauses.previous(is_date)[earlier], clauses.following(is_date, is_dash)[later]
        cue = np.where(
            np.isin(before(clauses.kind), (Kind.PREPOSITION, Kind.COMMON, Kind.OTHER, Kind.VERB)),
            before(self.word[:-1]),
            -1,
        )
        is_first = np.isin(before(clauses.kind), (Kind.EDGE, Kind.BREAK))
        in_range = (is_date | clauses.has_preposition) & ((earlier >= 0) | (later >= 0))
        is_alone = (clauses.predicate < 0) & (
            (is_first & after(clauses.kind != Kind.COLON)) | (is_date & (cue >= 0))
        )
        own = np.flatnonzero((host >= 0) & clauses.nominal & (in_range | is_alone))

        def other_end(date: Ints, as_date: str, as_year: str) -> Ints:
            return np.select([date < 0, self.is_year[rows[date]]], [mark["–"], mark[as_year]], mark[as_date])[
                own
            ]

        yield self._arcs(
            "aside",
            host[own],
            rows[own],
            object=np.where(earlier[own] >= 0, other_end(start, "<date> –", "<year> –"), -1),
            preposition=cue[own],
            via=np.where((later[own] >= 0) & (earlier[own] < 0), other_end(end, "– <date>", "– <year>"), -1),
        )


def _shape(name: str) -> int:
    return list(_SHAPES).index(name)


def _spelled(template: str, arcs: _Arcs, words: pl.Series) -> pl.Series:
    parts = [
        pl.lit(words.gather(getattr(arcs, part)) if part in _WORD_COLUMNS else part)
        for part in template.split()
    ]
    return pl.select(pl.concat_str(parts, separator=" ", ignore_nulls=True)).to_series()
