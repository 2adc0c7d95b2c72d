"""Find the noun phrases of tagged tokens, on whole columns."""

from dataclasses import dataclass

import numpy as np

from ontology.arrays import Flags, Ints
from reader.text import words
from reader.text.arrays import after, before
from reader.text.tags import Tags, tagged
from reader.text.tokens import Words

ROLES = ("phrase", "joined", "modifier", "head")
POSSESSIVES = {"'s", "’s", "'", "’"}
_MOST_JOINTS = 3  # small words that one name may reach across
_SHORT_HONORIFICS = {word for word in words.HONORIFICS if word.endswith(".")}


@dataclass(frozen=True)
class Classes:
    """What each token can be in a noun phrase."""

    name: Flags
    noun: Flags
    adjective: Flags
    placed: Flags  # Its capital, if it has one, may be due to its position.
    headline: Flags  # In a sentence where every word has a capital.


def _cased(lower_case: frozenset[str]) -> frozenset[str]:
    return lower_case | {word.capitalize() for word in lower_case}


def classify(tokens: Words, tags: Tags) -> Classes:
    inside = ~tokens.opens
    wordlike = tokens.matching(r"\p{L}") & ~tokens.matching(r"[@\\_]|//|^www\.|^['’]|^.{41}")
    wordlike &= ~tokens.among(words.NUMBER_SIGNS)
    capital = tokens.matching(r"\p{Lu}") & wordlike
    placed = tokens.opens | before(
        tagged(tags, "``") | tokens.among({":", "•", "-"}) | (tokens.opens & ~wordlike)
    )
    headline = _in_headline(tokens, tags, capital, wordlike)
    nominal = tagged(tags, "NN NNS NNP NNPS FW") & wordlike & ~tokens.among(_cased(words.PRONOUNS))
    proper_tag = tagged(tags, "NNP NNPS")
    adjective = tagged(tags, "JJ") & wordlike & ~tokens.among(_cased(words.UNCLASSIFYING))

    name = capital & (~(placed | headline) | proper_tag | (headline & (nominal | adjective)))
    name |= (
        capital & nominal & (tokens.matching(r".\p{Lu}") | (after(name & inside) & ~after(name & inside, 2)))
    )
    name |= capital & adjective & after(tagged(tags, "VBZ VBD MD") & inside)  # "French is spoken"
    name &= ~(tokens.matching(r"-\p{Ll}+$") & ~nominal)  # "London-based"
    # A function word has a capital within a name ("Doctor Who") or by accident, but opens none.
    name &= ~tokens.among(words.SENTENCE_OPENERS) | proper_tag | (before(name) & inside & ~headline)
    name &= ~tokens.among({"The", "THE"}) | (before(name) & after(name) & inside)
    name &= ~tokens.among({"I"}) | (before(name) & inside & ~after(tagged(tags, "VBP MD")))

    noun = nominal | _gerunds(tokens, tags) | (_nouns_by_position(tokens, tags, nominal) & wordlike)
    noun &= ~_missed_verbs(tokens, tags, name)
    noun &= ~name & ~tokens.matching(r"^(?:[0-9.,]+(?:s|st|nd|rd|th)|\p{Ll}\.?)$")
    letter = tokens.matching(r"^[A-HJ-Z](?:[0-9]{1,2}|\.)?$") & before(noun) & inside & ~after(name & inside)
    letter &= ~before(tagged(tags, "NNS"))
    noun |= letter  # "vitamin C"
    name &= ~letter
    name |= before(name) & inside & tokens.matching(r"^[0-9]+ers$")
    name |= _inner_words(tokens, name)
    participle = tagged(tags, "VBG VBN") & ~tokens.among(words.NOT_GERUNDS | words.UNCLASSIFYING)
    adjective |= participle & before(tagged(tags, "DT PRP$ POS JJ")) & inside  # "the fried rice"
    return Classes(
        name, noun & ~name, adjective & ~name & ~noun & ~tokens.matching(r"^[0-9]"), placed, headline
    )


def _in_headline(tokens: Words, tags: Tags, capital: Flags, wordlike: Flags) -> Flags:
    starts = np.flatnonzero(tokens.opens)
    lower = wordlike & ~capital & ~tagged(tags, "DT IN CC TO") & ~tokens.among(words.PARTICLES)
    return np.repeat(~np.logical_or.reduceat(lower, starts), np.diff(starts, append=len(tags)))


