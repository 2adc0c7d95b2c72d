"""`discover`: proposals, as a table and as an ontology file."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, fields
from pathlib import Path
from textwrap import shorten
from typing import Any

import polars as pl

from ontology.errors import InputError
from ontology.files import RDF_SUFFIXES, read_text, suffix_of
from ontology.model import Category, Ontology, Relation
from ontology.yaml_editing import Entry, with_entries, with_paths_moved
from ontology.yaml_format import to_yaml
from reader.discovery import settings
from reader.discovery.extending import propose_extension
from reader.discovery.fresh import propose_ontology
from reader.discovery.proposals import Proposal
from reader.index.store import Index
from reader.kb.database import PROPOSALS
from reader.kb.store import Store
from reader.loop.options import Options
from reader.output.files import write_new
from reader.output.paths import without_folders

_HEADING = """\
# Drafted by `macroreader discover`. It runs as it stands, and learns better once you have read it:
# delete what you do not want, and any seed that is wrong or has another meaning.
"""
_SHORT_EXAMPLE, _LONGEST_EXAMPLE = 120, 300  # characters: the first short one is shown, or else the shortest
_COLUMNS = pl.Schema(
    {
        **dict.fromkeys(("predicate", "kind"), pl.String()),
        "count": pl.Int64(),
        **dict.fromkeys(("labels", "seeds"), pl.List(pl.String)),
        **dict.fromkeys(("reason", "quotation", "title", "url"), pl.String()),
    }
)


@dataclass(frozen=True)
class Draft:
    proposals: pl.DataFrame
    """`predicate`, `kind`, `count`, `labels`, `seeds`, `reason`, and a `quotation`, `title` and `url`."""
    _entries: dict[str, list[Entry]]
    _base: str
    _folder: Path | None
    """That of the file that it extends."""
    _inputs: Sequence[str | Path]

    def text(self, folder: str | Path = ".") -> str:
        """The ontology, as YAML for a file in that folder."""
        base = with_paths_moved(self._base, self._folder, Path(folder)) if self._folder else self._base
        return with_entries(base, self._entries)

    def write(self, out: str | Path) -> None:
        """To a file that does not exist yet."""
        write_new(Path(out), self.text(Path(out).resolve().parent), self._inputs)


def discover(
    index: Index | str | Path | None = None,
    *,
    run: str | Path | None = None,
    categories: int = settings.CATEGORIES,
    relations: int = settings.RELATIONS,
) -> Draft:
    """Draft an ontology for an index, or extend that of a run, with at most so many new predicates."""
    if min(categories, relations) < 0 or (not categories and not run):
        raise InputError("Ask for at least one category, and for no fewer than 0 relations.")
    if run is None:
        if index is None:
            raise InputError("Give --index INDEX to draft an ontology, or --run RUN to extend a run's.")
        index = _opened(index)
        if not (found := propose_ontology(index, categories, relations)):
            raise InputError(
                f"No kind of thing has {settings.FEWEST_SEEDS} names that this corpus calls by it, as in "
                '"cities such as Lima". Index more running text, or write an ontology: `macroreader init`.'
            )
        return Draft(*_described(index, found), _HEADING, None, [index.path])
    with closing(Store.open(run)) as store:
        store.snapshot(None)
        index = _opened(index or store.index_path or "")
        ontology, whole, file = _ontology_of(store)
        found = propose_extension(index, store, ontology, whole.predicates, categories, relations)
        table, entries = _described(index, found)
        with store.transaction():
            store.set_meta(PROPOSALS, table.to_dicts())
    base = read_text(file) if file else to_yaml(whole)
    return Draft(table, entries, base, file and file.parent, [run, index.path])


def _opened(index: Index | str | Path) -> Index:
    return index if isinstance(index, Index) else Index.open(index)


def _ontology_of(store: Store) -> tuple[Ontology, Ontology, Path | None]:
    """As the run would load it now; the same without --root and --seeds; and its file, if that is YAML."""
    options = Options.of(store.folder)
    if not options.ontology or not (file := Path(options.ontology)).is_file():
        return (stored := store.ontology()), stored, None
    is_yaml = suffix_of(file) not in (*RDF_SUFFIXES, ".xls")
    return options.load(file), options.load(file, root="", seeds=""), file if is_yaml else None


def _described(index: Index, found: Sequence[Proposal]) -> tuple[pl.DataFrame, dict[str, list[Entry]]]:
    table = index.quote(place for own in found for place in own.places)
    quotations = {row["place"]: row for row in table.iter_rows(named=True)}
    rows, entries = [], dict[str, list[Entry]](categories=[], relations=[])
    for proposal in found:
        predicate = proposal.predicate
        quoted = min(
            map(quotations.__getitem__, proposal.places),
            key=lambda own: max(len(own["text"]), _SHORT_EXAMPLE),
        )
        is_category = isinstance(predicate, Category)
        example = shorten(quoted["text"], _LONGEST_EXAMPLE, placeholder=" …")
        source = f" ({quoted['title']})" if quoted["title"] else ""
        count = f"{proposal.count:,} {'names' if is_category else 'pairs'}. {proposal.reason}"
        entry = Entry(predicate.name, _yaml_fields(predicate), [count.strip(), f'"{example}"{source}'])
        entries["categories" if is_category else "relations"].append(entry)
        rows.append(
            (
                predicate.name,
                "category" if is_category else f"{predicate.domain} → {predicate.range}",
                proposal.count,
                list(predicate.labels),
                [seed if isinstance(seed, str) else " → ".join(seed) for seed in predicate.seeds],
                proposal.reason,
                example,
                quoted["title"],
                without_folders(index.corpora)(quoted["url"]),
            )
        )
    return pl.DataFrame(rows, _COLUMNS, orient="row"), entries


def _yaml_fields(predicate: Category | Relation) -> dict[str, Any]:
    """Those that differ from their defaults."""
    stated = (own for own in fields(predicate) if own.name not in ("name", "value_type"))
    return {own.name: value for own in stated if (value := getattr(predicate, own.name)) != own.default}
