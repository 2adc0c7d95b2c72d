"""What is noted at index time: each two things that a sentence links, with the words that do it."""

import numpy as np
import polars as pl

from ontology.arrays import Ints, marked
from reader.syntax.arcs import Shape, spell_paths
from reader.syntax.clauses import Clauses
from reader.syntax.constituents import Constituents, Kind, read_constituents
from reader.syntax.grammar import Grammar
from reader.syntax.noun_groups import NounGroups
from reader.syntax.references import HE, IT, SHE, References
from reader.text.tags import Tags
from reader.text.tokens import Words


def note_links(tokens: Words, tags: Tags, documents: Ints, titles: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """`links`, with the `link_forms` and `link_paths` that they number. docs/index-format.md has the columns.

    `documents` has a row for each sentence, and `titles` the form of each document's subject.
    """
    text = read_constituents(tokens, tags)
    clauses = Clauses(NounGroups(text))
    references = References(clauses, documents, titles)
    grammar = Grammar(clauses, references)
    arcs, referent = grammar.arcs(), grammar.referent
    form, manner = np.where(text.hedged, -1, references.form[referent]), references.manner[referent]
    first, second = form[arcs.first], np.where(arcs.inner >= 0, arcs.inner, form[arcs.second])
    is_value = text.is_a(Kind.VALUE)[referent]
    # Nothing is said of a value, but "grossed $2bn" has it first.
    is_about_value = is_value[arcs.first] & ((arcs.shape != Shape.ACTIVE) | is_value[arcs.second])
    kept = (first >= 0) & (second >= 0) & (first != second) & ~is_about_value
    arcs = arcs[kept]
    (first, second), forms = _only_used(references.forms, first[kept], second[kept])
    path, paths = spell_paths(arcs, text.vocabulary, grammar.is_date[arcs.second])
    numbers = {"first": first, "second": second, "path": path, "passage": text.sentence[arcs.second]}
    marks, is_whole = _marks(text)[referent], arcs.inner < 0
    links = (
        pl.DataFrame(numbers)
        .cast(pl.UInt32)
        .with_columns(
            reference=np.maximum(manner[arcs.first], manner[arcs.second] * is_whole),
            attachment=arcs.attachment.astype(np.uint8),
            first_mark=marks[arcs.first],
            second_mark=marks[arcs.second] * is_whole,
        )
    )
    return {"links": links, "link_forms": forms, "link_paths": paths}


def _only_used(forms: pl.DataFrame, *sides: Ints) -> tuple[list[Ints], pl.DataFrame]:
    heads, used = forms["head"].to_numpy(), np.concatenate(sides)
    is_used = marked(len(heads) + 1, np.append(used, heads[used]))[:-1]
    renumbered = np.append(np.cumsum(is_used) - 1, -1)
    head = pl.Series(renumbered[heads[is_used]]).replace(-1, None).cast(pl.UInt32)
    return [renumbered[side] for side in sides], forms.filter(is_used).select(
        "key", "common_key", "is_value", head=head
    )


def _marks(text: Constituents) -> Ints:
    """What a mention shows of its type."""
    shown = [text.quoted, text.says((*HE, *SHE)), text.says(IT), text.definite]
    return np.select(shown, list(range(1, len(shown) + 1))).astype(np.uint8)
