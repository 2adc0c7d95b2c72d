"""`gather` against servers that forbid, redirect, stall and lie."""

import base64
import gzip
import itertools
import sys
import time
from email.utils import formatdate
from itertools import pairwise

import pytest

import macroreader
from ontology.yaml_format import from_yaml
from reader.search.addresses import Refusal, as_address, check_allowed
from reader.search.services import phrase
from tests.search.servers import Site, results

CITIES = from_yaml("categories: {city: {seeds: [Lisbon, Porto]}}")
PAGE = "<p>We toured cities such as Lisbon and Graz.</p>"


@pytest.fixture
def gather(site, tmp_path):
    def call(*addresses, delay=0, search=None, pages=20, **options):
        if addresses:
            site.offer(*addresses)
        search = macroreader.Search(search or f"{site.url}/search", delay=delay, **options)
        return macroreader.gather(CITIES, search, tmp_path / "pages", pages=pages)

    site.routes["/good"] = PAGE
    return call


def redirect(to):
    return 302, {"Location": to}, ""


def test_robots_txt_is_obeyed_after_redirects_too_and_read_once(site, gather):
    rules = "User-agent: *\nDisallow: /\n\nUser-agent: MacroReader\nDisallow: /private\nDisallow: /search\n"
    site.routes |= {"/robots.txt": "\ufeff" + rules, "/private": PAGE, "/moved": redirect("/private")}
    done = gather("/private", "/moved", "/good")
    assert (done.pages, done.skipped) == (1, {"forbidden by robots.txt": 2})
    assert not site.asked("/private") and len(site.asked("/robots.txt")) == 1


@pytest.mark.parametrize(("status", "pages"), [(404, 1), (403, 1), (500, 0), (503, 0), (429, 0)])
def test_a_missing_robots_txt_allows_all_and_a_failing_one_nothing(site, gather, status, pages):
    site.routes["/robots.txt"] = status, {}, ""
    assert gather("/good").pages == len(site.asked("/good")) == pages
    site.routes["/robots.txt"] = ""
    assert gather().pages == 1


def test_the_agent_names_the_product_and_no_cookie_is_kept(site, gather, tmp_path):
    site.routes["/first"] = 200, {"Set-Cookie": "id=secret"}, PAGE
    gather("/first", "/good", contact="zoë@example.org\r\nX-Other: 1")
    for request in site.requests:
        assert request.headers["User-Agent"].startswith("macroreader/")
        assert "@example.org" in request.headers["User-Agent"]
        assert "Cookie" not in request.headers and "X-Other" not in request.headers
    assert b"secret" not in gzip.decompress(next((tmp_path / "pages").glob("*.gz")).read_bytes())


@pytest.mark.parametrize(("delay", "robots"), [(0.05, ""), (0, "User-agent: *\nCrawl-delay: 0.05")])
def test_requests_to_a_host_are_apart(site, gather, delay, robots):
    site.routes |= {"/robots.txt": robots, "/moved": redirect("/other"), "/other": PAGE}
    gather("/good", "/moved", delay=delay, pages=2)
    times = [request.time for request in site.requests[site.asked().index("/robots.txt") * (not delay) :]]
    assert len(times) > 3 and min(later - earlier for earlier, later in pairwise(times)) >= 0.05


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_waited_for(site, gather, as_date):
    def busy_once(request):
        after = formatdate(time.time() + 2, usegmt=True) if as_date else "1"
        return (429, {"Retry-After": after}, "") if len(site.asked("/busy")) == 1 else PAGE

    site.routes["/busy"] = busy_once
    assert gather("/busy").pages == 1
    first, second = (request.time for request in site.requests if request.path == "/busy")
    assert second - first >= 0.99


def test_a_long_retry_after_holds_for_the_next_command_too(site, gather):
    site.routes["/search"] = 503, {"Retry-After": "3600"}, ""
    for _ in range(2):
        with pytest.raises(macroreader.InputError, match="60 minutes more.*Try again later"):
            gather()
    assert len(site.requests) == 1


def test_a_lagging_wiki_is_asked_again(site, gather):
    answers = [
        (200, {"MediaWiki-API-Error": "maxlag"}, '{"error": {"code": "maxlag"}}'),
        f'{{"query": {{"pages": [{{"index": 1, "fullurl": "{site.url[5:]}/good"}}]}}}}',
    ]
    site.routes["/api.php"] = lambda request: answers[len(site.requests) > 1]
    assert gather(search=f"{site.url}/api.php").pages == 1 and site.requests[0].query["maxlag"] == "5"


def trickle(start):
    yield start
    for _ in range(200):
        time.sleep(0.02)
        yield "x"


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ((404, {}, ""), "HTTP error"),
        ((302, {}, ""), "HTTP error"),
        ((503, {}, ""), "host is busy"),
        (redirect("/bad"), "too many redirects"),
        (redirect("file:///no/such/file"), "not an http or https address"),
        (redirect("http://127.0.0.1:port/"), "not an http or https address"),
        (redirect("/good#top"), "another address of a page already fetched"),
        ((200, {"Content-Type": "image/png"}, itertools.repeat(b"x" * 2**16)), "not a page"),
        ((200, {}, itertools.repeat(b"x" * 2**16)), "too large"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(2**25))), "too large"),
        ((200, {"Content-Encoding": "gzip, gzip"}, b""), "no proper answer"),
        ((200, {"Content-Encoding": "gzip"}, b"plain"), "no proper answer"),
        ((200, {"Content-Length": "900"}, PAGE), "no proper answer"),
        ((None, {}, "Hello\r\n\r\n"), "no proper answer"),
        (lambda request: (200, {}, trickle("<p>")), "too slow"),
        (lambda request: (None, {}, trickle("HTTP/1.1 200 OK\r\nX-Slow: ")), "too slow"),
    ],
)
def test_a_fault_skips_one_page_and_is_counted(site, gather, monkeypatch, answer, reason):
    monkeypatch.setattr("reader.search.transport.MOST_SECONDS", 1 if reason == "too slow" else 30)
    site.routes["/bad"] = answer
    done = gather("/good", "/bad")
    assert (done.pages, done.skipped) == (1, {reason: 1}) and f"{site.url}/bad" in done.examples[reason]