def _missed_verbs(tokens: Words, tags: Tags, name: Flags) -> Flags:
    """In a sentence that seems to have no verb, a noun where one would stand: "the Severn flood often"."""
    starts = np.flatnonzero(tokens.opens)
    has_verb = np.logical_or.reduceat(tagged(tags, "VB VBP VBZ VBD MD"), starts)
    is_placed = before(name) & ~tokens.opens & after(tagged(tags, "RB DT") & ~tokens.opens)
    return is_placed & ~np.repeat(has_verb, np.diff(starts, append=len(tags)))


def _gerunds(tokens: Words, tags: Tags) -> Flags:
    """Forms in -ing with no object after them and no auxiliary before: "such as swimming and diving"."""
    gerund = tagged(tags, "VBG") & ~tokens.among(_cased(words.NOT_GERUNDS))
    ends = after(tagged(tags, ". , : -RRB- -LRB- CC VBZ VBD MD") | tokens.opens)
    ends[-1:] = True
    verbal = before(tokens.among(words.AUXILIARIES) | tagged(tags, "RB PRP WRB NNS NNP")) & ~tokens.opens
    return gerund & ends & ~verbal


def _nouns_by_position(tokens: Words, tags: Tags, nominal: Flags) -> Flags:
    """Words tagged as adjectives or verbs where only a noun can stand."""
    inside = ~tokens.opens
    adjective = tagged(tags, "JJ") & ~tokens.among(words.UNCLASSIFYING)
    verb = tagged(tags, "VB VBP VBZ") & ~tokens.among(words.AUXILIARIES)
    article = before(tokens.among({"a", "an", "A", "An"}))
    article |= before(article & adjective)
    closed = after(tagged(tags, ". IN WDT VBZ VBD") | tokens.opens)
    subject = before(tagged(tags, "DT IN")) & after(tagged(tags, "VBZ VBD VBP MD"))
    such_as = tokens.among({"such"}) & after(tokens.among({"as"}))
    example = before(such_as, 2) & ~after(nominal | adjective) & ~after(adjective, 2)
    separator = tagged(tags, ", CC")
    follows_noun = before(nominal, 2) & before(separator)
    precedes_noun = after(nominal, 2) | (after(separator, 2) & after(nominal, 3))
    listed = follows_noun & after(separator) & precedes_noun & before(tagged(tags, ","))
    return inside & (
        (adjective & ((article & closed) | subject))  # "a herbivorous mammal in", "the oboe is"
        | ((adjective | verb) & (after(such_as) | example))  # "prey such as", "such as popcorn"
        | (verb & listed)  # "flute, bass and drums"
    )


def _inner_words(tokens: Words, name: Flags) -> Flags:
    """The particles and commas that have the same name on both sides."""
    inside = ~tokens.opens
    particle = tokens.among(words.PARTICLES) & inside
    goes_on = name & inside
    single = before(name) & particle & after(goes_on)
    double = before(name) & particle & after(particle) & after(goes_on, 2)
    comma = before(name) & tokens.among({","}) & after(tokens.among(words.NAME_SUFFIXES) & goes_on)
    return single | double | before(double) | (comma & inside)


def ends_title(tokens: Words, name: Flags) -> Flags:
    """The "Sir" of "Sir John Grey". Before a lone surname it is part of the name."""
    goes_on = name & ~tokens.opens
    is_given_name = goes_on & ~tokens.among(words.HONORIFICS | words.PARTICLES | {"General"})
    return tokens.among(words.HONORIFICS) & after(is_given_name) & after(goes_on, 2)


