"""The rule for promotion: what a fact's evidence must be like for it to be, and to stay, a belief."""

from collections.abc import Collection
from itertools import combinations
from typing import NamedTuple

BELIEF, STATED = "belief", "stated"
"""A fact's standing. A stated fact has a passage that says it, but nothing independent confirms it."""


class Citation(NamedTuple):
    """One piece of evidence for a fact."""

    source: str
    passage: int | None
    states: bool
    """Whether the passage says the fact."""
    document: object = None
    wording: str | None = None
    """The identity of a relation's statement."""


class Agreement(NamedTuple):
    sources: int = 2
    """How many must agree."""
    independent: bool = True
    """Whether they must do so from different passages, one of which states the fact."""
    restatements: bool = False
    """Whether differently worded statements in different documents count as two sources do."""

    def obstacle(self, citations: Collection[Citation]) -> str | None:
        """Why this evidence is not enough, or None if it is."""
        if self.restatements and is_restated(citations):
            return None
        if len({citation.source for citation in citations}) < self.sources:
            return "one source"
        if self.independent and independent_supports(citations) < self.sources:
            return "shared evidence"
        if self.independent and not any(citation.states for citation in citations):
            return "never stated"
        return None


def is_restated(citations: Collection[Citation]) -> bool:
    statements = (citation for citation in citations if citation.states and citation.wording)
    return any(a.document != b.document and a.wording != b.wording for a, b in combinations(statements, 2))


def independent_supports(citations: Collection[Citation]) -> int:
    """A phrase like "cities such as Lyon and Nice" is a pattern, a Hearst hit and a list, but counts once."""
    pieces = {citation.source if citation.passage is None else citation.passage for citation in citations}
    return min(len({citation.source for citation in citations}), len(pieces))
