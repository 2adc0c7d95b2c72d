"""Some texts, tagged and parsed, with the characters that each token covers."""

from dataclasses import replace

import numpy as np
import polars as pl

from ontology.arrays import Ints, counted, unique
from reader.corpus.plain import paragraph_starts
from reader.index.titles import split_titles
from reader.micro.text import Spans, Text
from reader.syntax.links import Parse
from reader.text.arrays import after, before, cut, utf8_of
from reader.text.forms import forms_of
from reader.text.hyphens import split_hyphens
from reader.text.network import rows_in
from reader.text.tagger import builtin_tagger
from reader.text.tags import TAGS, Tags, tagged
from reader.text.tokens import Tokens, tokenise
from reader.usage.casing import Casing, in_headline
from reader.usage.vectors import WordVectors


class Documents:
    """`start`, `end` and `glued` (whether no space comes before it) have a row for each token of `text`."""

    def __init__(self, texts: pl.Series, titles: pl.Series, vectors: WordVectors) -> None:
        # A last text of one full stop ensures that there is a token.
        texts = pl.concat([texts.str.replace_all(r"[\s--[\n\r]&&[^ ]]", " "), pl.Series(["."])])
        data, bounds = utf8_of(texts)
        paragraphs, headings = paragraph_starts(texts)
        first = paragraphs["start"][0]
        starts = unique(paragraphs["start"], bounds[:-1][bounds[:-1] > first])
        tokens, _ = tokenise(pl.Series(cut(data, starts)))
        offset, headline = tokens.offset + first, in_headline(tokens)
        document = bounds.searchsorted(offset[tokens.opens], "right") - 1
        cased = vectors.casing.restored(tokens, headline, also_openers=False)
        tokens = replace(tokens, vocabulary=cased.vocabulary, word=cased.word)
        tags = _tags(tokens, vectors.casing)
        subjects = split_titles(
            pl.concat([titles, pl.Series([""])]).replace("", None).fill_null(headings).fill_null("")
        )
        self.parse = Parse(tokens, tags, document, forms_of(subjects["subject"]))
        words, tags, source = split_hyphens(tokens, tags)  # as the parse does
        self.text = text = Text(words, tags, document, headline[source], vectors)

        source = source[text.source]
        later_bytes = np.flatnonzero(data & 0xC0 == 0x80)
        offset, bounds = (own - later_bytes.searchsorted(own) for own in (offset, bounds))
        size = text.tokens.vocabulary.str.len_chars().to_numpy().astype(np.int64)[text.tokens.word]
        self.start = offset[source] + counted(size, source) - bounds[text.document]
        self.end = self.start + size
        self.glued = (self.start == before(self.end)) & ~text.tokens.opens
        self.end -= text.tokens.matching(r"^\p{Lu}\.$") & after(text.tokens.opens)  # "hepatitis C."
        self._first = text.source.searchsorted(np.arange(len(tags) + 1))

    def spans_of(self, constituents: Ints) -> Spans:
        """Without the quotation marks around a title."""
        parsed = self.parse.text
        start, end = self._first[parsed.start[constituents]], self._first[parsed.end[constituents]]
        is_mark = self.text.tokens.among({'"', "“", "”", ",", ".", ";"})
        quoted = parsed.quoted[constituents]
        for _ in range(2):
            end = end - (quoted & is_mark[end - 1])
        return Spans(start + quoted, end)


def _tags(tokens: Tokens, casing: Casing) -> Tags:
    """The tagger's, mended where it has guessed badly at a rare name."""
    tagger = builtin_tagger()
    tags = tagger.tag(tokens)
    # "Bucharest" is no superlative.
    odd = np.flatnonzero(tokens.opens & ~tagged(tags, "NNP NNPS JJ PRP DT IN") & tokens.matching(r"^\p{Lu}"))
    own = tokens.vocabulary.gather(tokens.word[odd])
    tags[odd[casing.of(own) > casing.of(own.str.to_lowercase())]] = TAGS.index("NNP")
    # "alprazolam" is no adverb.
    odd = np.flatnonzero(
        tagged(tags, "VB VBP RB IN")
        & tokens.matching(r"^\p{L}{6,}[^y]$")
        & ~before(tagged(tags, "TO MD PRP"))
    )
    tags[odd[rows_in(tokens.vocabulary.gather(tokens.word[odd]).str.to_lowercase(), tagger.known) == 0]] = (
        TAGS.index("NN")
    )
    # "caused by 6-thioguanine."
    is_alone = before(tagged(tags, "IN")) & after(tagged(tags, ". , IN VBD VBZ -LRB-"))
    tags[is_alone & tagged(tags, "CD JJ") & tokens.matching(r"[0-9]-\p{L}{2}.*[^sd]$")] = TAGS.index("NN")
    return tags
