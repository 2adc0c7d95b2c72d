"""`syphon --verify-search`."""

import pytest

import macroreader
from ontology.yaml_format import from_yaml
from reader.syphon.method import Method
from tests.loop.helpers import indexed

ANIMALS = from_yaml("categories: {mammal: {labels: [mammal, beast]}}")
WEB = [
    *["We saw mammals such as otters."] * 3,
    "Otters and other beasts swim.",
    "We saw mammals such as badgers.",
    *["Badgers dig."] * 3,
    *["Leather is dear."] * 8,
]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    texts = (
        "They hunt mammals such as otters, badgers, leather and snarks.",
        "We like metals such as tin and gold.",
    )
    return indexed(tmp_path_factory.mktemp("index"), *texts)


@pytest.fixture
def syphon(site, index):
    def call(takes_or=False, **method):
        site.search_in({f"/{n}": text for n, text in enumerate(WEB)}, takes_or=takes_or)
        search = macroreader.Search(f"{site.url}/search", delay=0)
        return macroreader.syphon(ANIMALS, index, Method(**method), verify_search=search).instances

    return call


@pytest.mark.parametrize("takes_or", [False, True])
def test_the_counts_are_the_services_and_are_asked_once(site, syphon, takes_or):
    expected = [("otters", 1.0, 4), ("badgers", 0.25, 1), ("leather", 0.0, 0), ("snarks", 0.0, 0)]
    assert syphon(takes_or).select("instance", "score", "hits").rows() == expected
    asked = site.queries()
    assert syphon(takes_or).select("instance", "score", "hits").rows() == expected
    assert site.queries() == asked and len(asked) == len(set(asked))


def test_no_query_is_asked_whose_half_has_no_hits(site, syphon):
    syphon()
    assert [own for own in site.queries() if "snarks" in own] == ['"snarks"']
    assert '"mammals including"' in site.queries() and '"mammals including otters"' not in site.queries()


def test_a_service_that_knows_or_gets_one_query_for_a_pair(site, syphon):
    syphon(takes_or=True)
    assert [own for own in site.queries() if "otters" in own] == [
        '"otters"',
        '"mammals such as otters" OR "otters and other beasts"',
    ]


@pytest.mark.parametrize("metric", ["PMI-Base", "PMI-Unify-Resample"])
def test_pmi_asks_for_each_pattern_by_itself_and_for_its_negatives(site, syphon, metric):
    assert syphon(takes_or=True, rank_metric=metric, pick_metric=metric)["score"].is_between(0, 1).all()
    assert {'"mammals such as otters"', '"otters and other beasts"'} <= set(site.queries())
    assert {'"tin"', '"gold"'} & set(site.queries())


def test_what_cannot_work_is_explained(cli, site, syphon, index, tmp_path):
    with pytest.raises(macroreader.InputError, match="Str or PMI"):
        syphon(rank_metric="Urns")
    (tmp_path / "o.yaml").write_text("categories: {mammal: {}}")
    site.offer("/page")
    command = ("syphon", tmp_path / "o.yaml", "--index", index.path, "--verify-search", f"{site.url}/search")
    assert "does not report how many hits" in cli(*command, status=2)
    assert "not both" in cli(*command, "--verify-index", index.path, status=2)
