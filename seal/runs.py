"""Comma runs in running text: "Lyon, Nice and Lille" is a list without markup."""

import numpy as np
import polars as pl

from seal.arrays import changes

_OTHER, _COMMA, _CONJUNCTION, _ARTICLE = range(4)
_JOINERS = {
    ",": _COMMA,
    "and": _CONJUNCTION,
    "or": _CONJUNCTION,
    "the": _ARTICLE,
    "a": _ARTICLE,
    "an": _ARTICLE,
}


def note_runs(vocabulary: pl.Series, tokens: pl.DataFrame, mentions: pl.DataFrame) -> pl.DataFrame:
    """(run, name, sentence) for names joined by commas and a last "and" or "or".

    A run is all proper or all common. Without a conjunction it needs four names, since "Austin, Texas,
    United States" is an address.
    """
    phrases = _whole_phrases(vocabulary, tokens, mentions)
    start, end, sentence, proper = (
        phrases[name].to_numpy() for name in ("start", "end", "sentence", "proper")
    )
    joiners = vocabulary.replace_strict(_JOINERS, default=_OTHER, return_dtype=pl.Int8).to_numpy()
    words = tokens["word"].to_numpy()

    at = np.roll(end, 1).astype(np.int64)
    comma = joiners[words.take(at, mode="clip")] == _COMMA
    at += comma
    conjunction = joiners[words.take(at, mode="clip")] == _CONJUNCTION
    at += conjunction
    at += joiners[words.take(at, mode="clip")] == _ARTICLE
    joined = (comma | conjunction) & (at == start) & ~changes(sentence) & ~changes(proper)
    # A comma after "A and B" starts something new, and so does ", and" after a single name.
    joined &= ~(np.roll(joined & conjunction, 1) & comma)
    joined &= ~(comma & conjunction) | np.roll(joined, 1)

    run = np.cumsum(~joined) - 1
    size, closed = np.bincount(run), np.bincount(run, joined & conjunction) > 0
    kept = closed | (size >= 4)
    runs = pl.Series((np.cumsum(kept) - 1)[run[kept[run]]], dtype=pl.UInt32)
    return phrases.filter(kept[run]).select(runs.alias("run"), "name", "sentence")


def _whole_phrases(vocabulary: pl.Series, tokens: pl.DataFrame, mentions: pl.DataFrame) -> pl.DataFrame:
    """The base phrases, but "University of Texas" as one. A name joined across "and" stays two."""
    joined = mentions.filter(pl.col("role") == "joined")
    conjunctions = np.flatnonzero(vocabulary.is_in(["and", "or", ","]).to_numpy()[tokens["word"].to_numpy()])
    crosses = conjunctions.searchsorted(joined["start"].to_numpy()) < conjunctions.searchsorted(
        joined["end"].to_numpy()
    )
    columns = ["start", "end", "sentence", "proper", "name"]
    phrases = mentions.lazy().filter(pl.col("role") == "phrase").select(columns)
    both = phrases.merge_sorted(joined.filter(~crosses).select(columns).lazy(), "start").collect()
    start, end = both["start"].to_numpy().astype(np.int64), both["end"].to_numpy().astype(np.int64)
    order = np.argsort((start << 32) - end, kind="stable")
    return both[order[changes(np.maximum.accumulate(end[order]))]]
