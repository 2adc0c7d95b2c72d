"""Rules as a source of the loop: they propose what they infer and object to what contradicts it."""

from collections import Counter, defaultdict
from dataclasses import replace

import polars as pl

from ontology.errors import InputError
from ontology.facts import EVIDENCE, FACT, FACTS, IS_GIVEN, PATTERNS, Fact, Findings, Knowledge
from ontology.model import Ontology
from rules.clauses import MinedRule, Rule, parse_clause
from rules.constraints import contradicted, entailments
from rules.graph import Graph
from rules.inference import best_first, conclusions, describe, novel
from rules.mining import mine
from rules.search import Settings

# A few thousand beliefs support few rules, so no coverage is asked for.
SETTINGS = Settings(min_support=4, min_head_coverage=0, min_confidence=0.7, max_conditions=0)
RULES_PER_PREDICATE = 100  # bounds the time that inference takes
OBJECTING_CONFIDENCE = 0.8  # to speak against a fact, a rule must be surer than to propose one
ACCEPTED_CONFIDENCE = 0.99  # the user vouches for the rule, but its premises may be wrong
EVIDENCE_PER_FACT = 3
SUPPORTERS_PER_RULE = 5
_IS_INFERRED = pl.col("sources").list.contains("rules")


class Rules:
    """Mines, and takes premises from, only the beliefs that owe nothing to a rule.

    So an inferred belief can support neither the rule that inferred it nor, round a cycle, itself.
    """

    name = "rules"
    quotes_passages = False

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology

    def propose(self, knowledge: Knowledge) -> Findings:
        graph = Graph(uninferred(knowledge.beliefs, knowledge.premises))
        rules, concluded = self._apply(graph, knowledge)
        # Agreeing with a belief that stands without rules would only stop it from teaching them.
        new = novel(graph, concluded).join(knowledge.beliefs.filter(~_IS_INFERRED), on=FACT, how="anti")
        new = best_first(new)

        def explain(facts: pl.DataFrame) -> pl.DataFrame:
            wanted = new.join(facts, on=FACT, how="semi", maintain_order="left")
            best = wanted.filter(pl.int_range(pl.len()).over(FACT) < EVIDENCE_PER_FACT)
            evidence = describe(graph, rules, best).rename({"rule": "pattern", "confidence": "weight"})
            return evidence.with_columns(place=pl.lit(None, pl.UInt64)).select(*EVIDENCE)

        return Findings(
            proposals=new.unique(FACT, keep="first", maintain_order=True).select(*FACT, score="confidence"),
            explain=explain,
            patterns=_patterns(rules, concluded.join(graph.facts, on=FACT, how="semi"), knowledge.beliefs),
            objections=self._objections(concluded, knowledge),
        )

    def _apply(self, graph: Graph, knowledge: Knowledge) -> tuple[list[Rule], pl.DataFrame]:
        """The rules to trust and their conclusions. Concluding a known falsehood counts against a rule."""
        rules = self._accepted(knowledge.verdicts) + self._mined(graph, knowledge.verdicts)
        concluded = conclusions(graph, rules)
        refuted = concluded.join(knowledge.negatives, on=FACT, how="semi")["rule"]
        if refuted.is_empty():
            return rules, concluded
        for number, count in Counter(refuted).items():
            if isinstance(rule := rules[number], MinedRule):
                # `support / score` is the count of predictions that its score rests on.
                rules[number] = replace(rule, score=rule.support / (rule.support / rule.score + count))
        rules = [rule for rule in rules if rule.score >= SETTINGS.min_confidence]
        return rules, conclusions(graph, rules).join(knowledge.negatives, on=FACT, how="anti")

    def _mined(self, graph: Graph, verdicts: dict[tuple[str, str], bool]) -> list[Rule]:
        rules: list[Rule] = []
        counts: Counter[str] = Counter()
        for rule in mine(graph, SETTINGS, ontology=self.ontology).rules:
            head, body = rule.clause
            if (
                counts[head.predicate] == RULES_PER_PREDICATE
                or (head.predicate, str(rule.clause)) in verdicts
            ):
                continue
            # Beliefs are closed under the ontology, so an atom that the head entails is no evidence for it.
            if entailments(head, self.ontology).isdisjoint(body):
                counts[head.predicate] += 1
                rules.append(rule)
        return rules

    def _accepted(self, verdicts: dict[tuple[str, str], bool]) -> list[Rule]:
        rules = []
        for predicate, pattern in sorted(key for key, is_accepted in verdicts.items() if is_accepted):
            try:
                clause = parse_clause(pattern)
            except InputError:
                continue  # another source's pattern
            arity = 1 if predicate in self.ontology.categories else 2
            if (clause.head.predicate, len(clause.head.terms)) == (predicate, arity):
                rules.append(Rule(clause, ACCEPTED_CONFIDENCE))
        return rules

    def _objections(self, concluded: pl.DataFrame, knowledge: Knowledge) -> pl.DataFrame:
        """The candidates and beliefs that cannot hold together with a confident conclusion."""
        confident = concluded.filter(pl.col("confidence") >= OBJECTING_CONFIDENCE)
        suspects = pl.concat([knowledge.candidates.select(FACT), knowledge.beliefs.select(FACT)])
        suspects = suspects.join(knowledge.beliefs.filter(IS_GIVEN), on=FACT, how="anti")
        return contradicted(suspects, confident, self.ontology).rename({"confidence": "score"})


def uninferred(beliefs: pl.DataFrame, premises: dict[Fact, set[Fact]]) -> pl.DataFrame:
    """The beliefs that no rule helped to promote, and that rest on no such belief at any remove."""
    found = set(map(Fact._make, beliefs.filter(_IS_INFERRED).select(FACT).iter_rows()))
    dependants = defaultdict(list)
    for fact, grounds in premises.items():
        for ground in grounds:
            dependants[ground].append(fact)
    waiting = list(found)
    while waiting:
        more = set(dependants[waiting.pop()]) - found
        found |= more
        waiting += more
    return beliefs.join(
        pl.DataFrame(list(found), FACTS, orient="row"), on=FACT, how="anti", maintain_order="left"
    )


def _patterns(rules: list[Rule], confirmed: pl.DataFrame, beliefs: pl.DataFrame) -> pl.DataFrame:
    earliest_first = confirmed.join(beliefs.select(*FACT, "iteration"), on=FACT).sort("iteration", *FACT)
    supporters = earliest_first.group_by("rule").agg(
        support=pl.len(), supporters=pl.struct(FACT).head(SUPPORTERS_PER_RULE)
    )
    rows = [
        (number, rule.clause.head.predicate, str(rule.clause), rule.score)
        for number, rule in enumerate(rules)
    ]
    schema = {"rule": pl.Int64, "predicate": pl.String, "pattern": pl.String, "score": pl.Float64}
    patterns = pl.DataFrame(rows, schema, orient="row").join(
        supporters, on="rule", how="left", maintain_order="left"
    )
    filled = patterns.with_columns(pl.col("support").fill_null(0), pl.col("supporters").fill_null([]))
    return filled.select(*PATTERNS).cast(PATTERNS)
