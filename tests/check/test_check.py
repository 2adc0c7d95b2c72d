import json

import pytest
from typer.testing import CliRunner

from ontology.errors import InputError
from ontology.load import load_ontology
from ontology.yaml_format import from_yaml
from reader.check.report import check_ontology, quick_warnings
from reader.cli.app import app
from reader.demo.web import write_demo
from reader.demo.world import load_world
from reader.index.build import build_index

FLAWED = """
categories:
  city: {seeds: [Paris, Berlin, Rome, Madrid, Buenos Aries, Sao Paulo, Xanadu]}
  river: {seeds: [Danube River, Seine, Thames, Nile]}
  dinosaur: {seeds: [stegosaurus, iguanodon]}
  planet: {}
relations:
  twin_of: {domain: city, range: city, seeds: [[Paris, Xanadu]]}
  flows_through: {domain: river, range: city, seeds: [[Seine, Paris], [Thames, London], [Nile, Cairo]]}
"""


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return write_demo(tmp_path_factory.mktemp("demo"))


@pytest.fixture(scope="module")
def index(demo):
    return build_index([demo.corpus], demo.corpus.parent / "index")


def index_of(tmp_path, texts):
    corpus = tmp_path / "corpus.jsonl"
    corpus.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    return build_index([corpus], tmp_path / "index")


