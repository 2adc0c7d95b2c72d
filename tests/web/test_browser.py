"""A user's day in headless Chromium, against `macroreader serve` on the demo."""

import shutil
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

import macroreader
from ontology.fact import Fact
from reader.demo.web import write_demo
from reader.kb.review import review_queue
from reader.web.report import write_report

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


def click(page, name):
    """As a person does, who reads between two clicks."""
    page.wait_for_timeout(550)
    with page.expect_navigation():
        page.get_by_role("button", name=name).click()


def test_a_double_click_gives_one_verdict(visit, run, view):
    page = visit(run)
    page.route("**/app.js", lambda route: route.fulfill(body=""))  # a page shows before that has loaded
    for number, is_slow in enumerate((False, True), 1):
        page.goto("/review")
        page.wait_for_timeout(550)
        box = page.locator(".main .reject").bounding_box()
        page.mouse.move(box["x"] + 5, box["y"] + 5)
        for count in 1, 2:
            with page.expect_navigation() if is_slow and count == 1 else nullcontext():
                page.mouse.down(click_count=count)
                page.mouse.up(click_count=count)
        expect(page.locator(".notice.done")).to_contain_text("Rejected")
        assert view.value("SELECT count(*) FROM verdicts") == number


def test_a_notice_undoes_its_own_verdict_and_not_another_tabs(visit, run, view):
    page = visit(run)
    other = page.context.browser.new_page(base_url=page.url)
    for tab, city in (page, "Troy"), (other, "Babylon"):
        tab.goto(f"/why?predicate=city&subject={city}")
        press(tab, "r")
    press(page, "u")
    assert [fact.subject for fact in view.fact_verdicts()] == ["Babylon"]


def test_a_skip_lasts_and_its_undo_takes_back_no_verdict(visit, run, view):
    page, question = visit(run), "#question"
    page.goto("/review")
    press(page, "a")
    skipped = page.locator(question).inner_text()
    press(page, "s")
    press(page, "u")
    assert len(view.fact_verdicts()) == 1 and page.locator(question).inner_text() == skipped
    press(page, "s")
    page.goto("/review")
    assert page.locator(question).inner_text() != skipped
    assert (
        view.write(review_queue(view, None)[-1]["keys"])
        == "".join(skipped.split("\n")).replace("( ", "(").strip()
    )


def test_a_key_acts_on_the_row_that_has_the_focus(visit, run, view):
    page = visit(run)
    page.goto("/beliefs?predicate=city")
    page.keyboard.press("j")
    for _ in range(3):
        page.keyboard.press("Tab")
    press(page, "r")
    assert [fact.subject for fact in view.fact_verdicts()] == ["Troy"]
    page.goto("/annotate")
    page.locator("textarea").press_sequentially("1 jar")
    expect(page.locator("textarea")).to_have_value("1 jar")


def test_a_fact_is_added_over_its_rival_and_the_verdict_withdrawn(visit, run, view):
    page = visit(run)

    def add():
        page.get_by_label("predicate").select_option("capital_of")
        page.get_by_label("Subject").fill("lima")
        page.get_by_label("Object").fill("Chile")
        click(page, "Add")

    page.goto("/corrections")
    add()
    expect(page.locator(".problem a")).to_have_text(["capital_of(Lima, Peru)"])
    click(page, "Reject capital_of(Lima, Peru)")
    expect(page.locator(".notice li a")).to_contain_text(["borders(Chile, Peru)", "has_capital(Peru, Lima)"])
    add()
    assert view.belief(Fact("capital_of", "Lima", "Chile"))
    page.locator("tbody tr button").first.focus()
    press(page, "Enter")
    assert view.fact_verdicts() == {Fact("capital_of", "Lima", "Peru"): False}


def test_nothing_lies_off_a_narrow_screen(visit, run, view, tmp_path):
    page = visit(run)
    page.set_viewport_size({"width": 390, "height": 800})
    write_report(view, tmp_path / "report.html")
    report = page.context.browser.new_page(viewport=page.viewport_size)
    addresses = "/ /changes /beliefs /patterns /rules /review /corrections /compare /help /entity?name=Lima"
    addresses += " /proposals"
    visits = [(page, address) for address in (*addresses.split(), "/why?predicate=city&subject=Lima")]
    for tab, address in (*visits, (report, (tmp_path / "report.html").as_uri())):
        tab.goto(address)
        beyond = "all => all.filter(one => one.getBoundingClientRect().right > 391).map(one => one.outerHTML)"
        assert tab.locator("body *:not(svg *, .chips > a > *)").evaluate_all(beyond) == [], address
