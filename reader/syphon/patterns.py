"""The patterns that say "Y is an X". In their names X is the label and Y the instance."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ontology.arrays import Ints
from reader.syphon.phrases import Phrases
from reader.text.lists import FINITE_VERBS
from reader.text.phrases import EMPHASISERS

# Roughly the share of each pattern's hits that are right, from a model's reading of samples.
RELIABILITY = {
    "definition": 0.9,
    **dict.fromkeys(("it is a X", "Y is one of the X", "such X as Y", "X such as Y"), 0.8),
    **dict.fromkeys(("Y is a X", "Y and other X", "X like Y", "X called Y", "Y, a X"), 0.7),
    **dict.fromkeys(("X including Y", "X include Y", "X especially Y", "Y or other X", "X e.g. Y"), 0.65),
    **dict.fromkeys(("X Y", "the X, Y,", "Y are X", "Y is the X", "the X is Y", "Y, the X", "X: Y"), 0.55),
    "the X, on Y's page": 0.25,
    "the X of Y": 0.1,
}
WORDINGS = {
    "X such as Y": "{labels} such as {name}",
    "X including Y": "{labels} including {name}",
    "X especially Y": "{labels} especially {name}",
    "Y and other X": "{name} and other {labels}",
    "Y or other X": "{name} or other {labels}",
}
"""The paper's five, as phrases for a search service."""
PATTERN_SETS = {
    "paper": tuple(WORDINGS),
    "reliable": tuple(pattern for pattern, reliability in RELIABILITY.items() if reliability > 0.5),
    "all": tuple(RELIABILITY),
}
CLASSIFYING = tuple(
    pattern for pattern, reliability in RELIABILITY.items() if reliability > 0.6 or pattern == "Y are X"
)
"""Those whose label is a class. The others also give roles: "his son Tom", "Lima is the capital"."""
COPULAS = ("is", "was", "are", "were")


class Hits(NamedTuple):
    pattern: str
    instances: Ints
    labels: Ints
    listed: bool = True
    """In a list "A and B" may be one instance or two; elsewhere it is one."""


def all_hits(text: Phrases) -> Iterator[Hits]:
    for finder in (_examples, _others, _statements, _appositions, _introductions):
        yield from finder(text)


def predicates_after(text: Phrases, verbs: Ints) -> tuple[Ints, Ints]:
    """The labels in "is a city and port", each with the position of its verb."""
    labels = text.label_starting_at(verbs + 1)
    owners = np.flatnonzero((labels >= 0) & ~text.opens_with(verbs + 1, "no"))
    listed, owner = text.list_from(labels[owners])
    first = labels[owners][owner]
    parallel = (listed == first) | (text.common[listed] & (text.plural[listed] == text.plural[first]))
    return listed[parallel], owners[owner[parallel]]


def _following(text: Phrases, pattern: str, labels: Ints, starts: Ints) -> Hits:
    found = (labels >= 0) & text.holds(text.is_phrase, starts)
    labels, starts = labels[found], starts[found]
    listed, owner = text.list_from(starts)
    return Hits(pattern, listed, labels[owner])


def _examples(text: Phrases) -> Iterator[Hits]:
    def after(pattern: str, cues: Ints, length: int = 1, plural: bool = True) -> Hits:
        labels = text.label_ending_at(text.before_comma(cues))
        labels[~text.plural[labels] & plural] = -1
        return _following(text, pattern, labels, cues + length + text.says(cues + length, ",", ":"))

    such = text.find("such")
    yield after("X such as Y", such[text.says(such + 1, "as")], length=2, plural=False)
    yield after("X including Y", text.find("including"))
    yield after("X especially Y", text.find(*EMPHASISERS))
    yield after("X like Y", _not_verbs(text, text.find("like")))
    yield after("X e.g. Y", text.find("e.g.", "e.g"))
    verbs = text.find("include", "included")
    starts = verbs + 1 + text.says(verbs + 1, ",", ":")
    yield _following(text, "X include Y", text.label_heading(verbs), starts)

    colons = text.find(":")
    colons = colons[text.holds(text.is_phrase, colons + 1)]
    yield after("X: Y", colons[text.list_goes_on(colons + 1)])

    as_ = text.find("as")
    as_ = as_[text.opens_with(as_ - 1, "such") & text.holds(text.common & text.plural, as_ - 1)]
    yield _following(text, "such X as Y", as_ - 1, as_ + 1)


def _not_verbs(text: Phrases, likes: Ints) -> Ints:
    """In "Children like dogs." nothing else can be the verb."""
    suspects = np.flatnonzero(
        text.holds(text.opens_sentence, likes - 1) & text.holds(text.is_phrase, likes + 1)
    )
    listed, owner = text.list_from(likes[suspects] + 1)
    return np.delete(likes, suspects[owner[text.is_tagged(listed + 1, ".")]])


def _others(text: Phrases) -> Iterator[Hits]:
    for conjunction in ("and", "or"):
        cues = text.find(conjunction)
        cues = cues[text.holds(text.says_other, cues + 1)]
        labels, ends = text.label_starting_at(cues + 1), cues - 1 - text.says(cues - 1, ",")
        found = (labels >= 0) & text.holds(text.is_phrase, ends)
        found &= text.plural[labels] | ~text.opens_with(cues + 1, "the", "one")
        listed, owner = text.list_until(ends[found])
        yield Hits(f"Y {conjunction} other X", listed, labels[found][owner])


