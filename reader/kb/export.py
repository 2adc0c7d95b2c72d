"""The beliefs as files for other programs."""

import io
import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from pathlib import Path
from typing import TYPE_CHECKING

from ontology.agreement import STATED
from ontology.errors import InputError
from reader.kb.browse import CANDIDATE, Beliefs, public
from reader.kb.database import Row
from reader.kb.entities import Entities, has_ids
from reader.kb.entity_ruler import entity_ruler
from reader.kb.evidence import best_quotations, cited_for, evidence, shareable
from reader.kb.graphs import graphml, neo4j_files, property_graph
from reader.output.files import check_out, write_out
from reader.output.tables import delimited

if TYPE_CHECKING:
    import polars as pl

RDF_FORMATS = ("ttl", "nt", "jsonld")
TABLE_FORMATS = ("tsv", "csv", "jsonl", "parquet")
FORMATS = (*TABLE_FORMATS, *RDF_FORMATS, "graphml", "neo4j", "spacy")
COLUMNS = ("predicate", "subject", "object", "confidence", "iteration", "sources")
NEAR_MISS_COLUMNS = (*COLUMNS[:4], "reason", "detail")
ID_COLUMNS = ("subject_id", "object_id")
EVIDENCE_COLUMNS = ("pattern", "quotation", "title", "url")
DEFAULT_BASE = "http://example.org/macroreader/"
QUERY_SECONDS = 30


def export(
    beliefs: Beliefs,
    out: Path | None,
    format: str | None = None,
    *,
    confidence: bool = False,
    provenance: bool = False,
    quoted: bool = False,
    base: str = DEFAULT_BASE,
) -> bytes:
    """The file's content, which is also written to `out` if that is given. `quoted` adds evidence."""
    view = beliefs.view
    format = (format or (out.suffix[1:] if out else "tsv")).lower()
    if format == "neo4j" and (not out or out.is_file()):
        raise InputError("Neo4j's importer takes two files. Name a folder for them with --out.")
    if out and format != "neo4j":
        check_out(out, [view.folder])
    if format not in FORMATS:
        raise InputError(f"'{format}' is not a format. Give --format with one of: {', '.join(FORMATS)}.")
    if provenance and format not in (*RDF_FORMATS, "jsonl"):
        raise InputError(
            f"{format} has no room for provenance. Add --evidence for one quotation, "
            f"or use jsonl, {', '.join(RDF_FORMATS)}."
        )
    if quoted and format == "spacy":
        raise InputError("spacy has no room for evidence. Leave out --evidence, or use another format.")
    if (is_near := CANDIDATE in beliefs.standings) and (provenance or format not in TABLE_FORMATS):
        raise InputError("Near misses are no facts, so they go into tables only, and without --provenance.")
    columns = [
        *(NEAR_MISS_COLUMNS if is_near else COLUMNS),
        *(["standing"] if STATED in beliefs.standings else []),
        *(ID_COLUMNS if has_ids(view) else []),
        *(EVIDENCE_COLUMNS if quoted else []),
    ]
    if format in RDF_FORMATS:
        from reader.kb.rdf import graph_of, triples_of
        from reader.output.rdf import n_triples, serialise

        triples = triples_of(beliefs, confidence=confidence, provenance=provenance or quoted, base=base)
        content = n_triples(triples) if format == "nt" else serialise(graph_of(triples, base), format)
    elif format == "spacy":
        content = _json_lines(entity_ruler(view, beliefs.rows(), beliefs.iteration))
    else:
        rows = _with_best_evidence(beliefs) if quoted else beliefs.rows()
        rows = _with_ids(beliefs, rows) if has_ids(view) else rows
        if format == "graphml":
            content = graphml(*property_graph(beliefs, rows, columns))
        elif format == "neo4j" and out:
            for name, table in neo4j_files(*property_graph(beliefs, rows, columns)).items():
                write_out(out / name, table, [view.folder])
            return b""
        elif format == "parquet":
            buffer = io.BytesIO()
            belief_frame(rows, columns).write_parquet(buffer)
            content = buffer.getvalue()
        elif format == "jsonl":
            content = _json_lines(_with_evidence(beliefs, rows) if provenance else public(rows))
        else:
            flat = (row | {"sources": ",".join(row.get("sources", ()))} for row in rows)
            content = delimited(
                columns, ([row[name] for name in columns] for row in flat), spreadsheet=format == "csv"
            )
    if out:
        write_out(out, content)
    return content


def belief_frame(rows: Iterable[Row], columns: Sequence[str] = COLUMNS) -> "pl.DataFrame":
    import polars as pl

    from ontology.facts import BELIEFS

    schema = {name: BELIEFS.get(name, pl.String) for name in columns}
    return pl.DataFrame([[row[name] for name in columns] for row in rows], schema, orient="row")


def _json_lines(rows: Iterable[Row]) -> bytes:
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode()


def _with_ids(beliefs: Beliefs, rows: list[Row]) -> list[Row]:
    entities = Entities(beliefs.view, beliefs.iteration)
    return [
        row
        | {
            column: own.id if own else ""
            for column, own in zip(ID_COLUMNS, entities.arguments(row["keys"]), strict=True)
        }
        for row in rows
    ]


def _with_best_evidence(beliefs: Beliefs) -> list[Row]:
    """One passage for each fact, and for a category one that says what the name is."""
    view, rows = beliefs.view, beliefs.rows()
    if CANDIDATE in beliefs.standings:
        best = {
            fact: tuple(
                max(quoting, key=lambda own: own["source"] == "syphon")[name] for name in EVIDENCE_COLUMNS
            )
            for fact, cited in cited_for(view, (row["keys"] for row in rows)).items()
            if (quoting := [own for own in cited if own["quotation"]])
        }
    else:
        best = best_quotations(view, beliefs.iteration)
    rows = [
        row | dict(zip(EVIDENCE_COLUMNS, best.get(row["keys"], repeat("")), strict=False)) for row in rows
    ]
    return shareable(view, rows)


def _with_evidence(beliefs: Beliefs, rows: list[Row]) -> Iterator[Row]:
    for row in rows:
        found = shareable(beliefs.view, evidence(beliefs.view, row.pop("keys"), beliefs.iteration))
        for premise in (premise for each in found for premise in each["premises"] if "standing" not in row):
            del premise["standing"]
        yield row | {"evidence": [each | {"premises": public(each["premises"])} for each in found]}
