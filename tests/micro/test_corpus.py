import json
import os
import subprocess
import sys

import pytest

import macroreader
from reader.index.workers import start_workers
from tests.micro.helpers import entities

TEXT = "They moved\xa0to Vienna.\n\n  Lisbon is the capital of Portugal. "


def lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def test_every_document_has_a_line_in_the_order_given(kb, tmp_path):
    german = "Der Hund ist nicht in dem Haus und die Katze ist auch nicht da, aber wir sind in Paris. " * 2
    records = [{"url": "same", "text": TEXT}] * 2 + [
        {"url": "empty", "text": ""},
        {"url": "de", "text": german},
    ]
    (tmp_path / "z.jsonl").write_text("\n".join([*map(json.dumps, records), "{broken"]))
    (tmp_path / "a.html").write_text(
        "<title>Trip</title><p>They moved to <b>Paris</b>.</p><script>Rome</script>"
    )
    out = tmp_path / "out.jsonl"
    summary = macroreader.annotate(kb.folder, [tmp_path / "z.jsonl", tmp_path / "a.html"], out)
    first, copy, empty, foreign, page = lines(out)
    assert list(first) == ["url", "text", "entities", "relations"]
    assert first == copy == {"url": "same", **kb.annotate(TEXT)[0]} and first["text"] == TEXT
    assert list(first["entities"][0]) == ["start", "end", "category", "name", "confidence"]
    assert list(first["relations"][0]) == ["predicate", "subject", "object", "confidence"]
    assert empty["entities"] == empty["relations"] == foreign["entities"] == []
    assert page["url"] == "a.html"
    assert page["text"] == "They moved to Paris." and entities(page) == [("Paris", "city", "Paris")]
    assert (summary.documents, summary.unread, summary.skipped) == (
        5,
        {"not English": 1},
        {"broken record": 1},
    )


def test_workers_change_nothing(kb, demo, tmp_path, monkeypatch):
    monkeypatch.setattr("reader.annotation.batches.BATCH_CHARACTERS", 150_000)
    stages = []
    macroreader.annotate(kb.folder, demo.files.corpus, tmp_path / "one.jsonl")
    macroreader.annotate(
        kb.folder,
        demo.files.corpus,
        tmp_path / "two.jsonl",
        workers=2,
        progress=lambda *told: stages.append(told),
    )
    assert (tmp_path / "one.jsonl").read_bytes() == (tmp_path / "two.jsonl").read_bytes()
    assert stages[-1] == ("Annotating", 100, 100)


def test_a_stream_survives_a_worker_that_dies_and_reads_only_a_little_ahead(tmp_path):
    def task(marker, number):
        if number == 5 and not marker.exists():
            marker.touch()
            os._exit(1)
        return number

    read = []
    with start_workers(2, None, None) as workers:
        for expected, number in enumerate(
            workers.stream(task, tmp_path / "died", (read.append(n) or n for n in range(20)))
        ):
            assert number == expected and len(read) <= number + 4
    assert len(read) == 20 and (tmp_path / "died").exists()


def test_a_failure_leaves_the_inputs_and_the_earlier_output(kb, tmp_path):
    corpus, out = tmp_path / "corpus.jsonl", tmp_path / "out.jsonl"
    corpus.write_text('{"words": "Paris"}')
    out.write_text("earlier")
    for target, message in ((corpus, "overwrite an input"), (out, "name it with --text-field")):
        with pytest.raises(macroreader.InputError, match=message):
            macroreader.annotate(kb.folder, [corpus], target)
    assert (corpus.read_text(), out.read_text()) == ('{"words": "Paris"}', "earlier")
    assert len(list(tmp_path.iterdir())) == 2


def test_spacy_finds_the_component_and_gets_its_entities(kb, tmp_path):
    pytest.importorskip("spacy")
    script = f"""
import spacy
nlp = spacy.blank("en")
patterns = [{{"label": "DAY", "pattern": "Monday"}}, {{"label": "X", "pattern": "Lisbon"}}]
nlp.add_pipe("entity_ruler").add_patterns(patterns)
nlp.add_pipe("macroreader", config={{"run": {str(kb.folder)!r}}})
nlp.to_disk("saved")
doc, empty = spacy.load("saved").pipe(["On Monday we learned that Lisbon is the capital of Portugal.", ""])
assert {{e.text: e.label_ for e in doc.ents}} == {{"Monday": "DAY", "Lisbon": "city", "Portugal": "country"}}
assert doc.ents[1].kb_id_ == "Lisbon" and doc.ents[1]._.confidence > 0.5 and not empty.ents
assert ("capital_of", 1, 2) in [tuple(own.values())[:3] for own in doc._.relations]
"""
    result = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
