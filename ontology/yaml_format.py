"""The ontology file. It is read from YAML's nodes, so that every value keeps its line and its spelling."""

from collections.abc import Collection, Iterator
from dataclasses import MISSING, Field, fields
from pathlib import Path
from typing import Any, get_args

import yaml

from ontology.draft import Draft, Position
from ontology.errors import InputError
from ontology.files import read_text, tidy
from ontology.mistakes import did_you_mean
from ontology.model import Category, Nouns, Ontology, Relation
from ontology.seed_files import add_own_seeds, find_predicate

_TOP_KEYS = ("exclusive", "two_senses", "categories", "relations", "iris", "aliases")
_FLAGS = ("functional", "inverse_functional", "symmetric", "antisymmetric", "learn")
_SINGLES = ("domain", "range", "inverse", "iri")
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_UNWRAPPED = 10**6  # a line width that nothing reaches


def from_yaml(text: str) -> Ontology:
    draft = Draft("the ontology")
    _Reader(draft, draft.source, Path()).read_ontology(text)
    return draft.finish()


def read_yaml(path: Path) -> Draft:
    draft = Draft(str(path))
    _Reader(draft, str(path), path.parent).read_ontology(read_text(path))
    return draft


def add_yaml_seeds(draft: Draft, path: Path) -> None:
    """Read a file that maps predicates to their seeds, directly or as an ontology file does."""
    reader = _Reader(draft, str(path), path.parent)
    reader.read_seeds(reader.compose(read_text(path)))


def to_yaml(ontology: Ontology) -> str:
    document: dict[str, Any] = {} if ontology.exclusive else {"exclusive": False}
    sections = {
        "two_senses": ontology.two_senses,
        "categories": {name: _stated(category) for name, category in ontology.categories.items()},
        "relations": {name: _stated(relation) for name, relation in ontology.relations.items()},
        "iris": ontology.iris,
        "aliases": ontology.aliases,
    }
    document |= {key: section for key, section in sections.items() if section}
    return yaml.dump(document, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=_UNWRAPPED)


def to_yaml_value(value: Any) -> str:
    """On one line, and safe inside brackets."""
    text = yaml.dump(
        [value], Dumper=yaml.CSafeDumper, default_flow_style=True, allow_unicode=True, width=_UNWRAPPED
    )
    return text.strip()[1:-1]


def _stated_fields(kind: type[Category | Relation]) -> list[Field]:
    return [field for field in fields(kind) if field.name not in ("name", "value_type")]


def _stated(predicate: Category | Relation) -> dict[str, Any]:
    stated = {
        field.name: getattr(predicate, field.name)
        for field in _stated_fields(type(predicate))
        if field.name == "nouns" or getattr(predicate, field.name) != field.default
    }
    return stated | {"ids": dict(stated["ids"])} if "ids" in stated else stated


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


_Dumper.add_representer(
    tuple,
    lambda dumper, items: dumper.represent_sequence(
        "tag:yaml.org,2002:seq", items, flow_style=isinstance(items[0], str)
    ),
)


