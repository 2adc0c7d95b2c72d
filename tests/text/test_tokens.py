import time

import polars as pl
import pytest

from reader.text.tokens import LONGEST_SENTENCE, tokenise


def words_of(text):
    tokens, _ = tokenise(pl.Series([text]))
    return tokens.vocabulary.gather(tokens.word).to_list()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Ann's well-known dog isn’t (really) hers.", "Ann 's well-known dog is n’t ( really ) hers ."),
        ("C++, C# and AT&T cost $1,200.50!", "C++ , C# and AT&T cost $ 1,200.50 !"),
        ("O'Neal left St.Louis, U.S.A for J.K.Smith", "O'Neal left St. Louis , U.S.A for J.K. Smith"),
        ("Oslo[12] and\u00a0Bergen.[note 3]", "Oslo and Bergen ."),
        ("See https://example.org/a?b=1.", "See https://example.org/a?b=1 ."),
    ],
)
def test_words(text, words):
    assert words_of(text) == words.split()


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Lee met John F. Kennedy in St. Louis.", "It rained."],
        ["She joined the U.S. Navy, e.g. as No. 5."],
        ["He lives in the U.S.", "The rest do not."],
        ['"Stop!"', "(He did.)", "Why?"],
        ["Zürich is small.[1][2]", "Bern is smaller.[citation needed]", "1990 was dry."],
        ["1. Boil the water.", "Wait."],
        ["It ended with World War I.", "Canada grew."],
    ],
)
def test_sentences(sentences):
    assert tokenise(pl.Series([" ".join(sentences)]))[1]["text"].to_list() == sentences


def test_sentences_know_their_paragraphs():
    assert tokenise(pl.Series(["One", "", None, " [1] ", "Two. Three."]))[1].rows() == [
        (0, "One"),
        (4, "Two."),
        (4, "Three."),
    ]


def test_text_without_full_stops_is_cut():
    assert len(tokenise(pl.Series(["word " * (3 * LONGEST_SENTENCE)]))[1]) == 3


@pytest.mark.parametrize("unit", ["a", "A.", "a-", "'", "www.", "[", "a@", "é'"])
def test_long_tokens_take_linear_time(unit):
    started = time.process_time()
    assert words_of(unit * 50_000 + "Abc's end")[-1] == "end"
    assert time.process_time() - started < 3
