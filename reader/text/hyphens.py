"""Cuts the hyphenated words that hide a name: "Ulm-born" becomes "Ulm" and "-born"."""

import numpy as np
import polars as pl

from ontology.arrays import Ints, marked, spread
from reader.text.arrays import after, before
from reader.text.tags import TAGS, Tags, tagged
from reader.text.tokens import Words

PARTICIPLE = r"-(?:\p{Ll}{2,}ed|born|made|built|led|run|borne|grown|held)$"
# These make an adjective of any noun.
ADJECTIVAL = (
    r"-(?:\p{Ll}{3,}ing|like|free|rich|(?:in)?dependent|resistant|(?:in)?sensitive|specific|positive|negative"
    r"|style|era|type|language)$"
)
# These make one word with what follows.
_PREFIXES = "co re un non pre post self well so ill best semi sub de long short newly much half far high low"
_YEARS = r"^(\d{3,4})-(\d{3,4})$"


def split_hyphens(tokens: Words, tags: Tags, ending: str = PARTICIPLE) -> tuple[Words, Tags, Ints]:
    """With each new token's old one. "1879-1955" becomes three tokens."""
    word = pl.col("word")
    table = tokens.vocabulary.to_frame("word").with_row_index("row")
    is_prefix = word.str.replace(ending, "").str.to_lowercase().is_in(_PREFIXES.split())
    split = (
        table.filter(word.str.contains("-", literal=True))
        .filter((word.str.contains("." + ending) & ~is_prefix) | word.str.contains(_YEARS))
        .with_columns(word.str.replace(_YEARS, "$1 – $2").str.replace(f"({ending})", " $1").str.split(" "))
    )
    pieces = split["word"].explode(empty_as_null=False)
    vocabulary = pl.concat([tokens.vocabulary, pieces])
    counts, first = np.ones(table.height, np.int64), np.arange(table.height)
    sizes = split["word"].list.len().to_numpy().astype(np.int64)
    counts[split["row"]], first[split["row"]] = sizes, table.height + np.cumsum(sizes) - sizes
    repeats = counts[tokens.word]
    words, source = spread(first[tokens.word], repeats), np.arange(len(tags)).repeat(repeats)
    opens = marked(len(words), (np.cumsum(repeats) - repeats)[tokens.opens])
    piece = pl.lit(pieces)
    tag_of = {ending: "VBN", "^–$": ":", r"^\d+$": "CD", r"^\p{Lu}": "NNP", "": "NN"}
    piece_tags = pl.select(
        pl.coalesce(pl.when(piece.str.contains(p)).then(TAGS.index(t)) for p, t in tag_of.items())
    )
    tags, new = tags[source], words >= table.height
    tags[new] = piece_tags.to_series().to_numpy()[words[new] - table.height]
    tokens = Words(vocabulary, words, opens)
    # After a bracket the hyphen is a token by itself: "doxorubicin (DOX)-induced".
    is_apart = before(tokens.among({"-"})) & before(tokens.among({")"}), 2)
    is_apart[is_apart] = ("-" + vocabulary.gather(words[is_apart])).str.contains("^" + ending).to_numpy()
    tags[after(is_apart)], tags[is_apart] = TAGS.index(":"), TAGS.index("VBN")
    # The tagger takes a rare word after a participle for an adjective, even where the phrase ends with it.
    is_last = tagged(tags, "JJ") & ~after(tagged(tags, "NN NNS NNP JJ"))
    tags[before((new | is_apart) & tagged(tags, "VBN")) & is_last] = TAGS.index("NN")
    return tokens, tags, source