def find_spans(tokens: Words, tags: Tags, classes: Classes) -> tuple[Ints, Ints, Ints]:
    """The start, end and role of every mention, in no order."""
    name, noun, adjective = classes.name, classes.noun, classes.adjective
    inside = ~tokens.opens
    full_name = before(ends_title(tokens, name))
    in_name = name & before(name) & inside & ~full_name
    title = tokens.among(_SHORT_HONORIFICS) & after(full_name) & ~in_name
    name_start, name_end = _runs(name & ~title, in_name)
    noun_start, noun_end = _runs(noun, noun & before(noun) & inside)

    # A common phrase grows leftwards over its adjectives, and then over one name.
    start = _extend_left(noun_start, *_runs(adjective, adjective & before(adjective) & inside), inside)
    can_modify = ~tokens.among(words.MONTHS)[name_end - 1]
    common_start = _extend_left(start, name_start[can_modify], name_end[can_modify], inside)
    modifies = np.zeros(len(tags), bool)
    modifies[common_start] = True
    modifies = modifies[name_start]
    has_head = common_start < noun_start

    joined_start, joined_end = _joined(tokens, tags, name_start, name_end, noun_start, noun_end)
    groups = [
        (common_start, noun_end, "phrase"),
        (name_start[~modifies], name_end[~modifies], "phrase"),
        (name_start[modifies], name_end[modifies], "modifier"),
        (noun_start[has_head], noun_end[has_head], "head"),
        (joined_start, joined_end, "joined"),
    ]
    starts, ends, roles = zip(*groups, strict=True)
    role = np.repeat([ROLES.index(role) for role in roles], [len(start) for start in starts])
    return np.concatenate(starts), np.concatenate(ends), role


def _runs(member: Flags, continues: Flags) -> tuple[Ints, Ints]:
    return np.flatnonzero(member & ~continues), np.flatnonzero(member & ~after(continues)) + 1


def _extend_left(starts: Ints, run_start: Ints, run_end: Ints, inside: Flags) -> Ints:
    """Move each start back over the run that ends there, within its sentence."""
    length = np.zeros(len(inside) + 1, np.int16)
    length[run_end] = run_end - run_start
    return starts - length[starts] * inside[starts]


def _joined(
    tokens: Words, tags: Tags, start: Ints, end: Ints, noun_start: Ints, noun_end: Ints
) -> tuple[Ints, Ints]:
    """Names that may reach across a small word. The corpus's counts later tell which are one thing."""
    inside = np.append(~tokens.opens, [False, False, False])

    def next_is(mask: Flags, distance: int = 0) -> Flags:
        return mask.take(end + distance, mode="clip") & inside[end + distance]

    gap = np.append(start[1:], -1) - end
    adjacent = (gap == 1) & inside[end + 1]
    across_the = (gap == 2) & next_is(tokens.among({"the"}), 1) & inside[end + 2]
    possessive = next_is(tokens.among(POSSESSIVES) & tagged(tags, "POS"))
    of = next_is(tokens.among({"of", "for"})) & (adjacent | across_the)
    conjunction = next_is(tokens.among({"and"})) & (adjacent | across_the)
    comma = next_is(tokens.among({","})) & adjacent
    at = next_is(tokens.among({"at"})) & adjacent
    dated = tokens.among(words.MONTHS)
    link = (of | conjunction | at | (possessive & adjacent)) & ~after(dated[start]) & ~dated[end - 1]

    starts, ends = [], []
    chain = link
    for links in range(1, _MOST_JOINTS + 1):
        first = np.flatnonzero(chain)
        starts.append(start[first])
        ends.append(end[first + links])
        chain = chain & after(link, links)

    campus = np.flatnonzero(of & after(comma) & ~after(comma | link, 2))  # "University of Wales, Bangor"
    numbered = next_is(tokens.matching(r"^[0-9]{1,3}$")) & ~dated[end - 1] & ~next_is(dated, 1)
    numbered &= ~next_is(tagged(tags, "NNS CD") | tokens.among({"–", "-", "%"}), 1)  # "Apollo 11"
    of_year = next_is(tokens.among({"of"})) & next_is(tokens.matching(r"^[12][0-9]{3}$"), 1) & ~dated[end - 1]
    nouns = np.zeros(len(inside), np.int16)
    nouns[noun_start] = noun_end - noun_start
    # "Alzheimer's disease"
    eponym = possessive & (nouns[end + 1] == 1) & inside[end + 1] & next_is(tagged(tags, "NN"), 1)
    bare = possessive & ~next_is(tagged(tags, "NN NNS NNP NNPS JJ JJS JJR CD VBG VBN RB RBS ``"), 1)
    return (
        np.concatenate([*starts, start[campus], start[numbered | bare], start[eponym | of_year]]),
        np.concatenate([*ends, end[campus + 2], end[numbered | bare] + 1, end[eponym | of_year] + 2]),
    )
