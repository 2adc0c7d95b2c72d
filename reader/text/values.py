"""Finds the dates, numbers and quantities among tokens."""

import numpy as np
import polars as pl

from ontology import values
from ontology.arrays import Flags, Ints, marked, number, spread
from reader.text.analysis import fingerprints, spell
from reader.text.arrays import after, before
from reader.text.tokens import Words, tokenise

_DASHES = {"–", "-", "—"}


def find_values(tokens: Words) -> tuple[Ints, Ints, pl.Series]:
    """The start, end and key of each value, in order."""
    lower = Words(tokens.vocabulary.str.to_lowercase(), tokens.word, tokens.opens)
    start, end = _dates(tokens, lower)
    dates = _keyed(tokens, start, end, values.date_key)
    taken = marked(len(tokens.word), spread(start, end - start))
    amounts = _keyed(tokens, *_amounts(tokens, lower, taken), values.amount_key)
    found = pl.concat([dates, amounts]).drop_nulls().sort("start")
    found = found.filter(pl.col("start") >= pl.col("end").shift(fill_value=0))
    return found["start"].to_numpy(), found["end"].to_numpy(), found["key"]


def values_in(texts: pl.Series) -> pl.DataFrame:
    """The `row` and `key` of each value in some short texts, such as cells."""
    tokens, sentences = tokenise(texts)
    start, _, key = find_values(tokens)
    return pl.DataFrame(
        {"row": sentences["paragraph"].gather(np.cumsum(tokens.opens)[start] - 1), "key": key}
    )


def _keyed(tokens: Words, start: Ints, end: Ints, key_of: values.KeyOf) -> pl.DataFrame:
    wording, example = number(fingerprints(tokens.word, start, end))
    keys = pl.Series([*map(key_of, spell(tokens, start[example], end[example]))], dtype=pl.String)
    return pl.DataFrame({"start": start, "end": end, "key": keys.gather(wording)})


def _dates(tokens: Words, lower: Words) -> tuple[Ints, Ints]:
    """Each date grows outwards from its year."""
    inside = ~tokens.opens
    month = lower.among(set(values.MONTHS)) & tokens.matching(r"^[A-Z]")
    day = tokens.matching(r"^[0-3]?[0-9](?:st|nd|rd|th)?$")
    comma = tokens.among({","})
    era = lower.among({*values.BEFORE_CHRIST, *values.ANNO_DOMINI}) & tokens.matching(r"^[A-Z]") & inside
    digits = tokens.matching(r"^[0-9]{1,4}$")
    three_digits = tokens.matching(r"^[0-9]{3}$")
    row = np.flatnonzero(digits)

    def at(flags: Flags, rows: Ints) -> Flags:
        return flags.take(rows, mode="clip") & (rows >= 0) & (rows < len(flags))

    def precedes(flags: Flags, rows: Ints) -> Flags:
        return at(flags, rows - 1) & at(inside, rows)

    # "384–322 BC" is two such years, which cannot be told from the first one's own words.
    is_open_range = at(tokens.among(_DASHES), row + 1) & at(era, row + 3) & ~at(era, row + 1)
    start = row - precedes(era & ~before(digits), row)
    has_era = (start < row) | at(era, row + 1)
    left = start - precedes(comma, start)
    month_first = precedes(day, left) & precedes(month, left - 1) & ~precedes(day, left - 2)
    named = precedes(month, left) & ((left == start) | ~at(day, row))
    of = left - 1 - precedes(tokens.among({"of"}), left - 1)
    day_first = named & precedes(day, of)
    named &= day_first | has_era | ~at(day, row)
    start = np.select([month_first, day_first, named], [left - 2, of - 1, left - 1], start)
    is_date = month_first | named | has_era
    is_date |= (
        at(three_digits, row) & precedes(lower.among({"in", "c.", "d.", "b."}), row) & ~_is_count(lower, row)
    )
    is_date &= ~is_open_range & ~(month_first & at(day, row) & ~has_era)
    in_one = np.flatnonzero(tokens.matching(r"^(?:\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[./]\d\d?[./]\d{4})$"))
    return np.append(start[is_date], in_one), np.append((row + 1 + at(era, row + 1))[is_date], in_one + 1)


def _is_count(lower: Words, rows: Ints) -> Flags:
    """Whether a word follows, as in "in 120 patients"."""
    return after(lower.matching(r"^[a-z]{4}|^%|^[a-z]+s$"))[rows]


def _in_expressions(tokens: Words) -> Flags:
    """The parts of "3 × 10⁻⁶" or "8 1⁄2", none of which is the amount."""
    inside, signs = ~tokens.opens, tokens.among({"⁄", "×"})
    fractions = after(tokens.among({"⁄"}) & inside) | tokens.matching(r"^[0-9]/[0-9]{1,2}$")
    return (before(signs) & inside) | after((signs | fractions | tokens.among({"⁻"})) & inside)


def _amounts(tokens: Words, lower: Words, taken: Flags) -> tuple[Ints, Ints]:
    inside = np.append(~tokens.opens, [False] * 3)
    digits = tokens.matching(r"^[0-9][0-9,]*(?:\.[0-9]+)?[a-z²]{0,3}$")
    # "Apollo 11"
    is_name = before(tokens.matching(r"^\p{Lu}") & ~tokens.opens) & tokens.matching(r"^[0-9]{1,3}$")
    is_number = (digits | lower.among(set(values.NUMBER_WORDS))) & ~_in_expressions(tokens)
    row = np.flatnonzero(is_number & ~taken & ~is_name)
    start = row - (before(lower.among(set(values.CURRENCIES)))[row] & inside[row])
    start -= before(tokens.among({"US", "A", "C"}))[start] & tokens.among({"$"})[start] & inside[start]
    start -= before(tokens.among({"−"}))[start] & inside[start]
    end = row + 1

    def grown(end: Ints, flags: Flags) -> Flags:
        return flags.take(end, mode="clip") & inside[end]

    is_grouped, group = tokens.matching(r"^[0-9]{1,3}$")[row], tokens.matching(r"^[0-9]{3}$")
    while (is_grouped := is_grouped & grown(end, group)).any():  # "32 000"
        end = end + is_grouped
    end = end + grown(end, lower.among(set(values.SCALES)))
    halves = [unit.split() for unit in values.UNITS if " " in unit]
    two_words = lower.among({first for first, _ in halves}) & after(lower.among({last for _, last in halves}))
    is_year = tokens.matching(values.KEY_FORMS[values.DATE])[row]
    has_unit = grown(end, lower.among(set(values.UNITS))) & ~(
        is_year & grown(end, tokens.matching(r"^\p{Lu}"))
    )
    return start, end + (start == row) * np.where(grown(end, two_words), 2, has_unit)
