from dataclasses import replace

import polars as pl
import pytest
from selectolax.lexbor import LexborHTMLParser

from ontology.errors import InputError
from ontology.facts import BELIEFS, Fact
from reader.kb.record import NAMES, QUOTED_EVIDENCE
from reader.kb.store import Store
from reader.output.charts import line_chart
from reader.web.app import create_app, create_server
from reader.web.report import write_report
from tests.kb.sample import identified, make_record, table

OWN = {"Origin": "http://localhost"}
REJECT_TROY = {"verdict": "reject", "predicate": "city", "subject": "Troy"}


@pytest.fixture
def client(run):
    return create_app(run).test_client()


def column(client, address, number=2):
    cells = LexborHTMLParser(client.get(address).text).css(f"tbody td:nth-child({number})")
    return [cell.text(strip=True) for cell in cells]


def assert_inert(page):
    assert not page.css("main script, main b, main img, main iframe")
    addresses = [node.attributes["href"] for node in page.css("a")]
    assert all(address.startswith(("/", "#", "https://example.org/")) for address in addresses if address)


def test_every_link_leads_to_a_page_that_keeps_corpus_text_as_text(client):
    waiting, met = ["/"], {"/"}
    for address in waiting:
        response = client.get(address)
        assert response.status_code == 200, address
        assert "default-src 'none'" in response.headers["Content-Security-Policy"]
        page = LexborHTMLParser(response.text)
        assert_inert(page)
        if not any(part in address for part in ("iteration=", "sort=")):
            links = {node.attributes["href"] or "" for node in page.css("a")}
            new = {link for link in links - met if link.startswith("/")}
            # One of each combination of filters is enough.
            new = {link for link in new if link.count("&") < 1 or link.startswith(("/why", "/pattern?"))}
            met |= new
            waiting += sorted(new)
    assert {address.partition("?")[0] for address in met} >= {"/entity", "/pattern", "/rules", "/review"}


def test_beliefs_are_searched_sorted_and_paged(client):
    assert column(client, "/beliefs?q=SAO&predicate=city") == ["São Paulo"]
    assert column(client, "/beliefs?q=guinea+pigs") == ["guinea pigs"]
    assert column(client, "/beliefs?q=city+of+kings&predicate=city") == ["Lima"]
    assert column(client, "/beliefs?predicate=city&iteration=0&sort=subject&order=up") == ["Osaka", "Paris"]
    confidences = column(client, "/beliefs?sort=confidence", 4) + column(
        client, "/beliefs?sort=confidence&page=2", 4
    )
    assert len(confidences) > 50 and confidences == sorted(confidences, reverse=True)
    assert "Did you mean" in client.get("/beliefs?q=Singapur").text


def test_an_entity_page_highlights_its_name_and_draws_its_neighbours(client):
    page = LexborHTMLParser(client.get("/entity?name=lima").text)
    assert {mark.text() for mark in page.css("mark")} == {"Lima", "Peru"}
    assert [node.text() for node in page.css(".graph a text")] == ["Peru"]


@pytest.mark.parametrize(
    "address",
    [
        "/entity?name=Nowhere",
        "/entity",
        "/why?predicate=city",
        "/beliefs?iteration=9",
        "/beliefs?min=7",
        "/pattern",
    ],
)
def test_a_bad_address_is_explained(client, address):
    response = client.get(address)
    assert response.status_code == 400 and "Nothing to show" in response.text


def test_odd_arguments_fall_back_to_the_defaults(client):
    assert column(client, "/beliefs?page=x&sort=nothing&iteration=&min=") == column(client, "/beliefs")


def test_another_host_name_is_refused(client):
    response = client.get("/beliefs", headers={"Host": "elsewhere.example"})
    assert response.status_code == 400 and "Lima" not in response.text


@pytest.mark.parametrize("origin", [None, "null", "http://elsewhere.example", "http://localhost:81"])
def test_only_the_apps_own_pages_may_correct(client, view, origin):
    headers = {"Origin": origin} if origin else {}
    assert client.post("/judge", data=REJECT_TROY, headers=headers).status_code == 403
    assert client.post("/undo", headers=headers).status_code == 403
    assert view.fact_verdicts() == {}


def test_a_verdict_is_reported_and_can_be_undone(client, view):
    response = client.post("/judge", data=REJECT_TROY, headers=OWN, follow_redirects=True)
    assert "Rejected city(Troy). 2 beliefs removed." in response.text
    assert view.fact_verdicts() == {Fact("city", "Troy"): False}
    assert client.post("/undo", headers=OWN).status_code == 400
    client.post("/undo", data={"step": 1}, headers=OWN)
    assert view.fact_verdicts() == {}


