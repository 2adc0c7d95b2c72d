"""Runs the loop to a given iteration, from the seeds or from wherever an earlier run stopped."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from ontology.errors import InputError
from ontology.facts import FACT, Source
from ontology.model import Ontology
from ontology.yaml_format import to_yaml
from reader.index.store import Index
from reader.kb.record import IterationRecord
from reader.kb.store import Store
from reader.learn.model import Model
from reader.loop.givens import Givens
from reader.loop.iteration import Loop
from reader.loop.micro_reader import train_micro_reader
from reader.loop.policy import Policy
from reader.loop.presets import SENTENCE_SOURCES, choose_sources, set_up
from reader.syphon.seeds import auto_seeds


@dataclass(frozen=True)
class IterationSummary:
    number: int
    beliefs: int
    promoted: dict[str, list[str]]
    """The new beliefs as the corpus spells them, the surest first. Not for predicates that only group."""
    retracted: int
    stated: int
    stopped: dict[str, str]


def run_loop(
    ontology: Ontology,
    index: Index,
    out: str | Path,
    iterations: int,
    *,
    preset: str = "default",
    sources: Sequence[str] | None = None,
    extra_sources: Sequence[Source] = (),
    auto_seed: bool = False,
    progress: Callable[[IterationSummary], None] | None = None,
    model: Model | None = None,
) -> None:
    """`iterations` is the total: a run that has that many already learns no more.

    A `model` replaces the fitted one, for fitting and testing.
    """
    if iterations < 0:
        raise InputError(f"Cannot run {iterations} iterations. Give 0 or more.")
    chosen = choose_sources(preset, sources, extra_sources)
    ontology = _with_auto_seeds(ontology, index) if auto_seed else ontology
    seeds = Givens.of(ontology, index)
    if not seeds.true:
        raise InputError("The ontology has no seeds. Add some, give --seeds FILE, or try --auto-seed.")
    meta: dict[str, object] = {
        "ontology": to_yaml(ontology),
        "settings": {"preset": preset, "sources": [*chosen, *(source.name for source in extra_sources)]},
        "index": index.path,
        "fingerprint": index.fingerprint,
    }
    with closing(Store.create(Path(out))) as store, store.writing():
        _check_same_preset(store, preset)
        loop = Loop(ontology, index, store, seeds)

        def keep(record: IterationRecord) -> None:
            summary = _summary(ontology, record, store.current_beliefs()) if progress else None
            with store.transaction():
                for key, value in meta.items():
                    store.set_meta(key, value)
                store.record(record)
            if progress and summary:
                progress(summary)

        if store.last_iteration is None:
            keep(loop.start())
        numbers = range((store.last_iteration or 0) + 1, iterations + 1)
        if not numbers:
            is_unchanged = all(store.get_meta(key) == meta[key] for key in ("ontology", "fingerprint"))
            if store.last_iteration and is_unchanged and store.micro_reader() is None:  # it was cut short
                train_micro_reader(ontology, index, store)
            return
        given = seeds.amended(ontology, store.fact_verdicts())
        policy = set_up(preset, chosen, extra_sources, ontology, index, given.keys, model)
        meta["agreement"] = policy.agreement._asdict()
        meta["rejected patterns"] = _rejected_patterns(store)
        if store.last_iteration and store.get_meta("ontology") != meta["ontology"]:
            keep(_as_if_fresh(loop, store, numbers[0], policy, meta))
            numbers = numbers[1:]
        for number in numbers:
            meta["rejected patterns"] = _rejected_patterns(store)
            changed = any(store.get_meta(key) != meta[key] for key in ("fingerprint", "rejected patterns"))
            keep(loop.iterate(number, policy, quote_all=changed, forgive=changed))
        train_micro_reader(
            ontology, index, store, policy.learner if set(SENTENCE_SOURCES) <= set(chosen) else None
        )


def _rejected_patterns(store: Store) -> list[list[str]]:
    return sorted([*key] for key, right in store.pattern_verdicts().items() if not right)


def _as_if_fresh(
    loop: Loop, store: Store, number: int, policy: Policy, meta: dict[str, object]
) -> IterationRecord:
    """An edited ontology is learned again from its seeds, aside, so that nothing of the old one lingers.

    The run keeps its history and its verdicts, and goes on from the iteration that the new one has reached.
    """
    with TemporaryDirectory() as folder, closing(Store.create(folder)) as aside:
        for key, value in meta.items():
            aside.set_meta(key, value)
        aside.copy_verdicts(store)
        again = loop.writing_to(aside)
        aside.record(again.start())
        for earlier in range(1, number):
            aside.record(again.iterate(earlier, policy))
        return again.iterate(number, policy, quote_all=True)


def _with_auto_seeds(ontology: Ontology, index: Index) -> Ontology:
    found = auto_seeds(ontology, index)
    seeded = {name: replace(ontology.categories[name], seeds=tuple(seeds)) for name, seeds in found.items()}
    return replace(ontology, categories=ontology.categories | seeded)


def _check_same_preset(store: Store, preset: str) -> None:
    if store.last_iteration and (earlier := store.get_meta("settings")["preset"]) != preset:
        raise InputError(
            f"The run in {store.folder} was made with --preset {earlier}. "
            "Give that to continue it, or choose another --out."
        )


def _summary(ontology: Ontology, record: IterationRecord, before: pl.DataFrame) -> IterationSummary:
    spelled = pl.col(FACT[1:]).replace(record.names["key"], record.names["spelling"])
    new = (
        record.beliefs.join(before, on=FACT, how="anti")
        .sort(-pl.col("confidence"), *FACT)
        .with_columns(spelled)
    )
    promoted: dict[str, list[str]] = {}
    for predicate, subject, value in new.select(FACT).iter_rows():
        if predicate in ontology.learned:
            promoted.setdefault(predicate, []).append(f"{subject} → {value}" if value else subject)
    retracted = before.join(record.beliefs, on=FACT, how="anti").height
    return IterationSummary(
        record.number,
        record.beliefs.height,
        dict(sorted(promoted.items())),
        retracted,
        record.stated.height,
        record.stopped,
    )
