"""What a page pays: the facts that it hints at, and that few pages before it did."""

from collections import Counter, defaultdict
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
_NO_SUBJECT = {"document": pl.UInt32, "subject": pl.UInt32, "title": pl.String, "position": pl.UInt32}


class Leads:
    """A *lead* is a name that a sentence calls by a label, or a sentence's pair of a relation's types."""

    def __init__(self, ontology: Ontology, known: Iterable[Fact]) -> None:
        self._ontology, self._seen = ontology, Counter[Fact]()
        self._names: dict[str, set[str]] = defaultdict(set)
        self.add([*known] * SUPPORTS)

    def add(self, leads: Iterable[Fact]) -> float:
        """Gives their worth. Its root for each predicate keeps one from taking all the pages."""
        worth: dict[str, float] = defaultdict(float)
        for lead in leads:
            self._seen[lead] += 1
            worth[lead.predicate] += min(1, SUPPORTS / self._seen[lead]) ** 2
            for category in self._ontology.above([lead.predicate]) if not lead.object else ():
                self._names[category].add(lead.subject)
        return sum(own**0.5 for own in worth.values())

    def of(self, document: Document) -> list[Fact]:
        batch = pl.DataFrame([document], Document._fields, orient="row").with_columns(digest=0)
        text = analyse(read_prose(batch).paragraphs["text"], builtin_tagger())
        if text.mentions.is_empty():
            return []
        members = self._members(text)
        return sorted({*members, *self._pairs(text, members)})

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
                    pl.len().over("sentence") <= SUPPORTS
                )
                yield from (Fact(name, *pair) for pair in pairs.select("key", "key_right").iter_rows())