def command(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def test_misspelled_missing_and_starved(index):
    warnings = "\n".join(check_ontology(from_yaml(FLAWED), index).warnings)
    for meant in ("Buenos Aires", "São Paulo", "Danube"):
        assert f"Did you mean {meant}?" in warnings
    assert "'Xanadu' is not in the corpus. Check its spelling" in warnings
    assert "No seeds for 1 of the categories: planet" in warnings
    assert [line.split()[0] for line in warnings.splitlines() if "starved" in line] == ["dinosaur", "twin_of"]


def test_quick_warnings_say_the_most_important(index, demo):
    warnings = "\n".join(quick_warnings(from_yaml(FLAWED), index))
    assert "dinosaur is starved" in warnings and "'Buenos Aries' (did you mean Buenos Aires?)" in warnings
    assert quick_warnings(load_ontology(demo.ontology), index) == []


def test_suggestions_are_new_and_nearly_all_right(index, demo):
    ontology = load_ontology(demo.ontology)
    suggestions = check_ontology(ontology, index).suggestions
    for category in ("country", "composer", "river"):
        names = set(suggestions[category])
        assert len(names & set(load_world().topics[category].names)) >= 7
        assert not names & set(ontology.members(category))


def test_counts_and_a_second_sense(tmp_path):
    texts = [f"They visited countries such as Georgia in {year}." for year in (1991, 1992, 1993)]
    texts += ["We drove from Ohio to Georgia.", "They left Ohio for Texas."]
    ontology = from_yaml("categories: {state: {seeds: [Georgia, Ohio, Texas]}, country: {seeds: [Peru]}}")
    report = check_ontology(ontology, index_of(tmp_path, texts))
    assert report.seeds["mentions"].to_list() == [4, 2, 1, 0]
    assert report.predicates["found"].to_list() == [3, 0]
    (ambiguous,) = (warning for warning in report.warnings if "ambiguous" in warning)
    assert "'Georgia'" in ambiguous and "country" in ambiguous


def test_a_seed_that_is_mostly_used_for_something_else(tmp_path):
    texts = [
        f"We saw the nests of owls, the nests of gulls and the nests of crows in {1900 + n}."
        for n in range(60)
    ]
    texts += [f"The pope met cardinals in {1900 + n}, and the pope met bishops." for n in range(60)]
    texts += ["We saw the nests of cardinals."]
    ontology = from_yaml("categories: {bird: {seeds: [owls, gulls, crows, cardinals]}}")
    (warning,) = check_ontology(ontology, index_of(tmp_path, texts)).warnings
    assert "'cardinals' looks ambiguous" in warning


def test_an_ontology_without_seeds_can_be_checked(index):
    report = check_ontology(from_yaml("categories: {planet: {}}"), index)
    assert report.predicates.select("seeds", "found").rows() == [(0, 0)]
    assert "--auto-seed" in report.warnings[0]


def test_check_prints_a_table_or_json(demo, index):
    assert "categories 12, relations 8" in command("check", demo.ontology, "--index", index.path).stdout
    result = json.loads(command("check", demo.ontology, "--root", "person", "--json").stdout)
    assert [row["predicate"] for row in result["predicates"]] == [
        "person",
        "composer",
        "painter",
        "studied_with",
        "born_on",
    ]


def test_init_never_replaces_an_ontology(tmp_path):
    out = tmp_path / "mine.yaml"
    assert "geography" in command("init").stdout
    command("init", "geography", "--out", out)
    with pytest.raises(InputError, match="already exists"):
        command("init", "arts", "--out", out)
    assert "river" in load_ontology(out).categories
    with pytest.raises(InputError, match="Did you mean 'nature'"):
        command("init", "natur", "--out", out)


def test_convert_writes_an_equal_ontology(demo, tmp_path):
    command("convert", demo.ontology, "--out", tmp_path / "copy.yaml")
    original = load_ontology(demo.ontology)
    assert (
        load_ontology(tmp_path / "copy.yaml")
        == from_yaml(command("convert", demo.ontology).stdout)
        == original
    )
    with pytest.raises(InputError, match="already exists"):
        command("convert", demo.ontology, "--out", demo.ontology)


def test_patterns_are_read_as_people_write_them_and_idle_ones_are_named(tmp_path):
    sentence = "The Mayor of {0} flew to {0}, the capital of {1}, and saw {1}'s coast in {2}."
    index = index_of(
        tmp_path, [sentence.format("Lima", "Peru", "May"), sentence.format("Rome", "Italy", "June")]
    )
    ontology = from_yaml("""
        categories: {place: {seeds: [Lima], patterns: [Mayor of _, "_’s coast", the mayor of _]}}
        relations: {ruled_from: {domain: place, range: place, patterns: ["_2, the capital of _1", _1 ate _2]}}
    """)
    for warnings in (check_ontology(ontology, index).warnings, quick_warnings(ontology, index)):
        assert "find nothing in the corpus: 'the mayor of _', '_1 ate _2'." in "".join(warnings)


MAKERS = {
    "aircraft": ["Aerona", "Birdwell", "Cirrova"],
    "car": [f"Motor{letter}x" for letter in "abcdefghijkl"],
}


@pytest.mark.parametrize(
    ("category", "label", "warns"),
    [
        ("aircraft_maker", "manufacturer", True),
        ("aircraft_maker", "aircraft manufacturer", False),
        ("manufacturer", "manufacturer", False),
    ],
)
def test_a_label_that_is_much_broader_than_its_seeds(tmp_path, category, label, warns):
    texts = [f"They praised {kind} manufacturers such as {name}." for kind in MAKERS for name in MAKERS[kind]]
    ontology = from_yaml(f"categories: {{{category}: {{labels: [{label}], seeds: {MAKERS['aircraft']}}}}}")
    warnings = "".join(check_ontology(ontology, index_of(tmp_path, texts)).warnings)
    assert ("'aircraft manufacturer'. It also covers 'car manufacturer'" in warnings) == warns


def test_the_outlook_grows_with_what_the_text_calls_by_the_labels(tmp_path):
    texts = [f"They praised manufacturers such as {name}." for names in MAKERS.values() for name in names]
    index = index_of(tmp_path, texts)
    report = check_ontology(
        from_yaml("categories: {manufacturer: {seeds: [Aerona]}, moon: {seeds: [Io]}}"), index
    )
    assert report.predicates["expected"].to_list() == [5, None]
    assert "calls 15 names" in report.outlook and "Expect 2 to 10 beliefs" in report.outlook
    assert "Expect little" in check_ontology(from_yaml("categories: {moon: {seeds: [Io]}}"), index).outlook