def test_no_private_host_but_the_services_is_asked(site, other_host, gather):
    port = other_host.url.rpartition(":")[2]
    other_host.routes["/inner"] = PAGE
    site.routes["/moved"] = redirect(f"{other_host.url}/inner")
    spellings = (f"http://{host}:{port}/inner" for host in ("127.0.0.2", "2130706434", "[::ffff:127.0.0.2]"))
    done = gather(*spellings, "/moved", "/good", f"ftp://127.0.0.1:{port}/", "javascript:alert(1)")
    assert done.skipped == {"private address": 4, "not an http or https address": 2}
    assert done.pages == 1 and not other_host.requests


def test_neither_robots_txt_nor_the_service_can_lead_to_a_private_host(site, other_host, gather):
    site.routes["/search"] = site.routes["/robots.txt"] = redirect(f"{other_host.url}/inner")
    with pytest.raises(macroreader.InputError, match="private address"):
        gather()
    assert gather("/good").skipped == {"robots.txt could not be read": 1} and not other_host.requests


def test_a_name_that_leads_elsewhere_when_it_is_looked_up_again_gets_no_request(
    other_host, gather, monkeypatch
):
    monkeypatch.setattr("reader.search.transport.addresses_of", lambda url: {as_address("127.0.0.1")})
    assert "private address" in gather(f"{other_host.url}/inner").examples["robots.txt could not be read"]
    assert not other_host.requests


@pytest.mark.parametrize(
    "address",
    [
        "10.1.2.3",
        "100.64.0.1",
        "169.254.1.1",
        "0.0.0.0",
        "::1",
        "fd00::1",
        "64:ff9b::a01:203",
        "2002:a01:203::",
    ],
)
def test_what_counts_as_private(address):
    with pytest.raises(Refusal):
        check_allowed({as_address(address)}, set())


def test_the_services_password_and_token_stay_with_it(site, gather, tmp_path):
    neighbour = Site()
    neighbour.routes["/page"] = PAGE
    search = site.url.replace("//", "//ann:hunter2@") + "/search?token=swordfish"
    assert gather(f"{neighbour.url}/page", search=search).pages == 1
    neighbour.close()
    assert site.requests[0].headers["Authorization"] == f"Basic {base64.b64encode(b'ann:hunter2').decode()}"
    assert site.requests[0].query["token"] == "swordfish"
    assert not any("Authorization" in request.headers for request in neighbour.requests)
    stored = b"".join(path.read_bytes() for path in (tmp_path / "pages").iterdir())
    with pytest.raises(macroreader.InputError) as error:
        gather(search=search.replace("/search", "/none"))
    assert not any(word in f"{stored} {error.value}" for word in ("hunter2", "swordfish"))


@pytest.mark.parametrize(
    ("answer", "remedy"),
    [
        ((403, {}, ""), "search.formats"),
        ("<html>", "does not answer as SearXNG"),
        ("[]", "does not answer as SearXNG"),
        (results([], unresponsive_engines=[["brave", "too many requests"]]), "too many requests.*try again"),
    ],
)
def test_a_service_that_fails_is_explained_and_its_failure_not_remembered(site, gather, answer, remedy):
    site.routes["/search"] = answer
    with pytest.raises(macroreader.InputError, match=remedy):
        gather()
    assert gather("/good").pages == 1


@pytest.mark.parametrize("failure", [(400, {}, ""), results([], unresponsive_engines=[["brave", "timeout"]])])
def test_a_query_that_fails_does_not_hold_up_the_others(site, gather, failure):
    good = results([f"{site.url}/good"])
    site.routes["/search"] = lambda request: failure if request.query["q"] == '"is a city"' else good
    done = gather()
    assert (done.pages, done.skipped) == (1, {"query not answered": 1})


@pytest.mark.parametrize(
    ("proxy", "remedy"),
    [("socks5://{}", "socks"), ("ftp://{}", "ALL_PROXY"), ("http://{}hunter2", "ALL_PROXY")],
)
def test_a_proxy_that_cannot_be_used_gets_a_remedy(site, gather, monkeypatch, proxy, remedy):
    monkeypatch.setitem(sys.modules, "socksio", None)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("all_proxy", proxy.format(site.url.removeprefix("http://")))
    with pytest.raises(macroreader.InputError, match=remedy) as error:
        gather("/good")
    assert "hunter2" not in str(error.value) and not site.requests


def test_a_name_stays_words_in_a_query():
    assert phrase('!g "Ra*" site:x \\ :de <3 AT&T\'s') == '"g Ra site x de 3 AT&T\'s"'
