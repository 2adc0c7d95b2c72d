"""Against a real MediaWiki."""

import mediawiki
import pytest

import macroreader
from ontology.yaml_format import from_yaml
from reader.search.services import MediaWiki
from tests.loop.helpers import indexed

pytestmark = pytest.mark.skipif(not mediawiki.IS_INSTALLED, reason="needs mediawiki, php-cli and php-sqlite3")

CITIES = from_yaml("categories: {city: {seeds: [Lisbon, Porto, Madrid]}}")
TOWNS = ["Graz", "Łódź", "St. Gallen", "Ghent", "Cork", "Basel", "Turin"]
ARTICLES = {
    town: f"Traders came here from cities such as {town} and Lisbon in those years." for town in TOWNS
}
ARTICLES |= {f"Soup {number}": "It is made of leeks, and Marble is not in it." for number in range(3)}


@pytest.fixture(scope="module")
def wiki(tmp_path_factory):
    mediawiki.install(folder := tmp_path_factory.mktemp("wiki"), ARTICLES)
    with mediawiki.serving(folder) as address:
        yield macroreader.Search(address, delay=0)


def test_its_results_are_paged_and_its_articles_indexed(wiki, tmp_path, monkeypatch):
    monkeypatch.setattr(MediaWiki, "RESULTS", 2)
    done = macroreader.gather(CITIES, wiki, tmp_path / "pages", pages=50)
    assert (done.pages, done.skipped) == (len(TOWNS), {})
    found = macroreader.syphon(CITIES, macroreader.build_index([tmp_path / "pages"], tmp_path / "index"))
    assert set(found.instances["instance"]) == {*TOWNS, "Lisbon"}


def test_its_hits_are_counted(wiki, tmp_path):
    index = indexed(tmp_path, "We toured cities such as Łódź, Marble and Graz.")
    found = macroreader.syphon(CITIES, index, verify_search=wiki).instances
    assert found.select("instance", "hits").rows() == [("Graz", 1), ("Łódź", 1), ("Marble", 0)]


def test_its_front_page_is_told_from_its_api(wiki, tmp_path):
    with pytest.raises(macroreader.InputError, match="api.php"):
        macroreader.gather(CITIES, wiki.address.replace("api.php", "index.php"), tmp_path / "pages")
