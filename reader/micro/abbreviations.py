"""Finds what a document's abbreviations stand for: "doxorubicin (DOX)"."""

import re

import numpy as np

from ontology.arrays import Ints
from reader.micro.text import Spans, Text
from reader.text.analysis import spell
from reader.text.arrays import after, before


def definitions(text: Text, spans: Spans) -> tuple[Ints, Ints]:
    """The rows of short forms in brackets, and of their long forms.

    A long form is the shortest span before the bracket that begins with the first letter of the short one,
    and holds the rest in order (Schwartz and Hearst, 2003).
    """
    tokens = text.tokens
    is_short = before(tokens.among({"("})) & after(tokens.among({")", ",", ";"})) & before(~tokens.opens)
    is_short &= tokens.matching(r"^[\w.&/-]{2,10}$") & tokens.matching(
        r"\p{Lu}.*\p{Lu}|[0-9].*\p{Lu}|\p{Ll}\p{Lu}|^\p{Lu}\p{Ll}{1,2}$"
    )
    shorts = np.flatnonzero(is_short[spans.start] & (spans.end - spans.start == 1))
    short_before = np.full(len(tokens.word) + 1, -1)
    short_before[spans.start[shorts] - 1] = shorts
    longs = np.flatnonzero(short_before[spans.end] >= 0)[::-1]
    shorts = short_before[spans.end[longs]]
    found: dict[int, int] = {}
    spelled = (spell(tokens, spans.start[rows], spans.end[rows]) for rows in (shorts, longs))
    for short, long, letters, words in zip(shorts.tolist(), longs.tolist(), *spelled, strict=True):
        if short not in found and _abbreviates(letters, words):
            found[short] = long
    return np.fromiter(found, int), np.fromiter(found.values(), int)


def _abbreviates(short: str, long: str) -> bool:
    letters, rest = re.sub(r"\W|s$", "", short).lower(), iter(long.lower())
    return (
        len(long) > len(short)
        and long[0].lower() == letters[:1]
        and all(letter in rest for letter in letters)
    )
