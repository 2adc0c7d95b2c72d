"""Runs the loop to a given iteration, from the seeds or from wherever an earlier run stopped."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from ontology.errors import InputError
from ontology.facts import FACT, Source
from ontology.model import Ontology
from ontology.spilling import spilling_to
from ontology.yaml_format import from_yaml, to_yaml
from reader.index.store import Index
from reader.index.workers import start_workers
from reader.kb.history import cut_back
from reader.kb.record import IterationRecord
from reader.kb.store import Store
from reader.learn.model import Model
from reader.loop.givens import Givens
from reader.loop.iteration import Loop
from reader.loop.losses import check_beliefs, check_options
from reader.loop.micro_reader import train_micro_reader
from reader.loop.options import Options, chosen_options
from reader.loop.policy import Policy
from reader.loop.presets import choose_sources, reads_sentences, set_up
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
    changes: tuple[str, ...]
    """Which of "ontology", "corpus" and "sources" differ from those of the iteration before."""


def run_loop(
    ontology: Ontology,
    index: Index,
    out: str | Path,
    iterations: int,
    *,
    preset: str | None = None,
    sources: Sequence[str] | None = None,
    extra_sources: Sequence[Source] = (),
    auto_seed: bool | None = None,
    force: bool = False,
    scheduler: str | None = None,
    progress: Callable[[IterationSummary], None] | None = None,
    model: Model | None = None,
) -> None:
    """`iterations` is the total. A run that has that many learns one more only to take in a change.

    An option that is None stays as it was. `force` goes on in spite of a large loss. A `model` replaces the
    fitted one, for fitting and testing.
    """
    if iterations < 0:
        raise InputError(f"Cannot run {iterations} iterations. Give 0 or more.")
    before = Options.of(out)
    options = chosen_options(out, ontology, preset, sources, extra_sources, auto_seed)
    chosen = choose_sources(options.preset, options.sources, extra_sources)
    ontology = _with_auto_seeds(ontology, index) if options.auto_seed else ontology
    seeds = Givens.of(ontology, index)
    if not seeds.true:
        raise InputError("The ontology has no seeds. Add some, give --seeds FILE, or try --auto-seed.")
    whereabouts = {
        "options": asdict(options),
        "folder": str(Path(out).resolve()),
        "files": ontology.files,
        "index": index.path,
        "corpora": index.corpora,
    }
    meta: dict[str, object] = {
        **whereabouts,
        "ontology": to_yaml(ontology),
        "settings": {"preset": options.preset, "sources": [*chosen, *options.extra_sources]},
        "fingerprint": index.fingerprint,
    }
    with (
        closing(Store.create(Path(out))) as store,
        store.writing(),
        spilling_to(Path(out)),
        start_workers(0, scheduler, None) as workers,
        index.working_on(workers),
    ):
        loop, changes = Loop(ontology, index, store, seeds), _changes(store, meta, before, options)
        if changes and store.last_iteration and not force:
            check_options(store, ontology, before, options)

        def keep(record: IterationRecord, changes: Sequence[str] = ()) -> None:
            if changes and not force:
                check_beliefs(store, record.beliefs, " and ".join(changes))
            summary = _summary(ontology, record, store.current_beliefs(), changes) if progress else None
            store.record(record, meta)
            if progress and summary:
                progress(summary)

        if store.last_iteration is None or (changes and not store.last_iteration):
            with store.transaction():
                if changes:  # nothing has been learned yet
                    cut_back(store, -1)
                keep(loop.start())
            changes = []
        first = (store.last_iteration or 0) + 1
        numbers = range(first, max(iterations + 1, first + bool(changes)))
        if not numbers:
            with store.transaction():
                for key, value in whereabouts.items():
                    store.set_meta(key, value)
            if store.last_iteration and store.micro_reader() is None:  # it was cut short, or rewound
                train_micro_reader(ontology, index, store)
            return
        given = seeds.amended(ontology, store)
        policy = set_up(options.preset, chosen, extra_sources, ontology, index, given, model)
        meta["agreement"] = policy.agreement._asdict()
        for number in numbers:
            meta["rejected patterns"] = _rejected_patterns(store)
            anew = bool(changes) or store.get_meta("rejected patterns") != meta["rejected patterns"]
            is_last = number == numbers[-1]
            if "ontology" in changes:
                with _relearned(loop, store, number - 1, policy, meta) as again:
                    keep(again.iterate(number, policy, quote_all=True, is_last=is_last), changes)
            else:
                keep(loop.iterate(number, policy, quote_all=anew, forgive=anew, is_last=is_last), changes)
            changes = []
        train_micro_reader(ontology, index, store, policy.learner if reads_sentences(chosen) else None)


def _changes(store: Store, meta: dict[str, object], before: Options, now: Options) -> list[str]:
    """Which inputs differ from those of the last iteration."""
    if store.last_iteration is None:
        return []
    stored = store.get_meta("ontology")
    differs = {
        # An earlier release may have written the same ontology otherwise.
        "ontology": stored != meta["ontology"] and to_yaml(from_yaml(stored)) != meta["ontology"],
        "corpus": store.get_meta("fingerprint") != meta["fingerprint"],
        "sources": (before.sources, before.extra_sources) != (now.sources, now.extra_sources),
    }
    return [name for name in differs if differs[name]]


def _rejected_patterns(store: Store) -> list[list[str]]:
    return sorted([*key] for key, right in store.pattern_verdicts().items() if not right)


@contextmanager
def _relearned(
    loop: Loop, store: Store, iterations: int, policy: Policy, meta: dict[str, object]
) -> Iterator[Loop]:
    """An edited ontology is learned again from its seeds, aside, so that nothing of the old one lingers.

    The run keeps its history and its verdicts, and goes on from the iteration that the new one has reached.
    """
    with TemporaryDirectory() as folder, closing(Store.create(folder)) as aside:
        aside.copy_verdicts(store)
        again = loop.writing_to(aside)
        aside.record(again.start(), meta)
        for number in range(1, iterations + 1):
            aside.record(again.iterate(number, policy))
        yield again


def _with_auto_seeds(ontology: Ontology, index: Index) -> Ontology:
    found = auto_seeds(ontology, index)
    seeded = {name: replace(ontology.categories[name], seeds=tuple(seeds)) for name, seeds in found.items()}
    return replace(ontology, categories=ontology.categories | seeded)


def _summary(
    ontology: Ontology, record: IterationRecord, before: pl.DataFrame, changes: Sequence[str]
) -> IterationSummary:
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
        record.stated.join(record.beliefs, on=FACT, how="anti").height,
        record.stopped,
        tuple(changes),
    )
