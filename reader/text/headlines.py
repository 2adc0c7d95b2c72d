"""Gives a sentence in capitals, or with a capital on every word, the capitals that it would have in prose."""

from dataclasses import replace

import numpy as np
import polars as pl

from ontology.arrays import Flags, marked, spread
from reader.text.arrays import encode
from reader.text.network import WindowTagger
from reader.text.tags import tagged
from reader.text.tokens import Tokens, tokenise

_FEWEST_WORDS = 6  # a shorter one may be a single name
_INITIALS = r"^(?:\p{Lu}{2,3}|.*\p{Ll}.*\p{Lu}.*|.*[0-9.].*)$"


def in_prose_case(tokens: Tokens, tagger: WindowTagger) -> Tokens:
    """A word keeps a capital if the tagger takes it for a name in lower case, or at the start."""
    at = np.flatnonzero(_in_styled_sentence(tokens))
    if not len(at):
        return tokens
    word, used = np.unique(tokens.word[at], return_inverse=True)[::-1]
    own = tokens.vocabulary.gather(used)
    lower = own.str.to_lowercase()
    tags = tagger.tag(replace(tokens, vocabulary=lower, word=word, opens=tokens.opens[at]))
    openers, _ = tokenise(own.str.to_titlecase().str.replace_all(r"\W", "") + " was there.")
    opens_as_name = tagged(tagger.tag(openers)[openers.opens], "NNP")[word]
    is_name = tagged(tags, "NNP NNPS") | (opens_as_name & tagged(tags, "NN NNS JJ RB FW"))
    as_name = pl.select(
        pl.when(own.str.contains(_INITIALS)).then(own).otherwise(own.str.to_titlecase())
    ).to_series()
    spellings = pl.concat([lower, as_name, own.str.to_titlecase()])
    chosen = spellings.gather(word + len(own) * np.select([is_name, tokens.opens[at]], [1, 2]))
    number, vocabulary = encode(pl.concat([tokens.vocabulary, chosen]).rechunk().to_arrow())
    words = tokens.word.copy()
    words[at] = number[len(tokens.vocabulary) :]
    return replace(tokens, vocabulary=vocabulary, word=words)


def _in_styled_sentence(tokens: Tokens) -> Flags:
    """It ends with a stop, unlike a title, and even its small words have capitals."""
    starts = np.flatnonzero(tokens.opens)
    sizes = np.diff(starts, append=len(tokens.word))
    if not len(starts):
        return np.zeros(0, bool)
    is_styled = ~np.logical_or.reduceat(tokens.matching(r"^\p{Ll}"), starts) & (sizes > _FEWEST_WORDS)
    is_styled &= tokens.among({".", "!", "?"})[starts + sizes - 1]
    is_small = tokens.matching(r"^(?i:the|of|and|as|is|are|was|were|to|in)$") & ~tokens.opens
    is_styled &= np.logical_or.reduceat(is_small, starts)
    return marked(len(tokens.word), spread(starts[is_styled], sizes[is_styled]))
