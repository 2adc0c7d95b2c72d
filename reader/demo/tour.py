"""Running the whole loop on the generated web."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import polars as pl

from ontology.errors import InputError
from ontology.fact import Fact
from ontology.facts import FACT
from ontology.load import load_ontology
from ontology.values import date_key
from reader.demo.web import DemoFiles, write_demo
from reader.demo.world import load_world
from reader.index.build import build_index
from reader.kb.store import Store
from reader.loop.run import IterationSummary, run_loop
from reader.text.names import name_key


def run_demo(out: Path, iterations: int, progress: Callable[[IterationSummary], None] | None = None) -> None:
    """Write the web and its ontology into the run folder and learn from them. An earlier demo continues."""
    files = DemoFiles.within(out)
    if not files.corpus.exists():
        if out.is_file() or (out.exists() and any(out.iterdir())):
            raise InputError(f"{out} exists and is not a demo. Name a new or empty folder with --out.")
        Store.create(out).close()
        write_demo(out)
    index = build_index([files.corpus], out / "index")
    run_loop(load_ontology(files.ontology), index, out, iterations, progress=progress)


def marked_beliefs(out: Path) -> pl.DataFrame:
    """The BELIEFS that the demo learned, with `true`: whether the pages were made from such a fact."""
    truths = {
        Fact(predicate, *(name and (date_key(name) or name_key(name)) for name in names))
        for predicate, *names in load_world().truths()
    }
    with closing(Store.open(out)) as store:
        beliefs = store.current_beliefs()
    learned = beliefs.filter(
        pl.col("iteration") > 0, pl.col("predicate").is_in({fact.predicate for fact in truths})
    )
    return learned.with_columns(
        true=pl.Series([row in truths for row in learned.select(FACT).rows()], dtype=pl.Boolean)
    )
