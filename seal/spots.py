"""A page as a record: each short text that it shows or declares, with where in its template that stands."""

import html
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

LONGEST_SPOT, LONGEST_LABEL = 300, 60  # characters
WHOLE_OF = "all of "  # begins the path of an element's whole text, across its inline markup
_ELEMENTS_IN_PATH = 3
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6", "caption", "legend", "summary"}
_LABELS = {"th", "dt", "b", "strong", "label"}
_WHOLES = _HEADINGS | {"li", "td", "dd", "p"}
_UNREAD = ["script", "style", "template", "svg", "select"]
# A class or an id with a number in it belongs to one page, not to its template.
_LASTING = re.compile(r"(?:^|\s)([^\W\d][^\s\d]*)(?!\S)")
_ID = re.compile(r"#\S+(?: … )?")
_REMEMBERED = 2**14  # a template repeats a few elements without end


class Spot(NamedTuple):
    text: str
    label: str = ""
    """What labels it: a text that is set off, and leads the same item, row or box."""
    heading: str = ""
    before: str = ""
    """The text just before it."""


Spots = dict[str, list[Spot]]
"""By their path, such as "#main … h3.author > a" or "JSON-LD author.name"."""


class _Element(NamedTuple):
    steps: tuple[str, ...] = ()
    anchor: str = ""
    """The nearest id around it."""
    depth: int = 0
    is_heading: bool = False
    is_label: bool = False
    path: str = ""


_OUTSIDE = _Element()


def spots_of(title: str, markup: str | None, fields: str | None) -> Spots:
    spots: Spots = defaultdict(list)
    declared = [("title", title), *(_leaves(json.loads(fields), "field") if fields else ())]
    if markup:
        tree = LexborHTMLParser(markup)
        declared += _declared(tree)
        tree.strip_tags(_UNREAD)
        for path, spot in _shown(tree):
            spots[path].append(spot)
            if "#" in path:  # an id may be made from the page's own subject
                spots[_without_ids(path)].append(spot)
    for path, text in declared:
        if 0 < len(text := _tidy(text)) <= LONGEST_SPOT:
            spots[path].append(Spot(text))
    return dict(spots)


@lru_cache(maxsize=_REMEMBERED)
def _without_ids(path: str) -> str:
    return _ID.sub("", path)


def _tidy(text: str) -> str:
    return " ".join(text.split())


def _leaves(value: Any, path: str, joint: str = " ") -> Iterator[tuple[str, str]]:
    """Each plain value in some JSON, with its path."""
    if isinstance(value, dict):
        kind = value.get("@type") if joint == " " else None
        start = f"{path} {kind}" if isinstance(kind, str) else path
        for name, inner in value.items():
            yield from (
                _leaves(inner, path) if name == "@graph" else _leaves(inner, f"{start}{joint}{name}", ".")
            )
    elif isinstance(value, list):
        for inner in value:
            yield from _leaves(inner, path, joint)
    elif value is not None:
        yield path, str(value)


def _declared(tree: LexborHTMLParser) -> Iterator[tuple[str, str]]:
    """JSON-LD, microdata and <meta>."""
    for script in tree.css('script[type="application/ld+json" i]'):
        with suppress(ValueError, RecursionError):
            leaves = [*_leaves(json.loads(script.text(), strict=False), "JSON-LD")]
            yield from ((path, html.unescape(text)) for path, text in leaves)
    for node in tree.css("[itemprop]:not([itemscope]), meta[property], meta[name]"):
        own = node.attributes
        names, outer = [own.get("itemprop") or own.get("property") or own.get("name") or ""], node.parent
        while outer and "itemprop" in own:
            names += filter(None, [outer.attributes.get("itemprop")] if outer.is_element_node else [])
            outer = outer.parent
        kind = "itemprop" if "itemprop" in own else "meta"
        yield f"{kind} {'.'.join(reversed(names))}", own.get("content") or own.get("datetime") or node.text()


def _shown(tree: LexborHTMLParser) -> Iterator[tuple[str, Spot]]:
    elements: dict[int, _Element] = {}
    label = heading = before = ""
    label_depth = 0
    for node in tree.body.traverse(include_text=True) if tree.body else ():
        outer = elements.get(parent.mem_id, _OUTSIDE) if (parent := node.parent) else _OUTSIDE
        label = label if outer.depth >= label_depth else ""
        if node.is_element_node:
            tag, own = node.tag or "", node.attributes
            elements[node.mem_id] = element = _within(outer, tag, own.get("id"), own.get("class"))
            is_parted = tag in _WHOLES and (first := node.child) and (first.next or first.is_element_node)
            if tag in _HEADINGS:
                label, heading = "", _tidy(node.text()).rstrip(": ")[:LONGEST_LABEL]
            # What inline markup parts may be one thing: <li>2 cups <a>flour</a></li>.
            if is_parted and 0 < len(text := _tidy(node.text())) <= LONGEST_SPOT:
                yield WHOLE_OF + element.path, Spot(text, label, heading * (not element.is_heading), before)
        elif node.is_text_node and (text := _tidy(node.text_content or "").lstrip(": ")):
            name = text.rstrip(": ") if len(text) <= LONGEST_LABEL else ""
            is_label = outer.is_label or text.endswith(":")
            if len(text) <= LONGEST_SPOT and not text.endswith(":"):
                yield outer.path, Spot(text, label, heading * (not outer.is_heading), before)
            if is_label and not outer.is_heading:
                label, label_depth = name, outer.depth - _steps_out(node)
            before = name


def _steps_out(node: LexborNode) -> int:
    """How many of the elements around a text hold nothing after it."""
    steps = 0
    while not _is_followed(node) and node.parent:
        node, steps = node.parent, steps + 1
    return steps


def _is_followed(node: LexborNode) -> bool:
    following = node.next
    while (
        following and not following.is_element_node and not (following.text_content or "").strip(" :\r\n\t")
    ):
        following = following.next
    return following is not None


@lru_cache(maxsize=_REMEMBERED)
def _within(outer: _Element, tag: str, id_: str | None, classes: str | None) -> _Element:
    identity, kind = (_LASTING.search(own or "") for own in (id_, classes))
    own_anchor = f"#{identity[1]}" if identity else ""
    steps = (*outer.steps[1 - _ELEMENTS_IN_PATH :], tag + (own_anchor or (f".{kind[1]}" if kind else "")))
    anchor, path = own_anchor or outer.anchor, " > ".join(steps)
    return _Element(
        steps,
        anchor,
        outer.depth + 1,
        outer.is_heading or tag in _HEADINGS,
        outer.is_label or tag in _LABELS,
        path if anchor in path else f"{anchor} … {path}",
    )
