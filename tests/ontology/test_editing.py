"""Adding predicates to a file's text."""

import random

import pytest

from ontology.load import load_ontology
from ontology.yaml_editing import Entry, with_entries, with_paths_moved
from ontology.yaml_format import from_yaml

FILES = [
    "# Zoë's 🏙\ncategories:\n  city:   # mine\n    seeds: [Paris]\n",
    "categories:\n    city:\n        seeds:\n        - Paris\n\n"
    "# About relations\nrelations:\n    near: {domain: city, range: city}\n# End",
    "relations:   # none yet\ncategories: {city: {seeds: [Paris]},}\n",
    "---\nCategories:\n  city:\n  town: {overlaps: [city], seeds: [Paris]}\n"
    "relations: ~\naliases:\n  Paris: [Lutetia]\n...\n",
    '{"categories": {"city": {"seeds": ["Paris"]}}}',
    "  categories:\r\n    city: {seeds: [Paris]}\r\n\r\n  relations: {}\r\n",
    "categories:\n  city:\n    seeds:\n      - >\n        Paris\n",
]


@pytest.mark.parametrize("text", FILES)
def test_all_that_was_written_stays_and_any_name_is_text(text):
    chance = random.Random(text)
    seeds = [
        "No",
        "1.10",
        "~",
        *("x" + "".join(chance.choices("#:,[]{}&*!'\"é- a", k=6)) + "y" for _ in range(20)),
    ]
    seeds = [" ".join(seed.split()) for seed in seeds]
    comments = ["a\nrelations: [", "b\u2028c: {\x1b\x85"]
    relation = {"domain": "on", "range": "city", "seeds": ((seeds[3], "Paris"),), "functional": True}
    sections = {
        "categories": [Entry("on", {"seeds": tuple(seeds)}, comments)],
        "relations": [Entry("lies_in", relation, comments)],
    }
    edited = with_entries(text, sections)
    before, after = from_yaml(text), from_yaml(edited)
    assert after.categories["on"].seeds == tuple(seeds) and after.relations["lies_in"].functional
    assert {name: after.predicates[name].seeds for name in before.predicates} == {
        name: own.seeds for name, own in before.predicates.items()
    }
    kept = iter(edited)
    assert all(letter in kept for letter in text.replace("~", "").rstrip())
    assert "\n# About relations\nrelations:" in edited or "About" not in text


def test_files_of_seeds_are_found_from_another_folder(tmp_path):
    (tmp_path / "cities, all.csv").write_text("Paris\n")
    (other := tmp_path / "drafts").mkdir()
    text = "categories:\n  city:\n    seeds_from: 'cities, all.csv'  # mine\n"
    assert with_paths_moved(text, tmp_path, tmp_path) == text
    (other / "o.yaml").write_text(with_paths_moved(text, tmp_path, other))
    assert load_ontology(other / "o.yaml").categories["city"].seeds == ("Paris",)
