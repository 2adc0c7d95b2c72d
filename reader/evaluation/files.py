"""Scoring a run or a syphon result against a user's gold file."""

from collections import defaultdict
from contextlib import closing
from pathlib import Path

import polars as pl

from ontology.defaults import match_name
from ontology.errors import InputError
from ontology.mistakes import did_you_mean, raise_together
from ontology.model import Ontology
from ontology.tabular import OBJECT, PREDICATE, SUBJECT, read_table
from reader.evaluation.grading import Answer, Evaluation, Gold, Thing, fold, grade
from reader.kb.store import Store
from reader.output.tables import unguarded
from reader.syphon.taxonomy import Taxonomy


def evaluate(
    result: str | Path, gold: str | Path, ontology: Ontology | None = None, *, judged_only: bool = False
) -> Evaluation:
    """Score a run folder, its export, or a file of `syphon` against a table of instance, class and object.

    A run brings its own ontology. For a file without one, the classes are taken to be unrelated.
    An answer that gold does not list is wrong, or with `judged_only` is left out.
    """
    result, gold = Path(result), Path(gold)
    rows, own_ontology = _read_run(result) if result.is_dir() else (_read_result(result), None)
    judged = read_table(gold, [SUBJECT], [PREDICATE, OBJECT], decisive=["object"])
    if (judged["predicate"] == "").all():
        raise InputError(f"{gold} gives no instance a class. It needs the columns instance and class.")
    if ontology := ontology or own_ontology:
        taxonomy = Taxonomy.of(ontology)
    else:
        names = sorted(set(rows["predicate"]))
        names += [name for name in set(judged["predicate"]) if name and not match_name(name, names)]
        taxonomy = Taxonomy(dict.fromkeys(names, ()))
    rows = _with_known_predicates(rows, taxonomy, result)
    truth: dict[Thing, set[str]] = defaultdict(set)
    for subject, predicate, object_, _ in _with_known_predicates(judged, taxonomy, gold).iter_rows():
        truth[fold(subject), fold(object_)] |= {predicate} - {""}

    answers = _answers(rows)
    if (rows["sources"] != "").any():
        given = _answers(rows.filter(pl.col("sources").str.contains(r"\b(seed|user)\b")))
        covered = set().union(*truth.values())
        seeds = {answer.thing for answer in given if answer.predicate in covered}
        answers = [answer for answer in _comparable(answers, truth, taxonomy) if answer.thing not in seeds]
        truth = {thing: right for thing, right in truth.items() if thing not in seeds}
    return grade((a for a in answers if not judged_only or a.thing in truth), truth, taxonomy)


def _answers(rows: pl.DataFrame) -> list[Answer]:
    return [Answer(*row) for row in rows.select(Answer._fields).iter_rows()]


def _read_result(path: Path) -> pl.DataFrame:
    rows = read_table(
        path, [SUBJECT, PREDICATE, "score|confidence"], [OBJECT, "sources", "label"], decisive=["object"]
    )
    scores = rows["score"].str.replace(",", ".").cast(pl.Float64, strict=False).fill_nan(None)
    unread = rows.filter(scores.is_null()).select("line", "score").rows()
    raise_together(str(path), [f"line {line}: the score '{text}' is not a number." for line, text in unread])
    return rows.with_columns(pl.col("subject", "object").map_elements(unguarded, pl.String), score=scores)


def _read_run(folder: Path) -> tuple[pl.DataFrame, Ontology]:
    with closing(Store.open(folder)) as store:
        ontology, beliefs, spellings = store.ontology(), store.current_beliefs(), store.usual_spellings()
    names = pl.col("subject", "object").replace(spellings)
    return beliefs.select("predicate", names, pl.col("sources").list.join(","), score="confidence"), ontology


def _with_known_predicates(rows: pl.DataFrame, taxonomy: Taxonomy, source: Path) -> pl.DataFrame:
    known = list(taxonomy.parents)
    matches = {typed: match_name(typed, known) for typed in rows["predicate"].unique().sort() if typed}
    remedy = "Check its spelling, the ontology and --root."
    mistakes = [
        f"the ontology has no class '{typed}'. {did_you_mean(typed, known, remedy)}"
        for typed, match in matches.items()
        if match is None
    ]
    raise_together(str(source), mistakes)
    return rows.with_columns(pl.col("predicate").replace(matches))


def _comparable(beliefs: list[Answer], gold: Gold, taxonomy: Taxonomy) -> list[Answer]:
    """A run's most specific beliefs among the predicates that gold covers, or above them for its things."""
    covered = set().union(*gold.values())
    broader = {above for predicate in covered for above in taxonomy.lineage(predicate)}
    kept = [b for b in beliefs if b.predicate in covered or (b.predicate in broader and b.thing in gold)]
    entailed = {
        (above, b.thing) for b in kept for above in taxonomy.lineage(b.predicate) if above != b.predicate
    }
    return [belief for belief in kept if (belief.predicate, belief.thing) not in entailed]
