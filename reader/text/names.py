"""The key of a name: what its spellings have in common. It depends on the words and their case alone."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from anyascii import anyascii

from reader.text.plurals import plural, singular
from reader.text.words import PARTICLES

UNSEEN = {
    **dict.fromkeys("\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff", ""),
    **{ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"},
}
"""Typesetting that a reader does not notice, and what it stands for."""
_PLAIN = str.maketrans("’‘ʼ‐‑–“”", "'''---\"\"") | {ord(sign): plain for sign, plain in UNSEEN.items()}
_UNTYPED = str.maketrans("-", " ", ".,'`\"")
_CITATION_MARK = re.compile(r"\[[0-9][0-9,]{0,11}\]|(?<=\S)\[[a-z0-9][^\[\]]{0,24}\]")
# Articles, quotation marks, footnote signs, and the full stop of "vitamin C.".
_EDGES = re.compile(r'^(?:(?i:the) |" ?)+|(?<=...)(?: ?["*†‡]){1,4}$|(?<= [A-Z])\.$')


def name_key(text: str) -> str:
    """The key of a typed name: "the Bears" gives "Bears", and "guinea pigs" gives "guinea pig"."""
    spelling = tidy(text)
    return common_key(spelling) if is_common(spelling) else spelling


@lru_cache(maxsize=2**16)
def fold(text: str) -> str:
    """A name as people may type it: without letter case, accents, dots, commas, apostrophes and hyphens."""
    return " ".join((text if text.isascii() else anyascii(text)).lower().translate(_UNTYPED).split())


def plural_of(label: str) -> str:
    """The plural of a common name: "port cities", "birds of prey"."""
    return _inflect(label, plural)


def tidy(text: str) -> str:
    """A name as it is shown: plain punctuation, single spaces, no citation marks and no leading "the"."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_PLAIN))
    if "[" in text:
        text = _CITATION_MARK.sub("", text)
    return _EDGES.sub("", " ".join(text.split()))


def is_common(spelling: str) -> bool:
    """Whether the first or the last word is in lower case: "vitamin C", "French horn", not "de Gaulle"."""
    if spelling.islower():
        return True
    first, last = spelling.partition(" ")[0], spelling.rpartition(" ")[2]
    return (last.islower() and last[0].isalpha()) or (
        first.islower() and first[0].isalpha() and first not in PARTICLES
    )


def common_key(spelling: str) -> str:
    """The key of a spelling that is read as a common name."""
    return _inflect(spelling.lower(), singular)


def _inflect(name: str, change: Callable[[str], str]) -> str:
    phrase, of, rest = name.partition(" of ")
    front, space, head = phrase.rpartition(" ")
    return f"{front}{space}{change(head)}{of}{rest}"
