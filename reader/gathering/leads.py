"""What a page pays: the facts that it hints at, and that few pages before it did."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable

import polars as pl

from ontology.fact import Fact
from ontology.model import Ontology
from reader.corpus.document import Document
from reader.index.prose import read_prose
from reader.syphon.notes import note_hearst
from reader.syphon.patterns import PATTERN_SETS
from reader.syphon.phrases import Phrases
from reader.text.analysis import TaggedText, analyse
from reader.text.labels import match_labels
from reader.text.tagger import builtin_tagger

SUPPORTS = 2  # that a belief needs, after which a lead pays little
MOST_PAIRS = 2  # of one relation in a sentence
MENTION = ""  # in place of a predicate
_NO_SUBJECT = {"document": pl.UInt32, "subject": pl.UInt32, "title": pl.String, "position": pl.UInt32}


def novelty(times: int) -> float:
    """The worth of evidence for a fact that so many pages have now given."""
    return min(1, SUPPORTS / times) ** 2


class Leads:
    """A *lead* is a fact that a page hints at: a name that a sentence calls by a label, a sentence's pair of
    a relation's types, or the mention of a name that has been called by a label.
    """

    def __init__(self, ontology: Ontology, known: Iterable[Fact]) -> None:
        self._ontology, self._seen = ontology, Counter[Fact]()
        self._names: dict[str, set[str]] = defaultdict(set)
        self._new = deque[Fact]()
        self.add([*known] * SUPPORTS)
        self._new.clear()

    def add(self, leads: Iterable[Fact]) -> float:
        """Gives their worth. Its root for each predicate keeps one from taking all the pages."""
        worth: dict[str, float] = defaultdict(float)
        for lead in leads:
            self._seen[lead] += 1
            worth[lead.predicate] += novelty(self._seen[lead])
            if lead.predicate != MENTION and not lead.object and self._seen[lead] == 1:
                self._new.append(lead)
                for category in self._ontology.above([lead.predicate]) | {MENTION}:
                    self._names[category].add(lead.subject)
        return sum(own**0.5 for own in worth.values())

    def next_doubt(self) -> Fact | None:
        """The earliest new member that few pages have mentioned. Each is given once."""
        while self._new:
            if self._seen[Fact(MENTION, (lead := self._new.popleft()).subject)] <= SUPPORTS:
                return lead
        return None

    def of(self, document: Document) -> list[Fact]:
        batch = pl.DataFrame([document], Document._fields, orient="row").with_columns(digest=0)
        text = analyse(read_prose(batch).paragraphs["text"], builtin_tagger())
        if not text.mentions.height:
            return []
        members = self._members(text)
        mentioned = self._names[MENTION].intersection(text.names["key"]) | {own.subject for own in members}
        return sorted({*members, *self._pairs(text, members), *(Fact(MENTION, key) for key in mentioned)})

    def _members(self, text: TaggedText) -> list[Fact]:
        subjects = pl.DataFrame(schema=_NO_SUBJECT).clear(text.sentences.height)
        hits = note_hearst(text, Phrases(text), subjects).filter(
            pl.col("pattern").is_in(PATTERN_SETS["reliable"])
        )
        hits = match_labels(hits, self._ontology.categories)
        return [
            Fact(category, key)
            for category, key in zip(hits["category"], text.names["key"].gather(hits["name"]), strict=True)
            if self._ontology.categories[category].admits(proper=key != key.lower())
        ]

    def _pairs(self, text: TaggedText, members: list[Fact]) -> Iterable[Fact]:
        mentions = text.mentions.select(
            "sentence", key=text.names["key"].gather(text.mentions["name"])
        ).unique()
        keys = set(mentions["key"])

        def of_type(category: str) -> pl.DataFrame:
            new = (own.subject for own in members if own.predicate in self._ontology.below([category]))
            return mentions.filter(pl.col("key").is_in([*keys & self._names[category], *new]))

        for name, relation in self._ontology.relations.items():
            if name in self._ontology.learned and not relation.value_type:
                pairs = of_type(relation.domain).join(of_type(relation.range), on="sentence")
                # A long list of names makes many pairs, and states none.
                pairs = pairs.filter(pl.col("key") != pl.col("key_right")).filter(
                    pl.len().over("sentence") <= MOST_PAIRS
                )
                yield from (Fact(name, *pair) for pair in pairs.select("key", "key_right").iter_rows())
