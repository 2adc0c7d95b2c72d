"""A small family history, in which who married whom can only be told by reading."""

import csv
import io
import json
import random
import shutil
from dataclasses import replace

import pytest
import rdflib
from typer.testing import CliRunner

import macroreader
from ontology.fact import Fact
from ontology.facts import FACT
from ontology.yaml_format import from_yaml, to_yaml
from reader.cli.app import app
from reader.web.app import create_app
from tests.loop.helpers import Scripted, agreeing, believed, exported, indexed, reasons

FIRST_NAMES = "Ann Bob Cora Dan Eve Finn Gus Hal Ida Jon Kay Lou Max Ned Ola Pam"
_chance = random.Random(0)
PEOPLE = [
    f"{_chance.choice(FIRST_NAMES.split())} {a}{b}{c}"
    for a in ("Bar", "Cal", "Dor", "Fen", "Gil", "Har")
    for b in ("a", "e", "i", "o")
    for c in ("ton", "ley", "well", "wick", "more")
]
COUPLES = list(zip(PEOPLE[:40], PEOPLE[40:80], strict=True))
PARENTS = list(zip(PEOPLE[:40], PEOPLE[80:], strict=True))
FRIENDS = list(zip(PEOPLE[:20], PEOPLE[20:40], strict=True))
TOWNS = [f"{name.split()[1]}bury" for name in PEOPLE]
TWICE, ONCE, COPIED = COUPLES[20], COUPLES[35], COUPLES[36]
STRANGERS = "Quincy Zobel", "Ursula Voight"
MARRIED = [pair[::way] for pair in (*COUPLES, STRANGERS) for way in (1, -1)]
FULL, YEAR = PEOPLE[10], PEOPLE[11]
ONTOLOGY = from_yaml(f"""
categories:
  person: {{seeds: {PEOPLE}}}
relations:
  spouse: {{labels: [married], domain: person, range: person, symmetric: true,
           seeds: {[*map(list, COUPLES[:6])]}}}
  has_child: {{labels: [son], domain: person, range: person, seeds: {[*map(list, PARENTS[:6])]}}}
  born_on:
    domain: person
    range: date
    functional: true
    seeds: {[[name, f"{day + 1} May 1900"] for day, name in enumerate(PEOPLE[:6])]}
""")


def test_a_path_is_borne_out_by_a_longer_name_for_the_seeds_common_noun(tmp_path):
    kinds = ["peso", "dinar", "franc", "rupee", "dollar", "ruble"]
    lands = [town.replace("bury", "ia") for town in TOWNS[:12]]
    coins = [f"{land.lower()}n {kind}" for land, kind in zip(lands, kinds * 2, strict=True)]
    pages = [f"{land} mints the {coin}." for land, coin in zip(lands, coins, strict=True)]
    pages += [f"We hold the {coin} and the {coin.split()[1]}." for coin in coins]
    seeds = [*map(list, zip(lands, kinds, strict=False))]
    ontology = from_yaml(f"""
        categories: {{country: {{seeds: {lands}}}, currency: {{seeds: {kinds + coins}}}}}
        relations: {{uses: {{domain: country, range: currency, seeds: {seeds}}}}}
    """)
    kb = macroreader.run(ontology, indexed(tmp_path, *pages), tmp_path / "run", iterations=1)
    assert kb.why("uses", lands[-1], coins[-1])["standing"]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    pages = [f"{name} was a person from the north. We admire {name} greatly." for name in PEOPLE]
    pages += [f"Tourists reach {town} by train. A market in {town} opens early." for town in TOWNS]
    pages += [f"We know people such as {', '.join(_chance.sample(PEOPLE, 5))} and {name}." for name in PEOPLE]
    pages += [f"{a} married {b} in the spring." for a, b in COUPLES]
    pages += [f"{STRANGERS[0]} married {STRANGERS[1]}, and nobody came."]
    pages += [f"We saw that {b} was the wife of {a}." for a, b in COUPLES[:30]]
    pages += [f"Long ago, {COPIED[0]} married {COPIED[1]} at home."]
    pages += [f"{b} was the son of {a}." for a, b in PARENTS]
    pages += [
        f"In {year} {a} {verb} {b}."
        for a, b in FRIENDS
        for year, verb in enumerate(("visited", "wrote to", "met", "praised", "worked with") * 2, 1950)
    ]
    pages += [f"{a} never married {b}." for a, b in FRIENDS]
    pages += [f"{name} was born on {day + 1} May 1900." for day, name in enumerate(PEOPLE[:11])]
    pages += [f"They quoted {FULL}, born in 1900, at length.", f"{YEAR} was born in 1901."]
    return indexed(tmp_path_factory.mktemp("family"), *pages)


