"""Answers one query in a process of its own, since nothing else can stop one that runs away.

Standard input holds a line of JSON with the request, and then the graph as N-Triples.
"""

import json
import os
import sys
from collections.abc import Callable
from itertools import islice
from math import ceil
from textwrap import shorten
from typing import Any

import pyoxigraph as ox

MOST_ROWS, MOST_BYTES = 1_000_000, 2 * 2**30
_BYTES_PER_TRIPLE = 1000
_READERS: dict[str, Callable[[str], Any]] = {
    "integer": int,
    "boolean": "true".__eq__,
    **dict.fromkeys(("decimal", "double", "float"), float),
}


def reply(store: ox.Store, request: dict[str, Any]) -> dict[str, Any]:
    result = store.query(request["query"], prefixes=request["prefixes"])
    if isinstance(result, ox.QueryBoolean):
        return {"truth": bool(result)}
    rows: list[Any] = list(islice(result, MOST_ROWS + 1))
    if len(rows) > MOST_ROWS:
        return {"error": f"The answer has over {MOST_ROWS:,} rows. Add a LIMIT, or use `macroreader export`."}
    if isinstance(result, ox.QueryTriples):
        return {"triples": "".join(f"{triple} .\n" for triple in rows)}
    return {"columns": {name.value: [_plain(row[name]) for row in rows] for name in result.variables}}


def _plain(term: Any) -> Any:
    """A number or a truth value as such, and anything else as text."""
    if isinstance(term, ox.Literal):
        kind = term.datatype.value.removeprefix("http://www.w3.org/2001/XMLSchema#")
        try:
            return _READERS.get(kind, str)(term.value)
        except ValueError:
            return term.value
    return None if term is None else getattr(term, "value", str(term))


def _confine(triples: int, seconds: float) -> None:
    """With no file left to open, SERVICE cannot send the facts anywhere."""
    if os.name == "posix":
        import resource  # not on Windows

        limits = {
            resource.RLIMIT_DATA: MOST_BYTES + _BYTES_PER_TRIPLE * triples,
            resource.RLIMIT_CPU: ceil(seconds) + 1,  # should the parent be killed
            resource.RLIMIT_CORE: 0,
            resource.RLIMIT_NOFILE: 0,
        }
        for kind, most in limits.items():
            hard = resource.getrlimit(kind)[1]
            resource.setrlimit(kind, (most if hard == resource.RLIM_INFINITY else min(most, hard), hard))


def main() -> None:
    request, store = json.loads(sys.stdin.buffer.readline()), ox.Store()
    store.load(sys.stdin.buffer, ox.RdfFormat.N_TRIPLES, lenient=True)
    _confine(len(store), request["seconds"])
    try:
        found = reply(store, request)
    except SyntaxError as error:
        found = {
            "error": f"This is not a SPARQL query ({shorten(str(error), 80)}). Declare a prefix of your own "
            "with PREFIX. An example: SELECT ?name WHERE { ?x a :city ; rdfs:label ?name }"
        }
    except (OSError, RuntimeError) as error:
        found = {"error": f"The query failed: {error}. It can use the run's facts, and no other SERVICE."}
    sys.stdout.write(json.dumps(found))


if __name__ == "__main__":
    main()
