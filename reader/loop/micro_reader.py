"""A run's micro-reader: trained when the loop ends, and read with the facts as they now are."""

from contextlib import suppress

import polars as pl

from ontology.agreement import BELIEF, STATED
from ontology.errors import InputError
from ontology.facts import FACT, FACTS
from ontology.model import Ontology
from reader.index.store import Index
from reader.kb.store import Store
from reader.learn.learner import Learner
from reader.loop.givens import Givens, keyed, listed_facts
from reader.loop.iteration import Loop
from reader.loop.presets import learner_for_reading
from reader.loop.threads import on_one_thread
from reader.micro.known import DENIED, Known
from reader.micro.model import Model
from reader.micro.reader import MicroReader
from reader.micro.training import train
from reader.micro.weights import Weights
from reader.text.names import name_key


def train_micro_reader(
    ontology: Ontology, index: Index, store: Store, learner: Learner | None = None
) -> None:
    """`learner` is the run's own, if that has read the index already."""
    store.keep_micro_reader(*_trained(ontology, index, store, learner))


@on_one_thread()
def _trained(
    ontology: Ontology, index: Index, store: Store, learner: Learner | None
) -> tuple[bytes, int | None]:
    """Its arrays, and the iteration that it has learned from."""
    seeds = Givens.of(ontology, index)
    with store.transaction(write=False):
        iteration, known = store.last_iteration, _known(ontology, store)
        knowledge = Loop(ontology, index, store, seeds).knowledge()
    given, chosen = seeds.amended(ontology, store), store.get_meta("settings")["sources"]
    learner = learner or learner_for_reading(ontology, index, given.keys, chosen)
    return train(index, learner, knowledge, known).to_bytes(), iteration


def open_micro_reader(store: Store, weights: Weights | None = None) -> MicroReader:
    """One that is missing, as in a run of release 0.1.0 or one that was cut short, is trained now."""
    with store.transaction(write=False):
        store.snapshot(None)
        ontology, arrays = store.ontology(), store.micro_reader()
        known = _known(ontology, store)
    if arrays is None:
        if (index := store.index) is None:
            raise InputError(
                f"The run in {store.folder} has no micro-reader yet, and the index to train one from is gone "
                "or has changed. Run one more iteration with `macroreader run`, which ends by training it."
            )
        arrays, iteration = _trained(ontology, index, store, None)
        with suppress(OSError):  # a run that cannot be written to can still be read with
            store.keep_micro_reader(arrays, iteration)
    return MicroReader(ontology, Model.from_bytes(arrays), known, weights)


def _known(ontology: Ontology, store: Store) -> Known:
    verdicts, spellings = store.fact_verdicts(), store.spellings()
    # By spelling alone, since reading needs no index.
    negatives = [keyed(ontology, fact, name_key) for fact in listed_facts(ontology, "negatives")]
    denied = pl.DataFrame(
        [*negatives, *(fact for fact, right in verdicts.items() if not right), *store.rejected_by_alias()],
        FACTS,
        orient="row",
    )
    tables = {
        BELIEF: store.current_beliefs(),
        STATED: store.current_stated(),
        DENIED: denied.with_columns(confidence=0.0),
    }
    facts = pl.concat(
        table.select(*FACT, "confidence", standing=pl.lit(standing)) for standing, table in tables.items()
    )
    facts = facts.filter(
        pl.col("predicate").is_in(list(ontology.predicates)), pl.struct(FACT).is_first_distinct()
    )
    unspelled = (
        facts.select(key="subject", alias="subject", spelling="subject")
        .unique()
        .join(spellings, on="alias", how="anti")
    )
    patterns = pl.DataFrame(
        [(*about, right) for about, right in store.pattern_verdicts().items()],
        {"predicate": pl.String, "feature": pl.String, "accepted": pl.Boolean},
        orient="row",
    )
    return Known(facts, pl.concat([spellings, unspelled]), patterns)
