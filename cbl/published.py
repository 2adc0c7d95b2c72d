"""CBL as published (`--preset paper`): a few new patterns each iteration, and what they extract."""

from collections.abc import Callable, Iterable

import polars as pl

from cbl.counts import INSTANCE, ContextCounts
from ontology.facts import EVIDENCE, FACT, PATTERNS, PROPOSALS, Findings, Knowledge
from ontology.model import Ontology

TIMES_AS_OFTEN = 3  # a candidate goes with its predicate this much more often than with any rival
FEWEST_SUPPORTERS = 2
PATTERNS_PER_ITERATION = 5
UNSEEN_MISSES = 30  # added to each pattern's extractions, since "2 right of 3" promises little
MOST_SUPPORTERS = 5  # reported for each pattern
MOST_EVIDENCE = 3  # reported for each fact
_HEARST = ("{} such as _", "{} including _", "{} like _", "_ and other {}", "_ or other {}")
_KEY = ["predicate", "pattern"]
_FRAME = "<(edge|noun|verb|adjective)>"  # such a context has parts of speech for its content words
_IS_CONTESTED = pl.col("count") < TIMES_AS_OFTEN * pl.col("rival_count")


class Cbl:
    """The tables are the index's (see ContextCounts); `plurals` gives the plural labels of each category."""

    name = "cbl"

    def __init__(
        self, ontology: Ontology, plurals: dict[str, list[str]], tables: dict[str, pl.DataFrame]
    ) -> None:
        self._ontology, self._counts = ontology, ContextCounts(tables)
        self._given = [
            *((name, text) for name, predicate in ontology.predicates.items() for text in predicate.patterns),
            *((name, form.format(label)) for name in plurals for label in plurals[name] for form in _HEARST),
        ]
        self._rivals = _related(ontology, "rival", ontology.rivals)
        self._lineage = _related(ontology, "ancestor", lambda name: ontology.above([name]))

    def propose(self, knowledge: Knowledge) -> Findings:
        counts = self._counts
        inherited = knowledge.negatives.rename({"predicate": "ancestor"}).join(self._lineage, on="ancestor")
        negatives = counts.instances_of(inherited).unique()
        patterns = self._promote_patterns(knowledge, negatives)
        found = counts.of_contexts(patterns.select(*_KEY, "context", weight="score"))
        candidates = self._coupled(found, INSTANCE).join(negatives, on=["predicate", *INSTANCE], how="anti")
        candidates = self._type_checked(counts.facts_of(candidates), knowledge.beliefs)
        # Instances rank by their distinct patterns; how often they were seen only breaks ties.
        rank = pl.col("supporters") - 1 / pl.col("count")
        proposals = candidates.with_columns(score=rank / (rank + 1)).select(*PROPOSALS).sort(FACT)

        def explain(facts: pl.DataFrame) -> pl.DataFrame:
            rows = found.join(counts.instances_of(facts), on=["predicate", *INSTANCE])
            rows = _best(rows, "weight", FACT, MOST_EVIDENCE).with_columns(premises=[])
            return rows.select(*EVIDENCE).cast(EVIDENCE)

        return Findings(proposals, explain, patterns.select(*PATTERNS))

    def _promote_patterns(self, knowledge: Knowledge, negatives: pl.DataFrame) -> pl.DataFrame:
        """PATTERNS with their `context`: those given, those promoted so far, and the best new ones."""
        accepted = [key for key, right in knowledge.verdicts.items() if right]
        rejected = [key for key, right in knowledge.verdicts.items() if not right]
        given, barred = (_table(keys, _KEY) for keys in (self._given + accepted, rejected))
        given = given.with_columns(score=1.0, support=0, supporters=[]).cast(PATTERNS)
        learned = knowledge.patterns.filter(
            pl.col("support") > 0, pl.col("predicate").is_in(list(self._ontology.predicates))
        )
        kept = pl.concat([given, learned]).unique(_KEY, keep="first").join(barred, on=_KEY, how="anti")
        new = self._new_patterns(knowledge.beliefs, negatives, pl.concat([kept.select(_KEY), barred]))
        return self._counts.contexts_of(pl.concat([kept, new])).sort(_KEY)

    def _new_patterns(
        self, beliefs: pl.DataFrame, negatives: pl.DataFrame, taken: pl.DataFrame
    ) -> pl.DataFrame:
        """PATTERNS: the most precise of those that extract something new and are not `taken`."""
        counts, own = self._counts, ["predicate", "context"]
        seen = counts.of_instances(counts.instances_of(beliefs.sort("iteration", *FACT)))
        wrong = counts.of_instances(negatives).group_by(own).agg(rival_count=pl.col("count").sum())
        candidates = self._coupled(seen, ["context"]).join(wrong, on=own, how="left")
        context = candidates["context"]
        candidates = (
            candidates.with_columns(pattern=counts.patterns[context], total=counts.totals[context])
            .filter(~_IS_CONTESTED.fill_null(False), pl.col("total") > pl.col("supporters"))
            .filter(~pl.col("pattern").str.contains(_FRAME))
            .join(taken, on=_KEY, how="anti")
            .with_columns(score=pl.col("supporters") / (pl.col("total") + UNSEEN_MISSES))
        )
        best = _best(candidates, "score", ["predicate"], PATTERNS_PER_ITERATION)
        teachers = seen.join(best, on=own, maintain_order="left").group_by(_KEY)
        earliest = pl.struct(FACT).head(MOST_SUPPORTERS)
        return teachers.agg(pl.col("score").first(), support=pl.len(), supporters=earliest).cast(PATTERNS)

    def _coupled(self, seen: pl.DataFrame, candidate: list[str]) -> pl.DataFrame:
        """Each predicate's candidates that have enough supporters, and go with no rival nearly as often."""
        seen = seen.select("predicate", *candidate, "count")
        seen = seen.filter(pl.len().over(candidate) >= FEWEST_SUPPORTERS)
        counts = seen.group_by("predicate", *candidate).agg(pl.col("count").sum(), supporters=pl.len())
        supported = counts.filter(pl.col("supporters") >= FEWEST_SUPPORTERS)
        contested = (
            supported.lazy()
            .join(counts.lazy().select(*candidate, rival="predicate", rival_count="count"), on=candidate)
            .filter(_IS_CONTESTED)
            .join(self._rivals.lazy(), on=["predicate", "rival"], how="semi")
        )
        return supported.lazy().join(contested, on=["predicate", *candidate], how="anti").collect()

    def _type_checked(self, candidates: pl.DataFrame, beliefs: pl.DataFrame) -> pl.DataFrame:
        """Names of their category's kind, and pairs of beliefs or candidates of the relation's types."""
        categories, relations = self._ontology.categories, self._ontology.relations
        names = self._counts.names[candidates["first"]]
        admitted = (
            pl.col("predicate").is_in([name for name in categories if categories[name].admits(proper)])
            & (names["proper"] == proper)
            for proper in (True, False)
        )
        members = candidates.filter(pl.any_horizontal(admitted), names["whole"], object="")
        typed = pl.concat([members.select(FACT), beliefs.select(FACT)]).join(self._lineage, on="predicate")
        pairs = candidates.filter(pl.col("object") != "")
        for side, argument in (("domain", "subject"), ("range", "object")):
            needed = pl.col("predicate").replace({name: getattr(relations[name], side) for name in relations})
            pairs = pairs.join(
                typed, left_on=[needed, argument], right_on=["ancestor", "subject"], how="semi"
            )
        return pl.concat([members, pairs])


def _table(rows: list[tuple[str, str]], columns: list[str]) -> pl.DataFrame:
    return pl.DataFrame(rows, dict.fromkeys(columns, pl.String), orient="row")


def _related(ontology: Ontology, column: str, find: Callable[[str], Iterable[str]]) -> pl.DataFrame:
    return _table(
        [(name, other) for name in ontology.predicates for other in find(name)], ["predicate", column]
    )


def _best(rows: pl.DataFrame, score: str, within: list[str], most: int) -> pl.DataFrame:
    rows = rows.sort(-pl.col(score), -pl.col("count").cast(pl.Int64), "pattern", *within)
    return rows.filter(pl.int_range(pl.len()).over(within) < most)
