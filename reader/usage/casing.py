"""How often the corpus writes each word, and so which of a sentence's capitals mean nothing."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ontology.arrays import Flags, Floats, Ints, Values, marked
from ontology.hashing import hash_texts
from reader.text.arrays import after, before, encode
from reader.text.network import plain
from reader.text.tokens import Words

_FEWEST_HEADLINE_WORDS = 4  # a shorter line of capitals may be one name


def word_keys(words: pl.Series) -> Ints:
    return hash_texts(plain(words).str.normalize("NFC")).view(np.int64)


def in_headline(tokens: Words) -> Flags:
    """The tokens of sentences in which only short words lack a capital."""
    starts = np.flatnonzero(tokens.opens)
    lower, capital = (
        np.add.reduceat(tokens.matching(pattern), starts, dtype=np.int32)
        for pattern in (r"^\p{Ll}{4}|^(?:is|was|are|has|had|met|won|led)$", r"^\p{Lu}")
    )
    is_headline = (lower == 0) & (capital >= _FEWEST_HEADLINE_WORDS)
    return is_headline.repeat(np.diff(starts, append=len(tokens.word)))


@dataclass(frozen=True)
class Casing:
    counts: Values
    """Of each word's key, in mid-sentence."""

    def of(self, words: pl.Series) -> Floats:
        return self.counts.at(word_keys(words))

    def as_common(self, words: pl.Series) -> Floats:
        """From 0 to 1: the share of each word's uses that are in lower case and not as it is given."""
        lower = self.of(words.str.to_lowercase())
        return lower / (lower + self.of(words) + 1)

    def restored(self, tokens: Words, headline: Flags, *, also_openers: bool = True) -> Words:
        """Words that open a sentence or stand in a headline, as they are most often written elsewhere."""
        capital = tokens.matching(r"^\p{Lu}")
        opens = tokens.opens | before(tokens.among({":", '"', "“"}))
        goes_on = capital & ~tokens.opens
        may_be_name = after(goes_on | (tokens.among({"of"}) & after(goes_on)))
        doubtful = capital & (headline | (opens & ~may_be_name & also_openers))
        rows = np.flatnonzero(marked(len(tokens.vocabulary), tokens.word[doubtful]))
        own = tokens.vocabulary.gather(rows)
        spellings = pl.concat([own, own.str.to_lowercase(), own.str.to_titlecase()])
        best = self.of(spellings).reshape(3, -1).argmax(axis=0) * len(rows) + np.arange(len(rows))
        number, vocabulary = encode(
            pl.concat([tokens.vocabulary, spellings.gather(best)]).rechunk().to_arrow()
        )
        usual = number[: len(tokens.vocabulary)].copy()
        usual[rows] = number[len(tokens.vocabulary) :]
        word = np.where(doubtful, usual[tokens.word], number[tokens.word]).astype(np.intp)
        return Words(vocabulary, word, tokens.opens)
