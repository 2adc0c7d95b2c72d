"""The real things and facts that the demo's pages are about."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import yaml

from ontology.fact import Fact
from ontology.values import DATE
from reader.text.names import plural_of

_NEED_ARTICLE = ("United Kingdom", "Netherlands")

Pair = tuple[str, str]


@dataclass(frozen=True)
class Topic:
    """A category of the world, as topics.yaml describes it."""

    label: str
    kind: str
    form: str
    names: list[str]
    sentences: list[str]

    def in_text(self, name: str) -> str:
        form = "the {name}" if name in _NEED_ARTICLE else self.form
        return form.format(name=name, plural=plural_of(name))


_DATES = Topic(DATE, DATE, "{name}", [], [])


@dataclass(frozen=True)
class Link:
    """A relation of the world, as relations.yaml describes it."""

    subject: Topic
    object: Topic
    headers: list[str]
    sentences: list[str]
    facts: list[Pair]
    rumours: list[Pair]
    unrelated: list[Pair]
    unrelated_sentences: list[str]


@dataclass(frozen=True)
class World:
    topics: dict[str, Topic]
    links: dict[str, Link]
    prose: dict[str, Any]

    def truths(self) -> set[Fact]:
        """Every true fact, with names as the world spells them and predicates as the ontology does."""
        members = (
            Fact(label.replace(" ", "_"), name)
            for label, topic in self.topics.items()
            for name in topic.names
        )
        return {*members, *(Fact(name, *pair) for name, link in self.links.items() for pair in link.facts)}


def demo_file(name: str) -> str:
    return files("reader.demo").joinpath(name).read_text(encoding="utf-8")


@cache
def load_world() -> World:
    topics, relations, prose = (
        yaml.load(demo_file(f"{name}.yaml"), yaml.CSafeLoader) for name in ("topics", "relations", "prose")
    )
    facts: dict[str, list[Pair]] = {}
    names: dict[str, list[str]] = {label: [] for label in (*topics, DATE)}
    for name, entry in relations.items():
        facts[name] = facts.get(entry.get("includes"), []) + _pairs(entry.get("facts", {}))
        if "through" in entry:
            first, second = (facts[step] for step in entry["through"])
            facts[name] = [(subject, dict(second)[middle]) for subject, middle in first]
        for subject, object in facts[name]:
            names[entry["subject"]].append(subject)
            names[entry["object"]].append(object)
    built = {
        label: Topic(
            label,
            entry["kind"],
            entry.get("form", "{name}"),
            list(dict.fromkeys(names[label] + _split(entry.get("names", "")))),
            entry["sentences"],
        )
        for label, entry in topics.items()
    }
    links = {
        name: Link(
            built[entry["subject"]],
            built.get(entry["object"], _DATES),
            entry["headers"],
            entry["sentences"],
            facts[name],
            _pairs(entry.get("rumours", {})),
            _pairs(entry.get("unrelated", {}).get("pairs", {})),
            entry.get("unrelated", {}).get("sentences", []),
        )
        for name, entry in relations.items()
    }
    return World(built, links, prose)


def _split(names: str) -> list[str]:
    return names.split(", ") if names else []


def _pairs(subjects_by_object: dict[str, str]) -> list[Pair]:
    return [
        (subject, object) for object, subjects in subjects_by_object.items() for subject in _split(subjects)
    ]
