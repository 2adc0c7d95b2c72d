"""The table of forms: for each spelling its key, and its other key when the capital may mean nothing."""

import polars as pl

from reader.text.names import common_key, is_common, tidy

LONGEST_NAME = 80  # In characters.
MOST_WORDS = 10

# A lower-case reading needs ordinary capitals ("Bell Peppers", "Vitamin C") or a shouted word ("TOMATOES").
_INNER_CAPITAL = r"\p{L}\p{Lu}|\p{Lu}\."
_SHOUTED = r"^[\p{Lu} -]{6,}$"
# Marks of prose, formulas and addresses.
_NO_NAME = r"[<>{}|=;\\]|://|^www\.|\w@\w|^[^\p{L}\p{N}.'ʻ]|\p{Ll}{4}[.?!] \p{Lu}|:$"
_MEASURE = r"^[0-9][0-9.,/:-]*(?:s|st|nd|rd|th| ?[a-z]{1,2}[²2]?)$"


def forms_table(spellings: pl.Series, case_known: pl.Series) -> pl.DataFrame:
    """key, spelling, case_known and common_key for tidy spellings."""
    texts = spellings.to_list()
    common = pl.Series([is_common(text) for text in texts], dtype=pl.Boolean)
    ordinary = ~spellings.str.contains(_INNER_CAPITAL) | spellings.str.contains(_SHOUTED)
    doubtful = ~common & ~case_known & ordinary & spellings.str.contains(r"^\p{Lu}")
    wanted = (common | doubtful).arg_true()
    lower = spellings.clone().scatter(
        wanted, pl.Series([common_key(text) for text in spellings[wanted].to_list()], dtype=pl.String)
    )
    return pl.select(
        key=pl.when(common).then(lower).otherwise(spellings),
        spelling=spellings,
        case_known=~doubtful,
        common_key=pl.when(doubtful).then(lower),
    )


def untagged_forms(texts: pl.Series) -> pl.DataFrame:
    """The forms of titles, cells and list items, row for row. Their capitals may be due to position."""
    texts = texts.cast(pl.String).alias("text")
    distinct = texts.filter(texts.str.len_bytes() <= 4 * LONGEST_NAME).unique(maintain_order=True)
    spellings = pl.Series([tidy(text) for text in distinct.to_list()], dtype=pl.String)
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
