"""Any English spaCy pipeline as a tagger: it reads the text its own way, and its tags move to our tokens."""

import re

import numpy as np
import polars as pl

from ontology.errors import InputError, missing_extra
from reader.text.arrays import after, utf8_of
from reader.text.tags import TAGS, Tags, tagged
from reader.text.tokens import Tokens

_UNUSED_COMPONENTS = ["parser", "ner", "lemmatizer", "senter"]
_LONG_WORD = re.compile(r"\S{200,}")  # spaCy's tokeniser takes quadratic time on these.
READINGS = pl.Schema({"text": pl.String(), "starts": pl.List(pl.Int64), "tags": pl.List(pl.String)})


class SpacyTagger:
    def __init__(self, model: str) -> None:
        try:
            import spacy
        except ImportError:
            raise missing_extra("spacy", f"The tagger spacy:{model}") from None
        try:
            self._pipeline = spacy.load(model, exclude=_UNUSED_COMPONENTS)
        except (OSError, ValueError, AttributeError) as error:
            raise InputError(
                f"spaCy cannot load the model {model!r}. Check its name or path, "
                f"or install it with: python -m spacy download {model}"
            ) from error
        if not {token.tag_ for token in self._pipeline("The dogs barked.")} <= set(TAGS):
            raise InputError(
                f"The spaCy model {model!r} gives no Penn Treebank tags. "
                "Use an English pipeline with a tagger, such as spacy:en_core_web_sm."
            )

    def tag(self, tokens: Tokens) -> Tags:
        return align(tokens, self.read(tokens.paragraphs))

    def read(self, paragraphs: pl.Series) -> pl.DataFrame:
        """For each paragraph, the character at which each of spaCy's tokens starts, and its tag."""
        self._pipeline.max_length = max(map(len, paragraphs), default=0) + 1
        texts = (_LONG_WORD.sub(lambda word: "x".ljust(len(word[0])), text) for text in paragraphs)
        rows = [
            (text, [token.idx for token in document], [token.tag_ for token in document])
            for text, document in zip(paragraphs, self._pipeline.pipe(texts, batch_size=64), strict=True)
        ]
        return pl.DataFrame(rows, READINGS, orient="row")


def align(tokens: Tokens, readings: pl.DataFrame) -> Tags:
    """Give each token the tag of the spaCy token that holds its last character."""
    lengths = pl.col("text").str.len_chars().cast(pl.Int64)
    theirs = (
        readings.select("starts", "tags", base=lengths.cum_sum() - lengths)
        .explode("starts", "tags")
        .drop_nulls()
    )
    their_starts = (theirs["starts"] + theirs["base"]).to_numpy()
    their_tags = theirs["tags"].replace_strict(TAGS, range(len(TAGS)), default=TAGS.index("XX"))

    data, _ = utf8_of(tokens.paragraphs)
    character = np.cumsum(data & 0xC0 != 0x80) - 1
    last = character[tokens.offset] + tokens.vocabulary.str.len_chars().to_numpy()[tokens.word] - 1
    last -= tokens.matching(r"[^.]\.$")
    tags = their_tags.to_numpy().astype(np.uint8)[np.searchsorted(their_starts, last, side="right") - 1]

    # The last part of "well-known" or "long-term" does not tell that the whole is an adjective.
    compound = tokens.matching(r"\w-\p{Ll}+$")
    before_noun = after(tagged(tags, "NN NNS NNP NNPS JJ"))
    adjective = (tagged(tags, "VBN VBG NN RB RP IN") & before_noun) | tagged(tags, "VBN")
    tags[compound & adjective] = TAGS.index("JJ")
    tags[compound & tagged(tags, "RP IN")] = TAGS.index("NN")
    return tags
