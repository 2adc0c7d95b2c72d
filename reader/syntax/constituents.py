"""Sentences as a row of constituents: noun phrases, verbs, and the small words that join them.

Determiners, adverbs and auxiliaries become traits of what they precede. An aside in brackets is moved out,
to be a segment of its own. An EDGE stands before and after every segment.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
import polars as pl

from ontology.arrays import Flags, Ints, changes, latest, marked, soonest
from reader.syntax.literals import Literals, with_literals
from reader.syntax.noun_phrases import NounPhrases
from reader.text import words
from reader.text.arrays import after, before
from reader.text.hyphens import PARTICIPLE
from reader.text.lexicon import Lexicon
from reader.text.phrases import QUOTES
from reader.text.tags import TAGS, Tags, tagged
from reader.text.tokens import Words


class Kind(IntEnum):
    NAME, COMMON, VALUE, PRONOUN = range(4)
    VERB, PREPOSITION, COMMA, AND, RELATIVE, DASH, COLON, BREAK, OTHER, EDGE = range(4, 14)


BE = words.word_set("am is are was were be been being")
SUBJECT_PRONOUNS = words.word_set("he she they we i")
_HAVE_OR_DO = words.word_set("has have had having do does did")
# After these, an infinitive says what happened and not what was meant to.
_FACTIVE = words.word_set("known shown found reported demonstrated went began came continued")
_HEDGES = words.word_set("""
    not n't never no neither nor without longer may might could would should must will shall cannot possibly
    perhaps probably allegedly reportedly supposedly purportedly falsely wrongly mistakenly almost nearly
""")
_CONDITIONS = words.word_set("""
    if whether unless ? rumour rumours rumoured rumor rumors rumored denied denies deny alleged
""")
_SUBORDINATORS = words.word_set("""
    ; . ! ? although though while whilst because whereas if whether unless when where but so how why what
""")
_SOMETIMES_SUBORDINATORS = words.word_set("after before since until as once")


@dataclass(frozen=True)
class Constituents:
    """Columns with a row for each constituent. -1 stands for no word and no form."""

    vocabulary: pl.Series
    """In lower case, without repeats."""
    forms: pl.DataFrame
    """key, common_key, is_value, and the `head` form of a common phrase."""
    kind: Ints
    sentence: Ints
    start: Ints
    end: Ints
    """Among the tokens that `split_hyphens` gives."""
    word: Ints
    """A phrase's last word."""
    first_word: Ints
    attribute: Ints
    """The word before a common noun that says which: "official" in "official language"."""
    auxiliary: Ints
    form: Ints
    modifiers: tuple[Ints, Ints]
    """The forms of the name and of the noun within a common phrase: "a Boston hockey team"."""
    host: Ints
    """For the EDGE of an aside, the constituent that the brackets follow."""
    determined: Flags
    definite: Flags
    plural: Flags
    quoted: Flags
    possessor: Flags
    finite: Flags
    passive: Flags
    suffix: Flags
    """ "-induced" """
    exemplifies: Flags
    """After "such"."""
    hedged: Flags
    """Negated, or only possible."""
    conditional: Flags
    """In a question, or after "if" or "denied"."""

    def says(self, wanted: Iterable[str]) -> Flags:
        return self._lexicon.among(self.word, wanted)

    def is_a(self, *kinds: Kind) -> Flags:
        return np.logical_or.reduce([self.kind == int(kind) for kind in kinds])

    @cached_property
    def nominal(self) -> Flags:
        return self.kind < Kind.VERB

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon(self.vocabulary)


