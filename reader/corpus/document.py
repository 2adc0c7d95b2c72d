"""What every format's reader yields, and the limits that they share."""

import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ontology.errors import InputError

MAX_DOCUMENT_BYTES = 16 * 2**20
# A file may unpack to this many times its size, or to the floor if that is more.
MAX_EXPANSION = 500
EXPANSION_FLOOR_BYTES = 256 * 2**20
MAX_ARCHIVE_DEPTH = 3


class Document(NamedTuple):
    url: str
    title: str
    body: str
    is_html: bool
    fields: str = ""
    """A record's other short fields, as a JSON object."""


class Skip(NamedTuple):
    """Something in the corpus that was not indexed. Skips are counted by `reason`."""

    location: str
    reason: str
    detail: str = ""


Reading = Iterator[Document | Skip]


def too_large(location: str) -> Skip:
    return Skip(location, "too large", f"a document may have up to {MAX_DOCUMENT_BYTES // 2**20} MB")


def normalised(text: str) -> bytes:
    """UTF-8 without the differences that nobody sees: no-break spaces and decomposed accents."""
    # JSON can hold lone surrogates, which UTF-8 cannot.
    encoded = text.replace("\xa0", " ").encode(errors="replace")
    has_combining_accent = b"\xcc" in encoded
    return unicodedata.normalize("NFC", encoded.decode()).encode() if has_combining_accent else encoded


def nothing_readable(skips: list[Skip]) -> InputError:
    examples = {skip.reason: skip for skip in reversed(skips)}
    lines = [
        f"\n  {reason}: {count:,}, such as {examples[reason].location}"
        + (f" ({examples[reason].detail})" if examples[reason].detail else "")
        for reason, count in Counter(skip.reason for skip in skips).most_common()
    ]
    return InputError(
        "Nothing in the corpus could be read." + ("".join(lines) or " Its files hold no records.")
    )
