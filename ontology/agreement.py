"""The rule for promotion: what a fact's evidence must be like for it to be, and to stay, a belief."""

from collections.abc import Collection
from typing import NamedTuple


class Citation(NamedTuple):
    source: str
    passage: int | None
    states: bool
    """Whether the passage says the fact."""


class Agreement(NamedTuple):
    sources: int = 2
    """How many must agree."""
    independent: bool = True
    """Whether they must do so from different passages, one of which states the fact."""

    def obstacle(self, citations: Collection[Citation]) -> str | None:
        if len({citation.source for citation in citations}) < self.sources:
            return "one source"
        if self.independent and independent_supports(citations) < self.sources:
            return "shared evidence"
        if self.independent and not any(citation.states for citation in citations):
            return "never stated"
        return None


def independent_supports(citations: Collection[Citation]) -> int:
    """A phrase like "cities such as Lyon and Nice" is a pattern, a Hearst hit and a list, but counts once."""
    pieces = {source if passage is None else passage for source, passage, _ in citations}
    return min(len({citation.source for citation in citations}), len(pieces))
