"""The paragraphs of plain text, whether each is one line or is hard-wrapped over several."""

import polars as pl

# Text is wrapped at a width between these, in bytes; a shorter line ended for a reason of its own.
_NARROWEST, _WIDEST = 35, 140
_BULLET = r"^(?:[-*•+]|\d{1,3}[.)])\s"


def plain_paragraphs(texts: pl.Series) -> tuple[pl.DataFrame, pl.Series]:
    """The paragraphs (`document`, `text`), and for each text its heading or null.

    A heading is a short first line that is no sentence and stands above an empty line or an underline.
    """
    text = pl.col.text
    lines = (
        texts.str.replace_all(r"\r\n?", "\n")
        .str.split("\n")
        .to_frame("text")
        .with_row_index("document")
        .explode("text", keep_nulls=False)
        .with_columns(text.str.strip_chars())
        .with_columns(blank=text.str.contains(r"^[-=_*~]*$"), size=text.str.len_bytes())
        .with_columns(
            adjoins=~pl.col.blank.shift(-1, fill_value=True) & (pl.col.document.shift(-1) == pl.col.document)
        )
        .filter(~pl.col.blank)
    )
    is_heading = ~pl.col.adjoins & (pl.col.size < _WIDEST) & ~text.str.contains(r"[.!?:;,][\"'”)]?$")
    headings = lines.filter(pl.col.document.is_first_distinct() & ~pl.col.document.is_last_distinct())
    headings = headings.filter(is_heading)
    no_headings = pl.repeat(None, len(texts), dtype=pl.String, eager=True)
    return _unwrapped(lines), no_headings.scatter(headings["document"], headings["text"])


def _unwrapped(lines: pl.DataFrame) -> pl.DataFrame:
    """A text counts as hard-wrapped if a third of its full lines break off before a lower-case word."""
    following = pl.col.text.shift(-1)
    lines = lines.with_columns(
        full=pl.col.adjoins & (pl.col.size >= _NARROWEST),
        runs_on=pl.col.adjoins & following.str.contains(r"^\p{Ll}"),
        before_bullet=following.str.contains(_BULLET),
    )
    breaks_off = pl.col.full & pl.col.runs_on & (pl.col.size <= _WIDEST)
    is_wrapped = (3 * breaks_off.sum() >= pl.col.full.sum().clip(1)).over("document")
    continues = is_wrapped & ((pl.col.full & ~pl.col.before_bullet) | pl.col.runs_on)
    lines = lines.select("document", "text", paragraph=(~continues).shift(fill_value=True).cum_sum())
    if lines.is_empty() or lines["paragraph"][-1] == lines.height:
        return lines.drop("paragraph")
    joined = lines.group_by("paragraph", maintain_order=True).agg(
        pl.col.document.first(), pl.col.text.str.join(" ")
    )
    return joined.drop("paragraph")
