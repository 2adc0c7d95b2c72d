"""The benchmark tasks that have gold: ontologies and indexes, which facts are true, and their scores."""

import csv
import gzip
import json
import re
import runpy
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import yaml

import macroreader
from ontology.fact import Fact
from ontology.yaml_format import from_yaml
from reader.text.names import name_key

LONGEST_NAME = 6  # in words, of those looked for outside the labelled mentions
_FIRST = ("first", "unlabelled")  # the first benchmark, and the same with labels that are of no use
_WORD = re.compile(r"\w+(?:[-'.]\w+)*|\S")

Truth = Callable[[Fact], bool | None]
"""None where gold cannot say."""


@dataclass(frozen=True)
class Task:
    name: str
    shared: Path
    out: Path

    @property
    def _is_first(self) -> bool:
        return self.name in _FIRST

    @property
    def folder(self) -> Path:
        name = "medicine" if self.name == "abstracts" else self.name  # with only its labelled documents
        return self.shared / ("bench" if self._is_first else f"tasks/{name}")

    @cached_property
    def ontology(self) -> macroreader.Ontology:
        draft = yaml.load((self.folder / "ontology.yaml").read_text("utf-8"), yaml.CSafeLoader)
        if self.name == "unlabelled":
            for category in draft["categories"].values():
                category["labels"] = ["label that no text uses"]
        return from_yaml(yaml.safe_dump(draft, sort_keys=False))

    def index(self) -> macroreader.Index:
        """Encyclopedia and science share one, which holds the labelled documents of both."""
        tasks = self.shared / "tasks"
        name, corpora = {
            **dict.fromkeys(_FIRST, ("index", [self.shared / "corpus"])),
            "medicine": ("medicine-index", [tasks / "medicine/corpus"]),
            "abstracts": ("abstracts-index", [tasks / "medicine/corpus/labelled.jsonl.gz"]),
        }.get(
            self.name,
            (
                "labelled-index",
                [self.shared / "corpus", tasks / "encyclopedia/corpus", tasks / "science/corpus"],
            ),
        )
        if (self.out / name / "manifest.json").exists():
            return macroreader.Index.open(self.out / name)
        return macroreader.build_index(sorted(corpora), self.out / name)

    def truth(self) -> Truth:
        if self._is_first:
            return self._by_lists()
        by_mentions = self._by_mentions()
        by_facts = (
            self._by_facts() if (self.folder / "facts.tsv.gz").exists() else self._by_types(by_mentions)
        )
        return lambda fact: by_facts(fact) if fact.object else by_mentions(fact)

    def score(self, export: Path, split: str = "dev") -> dict[str, tuple[int, int]]:
        """For each predicate, how many answers are right and how many wrong: beliefs, or else mentions."""
        if self._is_first:
            scorer = self.scorer("bench/score.py")
            with export.open(encoding="utf-8", newline="") as lines:
                beliefs = list(csv.DictReader(lines, delimiter="\t"))
            table, _ = scorer["score"](beliefs, scorer["Gold"](self.folder / "gold"))
            return {
                name: (t.right, len(t.misses)) for name, t in table.items() if name not in scorer["PARTIAL"]
            }
        labelled = self.folder / f"{split if self.name != 'encyclopedia' else 'dev'}.jsonl.gz"
        results, _ = self.scorer("tasks/score_documents.py")["score"](str(labelled), str(export))
        rows = results["mentions"] | results.get("relations", {})
        scores = {name: (len(right), len(wrong)) for name, (right, wrong, _) in rows.items()}
        if (facts := self.folder / "facts.tsv.gz").exists():
            listed, _, _ = self.scorer("tasks/score_facts.py")["score"](facts, export)
            scores |= {name: (row["yield"], row["wrong"]) for name, row in listed.items()}
        return {name: counts for name, counts in scores.items() if name in self.ontology.predicates}

    def scorer(self, path: str) -> dict:
        return runpy.run_path(str(self.shared / path))

    def _by_lists(self) -> Truth:
        scorer = self.scorer("bench/score.py")
        gold = scorer["Gold"](self.folder / "gold")
        judged = {*gold.members, *gold.values} - scorer["PARTIAL"]

        def truth(fact: Fact) -> bool | None:
            matches = gold.matches(*fact) if fact.predicate in judged else None
            return None if matches is None else bool(matches)

        return truth

    def _by_facts(self) -> Truth:
        """As score_facts.py judges: only where the lists give the subject some value."""
        scorer, values = self.scorer("tasks/score_facts.py"), defaultdict(list)
        with gzip.open(self.folder / "facts.tsv.gz", "rt", encoding="utf-8") as lines:
            for relation, subject, value in (line.rstrip("\n").split("\t") for line in lines):
                values[relation, scorer["fold"](subject)].append(value)

        def truth(fact: Fact) -> bool | None:
            listed = values.get((fact.predicate, scorer["fold"](fact.subject)))
            return any(scorer["same"](fact.object, value) for value in listed) if listed else None

        return truth

    def _by_types(self, is_member: Truth) -> Truth:
        """With no list of facts, a pair is as true as the types of its arguments."""

        def truth(fact: Fact) -> bool | None:
            typed = [*map(is_member, self.ontology.entailments.argument_types(fact))]
            return None if None in typed else all(typed)

        return truth

    def _by_mentions(self) -> Truth:
        """A name is in a category if the dev documents mostly label it so."""
        labels: dict[str, Counter[str]] = defaultdict(Counter)
        with gzip.open(self.folder / "dev.jsonl.gz", "rt", encoding="utf-8") as lines:
            for document in map(json.loads, lines):
                for name, category in _labelled_names(document):
                    labels[name_key(name)][category] += 1
        judged = {category for counts in labels.values() for category in counts}

        def truth(fact: Fact) -> bool | None:
            if fact.predicate not in judged or not (counts := labels.get(fact.subject)):
                return None
            return 2 * sum(counts[name] for name in self.ontology.below([fact.predicate])) >= counts.total()

        return truth


def _labelled_names(document: dict) -> list[tuple[str, str]]:
    """Each mention with its category, and each run of words outside the mentions with none."""
    text, entities = document["text"], document["entities"]
    names = [(text[entity["start"] : entity["end"]], entity["category"]) for entity in entities]
    edges = sorted((entity["start"], entity["end"]) for entity in entities)
    for (_, start), (end, _) in zip([(0, 0), *edges], [*edges, (len(text), 0)], strict=True):
        words = _WORD.findall(text[start:end])
        for size in range(1, LONGEST_NAME + 1):
            names += [(" ".join(words[at : at + size]), "") for at in range(len(words) - size + 1)]
    return names


def tasks(shared: Path, out: Path) -> list[Task]:
    return [Task(name, shared, out) for name in (*_FIRST, "medicine", "encyclopedia", "science")]
