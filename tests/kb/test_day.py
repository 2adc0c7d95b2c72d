"""A user's whole day on the demo's web, at the command line and from Python."""

import csv
import json
import re
import shutil
from pathlib import Path

import pyoxigraph
import pytest

from reader.demo.web import write_demo


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_demo(Path())


def test_at_the_command_line(cli, desk):
    def beliefs():
        rows = csv.DictReader(cli("export", "run").splitlines(), delimiter="\t")
        return {(row["predicate"], row["subject"], row["object"]): row for row in rows}

    def run(iterations):
        cli("run", "mine.yaml", "--index", "index", "--iterations", iterations, "--out", "run")

    # Write seeds and check them.
    cli("init", "geography", "--out", "starter.yaml")
    assert "is valid" in cli("check", "starter.yaml")
    cli("index", desk.corpus, "--out", "index")
    seeds = desk.ontology.read_text("utf-8")
    Path("mine.yaml").write_text(seeds.replace("[Mozart,", "[Motzart,"), "utf-8")
    assert "Mozart" in cli("check", "mine.yaml", "--index", "index").partition("Warnings")[2]
    Path("mine.yaml").write_text(seeds, "utf-8")

    # Run, look and ask why.
    run(3)
    learned = beliefs()
    assert f"{len(learned):,} beliefs after iteration 3" in cli("show", "run")
    relation = next(
        fact
        for fact in learned
        if fact[0] == "city_in_country" and learned["city", fact[1], ""]["iteration"] != "0"
    )
    city = relation[1]
    assert relation[2] in cli("show", "run", "--entity", city.upper())
    quotations = [
        row["quotation"] for row in json.loads(cli("why", "run", "city", city, "--json"))["evidence"]
    ]
    assert any(city in quotation for quotation in quotations if quotation)
    assert "does not occur in the corpus" in cli("why", "run", "city", "Xanadu")
    assert "city excludes river" in cli("why", "run", "river", "Paris")

    # Correct.
    cli("reject", "run", "city", city)
    assert relation not in beliefs()
    cli("undo", "run")
    assert beliefs() == learned
    Path("verdicts.csv").write_text(
        f"predicate,subject,verdict\ncity,{city},reject\ncity,Xanadu,accept\n", "utf-8"
    )
    cli("reject", "run", "--file", "verdicts.csv")

    # Add a seed, and run on.
    Path("mine.yaml").write_text(seeds.replace("[Mozart,", "[Mozart, Hildegard,", 1), "utf-8")
    run(5)
    final = beliefs()
    assert ("city", city, "") not in final and relation not in final
    assert final["city", "Xanadu", ""]["sources"] == "user" and ("composer", "Hildegard", "") in final
    changes = json.loads(cli("diff", "run", "--from", 3, "--json"))
    assert {
        (row["predicate"], row["subject"], row["object"]) for row in changes
    } == final.keys() ^ learned.keys()

    # Take it away; the index is no longer needed.
    shutil.rmtree("index")
    assert "the index is gone" in cli("why", "run", "city", "Gondor")
    cli("export", "run", "--format", "ttl", "--provenance", "--out", "kb.ttl")
    triples = pyoxigraph.Store()
    triples.load(path="kb.ttl")
    count = "SELECT (COUNT(*) AS ?n) WHERE { ?x a <http://example.org/macroreader/ontology/city> }"
    cities = sum(fact[0] == "city" for fact in final)
    assert int(next(triples.query(count))["n"].value) == cities
    assert json.loads(cli("query", "run", count, "--json")) == [{"n": cities}]
    cli("report", "run")
    assert "<mark>" in Path("run/report.html").read_text("utf-8")


def test_the_examples_of_the_python_page_run(desk):
    page = (Path(__file__).parents[2] / "docs" / "python.md").read_text("utf-8")
    names = {}
    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(example, names)
    assert not any(names[table].is_empty() for table in ("cities", "instances", "similar"))
    assert Path("beliefs.parquet").exists()
