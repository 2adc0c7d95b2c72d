"""In words: why a candidate is not believed, and why a predicate gained nothing."""

import polars as pl

from ontology.blocks import predicate_blocks
from ontology.facts import FACT, Fact, among
from ontology.model import Ontology
from ontology.spilling import spooled
from reader.kb.glossary import PERCENT, SOURCES, quoted, source_name
from reader.kb.record import REFUSALS
from reader.learn import settings

_NAMES = {source: source_name(source) for source in SOURCES}
_SOURCES = pl.col("sources").list.eval(pl.element().replace(_NAMES)).list.join(" and ")
_CONFIDENCE_AND_BAR = pl.format(
    "a confidence of {}, and it needs {}", pl.col("confidence").truncate(2), "bar"
)
_AND_ITS_CONFIDENCE = (
    pl.when(pl.col("bar") > 0).then(pl.format(" It has {}.", _CONFIDENCE_AND_BAR)).otherwise(pl.lit(""))
)


def _seldom(share: str, template: str) -> pl.Expr:
    percent = (pl.col(share) * PERCENT).round().cast(pl.Int64)
    return pl.when(percent < PERCENT).then(pl.format(template, "labels", percent)).otherwise(pl.lit(""))


_DETAILS = {
    "inferred only": pl.lit("A rule infers it, but no document supports it."),
    "unsettled": pl.lit("It was promoted and retracted more than once, so its evidence is on the line."),
    "one source": pl.when(pl.col("sources").list.len() == 1, pl.col("object") != "")
    .then(pl.format("Its only support is {}, and no other document says it in other words.", _SOURCES))
    .when(pl.col("sources").list.len() == 1)
    .then(pl.format("Its only support is {}, and two sources must agree.", _SOURCES))
    .otherwise(pl.lit("Too few sources cite evidence for it."))
    + _AND_ITS_CONFIDENCE,
    "drift": _seldom("labelled", "The text calls it {} only {}% as often as a member that is so well known. ")
    + _seldom("purity", "Names with this much evidence are called {} only {}% as often as the surest ones. ")
    + pl.format("That leaves it {}.", _CONFIDENCE_AND_BAR),
    "weak evidence": pl.format("The evidence gives it {}.", _CONFIDENCE_AND_BAR),
    "shared evidence": pl.format("Its support from {} rests on one passage, which counts once.", _SOURCES),
    "never stated": pl.format("It has support from {}, but no passage states it.", _SOURCES),
}


def refusals_of(
    candidates: pl.DataFrame,
    blocked: pl.DataFrame,
    beliefs: pl.DataFrame,
    before: pl.DataFrame,
    aliases: pl.DataFrame,
) -> pl.DataFrame:
    """All REFUSALS, with `is_best` for the retracted and the likeliest others. `blocked` has some already.

    Most are never stored, so the candidates' own reasons get their `detail` only from `with_details`.
    They come by predicate, the likeliest first.
    """
    tables = [candidates.select(*FACT, "confidence", "reason"), blocked, beliefs, before]
    return spooled(_refusals(aliases, *own) for own in predicate_blocks(tables, settings.EXPLAINED_AT_ONCE))


def _refusals(
    aliases: pl.DataFrame,
    candidates: pl.DataFrame,
    blocked: pl.DataFrame,
    beliefs: pl.DataFrame,
    before: pl.DataFrame,
) -> pl.DataFrame:
    merged = (
        candidates.join(aliases.rename({"alias": side}), on=side)
        .filter(pl.col("reason").is_null())
        .with_columns(reason=pl.lit("alias"), detail=pl.format("{} is another name for {}.", side, "key"))
        for side in FACT[1:]
    )
    unsupported = before.with_columns(
        confidence=0.0, reason=pl.lit("no evidence"), detail=pl.lit("What it rested on is gone.")
    )
    parts = [
        blocked,
        *merged,
        candidates.drop_nulls("reason").with_columns(detail=pl.lit(None, pl.String)),
        unsupported,
    ]
    refusals = (
        pl.concat(part.select(*REFUSALS) for part in parts)
        .unique(FACT, keep="first")
        .join(beliefs, on=FACT, how="anti")
        .join(before.select(*FACT, retracted=True), on=FACT, how="left")
        .join(beliefs.group_by("predicate").len("size"), on="predicate", how="left")
        .sort("predicate", -pl.col("confidence"), *FACT[1:])
    )
    is_inference = pl.col("reason") == "inferred only"
    room = (
        pl.when(is_inference)
        .then(settings.MOST_INFERENCES_KEPT)
        .otherwise(settings.FEWEST_REFUSALS_KEPT + pl.col("size").fill_null(0))
    )
    is_kept = pl.col("retracted") | (pl.int_range(pl.len()).over("predicate", is_inference) < room)
    return refusals.select(*REFUSALS, is_best=is_kept.fill_null(False))


def with_details(ontology: Ontology, candidates: pl.DataFrame, refusals: pl.DataFrame) -> pl.DataFrame:
    """The REFUSALS, each with the sentence that explains its reason."""
    labels = {name: quoted(predicate.labels) for name, predicate in ontology.predicates.items()}
    detail = pl.coalesce(pl.when(pl.col("reason") == reason).then(text) for reason, text in _DETAILS.items())
    wanting = among(candidates, refusals.filter(pl.col("detail").is_null()))
    details = wanting.with_columns(labels=pl.col("predicate").replace(labels)).select(*FACT, own=detail)
    refusals = refusals.join(details, on=FACT, how="left", maintain_order="left")
    return refusals.with_columns(pl.col("detail").fill_null(pl.col("own"))).select(*REFUSALS)


def why_stopped(
    predicates: list[str], beliefs: pl.DataFrame, refusals: pl.DataFrame, number: int
) -> dict[str, str]:
    grown, seeded = set(beliefs.filter(iteration=number)["predicate"]), set(beliefs["predicate"])
    open_cases = refusals.filter(~pl.col("reason").is_in(["alias", "rejected", "no evidence"]))
    best = {row[0]: row for row in open_cases.unique("predicate", keep="first").iter_rows()}
    stopped = {}
    for predicate in predicates:
        if predicate in grown:
            continue
        if predicate not in seeded:
            stopped[predicate] = "No seeds. Add some, or for a category try --auto-seed."
        elif predicate not in best:
            stopped[predicate] = (
                "No source finds a candidate. `macroreader check` shows if the corpus has its seeds."
            )
        else:
            *fact, confidence, reason, detail = best[predicate]
            state = "Held back from drifting" if reason == "drift" else "Likely candidates remain"
            state = state if confidence >= settings.NEAR_CONFIDENCE else "Run dry"
            stopped[predicate] = f"{state}. The best candidate left is {Fact(*fact)}: {detail}"
    return stopped
