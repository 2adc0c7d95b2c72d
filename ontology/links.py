"""A *link* is a passage's joining of two things by some words: "_1 was born in _2"."""

from dataclasses import dataclass
from enum import IntEnum

import polars as pl

MANNERS = ("reference", "attachment")
LINK_FORMS = pl.Schema(
    {
        "key": pl.String(),
        "common_key": pl.String(),  # its other key, if its capital may be due to its position
        "is_value": pl.Boolean(),
        "head": pl.UInt32(),  # the row of a common phrase's last nouns
    }
)


class Reference(IntEnum):
    """How a passage refers to an argument, from the plainest way to the least sure."""

    NAMED = 0
    DEFINED = 1
    """The subject of the sentence that introduces its page."""
    SHORTENED = 2
    """An abbreviation, or part of the name of the page's subject."""
    SURNAME = 3
    PRONOUN = 4
    DESCRIBED = 5
    """ "The film" """
    CONTESTED = 6
    """A pronoun that could mean someone else."""


class Attachment(IntEnum):
    """How a sentence's words reach an argument, from the plainest way to the least sure."""

    ADJACENT = 0
    LISTED = 1
    FRONTED = 2
    SECOND = 3
    """One other phrase lies between the verb and it."""
    DISTANT = 4
    LOOSE = 5
    """A participle that is not next to it."""


class Mark(IntEnum):
    """What a mention shows of its type. 0 is for nothing."""

    QUOTED = 1
    HE_OR_SHE = 2
    IT = 3
    DEFINITE = 4


@dataclass(frozen=True)
class Links:
    """All that one source sees of two things in one passage. Only the columns named first are needed."""

    rows: pl.DataFrame
    """`first`, `second` (rows of `forms`), `path` and `place`. MANNERS, `first_mark` and `second_mark`."""

    forms: pl.DataFrame
    """`key`, and the other LINK_FORMS."""

    paths: pl.DataFrame
    """`core`, which like paths share, and a path's parts (ontology/identity.py). A record's `label`."""

    wording: pl.Expr
    """From a path's parts to the words that people read."""
