"""Parsing RDF files and their imports without leaving their folder."""

import json
import logging
import re
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from rdflib import OWL, RDF, RDFS, SKOS, Graph

from ontology.errors import InputError
from ontology.files import RDF_SUFFIXES, read_bytes, read_text, suffix_of
from ontology.mistakes import some
from ontology.obo_format import obo_graph

# rdflib logs a traceback for each ill-typed literal, and we use none of those.
logging.getLogger("rdflib").addHandler(logging.NullHandler())

_XML_START = re.compile(r"\s*<([?!]|[\w:.-]+\s)")
_OWL_XML = re.compile(r"\s*(<\?.*?\?>\s*)?(<!--.*?-->\s*|<!DOCTYPE.*?\]>\s*)*+<Ontology\s", re.DOTALL)
_DEFAULT_NAMESPACE = re.compile(r"""\sxmlns\s*=\s*["'](\w+:[^"'&]+)["']""")
_LONGEST_PROBLEM = 300  # characters; a parser's message may quote much of the file


class Imports(NamedTuple):
    files: list[Path]
    """The imports and JSON-LD contexts that were read."""
    warnings: list[str]
    """Of the imports that were not found."""


def read_graph(path: Path) -> tuple[Graph, Imports]:
    """The file's triples with those of the imports that lie beside it."""
    contexts: list[Path] = []
    graph = _parse(path, contexts)
    queue, missing = [path], set()
    for file in queue:
        if file != path:
            graph += _parse(file, contexts)
        for iri in sorted(map(str, graph.objects(None, OWL.imports))):
            if (found := _beside(path, iri)) is None:
                missing.add(iri)
            elif found not in queue:
                queue.append(found)
    missing -= set(map(str, graph.subjects(RDF.type, OWL.Ontology)))
    warning = f"Imports are not fetched, and these are not beside the file: {some(sorted(missing))}."
    warnings = [f"{warning} Save them in its folder if you need their classes."] if missing else []
    return graph, Imports(list(dict.fromkeys((*queue[1:], *contexts))), warnings)


def _beside(path: Path, iri: str) -> Path | None:
    """The RDF file in the same folder that is named like the IRI's last part, whatever its suffix."""
    wanted = unquote(iri.rstrip("/#").rsplit("/", 1)[-1]).lower()
    files = sorted(
        file for file in path.parent.iterdir() if suffix_of(file) in RDF_SUFFIXES and file.is_file()
    )
    exact = (file for file in files if file.name.lower().removesuffix(".gz") == wanted)
    alike = (file for file in files if _stem(file.name) == _stem(wanted))
    return next(exact, None) or next(alike, None)


def _stem(name: str) -> str:
    name, suffix = name.lower().removesuffix(".gz"), suffix_of(Path(name))
    return name.removesuffix(suffix) if suffix in RDF_SUFFIXES else name


def _parse(path: Path, contexts: list[Path]) -> Graph:
    """The JSON-LD contexts that it reads are added to `contexts`."""
    text = read_text(path)
    if suffix_of(path) == ".obo":
        return obo_graph(text)
    if _OWL_XML.match(text) or re.match(r"\s*(Prefix|Ontology)[(:]", text):
        raise InputError(f"{path} is in an OWL syntax that is not RDF. Save it as RDF/XML or Turtle.")
    base = f"file:///{quote(path.name)}"  # the folder stays out of IRIs, which are exported
    data: str | bytes = text
    if suffix_of(path) in (".jsonld", ".json"):
        syntax, data = "json-ld", json.dumps(_read_json_ld(path, contexts))
    elif _XML_START.match(text):
        syntax, data = "xml", read_bytes(path)  # XML declares its own encoding
        # Without xml:base, authors take rdf:ID to be in their default namespace.
        own = _DEFAULT_NAMESPACE.search(text)
        if own and own[1] not in map(str, (RDF, RDFS, OWL, SKOS)):
            base = own[1]
    else:
        syntax = "n3" if suffix_of(path) == ".n3" else "turtle"
    try:
        graph = Graph().parse(data=data, format=syntax, publicID=base)
    except Exception as error:  # rdflib's parsers raise errors of every kind
        problem = " ".join(str(error).split())[:_LONGEST_PROBLEM]
        raise InputError(
            f"{path} is not valid RDF ({syntax}): {problem}. Correct it or save it again."
        ) from error
    if syntax == "json-ld":  # it often keeps its triples in a named graph
        graph += [triple for triple, _ in graph.store.triples((None, None, None), None)]
    return graph


def _read_json_ld(path: Path, contexts: list[Path], open_files: tuple[Path, ...] = ()) -> Any:
    """The document with each context that it refers to copied in, so that rdflib fetches none."""

    def resolved(context: Any) -> Any:
        if isinstance(context, list):
            return [resolved(part) for part in context]
        if not isinstance(context, str):
            return context
        file = _beside(path, context)
        if file is None or file in (*open_files, path):
            raise InputError(
                f"{path} refers to the JSON-LD context {context}, and contexts are not fetched. "
                "Save it beside the file under its own name, ending in .jsonld, or paste it in."
            )
        contexts.append(file)
        document = _read_json_ld(file, contexts, (*open_files, path))
        return document.get("@context") if isinstance(document, dict) else None

    def inlined(node: dict[str, Any]) -> dict[str, Any]:
        if "@context" in node:
            node["@context"] = resolved(node["@context"])
        if "@import" in node:
            imported = resolved(node.pop("@import"))
            node = (imported if isinstance(imported, dict) else {}) | node
        return node

    try:
        return json.loads(read_text(path), object_hook=inlined)
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}. Correct it or save it again.") from error