class _Reader:
    def __init__(self, draft: Draft, file: str, folder: Path) -> None:
        self.draft, self.file, self.folder = draft, file, folder

    def read_ontology(self, text: str) -> None:
        draft = self.draft
        top = {key: node for key, _, node in self.entries(self.compose(text), "the file", _TOP_KEYS)}
        if "exclusive" in top:
            draft.settings["exclusive"] = self.flag(top["exclusive"], "exclusive")
        draft.settings["two_senses"] = tuple(dict(self.names(top.get("two_senses"), "two_senses")))
        iris = self.entries(top.get("iris"), "iris")
        draft.settings["iris"] = {name: self.name(node, name) for name, _, node in iris}
        for name, _, node in self.entries(top.get("aliases"), "aliases"):
            draft.add_aliases(name, dict(self.names(node, f"aliases, {name}")))
        for name, key, node in self.entries(top.get("categories"), "categories"):
            self.read_predicate(Category, name, key, node)
        for name, key, node in self.entries(top.get("relations"), "relations"):
            if name in draft.categories:
                self.wrong(key, f"'{name}' is both a category and a relation. Rename one.")
            else:
                self.read_predicate(Relation, name, key, node)
        if not draft.categories and not draft.mistakes:
            raise InputError(f"{self.file} has no categories. Start from one that `macroreader init` writes.")

    def read_seeds(self, mapping: yaml.Node | None) -> None:
        for typed, key, node in self.entries(mapping, "the seeds"):
            if typed in ("categories", "relations"):
                self.read_seeds(node)
            elif predicate := find_predicate(self.draft, typed, self.position(key)):
                is_entry = isinstance(node, yaml.MappingNode)
                for *_, seeds in self.entries(node, typed, ["seeds"]) if is_entry else [(node,)]:
                    self.read_list(predicate, "seeds", seeds)

    def read_predicate(
        self, kind: type[Category | Relation], name: str, start: yaml.Node, body: yaml.Node
    ) -> None:
        needed = [field.name for field in _stated_fields(kind) if field.default is MISSING]
        entry: dict[str, Any] = dict.fromkeys(needed, "")
        (self.draft.categories if kind is Category else self.draft.relations)[name] = entry
        known = [*(field.name for field in _stated_fields(kind)), "seeds_from"]
        stated = {key: node for key, _, node in self.entries(body, name, known)}
        for key, node in stated.items():
            what = f"{name}, {key}"
            if key in _FLAGS or key in _SINGLES:
                entry[key] = (self.flag if key in _FLAGS else self.name)(node, what)
                if entry[key]:
                    self.draft.positions[name, key, entry[key]] = self.position(node)
            elif key == "nouns":
                if nouns := self.choice(node, what, get_args(Nouns), "proper, common or any"):
                    entry[key] = nouns
            elif key == "ids":
                entry[key] = tuple((seed, self.name(own, what)) for seed, _, own in self.entries(node, what))
            elif key != "seeds_from":
                self.read_list(name, key, node)
        for key in needed:
            if key not in stated:
                self.wrong(start, f"{name} has no {key}. Add '{key}:' and the name of a category.")
        for file, position in self.names(stated.get("seeds_from"), f"{name}, seeds_from"):
            try:
                add_own_seeds(self.draft, name, self.folder / file)
            except InputError as error:
                self.draft.mistakes.append((position, f"{name}, seeds_from: {error}"))

    def read_list(self, predicate: str, key: str, node: yaml.Node) -> None:
        paired = predicate in self.draft.relations and key in ("seeds", "negatives")
        what = f"{predicate}, {key}"
        if key in ("seeds", "negatives") and isinstance(node, yaml.ScalarNode) and "," in node.value:
            self.wrong(node, f"{what}: a list needs brackets. Write [{node.value}].")
        else:
            self.draft.add(predicate, key, (self.pairs if paired else self.names)(node, what))

    def compose(self, text: str) -> yaml.Node | None:
        try:
            return yaml.compose(text, Loader=yaml.CSafeLoader)
        except yaml.YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            place = f", line {mark.line + 1}" if mark else ""
            problem = str(getattr(error, "problem", None) or error).splitlines()[0]
            if opening := getattr(error, "context_mark", None):
                problem += f" ({error.context} from line {opening.line + 1})"  # type: ignore[attr-defined]
            raise InputError(
                f"{self.file}{place}: not valid YAML: {problem}. Indent with spaces, close each bracket, "
                "and put quotes around a name that holds any of , : [ ] { } # & * ? !"
            ) from error

    def entries(
        self, node: yaml.Node | None, what: str, known: Collection[str] | None = None
    ) -> list[tuple[str, yaml.Node, yaml.Node]]:
        """A mapping's keys, each with its own node and its value's."""
        if node is None or _is_blank(node):
            return []
        if not isinstance(node, yaml.MappingNode):
            example = " such as 'seeds: [...]'" if known and "seeds" in known else ""
            self.wrong(node, f"{what} must be a mapping. Write lines of 'key: value'{example}.")
            return []
        found: dict[str, tuple[str, yaml.Node, yaml.Node]] = {}
        for key_node, value in node.value:
            key = self.name(key_node, what)
            key = key.lower() if known else key
            if key in found:
                line = self.position(found[key][1]).line
                self.wrong(key_node, f"{what}: '{key}' is already on line {line}. Merge the two.")
            elif key and known and key not in known:
                remedy = did_you_mean(key, known, f"The keys are: {', '.join(known)}.")
                self.wrong(key_node, f"{what}: unknown key '{key}'. {remedy}")
            elif key:
                found[key] = key, key_node, value
        return list(found.values())

    def name(self, node: yaml.Node, what: str) -> str:
        if not isinstance(node, yaml.ScalarNode):
            self.wrong(
                node, f"{what}: one name is expected here. Put quotes around it if it holds ':' or '['."
            )
            return ""
        if not (name := tidy(node.value)):
            self.wrong(node, f"{what}: the value is empty. Fill it in or remove it.")
        return name

    def names(self, node: yaml.Node | None, what: str) -> Iterator[tuple[str, Position]]:
        for item in _items(node):
            if name := self.name(item, what):
                yield name, self.position(item)

    def pairs(self, node: yaml.Node, what: str) -> Iterator[tuple[tuple[str, ...], Position]]:
        for item in _items(node):
            if not isinstance(item, yaml.SequenceNode) or len(item.value) != 2:
                remedy = 'Write [[Paris, France], ["Washington, D.C.", United States]].'
                self.wrong(item, f"{what}: each must be a pair of names. {remedy}")
            elif all(pair := tuple(self.name(part, what) for part in item.value)):
                yield pair, self.position(item)

    def choice(self, node: yaml.Node, what: str, choices: Collection[str], shown: str) -> str | None:
        if (word := self.name(node, what).lower()) in choices:
            return word
        if word:
            self.wrong(node, f"{what}: '{node.value}' is not allowed. Write {shown}.")
        return None

    def flag(self, node: yaml.Node, what: str) -> bool:
        return _TRUTHS[self.choice(node, what, _TRUTHS, "true or false") or "false"]

    def position(self, node: yaml.Node) -> Position:
        return Position(self.file, node.start_mark.line + 1)

    def wrong(self, node: yaml.Node, message: str) -> None:
        self.draft.mistakes.append((self.position(node), message))


def _is_blank(node: yaml.Node) -> bool:
    return node.tag == "tag:yaml.org,2002:null"


def _items(node: yaml.Node | None) -> list[yaml.Node]:
    """A list's items. A lone value counts as a list of one."""
    if node is None or _is_blank(node):
        return []
    return node.value if isinstance(node, yaml.SequenceNode) else [node]
