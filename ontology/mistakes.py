"""Telling the user of all the mistakes in a file at once."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from ontology.errors import InputError

_MOST_SHOWN = 40
_LEAST_SIMILARITY = 0.75  # by difflib's ratio: one wrong letter in four


def raise_together(source: str, mistakes: Sequence[str]) -> None:
    if len(mistakes) == 1:
        raise InputError(f"{source}, {mistakes[0]}")
    if mistakes:
        lines = [f"{source} has {len(mistakes)} mistakes:", *mistakes[:_MOST_SHOWN]]
        if len(mistakes) > _MOST_SHOWN:
            lines.append(f"and {len(mistakes) - _MOST_SHOWN} more")
        raise InputError("\n  ".join(lines))


def did_you_mean(name: str, known: Iterable[str], otherwise: str) -> str:
    """A sentence that offers the nearest of the known names, or the given remedy if none is near."""
    folded = {option.casefold(): option for option in known}
    near = get_close_matches(name.casefold(), folded, n=1, cutoff=_LEAST_SIMILARITY)
    return f"Did you mean '{folded[near[0]]}'?" if near else otherwise


def some(names: Iterable[str], most: int = 5) -> str:
    """The first few names, and how many more there are."""
    names = list(names)
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
