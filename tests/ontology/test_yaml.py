import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontology.defaults import label_of
from ontology.errors import InputError
from ontology.files import tidy
from ontology.load import load_ontology
from ontology.model import Category, Ontology
from ontology.starters import starter, starters
from ontology.yaml_format import from_yaml, to_yaml

PLACES = """\
categories:
  place: {}
  city: {parents: [place], seeds: [Oslo, Lima]}
  country: {parents: [place], seeds: [Peru]}
  RootVegetable: {seeds: [carrots, beets]}
relations:
  capital_of:
    domain: city
    range: country
    inverse: has_capital
    seeds: [[Quito, Ecuador]]
  has_capital: {domain: country, range: city}
"""


@pytest.fixture
def places(tmp_path):
    (tmp_path / "places.yaml").write_text(PLACES)
    return tmp_path / "places.yaml"


def test_defaults_are_filled_in():
    ontology = from_yaml(PLACES)
    assert ontology.categories["RootVegetable"].labels == ("root vegetable",)
    assert [category.nouns for category in ontology.categories.values()] == [
        "any",
        "proper",
        "proper",
        "common",
    ]
    assert ontology.relations["has_capital"].inverse == "capital_of"
    assert ontology.members("city") == ("Oslo", "Lima", "Quito")
    assert from_yaml(to_yaml(ontology)) == ontology


@pytest.mark.parametrize(
    ("identifier", "label"),
    [
        ("SweetDessert", "sweet dessert"),
        ("TVSeries", "TV series"),
        ("sports_team", "sports team"),
        ("CDs", "CDs"),
    ],
)
def test_labels_from_identifiers(identifier, label):
    assert label_of(identifier) == label


def test_every_seed_stays_as_typed():
    ontology = from_yaml("categories: {word: {seeds: [No, on, 1.10, null, 010, 2020-01-01, 1:30]}}")
    assert ontology.categories["word"].seeds == ("No", "on", "1.10", "null", "010", "2020-01-01", "1:30")


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.lists(st.text(st.characters(codec="utf-8")).map(tidy).filter(bool), min_size=1, unique=True))
def test_any_name_survives_the_round_trip(names):
    iris = {names[0]: "https://example.org/a#b"}
    ontology = Ontology({"c": Category("c", ("c",), seeds=tuple(names))}, two_senses=(names[0],), iris=iris)
    assert from_yaml(to_yaml(ontology)) == ontology


def test_all_mistakes_are_reported_together_with_line_and_remedy():
    with pytest.raises(InputError) as error:
        from_yaml("""\
categories:
  city:
    seed: [Oslo]
    parents: [plase]
    seeds: [Georgia]
  place: {parents: [region]}
  region: {parents: [place]}
  state: {seeds: [Georgia]}
  state: {}
relations:
  near:
    domain: city
    seeds: [[Oslo]]
""")
    expected = [
        "line 3: city: unknown key 'seed'. Did you mean 'seeds'?",
        "line 4: city, parents: there is no category 'plase'. Did you mean 'place'?",
        "line 7: region, parents: the parents form a cycle (place > region > place)",
        "line 8: state, seeds: 'Georgia' is also a seed of its rival city",
        "line 9: categories: 'state' is already on line 8",
        "line 11: near has no range",
        "line 13: near, seeds: each must be a pair",
    ]
    for line, start in zip(str(error.value).splitlines()[1:], expected, strict=True):
        assert line.strip().startswith(start)


