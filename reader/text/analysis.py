"""From paragraphs to tagged tokens, sentences, mentions and names."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc

from ontology.arrays import Ints, number, spread
from reader.text.arrays import HASH_MULTIPLIER
from reader.text.chunks import POSSESSIVES, ROLES, Classes, classify, find_spans
from reader.text.forms import LONGEST_NAME, MOST_WORDS, forms_table, tidied
from reader.text.headlines import in_prose_case
from reader.text.plurals import HIDDEN_PLURALS
from reader.text.tagger import Tagger, builtin_tagger
from reader.text.tags import TAG_TYPE, TAGS, Tags, tagged
from reader.text.tokens import CONTRACTION, Words, tokenise

ROLE_TYPE = pl.Enum(ROLES)


@dataclass(frozen=True)
class TaggedText:
    """Plain tables that refer to each other by row number. docs/language.md describes the columns."""

    vocabulary: pl.Series
    tokens: pl.DataFrame  # word, tag, sentence
    sentences: pl.DataFrame  # paragraph, text
    mentions: pl.DataFrame  # start, end, sentence, name, plural, proper, role
    names: pl.DataFrame  # key, spelling, case_known, common_key


def analyse(paragraphs: pl.Series, tagger: Tagger) -> TaggedText:
    """Tag and chunk the paragraphs. Batches of a million words or two are quickest."""
    tokens, sentences = tokenise(paragraphs)
    tokens = in_prose_case(tokens, builtin_tagger())
    tags = tagger.tag(tokens)
    tags[tokens.among(HIDDEN_PLURALS)] = TAGS.index("NNS")
    token_table, mentions, names = find_mentions(tokens, tags)
    return TaggedText(tokens.vocabulary, token_table, sentences, mentions, names)


def find_mentions(tokens: Words, tags: Tags) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
    """The `tokens`, `mentions` and `names` of a TaggedText."""
    classes = classify(tokens, tags)
    start, end, role = find_spans(tokens, tags, classes)
    order = np.flatnonzero(end - start <= MOST_WORDS)
    order = order[np.argsort((start * (MOST_WORDS + 1) + end - start)[order], kind="stable")]
    start, end, role = start[order], end[order], role[order]

    name, names = name_spans(tokens, classes, start, end)

    sentence = np.cumsum(tokens.opens, dtype=np.uint32) - np.uint32(1)
    capitalised = names["key"].str.contains(r"\p{Lu}").to_numpy()
    mentions = pl.DataFrame(
        {
            "start": start.astype(np.uint32),
            "end": end.astype(np.uint32),
            "sentence": sentence[start],
            "name": name.astype(np.uint32),
            "plural": tagged(tags[end - 1], "NNS NNPS VBZ"),
            "proper": np.append(capitalised, False)[name] & classes.name[start],
            "role": pl.Series(ROLES, dtype=ROLE_TYPE).gather(role),
        }
    ).filter(name >= 0)
    token_table = pl.DataFrame(
        {
            "word": tokens.word.astype(np.uint32),
            "tag": pl.Series(tags).cat.to(TAG_TYPE),
            "sentence": sentence,
        }
    )
    return token_table, mentions, names


def name_spans(tokens: Words, classes: Classes, start: Ints, end: Ints) -> tuple[Ints, pl.DataFrame]:
    """Each span's row among the distinct forms (-1 if it is too long for a name), and those forms."""
    # A second capital shows a name ("New York"), unless it is a letter's ("Vitamin C").
    lone_capital = (end - start == 1) | ~classes.name[end - 1]
    case_known = ~(classes.headline[start] | (classes.placed[start] & lone_capital))
    wording, example = number(fingerprints(tokens.word, start, end) << 1 | case_known)
    spellings = spell(tokens, start[example], end[example])
    forms = forms_table(spellings, pl.Series(case_known[example]))

    fits = (spellings.str.len_chars() <= LONGEST_NAME).to_numpy()
    forms = forms.filter(fits)
    form, example = number(forms["spelling"].hash().to_numpy() << 1 | forms["case_known"].to_numpy())
    row = np.full(len(fits), -1)
    row[fits] = form
    return row[wording], forms[example]


def fingerprints(word: Ints, start: Ints, end: Ints) -> Ints:
    """A 64-bit hash of each span's words, so that only distinct spans are ever spelled out."""
    hashes = np.zeros(len(start), np.uint64)
    rows = np.arange(len(start))
    for position in range(MOST_WORDS):
        mixed = (hashes[rows] + word[start[rows] + position].astype(np.uint64) + 1) * HASH_MULTIPLIER
        hashes[rows] = mixed ^ (mixed >> 32)
        rows = rows[start[rows] + position + 1 < end[rows]]
    return hashes


def spell(tokens: Words, start: Ints, end: Ints) -> pl.Series:
    """The tidy text of each span of tokens."""
    word = pl.lit(tokens.vocabulary)
    is_attached = word.is_in([*POSSESSIVES, ","]) | word.str.contains(f"^{CONTRACTION}$")
    spaced = pl.select(pl.when(is_attached).then(word).otherwise(" " + word)).to_series()
    parts = spaced.to_arrow().take(tokens.word[spread(start, end - start)])
    lists = pa.LargeListArray.from_arrays(np.append(0, np.cumsum(end - start)), parts)
    return tidied(pl.Series(pc.binary_join(lists, pa.scalar("", parts.type))).str.strip_prefix(" "))
