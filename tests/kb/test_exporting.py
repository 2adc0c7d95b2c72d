import csv
import json

import polars as pl
import pyoxigraph
import pytest
from rdflib import OWL, PROV, RDF, RDFS, SKOS, Graph, Literal, URIRef

from reader.kb.export import DEFAULT_BASE, FORMATS
from reader.kb.store import Store
from reader.output.paths import without_folders
from reader.output.tables import guarded, unguarded
from tests.kb.sample import ODD_NAMES, ONTOLOGY, make_record

CITY = URIRef(f"{DEFAULT_BASE}ontology/city")


def test_tsv_follows_the_contract(cli, run, tmp_path):
    cli("reject", run, "city", "Troy")
    cli("export", run, "--format", "tsv", "--out", tmp_path / "beliefs.tsv")
    with open(tmp_path / "beliefs.tsv", encoding="utf-8", newline="") as lines:
        header, *rows = csv.reader(lines, delimiter="\t")
    assert header == ["predicate", "subject", "object", "confidence", "iteration", "sources"]
    assert len(rows) == make_record(2).beliefs.height - 2
    assert ["pet", "dogs", "", "1.0", "0", "seed"] in rows
    assert ["capital_of", "Lima", "Peru", "0.97", "2", "cbl,seal"] in rows
    assert set(ODD_NAMES) <= {row[1] for row in rows}


def test_the_tables_agree_and_the_filters_apply(kb, tmp_path):
    expected = kb.beliefs(iteration=1, min_confidence=0.98)
    assert set(expected.filter(iteration=1)["subject"]) == {"Lima"}
    for suffix, read in (("jsonl", pl.read_ndjson), ("parquet", pl.read_parquet)):
        kb.export(tmp_path / f"beliefs.{suffix}", iteration=1, min_confidence=0.98)
        assert read(tmp_path / f"beliefs.{suffix}").equals(expected)


@pytest.mark.parametrize("cell", ["=1+1", "+SUM(A1)", "-2+3", "@A1", "\t=1", "'=1"])
def test_a_spreadsheet_is_given_no_formula(cell):
    assert guarded(cell) == f"'{cell}" and unguarded(guarded(cell)) == cell


def test_csv_is_guarded_and_opens_as_utf8(kb, tmp_path):
    kb.export(tmp_path / "beliefs.csv")
    text = (tmp_path / "beliefs.csv").read_text("utf-8")
    assert text.startswith("\ufeffpredicate,") and '"\'=1+1 ""Quay"""' in text and "Ёлки 東京" in text


@pytest.mark.parametrize("format", ["ttl", "nt", "jsonld"])
@pytest.mark.parametrize("provenance", [False, True])
def test_a_second_library_reads_the_same_triples(kb, tmp_path, format, provenance):
    def term(node):
        if isinstance(node, URIRef):
            return pyoxigraph.NamedNode(node)
        return pyoxigraph.Literal(str(node), datatype=node.datatype and pyoxigraph.NamedNode(node.datatype))

    kb.export(tmp_path / f"kb.{format}", provenance=provenance)
    parsed = {tuple(quad.triple) for quad in pyoxigraph.parse(path=tmp_path / f"kb.{format}")}
    assert parsed == {tuple(map(term, triple)) for triple in kb.graph(provenance=provenance)}
    assert set(ODD_NAMES) <= {value.value for _, link, value in parsed if link.value == str(RDFS.label)}


def test_rdf_has_types_labels_aliases_and_the_ontology(kb):
    graph = kb.graph()
    lima = graph.value(None, RDFS.label, Literal("Lima"))
    assert (lima, RDF.type, CITY) in graph and (lima, SKOS.altLabel, Literal("City of Kings")) in graph
    assert (CITY, RDF.type, OWL.Class) in graph and graph.value(CITY, RDFS.subClassOf).endswith("/place")
    assert (None, RDF.type, RDF.Statement) not in graph


def test_a_name_in_two_exclusive_categories_is_two_entities(kb):
    graph = kb.graph()
    monacos = list(graph.subjects(RDFS.label, Literal("Monaco")))
    types = sorted(sorted(each.rpartition("/")[2] for each in graph.objects(it, RDF.type)) for it in monacos)
    assert types == [["city", "place"], ["country", "place"]]
    assert len(list(graph.subjects(RDFS.label, Literal("Singapore")))) == 1


