"""A user's day in headless Chromium, against `macroreader serve` on the demo."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

import macroreader
from reader.demo.web import write_demo

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
NO_BACKGROUND_NETWORK = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs chromium on PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=NO_BACKGROUND_NETWORK)


@pytest.fixture
def visit(browser):
    """Serves a run and opens its overview. The page must raise no error and ask nothing of other hosts."""
    servers, problems = [], []

    def open_run(run):
        command = [Path(sys.executable).with_name("macroreader"), "serve", run, "--port", "0"]
        servers.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        address = servers[-1].stdout.readline().strip()
        page = browser.new_page(base_url=address)
        page.on("pageerror", problems.append)
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("request", lambda request: request.url.startswith(address) or problems.append(request.url))
        page.goto("/")
        return page

    yield open_run
    for context in browser.contexts:
        context.close()
    for server in servers:
        server.terminate()
        server.communicate()
    assert problems == []


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def test_a_whole_day(visit, tmp_path):
    corpus, ontology_file = write_demo(tmp_path)
    ontology, index = (
        macroreader.load_ontology(ontology_file),
        macroreader.build_index([corpus], tmp_path / "index"),
    )
    kb = macroreader.run(ontology, index, tmp_path / "run", iterations=2)

    page = visit(kb.folder)
    expect(page.locator(".tiles dd").first).to_have_text(f"{kb.beliefs().height:,}")
    expect(page.locator("svg.chart")).to_have_count(4)

    # Look: a predicate, an earlier iteration, an entity, a belief's evidence.
    page.get_by_role("link", name="city", exact=True).click()
    page.get_by_role("link", name="seeds", exact=True).click()
    expect(page.locator("tbody tr")).to_have_count(kb.beliefs("city", iteration=0).height)
    press(page, "]")
    expect(page.locator("h1")).to_contain_text(str(kb.beliefs("city", iteration=1).height))
    city = kb.beliefs("city").filter(iteration=1)["subject"][0]
    page.keyboard.press("/")
    page.keyboard.type(city.lower())
    press(page, "Enter")
    page.get_by_role("link", name=city, exact=True).first.click()
    expect(page.locator("mark").first).to_have_text(city, ignore_case=True)
    page.get_by_role("link", name="city", exact=True).click()
    expect(page.locator(".verdict")).to_contain_text("Believed")
    expect(page.locator(".chain")).to_be_visible()

    # Correct: from the belief's page, then in the review queue.
    press(page, "r")
    expect(page.locator(".verdict")).to_contain_text("You rejected it")
    press(page, "8")
    asked = [page.locator("#question").inner_text()]
    for key in "sar":
        press(page, key)
        asked.append(page.locator("#question").inner_text())
    assert len(set(asked)) == 4
    press(page, "u")
    expect(page.locator("#question")).to_have_text(asked[2])
    press(page, "9")
    expect(page.locator("tbody td:first-child")).to_have_text(["accepted", "rejected"])

    # Run on while the overview watches.
    press(page, "1")
    macroreader.run(ontology, index, kb.folder, iterations=3)
    expect(page.locator(".tiles dd").nth(3)).to_have_text("3", timeout=15_000)
    assert city not in kb.beliefs("city")["subject"]
    for key, title in (("2", "What iteration 3 changed"), ("4", "Stated"), ("5", "Patterns"), ("6", "Rules")):
        press(page, key)
        expect(page.locator("h1")).to_contain_text(title)

    # Take it away.
    kb.report(tmp_path / "report.html")
    report = page.context.browser.new_page()
    report.goto((tmp_path / "report.html").as_uri())
    expect(report.locator("#city mark").first).to_be_visible()


def test_a_tables_rows_are_judged_from_the_keyboard(visit, run, view):
    page = visit(run)
    page.goto("/beliefs?predicate=city")
    page.keyboard.type("jj")
    press(page, "r")
    expect(page.locator(".notice.done")).to_contain_text("Rejected city(Troy)")
    expect(page.locator("tr.selected")).to_contain_text("Babylon")
    press(page, "Enter")
    expect(page.locator("blockquote").first).to_contain_text("<script>")
    assert page.title().startswith("city(Babylon)") and list(view.fact_verdicts().values()) == [False]
