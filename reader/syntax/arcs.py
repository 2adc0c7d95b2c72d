"""An *arc* joins two constituents by a few words, which spell its path and its core.

The path is those words as people read them: "_1 was born in _2". The core is what several paths share: the
stem of the verb or noun, and its preposition. "_2 directed _1" has the core of "_1 directed by _2", and "_2
's son _1" that of "_1 , son of _2".
"""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any

import numpy as np
import polars as pl

from ontology.arrays import Columns, Flags, Ints, mix, number, unique
from reader.text.stems import stems


class Shape(IntEnum):
    VERB, ACTIVE, OF_OBJECT, OWNED_SUBJECT, NOUN, DESCRIBED = range(6)
    POSSESSED, MODIFIED, COUNTED, SUFFIXED, ADDRESS, ASIDE, OWNED_NOUN = range(6, 13)


# The path and the core of each. The name of a column of Arcs stands for its word.
_TEMPLATES = {
    Shape.VERB: (
        "_1 auxiliary trigger object preposition via joint _2",
        "trigger object preposition via joint",
    ),
    Shape.ACTIVE: ("_2 auxiliary trigger via joint _1", "via joint trigger by"),
    Shape.OF_OBJECT: ("trigger _1 preposition via joint _2", "trigger preposition via joint"),
    Shape.OWNED_SUBJECT: ("_1 's object auxiliary trigger preposition _2", "'s object trigger preposition"),
    Shape.NOUN: ("_1 auxiliary attribute trigger preposition via joint _2", "trigger preposition via joint"),
    Shape.OWNED_NOUN: ("_1 's attribute trigger preposition via joint _2", "trigger preposition via joint"),
    Shape.DESCRIBED: ("attribute trigger _1 preposition via joint _2", "trigger preposition via joint"),
    Shape.POSSESSED: ("_2 's attribute trigger _1", "trigger of"),
    Shape.MODIFIED: ("_1 auxiliary _2 trigger", "_2 trigger"),
    Shape.COUNTED: ("_1 auxiliary trigger preposition _2 via", "trigger preposition _2 via"),
    Shape.SUFFIXED: ("_2 - trigger _1", "trigger by"),
    Shape.ADDRESS: ("_1 , object _2", ", object"),
    Shape.ASIDE: ("_1 ( object preposition _2 via )", "( object preposition _2 via"),
}
_WORDS = ("trigger", "auxiliary", "attribute", "object", "preposition", "via", "joint")
_MARKS = ("…", ",", "–", "<date> –", "– <date>", "<year> –", "– <year>", "in", "of", "is")
MARK = {mark: row - len(_MARKS) - 1 for row, mark in enumerate(_MARKS)}
"""Words that a path may hold though its sentence does not. They count back from -1, which is no word."""


@dataclass(frozen=True)
class Arcs(Columns):
    """`first` and `second` are constituents. From `trigger` on, the columns hold words."""

    first: Ints
    second: Ints
    shape: Ints
    attachment: Ints
    is_alone: Ints
    """Whether the rest of the first one's list has no share in it."""
    inner: Ints
    """The form within `second` that is the argument, or -1 if it is the whole."""
    trigger: Ints
    auxiliary: Ints
    attribute: Ints
    object: Ints
    preposition: Ints
    via: Ints
    joint: Ints

    @classmethod
    def of(cls, shape: Shape | Ints, first: Ints, second: Ints, /, **columns: Any) -> "Arcs":
        """Without the rows that lack an end."""
        rows = np.flatnonzero((first >= 0) & (second >= 0))
        given = (
            dict.fromkeys((*_WORDS, "inner"), -1) | {"attachment": 0, "is_alone": 0, "shape": shape} | columns
        )
        filled = {
            name: np.broadcast_to(own, len(first))[rows].astype(np.int32) for name, own in given.items()
        }
        return cls(first[rows], second[rows], **filled)


def spell_paths(arcs: Arcs, vocabulary: pl.Series, to_date: Flags) -> tuple[Ints, pl.DataFrame]:
    """Each arc's row among the distinct paths, and their `text` and `core`."""
    # A date takes "in", "on" or nothing, and they all mean the same.
    is_on = np.append(vocabulary == "on", np.zeros(len(_MARKS) + 1, bool))[arcs.preposition] & to_date
    path, example = number(mix(arcs.shape, is_on, *(getattr(arcs, name) for name in _WORDS)))
    arcs, marks = arcs[example], pl.Series([*_MARKS, None])
    in_cores = replace(arcs, preposition=np.where(is_on[example], MARK["in"], arcs.preposition))
    used = unique(arcs.trigger, arcs.object, arcs.via)
    used = used[used >= 0]
    words = pl.concat([vocabulary, marks])
    stemmed = words.clone().scatter(used, stems(vocabulary.gather(used)))
    parts = []
    for shape, (text, core) in _TEMPLATES.items():
        rows = np.flatnonzero(arcs.shape == shape)
        spelled = {"text": _spelled(text, arcs[rows], words), "core": _spelled(core, in_cores[rows], stemmed)}
        parts.append(pl.DataFrame({"row": rows, **spelled}))
    return path, pl.concat(parts).sort("row").drop("row")


def _spelled(template: str, arcs: Arcs, words: pl.Series) -> pl.Series:
    parts = [
        pl.lit(words.gather(getattr(arcs, part)) if part in _WORDS else part) for part in template.split()
    ]
    return pl.select(pl.concat_str(parts, separator=" ", ignore_nulls=True)).to_series()
