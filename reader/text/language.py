"""Tell English from text that the tagger does not know."""

import polars as pl

from reader.text.words import word_set

_SAMPLE = 2000  # Characters read of each text.
# Foreign prose has enough words, of which these shares are foreign function words and other lower-case ones.
_ENOUGH_WORDS, _FOREIGN_SHARE, _LOWER_CASE_SHARE = 12, 0.05, 0.25
# Its function words are of several kinds, and so many times as frequent as English ones.
_FOREIGN_KINDS, _FOREIGN_PER_ENGLISH = 3, 2
# Text in another script has enough letters of it, and they are this share of its characters.
_ENOUGH_LETTERS, _OTHER_SCRIPT_SHARE = 40, 0.4

_ENGLISH = word_set("""
    the of and to is was that for with as by on it from at are this be or which his her has have had were not
    but they their you we he she its been will can would there what when who about more your our
""")
# The commonest words of other languages in the Latin alphabet, without those that English has too.
_FOREIGN = word_set("""
    de la le les des du et est une un dans pour qui que sur au aux avec pas sont ce il elle nous vous ne
    el los las del y en es una por con para se su lo como más pero fue o os da das dos em um uma não com na
    di che della è non sono gli nel alla dei delle si e der und ist von zu den mit ein eine nicht auf im dem
    sich auch für wird sie ich het een op zijn te voor niet dat ook och att är som för på av til og det er
    ikke af jest się nie w z że je ve pro jako že od za u și în cu este din pe az és egy hogy nem ja ei oli
    että joka bir bu ile için olarak yang dan dari untuk dengan ini adalah và của là có các được ang ng sa
    mga ya wa kwa katika cum sed quod sunt
""")


def is_english(texts: pl.Series) -> pl.Series:
    """Whether each text may be English. Lists, titles and figures show no language, and so pass."""
    text = pl.col("text")
    sample = text.str.slice(((text.str.len_chars().cast(pl.Int64) - _SAMPLE) // 2).clip(0), _SAMPLE)
    words = pl.col("words")
    english = words.list.eval(pl.element().is_in(list(_ENGLISH))).list.sum()
    foreign = words.list.eval(pl.element().filter(pl.element().is_in(list(_FOREIGN))))
    # Names bring a few foreign words ("de", "la") to a list; prose has many kinds, among lower-case words.
    lower_case = words.list.eval(pl.element().str.contains(r"^\p{Ll}")).list.sum()
    foreign_prose = (
        (foreign.list.len() > _FOREIGN_PER_ENGLISH * english)
        & (foreign.list.n_unique() >= _FOREIGN_KINDS)
        & (words.list.len() >= _ENOUGH_WORDS)
        & (lower_case - foreign.list.len() > _LOWER_CASE_SHARE * words.list.len())
        & (foreign.list.len() > _FOREIGN_SHARE * words.list.len())
    )
    other_letters = text.str.count_matches(r"[\p{L}&&\P{Latin}]")
    other_script = (other_letters >= _ENOUGH_LETTERS) & (
        other_letters > _OTHER_SCRIPT_SHARE * text.str.len_chars()
    )
    return (
        texts.cast(pl.String)
        .fill_null("")
        .to_frame("text")
        .select(sample)
        .with_columns(words=text.str.replace_all("\n", " ", literal=True).str.split(" "))
        .select((~(foreign_prose | other_script)).alias(texts.name))
        .to_series()
    )
