"""What a rule gets right, what it gets wrong and what it adds."""

import polars as pl

from ontology.facts import FACT
from rules.clauses import Rule
from rules.graph import Graph
from rules.inference import best_first, conclusions, novel

KINDS = ("examples", "counter_examples", "predictions")


def illustrate(graph: Graph, rule: Rule) -> dict[str, pl.DataFrame]:
    """The FACTS of each of the KINDS, for a rule that was mined from this graph.

    As in the PCA confidence, a conclusion is a counter-example if its functional argument has
    other values in the relation, or if its subject has other categories.
    """
    head = rule.clause.head
    step = graph.category_step
    if len(head.terms) == 2:
        step = graph.functional_steps[graph.step_numbers[head.predicate] // 2]
    is_judged = pl.col("object" if step % 2 else "subject").is_in(
        graph.names.gather(graph.owners_of(step)).implode()
    )
    concluded = best_first(conclusions(graph, [rule]))
    known = concluded.join(graph.facts, on=FACT, how="semi", maintain_order="left")
    new = novel(graph, concluded)
    tables = known, new.filter(is_judged), new.filter(~is_judged)
    return {kind: table.select(FACT) for kind, table in zip(KINDS, tables, strict=True)}
