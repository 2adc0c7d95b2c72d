"""Macroreader: learn a knowledge base from a pile of pages, an ontology and a few seeds."""

from collections.abc import Callable, Sequence
from pathlib import Path

from ontology.errors import InputError
from ontology.facts import Findings, Knowledge, Source
from ontology.load import load_ontology
from ontology.model import Ontology
from reader.annotation.corpus import annotate_corpus as annotate
from reader.check.report import check_ontology
from reader.discovery.draft import discover
from reader.expansion import expand
from reader.gathering.gather import gather
from reader.index.build import build_index
from reader.index.store import Index
from reader.knowledge_base import KnowledgeBase
from reader.loop.options import Options
from reader.loop.run import IterationSummary, run_loop
from reader.mining.infer import infer_facts
from reader.mining.mine import mine_rules
from reader.search.services import Search
from reader.syphon.populate import populate as syphon

__all__ = [
    "Findings",
    "Index",
    "InputError",
    "Knowledge",
    "KnowledgeBase",
    "Ontology",
    "Search",
    "Source",
    "annotate",
    "build_index",
    "check_ontology",
    "discover",
    "expand",
    "gather",
    "infer_facts",
    "load_ontology",
    "mine_rules",
    "run",
    "syphon",
]


def run(
    ontology: Ontology | str | Path,
    index: Index | str | Path,
    out: str | Path,
    *,
    iterations: int = 10,
    preset: str | None = None,
    sources: Sequence[str] | None = None,
    extra_sources: Sequence[Source] = (),
    auto_seed: bool | None = None,
    force: bool = False,
    scheduler: str | None = None,
    progress: Callable[[IterationSummary], None] | None = None,
) -> KnowledgeBase:
    """Learn a knowledge base in the folder `out`, or continue the one there, to `iterations` in all.

    `sources` picks among the built-in sources by name; `extra_sources` adds your own. An option that is None
    stays as the run had it. `force` goes on though a change would lose much. The passes over the
    whole index run on the Dask cluster at `scheduler`.
    """
    run_loop(
        ontology if isinstance(ontology, Ontology) else Options.of(out).load(ontology),
        index if isinstance(index, Index) else Index.open(index),
        out,
        iterations,
        preset=preset,
        sources=sources,
        extra_sources=extra_sources,
        auto_seed=auto_seed,
        force=force,
        scheduler=scheduler,
        progress=progress,
    )
    return KnowledgeBase(out)
