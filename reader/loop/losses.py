"""What a change of a run's inputs would take away. Where that is much, the user must ask twice."""

from collections import Counter

import polars as pl

from ontology.errors import InputError
from ontology.facts import FACT
from ontology.mistakes import some
from ontology.model import Ontology
from reader.kb.store import Store
from reader.loop.options import Options
from reader.output.loss import GO_ON, is_large_loss

_UNCHANGED = "The run is as it was."


def check_options(store: Store, ontology: Ontology, before: Options, now: Options) -> None:
    """Refuses the losses that show before anything is learned: of sources, seeds, verdicts or predicates."""
    losses = []
    if forgotten := [name for name in before.extra_sources if name not in now.extra_sources]:
        losses.append(f"The run has sources of your own, which were not passed again: {some(forgotten)}.")
    if before.seeds and now.seeds is None and now.ontology == before.ontology:
        losses.append(f"The run has the seeds of {before.seeds}, and the ontology was loaded without them.")
    active = set(store.predicates.names())
    judged = store.execute("SELECT kind, predicate, object FROM standing_verdicts WHERE kind != 'alias'")
    orphans = Counter[str]()
    for kind, name, value in judged:
        of_its_kind = ontology.relations if value else ontology.categories
        if name in active and name not in (ontology.predicates if kind == "pattern" else of_its_kind):
            orphans[name] += 1
    if orphans:
        losses.append(
            f"{orphans.total():,} of your verdicts would no longer apply, since the ontology lacks "
            f"{_counted(orphans)}. If a predicate was renamed, give it its old name."
        )
    held = store.current_beliefs()
    if loss := _loss(held, held.filter(pl.col("predicate").is_in(list(ontology.predicates)))):
        losses.append(f"Without the predicates that the ontology lacks, the run would lose {loss}")
    if losses:
        raise InputError(" ".join([*losses, _UNCHANGED, GO_ON]))


def check_beliefs(store: Store, kept: pl.DataFrame, changes: str) -> None:
    if loss := _loss(store.current_beliefs(), kept):
        raise InputError(f"With the changed {changes}, the run would lose {loss} {_UNCHANGED} {GO_ON}")


def _loss(held: pl.DataFrame, kept: pl.DataFrame) -> str | None:
    lost = held.join(kept, on=FACT, how="anti", maintain_order="left")
    if not is_large_loss(lost.height, held.height):
        return None
    return f"{lost.height:,} of its {held.height:,} beliefs: {_counted(Counter(lost['predicate']))}."


def _counted(counts: Counter[str]) -> str:
    return some(f"{name} ({count:,})" for name, count in counts.most_common())
