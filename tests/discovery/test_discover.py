"""A generated corpus with planted kinds, synonyms, a subclass, an empty label and relations."""

import json
import random

import pytest

import macroreader
from ontology.facts import Fact
from ontology.yaml_format import from_yaml
from reader.web.app import create_app
from tests.loop.helpers import agreeing, believed, indexed

chance = random.Random(0)


def words(count, ending):
    return [
        "".join(chance.choice("bdgklmnrt") + chance.choice("aeiou") for _ in range(3)) + ending
        for _ in range(count)
    ]


CITIES, COUNTRIES, ISLANDS = (
    [word.title() for word in words(*own)] for own in ((48, "burg"), (16, "land"), (16, "ey"))
)
BIRDS, BEASTS = words(16, "lets"), words(46, "ots")
COUNTRY = {city: COUNTRIES[number % 16] for number, city in enumerate(CITIES)}
PEOPLE = [f"Anna {word.title()}" for word in words(20, "son")]
TWO_SENSES = "Georgia"


def pages():
    def listed(labels, names, times):
        for name in names * times:
            label, other = chance.choice(labels), chance.choice(names)
            yield f"In {chance.randrange(1000, 2000)} we wrote of {label} such as {name} and {other}."

    yield from listed(["cities", "cities", "towns"], [*CITIES, TWO_SENSES], 4)
    yield from listed(["countries"], [*COUNTRIES, TWO_SENSES], 4)
    yield from listed(["islands"], ISLANDS, 3)
    yield from listed(["birds"], BIRDS, 3)
    yield from listed(["mammals"], BEASTS[:16], 3)
    yield from listed(["reptiles"], BEASTS[16:32], 3)
    yield from listed(["animals"], BIRDS + BEASTS, 2)
    yield from listed(["factors"], words(20, "isms"), 4)
    yield from (
        f"The tour has highlights such as {name}." for name in CITIES + COUNTRIES + ISLANDS + CITIES[:4]
    )
    yield from (f"A cruise offers highlights such as {name}." for name in ISLANDS[:4])
    for label in "city", "town":
        yield from (
            f"We {verb} the {label} at noon." for verb in ("left", "reached", "saw", "sacked", "mapped")
        )
    for number, city in enumerate(CITIES):
        yield f"{city} lies in {COUNTRY[city]}."
        yield f"We heard that {city} lies in {COUNTRY[city]}."
        yield f"{city} is located in {COUNTRY[city]}."
        yield f"They say that {city} is located in {COUNTRY[city]}."
        yield f"{city} was founded in {1500 + number}."
        yield f"We read that {city} was founded in {1500 + number}."
        yield from (f"{city} flooded in {chance.randrange(1700, 2000)}." for _ in range(3))
    for name in PEOPLE:
        yield f"{name} said that she painted {chance.choice(words(1, 'um')).title()}."


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return indexed(tmp_path_factory.mktemp("planted"), *pages())


@pytest.fixture(scope="module")
def draft(index):
    return macroreader.discover(index)


def test_the_kinds_are_found_with_synonyms_and_parents_and_without_empty_ones(draft):
    categories = from_yaml(draft.text()).categories
    assert categories.keys() == {"person", "city", "country", "island", "animal", "bird", "mammal", "reptile"}
    assert categories["city"].labels == ("city", "town") and categories["bird"].parents == ("animal",)
    for name, members in ("city", CITIES), ("country", COUNTRIES), ("bird", BIRDS), ("person", PEOPLE):
        assert 10 <= len(categories[name].seeds) <= 15 and set(categories[name].seeds) <= set(members)


def test_phrases_that_agree_are_one_relation_and_a_date_must_be_consistent(draft):
    relations = {own.range: own for own in from_yaml(draft.text()).relations.values()}
    assert len(draft.proposals.filter(draft.proposals["kind"] != "category")) == 2
    assert set(relations["country"].labels) == {"lies in", "located in"}
    assert set(relations["country"].seeds) <= set(COUNTRY.items())
    assert relations["country"].functional and not relations["country"].inverse_functional
    assert relations["date"].labels == ("founded in",)


