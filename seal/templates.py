"""Learns where a site's template keeps one thing, from a few pages on which that thing is known."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from seal.spots import WHOLE_OF, Spot, Spots

FEWEST_EXAMPLES = 3
CONTEXTS = ("label", "heading", "", "before")
"""What besides its path may single out a spot. Where several do equally well, the first is taken."""

CUTS = WHOLE, PARTS, FIRST, MEASURED = "_", "…, _, …", "_, …", "AMOUNT _"
"""What is taken of a text: all of it, each item of its list, the first item, or what follows an amount."""

_SEPARATOR = re.compile(r"\s*(?:[,;|•]|\s(?:and|&|/)\s)\s*(?:(?:and|&)\s)?")
_ASIDE = re.compile(r"\s*(?:\([^()]*\)|\[[^\[\]]*])")
_AMOUNT = re.compile(r"^[\d¼-¾⅐-⅞][\d¼-¾⅐-⅞.,/–-]*[a-z]{0,2}\s(?:(?:to\s)?[\d¼-¾⅐-⅞/]+\s)*")
# A bare space is no edge: it would cut "East Caribbean dollars" after "East".
_OPENINGS = (re.compile(r"\S+\s*$"), re.compile(r"\s\S+\s+$|[^\w\s]\s*$"))
_CLOSINGS = (re.compile(r"\s*\S+\s?"), re.compile(r"\s*[^\w\s]+\s?|\s\w+\s"))


class Locator(NamedTuple):
    """Where on a page a thing stands, and how to cut it out of the text there."""

    path: str
    context: str = ""
    """One of CONTEXTS."""
    words: str = ""
    """What the context says."""
    cut: str = WHOLE
    left: str = ""
    right: str = ""
    """Within a text, what stands on either side. An empty side is the text's own edge."""

    def describe(self, blank: str) -> str:
        where = {"label": "for", "heading": "under", "before": "after"}.get(self.context)
        shape = f"{self.left}{self.cut.replace('_', blank)}{self.right}".strip()
        return f"{shape} at {self.path}" + (f' {where} "{self.words}"' if where else "")

    def read(self, spots: Spots) -> list[tuple[str, Spot]]:
        """Each text that it finds, with its spot."""
        own = [
            spot
            for spot in spots.get(self.path, ())
            if not self.context or getattr(spot, self.context) == self.words
        ]
        if self.left and not self.right:  # what runs to the end of its text runs on across inline markup
            wholes = spots.get(WHOLE_OF + self.path, ())
            marked = "".join(f"\n{whole.text}" for whole in wholes if self.left in whole.text)
            own = [
                next((whole for whole in wholes if whole.text.startswith(spot.text)), spot)
                for spot in own
                if self.left in spot.text or f"\n{spot.text}" in marked  # the search is slow
            ]
        own = [spot for spot in own if self.left in spot.text and self.right in spot.text]
        return [(text, spot) for spot in own for text in self.pieces(spot.text) if text]

    def pieces(self, text: str) -> list[str]:
        if self.left:
            _, found, text = text.partition(self.left)
            text = text if found else ""
        if self.right:
            text, found, _ = text.partition(self.right)
            text = text if found else ""
        if self.cut == WHOLE:
            return [text.strip()]
        text = _ASIDE.sub("", text).strip()
        if self.cut == MEASURED:
            return [_AMOUNT.sub("", text.partition(", ")[0], 1)]
        return _SEPARATOR.split(text)[: 1 if self.cut == FIRST else None]


class Example(NamedTuple):
    """The pages of one subject, and what is known to stand on them."""

    pages: Sequence[Spots]
    texts: Collection[str]
    """As a page may write it, in lower case, or a part that any spelling has."""
    is_right: Callable[[str], bool]


class Fit(NamedTuple):
    locator: Locator
    right: list[int]
    """The examples whose pages it reads rightly."""
    tried: int
    """The number on whose pages it finds anything."""
    extras: int
    """How many other texts it usually finds beside a right one."""


def fits(examples: Sequence[Example]) -> list[Fit]:
    """Those that enough examples bear out, the best first."""
    votes = Counter(locator for example in examples for locator in dict.fromkeys(_locators(example)))
    found = (_fit(locator, examples) for locator, count in votes.items() if count >= FEWEST_EXAMPLES)
    return sorted(
        (fit for fit in found if len(fit.right) >= FEWEST_EXAMPLES),
        key=lambda fit: (
            -len(fit.right),
            fit.extras,
            bool(fit.locator.left or fit.locator.right),
            CUTS.index(fit.locator.cut),
            "#" not in fit.locator.path,
            len(fit.locator.path),
            CONTEXTS.index(fit.locator.context),
            -len(fit.locator.left + fit.locator.right),
            fit.locator,
        ),
    )


def without_measures(texts: Sequence[str]) -> list[str]:
    """What follows amounts, less the words that lead on to many things: the "cups" of "cups of flour"."""
    following = defaultdict(set)
    for text in texts:
        first, _, rest = text.partition(" ")
        following[first.lower()].add(rest)
    measures = {word for word, rests in following.items() if len(rests - {""}) >= FEWEST_EXAMPLES}
    return [
        rest.removeprefix("of ") if rest and first.lower() in measures else text
        for text in texts
        for first, _, rest in [text.partition(" ")]
    ]


def _locators(example: Example) -> Iterator[Locator]:
    for spots in example.pages:
        for path, own in spots.items():
            for spot in own:
                for cut in _cuts(spot.text, example):
                    for context in CONTEXTS:
                        if not context or getattr(spot, context):
                            yield Locator(path, context, context and getattr(spot, context), *cut)


def _cuts(text: str, example: Example) -> Iterator[tuple[str, str, str]]:
    lower = text.lower()
    for known in example.texts:
        if (start := lower.find(known)) < 0:
            continue
        before, after = text[:start], text[start + len(known) :]
        label = "".join(before.partition(": ")[:2]) if ": " in before else ""
        lefts = {before, label, *(found[0] for form in _OPENINGS if (found := form.search(before)))}
        rights = {after, "", *(found[0] for form in _CLOSINGS if (found := form.match(after)))}
        cuts = [(WHOLE, left, right) for left in sorted(lefts) for right in sorted(rights)]
        cuts += [(WHOLE, "", ""), (PARTS, label, ""), (FIRST, label, "")]
        cuts += [(MEASURED, "", "")] if _AMOUNT.match(text) else []
        for cut in cuts:
            locator = Locator("", "", "", *cut)
            if any(_is_right(locator, piece, example) for piece in locator.pieces(text) if piece):
                yield cut


def _is_right(locator: Locator, text: str, example: Example) -> bool:
    """Which first words are measures shows only on the whole site, so either reading will do."""
    return example.is_right(text) or (
        locator.cut == MEASURED and example.is_right(text.partition(" ")[2].removeprefix("of "))
    )


def _fit(locator: Locator, examples: Sequence[Example]) -> Fit:
    right, tried, extras = [], 0, 0
    for number, example in enumerate(examples):
        read = [{text for text, _ in locator.read(spots)} for spots in example.pages]
        tried += any(read)
        for texts in read:
            if hits := sum(_is_right(locator, text, example) for text in texts):
                right.append(number)
                extras += len(texts) - hits
                break
    return Fit(locator, right, tried, extras // max(len(right), 1))
