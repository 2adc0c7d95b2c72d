"""What is noted at index time: "this name is a ..." for every label, and other names for one thing."""

import numpy as np
import polars as pl

from ontology.arrays import Flags, Ints
from reader.syphon.patterns import COPULAS, Hits, all_hits, predicates_after
from reader.syphon.phrases import Phrases
from reader.text.analysis import TaggedText
from reader.text.lexicon import Lexicon
from reader.text.lists import FINITE_VERBS
from reader.text.phrases import QUOTES, longest_mentions

HEARST = pl.Schema({"name": pl.UInt32, "label": pl.String, "pattern": pl.String, "sentence": pl.UInt32})
ALIASES = pl.Schema({"name": pl.UInt32, "alias": pl.UInt32, "pattern": pl.String, "sentence": pl.UInt32})

_OPENING_SENTENCES = 3  # a repeated title or a byline may come before the definition
_LEAD_SENTENCES = 6  # so far "it" and "the city" mostly still mean the subject
_STEM_LENGTH = 3  # enough for "Tim" to find "Timothy" and "cat" to find "cats"
_LEAST_TITLE_SHARE = 0.5  # of its words, which a definition must repeat


def note_hearst(text: TaggedText, phrases: Phrases, subjects: pl.DataFrame) -> pl.DataFrame:
    """HEARST: one row for each name that a sentence calls an instance of a label.

    `subjects` has a row for each sentence: its `document`, the `subject` of that (a name, or null), the
    subject's `title` as written, and the sentence's `position` in the document.
    """
    if text.mentions.is_empty():
        return HEARST.to_frame()
    definitions = _definitions(phrases, text, subjects)
    hits = pl.concat(
        [
            definitions,
            _references(phrases, subjects, definitions),
            *(_named(phrases, h) for h in all_hits(phrases)),
        ]
    )
    label = text.names[hits["label"]].select(pl.coalesce("common_key", "key").str.to_lowercase()).to_series()
    return (
        hits.with_columns(label=label)
        .unique(["name", "label", "sentence"], keep="first", maintain_order=True)
        .sort("sentence", maintain_order=True)
    )


def _table(phrases: Phrases, pattern: str, names: Ints, labels: Ints) -> pl.DataFrame:
    """HEARST, but with each label still a row of the text's names."""
    differs = names != phrases.name[labels]
    names, labels = names[differs], labels[differs]
    return pl.DataFrame(
        {
            "name": names.astype(np.uint32),
            "label": phrases.name[labels],
            "pattern": pl.Series([pattern]).new_from_index(0, len(names)),
            "sentence": phrases.sentence[labels],
        }
    )


def _named(phrases: Phrases, hits: Hits) -> pl.DataFrame:
    fits = phrases.is_whole(hits.instances) & (
        phrases.sentence[hits.instances] == phrases.sentence[hits.labels]
    )
    instances, labels = hits.instances[fits], hits.labels[fits]
    names = phrases.joined_name[instances]
    if hits.listed:
        either = names != phrases.name[instances]
        names, labels = np.append(phrases.name[instances], names[either]), np.append(labels, labels[either])
    return _table(phrases, hits.pattern, names, labels)


def _definitions(phrases: Phrases, text: TaggedText, subjects: pl.DataFrame) -> pl.DataFrame:
    """The first "is a" of a document, if the words before it spell out the title."""
    verbs = phrases.find(*COPULAS)
    sentences = phrases.sentence[verbs]
    first = np.diff(sentences.astype(np.int64), prepend=-1) > 0
    verbs = verbs[first & (subjects["position"].to_numpy()[sentences] < _OPENING_SENTENCES)]
    sentences = phrases.sentence[verbs]
    lead = pl.col("text").str.extract(rf"^(.*?)\b(?:{'|'.join(COPULAS)})\b").str.to_lowercase()
    # "Basque language" may be defined as plain "Basque", but "Economy of Spain" not as "Spain".
    words = pl.col("title").str.replace(r"^([^ ]+) \p{Ll}+$", "$1").str.to_lowercase().str.extract_all(r"\w+")
    found = pl.col("lead").str.contains(pl.col("word").str.head(_STEM_LENGTH), literal=True)
    defining = (
        subjects[sentences]
        .with_columns(verb=verbs, text=text.sentences["text"].gather(sentences))
        .drop_nulls(["subject", "title"])
        .select("verb", "document", "subject", lead=lead, word=words)
        .explode("word")
        .group_by("verb", "document", "subject", maintain_order=True)
        .agg(found=found, has_head=found.first() | ~(pl.col("word") == "of").any())
        .filter("has_head")
        .filter(pl.col("found").list.last() & (pl.col("found").list.mean() >= _LEAST_TITLE_SHARE))
        .unique("document", keep="first", maintain_order=True)
    )
    verbs = defining["verb"].to_numpy()
    labels, owner = predicates_after(phrases, verbs)
    return _table(phrases, "definition", defining["subject"].to_numpy()[owner], labels)


