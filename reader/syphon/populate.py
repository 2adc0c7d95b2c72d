"""OntoSyphon: instances for an ontology's classes, from their labels alone (the paper's Fig. 1)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import polars as pl
from platformdirs import user_cache_path

from ontology.errors import InputError
from ontology.mistakes import some
from ontology.model import Ontology
from ontology.notes import Notes
from ontology.subtree import find_category
from reader.output.files import write_out
from reader.output.paths import without_folders
from reader.output.tables import table_bytes
from reader.search.services import Search
from reader.syphon.ambiguity import ambiguity_warnings
from reader.syphon.assessment import Assessor
from reader.syphon.corpus import Corpus, class_terms
from reader.syphon.hit_counts import HitCounter
from reader.syphon.method import SUPPORT, Method
from reader.syphon.narrowing import narrow
from reader.syphon.patterns import PATTERN_SETS
from reader.syphon.support import sub_labels
from reader.syphon.taxonomy import Taxonomy

_RESULT = pl.Schema(
    {
        **dict.fromkeys(("instance", "class"), pl.String),
        "score": pl.Float64,
        "hits": pl.Int64,
        **dict.fromkeys(("label", "quotation", "url"), pl.String),
    }
)


@dataclass(frozen=True)
class Population:
    instances: pl.DataFrame
    """Best first: `instance`, `class`, `score`, `hits`, and the best hit's `label`, `quotation` and `url`."""

    warnings: tuple[str, ...]
    corpora: Sequence[str] = ()

    def write(self, out: str | Path) -> None:
        """Write the instances as TSV, or as CSV or JSON if the name ends so."""
        urls = pl.Series([*map(without_folders(self.corpora), self.instances["url"])], dtype=pl.String)
        write_out(Path(out), table_bytes(self.instances.with_columns(url=urls), Path(out)))


def populate(
    ontology: Ontology,
    index: Notes,
    method: Method | None = None,
    *,
    verify_index: Notes | None = None,
    threshold: float = 0.0,
    skip: Sequence[str] = (),
    verify_search: Search | str | None = None,
    progress: Callable[[str, int, int], None] = lambda stage, done, total: None,
) -> Population:
    """Find instances in `index`, and judge them by the counts of `verify_index` or `verify_search`, if given.

    The labels of the classes in `skip` are not searched for.
    """
    method = method or Method()
    if not verify_search:
        return _populate(ontology, index, method, verify_index, threshold, skip, lambda terms: None)
    if verify_index:
        raise InputError("The counts come from one place. Give --verify-index or --verify-search, not both.")
    search = verify_search if isinstance(verify_search, Search) else Search(verify_search)
    with search.opened(user_cache_path("macroreader") / "hits.sqlite") as service:
        counter_of = partial(HitCounter, service, progress=progress)
        return _populate(ontology, index, method.for_search(), None, threshold, skip, counter_of)


def _populate(
    ontology: Ontology,
    index: Notes,
    method: Method,
    verify_index: Notes | None,
    threshold: float,
    skip: Sequence[str],
    counter_of: Callable[[pl.DataFrame], HitCounter | None],
) -> Population:
    taxonomy = Taxonomy.of(ontology)
    skipped = [find_category(ontology, name) for name in skip]
    if set(skipped) == set(ontology.categories):
        raise InputError("No class is left to search for. Skip fewer classes.")
    terms = class_terms(ontology)
    terms = terms.with_columns(pl.when(~pl.col("category").is_in(skipped)).then("category"))
    search = Corpus(index, PATTERN_SETS[method.patterns])
    verify = Corpus(verify_index, search.patterns) if verify_index else search
    assessor = Assessor(search, verify, terms, counter := counter_of(terms))
    if assessor.found.is_empty():
        labels = some(f"'{term}'" for term in terms.drop_nulls()["term"].unique(maintain_order=True))
        reason = (
            f"No sentence calls anything by the classes' labels ({labels}). Add labels, or index more text."
        )
        return Population(_RESULT.to_frame(), (reason,))
    warnings = tuple(ambiguity_warnings(verify, assessor.verified, taxonomy))
    if method.sub_labels:
        learned = sub_labels(verify, assessor.rank(assessor.pick(method, taxonomy), SUPPORT), terms)
        assessor = Assessor(search, verify, pl.concat([terms, learned]), counter)
    picked = assessor.pick(method, taxonomy)
    ranked = assessor.rank(picked, method.rank_metric)
    if method.narrow:
        voters = ranked if method.rank_metric == SUPPORT else assessor.rank(picked, SUPPORT)
        ranked = ranked.update(narrow(verify, voters, taxonomy), on="key")
    kept = ranked.filter(pl.col("score") >= threshold)
    if kept.is_empty():
        warnings += (
            f"No instance reaches the threshold {threshold:g}: the best scores {ranked['score'][0]:.3g}.",
        )
    return Population(_with_evidence(kept, search, assessor.found), warnings, index.corpora)


def _with_evidence(ranked: pl.DataFrame, corpus: Corpus, hits: pl.DataFrame) -> pl.DataFrame:
    """Adds each instance's spelling and its most reliable hit, for its own class if it has one."""
    hits = hits.join(ranked.select("key", picked="category"), on="key")
    order = (pl.col("category") == pl.col("picked"), "trust", "reliability", "place", "label")
    best = hits.sort(order, descending=[True, True, True, False, False]).unique("key", keep="first")
    quotes = corpus.index.quote(best["place"]).rename({"text": "quotation"})
    best = best.select("key", "label", "place").join(quotes, on="place", how="left")
    spellings = corpus.names.select("key", instance="spelling")
    rows = ranked.join(best.join(spellings, on="key"), on="key", maintain_order="left")
    return rows.rename({"category": "class"}).select(_RESULT.names()).cast(_RESULT)