def test_a_refused_verdict_can_be_forced_where_the_name_may_have_two_senses(client, view):
    refused = client.post(
        "/judge",
        data=REJECT_TROY | {"verdict": "accept", "predicate": "country"},
        headers=OWN,
        follow_redirects=True,
    )
    assert "city excludes country" in refused.text and view.fact_verdicts() == {}
    fields = LexborHTMLParser(refused.text).css(".problem form:not(.rival) [name]")
    client.post(
        "/judge",
        data={each.attributes["name"]: each.attributes.get("value", "") for each in fields},
        headers=OWN,
    )
    assert view.fact_verdicts() == {Fact("country", "Troy"): True}


def test_a_run_can_be_watched_before_its_first_iteration(tmp_path):
    Store.create(tmp_path)
    client = create_app(tmp_path).test_client()
    assert "no iteration yet" in client.get("/").text and client.get("/status").json == {"iteration": None}


def test_the_server_listens_on_loopback_and_explains_a_busy_port(run):
    server = create_server(run, 0)
    try:
        assert server.effective_host == "127.0.0.1"
        with pytest.raises(InputError, match="--port"):
            create_server(run, int(server.effective_port))
    finally:
        server.close()


def test_the_report_is_one_inert_file(view, tmp_path):
    write_report(view, tmp_path / "report.html")
    page = LexborHTMLParser((tmp_path / "report.html").read_text("utf-8"))
    assert_inert(page)
    assert not page.css("script, link, [src]") and len(page.css("svg.chart")) == 4
    assert "Lima → Peru" in page.text() and "mayor of _" in page.text()


@pytest.mark.parametrize("points", [[], [(0, 0)], [(0, 0.001), (1, 0.002)], [(0, 5), (300, 1e7)]])
def test_a_chart_holds_its_points(points):
    page = LexborHTMLParser(line_chart({"<b>": points, "none": []}, x_label="x", y_label="y"))
    centres = [
        (float(dot.attributes["cx"]), float(dot.attributes["cy"])) for dot in page.css("circle[r='3']")
    ]
    assert len(centres) == len(points) and all(0 < x < 520 and 0 < y < 240 for x, y in centres)
    assert not page.css("b")


def test_every_cut_list_leads_to_the_rest(run, monkeypatch):
    store, record = Store.open(run), make_record(2)
    towns = [(f"Town {number}", "Virginia" if number % 2 else "West Virginia") for number in range(120)]
    rows = [("city_in", *pair, 0.9, 3, ["cbl"]) for pair in towns]
    evidence = [("city_in", *pair, "cbl", "_1 in _2", 1.0, "A town.", None, None, []) for pair in towns]
    names = table([(name, name) for pair in towns for name in pair], NAMES).unique()
    beliefs = pl.concat([record.beliefs, table(rows, BELIEFS)])
    store.record(
        replace(
            record, number=3, beliefs=beliefs, names=names, evidence=identified(evidence, QUOTED_EVIDENCE)
        )
    )
    for number in range(4, 20):
        store.record(replace(record, number=number))
    client = create_app(run).test_client()

    def followed(address, link, selector):
        page = LexborHTMLParser(client.get(address).text)
        if link:
            address = next(own.attributes["href"] for own in page.css("a") if own.text().startswith(link))
            return followed(address, None, selector)
        more = page.css_first("[data-key=n]")
        return len(page.css(selector)) + (followed(more.attributes["href"], None, selector) if more else 0)

    assert followed("/entity?name=Virginia&iteration=3", "all 60", "tbody tr") == 60
    assert followed("/entity?name=Virginia&iteration=3", None, "h2.spread") == 60
    assert followed("/changes?iteration=4", "all 120", "tbody tr") == 120
    assert followed("/pattern?predicate=city_in&pattern=_1+in+_2&iteration=3", None, ".evidence") == 120
    assert followed("/compare?from=1&to=3&predicate=city_in", None, "tbody tr") == 121
    assert (
        followed("/beliefs", None, ".timeline a") > 21
        and "Retracted in iteration 4" in client.get("/compare?from=3").text
    )


def test_search_says_its_substitution_and_links_its_suggestions(client):
    assert "another name for Lima" in client.get("/beliefs?q=city+of+kings").text
    for address in "/beliefs?q=Singapur", "/entity?name=Singapur", "/why?predicate=city&subject=Singapur":
        assert any(
            "Singapore" in own.text() for own in LexborHTMLParser(client.get(address).text).css("main a")
        )


def test_the_sources_and_the_notation_are_explained(client):
    assert "lists and tables" in client.get("/why?predicate=city&subject=Lima").text
    assert "_1 is the subject" in client.get("/help").text
