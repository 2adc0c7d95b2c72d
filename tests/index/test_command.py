import json

from tests.index.corpora import records, write_records
from tests.index.killing import start


def test_the_summary_counts_what_was_skipped(tmp_path):
    file = write_records(tmp_path / "a.jsonl", [*records(3), *records(1), "no record"])
    output, _ = start("index", file, "--out", tmp_path / "index").communicate()
    assert "3 documents" in output and "1  exact copy" in output and "1  broken record" in output
    output, _ = start("index", file, "--out", tmp_path / "index", "--json").communicate()
    assert json.loads(output)["skipped"] == {"exact copy": 1, "broken record": 1}


def test_a_mistake_exits_2_and_writes_nothing(tmp_path):
    process = start("index", tmp_path / "missing", "--out", tmp_path / "index")
    _, errors = process.communicate()
    assert process.returncode == 2 and "Nothing is at" in errors and "Traceback" not in errors
    assert not list(tmp_path.iterdir())
