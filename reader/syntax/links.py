"""What is noted at index time: each two things that a sentence links, with the words that do it."""

from functools import cached_property

import numpy as np
import polars as pl

from ontology.arrays import Ints, marked
from ontology.links import Mark
from reader.syntax.arcs import Arcs, Shape, spell_paths
from reader.syntax.clauses import Clauses
from reader.syntax.constituents import Constituents, Kind, read_constituents
from reader.syntax.grammar import Grammar
from reader.syntax.noun_groups import NounGroups
from reader.syntax.references import HE, IT, SHE, References
from reader.text.tags import Tags
from reader.text.tokens import Words


class Parse:
    """`documents` has a row for each sentence, and `titles` the form of each document's subject."""

    def __init__(self, tokens: Words, tags: Tags, documents: Ints, titles: pl.DataFrame) -> None:
        self.text = read_constituents(tokens, tags)
        self.groups = NounGroups(self.text)
        self._clauses = Clauses(self.groups)
        self.references = References(self._clauses, documents, titles)

    @cached_property
    def grammar(self) -> Grammar:
        return Grammar(self._clauses, self.references)

    def arcs(self) -> tuple[Arcs, Ints, Ints]:
        """Those that join two different things, with the forms of the first and of the second."""
        arcs, referent = self.grammar.arcs(), self.grammar.referent
        form = np.where(self.text.hedged, -1, self.references.form[referent])
        first, second = form[arcs.first], np.where(arcs.inner >= 0, arcs.inner, form[arcs.second])
        is_value = self.text.is_a(Kind.VALUE)[referent]
        # Nothing is said of a value, but "grossed $2bn" has it first.
        is_about_value = is_value[arcs.first] & ((arcs.shape != Shape.ACTIVE) | is_value[arcs.second])
        kept = (first >= 0) & (second >= 0) & (first != second) & ~is_about_value
        return arcs[kept], first[kept], second[kept]

    def paths(self, arcs: Arcs) -> tuple[Ints, pl.DataFrame]:
        return spell_paths(arcs, self.text.vocabulary, self.grammar.is_date[arcs.second])

    def reference(self, arcs: Arcs) -> Ints:
        """The less plain of the ways in which each arc refers to its two ends."""
        manner = self.references.manner[self.grammar.referent]
        return np.maximum(manner[arcs.first], manner[arcs.second] * (arcs.inner < 0))


def note_links(tokens: Words, tags: Tags, documents: Ints, titles: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """`links`, with the `link_forms` and `link_paths` that they number, as in docs/index-format.md."""
    parse = Parse(tokens, tags, documents, titles)
    arcs, *ends = parse.arcs()
    (first, second), forms = _only_used(parse.references.forms, *ends)
    path, paths = parse.paths(arcs)
    numbers = {"first": first, "second": second, "path": path, "passage": parse.text.sentence[arcs.second]}
    marks = _marks(parse.text)[parse.grammar.referent]
    links = (
        pl.DataFrame(numbers)
        .cast(pl.UInt32)
        .with_columns(
            reference=parse.reference(arcs),
            attachment=arcs.attachment.astype(np.uint8),
            first_mark=marks[arcs.first],
            second_mark=marks[arcs.second] * (arcs.inner < 0),
        )
    )
    return {"links": links, "link_forms": forms, "link_paths": paths}


def _only_used(forms: pl.DataFrame, *sides: Ints) -> tuple[list[Ints], pl.DataFrame]:
    heads, used = forms["head"].to_numpy(), np.concatenate(sides)
    is_used = marked(len(heads) + 1, np.append(used, heads[used]))[:-1]
    renumbered = np.append(np.cumsum(is_used) - 1, -1)
    head = pl.Series(renumbered[heads[is_used]]).replace(-1, None).cast(pl.UInt32)
    kept = forms.filter(is_used).select("key", "common_key", "is_value", head=head)
    return [renumbered[side] for side in sides], kept


def _marks(text: Constituents) -> Ints:
    shown = [text.quoted, text.says((*HE, *SHE)), text.says(IT), text.definite]
    return np.select(shown, list(Mark)).astype(np.uint8)
