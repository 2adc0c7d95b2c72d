"""The user's spellings, aliases and ids, from the ontology to each export."""

import csv
import json

import networkx as nx
import polars as pl
import pytest

import macroreader
from reader.kb.export import FORMATS
from tests.loop.helpers import CASES, indexed

TYPED = CASES / "seeds-as-typed"
FIRMS = """
aliases: {Detroit: [Motor City]}
categories:
  company:
    seeds_from: ids.csv
  city:
    seeds: [Detroit, Côte d'Or, "<A&B>"]
  disease: {nouns: any, seeds: ["Alzheimer's disease", hepatitis B]}
  country: {seeds: ["Côte d'Ivoire"]}
  carrier: {seeds: [AT&T]}
relations:
  based_in: {domain: company, range: city, seeds: [[GM, Motor City]]}
  founded: {domain: company, range: date, seeds: [[Boeing, 15 July 1916]]}
"""


@pytest.fixture(scope="module")
def firms(tmp_path_factory):
    folder = tmp_path_factory.mktemp("firms")
    (folder / "ids.csv").write_bytes((TYPED / "ids.csv").read_bytes())
    (folder / "o.yaml").write_text(FIRMS, "utf-8")
    index = indexed(folder, "GM is based in Detroit.")
    return macroreader.run(folder / "o.yaml", index, folder / "run", iterations=0)


def test_seeds_are_found_and_exported_as_typed(cli, tmp_path):
    cli(
        "run", TYPED / "o.yaml", "--corpus", TYPED / "pages.jsonl", "--iterations", 1, "--out", tmp_path / "r"
    )
    kb = macroreader.KnowledgeBase(tmp_path / "r")
    assert set(kb.beliefs("software")["subject"]) == {"confy", "hugs", "units", "cups", "cup"}
    report = cli("check", TYPED / "o.yaml", "--index", tmp_path / "r/index")
    assert "'Boeing' is not in the corpus" in report
    assert [name for name in ("War of 1812", "confy", "hugs", "Apple Pie") if f"'{name}'" in report] == []


def test_an_alias_names_its_seed(firms):
    assert firms.beliefs("based_in").select("subject", "object").rows() == [("General Motors", "Detroit")]
    assert firms.why("company", "GM")["believed"]


@pytest.mark.parametrize("format", FORMATS)
def test_ids_reach_every_export(firms, tmp_path, format):
    out = tmp_path / "out"
    firms.export(out, format)
    if format == "parquet":
        assert "ORG-19" in pl.read_parquet(out)["subject_id"]
    else:
        assert b"ORG-19" in (out / "nodes.csv" if out.is_dir() else out).read_bytes()


def test_two_senses_keep_their_own_iris(tmp_path):
    index = indexed(tmp_path, "Georgia is far away.")
    kb = macroreader.run(CASES / "rdf-two-senses-iris/iris.ttl", index, tmp_path / "run", iterations=0)
    kb.export(tmp_path / "out.nt")
    triples = (tmp_path / "out.nt").read_text().replace("http://x.example/", "")
    for thing, kind in [("Q230", "Country"), ("Q1428", "State"), ("Q142", "Country")]:
        assert f"<{thing}> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <{kind}>" in triples


def test_graphml_has_a_node_for_each_thing_and_an_edge_for_each_fact(firms, tmp_path):
    firms.export(tmp_path / "out.graphml")
    graph = nx.read_graphml(tmp_path / "out.graphml")
    names = nx.get_node_attributes(graph, "label")
    edges = {(start, own["predicate"], names[end]) for start, end, own in graph.edges(data=True)}
    assert edges == {("ORG-19", "based_in", "Detroit"), ("ORG-17", "founded", "1916-07-15")}
    assert "<A&B>" in names.values()
    assert (graph.nodes["ORG-19"]["aliases"], graph.nodes["ORG-19"]["categories"]) == ("GM", "company")


def test_neo4j_relationships_join_its_nodes(firms, tmp_path):
    firms.export(tmp_path / "graph", "neo4j", evidence=True)
    nodes, edges = (
        list(csv.DictReader((tmp_path / "graph" / name).read_text("utf-8").splitlines()))
        for name in ("nodes.csv", "relationships.csv")
    )
    labels = {node["id:ID"]: node[":LABEL"] for node in nodes}
    assert len(labels) == len(nodes)
    ends = {(labels[edge[":START_ID"]], edge[":TYPE"], labels[edge[":END_ID"]]) for edge in edges}
    assert ends == {("company", "based_in", "city"), ("company", "founded", "date")}
    assert {float(edge["confidence:double"]) for edge in edges} == {1}


def test_spacy_finds_names_with_curly_apostrophes_and_before_full_stops(firms, tmp_path):
    nlp = pytest.importorskip("spacy").blank("en")
    firms.export(tmp_path / "names.jsonl", "spacy")
    nlp.add_pipe("entity_ruler").add_patterns(list(map(json.loads, (tmp_path / "names.jsonl").open())))
    lines = (CASES / "spacy-ruler/sentences.txt").read_text("utf-8").splitlines()
    found = [[span.id_ for span in nlp(line).ents] for line in lines]
    assert found == [["Alzheimer's disease"], ["Côte d'Ivoire"], ["hepatitis B"], ["AT&T"]]


def test_ten_thousand_seeds_give_a_summary(cli, tmp_path):
    (tmp_path / "ids.csv").write_text("name\n" + "".join(f"Firm {n}x\n" for n in range(10_000)))
    (tmp_path / "o.yaml").write_text("categories: {company: {seeds_from: ids.csv}}")
    indexed(tmp_path, "Boeing is a company.")
    assert len(cli("check", tmp_path / "o.yaml", "--index", tmp_path / "index")) < 3000
