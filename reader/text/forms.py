"""The table of forms: for each spelling its key, and its other key when the capital may mean nothing."""

import string
from collections.abc import Callable

import polars as pl

from reader.text.names import common_key, is_common, tidy
from reader.text.plurals import PLURAL_ENDING, singular

LONGEST_NAME = 80  # In characters.
MOST_WORDS = 10

# A lower-case reading needs ordinary capitals ("Bell Peppers", "Vitamin C") or a shouted word ("TOMATOES").
_INNER_CAPITAL = r"\p{L}\p{Lu}|\p{Lu}\."
_SHOUTED = r"^[\p{Lu} -]{6,}$"
# Marks of prose, formulas and addresses.
_NO_NAME = r"[<>{}|=;\\]|://|^www\.|\w@\w|^[^\p{L}\p{N}.'ʻ]|\p{Ll}{4}[.?!] \p{Lu}|:$"
_MEASURE = r"^[0-9][0-9.,/:-]*(?:s|st|nd|rd|th| ?[a-z]{1,2}[²2]?)$"


def tidied(texts: pl.Series) -> pl.Series:
    """`tidy` of each text. It is called only on those that it might change."""
    return amend(texts, texts.str.contains(r'[^ -~]|["*\[]|  |^ |[ .]$|^(?i:the) '), texts, tidy)


def plainest(texts: pl.Series) -> pl.Series:
    """Without capitals, accents, dots after letters, and fancy punctuation."""
    letters = (
        texts.str.to_lowercase().str.normalize("NFKD").str.replace_all(r"[\p{Mn}\p{Cf}]|(\p{L})\.", "$1")
    )
    return letters.str.replace_many([*"’‘ʼ‐–øłđı"], [*"'''--oldi"])


def forms_table(spellings: pl.Series, case_known: pl.Series) -> pl.DataFrame:
    """key, spelling, case_known and common_key for tidy spellings."""
    common = spellings.str.contains(r"^[a-z][ a-z-]*$")
    common |= spellings.str.contains(r" [a-z]+$")
    proper = spellings.str.contains(r"^[A-Z](?:[^ ]*|.* [A-Z][^ ]*)$")
    common = amend(common, ~common & ~proper, spellings, is_common)
    placed = spellings.set(common | case_known, None)
    ordinary = ~placed.str.contains(_INNER_CAPITAL) | placed.str.contains(_SHOUTED)
    doubtful = (ordinary & placed.str.contains(r"^\p{Lu}")).fill_null(False)
    lower = _common_keys(spellings.set(~common & ~doubtful, None))
    return pl.select(
        key=pl.when(common).then(lower).otherwise(spellings),
        spelling=spellings,
        case_known=~doubtful,
        common_key=pl.when(doubtful).then(lower),
    )


def _common_keys(spellings: pl.Series) -> pl.Series:
    """common_key of each spelling, with the singular looked for once in each distinct last word."""
    lower = spellings.str.to_lowercase()
    front = lower.str.strip_chars_end(string.ascii_lowercase)
    last = lower.str.slice(front.str.len_chars())
    heads = last.filter(last.str.contains(PLURAL_ENDING)).unique()
    singulars = pl.Series([singular(head) for head in heads.to_list()], dtype=pl.String)
    keys = front + last.replace(heads, singulars)
    return amend(keys, front.str.contains(r" of |[^ -]$"), spellings, common_key)


def amend(
    values: pl.Series, where: pl.Series, texts: pl.Series, function: Callable[[str], object]
) -> pl.Series:
    """Put function(text) in the few rows that a whole-column short cut does not settle."""
    rows = where.arg_true()
    results = pl.Series([function(text) for text in texts.gather(rows).to_list()], dtype=values.dtype)
    return values.clone().scatter(rows, results)


def forms_of(texts: pl.Series) -> pl.DataFrame:
    """The forms of titles, cells and list items, row for row. Their capitals may be due to position."""
    texts = texts.cast(pl.String).alias("text")
    distinct = texts.filter(texts.str.len_bytes() <= 4 * LONGEST_NAME).unique(maintain_order=True)
    spellings = tidied(distinct)
    is_name = (
        spellings.str.contains(r"\p{L}")
        & ~spellings.str.contains(f"{_NO_NAME}|{_MEASURE}")
        & (spellings.str.len_chars() <= LONGEST_NAME)
        & (spellings.str.count_matches(" ", literal=True) < MOST_WORDS)
    )
    spellings = spellings.filter(is_name)
    forms = forms_table(spellings, pl.repeat(False, len(spellings), eager=True))
    forms = forms.with_columns(distinct.filter(is_name))
    return texts.to_frame().join(forms, on="text", how="left", maintain_order="left").drop("text")
