"""Superscripts that are part of the text. The others are taken for footnote marks, and are not read."""

import re

_SUPERSCRIPT = re.compile(r"<sup(?![^<>]*(?:hidden|none))(?: [^<>]*)?>([^<]*)</sup>(⁄|/<sub)?".encode())
_EXPONENT = re.compile(r"(?:[0-9+-]|−){1,4}".encode())
_LENGTH = re.compile(rb"(?:[\s;/0-9]|\xa0)(?:[kcm]?m|mi|ft|in|yd)$")
_LONGEST_LENGTH = 3  # bytes, with the one before it
_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")


def with_superscripts_as_text(html: bytes) -> bytes:
    """Of HTML as lexbor writes it: "19th", "km²", "10⁶", "Ca²⁺" and "8 1⁄2"."""
    return _SUPERSCRIPT.sub(_as_text, html)


def _as_text(found: re.Match[bytes]) -> bytes:
    raised, bar = found.groups(b"")
    before = found.string[max(found.start() - _LONGEST_LENGTH, 0) : found.start()]
    follows_number = before[-1:].isdigit()
    if not _EXPONENT.fullmatch(raised):
        return raised + bar if follows_number else found[0]
    if bar:
        return b" " * follows_number + raised + bar
    is_power = follows_number or (raised in (b"2", b"3") and _LENGTH.search(before))
    has_sign = not (raised[:1].isdigit() and raised[-1:].isdigit())  # "1-3" cites three notes
    return raised.decode().translate(_RAISED).encode() if is_power or has_sign else found[0]
