"""Inferring new facts from a run or a file of triples."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from ontology.errors import InputError
from ontology.facts import FACT
from ontology.mistakes import did_you_mean, some
from reader.mining.files import TABLE_SUFFIXES, check_destination, read_rules
from reader.mining.mine import Result, learn, time_remarks, written
from reader.mining.triples import Triples, read_triples
from reader.output.files import write_out
from reader.output.tables import table_bytes
from rules import ranking
from rules.clauses import Atom, Clause, Rule, Variable
from rules.constraints import contradicted
from rules.graph import Graph
from rules.inference import infer
from rules.search import Progress, Settings

MINED_CONFIDENCE = 0.7


def infer_facts(
    source: str | Path,
    rules: str | Path | None = None,
    out: str | Path | None = None,
    *,
    min_confidence: float | None = None,
    rounds: int = 1,
    ontology: str | Path | None = None,
    top: int | None = None,
    time_limit: float | None = None,
    progress: Progress | None = None,
    include: str | None = None,
) -> Result:
    """New facts, each with its confidence, rule and premises. Without a file, rules are mined first."""
    if min_confidence is None:
        min_confidence = 0 if rules else MINED_CONFIDENCE
    settings = Settings(min_confidence=min_confidence)
    if rounds < 1:
        raise InputError(f"There must be at least 1 round, not {rounds}.")
    given = read_rules(Path(rules)) if rules else None
    triples = read_triples(source, ontology, progress, include)
    if out:
        check_destination(Path(out), TABLE_SUFFIXES, [source, rules, ontology, *triples.files])
    graph = Graph(triples.facts)
    applied: Sequence[Rule]
    if given is None:
        applied, remarks = learn(triples, Graph(triples.uninferred), settings, time_limit, progress)
    else:
        applied, remarks = _in_own_names(given, triples, graph)
    if progress:
        progress(f"Applying {len(applied):,} rules")
    inferred = infer(
        graph,
        applied,
        min_confidence=min_confidence,
        rounds=rounds,
        negatives=triples.negatives,
        ontology=triples.ontology,
    )[:top]
    if inferred.is_empty():
        remarks.append(
            f"Nothing new follows: whatever the {len(applied):,} rules conclude is already known, "
            f"is ruled out, or has a confidence below {min_confidence:g}."
        )
    premises = [
        [written(triples, *fact.values()) for fact in facts] for facts in inferred["premises"].to_list()
    ]
    return _result(
        triples, inferred.with_columns(premises=pl.Series(premises, dtype=pl.List(pl.String))), out, remarks
    )


def rank_answers(
    source: str | Path,
    predicate: str,
    subject: str | None = None,
    object: str | None = None,
    out: str | Path | None = None,
    *,
    max_body: int = 2,
    ontology: str | Path | None = None,
    top: int | None = 20,
    time_limit: float | None = None,
    progress: Progress | None = None,
    include: str | None = None,
) -> Result:
    """The likeliest unknown objects of a subject, or subjects of an object, each with its best rule."""
    name = subject or object
    if not name or (subject and object):
        raise InputError("Give either a subject or an object. The other is what gets ranked.")
    settings = replace(ranking.SETTINGS, heads=(predicate,), max_body=max_body)
    triples = read_triples(source, ontology, progress, include)
    if out:
        check_destination(Path(out), TABLE_SUFFIXES, [source, ontology, *triples.files])
    graph = Graph(triples.facts)
    if predicate in graph.category_numbers:
        raise InputError(f"{predicate} is a category. Ask about a relation.")
    key = _Names(triples, graph).find(name)
    if key not in graph.entity_numbers:
        raise InputError(
            f"No fact mentions '{name}'. {did_you_mean(name, graph.entity_numbers, 'Check its spelling.')}"
        )
    ranker = ranking.Ranker(graph, settings, time_limit, progress, triples.rejected_rules)
    nodes, scores, rules = ranker.answers(
        graph.step_numbers[predicate] + (not subject), graph.entity_numbers[key]
    )
    given, asked = ("subject", "object") if subject else ("object", "subject")
    table = pl.DataFrame({asked: graph.names.gather(nodes), "score": scores, "rule": rules})
    table = table.with_columns(pl.lit(key).alias(given), predicate=pl.lit(predicate))
    ruled_out = [triples.facts, triples.negatives]
    if triples.ontology:
        ruled_out.append(contradicted(table, triples.facts, triples.ontology))
    table = table.join(
        pl.concat(facts.select(FACT) for facts in ruled_out), on=FACT, how="anti", maintain_order="left"
    )[:top]
    texts = pl.Series([str(ranker.clause(rule)) for rule in table["rule"]], dtype=pl.String)
    remarks = time_remarks(ranker.unfinished)
    if table.is_empty():
        remarks.append("No rule gives an answer that is new and allowed. Longer rules (--max-body) may.")
    return _result(triples, table.select(*FACT, "score", rule=texts), out, remarks)


def _result(triples: Triples, table: pl.DataFrame, out: str | Path | None, remarks: list[str]) -> Result:
    table = table.with_columns(
        pl.col("subject", "object").replace(triples.spellings), pl.col(pl.Float64).round(6)
    )
    if out:
        write_out(Path(out), table_bytes(table, Path(out)))
    return Result(table, remarks)


class _Names:
    """Finds the entity that a typed name stands for: as typed, else by its spelling or in another case."""

    def __init__(self, triples: Triples, graph: Graph) -> None:
        self.known = graph.entity_numbers
        self.folded = defaultdict(set)
        for key in self.known:
            for name in (key, triples.spell(key)):
                self.folded[name.casefold()].add(key)

    def find(self, name: str) -> str:
        keys = self.folded.get(name.casefold(), set())
        return min(keys) if len(keys) == 1 and name not in self.known else name


def _in_own_names(rules: list[Rule], triples: Triples, graph: Graph) -> tuple[list[Rule], list[str]]:
    """The rules with their constants as the facts have them, and remarks on what the facts lack."""
    names = _Names(triples, graph)

    def renamed(atom: Atom) -> Atom:
        return Atom(
            atom.predicate,
            tuple(term if isinstance(term, Variable) else names.find(term) for term in atom.terms),
        )

    rules = [
        Rule(Clause(renamed(rule.clause.head), tuple(map(renamed, rule.clause.body))), rule.score)
        for rule in rules
    ]
    heads = [rule.clause.head for rule in rules]
    body = [atom for rule in rules for atom in rule.clause.body]
    arities = dict.fromkeys(graph.category_numbers, 1) | dict.fromkeys(graph.relations, 2)
    for atom in heads + body:
        if (arity := arities.setdefault(atom.predicate, len(atom.terms))) != len(atom.terms):
            raise InputError(
                f"{atom.predicate} takes {('one argument', 'two arguments')[arity - 1]}. Correct {atom}."
            )

    predicates = {*graph.category_numbers, *graph.relations, *(head.predicate for head in heads)}
    entities = {
        *graph.entity_numbers,
        *(term for head in heads for term in head.terms if isinstance(term, str)),
    }
    constants = {term for atom in body for term in atom.terms if isinstance(term, str)}
    remarks = []
    for used, known in (({atom.predicate for atom in body}, predicates), (constants, entities)):
        if lacking := sorted(used - known):
            remedy = did_you_mean(lacking[0], sorted(known), "Check the spelling.")
            remarks.append(f"Some rules cannot apply, as no fact has: {some(lacking)}. {remedy}")
    return rules, remarks
