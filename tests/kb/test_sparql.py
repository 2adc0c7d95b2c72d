import socket
import time

import pyoxigraph
import pytest

from ontology.errors import InputError
from reader.kb.export import DEFAULT_BASE
from reader.kb.rdf import prefixes
from tests.loop.helpers import CASES

QUERIES = [
    *(
        path.read_text().replace("river", "city").replace("Vienna", "Lima")
        for path in sorted(CASES.glob("sparql/*"))
    ),
    "SELECT ?t { ?d <http://purl.org/dc/terms/title> ?t }",
    "BASE <http://www.w3.org/ns/> SELECT ?t { ?d <prov#value> ?t }",
    "PREFIX r: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> SELECT ?x { ?s r:subject ?x }",
    "PREFIX : <urn:macroreader:> SELECT ?t {?d :pattern ?t}",
]
CROSS = "?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l . ?m ?n ?o"


@pytest.mark.parametrize("query", QUERIES)
def test_the_answer_is_that_of_a_store_with_the_whole_export(kb, tmp_path, query):
    kb.export(tmp_path / "all.ttl", provenance=True)
    store = pyoxigraph.Store()
    store.load(path=tmp_path / "all.ttl")
    expected = [
        [term and term.value for term in row] for row in store.query(query, prefixes=prefixes(DEFAULT_BASE))
    ]
    assert expected and sorted(map(str, map(list, kb.query(query).rows()))) == sorted(map(str, expected))


def test_a_base_that_urllib_refuses_is_no_obstacle(kb):
    assert kb.query("BASE <http://a\u2100b/> ASK { <x> ?p ?o }") is False


def test_a_query_that_runs_away_is_stopped(cli, run):
    start = time.monotonic()
    message = cli("query", run, f"SELECT (COUNT(*) AS ?z) {{ {CROSS} }}", "--time-limit", 1.5, status=2)
    assert "limit of 1.5 seconds" in message and time.monotonic() - start < 10


def test_a_query_s_memory_is_bounded(kb):
    doubling = "".join(f"BIND(CONCAT(?v{n}, ?v{n}, ?v{n}, ?v{n}) AS ?v{n + 1}) " for n in range(20))
    with pytest.raises(InputError, match="limit of 2 GB"):
        kb.query(f'SELECT (STRLEN(?v20) AS ?n) {{ BIND("text" AS ?v0) {doubling} }}')


def test_a_query_reaches_no_other_service(kb):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        with pytest.raises(InputError, match="SERVICE"):
            kb.query(f"SELECT * {{ SERVICE <http://127.0.0.1:{server.getsockname()[1]}/> {{ ?s ?p ?o }} }}")
        with pytest.raises(BlockingIOError):
            server.accept()