def with_relations(text):
    return f"categories: {{a: {{}}, b: {{}}}}\nrelations: {{{text}}}"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no categories"),
        ("- a", "must be a mapping"),
        ("categories: {a: [x, y]}", "such as 'seeds"),
        ("categories:\n  a:\n    seeds: [x\n  b: {}", "line 4: not valid YAML.*from line 3"),
        ("categories:\n  a:\n    seeds: Oslo, Lima", "a list needs brackets"),
        ("categories: {a: {seeds: [Alien: Covenant]}}", "Put quotes around"),
        ("categories: {a: {nouns: big}}", "proper, common or any"),
        ("categories: {a: {patterns: [mayor of]}}", "needs words and _ once"),
        ("categories: {a: {parents: a}}", "cycle"),
        ("categories: {a: {negatives: [x]}, b: {parents: a, seeds: [x]}}", "'x' an instance of b"),
        ("categories: {a: {}, b: {parents: a, excludes: a}}", "nothing could be in it"),
        ("categories: {a: {seeds_from: absent.csv}}", "Cannot read absent.csv"),
        (with_relations("a: {domain: a, range: a}"), "both a category and a relation"),
        (with_relations("r: {domain: a, range: a, functional: maybe}"), "true or false"),
        (with_relations("r: {domain: a, range: a, patterns: [_ of _]}"), "_1 and _2"),
        (with_relations("r: {domain: a, range: b, symmetric: true}"), "exclude each other"),
        (with_relations("r: {domain: a, range: a, symmetric: true, antisymmetric: true}"), "symmetric too"),
        (
            with_relations("r: {domain: a, range: b, inverse: s}, s: {domain: a, range: b}"),
            "rules out b to a",
        ),
        (
            with_relations("r: {domain: a, range: b, parents: s}, s: {domain: b, range: b}"),
            "rules out a to b",
        ),
        (
            with_relations("r: {domain: a, range: a, antisymmetric: true, seeds: [[x, y], [y, x]]}"),
            "both ways",
        ),
    ],
    ids=lambda value: value[:40],
)
def test_each_mistake_names_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        from_yaml(text)


def test_a_name_may_be_marked_as_two_senses():
    ontology = from_yaml("two_senses: [Georgia]\ncategories: {a: {seeds: [Georgia]}, b: {seeds: [Georgia]}}")
    assert ontology.members("a") == ontology.members("b") == ("Georgia",)
    assert not ontology.warnings


def test_a_relation_that_gives_a_name_two_senses_only_warns():
    (warning,) = from_yaml(PLACES.replace("Quito", "Peru")).warnings
    assert "'Peru' (city and country)" in warning


def test_seeds_from_files_beside_the_ontology(tmp_path):
    (tmp_path / "cities.csv").write_text("Cities;Population\nOslo;700000\nLima;9000000\n")
    (tmp_path / "twins.csv").write_text("City,City\nOslo,Vilnius\n")
    (tmp_path / "o.yaml").write_text(
        "categories: {city: {seeds: [Quito], seeds_from: cities.csv}}\n"
        "relations: {twin: {domain: city, range: city, seeds_from: twins.csv}}"
    )
    ontology = load_ontology(tmp_path / "o.yaml")
    assert ontology.categories["city"].seeds == ("Quito", "Oslo", "Lima")
    assert ontology.relations["twin"].seeds == (("Oslo", "Vilnius"),)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("s.csv", "City,Bern\ncapital of,Rome,Italy\n"),
        ("s.yaml", "city: [Bern]\ncapital_of: [[Rome, Italy]]"),
        ("s.yaml", "categories: {city: {seeds: [Bern]}}\nrelations: {capital_of: {seeds: [[Rome, Italy]]}}"),
    ],
)
def test_more_seeds_from_another_file(places, name, text):
    (places.parent / name).write_text(text)
    ontology = load_ontology(places, seeds=places.parent / name)
    assert ontology.members("city") == ("Oslo", "Lima", "Bern", "Quito", "Rome")


def test_mistakes_among_more_seeds_cite_that_file(places):
    (places.parent / "s.csv").write_text("citty,Bern\ncapital_of,Rome\ncountry,Oslo\n")
    with pytest.raises(InputError, match=r"(?s)s.csv has 3.*line 1.*'city'\?.*line 2.*two names.*line 3"):
        load_ontology(places, seeds=places.parent / "s.csv")


def test_root_keeps_a_subtree_and_the_relations_within_it(places):
    assert set(load_ontology(places, root="Place").predicates) == set(from_yaml(PLACES).predicates) - {
        "RootVegetable"
    }
    city = load_ontology(places, root="city")
    assert list(city.predicates) == ["city"]
    assert city.members("city") == ("Oslo", "Lima", "Quito")
    with pytest.raises(InputError, match="Did you mean 'country'"):
        load_ontology(places, root="contry")


@pytest.mark.parametrize("name", starters())
def test_starters_are_valid_and_well_seeded(name):
    ontology = from_yaml(starter(name))
    assert ontology.relations and not ontology.warnings
    for predicate in ontology.predicates.values():
        assert 10 <= len(predicate.seeds) <= 15 or ontology.descendants(predicate.name)


def test_a_backslash_that_yaml_reads_as_a_null_is_a_mistake_in_the_path():
    with pytest.raises(InputError, match=r"line 1: city, seeds_from: Cannot read .* with / between folders"):
        from_yaml(r'categories: {city: {seeds_from: "seeds\01.csv"}}')
