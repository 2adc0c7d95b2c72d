"""The paragraphs of plain text, whether each is one line or is hard-wrapped over several."""

import polars as pl

# Text is wrapped at a width between these, in bytes; a shorter line ended for a reason of its own.
_NARROWEST, _WIDEST = 35, 140
_BULLET = r"^(?:[-*•+]|\d{1,3}[.)])\s"


def plain_paragraphs(texts: pl.Series) -> tuple[pl.DataFrame, pl.Series]:
    """The paragraphs (`document`, `text`), and for each text its heading or null."""
    lines = _lines(texts)
    paragraphs = lines.select("document", "text", paragraph=pl.col.opens.cum_sum())
    if not lines["opens"].all():
        paragraphs = paragraphs.group_by("paragraph", maintain_order=True).agg(
            pl.col.document.first(), pl.col.text.str.join(" ")
        )
    return paragraphs.drop("paragraph"), _headings(lines, len(texts))


def paragraph_starts(texts: pl.Series) -> tuple[pl.DataFrame, pl.Series]:
    """Each paragraph's `document` and the byte of its `start`, counted through all texts; the headings."""
    lines = _lines(texts)
    return lines.filter("opens").select("document", "start"), _headings(lines, len(texts))


def _lines(texts: pl.Series) -> pl.DataFrame:
    """Those that are not blank, and whether each `opens` a paragraph.

    A text counts as hard-wrapped if a third of its full lines break off before a lower-case word.
    """
    text, following = pl.col.text, pl.col.text.shift(-1)
    size = text.str.len_bytes().cast(pl.Int64) + ~pl.col.document.is_last_distinct()
    lines = (
        texts.str.replace_many(["\r\n", "\r"], [" \n", "\n"], leftmost=True)
        .str.split("\n")
        .to_frame("text")
        .with_row_index("document")
        .explode("text", keep_nulls=False)
        .with_columns(text.str.strip_chars(), start=size.cum_sum() - size)
        .with_columns(blank=text.str.contains(r"^[-=_*~]*$"), size=text.str.len_bytes())
        .with_columns(
            adjoins=~pl.col.blank.shift(-1, fill_value=True) & (pl.col.document.shift(-1) == pl.col.document)
        )
        .filter(~pl.col.blank)
        .with_columns(
            full=pl.col.adjoins & (pl.col.size >= _NARROWEST),
            runs_on=pl.col.adjoins & following.str.contains(r"^\p{Ll}"),
            before_bullet=following.str.contains(_BULLET),
        )
    )
    breaks_off = pl.col.full & pl.col.runs_on & (pl.col.size <= _WIDEST)
    is_wrapped = (3 * breaks_off.sum() >= pl.col.full.sum().clip(1)).over("document")
    continues = is_wrapped & ((pl.col.full & ~pl.col.before_bullet) | pl.col.runs_on)
    return lines.with_columns(opens=(~continues).shift(fill_value=True))


def _headings(lines: pl.DataFrame, texts: int) -> pl.Series:
    """A heading is a short first line that is no sentence and stands above an empty line or an underline."""
    is_heading = ~pl.col.adjoins & (pl.col.size < _WIDEST) & ~pl.col.text.str.contains(r"[.!?:;,][\"'”)]?$")
    first = lines.filter(pl.col.document.is_first_distinct() & ~pl.col.document.is_last_distinct())
    headings = first.filter(is_heading)
    return pl.repeat(None, texts, dtype=pl.String, eager=True).scatter(headings["document"], headings["text"])
