"""The Coupled Bootstrap Learner as published: a few patterns and instances are promoted in each iteration."""

import polars as pl

from ontology.facts import EVIDENCE, FACT, PATTERNS, PROPOSALS, Findings, Knowledge
from ontology.model import Category, Ontology, Relation

TIMES_AS_OFTEN = 3  # a candidate goes with its predicate this much more often than with any rival
FEWEST_SUPPORTERS = 2
PATTERNS_PER_ITERATION = 5
INSTANCES_PER_ITERATION = 100
MOST_SUPPORTERS = 5
MOST_EVIDENCE = 3
_HEARST = ("{} such as _", "{} including _", "{} like _", "_ and other {}", "_ or other {}")
_INSTANCE = ["first", "second"]


class Cbl:
    """The tables are the index's; `plurals` gives the plural labels of each category."""

    name = "cbl"

    def __init__(
        self, ontology: Ontology, plurals: dict[str, list[str]], tables: dict[str, pl.DataFrame]
    ) -> None:
        self._ontology, self._names = ontology, tables["names"].select("name", "key", "proper", "whole")
        # A name is the pair of itself and itself, and a reversed pair has a context of its own.
        pairs, texts = tables["pairs"], [tables["context_texts"]["text"], tables["pair_texts"]["text"]]
        after_names, after_pairs = len(texts[0]), len(texts[0]) + len(texts[1])
        context = pl.col("context")
        self._sightings = pl.concat(
            [
                tables["contexts"].select(context, "count", "place", first="name", second="name"),
                pairs.select(context + after_names, "count", "place", "first", "second"),
                pairs.select(context + after_pairs, "count", "place", first="second", second="first"),
            ]
        )
        patterns = pl.concat([*texts, texts[1].str.replace_many(["_1", "_2"], ["_2", "_1"])])
        self._patterns = patterns.to_frame("pattern").with_row_index("context")
        self._totals = self._sightings.group_by("context").agg(total=pl.col("count").sum())
        given = [
            (name, text) for name, predicate in ontology.predicates.items() for text in predicate.patterns
        ]
        given += [
            (name, form.format(label)) for name in plurals for label in plurals[name] for form in _HEARST
        ]
        self._given = given
        self._rivals = pl.DataFrame(
            [(name, rival) for name in ontology.predicates for rival in ontology.rivals(name)],
            {"predicate": pl.String, "rival": pl.String},
            orient="row",
        )

    def propose(self, knowledge: Knowledge) -> Findings:
        believed = self._instances(knowledge.beliefs.sort("iteration", *FACT))
        patterns = self._promote_patterns(knowledge, believed)
        found = patterns.join(self._patterns, on="pattern").join(self._sightings, on="context")
        candidates = (
            self._coupled(found, _INSTANCE)
            .filter(pl.col("supporters") >= FEWEST_SUPPORTERS)
            .join(believed, on=["predicate", *_INSTANCE], how="anti")
        )
        candidates = self._type_checked(self._facts(candidates), knowledge)
        best = _best(candidates, ["supporters", "count"], ["subject", "object"], INSTANCES_PER_ITERATION)

        def explain(facts: pl.DataFrame) -> pl.DataFrame:
            rows = found.join(self._instances(facts), on=["predicate", *_INSTANCE])
            rows = rows.sort("score", "pattern", *FACT, descending=True).with_columns(
                weight="score", premises=[]
            )
            return (
                rows.filter(pl.int_range(pl.len()).over(FACT) < MOST_EVIDENCE)
                .select(*EVIDENCE)
                .cast(EVIDENCE)
            )

        proposals = best.with_columns(score=1 - 0.5 ** pl.col("supporters").clip(upper_bound=20))
        return Findings(proposals.select(*PROPOSALS), explain, patterns)

    def _promote_patterns(self, knowledge: Knowledge, believed: pl.DataFrame) -> pl.DataFrame:
        """The patterns so far, and the few most precise new ones."""
        accepted = [key for key, right in knowledge.verdicts.items() if right]
        given, rejected = (
            pl.DataFrame(keys, {"predicate": pl.String, "pattern": pl.String}, orient="row")
            for keys in (self._given + accepted, [key for key in knowledge.verdicts if key not in accepted])
        )
        given = given.join(self._patterns, on="pattern", how="semi").with_columns(
            score=1.0, support=0, supporters=[]
        )
        kept = pl.concat([given.cast(PATTERNS), knowledge.patterns])
        seen = believed.join(self._sightings, on=_INSTANCE, maintain_order="left")
        new = (
            self._coupled(seen, ["context"], supporter=pl.struct(_INSTANCE))
            .filter(pl.col("supporters") >= FEWEST_SUPPORTERS)
            .join(self._totals, on="context")
            .join(self._patterns, on="context")
            .join(pl.concat([kept.select(rejected.columns), rejected]), on=rejected.columns, how="anti")
            .with_columns(score=pl.col("count") / pl.col("total"), support="supporters")
        )
        new = _best(new, ["score", "support"], ["pattern"], PATTERNS_PER_ITERATION)
        supporters = seen.group_by("predicate", "context").agg(
            supporters=pl.struct(FACT).head(MOST_SUPPORTERS)
        )
        new = (
            new.drop("supporters")
            .join(supporters, on=["predicate", "context"])
            .select(*PATTERNS)
            .cast(PATTERNS)
        )
        patterns = pl.concat([kept, new]).join(
            rejected, on=rejected.columns, how="anti", maintain_order="left"
        )
        return patterns.unique(rejected.columns, keep="first").sort(rejected.columns)

    def _coupled(
        self, seen: pl.DataFrame, candidate: list[str], supporter: pl.Expr | None = None
    ) -> pl.DataFrame:
        """Each predicate's candidates with their count and supporters, but for those that a rival claims."""
        supporters = (pl.col("context") if supporter is None else supporter).n_unique()
        counts = seen.group_by("predicate", *candidate).agg(pl.col("count").sum(), supporters=supporters)
        claimed = (
            counts.join(counts.select(*candidate, rival="predicate", against="count"), on=candidate)
            .filter(pl.col("count") < TIMES_AS_OFTEN * pl.col("against"))
            .join(self._rivals, on=["predicate", "rival"], how="semi")
        )
        return counts.join(claimed, on=["predicate", *candidate], how="anti")

    def _type_checked(self, candidates: pl.DataFrame, knowledge: Knowledge) -> pl.DataFrame:
        believed = set(
            knowledge.beliefs.filter(pl.col("object") == "").select("predicate", "subject").iter_rows()
        )

        def fits(predicate: Category | Relation, subject: str, value: str, proper: bool) -> bool:
            if isinstance(predicate, Category):
                return predicate.admits(proper)
            return (predicate.domain, subject) in believed and (predicate.range, value) in believed

        rows = candidates.select(*FACT, "proper").iter_rows()
        fitting = [fits(self._ontology.predicates[name], *rest) for name, *rest in rows]
        return candidates.filter(pl.Series(fitting, dtype=pl.Boolean), "whole")

    def _instances(self, facts: pl.DataFrame) -> pl.DataFrame:
        second_key = pl.when(pl.col("object") == "").then("subject").otherwise("object")
        return (
            facts.select(*FACT, second_key=second_key)
            .join(self._names.select(subject="key", first="name"), on="subject", maintain_order="left")
            .join(self._names.select(second_key="key", second="name"), on="second_key", maintain_order="left")
            .drop("second_key")
        )

    def _facts(self, instances: pl.DataFrame) -> pl.DataFrame:
        subjects, values = self._names[instances["first"]], self._names["key"].gather(instances["second"])
        return instances.with_columns(
            subjects["proper"],
            subjects["whole"],
            subject=subjects["key"],
            object=pl.when(pl.col("first") != pl.col("second")).then(values).otherwise(pl.lit("")),
        )


def _best(rows: pl.DataFrame, by: list[str], ties: list[str], most: int) -> pl.DataFrame:
    rows = rows.sort(*by, *ties, "predicate", descending=[True] * len(by) + [False] * (len(ties) + 1))
    return rows.filter(pl.int_range(pl.len()).over("predicate") < most)