def _references(phrases: Phrases, subjects: pl.DataFrame, definitions: pl.DataFrame) -> pl.DataFrame:
    """ "It is a port" and "The port has" soon after a definition."""
    defining = subjects["document"].gather(definitions["sentence"]).implode()
    early = (pl.col("position") < _LEAD_SENTENCES) & pl.col("document").is_in(defining)
    starts = np.flatnonzero(phrases.opens_sentence)
    starts = starts[subjects.select(early.fill_null(False)).to_series().to_numpy()[phrases.sentence[starts]]]
    starts = starts[~np.isin(phrases.sentence[starts], definitions["sentence"])]
    verbs = starts[phrases.says(starts, "it", "he", "she", "they") & phrases.says(starts + 1, *COPULAS)] + 1
    stated, _ = predicates_after(
        phrases, verbs[phrases.determined.take(verbs + 1, mode="clip") | phrases.says(verbs + 1, "one")]
    )
    definite = phrases.opens_with(starts, "the") & phrases.common[starts] & ~phrases.plural[starts]
    implied = starts[definite & ~phrases.possessed[starts] & phrases.is_tagged(starts + 1, FINITE_VERBS)]
    return pl.concat(
        _table(phrases, pattern, subjects["subject"].gather(phrases.sentence[labels]).to_numpy(), labels)
        for pattern, labels in (("it is a X", stated), ("the X, on Y's page", implied))
    )


def note_aliases(text: TaggedText) -> pl.DataFrame:
    """ALIASES: "World Health Organization (WHO)" and "the cougar, also known as the puma"."""
    if text.mentions.is_empty():
        return ALIASES.to_frame()
    among = Lexicon(text.vocabulary.str.to_lowercase()).among
    word, sentence = text.tokens["word"].to_numpy(), text.tokens["sentence"].to_numpy()
    ending, starting = (longest_mentions(text.mentions, edge, len(word)) for edge in ("end", "start"))

    def length(names: Ints) -> Ints:
        return text.names["spelling"].gather(names).str.count_matches(" ").to_numpy() + 1

    def says(tokens: Ints, *words: str) -> Flags:
        return among(word.take(tokens, mode="clip"), words)

    def pairs(pattern: str, marks: Ints, starts: Ints) -> pl.DataFrame:
        for _ in range(2):  # past an article and a quotation mark, in either order
            starts = (starts + says(starts, *QUOTES, "the", "a", "an")).clip(max=len(word) - 1)
        ends = (marks - says(marks - 1, *QUOTES)).clip(0)
        names, aliases = ending[ends], starting[starts]
        closed = says(starts + length(aliases), *QUOTES, *",;.)", "or", "and", *COPULAS)
        fits = (names >= 0) & (aliases >= 0) & (names != aliases) & closed
        fits &= sentence[(ends - 1).clip(0)] == sentence[starts]
        if pattern != "X (ABBR)":  # "the law of cosines, also called ..." does not rename cosines
            fits &= ~says(ends - length(names) - 1, "of")
        columns = {"name": names[fits], "alias": aliases[fits], "sentence": sentence[starts[fits]]}
        return (
            pl.DataFrame(columns).with_columns(pattern=pl.lit(pattern)).select(ALIASES.names()).cast(ALIASES)
        )

    brackets = np.flatnonzero(among(word, "("))
    abbreviations = pairs("X (ABBR)", brackets, brackets + 1)
    name, alias = (text.names["spelling"].gather(abbreviations[column]) for column in ("name", "alias"))
    letters = alias.str.replace_all(".", "", literal=True)
    initials = name.str.replace_all(r"(\w)\w*\W*", "$1").str.to_uppercase()
    abbreviates = (letters == name.str.replace_all(r"\P{Lu}", "")) | (letters == initials)

    cues = np.flatnonzero(among(word, ("known", "called")))
    cues = cues[says(cues + 1, "as") == says(cues, "known")]
    cues = cues[
        says(cues - 1, "also", "commonly", "officially", "better", "often") & says(cues - 2, ",", "(")
    ]
    synonyms = pairs("X, also known as Y", cues - 2, cues + 1 + says(cues, "known"))
    return pl.concat([abbreviations.filter(abbreviates & (letters.str.len_chars() > 1)), synonyms])