def _statements(text: Phrases) -> Iterator[Hits]:
    verbs = text.find(*COPULAS)
    subjects = text.subject_of(verbs)
    stated, subjects = verbs[subjects >= 0], subjects[subjects >= 0]
    labels, owner = predicates_after(text, stated)
    stated, subjects = stated[owner], subjects[owner]
    partitive = text.says(stated + 1, "one", "any", "among", "the")
    indefinite = text.opens_with(stated + 1, "a", "an")
    definite = text.opens_with(stated + 1, "the") | text.possessed[stated + 1]
    bare = text.says(stated, "are", "were") & text.plural[labels] & ~text.determined[stated + 1] & ~definite
    for pattern, fits in (
        ("Y is a X", indefinite),
        ("Y is one of the X", partitive),
        ("Y is the X", definite),
    ):
        twice = (
            fits
            & text.says(subjects - 1, "or")
            & text.holds(text.is_phrase & text.opens_sentence, subjects - 2)
        )
        both = np.append(subjects[fits], subjects[twice] - 2)  # "The cougar or puma is a cat"
        yield Hits(pattern, both, np.append(labels[fits], labels[twice]), listed=False)
    listed, owner = text.list_until(subjects[bare])
    yield Hits("Y are X", listed, labels[bare][owner])

    named = verbs[text.holds(text.proper, verbs + 1)]
    yield _singly_or_listed(text, "the X is Y", text.label_heading(named), named + 1)


def _appositions(text: Phrases) -> Iterator[Hits]:
    commas = text.find(",")
    commas = commas[text.holds(text.is_phrase, commas - 1) & ~text.ends_introduction[commas]]
    # After "Dover, Kent," or "Anna, Ben," nothing says which name the next phrase describes.
    commas = commas[~(text.says(commas - 2, ",", "and", "or") & text.holds(text.is_phrase, commas - 3))]
    labels = text.label_starting_at(commas + 1)
    commas, labels = commas[labels >= 0], labels[labels >= 0]
    proper, alone = text.proper[commas - 1], ~text.list_goes_on(labels)
    described = ~text.is_tagged(labels + 1, FINITE_VERBS) & ~text.holds(text.proper, labels + 1)
    indefinite = text.opens_with(commas + 1, "a", "an") | text.says(commas + 1, "one")
    generic = alone & text.opens_with(commas - 1, "the")
    for pattern, fits in (
        ("Y, a X", described & indefinite & (proper | generic)),
        ("Y, the X", described & proper & alone & text.opens_with(commas + 1, "the")),
    ):
        yield Hits(pattern, commas[fits] - 1, labels[fits], listed=False)


def _introductions(text: Phrases) -> Iterator[Hits]:
    names = text.rows[text.proper[text.rows]]
    bare = names[~text.determined[names] & ~text.possessed[names]]
    titled = bare[text.holds(text.common, bare - 1)]
    # "In the last century Paris grew" has no comma to end its introduction.
    introduced = text.is_tagged(titled - 2, "IN") & text.holds(text.opens_sentence, titled - 2)
    titled = titled[~(introduced & text.is_tagged(titled + 1, FINITE_VERBS))]
    yield _singly_or_listed(text, "X Y", titled - 1, titled)

    of = bare[
        text.says(bare - 1, "of") & text.holds(text.common, bare - 2) & text.opens_with(bare - 2, "the")
    ]
    # In "Lima is the capital of Peru" the label has its instance already.
    taken = text.says(of - 3, *COPULAS) | (text.says(of - 3, ",") & text.holds(text.proper, of - 4))
    of = of[~(taken | (text.says(of + 1, *COPULAS) & text.holds(text.proper, of + 2)))]
    yield _singly_or_listed(text, "the X of Y", of - 2, of)

    set_off = names[text.says(names - 1, ",") & text.says(names + 1, ",", ".") & ~text.list_goes_on(names)]
    labels = set_off - 2
    known = text.opens_with(labels, "the", "a", "an") | text.holds(text.possessed, labels)
    fits = text.holds(text.common & ~text.plural, labels) & known & ~text.ends_introduction[set_off - 1]
    yield Hits("the X, Y,", set_off[fits], labels[fits], listed=False)

    cues = text.find("called", "named", "known")
    cues = cues[text.says(cues + 1, "as") == text.says(cues, "known")]
    cues = cues[text.holds(text.common, cues - 1) & ~text.opens_with(cues - 1, "the")]
    yield _singly_or_listed(text, "X called Y", cues - 1, cues + 1 + text.says(cues, "known"))


def _singly_or_listed(text: Phrases, pattern: str, labels: Ints, starts: Ints) -> Hits:
    """One instance after a singular label, a whole list after a plural one."""
    _, instances, listed_labels, _ = _following(text, pattern, labels, starts)
    first = np.diff(listed_labels, prepend=-1) != 0
    fits = first | (text.plural[listed_labels] & text.proper[instances])
    return Hits(pattern, instances[fits], listed_labels[fits])