def test_rdf_keeps_the_ontologys_own_iris(kb, run):
    store = Store.open(run)
    own = ONTOLOGY.replace("city: {", "city: {iri: 'https://example.org/Town', ")
    store.set_meta("ontology", own + "iris: {Paris: 'https://example.org/Q90'}\n")
    store.record(make_record(3))
    assert (URIRef("https://example.org/Q90"), RDF.type, URIRef("https://example.org/Town")) in kb.graph()


def test_provenance_leads_from_a_belief_to_its_page_and_its_premises(kb):
    graph = kb.graph(provenance=True)
    assert (None, PROV.wasQuotedFrom, URIRef("https://example.org/S%C3%A3o%20Paulo")) in graph
    premises = kb.query("""SELECT ?link WHERE {
        ?belief rdf:subject entity:Peru ; rdf:predicate :borders ;
            prov:wasDerivedFrom/rdf:predicate ?link }""")
    assert premises.rows() == [(f"{DEFAULT_BASE}ontology/city_in",)]


def test_query_answers_each_form_of_sparql(kb, cli, run):
    select = """SELECT ?city (COUNT(*) AS ?n) WHERE { ?x :capital_of ?y ; rdfs:label ?city }
        GROUP BY ?city ORDER BY ?city"""
    assert json.loads(cli("query", run, select, "--json")) == [
        {"city": "Lima", "n": 1},
        {"city": "Paris", "n": 1},
    ]
    assert kb.query("ASK { entity:Atlantis a :city }") is False
    assert kb.query("ASK { entity:Atlantis a :city }", iteration=1) is True
    sure = kb.query("SELECT ?c WHERE { [] rdf:subject entity:Lima ; rdf:object :city ; mr:confidence ?c }")
    assert sure.rows() == [(0.97,)]
    assert len(Graph().parse(data=cli("query", run, "CONSTRUCT WHERE { ?x :borders ?y }"))) == 2


def test_jsonl_can_carry_the_evidence(cli, run):
    rows = map(json.loads, cli("export", run, "--format", "jsonl", "--provenance").splitlines())
    lima = next(row for row in rows if (row["predicate"], row["subject"]) == ("city", "Lima"))
    assert lima["evidence"][0]["url"] == "https://example.org/Lima"


def test_spacy_annotates_a_document_with_the_learned_names(kb, tmp_path):
    nlp = pytest.importorskip("spacy").blank("en")
    kb.export(tmp_path / "names.jsonl", "spacy")
    nlp.add_pipe("entity_ruler").from_disk(tmp_path / "names.jsonl")
    found = [
        (span.text, span.label_, span.id_)
        for span in nlp("Guinea pigs left Turkey for the City of Kings.").ents
    ]
    assert found == [
        ("Guinea pigs", "PET", "guinea pigs"),
        ("Turkey", "COUNTRY", "Turkey"),
        ("City of Kings", "CITY", "Lima"),
    ]


@pytest.mark.parametrize("format", FORMATS)
def test_an_empty_selection_is_a_valid_file_and_says_why(cli, run, tmp_path, format):
    cli(
        "export",
        run,
        "--format",
        format,
        "--out",
        tmp_path / "out",
        "--predicate",
        "borders",
        "--iteration",
        0,
    )
    assert (tmp_path / "out").exists() and "No belief passes" in cli.errors


@pytest.mark.parametrize("command", [("export", "--format", "tsv"), ("report",)])
@pytest.mark.parametrize("out", ["kb.sqlite", "index/manifest.json", ".", "link.tsv"])
def test_out_never_overwrites_the_run(cli, run, command, out):
    before = (run / "kb.sqlite").read_bytes()
    (run / "link.tsv").symlink_to(run / "kb.sqlite")
    cli(command[0], run, *command[1:], "--out", run / out, status=2)
    assert (run / "kb.sqlite").read_bytes() == before and not (run / "index").exists()


def test_a_path_is_cut_to_its_corpus_and_an_address_is_left_alone(tmp_path):
    cut = without_folders([f"{tmp_path}/site", "/gone/data/*.jsonl"])
    assert cut(f"<li>_ in {tmp_path}/site/a/b.html") == "<li>_ in site/a/b.html"
    assert cut("/gone/data/1.jsonl#line=2") == "data/1.jsonl#line=2"
    assert cut(f"file://{tmp_path}/other/c.txt") == "c.txt"
    for kept in "https://example.org/a/b", "/wiki/Paris", "<td>_</td>", None:
        assert cut(kept) == kept