@pytest.fixture(scope="module")
def finished(index, tmp_path_factory):
    return macroreader.run(ONTOLOGY, index, tmp_path_factory.mktemp("run"), iterations=4)


@pytest.fixture
def kb(finished, tmp_path):
    return macroreader.KnowledgeBase(shutil.copytree(finished.folder, tmp_path / "run"))


def stated(kb):
    return {Fact(*row) for row in kb.stated().select(FACT).rows()}


def pairs(kb, relation):
    return {fact[1:] for fact in {*believed(kb), *stated(kb)} if fact.predicate == relation}


def assert_is_most_of(found, true, share=0.85):
    assert found <= set(true) and len(found) > share * len(true)


def command(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def test_relations_of_the_same_types_are_told_apart_and_company_earns_nothing(kb):
    assert_is_most_of(pairs(kb, "spouse"), MARRIED)
    assert_is_most_of(pairs(kb, "has_child"), PARENTS)


def test_seeds_alone_find_the_words(index, tmp_path):
    unlabelled = {name: replace(own, labels=("zzz",)) for name, own in ONTOLOGY.relations.items()}
    kb = macroreader.run(replace(ONTOLOGY, relations=unlabelled), index, tmp_path, iterations=3)
    assert_is_most_of(pairs(kb, "spouse"), MARRIED, 0.3)
    assert_is_most_of(pairs(kb, "has_child"), PARENTS, 0.3)


def test_a_belief_needs_other_words_in_another_document(kb):
    standings = [kb.why("spouse", *pair)["standing"] for pair in (TWICE, ONCE, COPIED, FRIENDS[0])]
    assert standings == ["belief", "stated", "stated", None]
    answer = kb.why("spouse", *ONCE)
    assert not answer["believed"] and answer["evidence"][0]["quotation"].endswith("in the spring.")


def test_a_statement_types_its_arguments_for_as_long_as_it_stands(kb):
    types = {Fact("person", name) for name in STRANGERS}
    assert types <= stated(kb)
    kb.reject("spouse", *STRANGERS)
    assert types.isdisjoint(stated(kb))


def test_a_year_agrees_with_its_day(kb):
    assert {pair for pair in pairs(kb, "born_on") if pair[0] in (FULL, YEAR)} == {
        (FULL, "1900-05-11"),
        (YEAR, "1901"),
    }
    assert kb.why("born_on", FULL, "May 11, 1900")["believed"]
    with pytest.raises(macroreader.InputError, match="not a date"):
        kb.why("born_on", FULL, "soon")


def test_dates_are_typed_literals(kb, tmp_path):
    kb.export(tmp_path / "all.ttl", include="stated")
    literals = {
        (str(o), o.datatype)
        for o in rdflib.Graph().parse(tmp_path / "all.ttl").objects()
        if hasattr(o, "datatype")
    }
    assert {("1900-05-11", rdflib.XSD.date), ("1901", rdflib.XSD.gYear), ("stated", None)} <= literals


def test_the_export_lists_them_apart_and_only_on_request(kb):
    plain, more = (
        list(csv.DictReader(io.StringIO(command("export", kb.folder, *options)), delimiter="\t"))
        for options in ((), ("--include", "stated", "--evidence"))
    )
    assert list(plain[0]) == ["predicate", "subject", "object", "confidence", "iteration", "sources"]
    assert len(plain) == sum(row["standing"] == "belief" for row in more) == len(more) - len(stated(kb))
    assert all(row["subject"] in row["quotation"] for row in more if row["standing"] == "stated")


def test_every_interface_shows_them(kb):
    assert f"{len(stated(kb))} stated facts" in command("show", kb.folder)
    assert "Stated by a passage" in command("show", kb.folder, "--predicate", "spouse")
    assert "is stated, with confidence" in command("why", kb.folder, "spouse", *ONCE)
    assert ONCE[1] in {row["object"] for row in kb.entity(ONCE[0])["stated"]}
    client = create_app(kb.folder).test_client()
    on_page = [
        ONCE[1] in client.get(f"/{page}?predicate=spouse&q={ONCE[0]}").text for page in ("stated", "beliefs")
    ]
    assert on_page == [True, False]
    plain, more = (
        json.loads(command("infer", kb.folder, "--json", "--rules", rules(kb), *options))
        for options in ((), ("--include", "stated"))
    )
    assert len(more) > len(plain)


def rules(kb):
    (path := kb.folder.with_name("rules.txt")).write_text(
        "has_child(?x,?z) :- spouse(?x,?y), has_child(?y,?z)"
    )
    return path


def test_they_can_be_accepted_rejected_and_restored(kb):
    before, both_ways = stated(kb), {Fact("spouse", *ONCE), Fact("spouse", *ONCE[::-1])}
    kb.accept("spouse", *ONCE)
    assert both_ways <= believed(kb).keys() and both_ways.isdisjoint(stated(kb))
    kb.undo()
    assert len(kb.reject("spouse", *ONCE)["stated_removed"]) >= 2
    assert both_ways.isdisjoint(stated(kb)) and reasons(kb, "spouse", *ONCE) == {"rejected"}
    kb.undo()
    kb.reject("has_child", pattern="_2 was son of _1")
    assert pairs(kb, "has_child") == set(PARENTS[:6])
    kb.undo()
    kb.accept("born_on", YEAR, "1 April 1902")
    assert Fact("born_on", YEAR, "1901") in before - stated(kb)
    kb.undo()
    assert stated(kb) == before


def test_a_rejected_one_stays_out(kb, index):
    kb.reject("spouse", *ONCE)
    assert ONCE not in pairs(macroreader.run(ONTOLOGY, index, kb.folder, iterations=5), "spouse")


def test_check_suggests_labels_from_the_seeds_sentences(index, tmp_path):
    (file := tmp_path / "family.yaml").write_text(to_yaml(ONTOLOGY))
    assert json.loads(command("check", file, "--index", index.path, "--json"))["labels"] == {
        "spouse": ["wife of"]
    }


def test_a_belief_that_comes_and_goes_settles(index, tmp_path):
    fickle = Fact("person", "Zed")
    sources = agreeing(lambda believed: {} if fickle in believed else {fickle: 0.99})
    kb = macroreader.run(ONTOLOGY, index, tmp_path, iterations=8, sources=[], extra_sources=sources)
    assert [fickle in believed(kb, number) for number in range(1, 9)] == [True, False] * 2 + [False] * 4
    assert "unsettled" in reasons(kb, *fickle)


def test_one_source_of_your_own_can_state_a_category(index, tmp_path):
    sources = [Scripted("mine", {Fact("person", "Zed"): 0.99}), Scripted("silent", {})]
    kb = macroreader.run(ONTOLOGY, index, tmp_path, iterations=1, sources=[], extra_sources=sources)
    assert stated(kb) == {Fact("person", "Zed")}


def test_an_edited_ontology_goes_on_as_a_fresh_run_would(demo, tmp_path):
    """Birds first include some fruit, until a rival claims it. The history is kept."""
    bird = demo.ontology.categories["bird"]
    wide = replace(bird, labels=("bird", "fruit"), seeds=(*bird.seeds, "apple", "pear"))
    categories = {name: own for name, own in demo.ontology.categories.items() if name != "fruit"}
    drifted = demo.run(tmp_path / "edited", 2, replace(demo.ontology, categories=categories | {"bird": wide}))
    assert Fact("bird", "apple") in believed(drifted)
    edited, fresh = demo.run(drifted.folder, 4), demo.run(tmp_path / "fresh", 4)
    assert exported(edited) == exported(fresh) and stated(edited) == stated(fresh)
    assert believed(edited, 2).keys() - believed(edited).keys() >= {Fact("bird", "apple")}


def test_a_sentence_needs_the_labels_preposition(tmp_path):
    pages = [f"{name} was born in {town}." for name, town in zip(PEOPLE[:30], TOWNS, strict=False)]
    pages += [f"{PEOPLE[40]} was born {TOWNS[40]}."]
    ontology = from_yaml(f"""
        categories: {{person: {{seeds: {PEOPLE}}}, town: {{seeds: {TOWNS}}}}}
        relations: {{born_in: {{domain: person, range: town, seeds: [[{PEOPLE[0]}, {TOWNS[0]}]]}}}}
    """)
    kb = macroreader.run(ontology, indexed(tmp_path, *pages), tmp_path / "run", iterations=2)
    assert pairs(kb, "born_in") == set(zip(PEOPLE[:30], TOWNS, strict=False))


def test_a_label_vouches_only_for_such_nouns_as_the_seeds_are(tmp_path):
    games = [town.lower().replace("bury", "ball") for town in TOWNS[:30]]
    played = list(zip(PEOPLE, games, strict=False))
    pages = [f"{name} played {game}. We like {game}." for name, game in played]
    pages += [f"{name} played {role}." for name, role in zip(PEOPLE[30:], TOWNS[30:], strict=True)]
    ontology = from_yaml(f"""
        categories: {{person: {{seeds: {PEOPLE}}}, game: {{nouns: any, seeds: {games}}}}}
        relations: {{plays: {{domain: person, range: game, seeds: {[*map(list, played[:6])]}}}}}
    """)
    kb = macroreader.run(ontology, indexed(tmp_path, *pages), tmp_path / "run", iterations=2)
    assert pairs(kb, "plays") == set(played)


@pytest.mark.parametrize("has_rival", [True, False])
def test_a_word_for_the_type_does_not_choose_between_relations(tmp_path, has_rival):
    made = list(zip(TOWNS[:30], PEOPLE, strict=False))
    pages = [f"{film} was directed by {name}." for film, name in made[:-1]]
    pages += [f"We saw {name}'s film {film} again." for film, name in made]
    seeds = [*map(list, made[:6])]
    rival = f", stars: {{domain: film, range: person, seeds: [[{TOWNS[0]}, {PEOPLE[50]}]]}}" * has_rival
    ontology = from_yaml(f"""
        categories: {{person: {{seeds: {PEOPLE}}}, film: {{seeds: {TOWNS}}}}}
        relations: {{directed_by: {{domain: film, range: person, seeds: {seeds}}}{rival}}}
    """)
    kb = macroreader.run(ontology, indexed(tmp_path, *pages), tmp_path / "run", iterations=2)
    assert pairs(kb, "directed_by") == set(made[:-1] if has_rival else made)


def test_an_amount_is_not_of_a_name_that_only_groups_the_rows(tmp_path):
    def table(rows):
        cells = "".join(f"<tr><td>{'<td>'.join(row)}" for row in rows)
        return f"<table><tr><th>Region<th>Population<th>Grew{cells}</table>"

    regions = TOWNS[:20] + TOWNS[20:22] * 15
    rows = [(region, str(5000 + number), str(1900 + number)) for number, region in enumerate(regions)]
    sizes, years = ([(row[0], row[column]) for row in rows] for column in (1, 2))
    ontology = from_yaml(f"""
        categories: {{place: {{seeds: {TOWNS[:22]}}}}}
        relations:
          population: {{domain: place, range: number, seeds: {[*map(list, sizes[:10])]}}}
          grew: {{domain: place, range: date, seeds: {[*map(list, years[:10])]}}}
    """)
    index = indexed(tmp_path, table(rows[:20]), table(rows[20:]))
    kb = macroreader.run(ontology, index, tmp_path / "run", iterations=2)
    assert pairs(kb, "population") == set(sizes[:20]) and pairs(kb, "grew") == set(years)


@pytest.mark.parametrize(("value_type", "unit"), [("number", ""), ("quantity", " ha")])
def test_a_label_is_borne_out_by_a_like_amount_and_other_words_are_not(tmp_path, value_type, unit):
    def sizes(factor):
        return [(town, f"{round(factor * (5003 + 100 * n**2))}{unit}") for n, town in enumerate(TOWNS[:30])]

    def table(header, factor):
        cells = "".join(f"<tr><td>{town}<td>{size}" for town, size in sizes(factor))
        return f"<table><tr><th>Place<th>{header}{cells}</table>"

    ontology = from_yaml(f"""
        categories: {{place: {{seeds: {TOWNS[:30]}}}}}
        relations: {{size: {{domain: place, range: {value_type}, seeds: {[*map(list, sizes(1)[:20])]}}}}}
    """)
    tables = [("Size", 1), ("Sizes", 1.1), ("Sized", 0.1), ("Forest", 0.9)]
    index = indexed(tmp_path, *(table(*own) for own in tables))
    kb = macroreader.run(ontology, index, tmp_path / "run", iterations=2)
    assert pairs(kb, "size") == {*sizes(1), *sizes(1.1)}


def test_a_relation_of_amounts_runs_on_a_corpus_with_no_number(tmp_path):
    ontology = from_yaml(f"""
        categories: {{place: {{seeds: {TOWNS[:5]}}}}}
        relations: {{size: {{domain: place, range: quantity, seeds: [[{TOWNS[0]}, 5 ha]]}}}}
    """)
    index = indexed(tmp_path, f"{TOWNS[0]} lies near {TOWNS[1]}.")
    assert pairs(macroreader.run(ontology, index, tmp_path / "run", iterations=1), "size") == {
        (TOWNS[0], "5 ha")
    }


def test_the_best_quotation_gives_the_whole_date(tmp_path):
    pages = [f"{name} was born on {day + 1} May 1900." for day, name in enumerate(PEOPLE[:11])]
    pages += [
        f"<title>{name}</title><table><tr><th>Born</th><td>1900</td></tr></table>" for name in PEOPLE[:11]
    ]
    kb = macroreader.run(ONTOLOGY, indexed(tmp_path, *pages), tmp_path / "run", iterations=2)
    evidence = kb.why("born_on", FULL, "1900-05-11")["evidence"]
    assert {row["quotation"] for row in evidence} == {pages[10], "Born: 1900"}
    exported = command("export", kb.folder, "--include", "stated", "--evidence")
    assert pages[10] in exported and "Born: 1900" not in exported
