"""Superscripts that are part of the text. The others are taken for footnote marks."""

import re

_SUPERSCRIPT = re.compile(r"<sup(?: [^<>]*)?>((?:[0-9+-]|−){1,4})</sup>(⁄|/<sub)?".encode())
_LENGTH = re.compile(rb"(?:[\s;/0-9]|\xa0)(?:[kcm]?m|mi|ft|in|yd)$")
_LONGEST_LENGTH = 3  # bytes, with the one before it
_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")


def with_superscripts_as_text(html: bytes) -> bytes:
    """Of HTML as lexbor writes it: "km²", "10⁶", "Ca²⁺" and "8 1⁄2"."""
    return _SUPERSCRIPT.sub(_as_text, html)


def _as_text(found: re.Match[bytes]) -> bytes:
    raised, bar = found.groups()
    before = found.string[max(found.start() - _LONGEST_LENGTH, 0) : found.start()]
    if bar:
        return b" " * before[-1:].isdigit() + raised + bar
    is_power = before[-1:].isdigit() or (raised in (b"2", b"3") and _LENGTH.search(before))
    has_sign = not (raised[:1].isdigit() and raised[-1:].isdigit())  # "1-3" cites three notes
    return raised.decode().translate(_RAISED).encode() if is_power or has_sign else found[0]
