"""Finding a fact's names in the text that is quoted for it."""

import re
from collections.abc import Iterable

from ontology.fact import Fact
from reader.kb.view import View
from reader.text.names import plural_of

_CONTEXT = 140  # characters kept on each side of a name
_SHORTEST_CUT = 60  # fewer characters are not worth an ellipsis
# A name's spelling has plain punctuation; the text may have any.
_AS_WRITTEN = {"-": "[-‐‑–]", "'": "['’‘ʼ]", '"': '["“”]', " ": r"\s+"}


def forms_of_name(view: View, key: str) -> set[str]:
    keys = [key, *(alias["alias"] for alias in view.aliases_of(key))]
    return {form for each in keys for form in (each, view.spell(each), plural_of(each))}


def forms_of_fact(view: View, fact: Fact) -> list[str]:
    """The ways in which the fact's names may be written: key, usual spelling, plural and aliases."""
    return sorted({form for key in fact[1:] if key for form in forms_of_name(view, key)})


def split_at_names(text: str, forms: Iterable[str]) -> list[str]:
    """The text in pieces; those at odd positions are names."""
    longest_first = sorted(forms, key=len, reverse=True)
    options = "|".join("".join(_AS_WRITTEN.get(c) or re.escape(c) for c in form) for form in longest_first)
    return re.split(rf"(?<!\w)({options})(?!\w)", text, flags=re.IGNORECASE)


def excerpt(text: str, forms: Iterable[str]) -> str:
    """The text on one line, with an ellipsis for any long stretch far from the names."""
    pieces = split_at_names(" ".join(text.split()), forms)
    if len(pieces) == 1:
        return pieces[0]
    for number in range(0, len(pieces), 2):
        piece = pieces[number]
        head = piece[:_CONTEXT].rpartition(" ")[0] if number else ""
        tail = piece[-_CONTEXT:].partition(" ")[2] if number < len(pieces) - 1 else ""
        if len(piece) > len(head) + len(tail) + _SHORTEST_CUT:
            pieces[number] = f"{head} … {tail}"
    return "".join(pieces).strip()