def test_the_draft_is_commented_runs_as_it_stands_and_replaces_nothing(cli, index, draft, tmp_path):
    command = ("discover", "--index", index.path, "--out", out := tmp_path / "draft.yaml")
    assert "city → country" in cli(*command) and out.read_text() == draft.text()
    assert '# 49 names.\n  # "In ' in out.read_text() and "# 48 pairs." in out.read_text()
    kb = macroreader.run(out, index, tmp_path / "run", iterations=2)
    assert kb.beliefs("city").height > 40
    out.write_text(out.read_text() + "# mine\n")
    assert "already exists" in cli(*command, status=2) and out.read_text().endswith("# mine\n")
    assert len(json.loads(cli(*command[:3], "--categories", 2, "--relations", 0, "--json"))) == 2


def test_a_corpus_with_no_kinds_says_so(cli, tmp_path):
    bare_index = indexed(tmp_path, "It rained all day.")
    assert "Index more running text" in cli("discover", "--index", bare_index.path, status=2)
    assert "--index" in cli("discover", status=2)


@pytest.mark.parametrize("way", [1, -1])
def test_a_relation_whose_pairs_the_run_has_either_way_round_is_not_proposed(index, tmp_path, way):
    pairs, (domain, range_) = [pair[::way] for pair in COUNTRY.items()], ("city", "country")[::way]
    (file := tmp_path / "mine.yaml").write_text(f"""
categories: {{city: {{}}, country: {{}}}}
relations:
  goes_with: {{domain: {domain}, range: {range_}, seeds: {[*map(list, pairs)]}}}
""")
    kb = macroreader.run(file, index, tmp_path / "run", iterations=0)
    kinds = macroreader.discover(run=kb.folder, categories=0).proposals["kind"]
    assert kinds.to_list() == ["city → date"]


def test_a_run_gets_a_subclass_a_rival_and_relations_and_goes_on_with_them(cli, index, tmp_path):
    mine = f"""# My own words
categories:
  city: {{labels: [city, town], seeds: {CITIES[:5]}}}   # and these
  country: {{seeds: {COUNTRIES[:5]}}}
  animal: {{seeds: {BEASTS[:5]}}}
relations:
  built: {{domain: city, range: date, seeds: {[[own, str(1500 + n)] for n, own in enumerate(CITIES[:5])]}}}
"""
    (file := tmp_path / "mine.yaml").write_text(mine)
    drift = [Fact("city", name) for name in (*CITIES, *ISLANDS[:4])] + [
        Fact("country", own) for own in COUNTRIES
    ]
    sources = {"sources": [], "extra_sources": agreeing(dict.fromkeys(drift, 0.99))}
    kb = macroreader.run(file, index, tmp_path / "run", iterations=3, **sources)
    page = create_app(kb.folder).test_client()
    assert "Nobody has looked" in page.get("/proposals").text

    cli("discover", "--run", kb.folder, "--out", out := tmp_path / "more.yaml")
    extended = macroreader.load_ontology(out)
    assert extended.predicates.keys() - from_yaml(mine).predicates.keys() == {
        "island",
        "bird",
        "mammal",
        "reptile",
        "located_in",
    }
    assert extended.categories["bird"].parents == ("animal",) and "island" in extended.rivals("city")
    assert set(mine.splitlines()) <= set(out.read_text().splitlines()) and file.read_text() == mine
    shown = page.get("/proposals").text
    assert "A rival for city, which believes" in shown and ISLANDS[0] in shown

    after = believed(macroreader.run(out, index, kb.folder, iterations=4, **sources))
    assert Fact("city", CITIES[20]) in after
    assert not any(Fact("city", name) in after for name in extended.categories["island"].seeds)
    assert "nothing that the ontology still lacks" in page.get("/proposals").text
