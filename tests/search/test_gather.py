"""What `gather` asks for, how it spends its pages, and how it carries on."""

import json
import random
from pathlib import Path

import pytest
from fastwarc.warc import ArchiveIterator
from filelock import FileLock

import macroreader
from ontology.fact import Fact
from reader.gathering.archive import Archive
from reader.gathering.needs import Needs
from tests.loop.helpers import Scripted, agreeing

ONTOLOGY = """
categories:
  city: {seeds: [Lisbon, Porto, Madrid, Lyon]}
  country: {seeds: [Spain, France]}
  river: {seeds: [Tagus, Ebro]}
relations:
  capital_of: {domain: city, range: country, seeds: [[Madrid, Spain]]}
  founded_on: {domain: city, range: date, seeds: [[Lyon, 9 October 1043]]}
"""
chance = random.Random(0)
TOWNS = [
    "".join(chance.choice("bdklmnrst") + chance.choice("aeiou") for _ in range(3)).title() for _ in range(90)
]
RICH = {
    f"/rich/{n}": f"We toured cities such as {', '.join(TOWNS[3 * n : 3 * n + 2])} and {TOWNS[3 * n + 2]}."
    for n in range(30)
}
POOR = {
    f"/poor/{n}": f"On day {n} they said that it is a city, and it is a river and it is a country."
    for n in range(30)
}


@pytest.fixture
def gather(cli, site, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("o.yaml").write_text(ONTOLOGY)
    site.search_in(POOR | RICH)

    def call(*options, out="pages", status=0):
        command = ("gather", "o.yaml", "--search", f"{site.url}/search", "--out", out, "--delay", 0)
        return cli(*command, *options, status=status)

    return call


def stored(folder):
    urls = []
    for path in sorted(Path(folder).glob("*.warc.gz")):
        with path.open("rb") as file:
            for record in ArchiveIterator(file, parse_http=False):
                assert record.verify_block_digest()
                urls.append(record.headers["WARC-Target-URI"])
    return urls


def test_it_asks_for_hearst_phrases_seeds_together_and_pairs_and_index_reads_the_pages(site, gather):
    assert "60 pages (60 fetched now" in gather("--pages", 100)
    wanted = ['"cities such as"', '"and other rivers"', '"Lisbon" "Porto" "Madrid"', '"Madrid" "Spain"']
    assert {*wanted, '"Lyon" "1043"'} <= set(site.queries())
    index = macroreader.build_index(["pages"], "index")
    assert index.summary["documents"] == 60 and not index.summary["skipped"]


def test_the_budget_goes_to_the_query_that_pays(site, gather):
    gather("--pages", 32)
    assert len(stored("pages")) == 32 and len(site.asked("/rich")) >= 22


def test_repeating_it_fetches_nothing_and_says_why(cli, site, gather):
    gather("--pages", 10)
    before = len(site.requests)
    assert "10 pages (0 fetched now" in gather("--pages", 10) and "raise --pages" in cli.errors
    assert len(site.requests) == before
    assert json.loads(gather("--pages", 15, "--json"))["fetched"] == 5 and len(set(stored("pages"))) == 15
    Path("pages/pages-00002.warc.gz").unlink()
    assert "15 pages (5 fetched now" in gather("--pages", 15)


@pytest.mark.parametrize("is_killed", [False, True])
def test_interrupted_it_ends_as_it_would_have_and_asks_nothing_twice(site, gather, is_killed):
    def stop(stage, done, total):
        if (stage, done) == ("Fetching", 12):
            raise KeyboardInterrupt

    gather("--pages", 30, out="whole")
    site.requests.clear()
    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        if is_killed:
            patch.setattr(Archive, "finish_file", lambda archive: None)
        search = macroreader.Search(f"{site.url}/search", delay=0)
        macroreader.gather("o.yaml", search, "pages", pages=30, progress=stop)
    with Path("pages/pages-00001.warc.gz").open("ab") as file:
        file.write(b"\x1f\x8b half a record" * is_killed)
    assert "30 pages (18 fetched now" in gather("--pages", 30)
    assert stored("pages") == stored("whole")
    asked = [(own.path, *own.query.items()) for own in site.requests if own.path != "/robots.txt"]
    assert len(asked) == len(set(asked))


def test_with_a_run_it_asks_about_doubts_and_starved_predicates_and_adds_new_pages(site, gather):
    gather("--pages", 6)
    doubted = next(name for name in TOWNS if name not in str([*map(RICH.get, site.asked("/rich"))]))
    sure = dict.fromkeys((Fact("country", name) for name in TOWNS[80:]), 0.99)
    sources = [*agreeing(sure), Scripted("doubtful", {Fact("city", doubted): 0.9})]
    index = macroreader.build_index(["pages"], "index")
    for iterations, total in (1, 16), (2, 26):
        macroreader.run("o.yaml", index, "run", iterations=iterations, sources=[], extra_sources=sources)
        assert "(10 fetched now" in gather("--pages", 10, "--run", "run")
        assert len(set(stored("pages"))) == total
    assert f'"{doubted}" "city"' in site.queries()
    needs = Needs.of(macroreader.load_ontology("o.yaml"), "run")
    assert "river" in needs.starved and "country" not in needs.starved


def test_after_a_category_is_renamed_it_fetches_new_pages(gather):
    for name, total in ("city", 20), ("town", 40):
        Path("o.yaml").write_text(f"categories: {{{name}: {{labels: [city], seeds: [Lisbon, Porto]}}}}")
        assert "(20 fetched now" in gather("--pages", 20)
        assert len(set(stored("pages"))) == total
    assert "(5 fetched now" in gather("--pages", 25)


def test_no_result_is_explained(cli, site, gather):
    site.offer()
    assert "0 pages" in gather() and "No query had a result" in cli.errors


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        (("--search", "wiki.example/api.php"), "starts with http"),
        (("--service", "bing"), "mediawiki or searxng"),
        (("--pages", 0), "at least one"),
        (("--delay", "nan"), "0 or more"),
        (("--out", "o.yaml"), "is a file"),
        (("--run", "nowhere"), "nowhere"),
    ],
)
def test_a_mistake_gets_a_remedy_before_any_request(site, gather, options, remedy):
    assert remedy in gather(*options, status=2) and not site.requests


def test_two_do_not_write_to_one_folder(gather):
    with FileLock("pages/.gather.sqlite.lock"):
        assert "Another `gather`" in gather(status=2)