def read_constituents(tokens: Words, tags: Tags) -> Constituents:
    literals = with_literals(tokens, tags)
    tokens = literals.tokens
    # The treebank makes "due to" two prepositions. It is read as "native to" is.
    tags = np.where(tokens.among({"due"}), np.uint8(TAGS.index("JJ")), literals.tags)
    lower = tokens.vocabulary.str.to_lowercase().str.strip_prefix("-").replace("", "-")
    encoded = lower.to_arrow().dictionary_encode()
    folded = Words(
        pl.Series(encoded.dictionary),
        encoded.indices.to_numpy().astype(np.intp).take(tokens.word),
        tokens.opens,
    )
    phrases = NounPhrases(literals)
    kind = _kinds(folded, tags, phrases, literals)
    suffix = (tokens.matching("^" + PARTICIPLE) | before(tokens.among({"-"}))) & tagged(tags, "VBN VBD")
    suffix &= tokens.matching("^-") | before(tokens.among({")"}), 2)
    is_kept = (kind != Kind.EDGE) & ~(after(suffix) & tokens.among({"-"}))
    is_kept &= ~_only_leading(folded, tags, kind, is_kept)
    token, host = _in_segments(tokens, np.flatnonzero(is_kept))
    is_edge = token < 0
    sentence, row = literals.sentence, np.full(len(kind) + 1, -1)
    row[token], row[-1] = np.arange(len(token)), -1
    # What is left out leads up to the next constituent of its sentence.
    left_out, following = (
        np.flatnonzero(~is_kept & ~phrases.is_inside),
        np.append(np.flatnonzero(is_kept), -1),
    )
    following = following[following[:-1].searchsorted(left_out)]
    led = np.where(sentence[following] == sentence[left_out], row[following], -1)

    def own(values: np.ndarray, otherwise: int | bool) -> np.ndarray:
        return np.where(is_edge, otherwise, values.take(token, mode="wrap"))

    def last_in_lead(flags: Flags) -> Ints:
        found, is_wanted = np.full(len(token), -1), flags[left_out] & (led >= 0)
        found[led[is_wanted]] = left_out[is_wanted]
        return found

    def led_by(flags: Flags) -> Flags:
        return last_in_lead(flags) >= 0

    last = np.maximum(phrases.end[token] - 1, token)
    kinds = own(kind, Kind.EDGE).astype(np.uint8)
    is_verb = kinds == Kind.VERB
    be = last_in_lead(folded.among(BE))
    has_auxiliary = led_by(tagged(tags, "VBZ VBD VBP MD"))
    is_past = own(tagged(tags, "VBN VBD"), False) & is_verb
    next_kind = after(kinds)
    has_object = np.isin(next_kind, (Kind.NAME, Kind.COMMON, Kind.PRONOUN)) & ~folded.among({"born"})[token]
    has_agent = after(own(folded.among({"by"}), False))
    # Taggers mix up the past tense and the participle, and what follows tells them apart.
    is_participle = is_past & ~has_object & (own(tagged(tags, "VBN"), False) | has_agent)
    is_participle |= own(suffix | folded.among({"born"}) | tagged(tags, "JJ"), False)
    is_infinitive = led_by(tagged(tags, "TO"))
    # "does not promote A or cause B"
    is_infinitive |= (
        own(tagged(tags, "VB"), False) & ~has_auxiliary & before(np.isin(kinds, (Kind.AND, Kind.COMMA)))
    )
    is_factive = is_infinitive & before(own(folded.among(_FACTIVE), False))
    is_hedge = folded.among(_HEDGES) & ~after(folded.among({"only"}))
    # "There is no evidence that"
    conditional = folded.among(_CONDITIONS) | (
        folded.among({"that"}) & is_hedge[latest(is_hedge | tokens.opens)]
    )
    conditional[latest(tokens.opens)[folded.among({"?"}) & after(tokens.opens)]] = True
    is_attribute = tagged(tags, "JJ JJS NN VBN") & tokens.matching(r"^\p{Ll}") & after(~tokens.opens)
    is_common = kinds == Kind.COMMON
    return Constituents(
        folded.vocabulary,
        phrases.forms,
        kinds,
        sentence[np.where(is_edge, after(token), token)],
        literals.source[token],
        literals.source[last + 1],
        word=np.where(is_edge, -1, folded.word[last]),
        first_word=own(folded.word, -1),
        attribute=np.where(
            is_common & before(is_attribute)[last], folded.word.take(last - 1, mode="clip"), -1
        ),
        auxiliary=np.where((be >= 0) & is_verb, folded.word[be], -1),
        form=own(phrases.form, -1),
        modifiers=(own(phrases.name_within, -1), own(phrases.noun_within, -1)),
        host=host,
        determined=led_by(tagged(tags, "DT")),
        definite=led_by(folded.among({"the", "this"})),
        plural=tagged(tags, "NNS NNPS")[last] & ~is_edge,
        quoted=own(literals.form >= 0, False) & (kinds == Kind.NAME),
        possessor=(after(tagged(tags, "POS"))[last] | tagged(tags, "PRP$ WP$")[last]) & ~is_edge,
        finite=is_verb & (has_auxiliary | (~is_participle & ~is_infinitive & ~tagged(tags, "VBG")[token])),
        passive=is_verb & ((is_past & (be >= 0)) | (is_participle & ~led_by(folded.among(_HAVE_OR_DO)))),
        suffix=own(suffix, False),
        exemplifies=led_by(folded.among({"such"})),
        hedged=led_by(is_hedge) | (is_infinitive & ~is_factive),
        conditional=own(conditional[latest(conditional | tokens.opens)], False),
    )


