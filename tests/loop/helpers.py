"""Sources that say what a test tells them to, and short ways to build inputs and read results."""

from pathlib import Path

import polars as pl

from ontology.facts import EVIDENCE, FACT, FACTS, PROPOSALS, Fact, Findings
from reader.index.build import build_index
from tests.index.corpora import write_records

CASES = Path(__file__).parents[1] / "cases"


class Scripted:
    """Proposes what `script(believed facts)` returns: {fact: score}. `premises` and `places` go by fact.

    Unless told otherwise, sources whose names end differently cite different passages.
    """

    def __init__(self, name, script, premises=None, places=None):
        self.name, self._premises, self._places = name, premises or {}, places or {}
        self._script = script if callable(script) else lambda believed: script

    def propose(self, knowledge):
        scores = self._script({Fact(*row) for row in knowledge.beliefs.select(FACT).rows()})
        proposals = pl.DataFrame([(*fact, score) for fact, score in scores.items()], PROPOSALS, orient="row")
        return Findings(proposals, self._explain)

    def _explain(self, facts):
        rows = [
            (
                *fact,
                self.name,
                1.0,
                self._places.get(fact, ord(self.name[-1]) % 6 + 1),
                [p._asdict() for p in self._premises.get(fact, ())],
            )
            for fact in facts.select(*FACTS).rows()
        ]
        return pl.DataFrame(rows, EVIDENCE, orient="row")


def agreeing(script, count=2, **details):
    return [Scripted(f"mine{number}", script, **details) for number in range(count)]


def indexed(folder, *documents):
    """An index of texts and HTML pages."""
    rows = [
        {"url": f"page-{number}", "html" if text.startswith("<") else "text": text}
        for number, text in enumerate(documents)
    ]
    return build_index([write_records(folder / "pages.jsonl", rows)], folder / "index")


def believed(kb, iteration=None):
    rows = kb.beliefs(iteration=iteration).iter_rows(named=True)
    return {Fact(row["predicate"], row["subject"], row["object"] or ""): row for row in rows}


def learned(kb, iteration=None):
    rows = believed(kb, iteration).items()
    return {fact: row for fact, row in rows if row["sources"] not in (["seed"], ["user"])}


def reasons(kb, *fact):
    return {each["reason"] for each in kb.why(*fact)["reasons"]}


def exported(kb):
    out = kb.folder.with_name(f"{kb.folder.name}.tsv")
    kb.export(out)
    return out.read_text("utf-8")
