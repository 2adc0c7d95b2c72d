"""What release 0.1.0 (commit 3d1bfb3) wrote and documented keeps working.

`0.1.0/stored.tar.xz` was written by that release from part of the demo's web, and is never written again. It
holds an index without its corpus, a corrected run of each preset, and their exports.
"""

import json
import sqlite3
from pathlib import Path

import pytest

import macroreader
from ontology.facts import Fact
from reader.demo.web import write_demo
from reader.kb.migrations import format_1_identity
from reader.kb.store import Store
from tests.docs.examples import follow
from tests.loop.helpers import believed, learned

RELEASE = Path(__file__).with_name("0.1.0")
RUNS = [("run", "default", 3), ("paper", "paper", 2)]


def assert_exports_as_released(name, iterations):
    kb = macroreader.KnowledgeBase(name)
    for iteration in iterations:
        for suffix in ("tsv", "jsonl"):
            kb.export(f"now.{suffix}", iteration=iteration, provenance=suffix == "jsonl")
            released = Path("exports", f"{name}{'' if iteration is None else f'-{iteration}'}.{suffix}")
            assert Path(f"now.{suffix}").read_bytes() == released.read_bytes()


@pytest.mark.parametrize(("name", "preset", "last"), RUNS)
def test_a_run_gives_the_same_exports_patterns_and_corrections(stored, name, preset, last):
    assert_exports_as_released(name, [None, *range(last + 1)])
    kb = macroreader.KnowledgeBase(name)
    for table, rows in (("patterns", kb.patterns()), ("corrections", kb.corrections())):
        released = json.loads(Path("exports", f"{name}-{table}.json").read_text("utf-8"))
        assert {tuple(row[column] for column in rows.columns) for row in released} == set(rows.rows())


@pytest.mark.parametrize(("name", "preset", "last"), RUNS)
def test_a_run_continues_on_its_index_and_keeps_its_verdicts(stored, name, preset, last):
    kb = macroreader.KnowledgeBase(name)
    rejected = kb.corrections().filter(kind="pattern", verdict="rejected").select("predicate", "subject")
    before = learned(kb)
    macroreader.run("ontology.yaml", "index", name, iterations=last + 2, preset=preset)
    assert_exports_as_released(name, range(last + 1))
    assert len(learned(kb).keys() & before.keys()) > 0.9 * len(before)
    assert Fact("country", "Norway") not in believed(kb)
    cited = {(fact.predicate, row["pattern"]) for fact in learned(kb) for row in kb.why(*fact)["evidence"]}
    in_use = set(kb.patterns().select("predicate", "pattern").rows())
    assert rejected.height and in_use.union(cited if preset == "default" else ()).isdisjoint(rejected.rows())
    if preset == "default":
        assert believed(kb)[Fact("bird", "phoenix")]["sources"] == ["user"]
        assert [alias["alias"] for alias in kb.entity("Lisbon")["aliases"]] == ["Lisboa"]
        assert not kb.entity("Vienna")["aliases"]


@pytest.mark.parametrize(("name", "preset", "last"), RUNS)
def test_old_patterns_get_the_identities_that_their_sources_give(stored, name, preset, last):
    macroreader.run("ontology.yaml", "index", "new", iterations=last, preset=preset)
    old, new = (Store.open(run).current_patterns() for run in (name, "new"))
    for source in set(old["source"]) - {"spelling"}:
        features = old.filter(source=source)["feature"]
        assert features.is_in(new.filter(source=source)["feature"].implode()).mean() > 0.5


def test_a_migrated_run_has_the_tables_of_a_new_one(stored):
    def layout(store):
        sql = """SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c
            UNION SELECT t.name, c.name FROM sqlite_master t, pragma_index_info(t.name) c"""
        return store.execute(sql)

    assert layout(Store.open("run")) == layout(Store.create("new"))


def test_a_run_that_cannot_be_written_to_opens_unchanged(stored, monkeypatch):
    def read_only(path, connect=sqlite3.connect, **options):
        return connect(path if path == ":memory:" else f"file:{path}?mode=ro", uri=True, **options)

    monkeypatch.setattr(sqlite3, "connect", read_only)
    before = Path("run/kb.sqlite").read_bytes()
    assert_exports_as_released("run", [None])
    with pytest.raises(OSError, match="permissions"):
        macroreader.KnowledgeBase("run").undo()
    assert Path("run/kb.sqlite").read_bytes() == before


def test_corrections_can_still_be_undone(stored):
    kb = macroreader.KnowledgeBase("run")
    for _ in range(4):
        kb.undo()
    assert believed(kb) == believed(kb, 3)


def test_the_index_serves_a_new_run(stored):
    kb = macroreader.run("ontology.yaml", "index", "new", iterations=2)
    assert any("Norway" in (row["quotation"] or "") for row in kb.why("country", "Norway")["evidence"])


@pytest.mark.parametrize("page", ["commands", "tutorial"])
def test_the_documented_commands_run(page):
    assert len(follow(RELEASE / f"{page}.md")) > 10


def test_the_documented_python_runs(capsys):
    macroreader.build_index([write_demo(Path()).corpus], "runs/index")
    for page in ("python", "index-format", "language"):
        follow(RELEASE / f"{page}.md")
    assert "Lisbon" in capsys.readouterr().out and Path("beliefs.parquet").exists()


def test_the_documented_import_paths_hold():
    from reader.syphon.populate import populate

    assert populate is macroreader.syphon


@pytest.mark.parametrize(
    ("source", "description", "identity"),
    [
        ("seal", "…, _, … in page_1", "…, _, …\tpage=page_1"),
        ("seal", '<td>_ for "Town" anywhere in u', "<td>_\theader=Town\tscope=page\tpage=u"),
        (
            "seal",
            '<td>_2 … <td>_1 under "Towns with ports" in list_2990',
            "<td>_2\tform_second=<td>_1\theading=Towns with ports\tpage=list_1990",
        ),
        ("seal", "<th>capital</th><td>_1 in a page about _2", "[_2] </th><td>_1\theader=capital"),
        ("syphon", "_2 is a _1 club", "_2 is _1\tlabel=club"),
        ("spelling", "_1 begins with _2", "_1 _2\toverlap=start"),
        ("mine", "_ is a city", "_ is a city"),
    ],
)
def test_an_old_description_gives_an_identity(source, description, identity):
    assert format_1_identity(source, description) == identity


def test_a_run_gets_a_micro_reader_from_its_index(stored):
    Path("index").rename("run/index")
    (annotation,) = macroreader.KnowledgeBase("run").annotate("They moved to Paris.")
    assert [(own["category"], own["name"]) for own in annotation["entities"]] == [("city", "Paris")]
