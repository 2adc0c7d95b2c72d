import polars as pl

from ontology.facts import BELIEFS, EVIDENCE, FACT, FACTS, PATTERNS, PROPOSALS, Fact, Knowledge
from ontology.model import Category, Ontology, Relation
from seal.published import Seal
from tests.seal.pages import index_tables, listed, table

ONTOLOGY = Ontology(
    {"city": Category("city", nouns="proper"), "country": Category("country")},
    {"capital_of": Relation("capital_of", "city", "country", functional=True, inverse_functional=True)},
)
CITIES = [Fact("city", name) for name in ("Oslo", "Lima")]
COUNTRIES = [Fact("country", name) for name in ("Norway", "Peru")]
CAPITALS = [*CITIES, *COUNTRIES, Fact("capital_of", "Oslo", "Norway"), Fact("capital_of", "Lima", "Peru")]


def findings(pages, beliefs, negatives=(), **known):
    rows = [(*fact, 1.0, 0, ["seed"]) for fact in beliefs]
    knowledge = Knowledge(
        pl.DataFrame(rows, BELIEFS, orient="row"), pl.DataFrame(list(negatives), FACTS, orient="row"), **known
    )
    return Seal(ONTOLOGY, *index_tables(*pages)).propose(knowledge)


def proposed(found, predicate="city"):
    rows = found.proposals.filter(predicate=predicate).select("subject", "object").rows()
    return [(subject, value) if value else subject for subject, value in rows]


def test_two_known_instances_induce_a_wrapper_for_their_page_only():
    found = findings([listed("Oslo", "Lima", "Baku"), listed("Oslo", "Oslo", "Jazz")], CITIES)
    assert proposed(found) == ["Baku"]
    assert found.proposals.schema == PROPOSALS
    assert found.patterns.schema == {**PATTERNS, "feature": pl.String}
    assert found.patterns.select("pattern", "support").rows() == [("<li>_ in page0.html", 2)]


def test_a_wrapper_widens_only_when_the_known_instances_lie_apart():
    others = listed("Rome", "Bern") + table(["Music", "Age"], ["Jazz", 1], ["Funk", 2])
    assert proposed(findings([listed("Oslo", "Lima", "Baku") + others], CITIES)) == ["Baku"]
    apart = listed("Oslo", "Baku") + listed("<a>Lima</a>", "<a>Riga</a>") + others
    assert sorted(proposed(findings([apart], CITIES))) == ["Baku", "Bern", "Riga", "Rome"]


def test_a_wrapper_that_extracts_a_rival_or_a_negative_is_dropped():
    pages = [listed("Oslo", "Lima", "Peru", "Chile")]
    assert sorted(proposed(findings(pages, CITIES))) == ["Chile", "Peru"]
    assert proposed(findings(pages, CITIES + COUNTRIES)) == []
    assert proposed(findings(pages, CITIES, [Fact("city", "Peru")])) == []


def test_names_in_more_and_tighter_lists_rank_higher():
    pages = [
        listed("Oslo", "Lima", "Baku", "Riga"),
        listed("Lima", "Oslo", "Baku"),
        listed("Oslo", "Lima", *"ABCDEF"),
    ]
    found = findings(pages, CITIES)
    assert proposed(found)[:2] == ["Baku", "Riga"]
    assert found.proposals["score"].is_between(0, 1, closed="none").all()


def test_a_proper_category_takes_no_common_noun():
    assert proposed(findings([listed("Oslo", "Lima", "others", "Baku")], CITIES)) == ["Baku"]


def test_a_belief_is_proposed_again_only_on_the_strength_of_others():
    pages = [listed("Oslo", "Lima", "Baku")]
    assert "Baku" in proposed(findings(pages, [*CITIES, Fact("city", "Baku")]))
    assert "Baku" not in proposed(findings(pages, [CITIES[0], Fact("city", "Baku")]))


def test_a_pair_may_have_any_columns_between_its_parts():
    rows = [["Norway", "Krone", "Oslo"], ["Peru", "Sol", "Lima"], ["USA", "Dollar", "Washington, D.C."]]
    found = findings([table(["Land", "Money", "Seat"], *rows)], CAPITALS)
    assert proposed(found, "capital_of") == [("Washington, D.C.", "USA")]
    pattern = found.patterns.filter(predicate="capital_of")["pattern"].item()
    assert pattern == '<td>_1 for "Seat" … <td>_2 for "Land" in page0.html'


def test_a_pair_wrapper_obeys_functionality_and_argument_types():
    pairs = ["Oslo, Norway", "Lima, Peru", "Baku, Azerbaijan"]
    assert proposed(findings([listed(*pairs)], CAPITALS), "capital_of") == [("Baku", "Azerbaijan")]
    assert proposed(findings([listed(*pairs, "Cusco, Peru")], CAPITALS), "capital_of") == []
    assert proposed(findings([listed(*pairs, "Norway, Europe")], CAPITALS), "capital_of") == []


def test_a_pages_subject_pairs_with_a_labelled_row():
    seats = {"Norway": "Oslo", "Peru": "Lima", "Latvia": "Riga", "Texas": "Austin"}
    pages = [f"<title>{land}</title><table><tr><th>Capital<td>{seat}</table>" for land, seat in seats.items()]
    found = findings(pages, [*CAPITALS, Fact("country", "Latvia")])
    assert proposed(found, "capital_of") == [("Riga", "Latvia")]
    assert found.patterns["pattern"].to_list() == ['[_2] </th><td>_1 for "capital" on any page']


def test_evidence_names_the_wrapper_and_the_place():
    found = findings(["<p>Nothing.</p>", "<h2>Ports</h2>" + listed("Oslo", "Lima", "Baku")], CITIES)
    asked = pl.DataFrame(
        [Fact("city", "Baku"), Fact("city", "Rome"), Fact("country", "Baku")], FACTS, orient="row"
    )
    evidence = found.explain(asked)
    assert evidence.schema == {**EVIDENCE, "feature": pl.String}
    assert evidence.select(*FACT, "pattern").rows() == [
        ("city", "Baku", "", '<li>_ under "Ports" in page1.html')
    ]
    assert evidence["place"][0] >> 32 == 1


def test_the_users_verdicts_on_wrappers_hold():
    pages = [listed("Oslo", "Lima", "Baku"), listed("Oslo", "Peru", "Riga")]
    verdicts = {("city", "<li>_\tpage=page0.html"): False, ("city", "<li>_\tpage=page1.html"): True}
    assert sorted(proposed(findings(pages, CITIES + COUNTRIES, verdicts=verdicts))) == ["Peru", "Riga"]


def test_a_rejected_pair_wrapper_extracts_nothing():
    pages = [listed("Oslo, Norway", "Lima, Peru", "Baku, Azerbaijan")]
    pattern = findings(pages, CAPITALS).patterns.filter(predicate="capital_of")["feature"].item()
    assert proposed(findings(pages, CAPITALS, verdicts={("capital_of", pattern): False}), "capital_of") == []


def test_a_corpus_without_markup_gives_nothing():
    found = findings(["<title>Oslo</title>", "<title>Norway</title>"], CAPITALS)
    assert found.proposals.is_empty()
    assert found.explain(FACTS.to_frame()).is_empty()