def _kinds(folded: Words, tags: Tags, phrases: NounPhrases, literals: Literals) -> Ints:
    """Of the constituent that each token opens. EDGE marks those that open none."""
    kind = np.full(len(tags), Kind.OTHER, np.uint8)
    is_value = np.append(literals.forms["is_value"].to_numpy(), False)[literals.form]
    opens_clause = folded.among(_SOMETIMES_SUBORDINATORS) & after(folded.among(SUBJECT_PRONOUNS))
    is_hedge = folded.among(_HEDGES - {"nor", "without"})
    for flags, meaning in (
        (tagged(tags, "VB VBD VBG VBN VBP VBZ"), Kind.VERB),
        (tagged(tags, "JJ") & after(tagged(tags, "IN TO")), Kind.VERB),  # "is native to"
        (tagged(tags, "IN TO") | folded.among({"including", "according"}), Kind.PREPOSITION),
        (folded.among({","}), Kind.COMMA),
        (folded.among({"and", "or", "&"}), Kind.AND),
        (folded.among({"–", "-", "—", "--"}), Kind.DASH),
        (folded.among({":"}), Kind.COLON),
        (tagged(tags, "PRP PRP$ EX"), Kind.PRONOUN),
        (folded.among(_SUBORDINATORS | {"that"}) | opens_clause | tagged(tags, "WP$"), Kind.BREAK),
        (
            folded.among({"who", "whom", "which"}) | (folded.among({"that"}) & tagged(tags, "WDT")),
            Kind.RELATIVE,
        ),
        (tagged(tags, "DT PDT RB RBR RBS RP MD POS `` ''") & ~folded.among({"that"}), Kind.EDGE),
        (is_hedge | folded.among({*QUOTES, "such"}), Kind.EDGE),
        (phrases.end > 0, Kind.COMMON),
        (phrases.is_name | (literals.form >= 0), Kind.NAME),
        (is_value, Kind.VALUE),
        (phrases.is_inside | (phrases.is_title & (phrases.end == 0)), Kind.EDGE),
    ):
        kind[flags] = meaning
    return kind


def _only_leading(folded: Words, tags: Tags, kind: Ints, is_kept: Flags) -> Flags:
    """Auxiliaries before a verb, and adjectives before a noun."""
    token = np.flatnonzero(is_kept)
    kind, tags = kind[token], tags[token]
    is_modifier = tagged(tags, "JJ JJR JJS CD")
    adjective = (kind == Kind.OTHER) & is_modifier
    adjective |= np.isin(kind, (Kind.COMMA, Kind.AND)) & before(adjective) & after(is_modifier)
    leading = adjective & (kind[soonest(~adjective)] <= Kind.VALUE)
    is_verb = kind == Kind.VERB
    leading |= is_verb & folded.among(BE | _HAVE_OR_DO)[token] & after(is_verb)
    leading |= tagged(tags, "TO") & after(is_verb & tagged(tags, "VB"))
    return marked(len(is_kept), token[leading & after(~folded.opens[token])])


def _in_segments(tokens: Words, token: Ints) -> tuple[Ints, Ints]:
    """The tokens of the main segments and then of the asides, with -1 for an EDGE; and each row's host."""
    opens, closes = (tokens.among(marks)[token] for marks in ({"(", "["}, {")", "]"}))
    sentence = np.cumsum(tokens.opens)[token]
    begins = changes(sentence)
    level = np.cumsum(opens.astype(np.int32) - closes)
    is_aside = level - (level - opens + closes)[latest(begins)] > 0
    bracket = latest(is_aside & (begins | ~before(is_aside)))
    main, aside = (np.flatnonzero((is_aside == wanted) & ~opens & ~closes) for wanted in (False, True))
    rows = np.append(main, aside)
    first = np.flatnonzero(np.append(changes(sentence[main]), changes(bracket[aside])))
    position = np.full(len(token) + 1, -1)
    position[rows] = np.arange(len(rows)) + np.cumsum(marked(len(rows), first))
    host = np.full(len(rows) + len(first) + 1, -1)
    opening = bracket[rows[first]]
    host[first + np.arange(len(first))] = np.where(
        (first >= len(main)) & ~begins[opening], position[opening - 1], -1
    )
    return np.append(np.insert(token[rows], first, -1), -1), host
