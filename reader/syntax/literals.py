"""Tokens made ready for reading: "cocaine-induced" is two, and a value or a quoted title is one."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ontology.arrays import Flags, Ints, changes, counted, marked, spread
from reader.text.analysis import spell
from reader.text.arrays import after, before
from reader.text.forms import MOST_WORDS, forms_of
from reader.text.hyphens import split_hyphens
from reader.text.tags import TAGS, Tags, tagged
from reader.text.tokens import Words
from reader.text.values import find_values

_STAND_IN = "0.0"  # no rule takes it for part of a name
_NICKNAME_WORDS = 2  # at most, in quotation marks within a name: Edwin "Buzz" Aldrin


@dataclass(frozen=True)
class Literals:
    tokens: Words
    tags: Tags
    sentence: Ints
    source: Ints
    """Each token's first among those that `split_hyphens` gives, and then the number of those."""
    form: Ints
    """For each token, its row of `forms` if it stands for a value or a title, or else -1."""
    forms: pl.DataFrame
    """key and is_value."""


def with_literals(tokens: Words, tags: Tags) -> Literals:
    tokens, tags, _ = split_hyphens(tokens, tags)
    opening, title_end, closing, titles = _titles(tokens, tags)
    size = len(tags)
    dropped = marked(size, np.append(spread(opening + 1, title_end - opening - 1), closing))
    capital = tokens.matching(r"^\p{Lu}")
    is_nickname = before(capital & tagged(tags, "NNP"))[opening] & after(capital)[closing]
    is_nickname &= (
        (title_end == closing) & (title_end - opening <= _NICKNAME_WORDS + 1) & after(~tokens.opens)[closing]
    )
    dropped[opening[is_nickname]] = True
    start, end, keys = find_values(tokens)
    free = ~dropped[start] & ~dropped[end - 1]
    start, end, keys = start[free], end[free], keys.filter(free)
    dropped[spread(start + 1, end - start - 1)] = True

    form = np.full(size, -1)
    form[np.append(opening, start)] = np.arange(len(opening) + len(start))
    forms = pl.concat(
        [
            pl.select(key=titles, is_value=False).head(len(titles)),
            pl.select(key=keys, is_value=True).head(len(keys)),
        ]
    )
    vocabulary = pl.concat([tokens.vocabulary, pl.Series([_STAND_IN])])
    word = np.where(form < 0, tokens.word, len(vocabulary) - 1)
    tags = np.where(form < 0, tags, np.uint8(TAGS.index("CD")))
    kept = np.flatnonzero(~dropped)
    sentence = np.cumsum(tokens.opens, dtype=np.int32)[kept] - 1
    words = Words(vocabulary, word[kept], changes(sentence))
    return Literals(words, tags[kept], sentence, np.append(kept, size), form[kept], forms)


def _titles(tokens: Words, tags: Tags) -> tuple[Ints, Ints, Ints, pl.Series]:
    """Names in quotation marks: the opening mark, the end of the words, the closing mark, and the name."""
    marks = np.flatnonzero(tokens.among({'"', "“", "”"}))
    sentence = np.cumsum(tokens.opens, dtype=np.int64)[marks]
    is_pair = (counted(np.ones(len(marks), bool), sentence) % 2 == 0) & (sentence == after(sentence))
    opening, closing = marks[is_pair], after(marks)[is_pair]
    end = closing - tokens.among({",", ".", ";"})[closing - 1]

    def count(flags: Flags) -> Ints:
        sums = np.cumsum(flags)
        return sums[end - 1] - sums[opening]

    capital = tokens.matching(r"^[\p{Lu}0-9]")
    plain = tokens.matching(r"^\p{Ll}") & ~tagged(tags, "DT IN CC TO")
    fits = after(capital)[opening] & (end - opening > 1) & (end - opening <= MOST_WORDS + 1)
    fits &= count(plain) < count(capital)
    opening, end, closing = opening[fits], end[fits], closing[fits]
    names = forms_of(spell(tokens, opening + 1, end).str.replace_all(r" ([:!?)])|(\() ", "$1$2"))["spelling"]
    named = names.is_not_null().to_numpy()
    return opening[named], end[named], closing[named], names.drop_nulls()
