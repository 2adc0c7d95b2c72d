"""Adds predicates to the text of an ontology file, and leaves all that its author wrote."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from ontology.yaml_format import to_yaml_value

_INDENT = "  "
_TRAILING_COMMENTS = re.compile(r"(?:^(?:#.*|[ \t]*)\r?\n)*[ \t]*\Z", re.MULTILINE)
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")

Edit = tuple[int, int, str]


class Entry(NamedTuple):
    name: str
    keys: Mapping[str, Any]
    comments: Sequence[str]


def with_entries(text: str, sections: Mapping[str, Sequence[Entry]]) -> str:
    """`sections` has the new `categories` and `relations`. The text may be in block or in flow style."""
    newline = "\r\n" if "\r\n" in text else "\n"
    for section, entries in sections.items():
        if entries:
            start, end, added = _addition(text := text.rstrip("\r\n") + newline, section, entries)
            text = text[:start] + added.replace("\n", newline) + text[end:]
    return text


def with_paths_moved(text: str, folder: Path, new_folder: Path) -> str:
    """So that each `seeds_from` names the same file from the new folder."""
    for node in sorted(set(_seed_files(text)), key=lambda own: -own.start_mark.index):
        if (path := os.path.relpath(folder / node.value, new_folder)) != os.path.normpath(node.value):
            written = node.value if os.path.isabs(node.value) else path
            text = text[: node.start_mark.index] + to_yaml_value(written) + text[node.end_mark.index :]
    return text


def _compose(text: str) -> yaml.Node | None:
    return yaml.compose(text, Loader=yaml.SafeLoader)  # whose marks count characters


def _children(node: yaml.Node | None, key: str | None = None) -> list[yaml.Node]:
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    return [value for own, value in pairs if key in (None, own.value.strip().lower())]


def _seed_files(text: str) -> Iterator[yaml.ScalarNode]:
    for section in _children(_compose(text)):
        for node in (own for predicate in _children(section) for own in _children(predicate, "seeds_from")):
            yield from filter(
                lambda own: own.value, node.value if isinstance(node, yaml.SequenceNode) else [node]
            )


def _addition(text: str, section: str, entries: Sequence[Entry]) -> Edit:
    top = _compose(text)
    node = next(iter(_children(top, section)), None)
    if isinstance(node, yaml.MappingNode) and node.flow_style:
        opening = text.index("{", node.start_mark.index) + 1
        return opening, opening, f"\n{_in_flow_style(entries)}{_INDENT}"
    if isinstance(node, yaml.MappingNode):
        return _at_the_end(text, node, _in_block_style(entries, " " * node.value[0][0].start_mark.column))
    if node:  # the key, with no value
        return node.start_mark.index, node.end_mark.index, f" {{\n{_in_flow_style(entries)}{_INDENT}}}"
    if isinstance(top, yaml.MappingNode) and top.flow_style:
        opening = text.index("{", top.start_mark.index) + 1
        return opening, opening, f"\n{section}: {{\n{_in_flow_style(entries)}}},\n"
    margin = " " * top.value[0][0].start_mark.column if top else ""
    block = f"\n{margin}{section}:\n{_in_block_style(entries, margin + _INDENT)}"
    return _at_the_end(text, top, block) if top else (len(text), len(text), block)


def _at_the_end(text: str, mapping: yaml.Node, block: str) -> Edit:
    """A block ends where the next token starts, but the comments at the margin before that are about it."""
    found = _TRAILING_COMMENTS.search(text, mapping.start_mark.index, mapping.end_mark.index)
    end = text.rfind("\n", 0, found.start() if found else mapping.end_mark.index) + 1
    return end, end, block


def _comments(entry: Entry, margin: str) -> str:
    return "".join(f"{margin}# {_UNPRINTABLE.sub(' ', line)}\n" for line in entry.comments)


def _in_block_style(entries: Sequence[Entry], margin: str) -> str:
    return "".join(
        f"\n{_comments(entry, margin)}{margin}{to_yaml_value(entry.name)}:\n"
        + "".join(f"{margin}{_INDENT}{key}: {to_yaml_value(value)}\n" for key, value in entry.keys.items())
        for entry in entries
    )


def _in_flow_style(entries: Sequence[Entry]) -> str:
    return "".join(
        f"{_comments(own, _INDENT)}{_INDENT}{to_yaml_value(own.name)}: {to_yaml_value(dict(own.keys))},\n"
        for own in entries
    )
